#include "ui/signals.h"

#include "core/base/wake_pipe.h"

#include <signal.h>
#include <unistd.h>

static const int caught[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP,
                             SIGQUIT,  SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL};
enum { NOT_FATAL = 3 }; // the first ones

static struct sigaction before[COUNT_OF(caught)];
static void (*restore_terminal)(void);
static volatile sig_atomic_t stop_asked;
static WakePipe wake;

static void on_nonfatal(int number) {
    if (number == SIGTSTP)
        stop_asked = 1;
    wake_pipe_signal(&wake);
}

static void restore_handlers(void) {
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i], &before[i], NULL);
}

static void on_fatal(int number) {
    restore_terminal();
    restore_handlers();
    raise(number);
}

bool signals_catch(void (*restore)(void)) {
    Error ignored;
    if (!wake_pipe_init(&wake, &ignored))
        return false;
    restore_terminal = restore;
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction action = {.sa_handler = i < NOT_FATAL ? on_nonfatal : on_fatal,
                                   .sa_flags = SA_RESTART};
        sigaction(caught[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN) // as under nohup
            sigaction(caught[i], &action, NULL);
    }
    return true;
}

void signals_restore(void) {
    restore_handlers();
    wake_pipe_release(&wake);
}

int signals_fd(void) {
    return wake.read_fd;
}

bool signals_take_stop(void) {
    wake_pipe_drain(&wake);
    bool asked = stop_asked;
    stop_asked = 0;
    return asked;
}

void signals_stop(bool whole_job) {
    struct sigaction stop = {.sa_handler = SIG_DFL}, ours;
    sigaction(SIGTSTP, &stop, &ours);
    kill(whole_job ? 0 : getpid(), SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}
