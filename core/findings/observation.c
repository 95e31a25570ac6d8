#include "core/findings/observation.h"

#include "core/base/number.h"

#include <math.h>

// The standard error of a median, over that of a mean.
static const double MEDIAN_ERROR = 1.25;
static const double LONE_NOISE = 0.01;
// A side's drift between runs, as a share of its noise within one.
static const double DRIFT_PER_NOISE = 0.35;
// The steps of CUDA's event timers and of the common host clocks, coarsest first.
static const double TICKS[] = {1024e-9, 1000e-9, 512e-9, 100e-9, 32e-9};

static const double GPU_DRIFT = 0.0025, UNCLOCKED_DRIFT = 0.005, HOST_DRIFT = 0.015;

static double drift_of_one_run(const Group *group) {
    if (group_device_id(group, CMP) == NO_DEVICE)
        return HOST_DRIFT;
    for (size_t i = 0; i < group->row_count; i++)
        if (metric_has(group->rows[i].metrics[REF], STAT_CLOCK) &&
            metric_has(group->rows[i].metrics[CMP], STAT_CLOCK))
            return GPU_DRIFT;
    return UNCLOCKED_DRIFT;
}

// NULL unless the runs decide a row.
static const RunList *first_runs(const Group *group) {
    for (size_t i = 0; i < group->row_count; i++)
        if (runs_decide(&group->rows[i]))
            return group->rows[i].runs;
    return NULL;
}

double group_least_drift(const Group *group) {
    const RunList *runs = first_runs(group);
    double count = runs ? lesser((double)runs[REF].usable, (double)runs[CMP].usable) : 1;
    return greater(drift_of_one_run(group) / sqrt(count), GPU_DRIFT);
}

// How far one run lies from the others, on average over the rows that were in every run.
static double offset_of_run(const Group *group, Side side, size_t run, size_t count) {
    double sum = 0, rows = 0;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        const RunList *runs = runs_decide(row) ? &row->runs[side] : NULL;
        if (runs && runs->count == count && runs->usable == count) {
            sum += clamp(runs->items[run].center / row->run_stats->sides[side].interval.center - 1,
                         -0.5, 0.5);
            rows++;
        }
    }
    return rows > 0 ? sum / rows : 0;
}

double group_drift_over_runs(const Group *group) {
    const RunList *runs = first_runs(group);
    double variance = 0;
    for (Side side = 0; runs && side < SIDE_COUNT; side++) {
        size_t count = runs[side].count;
        if (count < 2)
            continue;
        double sum = 0, squares = 0, n = (double)count;
        for (size_t run = 0; run < count; run++) {
            double offset = offset_of_run(group, side, run, count);
            sum += offset;
            squares += square(offset);
        }
        variance += greater(squares - square(sum) / n, 0) / (n - 1) / n;
    }
    return MEDIAN_ERROR * sqrt(variance);
}

// Only what shows both in time and in cycles: a kernel bound by memory keeps its time when the
// clock changes, and one bound by arithmetic keeps its cycles.
static double without_clock(const Row *row, double change) {
    double ref = metric_stat(row->metrics[REF], STAT_CLOCK);
    double cmp = metric_stat(row->metrics[CMP], STAT_CLOCK);
    if (ref == cmp || !is_good(ref) || !is_good(cmp) || !is_good(cmp / ref))
        return change;
    double in_cycles = change + log(row_status_of_rise(row) == STATUS_SLOW ? cmp / ref : ref / cmp);
    return clamp(0, lesser(change, in_cycles), greater(change, in_cycles));
}

// A tick under a thousandth of the time is too fine to matter.
static bool is_on_grid(double time, double tick) {
    double ticks = time / tick;
    return ticks < 1000 && ticks > 0.5 && fabs(ticks - (int)(ticks + 0.5)) < 0.002;
}

// Most of them, since only most samples are on the grid. Two round medians alone prove nothing.
static bool has_quartiles_on_grid(const Row *row, double tick) {
    int count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        count += is_on_grid(metric_stat(row->metrics[side], STAT_Q1), tick) +
                 is_on_grid(metric_stat(row->metrics[side], STAT_Q3), tick);
    return count >= 2;
}

// Most rows have had no samples read, but a median is a sample, so it lies on the grid too.
static double tick_of(const Row *row, double ref, double cmp) {
    bool is_timed = row->amount > 0 || row_metric(row)->unit == UNIT_SECONDS;
    if (row_tick(row) > 0 || !row->verdict.sides[REF].is_median || !is_timed)
        return row_tick(row);
    for (size_t i = 0; i < COUNT_OF(TICKS) && ref < 1000 * TICKS[i]; i++)
        if (is_on_grid(ref, TICKS[i]) && is_on_grid(cmp, TICKS[i]) &&
            has_quartiles_on_grid(row, TICKS[i]))
            return TICKS[i];
    return 0;
}

static void allow_for_tick(Observation *observation) {
    const Row *row = observation->row;
    double ref = row_inverted(row, row->verdict.sides[REF].interval).center;
    double cmp = row_inverted(row, row->verdict.sides[CMP].interval).center;
    double tick = tick_of(row, ref, cmp);
    if (tick == 0)
        return;
    bool is_one_step = cmp != ref && fabs(cmp - ref) < 1.5 * tick;
    observation->least += square(lesser(tick / ref, 1)) / (is_one_step ? 1 : 6);
    if (is_one_step)
        observation->change = 0;
}

static void allow_for_noise(Observation *observation, Side side) {
    double noise = observation->row->verdict.sides[side].noise;
    if (runs_decide(observation->row)) { // then the noise is the drift itself
        observation->least += square(MEDIAN_ERROR * (noise >= 0 ? lesser(noise, 1) : 0)) /
                              (double)observation->row->runs[side].usable;
        return;
    }
    double samples = metric_stat(observation->row->metrics[side], STAT_SAMPLES);
    samples = isnan(samples) ? row_sample_count(observation->row, side) : samples;
    bool has_spread = noise >= 0 && isfinite(noise) && !(samples < 3);
    noise = has_spread ? lesser(noise, 1) : LONE_NOISE;
    observation->expected += square(has_spread ? DRIFT_PER_NOISE * noise : noise);
    observation->least += samples >= 3 ? square(noise) / samples : 0;
}

// NAN unless the row has a %Diff, from which a ratio near zero could not be had back.
double row_ratio(const Row *row) {
    const Estimate *sides = row->verdict.sides;
    return isfinite(row->verdict.diff) ? sides[CMP].interval.center / sides[REF].interval.center
                                       : NAN;
}

Observation row_observe(const Row *row, double drift) {
    double change = log(row_ratio(row));
    Observation observation = {row, without_clock(row, change), .expected = square(drift)};
    if (row->verdict.reason == REASON_EXACT_VALUE)
        return (Observation){row, change, .expected = square(drift)};
    allow_for_tick(&observation);
    for (Side side = 0; side < SIDE_COUNT; side++)
        allow_for_noise(&observation, side);
    observation.expected += observation.least;
    observation.discount = change - observation.change;
    return observation;
}
