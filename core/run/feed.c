#include "core/run/feed.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/run/spawn.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static bool succeeds_by(const Child *child, double deadline) {
    int status = -1;
    while (waitpid(child->id, &status, WNOHANG) == 0) {
        if (clock_now() > deadline)
            spawn_signal(child, SIGKILL);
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
