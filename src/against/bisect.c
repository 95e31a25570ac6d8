#include "src/against/bisect.h"

#include "core/base/text.h"
#include "core/run/suspects.h"
#include "src/against/trial.h"

// A commit that has less of the regression than this is not the whole story.
#define MOST_OF_IT 0.7

typedef struct {
    Job *job;
    ObjectId base;
    Regression regression;
    Suspects suspects;
} Search;

static void tell_commit(const Search *search, const char *lead, const ObjectId *commit) {
    char *title = repository_title(search->job->repository, commit);
    job_tell("%s%s", lead, title);
    free(title);
}

static bool try_commit(Search *search, const ObjectId *commit, Opinion *opinion, Error *error) {
    return trial_of_commit(search->job, (ObjectId[]){search->base, *commit}, &search->regression,
                           opinion, error);
}

// A branch that forked before BASE lacks what BASE has gained since, and would be blamed for that.
// If its fork is as bad, its commits cannot be judged against BASE, and its merge answers for them.
static bool check_fork(Search *search, const ObjectId *commit, Opinion *opinion, Error *error) {
    ObjectId fork;
    if (!git_id(&search->job->repository->git, WORDS("merge-base", search->base.text, commit->text),
                &fork, error) ||
        text_equal(fork.text, search->base.text))
        return true;
    Opinion of_fork;
    tell_commit(search, "Its branch is older than BASE; trying the fork, ", &fork);
    if (!try_commit(search, &fork, &of_fork, error))
        return false;
    if (of_fork == OPINION_BAD)
        job_note(search->job,
                 "the search passed over %.7s, since its branch was bad from the start",
                 commit->text);
    if (of_fork != OPINION_GOOD)
        *opinion = of_fork == OPINION_BAD ? OPINION_GOOD : OPINION_BLIND;
    return true;
}

static bool narrow(Search *search, Error *error) {
    Suspects *suspects = &search->suspects;
    ObjectId commit;
    while (suspects_update(suspects, error)) {
        if (!suspects_pick(suspects, &commit))
            return true;
        Opinion opinion;
        tell_commit(search,
                    label_printf("%zu commits left; trying ", suspects->remaining.count).text,
                    &commit);
        if (!try_commit(search, &commit, &opinion, error) ||
            (opinion == OPINION_BAD && !check_fork(search, &commit, &opinion, error)))
            return false;
        if (opinion == OPINION_BAD)
            suspects->bad = commit;
        else if (opinion == OPINION_GOOD)
            vec_push(&suspects->good, commit);
        else
            vec_push(&suspects->skipped, commit);
    }
    return false;
}

static void note_commits(Job *job, const char *lead, const ObjectId *commits, size_t count) {
    Buf list = {0};
    for (size_t i = 0; i < count; i++)
        buf_printf(&list, "%s%.7s", i ? ", " : "", commits[i].text);
    if (count)
        job_note(job, "%s %zu commit%s: %s", lead, count, plural(count), buf_text(&list));
    buf_release(&list);
}

static void tell_finding(const Search *search, bool is_confirmed) {
    const Suspects *suspects = &search->suspects;
    note_commits(search->job, "the search skipped", suspects->skipped.items,
                 suspects->skipped.count);
    if (suspects->remaining.count == 1) {
        tell_commit(search,
                    is_confirmed ? "The first bad commit is "
                                 : "The search ended, unconfirmed, at ",
                    &suspects->bad);
        return;
    }
    note_commits(search->job, "the first bad commit could be any of", suspects->remaining.items,
                 suspects->remaining.count);
    job_tell("Skipped commits leave these %zu candidates:", suspects->remaining.count);
    for (size_t i = 0; i < suspects->remaining.count; i++)
        tell_commit(search, "  ", &suspects->remaining.items[i]);
}

static void tell_doubts(Job *job, const Sighting *sighting) {
    double share = sighting->shown + sighting->doubtful;
    if (!sighting->row_count && job->settings->keep == SWITCH_ON)
        job_note(job, "clean builds do not confirm the search's result: incremental builds may "
                      "have misled it, or noise; bisect again with --no-keep");
    else if (!sighting->row_count)
        job_note(job, "this comparison does not confirm the search's result: the regression may "
                      "have come in small steps, or noise may have misled it; try more --rounds");
    else if (share < MOST_OF_IT)
        job_note(job,
                 "this comparison accounts for about %.0f%% of the regression; bisect again "
                 "from there, or with a narrower view, for the rest",
                 100 * share);
}

// The parent may never have been tried, if it is good only as the ancestor of a good commit.
static bool conclude(Search *search, Error *error) {
    ObjectId commits[SIDE_COUNT] = {suspects_last_good(&search->suspects), search->suspects.bad};
    Sighting sighting = {0};
    Attempt attempt = ATTEMPT_FAILED;
    error_set(error, "the commit has no parent");
    if (*commits[REF].text) {
        tell_commit(search, "The search is over; measuring against the last good commit, ",
                    &commits[REF]);
        attempt = trial_to_show(search->job, commits, &search->regression, &sighting, error);
    }
    if (attempt == ATTEMPT_FAILED) {
        job_note(search->job, "this compares with BASE and not with the last good commit, since %s",
                 error->text);
        commits[REF] = search->base;
        attempt = trial_to_show(search->job, commits, &search->regression, &sighting, error);
    }
    tell_finding(search, attempt == ATTEMPT_DONE && sighting.row_count);
    if (attempt == ATTEMPT_DONE)
        tell_doubts(search->job, &sighting);
    return attempt == ATTEMPT_DONE;
}

static bool check_ends(const Job *job, const ObjectId ends[SIDE_COUNT], Error *error) {
    if (text_equal(ends[REF].text, ends[CMP].text))
        return fail(error, "nothing to bisect: BASE and NEW are the same commit");
    return repository_is_ancestor(job->repository, &ends[REF], &ends[CMP]) ||
           fail(error, "--bisect needs a BASE that is an ancestor of NEW; BASE...NEW starts from "
                       "their merge base");
}

bool bisect(Job *job, const ObjectId ends[SIDE_COUNT], Error *error) {
    Search search = {job, ends[REF], .suspects = {job->repository, .bad = ends[CMP]}};
    const Regression *regression = &search.regression;
    vec_push(&search.suspects.good, search.base);
    bool done = check_ends(job, ends, error) &&
                (!job->settings->force || trials_forget(job, error)) &&
                trial_of_ends(job, ends, &search.regression, error);
    if (done && regression->row_count) {
        job_tell("The regression has %zu row%s", regression->row_count,
                 plural(regression->row_count));
        done = narrow(&search, error) && conclude(&search, error);
    } else if (done) {
        done = trial_to_show(job, ends, regression, &(Sighting){0}, error) == ATTEMPT_DONE;
        job_note(job, "nothing to bisect: %s",
                 regression->has_view ? "the view has no regression between BASE and NEW; if rows "
                                        "are AMBG, more --rounds may show one"
                                      : "no row is in the view; check its filters");
    }
    regression_release(&search.regression);
    suspects_release(&search.suspects);
    return done;
}
