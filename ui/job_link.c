#include "ui/job_link.h"

#include <poll.h>
#include <pthread.h>

struct JobLink {
    WakePipe to_explorer, to_job;
    const Cancellation *cancellation;
    pthread_mutex_t lock; // guards the rest
    JobProgress progress;
    Marks requests;
    bool is_closed;
};

JobLink *job_link_new(const Cancellation *cancellation, Error *error) {
    JobLink *link = mem_zeroed(1, sizeof *link);
    link->cancellation = cancellation;
    if (wake_pipe_init(&link->to_explorer, error)) {
        if (wake_pipe_init(&link->to_job, error)) {
            pthread_mutex_init(&link->lock, NULL);
            return link;
        }
        wake_pipe_release(&link->to_explorer);
    }
    free(link);
    return NULL;
}

void job_link_free(JobLink *link) {
    wake_pipe_release(&link->to_explorer);
    wake_pipe_release(&link->to_job);
    pthread_mutex_destroy(&link->lock);
    vec_release(&link->requests);
    free(link);
}

static void unlock_and_wake(JobLink *link, const WakePipe *other_side) {
    pthread_mutex_unlock(&link->lock);
    wake_pipe_signal(other_side);
}

void job_link_set_activity(JobLink *link, const char *activity) {
    pthread_mutex_lock(&link->lock);
    link->progress.activity = label_printf("%s", activity);
    unlock_and_wake(link, &link->to_explorer);
}

void job_link_set_status(JobLink *link, const char *status) {
    pthread_mutex_lock(&link->lock);
    error_set(&link->progress.status, "%s", status);
    unlock_and_wake(link, &link->to_explorer);
}

void job_link_announce_rounds(JobLink *link) {
    pthread_mutex_lock(&link->lock);
    link->progress.revision++;
    link->progress.activity = (Label){""};
    unlock_and_wake(link, &link->to_explorer);
}

void job_link_fail(JobLink *link, const char *message) {
    pthread_mutex_lock(&link->lock);
    link->progress.state = JOB_FAILED;
    error_set(&link->progress.status, "%s", message);
    unlock_and_wake(link, &link->to_explorer);
}

// It is called with the lock, and returns with it.
static void wait_while(JobLink *link, bool (*must_wait)(const JobLink *link), JobState state) {
    while (must_wait(link) && !link->is_closed && !is_cancelled(link->cancellation)) {
        struct pollfd fds[] = {{link->to_job.read_fd, POLLIN, 0},
                               {cancellation_fd(link->cancellation), POLLIN, 0}};
        link->progress.state = state;
        unlock_and_wake(link, &link->to_explorer);
        poll(fds, COUNT_OF(fds), -1);
        wake_pipe_drain(&link->to_job);
        pthread_mutex_lock(&link->lock);
    }
    link->progress.state = JOB_RUNNING;
}

static bool is_paused(const JobLink *link) {
    return link->progress.is_paused;
}

static bool lacks_requests(const JobLink *link) {
    return !link->requests.count;
}

void job_link_wait_while_paused(JobLink *link) {
    pthread_mutex_lock(&link->lock);
    wait_while(link, is_paused, JOB_PAUSED);
    unlock_and_wake(link, &link->to_explorer);
}

Marks job_link_take_requests(JobLink *link, bool waits) {
    pthread_mutex_lock(&link->lock);
    if (waits)
        wait_while(link, lacks_requests, JOB_IDLE);
    Marks requests = link->requests;
    link->requests = (Marks){0};
    unlock_and_wake(link, &link->to_explorer);
    return requests;
}

int job_link_fd(const JobLink *link) {
    return link->to_explorer.read_fd;
}

void job_link_drain(const JobLink *link) {
    wake_pipe_drain(&link->to_explorer);
}

const Cancellation *job_link_cancellation(const JobLink *link) {
    return link->cancellation;
}

JobProgress job_link_progress(JobLink *link) {
    pthread_mutex_lock(&link->lock);
    JobProgress progress = link->progress;
    pthread_mutex_unlock(&link->lock);
    return progress;
}

void job_link_toggle_pause(JobLink *link) {
    pthread_mutex_lock(&link->lock);
    link->progress.is_paused = !link->progress.is_paused;
    unlock_and_wake(link, &link->to_job);
}

void job_link_request(JobLink *link, const Row *const *rows, size_t count) {
    pthread_mutex_lock(&link->lock);
    for (size_t i = 0; i < count; i++)
        if (!marks_include(&link->requests, rows[i]))
            marks_toggle(&link->requests, rows[i]);
    unlock_and_wake(link, &link->to_job);
}

void job_link_close(JobLink *link) {
    pthread_mutex_lock(&link->lock);
    link->is_closed = true;
    unlock_and_wake(link, &link->to_job);
}
