#include "src/against/pair.h"

#include "core/base/text.h"
#include "core/load/remarks_file.h"
#include "core/run/disk.h"
#include "src/against/remarks.h"
#include "src/against/step.h"
#include "src/interrupt.h"

#define NO_TURNS                                                                               \
    "the sides did not take turns, so a change in the machine between their runs counts as a " \
    "difference; --force measures both"

static void add_ingredient(Buf *recipe, const char *name, const char *value) {
    buf_printf(recipe, "%s ", name);
    text_shell_quote(recipe, value);
    buf_add_char(recipe, '\n');
}

static void open_rounds(Rounds *rounds, const Job *job, const char *place, Side side,
                        const Pair *pair) {
    Buf recipe = {0};
    add_ingredient(&recipe, "commit", pair->commits[side].text);
    add_ingredient(&recipe, "folder", job->repository->prefix);
    add_ingredient(&recipe, "build", job->settings->build);
    add_ingredient(&recipe, "run", job->settings->run);
    add_ingredient(&recipe, "launcher", job->settings->launcher);
    add_ingredient(&recipe, "env", job->settings->env);
    add_ingredient(&recipe, "worktree", pair->terms.is_incremental ? "kept" : "clean");
    rounds_init(rounds, place, job_side_name(side), buf_text(&recipe));
    buf_release(&recipe);
}

// Whether beginning anew would discard any.
static bool is_at_stake(const Rounds *rounds) {
    Strings paths = rounds_list(rounds);
    bool found = paths.count && !rounds->is_current;
    strings_release(&paths);
    return found;
}

void pair_init(Pair *pair, const Job *job, const char *place, const ObjectId commits[SIDE_COUNT],
               PairTerms terms) {
    *pair = (Pair){{commits[REF], commits[CMP]},
                   terms,
                   .logs = path_join(place, "logs"),
                   .next = path_join(place, "next")};
    bool must_wait = false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->titles[side] = repository_title(job->repository, &commits[side]);
        open_rounds(&pair->rounds[side], job, place, side, pair);
        open_rounds(&pair->waiting[side], job, pair->next, side, pair);
        if (terms.is_forced)
            pair->rounds[side].is_current = pair->waiting[side].is_current = false;
        must_wait |= is_at_stake(&pair->rounds[side]) || pair->waiting[side].is_current;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        pair->is_waiting[side] =
            pair->waiting[side].is_current || (must_wait && !pair->rounds[side].is_current);
}

void pair_release(Pair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        free(pair->titles[side]);
        rounds_release(&pair->rounds[side]);
        rounds_release(&pair->waiting[side]);
    }
    free(pair->logs);
    free(pair->next);
}

static Rounds *in_use(Pair *pair, Side side) {
    return pair->is_waiting[side] ? &pair->waiting[side] : &pair->rounds[side];
}

static bool begin(Rounds *rounds, const char *title, Error *error) {
    char *line = string_printf("%s\n", title);
    bool done =
        rounds_begin(rounds, error) && disk_write_text(rounds->folder, TITLE_FILE, line, error);
    free(line);
    return done;
}

static bool begin_anew(Rounds *rounds, const char *title, Error *error) {
    rounds->is_current = false;
    return begin(rounds, title, error);
}

static int rounds_in_common(const Rounds *ref, const Rounds *cmp) {
    return min_int(rounds_count(ref), rounds_count(cmp));
}

bool pair_adopt(Pair *pair, const Job *job, const char *place, Error *error) {
    Rounds others[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        open_rounds(&others[side], job, place, side, pair);
    bool done = true, is_better = rounds_in_common(&others[REF], &others[CMP]) >
                                  rounds_in_common(in_use(pair, REF), in_use(pair, CMP));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->is_waiting[side] |= is_better;
        if (is_better && done)
            done = begin_anew(&pair->waiting[side], pair->titles[side], error) &&
                   rounds_copy(&others[side], &pair->waiting[side], error);
        rounds_release(&others[side]);
    }
    return done;
}

// All the old rounds go before any new one comes, so that not even a kill leaves them as a pair.
static bool replace_rounds(Pair *pair, Error *error) {
    bool done = true;
    for (Side side = 0; side < SIDE_COUNT && done; side++)
        done =
            !pair->is_waiting[side] || begin_anew(&pair->rounds[side], pair->titles[side], error);
    for (Side side = 0; side < SIDE_COUNT && done; side++) {
        done = !pair->is_waiting[side] ||
               (rounds_move(&pair->waiting[side], &pair->rounds[side], error) &&
                remarks_publish(&pair->rounds[side], NULL, error));
        pair->is_waiting[side] = false;
    }
    return done && disk_remove(pair->next, error);
}

static int count_missing(const Rounds *rounds, int round_count) {
    int missing = 0;
    for (int round = 1; round <= round_count; round++)
        missing += !rounds_has(rounds, round);
    return missing;
}

// An interrupted job leaves one side at most a round ahead, and both in the same folder.
static void take_stock(Pair *pair, int round_count) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Side other = other_side(side);
        int count = rounds_count(in_use(pair, side));
        bool is_earlier = pair->is_waiting[other] && !pair->is_waiting[side];
        pair->is_alone[other] = count && (is_earlier || (count >= min_int(2, round_count) &&
                                                         !rounds_count(in_use(pair, other))));
        if (count)
            job_tell("Reusing %d round%s of %s%s%s", count, plural((size_t)count),
                     job_side_name(side),
                     count > round_count ? ", which is more than --rounds asks for" : "",
                     pair->is_alone[other] ? "; the sides will not take turns" : "");
    }
}

// Rounds that are reused may have taken turns with others than those that they now face.
static bool remark_on_turns(Pair *pair, Side side, Error *error) {
    Strings paths = rounds_list(in_use(pair, side)), lines = {0};
    vec_push(&lines, mem_string(NO_TURNS));
    bool done = !pair->is_alone[side] || !rounds_count(in_use(pair, side)) ||
                remarks_add(paths.items[0], &lines, error);
    strings_release(&paths);
    strings_release(&lines);
    return done;
}

static Attempt run_round(Pair *pair, const Job *job, const Step *step, Error *error) {
    char *results;
    Strings remarks = {0};
    Rounds *rounds = in_use(pair, step->side);
    if (pair->is_alone[step->side])
        vec_push(&remarks, mem_string(NO_TURNS));
    Attempt attempt = step_run(job, step, &results, &remarks, error);
    if (attempt == ATTEMPT_DONE &&
        !(remarks_add(results, &remarks, error) &&
          begin(in_use(pair, REF), pair->titles[REF], error) &&
          begin(in_use(pair, CMP), pair->titles[CMP], error) &&
          rounds_add(rounds, step->round, results, error) && remarks_publish(rounds, NULL, error)))
        attempt = ATTEMPT_STOPPED;
    free(results);
    strings_release(&remarks);
    return attempt;
}

// A B B A: a machine that warms up or cools down steadily favours neither side.
static Attempt run_rounds(Pair *pair, const Job *job, int round_count, Side *culprit,
                          Error *error) {
    Attempt attempt = ATTEMPT_DONE;
    for (int turn = 0; turn < 2 * round_count && attempt == ATTEMPT_DONE; turn++) {
        Side side = *culprit = (turn + 1) / 2 % 2 ? CMP : REF;
        Step step = {side, &pair->commits[side], pair->logs, .round = turn / 2 + 1,
                     .round_count = round_count};
        if (!rounds_has(in_use(pair, side), step.round))
            attempt = run_round(pair, job, &step, error);
    }
    return attempt;
}

static Attempt build_sides(Pair *pair, Job *job, int round_count, Side *culprit, Error *error) {
    Attempt attempt = ATTEMPT_DONE;
    for (Side side = 0; side < SIDE_COUNT && attempt == ATTEMPT_DONE; side++) {
        Step step = {side, &pair->commits[side], pair->logs,
                     .is_incremental = pair->terms.is_incremental};
        *culprit = side;
        if (count_missing(in_use(pair, side), round_count))
            attempt = step_build(job, &step, error);
    }
    return attempt;
}

// For a pair that no comparison is going to show.
static void tell_remarks(Pair *pair, Job *job) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Strings remarks = remarks_of(in_use(pair, side));
        if (in_use(pair, side)->is_current)
            job_warn(job, &remarks);
        job_warn(job, &job->worktrees[side].remarks);
        strings_release(&remarks);
    }
}

Attempt pair_measure(Pair *pair, Job *job, int round_count, Side *culprit, Error *error) {
    if (!pair->measured) {
        take_stock(pair, round_count);
        if (!remark_on_turns(pair, REF, error) || !remark_on_turns(pair, CMP, error))
            return ATTEMPT_STOPPED;
    }
    pair->measured = round_count;
    Attempt attempt = build_sides(pair, job, round_count, culprit, error);
    if (attempt == ATTEMPT_DONE)
        attempt = run_rounds(pair, job, round_count, culprit, error);
    if (attempt == ATTEMPT_DONE && !replace_rounds(pair, error))
        attempt = ATTEMPT_STOPPED;
    if (interrupt_has_come())
        return ATTEMPT_STOPPED;
    if (attempt != ATTEMPT_DONE || !pair->terms.is_shown)
        tell_remarks(pair, job);
    return attempt;
}
