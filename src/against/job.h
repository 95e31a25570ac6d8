// One run of `nvtui against`: its output folder, a git worktree for each side, and the running of
// the user's build and benchmark commands in those worktrees. With --programs there are no
// worktrees, and the programs run in the current folder.
#pragma once

#include "core/base/map.h"
#include "core/run/git.h"
#include "core/run/job_folder.h"
#include "core/run/process.h"
#include "src/options/options.h"
#include "ui/job_link.h"

typedef enum {
    RUN_DONE,
    RUN_FAILED,  // this commit's checkout or command failed; another commit may still work
    RUN_ABORTED, // by an interrupt, or by an error in the output folder
} RunStatus;

// Borrows the options, the repository, the programs and the link, and owns the rest.
typedef struct {
    const Options *options;
    const AgainstOptions *settings;
    const Repository *repository; // NULL with --programs
    struct Programs *programs;    // NULL without
    View *view;                   // as the options gave it, whatever the explorer does to theirs
    JobLink *link;                // set while the explorer is open, when nothing may be printed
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
    bool is_brief;           // the builds and the runs leave no lines of progress behind
    GateResult gate_of_ends; // of a bisection, which shows another pair; else all zeros
} AgainstJob;

// One run of the user's build command or benchmark command. Borrows its pointers.
typedef struct {
    Side side;
    const ObjectId *commit;
    const char *logs;             // the folder for the log
    int round, round_count;       // both 0 for a build; the count is 0 if it is not known
    bool is_incremental;          // a build may reuse the files of an earlier one
    const struct RoundPlan *plan; // NULL for a full round
} Invocation;

// What a command produces: the folder $NVTUI_OUT, the path of its log, and the end of its output.
// Owns all three.
typedef struct {
    char *out, *log;
    Buf tail;
    Buf *printed; // borrowed; if set, standard output goes here and not to the log
} CommandOutput;

void command_output_release(CommandOutput *output);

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

// Runs one executable under the launcher, and sets the output's log. `name` goes into that and into
// the line of progress.
ProcessEnd job_run_program(const AgainstJob *job, const Invocation *invocation, const char *name,
                           const Strings *words, CommandOutput *output, Error *why);

// Says where the measuring stands: in the explorer if that is open, else on standard error.
void job_report_status(const AgainstJob *job, const char *status);
// Appends a line to the recipe of a side's rounds.
void add_recipe_line(Buf *recipe, const char *name, const char *value);
// Adds to `job_warnings`.
PRINTF_LIKE(2) void job_add_warning(AgainstJob *job, const char *format, ...);
// Prints those of the warnings that it has not printed before. They must be sanitised already.
void job_print_warnings(AgainstJob *job, const Strings *lines);
// Prints a sanitised line on standard error.
PRINTF_LIKE(1) void print_line(const char *format, ...);
// Prints each line of the text after a prefix.
void print_lines(const char *first_prefix, const char *next_prefix, const char *text);
