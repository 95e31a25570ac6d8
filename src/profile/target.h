// The executables that `nvtui profile` runs: the name of each one's files, the command line that
// profiles it, and its outcome.
#pragma once

#include "core/run/origin.h"
#include "src/options/options.h"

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

// Owns its strings, of which only `shown_name` and `detail` are sanitised for display.
typedef struct {
    char *path;       // NULL if it cannot be run, and then the outcome is OUTCOME_FAILED
    char *absolute;   // with symbolic links resolved in all but the last component
    char *name;       // of its files; unique in the output folder
    char *shown_name; // the same, sanitised
    char *stem;       // the path of its files, without their suffixes; may be NULL if `path` is
    Fingerprint contents;
    ExecutableKind kind;
    bool profiles_from_start; // for NVBench too, whose older versions never start the profiler
    Outcome outcome;
    double seconds; // 0 if it did not run
    Error detail;
    const char *remedy; // static advice on a known error; or NULL
} Target;

typedef VEC(Target) Targets;

// The executables in the order given, without duplicates. Warns of a duplicate, and of an
// executable whose files need a longer name than its own.
Targets targets_new(const ProfileOptions *options);
void targets_release(Targets *targets);

// Whether the executable's contents are known to differ from those that its report was made of.
bool target_has_changed(const Target *target);
// Whether a run without --force keeps its stored report.
bool target_is_reusable(const Target *target);

// The words, after any launcher, that profile the target into files at `stem`. The caller releases
// them.
Strings target_command(const ProfileOptions *options, const char *ncu, const Target *target,
                       const char *stem);
// Appends the same command, quoted for a shell.
void target_describe_command(const ProfileOptions *options, const char *ncu, const Target *target,
                             Buf *out);
// A checksum of what decides a report's contents: the counters, and ncu's and the target's
// arguments.
uint32_t target_command_digest(const ProfileOptions *options, const Target *target);
