// Starts the program of a Process as the leader of a new session.
#pragma once

#include "core/run/process.h"

#include <sys/types.h>

typedef struct {
    pid_t id;
    bool kept_aslr;
} Child;

// `streams` become its standard input, output and error; a negative one is /dev/null.
bool spawn(const Process *process, const int streams[3], Child *child, Error *why);

// Signals the child's process group, and on Linux the other groups of its session too, such as the
// one that timeout(1) makes. Returns whether any of them was still alive.
bool spawn_signal(const Child *child, int number);

// A pipe that no child inherits. Sets errno on failure.
bool spawn_pipe(int ends[2]);
