#include "core/base/bell.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool bell_init(Bell *bell, Error *error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
    }
    *bell = (Bell){ends[0], ends[1]};
    return true;
}

void bell_release(Bell *bell) {
    close(bell->read_fd);
    close(bell->write_fd);
}

void bell_ring(const Bell *bell) {
    int saved = errno;
    if (write(bell->write_fd, "", 1) < 0) // a full pipe is already ringing
        errno = saved;
}

void bell_silence(const Bell *bell) {
    char rings[256];
    while (read(bell->read_fd, rings, sizeof rings) == (ssize_t)sizeof rings)
        continue;
}
