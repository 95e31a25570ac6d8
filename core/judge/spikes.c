#include "core/judge/spikes.h"

float timeline_find_spikes(Timeline *timeline, const Row *row, float largest) {
    RunRange past =
        run_range_overlap(timeline->series.span, (RunRange){0, timeline->run_count - 1});
    float recent[4] = {NAN, NAN, NAN, NAN}; // newest first; more is worse
    for (size_t run = past.first; run < past.end; run++) {
        float value = row_value_in_run(row, run) * timeline->series.sign;
        if (isnan(value))
            continue;
        memmove(recent + 1, recent, sizeof recent - sizeof *recent);
        recent[0] = value;
        timeline->past_count++;
        for (size_t width = 1; width <= 2 && !isnan(recent[width + 1]); width++)
            timeline->spikes[width - 1] =
                fmaxf(timeline->spikes[width - 1],
                      fminf(recent[1], recent[width]) - fmaxf(recent[0], recent[width + 1]));
    }
    return isfinite(timeline->spikes[0]) ? fmaxf(largest, timeline->spikes[0]) : largest;
}

// Whether each round of the last run that has the row was worse by most of the same change.
static bool last_run_agrees(const Row *row, const Contrast *contrast) {
    static const double MOST = 0.75;
    size_t last = row_previous_run(row, row->timeline->run_count - 1);
    if (last == SIZE_MAX)
        return false;
    for (size_t i = row_first_round(row, last); i < row_first_round(row, last + 1); i++) {
        double level = timeline_figures(row->timeline, i).level;
        if (!isnan(level) && !(log(level / contrast->levels[REF]) * row_measured_sign(row) >=
                               MOST * contrast->change))
            return false;
    }
    return true;
}

// Spikes come from the machine, so those of a file's other rows show what this one's may be. A
// count owes nothing to the machine.
static bool is_beyond_spikes(const Timeline *timeline, const Contrast *contrast) {
    enum { FEWEST_RUNS = 8 };
    if (contrast->kind == NOISE_EXACT)
        return contrast->change > SEVERAL_TIMES * timeline->spikes[0];
    return timeline->past_count >= FEWEST_RUNS &&
           contrast->change > SEVERAL_TIMES * timeline->spike_of_file;
}

// A trend or a recent step may leave too few runs in the baseline to show its noise, which then
// comes from the trend's runs, or from all of them. A row on the host that has been quiet may still
// have a second mode, as its neighbours do.
static void set_variance(const Timeline *timeline, Contrast *contrast) {
    static const double FEW = 3, BORROWED = 6, WIDEST_MODE = 0.03;
    if (contrast->freedom < FEW && timeline->trend.freedom > contrast->freedom) {
        contrast->variance = timeline->trend.variance;
        contrast->freedom = timeline->trend.freedom;
    }
    // Another GPU has another noise, and a step can change it too, as when the clocks are locked.
    double ratio = contrast->variance / square(timeline->series.deviation);
    bool is_like_others =
        !timeline->series.switch_count && (contrast->freedom == 0 || (ratio > 0.01 && ratio < 16));
    if (contrast->freedom < FEW && timeline->past_count >= 2 * BORROWED && is_like_others) {
        double squares =
            contrast->freedom * contrast->variance + BORROWED * square(timeline->series.deviation);
        contrast->freedom += BORROWED;
        contrast->variance = squares / contrast->freedom;
    }
    if (contrast->kind == NOISE_OTHER)
        contrast->variance = greater(
            contrast->variance, lesser(2 * timeline->series.mode_variance, square(WIDEST_MODE)));
}

void row_weigh_latest(Row *row, Contrast *contrast) {
    const Timeline *timeline = row->timeline;
    bool is_repeated = row->runs[CMP].count > 1 || last_run_agrees(row, contrast);
    row->may_be_spike = !is_repeated && !timeline->creeps && !is_beyond_spikes(timeline, contrast);
    row->has_precedent = contrast->change < timeline->spikes[is_repeated ? 1 : 0];
    if (contrast->kind < NOISE_FITTED_KINDS)
        set_variance(timeline, contrast);
}
