#include "core/run/process.h"

#include "core/base/clock.h"
#include "core/base/number.h"
#include "core/run/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Between SIGTERM and SIGKILL. A build tool needs it to end the jobs that have groups of their own.
#define GRACE_SECONDS 2

enum { OUTPUT, ERRORS, STREAM_COUNT };

typedef struct {
    const Process *process;
    Child child;
    bool has_exited;
    int status;
    int streams[STREAM_COUNT]; // -1 once at their end
    pid_t keeper;
    int lifeline;
} Job;

void process_collect(void *buf, const char *bytes, size_t length) {
    buf_add_bytes(buf, bytes, length);
}

static void close_end(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

// No handler runs on SIGKILL. So a shell waits on a pipe that only our death closes, and then ends
// the session; or without pkill, the group.
static void start_keeper(Job *job) {
    static const char script[] = "end() { pkill -$1 -s $0 || kill -$1 -$0; }; "
                                 "read _; [ -z \"$2\" ] || rm -f -- \"$2\"; "
                                 "end TERM && sleep $1 && end KILL";
    Label grace = label_printf("%d", GRACE_SECONDS);
    Label group = label_printf("%ld", (long)job->child.id);
    Process keeper = {.argv = WORDS("/bin/sh", "-c", script, group.text, grace.text,
                                    job->process->temporary_file)};
    int ends[2];
    Child child;
    Error ignored;
    if (!spawn_pipe(ends))
        return;
    job->lifeline = ends[1];
    if (spawn(&keeper, (int[]){ends[0], -1, -1}, &child, &ignored))
        job->keeper = child.id;
    close(ends[0]);
}

static void dismiss_keeper(Job *job) {
    if (job->keeper && kill(job->keeper, SIGKILL) == 0)
        while (waitpid(job->keeper, NULL, 0) < 0 && errno == EINTR)
            continue;
    close_end(&job->lifeline);
}

static bool start(Job *job, Error *why) {
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    bool captures = job->process->output;
    bool started = ((!captures || spawn_pipe(output)) && spawn_pipe(errors)) ||
                   fail(why, "could not be started: %s", strerror(errno));
    int streams[] = {-1, captures ? output[1] : errors[1], errors[1]};
    started = started && spawn(job->process, streams, &job->child, why);
    close_end(&output[1]);
    close_end(&errors[1]);
    job->streams[OUTPUT] = output[0];
    job->streams[ERRORS] = errors[0];
    if (started)
        start_keeper(job);
    return started;
}

static void read_stream(Job *job, int stream) {
    const Process *process = job->process;
    char bytes[1 << 16];
    ssize_t count = read(job->streams[stream], bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EINTR))
        close_end(&job->streams[stream]);
    else if (count > 0 && stream == OUTPUT)
        buf_add_bytes(process->output, bytes, (size_t)count);
    else if (count > 0 && process->listen)
        process->listen(process->listener, bytes, (size_t)count);
}

// Waits this long for output, or for `other_fd`, and passes the output on. True if there was any.
static bool attend(Job *job, int milliseconds, int other_fd) {
    struct pollfd fds[] = {{job->streams[OUTPUT], POLLIN, 0},
                           {job->streams[ERRORS], POLLIN, 0},
                           {other_fd, POLLIN, 0}};
    poll(fds, COUNT_OF(fds), milliseconds);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (fds[stream].revents)
            read_stream(job, stream);
    if (!job->has_exited)
        job->has_exited = waitpid(job->child.id, &job->status, WNOHANG) != 0;
    return fds[OUTPUT].revents || fds[ERRORS].revents;
}

// The end of the output says nothing of the program's: a child of its own may hold the pipe.
static ProcessEnd oversee(Job *job, double start_time) {
    const Process *process = job->process;
    double deadline = job->process->timeout > 0 ? start_time + job->process->timeout : INFINITY;
    double next_tick = start_time + 1;
    for (int pause = 1; !job->has_exited;) {
        if (is_cancelled(process->cancellation))
            return PROCESS_CANCELLED;
        if (clock_now() >= deadline)
            return PROCESS_TIMED_OUT;
        if (process->tick && clock_now() >= next_tick) {
            process->tick(process->listener);
            next_tick = clock_now() + 1;
        }
        bool heard = attend(job, pause, cancellation_fd(process->cancellation));
        pause = heard ? 1 : min_int(2 * pause, 100);
    }
    return job->status == 0 ? PROCESS_SUCCEEDED : PROCESS_FAILED;
}

static void end_group(Job *job) {
    const Child *child = &job->child;
    double deadline = clock_now() + GRACE_SECONDS;
    if (spawn_signal(child, SIGTERM) && spawn_signal(child, SIGCONT))
        while (spawn_signal(child, 0) && clock_now() < deadline)
            attend(job, 5, -1);
    spawn_signal(child, SIGKILL);
    while (!job->has_exited)
        attend(job, 5, -1);
    // A writer that has left the session may never stop.
    for (deadline = clock_now() + GRACE_SECONDS; attend(job, 0, -1) && clock_now() < deadline;)
        continue;
}

static void explain(const Job *job, ProcessEnd end, Error *why) {
    if (end == PROCESS_TIMED_OUT)
        error_set(why, "timed out after %g s", job->process->timeout);
    else if (end == PROCESS_CANCELLED)
        error_set(why, "was interrupted");
    else if (WIFSIGNALED(job->status))
        error_set(why, "was ended by signal %d", WTERMSIG(job->status));
    else
        error_set(why, "exited with status %d", WEXITSTATUS(job->status));
}

ProcessOutcome process_run(const Process *process, Error *why) {
    Job job = {process, .streams = {-1, -1}, .lifeline = -1};
    ProcessOutcome outcome = {.end = PROCESS_NOT_STARTED};
    double start_time = clock_now();
    if (start(&job, why)) {
        outcome.end = oversee(&job, start_time);
        outcome.seconds = clock_now() - start_time;
        end_group(&job);
        explain(&job, outcome.end, why);
        outcome.kept_aslr = job.child.kept_aslr;
    }
    dismiss_keeper(&job);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_end(&job.streams[stream]);
    return outcome;
}
