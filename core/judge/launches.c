#include "core/judge/launches.h"

#include "core/judge/launch_size.h"
#include "core/judge/timeline.h"
#include "core/kernels/overview.h"
#include "core/kernels/totals.h"
#include "core/kernels/trace.h"

// Counts of launches within this ratio are alike, since a profiler's window cuts into a step.
static const double ALIKE_COUNTS = 1.1;
// The usual relative standard deviation of launches with one input.
static const double USUAL_SPREAD = 0.03;
// A change of twice that is seldom chance.
static const double CLEAR_CHANGE = 0.06;
// A copy to or from the host follows the host's load, and differs this much between runs.
static const double HOST_ERROR = 0.07;

bool row_counts_for_total(const Row *row) {
    const Matches *matches = row->group->matches;
    for (size_t run = 0; trace_names_copy(row->group->name) && run < matches_run_count(matches);
         run++)
        if (!matches->runs[run]->profile && !matches->runs[run]->has_copies)
            return false;
    return row_is_kernel(row);
}

double row_time_in_run(const Row *row, size_t run) {
    return fmax(kernel_total_time(series_state(row->series, run)), 0);
}

double row_side_median(const Row *row, Side side, double (*value_of)(const State *state)) {
    if (!row->states[side])
        return 0;
    VEC(double) values = {0};
    RunRange span = row_span(row, side);
    for (size_t run = span.first; run < span.end; run++) {
        double value = value_of(series_state(row->series, run));
        if (!isnan(value) && !row_leaves_out_run(row, side, run))
            vec_push(&values, value);
    }
    double median = counter_median(values.items, values.count);
    vec_release(&values);
    return median;
}

// Of the side's last three runs, since one may have crashed. SIZE_MAX if none has the kernel.
static size_t run_with_most_shapes(const Group *group, Side side) {
    enum { RECENT = 3 };
    RunRange runs = group_runs_in(group, side, group->matched->span);
    size_t best = SIZE_MAX, most = 0;
    for (size_t run = runs.end; run-- > runs.first && run + RECENT >= runs.end;) {
        const Benchmark *kernel = matched_benchmark(group->matched, run);
        if (kernel && kernel->state_count > most) {
            most = kernel->state_count;
            best = run;
        }
    }
    return best;
}

double row_part_of_run(const Row *row, Side side, double (*value_of)(const State *state)) {
    size_t run =
        row->group->matches->is_application ? run_with_most_shapes(row->group, side) : SIZE_MAX;
    return run == SIZE_MAX || series_state(row->series, run) ? row_side_median(row, side, value_of)
                                                             : 0;
}

static double count_of(const Metric *metric) {
    return fmax(metric_stat(metric, STAT_SAMPLES), 1);
}

static double fewer_launches(const Row *row) {
    return lesser(count_of(row->metrics[REF]), count_of(row->metrics[CMP]));
}

// Whether a kernel does the same work.

static double count_ratio(const Row *row) {
    return row_side_median(row, CMP, kernel_launch_count) /
           row_side_median(row, REF, kernel_launch_count);
}

static bool are_alike(double ratio, double other) {
    return ratio <= other * ALIKE_COUNTS && other <= ratio * ALIKE_COUNTS;
}

static bool has_both_sides(const Row *row) {
    return row_sums_launches(row) && row->states[REF] && row->states[CMP];
}

// If most kernels' counts changed by one ratio, the sides recorded different numbers of steps.
static double ratio_of_steps(Group *const *groups, size_t count) {
    enum { FEWEST_ROWS = 2 };
    VEC(double) ratios = {0};
    for (size_t g = 0; g < count; g++)
        for (const Row *row = groups[g]->rows; row < groups[g]->rows + groups[g]->row_count; row++)
            if (has_both_sides(row) && !row->series->is_loose)
                vec_push(&ratios, count_ratio(row));
    double median = counter_median(ratios.items, ratios.count);
    size_t alike = 0;
    for (size_t i = 0; i < ratios.count; i++)
        alike += are_alike(ratios.items[i], median);
    median = alike >= FEWEST_ROWS && 2 * alike > ratios.count ? median : 1;
    vec_release(&ratios);
    return median;
}

static double log_change_of(const Row *row, double (*value_of)(const Metric *metric)) {
    return fabs(log(value_of(row->metrics[CMP]) / value_of(row->metrics[REF])));
}

// A few launches more or fewer can explain a change of the mean of their own size, and some more
// one of any size. But they cannot move the median far.
static bool does_same_work(const Row *row, double steps, bool is_reordered) {
    static const double NEAR_COUNTS = 1.25;
    if (!row_keeps_size(row, is_reordered))
        return false;
    double ratio = count_ratio(row);
    double surplus = lesser(fabs(log(ratio)), fabs(log(ratio / steps)));
    if (surplus > log(ALIKE_COUNTS))
        return surplus <= log(NEAR_COUNTS) && log_change_of(row, counter_median_of) > 2 * surplus;
    double change = log_change_of(row, metric_mean_or_value);
    return !(2 * surplus > change) || 2 * log_change_of(row, counter_median_of) > change;
}

static double median_change(const Row *row) {
    return log(counter_median_of(row->metrics[CMP]) / counter_median_of(row->metrics[REF]));
}

// Each shape counts once and by its median, so that neither a long one nor a stray launch decides.
static void compare_work(Group *group, double steps) {
    double sum = 0, shapes = 0, longer = 0, shorter = 0;
    bool is_reordered = group_reorders_shapes(group);
    for (Row *row = group->rows; row < group->rows + group->row_count; row++) {
        row->does_other_work = has_both_sides(row) && !does_same_work(row, steps, is_reordered);
        double change = has_both_sides(row) && !row->does_other_work ? median_change(row) : NAN;
        if (!isfinite(change))
            continue;
        sum += change;
        shapes++;
        longer += change > CLEAR_CHANGE ? fewer_launches(row) : 0;
        shorter += change < -CLEAR_CHANGE ? fewer_launches(row) : 0;
    }
    group->moved_launches = fabs(sum) <= CLEAR_CHANGE * shapes ? 0 : sum > 0 ? longer : -shorter;
}

void groups_compare_work(Group *const *groups, size_t count) {
    double steps = ratio_of_steps(groups, count);
    for (size_t g = 0; g < count; g++)
        compare_work(groups[g], steps);
}

// The noise of its mean.

// A few launches can be alike by chance, so the usual spread counts as two more.
static double spread_of(const Metric *metric) {
    double own = fmax(metric_stat(metric, STAT_STDEV) / metric_mean_or_value(metric), 0);
    double freedom = count_of(metric) - 1;
    return sqrt((freedom * square(own) + 2 * square(USUAL_SPREAD)) / (freedom + 2));
}

RunFigures launch_figures(const Metric *metric) {
    double spread = lesser(spread_of(metric), MOST_SPREAD);
    return (RunFigures){metric_mean_or_value(metric), spread, spread / sqrt(count_of(metric)), NAN};
}

// Launches at the same place have the same input, so their differences leave out what the inputs
// add to the spread. Infinite unless both sides list equally many.
static double paired_spread(const Metric *ref, const Metric *cmp) {
    const SampleSource *before = metric_source(ref, SAMPLE_TIMES);
    const SampleSource *after = metric_source(cmp, SAMPLE_TIMES);
    if (!before || !after || before->count != after->count)
        return INFINITY;
    double means[SIDE_COUNT] = {metric_mean_or_value(ref), metric_mean_or_value(cmp)}, squares = 0;
    for (int64_t i = 0; i < before->count; i++)
        squares += square(after->values[i] / means[CMP] - before->values[i] / means[REF]);
    return sqrt((squares / 2 + 2 * square(USUAL_SPREAD)) / ((double)before->count + 1));
}

// A summary cannot be paired. But chance does not move its median, its standard deviation and its
// maximum by the same ratio as its mean, so how far those disagree limits what chance has done.
static double disagreement(const Metric *ref, const Metric *cmp) {
    static const Stat stats[] = {STAT_MEDIAN, STAT_STDEV, STAT_MAX};
    double change = log(metric_mean_or_value(cmp) / metric_mean_or_value(ref)), most = 0;
    for (size_t i = 0; i < COUNT_OF(stats); i++) {
        double gap = fabs(log(metric_stat(cmp, stats[i]) / metric_stat(ref, stats[i])) - change);
        most = isnan(gap) ? INFINITY : greater(most, gap);
    }
    return most;
}

// How far one stray launch may have moved the mean, as a share of it. Negative if it is REF's.
static double stray_share(const Metric *ref, const Metric *cmp) {
    double excess = metric_stat(cmp, STAT_MAX) / metric_mean_or_value(cmp) -
                    metric_stat(ref, STAT_MAX) / metric_mean_or_value(ref);
    return isnan(excess) ? 0 : excess / count_of(excess > 0 ? cmp : ref);
}

static double mean_without_longest(const Metric *metric) {
    double count = count_of(metric);
    return (count * metric_mean_or_value(metric) - metric_stat(metric, STAT_MAX)) / (count - 1);
}

// Whether one launch of a side makes up for many of the other's that are slower.
static bool is_hidden_by_stray(const Metric *own, const Metric *other, double stray) {
    static const double FEWEST_LAUNCHES = 10, CLEARLY = 0.05;
    return count_of(own) >= FEWEST_LAUNCHES && fabs(stray) > CLEARLY &&
           counter_median_of(other) > (1 + CLEARLY) * counter_median_of(own);
}

// The quieter side shows the noise: if many launches of the other are slower, that is the change.
void launch_figures_compare(const Row *row, RunFigures *figures, size_t count) {
    const Metric *ref = row->metrics[REF], *cmp = row->metrics[CMP];
    double launches = fewer_launches(row);
    double spread = lesser(spread_of(ref), spread_of(cmp));
    spread = lesser(spread, paired_spread(ref, cmp));
    spread = lesser(spread, greater(disagreement(ref, cmp) * sqrt(launches), USUAL_SPREAD));
    double stray = stray_share(ref, cmp);
    Side side = stray < 0 ? REF : CMP;
    if (count == SIDE_COUNT &&
        is_hidden_by_stray(row->metrics[side], row->metrics[other_side(side)], stray)) {
        figures[side].level = mean_without_longest(row->metrics[side]);
        stray = 0;
    }
    for (size_t i = 0; i < count; i++) {
        figures[i].spread = lesser(spread, MOST_SPREAD);
        figures[i].error = hypot(spread / sqrt(launches), stray / M_SQRT2);
        if (trace_names_host_copy(row->group->name))
            figures[i].error = hypot(figures[i].error, HOST_ERROR);
    }
}

// The launches of all the shapes that moved alike add up. A coarse timer's errors average out, as
// far as the launches vary.
double launches_least_change(const Row *row, double seconds) {
    double count = fewer_launches(row), moved = row->group->moved_launches;
    bool is_longer = row->judgement.centers[CMP] > row->judgement.centers[REF];
    double step =
        fmax(metric_stat(row->metrics[REF], STAT_STEP), metric_stat(row->metrics[CMP], STAT_STEP));
    return fmax(seconds / fmax(count, is_longer ? moved : -moved), 2 * step / sqrt(count));
}
