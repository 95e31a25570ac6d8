// One run of `nvtui against`: its output folder, a git worktree for each side, and the running of
// the user's build and benchmark commands in those worktrees. With --programs there are no
// worktrees, and the programs run in the current folder.
#pragma once

#include "core/base/map.h"
#include "core/run/git.h"
#include "core/run/job_folder.h"
#include "src/options/options.h"
#include "src/status.h"
#include "ui/job_link.h"

typedef enum {
    RUN_DONE,
    RUN_FAILED,  // this commit's checkout or command failed; another commit may still work
    RUN_ABORTED, // by an interrupt, or by an error in the output folder
} RunStatus;

typedef struct Runner Runner;

// Borrows the options, the repository, the programs, the runner and the link, and owns the rest.
typedef struct {
    const Options *options;
    const AgainstOptions *settings;
    const Repository *repository; // NULL with --programs
    struct Programs *programs;    // NULL without
    const Runner *runner;
    View *view;    // as the options gave it, whatever the explorer does to theirs
    JobLink *link; // set while the explorer is open, when nothing may be printed
    JobFolder folder;
    Path scratch; // a folder that is emptied at the start and the end; "" until it is the job's
    struct {
        Path path;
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

typedef struct {
    char *file; // the result that the program writes; "" for the command of --run
    Strings options[SIDE_COUNT];
} PlannedRun;

// The plan of a round that measures only some rows: what each side's programs are told to run. It
// owns everything, and keeps no pointer to a row.
typedef struct {
    VEC(PlannedRun) runs;
    Buf selections[SIDE_COUNT]; // for the round's record
} RoundPlan;

// The options of the program that writes this file; NULL if it is not to run.
const Strings *plan_options(const RoundPlan *plan, Side side, const char *file);

// One run of the user's build command or benchmark command. Borrows its pointers.
typedef struct {
    Side side;
    const ObjectId *commit;
    const char *logs;       // the folder for the log
    int round, round_count; // both 0 for a build; the count is 0 if it is not known
    bool is_incremental;    // a build may reuse the files of an earlier one
    const RoundPlan *plan;  // NULL for a full round
} Invocation;

// What a command produces: the folder $NVTUI_OUT, the path of its log, and the end of its output.
// Its owner releases the tail.
typedef struct {
    Path out, log;
    Buf tail;
    Buf *printed; // borrowed; if set, standard output goes here and not to the log
} CommandOutput;

// What differs between measuring commits and measuring programs.
struct Runner {
    // Appends, as lines of a recipe, all that decides what a side's full rounds measure.
    void (*describe)(const AgainstJob *job, Side side, const ObjectId *commit, Buf *recipe);
    // Makes the side ready for its rounds, unless this job already has.
    RunStatus (*build)(AgainstJob *job, const Invocation *invocation, Error *error);
    // Unless it succeeds, `why` finishes a sentence about the round.
    ProcessEnd (*run)(const AgainstJob *job, const Invocation *invocation, CommandOutput *output,
                      Error *why);
};

// "ref" or "cmp".
const char *job_side_name(Side side);

// Locks the output folder, and removes what a killed job has left in it. The runner is that of
// commits. Release the job whether or not this succeeds.
bool job_open(AgainstJob *job, const Options *options, const Repository *repository,
              const char *path, Error *error);
// Removes the scratch folder, and the worktrees unless --keep was given. Results and logs stay.
void job_clean_up(AgainstJob *job);
// Frees the job and unlocks its folder.
void job_release(AgainstJob *job);

// Runs the benchmark command once. On RUN_DONE the results are in the folder *results, and any
// warnings about them are appended to `warnings`.
RunStatus job_run_round(const AgainstJob *job, const Invocation *invocation, Path *results,
                        Strings *warnings, Error *error);

// Runs one executable under the launcher, and sets the output's log. `name` goes into that and into
// the line of progress.
ProcessEnd job_run_program(const AgainstJob *job, const Invocation *invocation, const char *name,
                           const char *const *argv, CommandOutput *output, Error *why);

// Appends a line to the recipe of a side's rounds.
void add_recipe_line(Buf *recipe, const char *name, const char *value);
// Adds to `job_warnings`.
PRINTF_LIKE(2) void job_add_warning(AgainstJob *job, const char *format, ...);
// Prints those of the warnings that it has not printed before. They must be sanitised already.
void job_print_warnings(AgainstJob *job, const Strings *lines);
// Prints each line of the text after a prefix.
void print_lines(const char *first_prefix, const char *next_prefix, const char *text);
