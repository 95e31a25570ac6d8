#include "src/against/commit_pair.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/load/folder_notes.h"
#include "core/load/round_record.h"
#include "src/interrupt.h"

#include <limits.h>

#define NOT_ALTERNATED_WARNING                                                                 \
    "the sides did not take turns, so a change in the machine between their runs counts as a " \
    "difference; --force measures both"

// Each round has its warnings in its folder, so that they are copied and deleted with it. Each side
// has all of them in one file, which a comparison shows.

static bool write_warnings(const char *folder, const Strings *lines, Error *error) {
    Buf text = {0};
    for (size_t i = 0; i < lines->count; i++)
        buf_printf(&text, "%s\n", lines->items[i]);
    bool done = text.length ? disk_write_text(folder, WARNINGS_FILE, text.data, error)
                            : disk_remove(path_in(folder, WARNINGS_FILE).text, error);
    buf_release(&text);
    return done;
}

static bool add_round_warnings(const char *round, const Strings *lines, Error *error) {
    Strings all = folder_file_lines(round, WARNINGS_FILE);
    words_add_vec(&all, lines);
    bool done = !lines->count || write_warnings(round, &all, error);
    strings_release(&all);
    return done;
}

// Appends the distinct warnings of all the rounds.
static void collect_warnings(const Rounds *rounds, Strings *all) {
    Strings paths = rounds_list(rounds);
    Map seen = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Strings lines = folder_file_lines(paths.items[i], WARNINGS_FILE);
        for (size_t k = 0; k < lines.count; k++)
            if (map_claim(&seen, lines.items[k]))
                words_add(all, lines.items[k]);
        strings_release(&lines);
    }
    map_release(&seen);
    strings_release(&paths);
}

// Takes ownership of the lines that are to come first. The result of an earlier bisection is
// removed, since it is of an earlier job too.
static bool write_side_warnings(const Rounds *rounds, Strings lines, Error *error) {
    collect_warnings(rounds, &lines);
    bool done = write_warnings(rounds->folder, &lines, error) &&
                disk_remove(path_in(rounds->folder, BISECTION_FILE).text, error);
    strings_release(&lines);
    return done;
}

bool pair_write_warnings(const CommitPair *pair, const Strings *notes, Error *error) {
    if (!write_side_warnings(&pair->rounds[REF], (Strings){0}, error))
        return false;
    Strings lines = {0};
    words_add_vec(&lines, &pair->job->job_warnings);
    if (notes)
        words_add_vec(&lines, notes);
    return write_side_warnings(&pair->rounds[CMP], lines, error);
}

// Stored rounds are reused only if their recipe, the commit and commands that made them, is the
// same. The recipe's text is part of the stored format.
static void open_rounds(Rounds *rounds, const CommitPair *pair, const char *parent, Side side) {
    const AgainstJob *job = pair->job;
    Buf recipe = {0};
    job->runner->describe(job, side, &pair->commits[side], &recipe);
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
static void drop_lone_side(CommitPair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Side other = other_side(side);
        if (!pair->rounds[other].is_current && !pair->staged[side].is_current &&
            (pair->job->settings->rounds == ROUNDS_AUTO ||
             count_partial(&pair->rounds[side], INT_MAX)))
            pair->rounds[side].is_current = false;
    }
}

void pair_init(CommitPair *pair, AgainstJob *job, const char *parent,
               const ObjectId commits[SIDE_COUNT], PairFlags flags) {
    *pair = (CommitPair){job,
                         {commits[REF], commits[CMP]},
                         flags,
                         .logs = path_in(parent, "logs"),
                         .next = path_in(parent, "next")};
    bool must_stage = false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        pair->titles[side] = job->programs ? text_printf_clean("%s", job->settings->revisions[side])
                                           : repository_title(job->repository, &commits[side]);
        open_rounds(&pair->rounds[side], pair, parent, side);
        open_rounds(&pair->staged[side], pair, pair->next.text, side);
        pair->folders[side] = pair->rounds[side].folder;
        if (flags.is_forced)
            pair->rounds[side].is_current = pair->staged[side].is_current = false;
    }
    drop_lone_side(pair);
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

bool pair_copy_rounds(CommitPair *pair, const char *parent, Error *error) {
    Rounds others[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        open_rounds(&others[side], pair, parent, side);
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

// The index of the first reusable round that a timeout lower than this one ended; or SIZE_MAX.
static size_t first_round_cut_short(const Rounds *rounds, double timeout) {
    Strings paths = rounds_list(rounds);
    size_t first = SIZE_MAX;
    for (size_t i = 0; rounds->is_current && i < paths.count && first == SIZE_MAX; i++) {
        FolderNotes notes = folder_notes_read(paths.items[i]);
        // The warning has rounded the limit to six digits.
        if (notes.timeout > 0 && notes.timeout * (1 + 1e-5) < timeout)
            first = i;
        folder_notes_release(&notes);
    }
    strings_release(&paths);
    return first;
}

bool pair_drop_cut_rounds(CommitPair *pair, Error *error) {
    size_t ref = first_round_cut_short(active_rounds(pair, REF), pair->job->settings->timeout),
           cmp = first_round_cut_short(active_rounds(pair, CMP), pair->job->settings->timeout),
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
                write_side_warnings(&pair->rounds[side], (Strings){0}, error));
        pair->is_staged[side] = false;
    }
    return done && disk_remove(pair->next.text, error);
}

// The path of a side's last round, if that is partial and the other side lacks it; else "". The
// other side's plan for it is not stored, so it cannot be completed.
static Path unpaired_partial_round(CommitPair *pair, Side side) {
    Strings paths = rounds_list(active_rounds(pair, side));
    bool is_ahead = rounds_count(active_rounds(pair, side)) >
                    rounds_count(active_rounds(pair, other_side(side)));
    Path path =
        path_printf("%s", is_ahead && round_is_partial(*vec_last(&paths)) ? *vec_last(&paths) : "");
    strings_release(&paths);
    return path;
}

static bool remove_unpaired_partial_round(CommitPair *pair, Side side, Error *error) {
    Path path = unpaired_partial_round(pair, side);
    return !*path.text || disk_remove(path.text, error);
}

int pair_rounds_begun(CommitPair *pair) {
    int most = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        bool has_unpaired = *unpaired_partial_round(pair, side).text;
        most = max_int(most, rounds_count(active_rounds(pair, side)) - has_unpaired);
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
static void review_stored_rounds(CommitPair *pair, int round_count) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Side other = other_side(side);
        int count = rounds_count(active_rounds(pair, side));
        bool is_earlier = pair->is_staged[other] && !pair->is_staged[side];
        pair->runs_alone[other] =
            count && (is_earlier || (count >= min_int(2, round_count) &&
                                     !rounds_count(active_rounds(pair, other))));
        if (count && !pair->job->is_brief)
            print_line("Reusing %d round%s of %s%s%s", count, plural((size_t)count),
                       job_side_name(side),
                       count > round_count ? ", which is more than --rounds asks for" : "",
                       pair->runs_alone[other] ? "; the sides will not take turns" : "");
    }
}

// The side's reused rounds may have alternated with rounds that have since been replaced.
static bool warn_if_not_alternated(CommitPair *pair, Side side, Error *error) {
    Strings paths = rounds_list(active_rounds(pair, side)), lines = {0};
    words_add(&lines, NOT_ALTERNATED_WARNING);
    bool done = !pair->runs_alone[side] || !rounds_count(active_rounds(pair, side)) ||
                add_round_warnings(paths.items[0], &lines, error);
    strings_release(&paths);
    strings_release(&lines);
    return done;
}

static RunStatus run_round(CommitPair *pair, const Invocation *invocation, Error *error) {
    Path results;
    Strings warnings = {0};
    Rounds *rounds = active_rounds(pair, invocation->side);
    if (pair->runs_alone[invocation->side])
        words_add(&warnings, NOT_ALTERNATED_WARNING);
    if (pair->job->link)
        job_link_wait_while_paused(pair->job->link);
    double start = clock_now();
    RunStatus status = job_run_round(pair->job, invocation, &results, &warnings, error);
    pair->seconds += clock_now() - start;
    const char *selection = pair->plan ? buf_text(&pair->plan->selections[invocation->side]) : "";
    if (status == RUN_DONE && !(add_round_warnings(results.text, &warnings, error) &&
                                (pair->job->settings->rounds != ROUNDS_AUTO ||
                                 round_record_write(results.text, selection, error)) &&
                                begin_rounds(active_rounds(pair, REF), pair->titles[REF], error) &&
                                begin_rounds(active_rounds(pair, CMP), pair->titles[CMP], error) &&
                                rounds_add(rounds, invocation->round, results.text, error) &&
                                write_side_warnings(rounds, (Strings){0}, error)))
        status = RUN_ABORTED;
    strings_release(&warnings);
    return status;
}

// Runs in ABBA order, so that a machine that steadily warms up or cools down favours neither side.
static RunStatus run_rounds(CommitPair *pair, int round_count, Error *error) {
    RunStatus status = RUN_DONE;
    for (int turn = 0; turn < 2 * round_count && status == RUN_DONE; turn++) {
        Side side = pair->failed_side = (turn + 1) / 2 % 2 ? CMP : REF;
        Invocation invocation = {side,
                                 &pair->commits[side],
                                 pair->logs.text,
                                 .round = turn / 2 + 1,
                                 .round_count =
                                     pair->job->settings->rounds == ROUNDS_AUTO ? 0 : round_count,
                                 .plan = pair->plan};
        if (!rounds_has(active_rounds(pair, side), invocation.round))
            status = run_round(pair, &invocation, error);
    }
    return status;
}

static RunStatus build_sides(CommitPair *pair, int round_count, Error *error) {
    RunStatus status = RUN_DONE;
    for (Side side = 0; side < SIDE_COUNT && status == RUN_DONE; side++) {
        Invocation invocation = {side, &pair->commits[side], pair->logs.text,
                                 .is_incremental = pair->flags.is_incremental};
        pair->failed_side = side;
        if (count_missing(active_rounds(pair, side), round_count))
            status = pair->job->runner->build(pair->job, &invocation, error);
    }
    return status;
}

RunStatus pair_build(CommitPair *pair, Error *error) {
    return build_sides(pair, pair_rounds_begun(pair) + 1, error);
}

// Prints the warnings of a pair that no comparison is going to show.
static void print_pair_warnings(CommitPair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Strings warnings = {0};
        if (active_rounds(pair, side)->is_current)
            collect_warnings(active_rounds(pair, side), &warnings);
        words_add_vec(&warnings, &pair->job->worktrees[side].warnings);
        job_print_warnings(pair->job, &warnings);
        strings_release(&warnings);
    }
}

RunStatus pair_measure(CommitPair *pair, int round_count, Error *error) {
    if (!pair->measured) {
        if (!remove_unpaired_partial_round(pair, REF, error) ||
            !remove_unpaired_partial_round(pair, CMP, error))
            return RUN_ABORTED;
        review_stored_rounds(pair, round_count);
        if (!warn_if_not_alternated(pair, REF, error) || !warn_if_not_alternated(pair, CMP, error))
            return RUN_ABORTED;
    }
    pair->measured = round_count;
    RunStatus status = build_sides(pair, round_count, error);
    if (status == RUN_DONE)
        status = run_rounds(pair, round_count, error);
    if (status == RUN_DONE && !replace_rounds(pair, error))
        status = RUN_ABORTED;
    if (interrupt_is_pending())
        return RUN_ABORTED;
    if (status != RUN_DONE || !pair->flags.is_final)
        print_pair_warnings(pair);
    return status;
}
