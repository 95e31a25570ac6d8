#include "src/against/trial.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"

#define TRIALS_FOLDER "steps"

// The rounds of an unsure trial are doubled up to this many times those asked for.
enum { MOST_EFFORT = 4 };

static char *trial_place(const Job *job, const ObjectId commits[SIDE_COUNT]) {
    return string_printf("%s/" TRIALS_FOLDER "/%.12s-%.12s", job->folder.path, commits[REF].text,
                         commits[CMP].text);
}

bool trials_forget(const Job *job, Error *error) {
    char *folder = path_join(job->folder.path, TRIALS_FOLDER);
    bool done = disk_remove(folder, error);
    free(folder);
    return done;
}

// The same pair may have been measured in a trial, or as the one to show.
static bool open_trial(Pair *pair, const Job *job, const ObjectId commits[SIDE_COUNT],
                       Error *error) {
    char *place = trial_place(job, commits);
    pair_init(pair, job, place, commits,
              (PairTerms){.is_incremental = job->settings->keep == SWITCH_ON});
    free(place);
    return job->settings->force || pair_adopt(pair, job, job->folder.path, error);
}

// What an incremental build kept of another commit may be all that made this one look bad.
static bool open_last(Pair *pair, const Job *job, const ObjectId commits[SIDE_COUNT],
                      bool is_accusation, Error *error) {
    char *place = trial_place(job, commits);
    pair_init(pair, job, job->folder.path, commits,
              (PairTerms){true, job->settings->force,
                          job->settings->keep == SWITCH_ON && !is_accusation});
    bool done = pair_adopt(pair, job, place, error);
    free(place);
    return done;
}

static void tell_unclear(const Pair *pair) {
    job_tell("Not clear after %d round%s", pair->measured, plural((size_t)pair->measured));
}

bool trial_of_ends(Job *job, const ObjectId ends[SIDE_COUNT], Regression *regression,
                   Error *error) {
    Pair pair;
    Side culprit;
    bool done = open_trial(&pair, job, ends, error);
    const char *const roots[] = {pair.rounds[REF].folder, pair.rounds[CMP].folder};
    for (int effort = 1; done; effort *= 2) {
        int rounds = effort * job->settings->rounds;
        done = pair_measure(&pair, job, rounds, &culprit, error) == ATTEMPT_DONE &&
               regression_find(regression, job->options, roots, error);
        if (!done || effort == MOST_EFFORT || !regression_is_faint(regression))
            break;
        tell_unclear(&pair);
        regression_release(regression);
    }
    pair_release(&pair);
    return done;
}

static Attempt examine(Job *job, Pair *pair, const Regression *regression, Sighting *sighting,
                       Opinion *opinion, Side *culprit, Error *error) {
    const char *const roots[] = {pair->rounds[REF].folder, pair->rounds[CMP].folder};
    for (int effort = 1;; effort *= 2) {
        Attempt attempt = pair_measure(pair, job, effort * job->settings->rounds, culprit, error);
        if (attempt != ATTEMPT_DONE || !regression->row_count)
            return attempt;
        if (!regression_look_for(regression, job->options, roots, sighting, error))
            return ATTEMPT_STOPPED;
        *opinion = sighting_opinion(sighting, effort == MOST_EFFORT);
        if (*opinion != OPINION_UNSURE || effort == MOST_EFFORT)
            return ATTEMPT_DONE;
        tell_unclear(pair);
    }
}

static void tell_opinion(const Pair *pair, const Regression *regression, const Sighting *sighting,
                         Opinion opinion) {
    const char *commit = pair->commits[CMP].text;
    if (opinion == OPINION_GOOD)
        job_tell("%.7s is good", commit);
    else if (opinion == OPINION_BAD)
        job_tell("%.7s is bad, in %zu of %zu row%s", commit, sighting->row_count,
                 regression->row_count, plural(regression->row_count));
    else if (opinion == OPINION_UNSURE)
        job_tell("%.7s is skipped: it is still inconclusive after %d rounds", commit,
                 pair->measured);
    else
        job_tell("%.7s is skipped: its results lack rows of the regression", commit);
}

static bool lacks_current_folder(const Repository *repository, const ObjectId commits[SIDE_COUNT]) {
    return repository_has_current_folder(repository, &commits[REF]) &&
           !repository_has_current_folder(repository, &commits[CMP]);
}

bool trial_of_commit(Job *job, const ObjectId commits[SIDE_COUNT], const Regression *regression,
                     Opinion *opinion, Error *error) {
    Pair pair;
    Sighting sighting = {0};
    Side culprit = CMP;
    Attempt attempt = ATTEMPT_FAILED;
    if (!open_trial(&pair, job, commits, error))
        attempt = ATTEMPT_STOPPED;
    else if (lacks_current_folder(job->repository, commits))
        error_set(error, "it has no folder %s", job->repository->prefix);
    else
        attempt = examine(job, &pair, regression, &sighting, opinion, &culprit, error);
    bool is_skipped = attempt == ATTEMPT_FAILED && culprit == CMP;
    if (is_skipped) {
        *opinion = OPINION_BLIND;
        job_tell("%.7s is skipped: %s", commits[CMP].text, error->text);
    } else if (attempt == ATTEMPT_DONE) {
        tell_opinion(&pair, regression, &sighting, *opinion);
    }
    pair_release(&pair);
    return is_skipped || attempt == ATTEMPT_DONE;
}

Attempt trial_to_show(Job *job, const ObjectId commits[SIDE_COUNT], const Regression *regression,
                      Sighting *sighting, Error *error) {
    Pair pair;
    Opinion opinion;
    Side culprit;
    Attempt attempt = open_last(&pair, job, commits, regression->row_count, error)
                          ? examine(job, &pair, regression, sighting, &opinion, &culprit, error)
                          : ATTEMPT_STOPPED;
    pair_release(&pair);
    return attempt;
}
