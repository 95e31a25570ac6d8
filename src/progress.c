#include "src/progress.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "src/interrupt.h"
#include "src/status.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { TAIL_SIZE = 1 << 16, TIME_WIDTH = 16 };

typedef struct {
    const Progress *progress;
    int log;
    int log_errno; // of a failed write to the log; or 0
    double start;
    bool is_live;        // the line is redrawn in place
    bool is_in_mid_line; // the --verbose output so far does not end with a newline
} ProgressState;

void progress_describe_time(double seconds, Buf *out) {
    int whole = (int)seconds;
    if (whole < 60)
        buf_printf(out, "%d s", whole);
    else
        buf_printf(out, "%d min %02d s", whole / 60, whole % 60);
}

// The columns left for the label. A line that wraps could not be redrawn in place.
static int label_room(const ProgressState *state) {
    struct winsize size;
    bool is_known = state->is_live && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
    return is_known && size.ws_col > 2 * TIME_WIDTH ? size.ws_col - TIME_WIDTH : 1000;
}

static void draw(const ProgressState *state, const char *end) {
    Buf line = {0};
    buf_add(&line, state->is_live ? ERASE_LINE : "");
    text_shorten(&line, state->progress->label, label_room(state));
    buf_add(&line, "  ");
    progress_describe_time(clock_now() - state->start, &line);
    fprintf(stderr, "%s%s", buf_text(&line), end);
    buf_release(&line);
}

static void on_tick(void *context) {
    if (((const ProgressState *)context)->is_live)
        draw(context, "");
}

static void keep_tail(Buf *tail, const char *bytes, size_t length) {
    if (tail->length > (size_t)2 * TAIL_SIZE) {
        memmove(tail->data, tail->data + tail->length - TAIL_SIZE, TAIL_SIZE);
        buf_truncate(tail, TAIL_SIZE);
    }
    buf_add_bytes(tail, bytes, length);
    for (size_t at = tail->length - length; at < tail->length; at++)
        if (!tail->data[at])
            tail->data[at] = ' ';
}

static void on_output(void *listener, const char *bytes, size_t length) {
    ProgressState *state = listener;
    if (!fd_write(state->log, bytes, length))
        state->log_errno = errno;
    if (state->progress->verbose) {
        fd_write(STDERR_FILENO, bytes, length);
        state->is_in_mid_line = bytes[length - 1] != '\n';
    }
    if (state->progress->tail)
        keep_tail(state->progress->tail, bytes, length);
}

static bool leaves_lines(const Progress *progress) {
    return !progress->is_silent && !progress->is_transient;
}

static void finish(const ProgressState *state, double seconds) {
    if (state->is_in_mid_line)
        fputc('\n', stderr);
    if (state->is_live && state->progress->is_transient)
        fputs(ERASE_LINE, stderr);
    else if (state->is_live || (seconds >= 1 && leaves_lines(state->progress)))
        draw(state, "\n");
    if (state->log_errno)
        print_warning("the log is incomplete: %s", strerror(state->log_errno));
    close(state->log);
}

int launcher_length(const char *launcher) {
    size_t length = strlen(launcher);
    while (length && strchr(" \t\n", launcher[length - 1]))
        length--;
    bool escapes_blank = length && launcher[length - 1] == '\\' && launcher[length] == ' ';
    return (int)length + escapes_blank;
}

ProcessOutcome progress_run(const Progress *progress, Process process, Error *why) {
    ProgressState state = {
        progress,
        open(progress->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
        .start = clock_now(),
        .is_live = !progress->verbose && !progress->is_silent && isatty(STDERR_FILENO) &&
                   !text_equal(getenv("TERM"), "dumb"),
    };
    if (state.log < 0) {
        error_set(why, "could not be started: %s: %s", progress->log_path, strerror(errno));
        return (ProcessOutcome){.end = PROCESS_NOT_STARTED};
    }
    Strings argv = {0};
    if (progress->launcher) {
        words_add(&argv, "/bin/sh", "-c");
        vec_push(&argv, string_printf("%.*s \"$@\"", launcher_length(progress->launcher),
                                      progress->launcher));
        words_add(&argv, "launcher");
    }
    words_add_array(&argv, process.argv, SIZE_MAX);
    process.argv = words_end(&argv);
    process.listen = on_output;
    process.listener = &state;
    process.tick = on_tick;
    process.cancellation = interrupt_cancellation();
    if (state.is_live)
        draw(&state, "");
    else if (leaves_lines(progress))
        fprintf(stderr, "%s\n", progress->label);
    ProcessOutcome outcome = process_run(&process, why);
    finish(&state, outcome.seconds);
    strings_release(&argv);
    return outcome;
}
