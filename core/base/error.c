#include "core/base/error.h"

#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A message begins with the file and ends with the cause, so a long one loses its middle.
void error_set(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf_clean(format, arguments);
    va_end(arguments);
    size_t length = strlen(text), kept = sizeof error->text / 2 - 8;
    if (length < sizeof error->text)
        memcpy(error->text, text, length + 1);
    else
        snprintf(error->text, sizeof error->text, "%.*s...%s", (int)utf8_start(text, kept), text,
                 text + utf8_start(text, length - kept));
    free(text);
}
