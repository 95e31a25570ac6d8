#include "core/base/wake_pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool wake_pipe_init(WakePipe *wake, Error *error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
    }
    *wake = (WakePipe){ends[0], ends[1]};
    return true;
}

void wake_pipe_release(WakePipe *wake) {
    close(wake->read_fd);
    close(wake->write_fd);
}

void wake_pipe_signal(const WakePipe *wake) {
    int saved = errno;
    if (write(wake->write_fd, "", 1) < 0) // a full pipe is readable already
        errno = saved;
}

void wake_pipe_drain(const WakePipe *wake) {
    char rings[256];
    while (read(wake->read_fd, rings, sizeof rings) == (ssize_t)sizeof rings)
        continue;
}

bool cancellation_init(Cancellation *cancellation, Error *error) {
    *cancellation = (Cancellation){0};
    return wake_pipe_init(&cancellation->wake, error);
}

static bool is_open(const WakePipe *wake) {
    return wake->read_fd != wake->write_fd;
}

void cancellation_release(Cancellation *cancellation) {
    if (is_open(&cancellation->wake))
        wake_pipe_release(&cancellation->wake);
}

void cancellation_request(Cancellation *cancellation) {
    cancellation->is_requested = true;
    if (is_open(&cancellation->wake))
        wake_pipe_signal(&cancellation->wake);
}

int cancellation_fd(const Cancellation *cancellation) {
    return cancellation ? cancellation->wake.read_fd : -1;
}
