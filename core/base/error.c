#include "core/base/error.h"

#include "core/base/buf.h"
#include "core/base/text.h"

#include <stdio.h>

// A message begins with the file and ends with the cause, so a long one loses its middle.
static void store(Error *error, const char *text, size_t length) {
    if (length < sizeof error->text) {
        snprintf(error->text, sizeof error->text, "%s", text);
        return;
    }
    size_t kept = sizeof error->text / 2 - 8;
    snprintf(error->text, sizeof error->text, "%.*s...%s", (int)utf8_start(text, kept), text,
             text + utf8_start(text, length - kept));
}

void error_set(Error *error, const char *format, ...) {
    Buf raw = {0}, clean = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_sanitize(&clean, buf_text(&raw));
    store(error, buf_text(&clean), clean.length);
    buf_release(&raw);
    buf_release(&clean);
}
