#include "src/interrupt.h"

#include "core/base/wake_pipe.h"

#include <signal.h>

static const int deferred[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static struct sigaction before[COUNT_OF(deferred)];
static volatile sig_atomic_t received;
static WakePipe wake;

static void on_signal(int number) {
    received = number;
    wake_pipe_signal(&wake);
}

bool interrupt_defer(Error *error) {
    if (!wake_pipe_init(&wake, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(deferred); i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        sigaction(deferred[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) // as under nohup
            sigaction(deferred[i], &action, NULL);
    }
    return true;
}

const int *interrupt_fd(void) {
    return &wake.read_fd;
}

bool interrupt_has_come(void) {
    return received;
}

void interrupt_resume(void) {
    for (size_t i = 0; i < COUNT_OF(deferred); i++)
        sigaction(deferred[i], &before[i], NULL);
    wake_pipe_release(&wake);
    if (received)
        raise(received);
}
