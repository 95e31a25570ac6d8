// A self-pipe: wakes a poll() from another thread or from a signal handler.
#pragma once

#include "core/base/error.h"

typedef struct {
    int read_fd, write_fd;
} WakePipe;

bool wake_pipe_init(WakePipe *wake, Error *error);
void wake_pipe_release(WakePipe *wake);

// Makes read_fd readable until wake_pipe_drain. Safe in a signal handler.
void wake_pipe_signal(const WakePipe *wake);
void wake_pipe_drain(const WakePipe *wake);
