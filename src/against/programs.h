// The executables of `nvtui against --programs`: which they are, how they pair, and the options
// that each is run with.
#pragma once

#include "core/run/origin.h"
#include "src/against/job.h"

// One side's executable. It owns its strings.
typedef struct {
    char *path;
    char *name; // of its result, without ".json"; an executable of the other side pairs by it
    char *file; // the result's name as a comparison has it, sanitised
    Tool tool;
    uint64_t stamp; // from just before the fingerprint
    Fingerprint fingerprint;
    Strings options;  // of a full round, once the side is prepared
    bool is_left_out; // the filters leave it nothing to run
} Program;

typedef struct Programs {
    VEC(Program) sides[SIDE_COUNT]; // sorted by name
    bool is_prepared[SIDE_COUNT];
    Strings warnings; // about executables that are passed over
} Programs;

// Finds the executables that the options name. Release them whether or not it succeeds.
bool programs_find(Programs *programs, const AgainstOptions *settings, Error *error);
void programs_release(Programs *programs);

// NULL if the side has no program that writes this file.
const Program *programs_by_file(const Programs *programs, Side side, const char *file);

// Its build asks each program for its list of benchmarks, if the view has filters.
extern const Runner programs_runner;
