// What passes between the explorer and a job that goes on measuring on another thread: progress
// one way, and the user's wishes the other. Every function takes the lock, so either thread may
// call it. The link owns all that it holds, but for the cancellation.
#pragma once

#include "core/base/wake_pipe.h"
#include "core/view/marks.h"

typedef struct JobLink JobLink;

typedef enum {
    JOB_RUNNING,
    JOB_PAUSED, // with work left to do
    JOB_IDLE,   // with none, until the user asks for more
    JOB_FAILED,
} JobState;

// A copy of how things stand.
typedef struct {
    JobState state;
    bool is_paused;  // the user has asked for a pause; it has begun once the job is not running
    size_t revision; // rises whenever the stored rounds change
    Label activity;  // "cmp round 3"; safe to show
    Error status;    // "12 of 214 rows undecided", or why the job failed
} JobProgress;

// The cancellation ends both the job and the explorer. NULL with an error.
JobLink *job_link_new(const Cancellation *cancellation, Error *error);
void job_link_free(JobLink *link);

// The job's side.

void job_link_set_activity(JobLink *link, const char *activity);
void job_link_set_status(JobLink *link, const char *status);
void job_link_announce_rounds(JobLink *link);
void job_link_fail(JobLink *link, const char *message);
// Returns once the job is not paused, or is cancelled.
void job_link_wait_while_paused(JobLink *link);
// Moves the requests out; the caller releases them. With `waits`, it first waits until there are
// some, unless the job is cancelled or the link is closed.
Marks job_link_take_requests(JobLink *link, bool waits);

// The explorer's side.

// Readable from a change of progress until job_link_drain.
int job_link_fd(const JobLink *link);
void job_link_drain(const JobLink *link);
const Cancellation *job_link_cancellation(const JobLink *link);
JobProgress job_link_progress(JobLink *link);
void job_link_toggle_pause(JobLink *link);
// The rows arrive together, so that one round measures them all.
void job_link_request(JobLink *link, const Row *const *rows, size_t count);
// Says that no request will come any more.
void job_link_close(JobLink *link);
