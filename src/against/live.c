#include "src/against/live.h"

#include "src/commands.h"
#include "src/interrupt.h"
#include "ui/job_link.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

// Until the thread is joined, only it touches this, the rounds and the job.
typedef struct {
    AutoRounds *rounds;
    bool has_failed;
    Error error;
} Measurer;

// Requests wait for the full rounds, which measure every row anyway.
static bool take_step(AutoRounds *rounds, Error *error) {
    JobLink *link = rounds->job->link;
    Marks requests = {0};
    if (auto_is_past_full_rounds(rounds))
        requests = job_link_take_requests(link, rounds->is_finished);
    bool is_over = rounds->is_finished && !requests.count;
    *error = (Error){""};
    bool goes_on = !is_over && auto_step(rounds, &requests, error);
    vec_release(&requests);
    job_link_set_status(link, buf_text(&rounds->status));
    job_link_announce_rounds(link);
    return goes_on;
}

static void *measure(void *context) {
    Measurer *measurer = context;
    while (take_step(measurer->rounds, &measurer->error))
        continue;
    measurer->has_failed = *measurer->error.text && !is_cancelled(interrupt_cancellation());
    if (measurer->has_failed)
        job_link_fail(measurer->rounds->job->link, measurer->error.text);
    return NULL;
}

// The thread blocks the signals that the explorer handles, so that they wake the explorer's poll.
static bool start_thread(pthread_t *thread, Measurer *measurer, Error *error) {
    static const int numbers[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t blocked, before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&blocked, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int problem = pthread_create(thread, NULL, measure, measurer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !problem || fail(error, "cannot start a thread: %s", strerror(problem));
}

static bool explore_beside(Measurer *measurer, Options *options, Comparison **comparison,
                           Ending *ending, Error *error) {
    Preferences preferences = explorer_preferences(options);
    preferences.job = measurer->rounds->job->link;
    job_link_set_status(preferences.job, buf_text(&measurer->rounds->status));
    pthread_t thread;
    if (!start_thread(&thread, measurer, error))
        return false;
    *ending = explorer_run(comparison, &options->view, preferences);
    job_link_close(preferences.job);
    if (*ending != ENDED_UNOPENED)
        interrupt_cancel_children();
    pthread_join(thread, NULL);
    *error = measurer->error;
    return !measurer->has_failed;
}

bool measure_under_explorer(AutoRounds *rounds, Options *options, Ending *ending, Error *error) {
    AgainstJob *job = rounds->job;
    job->link = job_link_new(interrupt_cancellation(), error);
    if (!job->link)
        return false;
    Comparison *comparison =
        comparison_open(options->paths, &options->view.criteria, options->jobs, NULL, error);
    bool done = comparison &&
                explore_beside(&(Measurer){.rounds = rounds}, options, &comparison, ending, error);
    comparison_free(comparison);
    job_link_free(job->link);
    job->link = NULL;
    return done;
}
