#include "core/judge/failure.h"

#include "core/base/text.h"
#include "core/judge/timeline.h"
#include "core/kernels/totals.h"

// How one side's runs of a state ended.
typedef struct {
    size_t errors, skips, absences, untimed;
    const char *error, *skip; // the first reasons
} RunOutcomes;

// A kernel has no total if one of its launches has no duration.
static bool has_untimed_launch(const State *state) {
    return kernel_launch_count(state) > 1 && isnan(kernel_total_time(state)) &&
           state_main_metric(state);
}

static RunOutcomes outcomes_of(const Row *row, Side side) {
    RunOutcomes outcomes = {0};
    for (size_t run = group_end_run(row->group, side); run-- > group_first_run(row->group, side);) {
        const State *state = row->series->states[run];
        if (!state) {
            outcomes.absences += row_is_expected_in(row, side, run);
        } else if (state->has_error) {
            outcomes.errors++;
            outcomes.error = state->skip_reason;
        } else if (state->skip_reason) {
            outcomes.skips++;
            outcomes.skip = state->skip_reason;
        } else if (row_is_kernel(row)) {
            outcomes.untimed += has_untimed_launch(state);
        }
    }
    return outcomes;
}

// A --value column that is a rate, or whose name is that of a time or a score, and not of a count.
static bool is_measured_column(const MetricInfo *info) {
    return info->columns && info->preference && !info->is_tally &&
           (info->basis == BASIS_NAME || info->derivation == DERIVED_INVERSELY);
}

// A time or a rate of zero is no measurement, but a counter's zero is.
static size_t count_measurements(const Row *row, Side side) {
    bool is_timed = row_is_derived(row) || row_metric(row)->unit == UNIT_SECONDS ||
                    is_measured_column(row_metric(row));
    size_t count = 0;
    for (size_t i = 0; i < row->runs[side].count; i++) {
        double center = row->runs[side].items[i].center;
        count += is_timed ? is_good(center) : isfinite(center) != 0;
    }
    return count;
}

Failure row_find_failure(const Row *row) {
    if (row->group->conventions.judges_skipped)
        return FAILURE_NONE;
    bool is_retired = row->timeline && row->timeline->is_retired;
    if (!row->states[CMP])
        return is_retired ? FAILURE_NONE : FAILURE_VANISHED;
    RunOutcomes outcomes = outcomes_of(row, CMP);
    size_t measured = count_measurements(row, CMP);
    if (outcomes.errors)
        return FAILURE_ERROR;
    if (outcomes.untimed && !has_untimed_launch(row->states[REF]))
        return FAILURE_UNTIMED;
    if (is_retired || measured == row->runs[CMP].total ||
        !(measured || count_measurements(row, REF)))
        return FAILURE_NONE;
    return outcomes.skips ? FAILURE_SKIPPED : outcomes.absences ? FAILURE_MISSING : FAILURE_NO_DATA;
}

void group_note_lost_rounds(Group *group, size_t count) {
    group->lost_rounds = count;
    for (size_t i = 0; count && i < group->row_count; i++)
        group->rows[i].failure = group->rows[i].failure ? group->rows[i].failure : FAILURE_MISSING;
}

bool row_failed_in_ref_too(const Row *row) {
    // A result that is shown alone stands on both sides.
    if (row->failure != FAILURE_ERROR || row->states[REF] == row->states[CMP])
        return false;
    RunOutcomes ref = outcomes_of(row, REF);
    return ref.errors && text_equal(ref.error, outcomes_of(row, CMP).error);
}

static void describe_runs(const char *what, size_t count, size_t total, const char *reason,
                          Buf *out) {
    buf_add(out, what);
    if (total > 1)
        buf_printf(out, " in %zu of %zu runs", count, total);
    if (reason && *reason)
        buf_printf(out, ": %s", reason);
}

void row_describe_failure(const Row *row, Buf *out) {
    RunOutcomes outcomes = outcomes_of(row, CMP);
    size_t lost = row->group->lost_rounds, total = row->runs[CMP].total + lost;
    switch (row->failure) {
    case FAILURE_ERROR:
        describe_runs(row_failed_in_ref_too(row) ? "reported an error (REF failed too)"
                                                 : "reported an error",
                      outcomes.errors, total, outcomes.error, out);
        break;
    case FAILURE_SKIPPED:
        describe_runs("began to be skipped", outcomes.skips, total, outcomes.skip, out);
        break;
    case FAILURE_MISSING:
        describe_runs("crashed or left no result", outcomes.absences + lost, total, NULL, out);
        break;
    case FAILURE_NO_DATA:
        describe_runs("recorded no usable value",
                      row->runs[CMP].total - count_measurements(row, CMP), total, NULL, out);
        break;
    case FAILURE_UNTIMED:
        describe_runs("has a launch with no duration", outcomes.untimed, total, NULL, out);
        break;
    default:
        buf_add(out, "vanished");
    }
}

const char *group_file_error(const Group *group) {
    for (size_t run = group_first_run(group, CMP); run < group_end_run(group, CMP); run++)
        if (group->matches->runs[run]->error)
            return group->matches->runs[run]->error;
    return NULL;
}

const char *row_damage(const Row *row) {
    for (Side side = 0; side < SIDE_COUNT && !row->damage && row_has_problem(row); side++)
        for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
            if (row->evidence.sides[side].states[kind] == SAMPLES_UNUSABLE)
                return row->evidence.sides[side].problem;
    return row->damage;
}
