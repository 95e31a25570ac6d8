#include "src/interrupt.h"

#include <signal.h>

static const int deferred[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static struct sigaction before[COUNT_OF(deferred)];
static atomic_int received; // a job may run on another thread than the handler
static Cancellation cancellation;

static void on_signal(int number) {
    received = number;
    cancellation_request(&cancellation);
}

bool interrupt_defer(Error *error) {
    if (!cancellation_init(&cancellation, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(deferred); i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        sigaction(deferred[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) // as under nohup
            sigaction(deferred[i], &action, NULL);
    }
    return true;
}

const Cancellation *interrupt_cancellation(void) {
    return &cancellation;
}

void interrupt_cancel_children(void) {
    cancellation_request(&cancellation);
}

bool interrupt_is_pending(void) {
    return received;
}

void interrupt_resume(void) {
    for (size_t i = 0; i < COUNT_OF(deferred); i++)
        sigaction(deferred[i], &before[i], NULL);
    cancellation_release(&cancellation);
    if (received)
        raise(received);
}
