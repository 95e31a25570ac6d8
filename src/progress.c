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

enum { TAIL_SIZE = 1 << 16, TIME_WIDTH = 16 };

typedef struct {
    const Progress *progress;
    int log;
    int log_problem; // an errno value
    double start;
    bool is_live;        // the line is redrawn in place
    bool is_in_mid_line; // of the output that is shown
} Show;

void progress_describe_time(double seconds, Buf *out) {
    int whole = (int)seconds;
    if (whole < 60)
        buf_printf(out, "%d s", whole);
    else
        buf_printf(out, "%d min %02d s", whole / 60, whole % 60);
}

// A line that wraps cannot be redrawn.
static int label_room(const Show *show) {
    struct winsize size;
    bool is_known = show->is_live && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
    return is_known && size.ws_col > 2 * TIME_WIDTH ? size.ws_col - TIME_WIDTH : 1000;
}

static void draw(const Show *show, const char *end) {
    Buf line = {0};
    buf_add(&line, show->is_live ? "\r\033[K" : "");
    text_shorten(&line, show->progress->label, label_room(show));
    buf_add(&line, "  ");
    progress_describe_time(clock_now() - show->start, &line);
    fprintf(stderr, "%s%s", buf_text(&line), end);
    buf_release(&line);
}

static void tick(void *context) {
    if (((const Show *)context)->is_live)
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

static void hear(void *listener, const char *bytes, size_t length) {
    Show *show = listener;
    if (!fd_write(show->log, bytes, length))
        show->log_problem = errno;
    if (show->progress->verbose) {
        fd_write(STDERR_FILENO, bytes, length);
        show->is_in_mid_line = bytes[length - 1] != '\n';
    }
    if (show->progress->tail)
        keep_tail(show->progress->tail, bytes, length);
}

static void finish(const Show *show, double seconds) {
    if (show->is_in_mid_line)
        fputc('\n', stderr);
    if (show->is_live || seconds >= 1)
        draw(show, "\n");
    if (show->log_problem) {
        Error warning;
        error_set(&warning, "the log is not whole: %s", strerror(show->log_problem));
        say_warning(warning.text);
    }
    close(show->log);
}

ProcessOutcome progress_run(const Progress *progress, Process process, Error *why) {
    Show show = {
        progress,
        open(progress->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
        .start = clock_now(),
        .is_live =
            !progress->verbose && isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb"),
    };
    if (show.log < 0) {
        error_set(why, "could not be started: %s: %s", progress->log_path, strerror(errno));
        return (ProcessOutcome){.end = PROCESS_NOT_STARTED};
    }
    process.listen = hear;
    process.listener = &show;
    process.tick = tick;
    process.cancellation = interrupt_cancellation();
    if (show.is_live)
        draw(&show, "");
    else
        fprintf(stderr, "%s\n", progress->label);
    ProcessOutcome outcome = process_run(&process, why);
    finish(&show, outcome.seconds);
    return outcome;
}
