#include "core/findings/observation.h"

#include "core/base/number.h"
#include "core/findings/drift.h"

static const double LONE_NOISE = 0.01;
// A side's drift between runs, as a share of its noise within one.
static const double DRIFT_PER_NOISE = 0.35;
// The steps of CUDA's event timers and of the common host clocks, coarsest first.
static const double TICKS[] = {1024e-9, 1000e-9, 512e-9, 100e-9, 32e-9};

Status status_of_change(const Row *row, double change) {
    Status rise = row_status_of_rise(row);
    return change > 0 ? rise : rise == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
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
    if (runs_decide(observation->row->runs)) { // then the noise is the drift itself
        observation->least += square(MEDIAN_ERROR * lesser(noise, 1)) /
                              (double)observation->row->runs->sides[side].usable;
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
static double ratio_of(const Row *row) {
    const Estimate *sides = row->verdict.sides;
    return isfinite(row->verdict.diff) ? sides[CMP].interval.center / sides[REF].interval.center
                                       : NAN;
}

static Observation observe(const Row *row, double drift) {
    double change = log(ratio_of(row));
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

// A row's figures are two pointers away from it. The first two loops send for those of many rows
// at once, since waiting for each in turn would be most of the work.
size_t observe_group(const Group *group, Observation *out) {
    size_t count = 0;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (!is_good(ratio_of(row)) || !row->metrics[REF] || !row->metrics[CMP])
            continue;
        out[count++].row = row;
        __builtin_prefetch(row->metrics[REF]);
        __builtin_prefetch(row->metrics[CMP]);
    }
    for (size_t i = 0; i < count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            metric_prefetch(out[i].row->metrics[side]);
    double drift = group_least_drift(group);
    for (size_t i = 0; i < count; i++)
        out[i] = observe(out[i].row, drift);
    return count;
}
