// What a job of `nvtui against` holds from start to end: the repository, its folder, and a
// worktree for each side.
#pragma once

#include "core/base/map.h"
#include "core/run/job_folder.h"
#include "core/run/repository.h"
#include "src/options/options.h"

typedef enum {
    ATTEMPT_DONE,
    ATTEMPT_FAILED,  // in the commit's checkout or its commands; another commit may do
    ATTEMPT_STOPPED, // by an interrupt, or trouble with the job's folder
} Attempt;

// Owns the paths and the lists.
typedef struct {
    const Options *options;
    const AgainstOptions *settings;
    const Repository *repository;
    JobFolder folder;
    char *scratch; // a folder that is emptied at the start and the end
    struct {
        char *path;
        ObjectId built;  // empty unless this job's last build there succeeded
        bool is_clean;   // that build found nothing of an earlier one
        Strings remarks; // on its checkout
    } worktrees[SIDE_COUNT];
    double start_time;
    Strings notes; // warnings about the job as a whole, for its last comparison to show
    Map warned;
} Job;

// "ref" or "cmp".
const char *job_side_name(Side side);

// Claims the folder, and clears away what a killed job has left in it. Release the job whether or
// not it succeeds.
bool job_open(Job *job, const Options *options, const Repository *repository, const char *path,
              Error *error);
// Removes all but the results and the logs, and the worktrees if they are to be kept.
void job_clean_up(Job *job);
// Lets another job have the folder.
void job_release(Job *job);

// A line on standard error. The arguments are sanitised.
PRINTF_LIKE(1) void job_tell(const char *format, ...);
// Adds one of the job's notes.
PRINTF_LIKE(2) void job_note(Job *job, const char *format, ...);
// Warns of each line, which is safe to show, unless it has before.
void job_warn(Job *job, const Strings *lines);
// Several lines, each after a prefix.
void job_quote(const char *first_prefix, const char *next_prefix, const char *text);
