// A self-pipe, which wakes a poll() from another thread or from a signal handler, and a request to
// stop that is built on one. The caller owns both structs.
#pragma once

#include "core/base/error.h"

#include <stdatomic.h>

typedef struct {
    int read_fd, write_fd;
} WakePipe;

bool wake_pipe_init(WakePipe *wake, Error *error);
void wake_pipe_release(WakePipe *wake);

// Makes read_fd readable until wake_pipe_drain. Safe in a signal handler.
void wake_pipe_signal(const WakePipe *wake);
void wake_pipe_drain(const WakePipe *wake);

// Asks work on other threads to stop. A loop checks the flag, and a wait polls the pipe. Functions
// that take a const pointer to one accept NULL, which is never cancelled.
typedef struct {
    atomic_bool is_requested;
    WakePipe wake;
} Cancellation;

bool cancellation_init(Cancellation *cancellation, Error *error);
// Also accepts all zeros, which is what a failed cancellation_init leaves.
void cancellation_release(Cancellation *cancellation);
// Cannot be undone. Safe in a signal handler.
void cancellation_request(Cancellation *cancellation);

static inline bool is_cancelled(const Cancellation *cancellation) {
    return cancellation && cancellation->is_requested;
}

// Readable once it is cancelled. For NULL it is -1, which poll() ignores.
int cancellation_fd(const Cancellation *cancellation);
