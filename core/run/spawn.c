#include "core/run/spawn.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/vec.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/personality.h>
#endif

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

// What the child tells its parent before it becomes the program. Silence is success.
typedef struct {
    enum { KEPT_ASLR, NO_FOLDER, NO_PROGRAM } kind;
    int cause;
} Notice;

bool spawn_pipe(int ends[2]) {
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

static void tell(int parent, Notice notice) {
    fd_write(parent, (const char *)&notice, sizeof notice);
}

// Other threads may have held any lock at the fork, so this allocates nothing.
static _Noreturn void become(const Process *process, const char **environment, const int streams[3],
                             int parent) {
    setsid();
    reset_signals();
    for (int i = 0; i < 3; i++)
        dup2(streams[i] >= 0 ? streams[i] : open("/dev/null", O_RDWR | O_CLOEXEC), i);
    if (process->without_aslr && !disable_aslr())
        tell(parent, (Notice){KEPT_ASLR, 0});
    environ = (char **)environment;
    bool is_in_folder = !process->folder || chdir(process->folder) == 0;
    if (is_in_folder)
        execvp(process->argv[0], (char *const *)process->argv);
    tell(parent, (Notice){is_in_folder ? NO_PROGRAM : NO_FOLDER, errno});
    _exit(127);
}

static bool hear_start(const Process *process, int notices, Child *child, Error *why) {
    for (Notice notice; fd_read(notices, &notice, sizeof notice) == (ssize_t)sizeof notice;) {
        child->kept_aslr |= notice.kind == KEPT_ASLR;
        if (notice.kind == KEPT_ASLR)
            continue;
        waitpid(child->id, NULL, 0);
        return fail(why, "could not be started: %s: %s",
                    notice.kind == NO_FOLDER ? process->folder : process->argv[0],
                    strerror(notice.cause));
    }
    return true;
}

bool spawn(const Process *process, const int streams[3], Child *child, Error *why) {
    int notices[2];
    if (!spawn_pipe(notices))
        return fail(why, "could not be started: %s", strerror(errno));
    const char **environment = environment_with(process->settings);
    *child = (Child){.id = fork()};
    if (child->id == 0)
        become(process, environment, streams, notices[1]);
    bool started = child->id > 0 || fail(why, "could not be started: %s", strerror(errno));
    close(notices[1]);
    started = started && hear_start(process, notices[0], child, why);
    close(notices[0]);
    free((void *)environment);
    return started;
}

// In a container nobody may reap an orphan, and it would be waited for in vain.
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

bool spawn_signal(const Child *child, int number) {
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
