// A pipe that wakes a poll(), from another thread or from a signal handler.
#pragma once

#include "core/base/error.h"

typedef struct {
    int read_fd, write_fd;
} Bell;

bool bell_init(Bell *bell, Error *error);
void bell_release(Bell *bell);

// Makes read_fd readable until bell_silence. Safe in a signal handler.
void bell_ring(const Bell *bell);
void bell_silence(const Bell *bell);
