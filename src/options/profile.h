// The options of `nvtui profile`. It owns the lists; the strings point into argv.
#pragma once

#include "core/base/vec.h"
#include "core/run/executable.h"

#define DEFAULT_PROFILE_FOLDER "profiles"

typedef struct {
    VEC(const char *) executables, arguments, ncu_arguments;
    const char *out;
    const char *ncu, *metrics, *launcher; // or NULL
    double timeout;                       // in seconds; 0 for none
    ExecutableKind kind;
    bool has_kind, force, verbose, keep_aslr, dry_run;
} ProfileOptions;
