// The executables of a batch: the name that each one's files get, and what became of it.
#pragma once

#include "src/options/profile.h"

typedef enum {
    OUTCOME_NOT_RUN,
    OUTCOME_PROFILED,
    OUTCOME_REUSED,
    OUTCOME_NO_KERNELS,
    OUTCOME_FAILED,
    OUTCOME_TIMED_OUT,
    OUTCOME_INTERRUPTED,
    OUTCOME_COUNT,
} Outcome;

// Owns its strings, of which only `detail` is safe to show.
typedef struct {
    char *path;     // to run; NULL if it cannot be, and then it has already failed
    char *absolute; // with the links among its folders resolved
    char *name;     // unique in the folder
    char *stem;     // the folder and the name
    ExecutableKind kind;
    Outcome outcome;
    double seconds; // 0 if it did not run
    Error detail;
    const char *remedy; // static; or NULL
} Target;

typedef VEC(Target) Targets;

// In the order given, each once. Warns of any that is listed twice or has a longer name than its
// own.
Targets targets_new(const ProfileOptions *options);
void targets_release(Targets *targets);

// The path of one of its files, which the caller frees.
char *target_file(const Target *target, const char *suffix);
// A file that is not empty.
bool target_has_report(const Target *target);
