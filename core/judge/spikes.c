#include "core/judge/spikes.h"

float machine_find_spikes(MachineSeries *machine, size_t latest, float largest) {
    RunRange past = run_range_overlap(machine->series.span, (RunRange){0, latest});
    float recent[4] = {NAN, NAN, NAN, NAN}; // newest first; more is worse
    for (size_t run = past.first; run < past.end; run++) {
        float value = machine_value(machine, run) * machine->series.sign;
        if (isnan(value))
            continue;
        memmove(recent + 1, recent, sizeof recent - sizeof *recent);
        recent[0] = value;
        machine->past_count++;
        for (size_t width = 1; width <= 2 && !isnan(recent[width + 1]); width++)
            machine->spikes[width - 1] =
                fmaxf(machine->spikes[width - 1],
                      fminf(recent[1], recent[width]) - fmaxf(recent[0], recent[width + 1]));
    }
    return isfinite(machine->spikes[0]) ? fmaxf(largest, machine->spikes[0]) : largest;
}

// Whether each round of the judged machine's last run was worse by most of the same change.
static bool last_run_agrees(const Row *row, const Contrast *contrast) {
    static const double MOST = 0.75;
    const Timeline *timeline = row->timeline;
    size_t last = machine_previous_run(timeline->judged, timeline->run_count - 1);
    if (last == SIZE_MAX)
        return false;
    for (size_t i = row_first_round(row, last); i < row_first_round(row, last + 1); i++) {
        double level = timeline_figures(timeline, i).level;
        if (!isnan(level) && timeline_machine_of(timeline, i) == timeline->judged &&
            !(log(level / contrast->levels[REF]) * row_measured_sign(row) >=
              MOST * contrast->change))
            return false;
    }
    return true;
}

// Spikes come from the machine, so those of a file's other rows show what this one's may be, once
// the machine has had the runs to show one. A count owes nothing to the machine.
static bool is_beyond_spikes(const Timeline *timeline, const Contrast *contrast) {
    enum { FEWEST_RUNS = 8, FEWEST_ON_MACHINE = 3 };
    if (contrast->kind == NOISE_EXACT)
        return contrast->change > SEVERAL_TIMES * timeline->judged->spikes[0];
    size_t runs = 0;
    for (size_t i = 0; i < timeline->machine_count; i++)
        runs += timeline->by_machine[i].past_count;
    return runs >= FEWEST_RUNS && timeline->judged->past_count >= FEWEST_ON_MACHINE &&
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
    // A step can change the noise, as when the clocks are locked.
    double ratio = contrast->variance / square(timeline->judged->series.deviation);
    bool is_like_others = contrast->freedom == 0 || (ratio > 0.01 && ratio < 16);
    if (contrast->freedom < FEW && timeline->judged->past_count >= 2 * BORROWED && is_like_others) {
        double squares = contrast->freedom * contrast->variance +
                         BORROWED * square(timeline->judged->series.deviation);
        contrast->freedom += BORROWED;
        contrast->variance = squares / contrast->freedom;
    }
    if (contrast->kind == NOISE_OTHER)
        contrast->variance =
            greater(contrast->variance,
                    lesser(2 * timeline->judged->series.mode_variance, square(WIDEST_MODE)));
}

void row_weigh_latest(Row *row, Contrast *contrast) {
    const Timeline *timeline = row->timeline;
    bool is_repeated = row->runs[CMP].count > 1 || last_run_agrees(row, contrast);
    row->may_be_spike = !is_repeated && !timeline->creeps && !is_beyond_spikes(timeline, contrast);
    row->has_precedent = contrast->change < timeline->judged->spikes[is_repeated ? 1 : 0];
    if (contrast->kind < NOISE_FITTED_KINDS)
        set_variance(timeline, contrast);
}
