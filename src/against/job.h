// One run of `nvtui against`: its output folder, a git worktree for each side, and the running of
// the user's build and benchmark commands in those worktrees.
#pragma once

#include "core/base/map.h"
#include "core/run/git.h"
#include "core/run/job_folder.h"
#include "src/options/options.h"

typedef enum {
    RUN_DONE,
    RUN_FAILED,  // this commit's checkout or command failed; another commit may still work
    RUN_ABORTED, // by an interrupt, or by an error in the output folder
} RunStatus;

// Borrows the options and the repository, and owns the rest.
typedef struct {
    const Options *options;
    const AgainstOptions *settings;
    const Repository *repository;
    JobFolder folder;
    char *scratch; // a folder that is emptied at the start and the end
    struct {
        char *path;
        ObjectId built;   // the commit that this job last built there; empty if that failed
        bool is_clean;    // that build started from a fresh checkout
        Strings warnings; // from the checkout
    } worktrees[SIDE_COUNT];
    double start_time;
    Strings job_warnings; // about the job as a whole; the final comparison shows them
    Map printed_warnings;
} AgainstJob;

// One run of the user's build command or benchmark command. Borrows its pointers.
typedef struct {
    Side side;
    const ObjectId *commit;
    const char *logs;       // the folder for the log
    int round, round_count; // both 0 for a build
    bool is_incremental;    // a build may reuse the files of an earlier one
} Invocation;

// "ref" or "cmp".
const char *job_side_name(Side side);

// Locks the output folder, and removes what a killed job has left in it. Release the job whether or
// not this succeeds.
bool job_open(AgainstJob *job, const Options *options, const Repository *repository,
              const char *path, Error *error);
// Removes the scratch folder, and the worktrees unless --keep was given. Results and logs stay.
void job_clean_up(AgainstJob *job);
// Frees the job and unlocks its folder.
void job_release(AgainstJob *job);

// Checks the commit out and builds it, unless the side's worktree already has this job's build.
RunStatus job_build(AgainstJob *job, const Invocation *invocation, Error *error);
// Runs the benchmark command once. On RUN_DONE the results are in the folder *results, and any
// warnings about them are appended to `warnings`. The caller frees *results in every case.
RunStatus job_run_round(const AgainstJob *job, const Invocation *invocation, char **results,
                        Strings *warnings, Error *error);

// Adds to `job_warnings`.
PRINTF_LIKE(2) void job_add_warning(AgainstJob *job, const char *format, ...);
// Prints those of the warnings that it has not printed before. They must be sanitised already.
void job_print_warnings(AgainstJob *job, const Strings *lines);
// Prints a sanitised line on standard error.
PRINTF_LIKE(1) void print_line(const char *format, ...);
// Prints each line of the text after a prefix.
void print_lines(const char *first_prefix, const char *next_prefix, const char *text);
