#include "core/judge/failure.h"

#include "core/base/text.h"
#include "core/judge/measure.h"
#include "core/judge/symptoms.h"
#include "core/judge/timeline.h"
#include "core/kernels/totals.h"

// How one side's runs of a state ended.
typedef struct {
    size_t present, errors, skips, untimed;
    size_t too_fast;          // and its warm-up does not stand for a measurement
    const char *error, *skip; // the first reasons
} RunOutcomes;

// A kernel has no total if one of its launches has no duration.
static bool has_untimed_launch(const State *state) {
    return kernel_launch_count(state) > 1 && isnan(kernel_total_time(state)) &&
           state_main_metric(state);
}

static bool has_run(const Row *row, Side side, size_t number) {
    for (size_t i = 0; i < row->runs[side].count; i++)
        if (row->runs[side].items[i].number == number)
            return true;
    return false;
}

static const char *error_in(const Row *row, Side side, size_t run) {
    const State *state = series_state(row->series, run);
    if (state->has_error)
        return state->skip_reason;
    return side == CMP ? row_new_symptom(row, side, run) : NULL;
}

static RunOutcomes outcomes_of(const Row *row, Side side) {
    RunOutcomes outcomes = {0};
    RunRange span = row_span(row, side);
    for (size_t run = span.end; run-- > span.first;) {
        const State *state = series_state(row->series, run);
        if (!state)
            continue;
        outcomes.present++;
        const char *error = error_in(row, side, run);
        if (error) {
            outcomes.errors++;
            outcomes.error = error;
        } else if (state->is_too_fast) {
            outcomes.too_fast += !has_run(row, side, run);
        } else if (state->skip_reason) {
            outcomes.skips++;
            outcomes.skip = state->skip_reason;
        } else if (row_is_kernel(row)) {
            outcomes.untimed += has_untimed_launch(state);
        }
    }
    return outcomes;
}

static size_t count_measurements(const Row *row, Side side) {
    size_t count = 0;
    for (size_t i = 0; i < row->runs[side].count; i++) {
        double center = row->runs[side].items[i].center;
        count += is_good(center) || (isfinite(center) && row_may_be_zero(row));
    }
    return count;
}

double row_count_gaps(const Row *row, Side side) {
    double gaps = 0;
    for (size_t i = 0; i < row->runs[side].count; i++)
        gaps += row->runs[side].items[i].metric->gaps;
    return gaps / greater(row->runs[side].count, 1);
}

// The most runs that any shard of the side's file has, outside the folders of rounds.
static size_t most_runs_of_a_shard(const Group *group, Side side) {
    const Result *const *runs = group->matches->runs;
    size_t first = group_first_run(group, side), end = group_end_run(group, side), most = 0;
    for (size_t run = first; run < end && !runs[run]->round; run++) {
        size_t count = 0;
        for (size_t other = run; other < end; other++)
            count += runs[other]->shard == runs[run]->shard;
        most = count > most ? count : most;
    }
    return most;
}

// Appended results have no folders to say how many runs there should be. A shard that was run as
// often as any other in REF, and less often in CMP, has lost some.
static size_t runs_lost_by_shard(const Row *row) {
    const Group *group = row->group;
    size_t runs = row->runs[CMP].total;
    if (row->timeline || runs == group_end_run(group, CMP) - group_first_run(group, CMP) ||
        row->runs[REF].total < most_runs_of_a_shard(group, REF))
        return 0;
    size_t most = most_runs_of_a_shard(group, CMP);
    return most > runs ? most - runs : 0;
}

Failure row_find_failure(const Row *row) {
    if (row->group->conventions.judges_skipped)
        return FAILURE_NONE;
    bool is_retired = row->timeline && row->timeline->is_retired;
    if (!row->states[CMP])
        return is_retired || row_may_come_and_go(row) ? FAILURE_NONE : FAILURE_VANISHED;
    RunOutcomes outcomes = outcomes_of(row, CMP);
    size_t measured = count_measurements(row, CMP);
    if (outcomes.errors)
        return FAILURE_ERROR;
    if (outcomes.untimed && !has_untimed_launch(row->states[REF]))
        return FAILURE_UNTIMED;
    if (is_retired || row->other_unit || !(measured || count_measurements(row, REF)))
        return FAILURE_NONE;
    if (outcomes.skips)
        return FAILURE_SKIPPED;
    if (outcomes.present < row->runs[CMP].total && !row_may_come_and_go(row))
        return FAILURE_MISSING;
    if (measured + outcomes.too_fast < outcomes.present)
        return FAILURE_NO_DATA;
    if (row_count_gaps(row, CMP) > row_count_gaps(row, REF))
        return FAILURE_GAPS;
    return runs_lost_by_shard(row) ? FAILURE_MISSING : FAILURE_NONE;
}

const char *row_side_error(const Row *row, Side side) {
    RunRange span = row_span(row, side);
    for (size_t run = span.first; row->states[side] && run < span.end; run++) {
        const State *state = series_state(row->series, run);
        if (state && state->has_error)
            return state->skip_reason;
    }
    return NULL;
}

size_t row_count_lost_runs(const Row *row, Side side) {
    size_t complete = row->runs[side].count, skips = 0, total = row->runs[side].total;
    RunRange span = row_span(row, side);
    for (size_t run = span.first; run < span.end; run++) {
        const State *state = series_state(row->series, run);
        complete += state && state->is_too_fast && !has_run(row, side, run);
        skips += state && state_was_skipped(state) && !state_was_skipped(row->states[side]);
    }
    return (side == CMP ? row->group->lost_rounds : row->group->ref_lost_rounds) +
           (complete + skips < total ? total - complete : skips);
}

void group_note_lost_rounds(Group *group, size_t in_ref, size_t count) {
    group->ref_lost_rounds = in_ref;
    group->lost_rounds = count;
    for (size_t i = 0; count && i < group->row_count; i++)
        if (!group->rows[i].judgement.failure)
            group->rows[i].judgement.failure = FAILURE_MISSING;
}

bool row_failed_in_ref_too(const Row *row) {
    // A result that is shown alone stands on both sides.
    if (row->judgement.failure != FAILURE_ERROR || row->states[REF] == row->states[CMP])
        return false;
    RunOutcomes ref = outcomes_of(row, REF);
    return ref.errors && text_equal(ref.error, outcomes_of(row, CMP).error);
}

void row_describe_failure(const Row *row, Buf *out) {
    RunOutcomes outcomes = outcomes_of(row, CMP);
    size_t runs = row->runs[CMP].total, lost = row->group->lost_rounds + runs_lost_by_shard(row);
    const struct Wording {
        const char *what;
        size_t runs;
        const char *reason;
    } wordings[FAILURE_COUNT] = {
        [FAILURE_ERROR] = {"reported an error", outcomes.errors, outcomes.error},
        [FAILURE_SKIPPED] = {"began to be skipped", outcomes.skips, outcomes.skip},
        [FAILURE_MISSING] = {"crashed or left no result", runs - outcomes.present + lost, NULL},
        [FAILURE_NO_DATA] = {"recorded no usable value", runs - count_measurements(row, CMP), NULL},
        [FAILURE_GAPS] = {.what = "has repetitions with no value"},
        [FAILURE_UNTIMED] = {"has a launch with no duration", outcomes.untimed, NULL},
        [FAILURE_VANISHED] = {.what = "vanished"},
    };
    Failure failure = row->judgement.failure;
    const struct Wording *own = &wordings[failure];
    buf_printf(out, "%s%s", own->what, row_failed_in_ref_too(row) ? " (REF failed too)" : "");
    if (runs + lost > 1 && failure != FAILURE_GAPS && failure != FAILURE_VANISHED)
        buf_printf(out, " in %zu of %zu runs", own->runs, runs + lost);
    if (own->reason && *own->reason)
        buf_printf(out, ": %s", own->reason);
}
