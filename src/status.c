#include "src/status.h"

#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void say_warning(const char *message) {
    fprintf(stderr, "nvtui: warning: %s\n", message);
}

ExitStatus say_error(const char *message) {
    fprintf(stderr, "nvtui: %s\n", message);
    return EXIT_TROUBLE;
}

// A reader that has closed the pipe, as `head` does, has all that it wants.
ExitStatus print_text(const Buf *text) {
    if (fd_write(STDOUT_FILENO, buf_text(text), text->length) || errno == EPIPE)
        return EXIT_DONE;
    Error error;
    error_set(&error, "cannot write to standard output: %s", strerror(errno));
    return say_error(error.text);
}
