#include "src/status.h"

#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

int trouble_status(const Options *options) {
    return options->script && !options->has_syntax_error ? EXIT_SCRIPT_REFUSAL : EXIT_TROUBLE;
}

void say(const char *message) {
    fprintf(stderr, "nvtui: %s\n", message);
}

void say_warning(const char *message) {
    fprintf(stderr, "nvtui: warning: %s\n", message);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vprintf_clean(format, arguments);
    va_end(arguments);
    say_warning(line);
    free(line);
}

void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vprintf_clean(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line);
    free(line);
}

bool complain(const char *message) {
    say(message);
    return false;
}

// EPIPE is not an error: a reader such as `head` closes the pipe once it has enough.
bool print_text(const Buf *text) {
    if (fd_write(STDOUT_FILENO, buf_text(text), text->length) || errno == EPIPE)
        return true;
    Error error;
    error_set(&error, "cannot write to standard output: %s", strerror(errno));
    return complain(error.text);
}
