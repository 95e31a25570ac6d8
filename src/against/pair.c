#include "src/against/pair.h"

#include "core/base/text.h"
#include "src/against/step.h"
#include "src/interrupt.h"

static void add_ingredient(Buf *recipe, const char *name, const char *value) {
    buf_printf(recipe, "%s ", name);
    text_shell_quote(recipe, value);
    buf_add_char(recipe, '\n');
}

static void open_rounds(Rounds *rounds, const Job *job, const char *place, Side side,
                        const ObjectId *commit) {
    Buf recipe = {0};
    add_ingredient(&recipe, "commit", commit->text);
    add_ingredient(&recipe, "folder", job->repository->prefix);
    add_ingredient(&recipe, "build", job->settings->build);
    add_ingredient(&recipe, "run", job->settings->run);
    add_ingredient(&recipe, "launcher", job->settings->launcher);
    add_ingredient(&recipe, "env", job->settings->env);
    rounds_init(rounds, place, job_side_name(side), buf_text(&recipe));
    buf_release(&recipe);
}

void pair_init(Pair *pair, const Job *job, const char *place, const ObjectId commits[SIDE_COUNT]) {
    *pair = (Pair){{commits[REF], commits[CMP]}, .logs = path_join(place, "logs")};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->titles[side] = repository_title(job->repository, &commits[side]);
        open_rounds(&pair->rounds[side], job, place, side, &commits[side]);
    }
}

void pair_release(Pair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        free(pair->titles[side]);
        rounds_release(&pair->rounds[side]);
    }
    free(pair->logs);
}

static int rounds_in_common(const Rounds rounds[SIDE_COUNT]) {
    return min_int(rounds_count(&rounds[REF]), rounds_count(&rounds[CMP]));
}

bool pair_adopt(Pair *pair, const Job *job, const char *place, Error *error) {
    Rounds others[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        open_rounds(&others[side], job, place, side, &pair->commits[side]);
    bool is_better = rounds_in_common(others) > rounds_in_common(pair->rounds), done = true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (is_better && done)
            done = rounds_move(&others[side], &pair->rounds[side], pair->titles[side], error);
        rounds_release(&others[side]);
    }
    return done;
}

static int count_missing(const Rounds *rounds, int round_count) {
    int missing = 0;
    for (int round = 1; round <= round_count; round++)
        missing += !rounds_has(rounds, round);
    return missing;
}

static void tell_what_is_reused(const Pair *pair, int round_count) {
    int counts[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        counts[side] = rounds_count(&pair->rounds[side]);
        if (counts[side])
            job_tell("Reusing %d round%s of %s%s", counts[side], plural((size_t)counts[side]),
                     job_side_name(side),
                     counts[side] > round_count ? ", which is more than --rounds asks for" : "");
        char *remarks = rounds_remarks(&pair->rounds[side]);
        job_quote("nvtui: warning: ", "nvtui: warning: ", remarks);
        free(remarks);
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (counts[side] >= min_int(2, round_count) && !counts[other_side(side)])
            job_warn("the sides will not take turns, so a change in the machine since %s was "
                     "measured will count as a difference; --force measures both",
                     job_side_name(side));
}

static Attempt run_round(Pair *pair, const Job *job, const Step *step, Error *error) {
    char *results, *remark;
    Attempt attempt = step_run(job, step, &results, &remark, error);
    if (attempt == ATTEMPT_DONE &&
        !(rounds_begin(&pair->rounds[REF], pair->titles[REF], error) &&
          rounds_begin(&pair->rounds[CMP], pair->titles[CMP], error) &&
          rounds_add(&pair->rounds[step->side], step->round, results, remark, error)))
        attempt = ATTEMPT_STOPPED;
    if (attempt == ATTEMPT_DONE && remark)
        job_warn("%s", remark);
    free(results);
    free(remark);
    return attempt;
}

// A B B A: a machine that warms up or cools down steadily favours neither side.
static Attempt run_rounds(Pair *pair, const Job *job, int round_count, Side *culprit,
                          Error *error) {
    Attempt attempt = ATTEMPT_DONE;
    for (int turn = 0; turn < 2 * round_count && attempt == ATTEMPT_DONE; turn++) {
        Side side = *culprit = (turn + 1) / 2 % 2 ? CMP : REF;
        Step step = {side, &pair->commits[side], pair->logs, turn / 2 + 1, round_count};
        if (!rounds_has(&pair->rounds[side], step.round))
            attempt = run_round(pair, job, &step, error);
    }
    return attempt;
}

Attempt pair_measure(Pair *pair, Job *job, int round_count, Side *culprit, Error *error) {
    Attempt attempt = ATTEMPT_DONE;
    if (!pair->measured)
        tell_what_is_reused(pair, round_count);
    pair->measured = round_count;
    for (Side side = 0; side < SIDE_COUNT && attempt == ATTEMPT_DONE; side++) {
        *culprit = side;
        if (count_missing(&pair->rounds[side], round_count))
            attempt =
                step_build(job, &(Step){side, &pair->commits[side], .logs = pair->logs}, error);
    }
    if (attempt == ATTEMPT_DONE)
        attempt = run_rounds(pair, job, round_count, culprit, error);
    return interrupt_has_come() ? ATTEMPT_STOPPED : attempt;
}
