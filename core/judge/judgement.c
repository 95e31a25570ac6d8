#include "core/judge/judgement.h"

#include "core/base/pool.h"
#include "core/base/words.h"
#include "core/judge/launches.h"
#include "core/judge/measure.h"
#include "core/judge/timeline.h"

// A change of exactly a limit reaches it, whichever way its logarithm was rounded.
static const double ROUNDING = 1 + 1e-12;
static const double DOUBLING = M_LN2 - 1e-12;

// The tolerance of a GPU time is at least so many seconds.
static double at_least(const Row *row, double fraction, double seconds) {
    const double *centers = row->judgement.centers;
    if (!row->is_gpu_time)
        return fraction;
    double ref = row_as_judged(row, (Interval){centers[REF], centers[REF], centers[REF]}).center;
    double cmp = row_as_judged(row, (Interval){centers[CMP], centers[CMP], centers[CMP]}).center;
    double shorter = lesser(ref, cmp);
    if (shorter == 0)
        return greater(ref, cmp) < seconds ? INFINITY : fraction;
    return greater(seconds / shorter, fraction);
}

double row_least_change(const Row *row, const Tolerance *tolerance) {
    double seconds = tolerance->gpu_time;
    return at_least(row, tolerance->fraction,
                    row_sums_launches(row) ? launches_least_change(row, seconds) : seconds);
}

bool row_shows_change(const Row *row, Status direction) {
    return direction == STATUS_SLOW ? row->log_change->low > 0 : row->log_change->high < 0;
}

// The end of the interval that is nearer to no change; negative if the interval includes that.
static double nearer_end(const Change *change) {
    return change->estimate > 0 ? change->low : -change->high;
}

double change_half_width(const Change *change) {
    return change->estimate > 0 ? change->high - change->estimate : change->estimate - change->low;
}

// A short GPU time drifts by more than its tolerance, so it could never be SAME by that alone.
static double allowance_under(const Row *row, const Tolerance *tolerance) {
    const Change *change = row->log_change;
    double least = row_least_change(row, tolerance);
    bool has_moved =
        fabs(change->estimate) >= change->margin || row->group->moved_launches != 0 ||
        (expm1(fabs(change->estimate)) >= least && expm1(nearer_end(change)) >= least / 4);
    return has_moved ? least
                     : greater(least, at_least(row, tolerance->fraction, tolerance->gpu_allowance));
}

double row_allowance(const Row *row) {
    return allowance_under(row, &row->group->tolerance);
}

double row_drift_allowance(const Row *row) {
    const Tolerance *tolerance = &row->group->tolerance;
    return at_least(row, tolerance->fraction, tolerance->gpu_allowance);
}

// Among very many rows the margin for multiple comparisons can exceed a doubling. A doubling needs
// only to be as large as its interval is wide, so that it is not called noise.
double change_margin(const Change *change) {
    if (fabs(change->estimate - change->clock) < DOUBLING)
        return change->margin;
    return lesser(change->margin, change->high - change->low);
}

// A creep has passed a test of its own.
static double margin_of(const Row *row) {
    const Change *change = row->log_change;
    if (row->timeline && row->timeline->creeps && change->estimate > 0)
        return lesser(change->margin, change_half_width(change));
    return change_margin(change);
}

bool change_is_clear(double size, double margin, double tolerance) {
    return size > 0 && size >= margin && (size >= tolerance || expm1(size) * ROUNDING >= tolerance);
}

// Whether the whole interval is beyond the tolerance. Those of the host are too wide to ask that
// much, so it is enough if one excludes zero and its estimate is well beyond: 2.5 times the
// tolerance with one or two runs a side, and less with more. A history's would too often be so.
static bool looks_beyond(const Row *row, double least) {
    const Change *change = row->log_change;
    double excess = 3 / greater(row->runs[REF].count + row->runs[CMP].count - 2.0, 2);
    return nearer_end(change) >= least ||
           (!row->is_gpu_time && !row->timeline && nearer_end(change) > 0 &&
            fabs(change->estimate) >= (1 + excess) * least);
}

// The standard deviation that a table gives, over its mean; else NAN.
static double stated_spread(const Metric *metric) {
    return metric->info->columns && !metric_source(metric, SAMPLE_TIMES)
               ? metric_stat(metric, STAT_STDEV) / metric_mean_or_value(metric)
               : NAN;
}

// What a table gives in a column of medians; else NAN.
static double stated_median(const State *state) {
    for (size_t i = 0; i < state->metric_count; i++)
        if (name_has_word(state->metrics[i].info->name, " med median "))
            return metric_mean_or_value(&state->metrics[i]);
    return NAN;
}

// Such a spread may be of single launches and include outliers, and so be far wider than the error
// of the mean. So it excuses no more than the quieter side's, and never over a quarter. With a
// count that error is known, and only a median that moved as far shows that it is too wide.
static bool exceeds_stated_spread(const Row *row, double size) {
    static const double LEAST = 0.1, MOST = 0.25;
    double quieter = fmin(stated_spread(row->metrics[REF]), stated_spread(row->metrics[CMP]));
    if (!(quieter > 0) || runs_decide(row) || row->timeline)
        return false;
    double least = log1p(clamp(quieter, LEAST, MOST));
    return size - row_contrast(row)->rounding >= least &&
           (!metric_has(row->metrics[CMP], STAT_SAMPLES) ||
            log(stated_median(row->states[CMP]) / stated_median(row->states[REF])) >= least);
}

// Why a change that is not proved cannot be dismissed either, whichever its direction. `least` is
// the logarithm of the tolerance.
static Doubt doubt_of_estimate(const Row *row, double least) {
    const Change *change = row->log_change;
    double size = fabs(change->estimate), without_clock = fabs(change->estimate - change->clock);
    if (size < least)
        return DOUBT_NONE;
    if (isinf(size))
        return DOUBT_ZERO;
    if (change->clock != 0 && size >= lesser(change_half_width(change), DOUBLING))
        return DOUBT_CLOCK;
    if (size >= DOUBLING || row->is_total || exceeds_stated_spread(row, size) ||
        (looks_beyond(row, least) && !row->has_precedent && size >= change->drift))
        return runs_decide(row) ? DOUBT_NOISE : DOUBT_ONCE;
    if (row->is_gpu_time && without_clock >= greater(least, change->usual_margin))
        return DOUBT_BOTH_WAYS;
    return DOUBT_NONE;
}

static Doubt doubt_of(const Row *row, double least) {
    Doubt doubt = row->log_change->estimate > 0 ? doubt_of_estimate(row, least) : DOUBT_NONE;
    if (doubt && doubt != DOUBT_NOISE)
        return doubt;
    if (row->outliers.run >= greater(least, log(SEVERAL_TIMES)))
        return DOUBT_RUN;
    return row->outliers.mean > least ? DOUBT_SAMPLES : doubt;
}

bool row_looks_better(const Row *row) {
    const Judgement *judgement = &row->judgement;
    return judgement->status == STATUS_FAST ||
           (judgement->status == STATUS_AMBG && judgement->worsening < 0 && !row->does_other_work &&
            doubt_of_estimate(row, log1p(judgement->tolerance)));
}

// A time of zero in a table is more likely rounded or missing than measured.
static Decision decide_exact(const Row *row, double tolerance, Checks *checks) {
    double size = expm1(fabs(row->log_change->estimate)) * ROUNDING;
    if (!check_against(checks, CHECK_TOLERATED_CHANGE, size, tolerance) || isinf(tolerance))
        return (Decision){STATUS_SAME, REASON_EXACT_VALUE};
    if (isinf(size) && !row_is_exact(row) && !row_may_be_zero(row))
        return (Decision){STATUS_AMBG, REASON_CENTER_NONPOSITIVE};
    return (Decision){status_of_change(row->log_change->estimate), REASON_EXACT_VALUE};
}

static Decision decide_by_interval(const Row *row, const Tolerance *tolerance, double least,
                                   Checks *checks) {
    const Change *change = row->log_change;
    double size = fabs(change->estimate - change->clock), margin = margin_of(row);
    bool by_runs = runs_decide(row), differ = size > 0 && size >= margin;
    if (checks)
        check_against(checks, CHECK_BEYOND_NOISE, expm1(size), expm1(margin));
    if (differ || checks)
        differ &= check_against(checks, CHECK_TOLERATED_CHANGE, expm1(size) * ROUNDING, least);
    bool agree =
        check_against(checks, CHECK_TOLERATED_REACH, expm1(greater(change->high, -change->low)),
                      allowance_under(row, tolerance));
    if (differ)
        return (Decision){status_of_change(change->estimate),
                          by_runs ? REASON_RUNS_DIFFER : REASON_BEYOND_TOLERANCE};
    if (agree)
        return (Decision){STATUS_SAME, by_runs ? REASON_RUNS_AGREE : REASON_WITHIN_TOLERANCE};
    if (by_runs)
        return (Decision){STATUS_AMBG, REASON_RUNS_INCONCLUSIVE};
    bool clock_explains = change->clock != 0 && fabs(change->estimate) >= margin;
    return (Decision){STATUS_AMBG,
                      clock_explains ? REASON_CLOCK_CHANGED : REASON_INTERVAL_UNDECIDED};
}

static Decision decide_unmeasured(const Row *row) {
    Decision decision;
    if (row_lacks_data(row, true, &decision))
        return decision;
    Estimate sides[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (row->runs[side].middle)
            sides[side] = (Estimate){{.center = row->runs[side].middle->center},
                                     .has_center = metric_has_center(row->metrics[side])};
    Reason problem = centers_problem(sides);
    return (Decision){STATUS_UNKNOWN, problem ? problem : REASON_CENTER_MISSING};
}

Judgement row_judged_by(const Row *row, const Tolerance *tolerance, Checks *checks) {
    Judgement judgement = row->judgement;
    judgement.tolerance = row_least_change(row, tolerance);
    Decision decision;
    if (isnan(judgement.worsening))
        decision = decide_unmeasured(row);
    else if (isinf(row->log_change->freedom))
        decision = decide_exact(row, judgement.tolerance, checks);
    else
        decision = decide_by_interval(row, tolerance, judgement.tolerance, checks);
    judgement.doubt = DOUBT_NONE;
    bool has_outliers = row->outliers.run > 0 || row->outliers.mean > 0;
    if (decision.status == STATUS_AMBG || (has_outliers && decision.status != STATUS_SLOW))
        judgement.doubt = doubt_of(row, log1p(judgement.tolerance));
    if (decision.status == STATUS_SLOW && row->may_be_spike)
        judgement.doubt = DOUBT_SPIKE;
    if (row->is_cut_short && decision.status != STATUS_SLOW)
        judgement.doubt = DOUBT_CUT_SHORT;
    if (judgement.doubt && decision.status != STATUS_AMBG &&
        (decision.status != STATUS_FAST || row->is_cut_short))
        decision = (Decision){STATUS_AMBG, runs_decide(row) ? REASON_RUNS_INCONCLUSIVE
                                                            : REASON_INTERVAL_UNDECIDED};
    if (row->does_other_work && decision.status != STATUS_SAME && decision.status <= STATUS_AMBG) {
        decision = (Decision){STATUS_AMBG, REASON_LAUNCHES_CHANGED};
        judgement.doubt = DOUBT_NONE;
    }
    // Both sides were too fast to be worth measuring, and their warm-ups show no change.
    if (row->is_too_fast && !status_is_change(decision.status) && !judgement.doubt)
        decision = (Decision){STATUS_SKIP, REASON_STATE_SKIPPED};
    judgement.status = decision.status;
    judgement.reason = decision.reason;
    return judgement;
}

static void show_changes(void *context, Slice slice) {
    const Group *group = context;
    for (size_t i = slice.first; i < slice.end; i++) {
        Row *row = &group->rows[i];
        rows_prefetch(group, i, offsetof(Row, evidence));
        const Change *logs = row->log_change;
        double low = row_shown_change(row, logs->low), high = row_shown_change(row, logs->high);
        Interval change = {lesser(low, high), row_shown_change(row, logs->estimate),
                           greater(low, high)};
        row->judgement.worsening = logs->estimate;
        row->judgement.change = isfinite(logs->estimate + change.high) ? change : NO_INTERVAL;
    }
}

void group_apply_noise(Group *group, NoiseModel *model) {
    uint64_t fit = noise_model_hash(model);
    if (fit == group->fit)
        return;
    group->fit = fit;
    group->is_judged = false;
    noise_apply(model, &group->noise);
    parallel_slices(group->row_count, group->jobs, show_changes, group);
}

static void judge_slice(void *context, Slice slice) {
    const Group *group = context;
    for (size_t i = slice.first; i < slice.end; i++) {
        rows_prefetch(group, i, offsetof(Row, evidence));
        group->rows[i].judgement = row_judged_by(&group->rows[i], &group->tolerance, NULL);
    }
}

void group_judge(Group *group, Tolerance tolerance) {
    bool is_current = group->is_judged && tolerance_equal(&group->tolerance, &tolerance);
    group->tolerance = tolerance;
    group->is_judged = true;
    if (!is_current)
        parallel_slices(group->row_count, group->jobs, judge_slice, group);
}
