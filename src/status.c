#include "src/status.h"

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
