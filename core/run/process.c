#include "core/run/process.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/number.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/personality.h>
#endif

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

void words_add_array(Strings *words, const char *const *more, size_t count) {
    for (size_t i = 0; more && i < count && more[i]; i++)
        vec_push(words, mem_string(more[i]));
}

const char *const *words_end(Strings *words) {
    vec_push(words, NULL);
    return (const char *const *)words->items;
}

typedef struct {
    pid_t id; // also that of its session and its process group
    bool kept_aslr;
} Child;

// What the child reports to its parent between fork and exec, through a close-on-exec pipe. If the
// pipe closes with no report of a failure, the exec succeeded.
typedef struct {
    enum { KEPT_ASLR, NO_FOLDER, NO_PROGRAM } kind;
    int cause;
} StartReport;

// A pipe that no child inherits. Sets errno on failure.
static bool private_pipe(int ends[2]) {
#ifdef __linux__
    return pipe2(ends, O_CLOEXEC) == 0;
#else
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

static bool is_overridden(const char *variable, const char *const *settings) {
    size_t length = strcspn(variable, "=");
    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == length && strncmp(*settings, variable, length) == 0)
            return true;
    return false;
}

// The caller frees the list, which borrows its strings.
static const char **environment_with(const char *const *settings) {
    VEC(const char *) list = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_overridden(*variable, settings))
            vec_push(&list, *variable);
    for (; settings && *settings; settings++)
        if (strchr(*settings, '='))
            vec_push(&list, *settings);
    vec_push(&list, NULL);
    return list.items;
}

static bool disable_aslr(void) {
#ifdef __linux__
    return personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE) != -1;
#else
    return false;
#endif
}

// Ignored and blocked signals stay so across exec, and worker threads block nearly all of them.
static void reset_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        signal(numbers[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void send_report(int parent, StartReport report) {
    fd_write(parent, (const char *)&report, sizeof report);
}

// Runs in the child. Other threads may have held any lock at the fork, so it allocates nothing.
static _Noreturn void exec_child(const Process *process, const char **environment,
                                 const int streams[3], int parent) {
    setsid();
    reset_signals();
    for (int i = 0; i < 3; i++)
        dup2(streams[i] >= 0 ? streams[i] : open("/dev/null", O_RDWR | O_CLOEXEC), i);
    if (process->without_aslr && !disable_aslr())
        send_report(parent, (StartReport){KEPT_ASLR, 0});
    environ = (char **)environment;
    bool is_in_folder = !process->folder || chdir(process->folder) == 0;
    if (is_in_folder)
        execvp(process->argv[0], (char *const *)process->argv);
    send_report(parent, (StartReport){is_in_folder ? NO_PROGRAM : NO_FOLDER, errno});
    _exit(127);
}

static bool await_exec(const Process *process, int reports, Child *child, Error *why) {
    for (StartReport report; fd_read(reports, &report, sizeof report) == (ssize_t)sizeof report;) {
        child->kept_aslr |= report.kind == KEPT_ASLR;
        if (report.kind == KEPT_ASLR)
            continue;
        waitpid(child->id, NULL, 0);
        return fail(why, "could not be started: %s: %s",
                    report.kind == NO_FOLDER ? process->folder : process->argv[0],
                    strerror(report.cause));
    }
    return true;
}

// Starts the program as the leader of a new session. `streams` become its standard input,
// output and error; a negative one is /dev/null.
static bool spawn(const Process *process, const int streams[3], Child *child, Error *why) {
    int reports[2];
    if (!private_pipe(reports))
        return fail(why, "could not be started: %s", strerror(errno));
    const char **environment = environment_with(process->settings);
    *child = (Child){.id = fork()};
    if (child->id == 0)
        exec_child(process, environment, streams, reports[1]);
    bool started = child->id > 0 || fail(why, "could not be started: %s", strerror(errno));
    close(reports[1]);
    started = started && await_exec(process, reports[0], child, why);
    close(reports[0]);
    free((void *)environment);
    return started;
}

// In a container, an orphan may never be reaped. Such a zombie must not count as alive.
static bool is_zombie(pid_t id) {
    char status[256] = "";
    int fd = open(label_printf("/proc/%ld/stat", (long)id).text, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fd_read(fd, status, sizeof status - 1);
        close(fd);
    }
    const char *name_end = strrchr(status, ')');
    return name_end && strncmp(name_end, ") Z", 3) == 0;
}

// Signals the child's process group, and on Linux the other groups of its session too, such as the
// one that timeout(1) makes. Returns whether any of their processes was still alive.
static bool signal_session(const Child *child, int number) {
    bool has_group = kill(-child->id, number) == 0, has_members = false, is_alive = false;
    DIR *processes = opendir("/proc");
    if (!processes)
        return has_group;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id <= 0 || getsid(id) != child->id)
            continue;
        has_members = true;
        is_alive |= kill(id, getpgid(id) == child->id ? 0 : number) == 0 && !is_zombie(id);
    }
    closedir(processes);
    return has_members ? is_alive : has_group;
}

// The time between SIGTERM and SIGKILL. A build tool needs it to end those of its jobs that have
// process groups of their own.
#define GRACE_SECONDS 2

enum { OUTPUT, ERRORS, STREAM_COUNT };

typedef struct {
    const Process *process;
    Child child;
    bool has_exited;
    int status;
    int streams[STREAM_COUNT]; // -1 once at their end
    pid_t watchdog;
    int watchdog_pipe;
} RunningProcess;

void process_collect(void *buf, const char *bytes, size_t length) {
    buf_add_bytes(buf, bytes, length);
}

static void close_end(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

// This process cannot clean up if it is killed. So a watchdog, a small shell, waits on a pipe that
// closes when this process dies, and then ends the child's session, or just its process group where
// there is no pkill.
static void start_watchdog(RunningProcess *running) {
    static const char script[] = "end() { pkill -$1 -s $0 || kill -$1 -$0; }; "
                                 "read _; [ -z \"$2\" ] || rm -f -- \"$2\"; "
                                 "end TERM && sleep $1 && end KILL";
    Label grace = label_printf("%d", GRACE_SECONDS);
    Label group = label_printf("%ld", (long)running->child.id);
    Process watchdog = {.argv = WORDS("/bin/sh", "-c", script, group.text, grace.text,
                                      running->process->temporary_file)};
    int ends[2];
    Child child;
    Error ignored;
    if (!private_pipe(ends))
        return;
    running->watchdog_pipe = ends[1];
    if (spawn(&watchdog, (int[]){ends[0], -1, -1}, &child, &ignored))
        running->watchdog = child.id;
    close(ends[0]);
}

static void stop_watchdog(RunningProcess *running) {
    if (running->watchdog && kill(running->watchdog, SIGKILL) == 0)
        while (waitpid(running->watchdog, NULL, 0) < 0 && errno == EINTR)
            continue;
    close_end(&running->watchdog_pipe);
}

static bool start(RunningProcess *running, Error *why) {
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    bool captures = running->process->output;
    bool started = ((!captures || private_pipe(output)) && private_pipe(errors)) ||
                   fail(why, "could not be started: %s", strerror(errno));
    int streams[] = {-1, captures ? output[1] : errors[1], errors[1]};
    started = started && spawn(running->process, streams, &running->child, why);
    close_end(&output[1]);
    close_end(&errors[1]);
    running->streams[OUTPUT] = output[0];
    running->streams[ERRORS] = errors[0];
    if (started)
        start_watchdog(running);
    return started;
}

static void read_stream(RunningProcess *running, int stream) {
    const Process *process = running->process;
    char bytes[1 << 16];
    ssize_t count = read(running->streams[stream], bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EINTR))
        close_end(&running->streams[stream]);
    else if (count > 0 && stream == OUTPUT)
        buf_add_bytes(process->output, bytes, (size_t)count);
    else if (count > 0 && process->listen)
        process->listen(process->listener, bytes, (size_t)count);
}

// Waits this long for output, or for `other_fd`, and passes the output on. True if there was any.
static bool poll_output(RunningProcess *running, int milliseconds, int other_fd) {
    struct pollfd fds[] = {{running->streams[OUTPUT], POLLIN, 0},
                           {running->streams[ERRORS], POLLIN, 0},
                           {other_fd, POLLIN, 0}};
    poll(fds, COUNT_OF(fds), milliseconds);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        if (fds[stream].revents)
            read_stream(running, stream);
    if (!running->has_exited)
        running->has_exited = waitpid(running->child.id, &running->status, WNOHANG) != 0;
    return fds[OUTPUT].revents || fds[ERRORS].revents;
}

// Waits for the exit and not for the end of the output, since a child of the program may keep the
// pipe open.
static ProcessEnd await_exit(RunningProcess *running, double start_time) {
    const Process *process = running->process;
    double deadline = process->timeout > 0 ? start_time + process->timeout : INFINITY;
    double next_tick = start_time + 1;
    for (int pause = 1; !running->has_exited;) {
        if (is_cancelled(process->cancellation))
            return PROCESS_CANCELLED;
        if (clock_now() >= deadline)
            return PROCESS_TIMED_OUT;
        if (process->tick && clock_now() >= next_tick) {
            process->tick(process->listener);
            next_tick = clock_now() + 1;
        }
        bool had_output = poll_output(running, pause, cancellation_fd(process->cancellation));
        pause = had_output ? 1 : min_int(2 * pause, 100);
    }
    return running->status == 0 ? PROCESS_SUCCEEDED : PROCESS_FAILED;
}

static void end_group(RunningProcess *running) {
    const Child *child = &running->child;
    double deadline = clock_now() + GRACE_SECONDS;
    if (signal_session(child, SIGTERM) && signal_session(child, SIGCONT))
        while (signal_session(child, 0) && clock_now() < deadline)
            poll_output(running, 5, -1);
    signal_session(child, SIGKILL);
    while (!running->has_exited)
        poll_output(running, 5, -1);
    // Drain the remaining output, but not for ever: a writer that left the session may go on.
    for (deadline = clock_now() + GRACE_SECONDS;
         poll_output(running, 0, -1) && clock_now() < deadline;)
        continue;
}

static void explain(const RunningProcess *running, ProcessEnd end, Error *why) {
    if (end == PROCESS_TIMED_OUT)
        error_set(why, TIMED_OUT_WORDS "%g s", running->process->timeout);
    else if (end == PROCESS_CANCELLED)
        error_set(why, "was interrupted");
    else if (WIFSIGNALED(running->status))
        error_set(why, "was ended by signal %d", WTERMSIG(running->status));
    else
        error_set(why, "exited with status %d", WEXITSTATUS(running->status));
}

ProcessOutcome process_run(const Process *process, Error *why) {
    RunningProcess running = {process, .streams = {-1, -1}, .watchdog_pipe = -1};
    ProcessOutcome outcome = {.end = PROCESS_NOT_STARTED};
    double start_time = clock_now();
    if (start(&running, why)) {
        outcome.end = await_exit(&running, start_time);
        outcome.seconds = clock_now() - start_time;
        end_group(&running);
        explain(&running, outcome.end, why);
        outcome.kept_aslr = running.child.kept_aslr;
    }
    stop_watchdog(&running);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_end(&running.streams[stream]);
    return outcome;
}

static bool succeeds_by(const Child *child, double deadline) {
    int status = -1;
    while (waitpid(child->id, &status, WNOHANG) == 0) {
        if (clock_now() > deadline)
            signal_session(child, SIGKILL);
        poll(NULL, 0, 2);
    }
    return status == 0;
}

// The input goes through a file, so a program that never reads it cannot block us.
bool run_with_input(const char *const *argv, const Buf *input, double seconds) {
    FILE *file = tmpfile();
    if (!file)
        return false;
    Child child;
    Error ignored;
    int fd = fileno(file);
    bool done = fd_write(fd, buf_text(input), input->length) && lseek(fd, 0, SEEK_SET) == 0 &&
                spawn(&(Process){.argv = argv}, (int[]){fd, -1, -1}, &child, &ignored) &&
                succeeds_by(&child, clock_now() + seconds);
    fclose(file);
    return done;
}
