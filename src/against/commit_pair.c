#include "src/against/commit_pair.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/load/round_record.h"
#include "core/run/disk.h"
#include "src/against/programs.h"
#include "src/against/round_plan.h"
#include "src/interrupt.h"

#include <limits.h>

#define NOT_ALTERNATED_WARNING                                                                 \
    "the sides did not take turns, so a change in the machine between their runs counts as a " \
    "difference; --force measures both"

// Stored rounds are reused only if their recipe, the commit and commands that made them, is the
// same. The recipe's text is part of the stored format.
static void open_rounds(Rounds *rounds, const AgainstJob *job, const char *parent, Side side,
                        const CommitPair *pair) {
    Buf recipe = {0};
    if (job->programs) {
        programs_describe(job, side, &recipe);
    } else {
        add_recipe_line(&recipe, "commit", pair->commits[side].text);
        add_recipe_line(&recipe, "folder", job->repository->prefix);
        add_recipe_line(&recipe, "build", job->settings->build);
        add_recipe_line(&recipe, "run", job->settings->run);
    }
    add_recipe_line(&recipe, "launcher", job->settings->launcher);
    add_recipe_line(&recipe, "env", job->settings->env);
    add_recipe_line(&recipe, "worktree", pair->flags.is_incremental ? "kept" : "clean");
    rounds_init(rounds, parent, job_side_name(side), buf_text(&recipe));
    buf_release(&recipe);
}

// Whether rounds with another recipe are stored, which new rounds would replace.
static bool has_outdated_rounds(const Rounds *rounds) {
    Strings paths = rounds_list(rounds);
    bool found = paths.count && !rounds->is_current;
    strings_release(&paths);
    return found;
}

static int count_partial(const Rounds *rounds, int among_first) {
    Strings paths = rounds_list(rounds);
    int count = 0;
    for (size_t i = 0; rounds->is_current && i < paths.count && (int)i < among_first; i++)
        count += round_is_partial(paths.items[i]);
    strings_release(&paths);
    return count;
}

// Rounds that leave states out are of use only with the other side's that ran the same states, and
// --rounds auto tests a difference between sides that took turns.
static void drop_lone_side(CommitPair *pair, const AgainstJob *job) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Side other = other_side(side);
        if (!pair->rounds[other].is_current && !pair->staged[side].is_current &&
            (job->settings->rounds == ROUNDS_AUTO || count_partial(&pair->rounds[side], INT_MAX)))
            pair->rounds[side].is_current = false;
    }
}

void pair_init(CommitPair *pair, const AgainstJob *job, const char *parent,
               const ObjectId commits[SIDE_COUNT], PairFlags flags) {
    *pair = (CommitPair){{commits[REF], commits[CMP]},
                         flags,
                         .logs = path_join(parent, "logs"),
                         .next = path_join(parent, "next")};
    bool must_stage = false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->titles[side] = job->programs ? text_printf_clean("%s", job->settings->revisions[side])
                                           : repository_title(job->repository, &commits[side]);
        open_rounds(&pair->rounds[side], job, parent, side, pair);
        open_rounds(&pair->staged[side], job, pair->next, side, pair);
        if (flags.is_forced)
            pair->rounds[side].is_current = pair->staged[side].is_current = false;
    }
    drop_lone_side(pair, job);
    for (Side side = 0; side < SIDE_COUNT; side++)
        must_stage |= has_outdated_rounds(&pair->rounds[side]) || pair->staged[side].is_current;
    for (Side side = 0; side < SIDE_COUNT; side++)
        pair->is_staged[side] =
            pair->staged[side].is_current || (must_stage && !pair->rounds[side].is_current);
}

void pair_release(CommitPair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        free(pair->titles[side]);
        rounds_release(&pair->rounds[side]);
        rounds_release(&pair->staged[side]);
    }
    free(pair->logs);
    free(pair->next);
}

static Rounds *active_rounds(CommitPair *pair, Side side) {
    return pair->is_staged[side] ? &pair->staged[side] : &pair->rounds[side];
}

static bool begin_rounds(Rounds *rounds, const char *title, Error *error) {
    char *line = string_printf("%s\n", title);
    bool done =
        rounds_begin(rounds, error) && disk_write_text(rounds->folder, TITLE_FILE, line, error);
    free(line);
    return done;
}

static bool restart_rounds(Rounds *rounds, const char *title, Error *error) {
    rounds->is_current = false;
    return begin_rounds(rounds, title, error);
}

static int rounds_in_common(const Rounds *ref, const Rounds *cmp) {
    return min_int(rounds_count(ref), rounds_count(cmp));
}

bool pair_copy_rounds(CommitPair *pair, const AgainstJob *job, const char *parent, Error *error) {
    Rounds others[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        open_rounds(&others[side], job, parent, side, pair);
    bool done = true,
         is_better = rounds_in_common(&others[REF], &others[CMP]) >
                     rounds_in_common(active_rounds(pair, REF), active_rounds(pair, CMP));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->is_staged[side] |= is_better;
        if (is_better && done)
            done = restart_rounds(&pair->staged[side], pair->titles[side], error) &&
                   rounds_copy(&others[side], &pair->staged[side], error);
        rounds_release(&others[side]);
    }
    return done;
}

static bool stage_first_rounds(CommitPair *pair, Side side, size_t count, Error *error) {
    Rounds *staged = &pair->staged[side];
    bool done =
        pair->is_staged[side] || (restart_rounds(staged, pair->titles[side], error) &&
                                  (!count || rounds_copy(&pair->rounds[side], staged, error)));
    pair->is_staged[side] = true;
    return done && rounds_truncate(staged, count, error);
}

bool pair_drop_cut_rounds(CommitPair *pair, const AgainstJob *job, Error *error) {
    size_t ref = first_round_cut_short(active_rounds(pair, REF), job->settings->timeout),
           cmp = first_round_cut_short(active_rounds(pair, CMP), job->settings->timeout),
           first = ref < cmp ? ref : cmp;
    if (first == SIZE_MAX)
        return true;
    print_line("Measuring again from round %zu, which a lower --timeout cut short", first + 1);
    bool done = true;
    for (Side side = 0; side < SIDE_COUNT && done; side++)
        done =
            !active_rounds(pair, side)->is_current || stage_first_rounds(pair, side, first, error);
    return done;
}

// Moves the staged rounds into place. The old rounds of both sides are removed first, so that even
// a kill cannot leave one side's old rounds beside the other's new ones.
static bool replace_rounds(CommitPair *pair, Error *error) {
    bool done = true;
    for (Side side = 0; side < SIDE_COUNT && done; side++)
        done = !pair->is_staged[side] ||
               restart_rounds(&pair->rounds[side], pair->titles[side], error);
    for (Side side = 0; side < SIDE_COUNT && done; side++) {
        done = !pair->is_staged[side] ||
               (rounds_move(&pair->staged[side], &pair->rounds[side], error) &&
                write_side_warnings(&pair->rounds[side], NULL, error));
        pair->is_staged[side] = false;
    }
    return done && disk_remove(pair->next, error);
}

// The path of a side's last round, which the caller frees, if that is partial and the other side
// lacks it; else NULL. The other side's plan for it is not stored, so it cannot be completed.
static char *unpaired_partial_round(CommitPair *pair, Side side) {
    Strings paths = rounds_list(active_rounds(pair, side));
    bool is_ahead = rounds_count(active_rounds(pair, side)) >
                    rounds_count(active_rounds(pair, other_side(side)));
    char *path =
        is_ahead && round_is_partial(*vec_last(&paths)) ? mem_string(*vec_last(&paths)) : NULL;
    strings_release(&paths);
    return path;
}

static bool remove_unpaired_partial_round(CommitPair *pair, Side side, Error *error) {
    char *path = unpaired_partial_round(pair, side);
    bool done = !path || disk_remove(path, error);
    free(path);
    return done;
}

int pair_rounds_begun(CommitPair *pair) {
    int most = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        char *unpaired = unpaired_partial_round(pair, side);
        most = max_int(most, rounds_count(active_rounds(pair, side)) - (unpaired != NULL));
        free(unpaired);
    }
    return most;
}

int pair_rounds_with_full(CommitPair *pair, int full_count) {
    int count = full_count, stored = pair_rounds_begun(pair);
    while (count - count_partial(active_rounds(pair, CMP), min_int(count, stored)) < full_count)
        count++;
    return count;
}

static int count_missing(const Rounds *rounds, int round_count) {
    int missing = 0;
    for (int round = 1; round <= round_count; round++)
        missing += !rounds_has(rounds, round);
    return missing;
}

// Says which rounds are reused, and decides whether the sides can still alternate. They can after
// an interrupted job, which leaves one side at most a round ahead and both in the same folder.
static void review_stored_rounds(CommitPair *pair, const AgainstJob *job, int round_count) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Side other = other_side(side);
        int count = rounds_count(active_rounds(pair, side));
        bool is_earlier = pair->is_staged[other] && !pair->is_staged[side];
        pair->runs_alone[other] =
            count && (is_earlier || (count >= min_int(2, round_count) &&
                                     !rounds_count(active_rounds(pair, other))));
        if (count && !job->is_brief)
            print_line("Reusing %d round%s of %s%s%s", count, plural((size_t)count),
                       job_side_name(side),
                       count > round_count ? ", which is more than --rounds asks for" : "",
                       pair->runs_alone[other] ? "; the sides will not take turns" : "");
    }
}

// The side's reused rounds may have alternated with rounds that have since been replaced.
static bool warn_if_not_alternated(CommitPair *pair, Side side, Error *error) {
    Strings paths = rounds_list(active_rounds(pair, side)), lines = {0};
    vec_push(&lines, mem_string(NOT_ALTERNATED_WARNING));
    bool done = !pair->runs_alone[side] || !rounds_count(active_rounds(pair, side)) ||
                add_round_warnings(paths.items[0], &lines, error);
    strings_release(&paths);
    strings_release(&lines);
    return done;
}

static RunStatus run_round(CommitPair *pair, const AgainstJob *job, const Invocation *invocation,
                           Error *error) {
    char *results;
    Strings warnings = {0};
    Rounds *rounds = active_rounds(pair, invocation->side);
    if (pair->runs_alone[invocation->side])
        vec_push(&warnings, mem_string(NOT_ALTERNATED_WARNING));
    if (job->link)
        job_link_wait_while_paused(job->link);
    double start = clock_now();
    RunStatus status = job_run_round(job, invocation, &results, &warnings, error);
    pair->seconds += clock_now() - start;
    const char *selection = pair->plan ? buf_text(&pair->plan->selections[invocation->side]) : "";
    if (status == RUN_DONE &&
        !(add_round_warnings(results, &warnings, error) &&
          (job->settings->rounds != ROUNDS_AUTO || round_record_write(results, selection, error)) &&
          begin_rounds(active_rounds(pair, REF), pair->titles[REF], error) &&
          begin_rounds(active_rounds(pair, CMP), pair->titles[CMP], error) &&
          rounds_add(rounds, invocation->round, results, error) &&
          write_side_warnings(rounds, NULL, error)))
        status = RUN_ABORTED;
    free(results);
    strings_release(&warnings);
    return status;
}

// Runs in ABBA order, so that a machine that steadily warms up or cools down favours neither side.
static RunStatus run_rounds(CommitPair *pair, const AgainstJob *job, int round_count,
                            Side *failed_side, Error *error) {
    RunStatus status = RUN_DONE;
    for (int turn = 0; turn < 2 * round_count && status == RUN_DONE; turn++) {
        Side side = *failed_side = (turn + 1) / 2 % 2 ? CMP : REF;
        Invocation invocation = {side,
                                 &pair->commits[side],
                                 pair->logs,
                                 .round = turn / 2 + 1,
                                 .round_count =
                                     job->settings->rounds == ROUNDS_AUTO ? 0 : round_count,
                                 .plan = pair->plan};
        if (!rounds_has(active_rounds(pair, side), invocation.round))
            status = run_round(pair, job, &invocation, error);
    }
    return status;
}

static RunStatus build_sides(CommitPair *pair, AgainstJob *job, int round_count, Side *failed_side,
                             Error *error) {
    RunStatus status = RUN_DONE;
    for (Side side = 0; side < SIDE_COUNT && status == RUN_DONE; side++) {
        Invocation invocation = {side, &pair->commits[side], pair->logs,
                                 .is_incremental = pair->flags.is_incremental};
        *failed_side = side;
        if (count_missing(active_rounds(pair, side), round_count))
            status = job_build(job, &invocation, error);
    }
    return status;
}

RunStatus pair_build(CommitPair *pair, AgainstJob *job, Error *error) {
    Side failed_side;
    return build_sides(pair, job, pair_rounds_begun(pair) + 1, &failed_side, error);
}

// Prints the warnings of a pair that no comparison is going to show.
static void print_pair_warnings(CommitPair *pair, AgainstJob *job) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Strings warnings = collect_warnings(active_rounds(pair, side));
        if (active_rounds(pair, side)->is_current)
            job_print_warnings(job, &warnings);
        job_print_warnings(job, &job->worktrees[side].warnings);
        strings_release(&warnings);
    }
}

RunStatus pair_measure(CommitPair *pair, AgainstJob *job, int round_count, Side *failed_side,
                       Error *error) {
    if (!pair->measured) {
        if (!remove_unpaired_partial_round(pair, REF, error) ||
            !remove_unpaired_partial_round(pair, CMP, error))
            return RUN_ABORTED;
        review_stored_rounds(pair, job, round_count);
        if (!warn_if_not_alternated(pair, REF, error) || !warn_if_not_alternated(pair, CMP, error))
            return RUN_ABORTED;
    }
    pair->measured = round_count;
    RunStatus status = build_sides(pair, job, round_count, failed_side, error);
    if (status == RUN_DONE)
        status = run_rounds(pair, job, round_count, failed_side, error);
    if (status == RUN_DONE && !replace_rounds(pair, error))
        status = RUN_ABORTED;
    if (interrupt_is_pending())
        return RUN_ABORTED;
    if (status != RUN_DONE || !pair->flags.is_final)
        print_pair_warnings(pair, job);
    return status;
}
