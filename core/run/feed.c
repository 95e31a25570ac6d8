#include "core/run/feed.h"

#include "core/base/clock.h"
#include "core/base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

static bool spawn(const char *const *argv, int input, pid_t *child) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    int problem = posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !problem;
}

static bool succeeds_by(pid_t child, double deadline) {
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (clock_now() > deadline)
            kill(child, SIGKILL);
        poll(NULL, 0, 2);
    }
    return status == 0;
}

// The input goes through a file, so a program that never reads it cannot block us.
bool run_with_input(const char *const *argv, const Buf *input, double seconds) {
    FILE *file = tmpfile();
    if (!file)
        return false;
    pid_t child;
    int fd = fileno(file);
    bool done = fd_write(fd, buf_text(input), input->length) && lseek(fd, 0, SEEK_SET) == 0 &&
                spawn(argv, fd, &child) && succeeds_by(child, clock_now() + seconds);
    fclose(file);
    return done;
}
