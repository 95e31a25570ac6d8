#include "core/timeline/drafts.h"

#include "core/judge/measure.h"
#include "core/judge/noise.h"
#include "core/judge/spikes.h"
#include "core/timeline/machines.h"
#include "core/timeline/plateaus.h"
#include "core/timeline/rises.h"

// A series that is being made.
typedef struct {
    MachineSeries *machine;
    float *values;      // as that stores them
    bool *is_zero;      // likewise
    Contrast *contrast; // only for the fit of the noise
} Part;

// A timeline that is being made, with what may still be written of it.
typedef struct Draft {
    Row *row;
    Timeline *timeline;
    RoundFigures *figures; // as the timeline stores them
    Part *parts;           // one for each machine, and if there are several, one for them all
    size_t part_count;
    char *damage; // owned
} Draft;

// The rounds of a run that are stored.
static RunRange rounds_of(const Draft *draft, size_t run) {
    RunRange all = {row_first_round(draft->row, run), row_first_round(draft->row, run + 1)};
    return run_range_overlap(all, draft->timeline->rounds);
}

static bool has_round(const Draft *draft, const Part *part, size_t round) {
    return part + 1 == draft->parts + draft->part_count ||
           timeline_machine_of(draft->timeline, round) == part->machine;
}

// An earlier run with a rerun stands as it was judged, by the better of its two rounds. The worse
// counts as a spike.
static void settle_rerun(const Draft *draft, size_t run, double sign) {
    const Timeline *timeline = draft->timeline;
    size_t pair[2] = {0}, count = 0;
    RunRange rounds = rounds_of(draft, run);
    for (size_t i = rounds.first; i < rounds.end; i++)
        if (!isnan(timeline_figures(timeline, i).level))
            pair[count++ > 0] = i;
    if (count != 2 || !timeline_rounds_are_alike(timeline, pair[0], pair[1]))
        return;
    double first = timeline_figures(timeline, pair[0]).level;
    double second = timeline_figures(timeline, pair[1]).level, excess = log(second / first) * sign;
    if (first == second)
        return;
    draft->figures[pair[excess > 0] - timeline->rounds.first].level = NAN;
    float *spikes =
        draft->parts[machine_of_round(timeline->machines, *pair).machine].machine->spikes;
    spikes[0] = fmaxf(spikes[0], (float)fabs(excess));
}

// A run's value is the geometric mean of its rounds.
static void set_values(const Draft *draft, const Part *part, const Row *whole) {
    RunRange span = part->machine->series.span;
    for (size_t run = span.first; run < span.end; run++) {
        double sum = 0, count = 0;
        RunRange rounds = rounds_of(draft, run);
        for (size_t i = rounds.first; i < rounds.end; i++) {
            double level =
                has_round(draft, part, i) ? timeline_figures(draft->timeline, i).level : NAN;
            sum += is_good(level) ? log(row_as_shown(whole, (Interval){level, level, level}).center)
                                  : 0;
            count += is_good(level);
            part->is_zero[run - span.first] |= level == 0;
        }
        part->values[run - span.first] = count > 0 ? (float)(sum / count) : NAN;
    }
    part->machine->series.sign = (float)row_shown_sign(whole);
}

// The model's terms come from a sample of the runs. The variance that they are fitted to comes from
// successive differences, which a change point does not inflate.
static Contrast contrast_for_fit(const Draft *draft, const Part *part, NoiseKind kind) {
    enum { MOST_RUNS = 8 };
    const TimeSeries *series = &part->machine->series;
    RunFigures sample[MOST_RUNS];
    size_t count = 0, stride = series->count / MOST_RUNS + 1;
    RunRange rounds = draft->timeline->rounds;
    for (size_t i = rounds.first, seen = 0; i < rounds.end && count < MOST_RUNS; i++) {
        RoundFigures figures = timeline_figures(draft->timeline, i);
        if (is_good(figures.level) && has_round(draft, part, i) &&
            (seen++ % stride == 0 || count < 2))
            sample[count++] = (RunFigures){figures.level, figures.spread, figures.error, NAN};
    }
    if (count < 2)
        return (Contrast){.kind = NOISE_UNMEASURED};
    Contrast contrast = contrast_of(kind, sample, count / 2, count);
    contrast.variance = series_variance(series, &contrast.freedom);
    return contrast;
}

// A negative value has no logarithm either, so it counts as zero. For a time that is a failed
// measurement, unless the row began with two runs that were too short to measure.
static void mark_zeros(const Draft *draft, const Row *whole) {
    const RunList *first = &whole->runs[whole->runs[REF].count ? REF : CMP];
    bool may_be_zero = row_may_be_zero(whole) || (first->count > 1 && first->items[0].center == 0 &&
                                                  first->items[1].center == 0);
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (const Run *run = whole->runs[side].items; run < vec_end(&whole->runs[side]); run++)
            if (run->center <= 0)
                draft->figures[run->number - draft->timeline->rounds.first].level =
                    may_be_zero ? 0 : NAN;
}

// Measures a copy of the row that has all the runs, so that they are all measured in the same way.
void drafts_measure(const Drafts *all, size_t index) {
    Draft *draft = &all->list.items[index];
    Arena scratch = {0};
    Row whole = *draft->row;
    for (size_t i = 0; i < run_range_length(draft->timeline->rounds); i++)
        draft->figures[i].level = NAN;
    row_measure(&whole, all->metric, &scratch);
    NoiseKind kind = row_measure_rounds(&whole, !all->runs->is_partial, draft->figures, &scratch);
    Unit unit = row_metric(&whole)->unit;
    mark_zeros(draft, &whole);
    RunRange past = run_range_overlap(draft->timeline->series.span,
                                      (RunRange){0, draft->timeline->run_count - 1});
    for (size_t run = past.first; run < past.end && whole.group->has_reruns; run++)
        settle_rerun(draft, run, row_measured_sign(&whole));
    bool is_exact = unit == UNIT_COUNT || unit == UNIT_BYTES || row_metric(&whole)->is_peak;
    for (const Part *part = draft->parts; part < draft->parts + draft->part_count; part++) {
        set_values(draft, part, &whole);
        *part->contrast =
            is_exact ? (Contrast){.kind = NOISE_EXACT} : contrast_for_fit(draft, part, kind);
    }
    draft->damage = whole.damage ? mem_string(whole.damage) : NULL;
    arena_release(&scratch);
}

// `noise` has a group for each part, in which the row is at `index`.
static void add_parts(Draft *draft, const NoiseGroup *noise, size_t index, Arena *arena) {
    Timeline *timeline = draft->timeline;
    MachineSeries *machines = arena_zeroed(arena, draft->part_count, sizeof *machines);
    timeline->by_machine = machines;
    for (size_t i = timeline->rounds.first; i < timeline->rounds.end; i++) {
        size_t run = draft->row->group->matches->source_of[i];
        RunRange *span = &machines[machine_of_round(timeline->machines, i).machine].series.span;
        if (series_state(draft->row->series, i))
            *span = run_range_cover(*span, (RunRange){run, run + 1});
    }
    machines[draft->part_count - 1].series.span = timeline->series.span;
    for (size_t i = 0; i < draft->part_count; i++) {
        size_t length = run_range_length(machines[i].series.span);
        Part part = {&machines[i], arena_alloc(arena, length * sizeof(float)),
                     arena_zeroed(arena, length, sizeof(bool)), &noise[i].contrasts[index]};
        machines[i].series.stored = part.values;
        machines[i].series.count = timeline->series.count;
        machines[i].stored_is_zero = part.is_zero;
        if (i < timeline->machine_count)
            machines[i].upgrades = timeline->machines->items[i].upgrades;
        draft->parts[i] = part;
    }
}

static void add_drafts(Drafts *all, Group *group, Arena *arena) {
    const HistoryRuns *runs = all->runs;
    const Machines *machines = machines_of(group, arena);
    size_t part_count = machines->count + (machines->count > 1);
    NoiseGroup *noise = arena_zeroed(&all->scratch, part_count, sizeof *noise);
    for (size_t i = 0; i < part_count; i++) {
        noise[i].contrasts = arena_zeroed(&all->scratch, group->row_count, sizeof(Contrast));
        noise[i].count = group->row_count;
        if (i < machines->count)
            vec_push(&all->noise, noise[i]);
    }
    for (size_t i = 0; i < group->row_count; i++) {
        RunRange rounds = group->rows[i].series->span;
        Draft draft = {&group->rows[i], arena_alloc(arena, sizeof(Timeline)),
                       arena_alloc(arena, run_range_length(rounds) * sizeof(RoundFigures)),
                       arena_zeroed(&all->scratch, part_count, sizeof(Part)),
                       .part_count = part_count};
        *draft.timeline = (Timeline){{.span = matches_sources_of(group->matches, rounds),
                                      .count = runs->count - runs->has_new},
                                     runs->count,
                                     machines,
                                     .machine_count = machines->count,
                                     .is_partial = runs->is_partial,
                                     .rounds = rounds,
                                     .stored_figures = draft.figures};
        add_parts(&draft, noise, i, arena);
        vec_push(&all->list, draft);
    }
}

Drafts drafts_new(const Groups *groups, const HistoryRuns *runs, const char *metric, Arena *arena) {
    Drafts all = {.runs = runs, .metric = metric};
    for (size_t g = 0; g < groups->count; g++)
        add_drafts(&all, groups->items[g], arena);
    return all;
}

// Processes fall into modes, which a few runs in a row can share by chance. Those runs then make
// the fitted noise look small, so this does not rest on the row's own runs. On a GPU the modes
// differ by about the same time everywhere, which the noise model assumes before it is fitted.
static double mode_variance_of(const Contrast *contrast, double host_variance) {
    if (contrast->kind != NOISE_GPU_TIME)
        return contrast->kind == NOISE_OTHER ? host_variance : 0;
    return contrast->terms[TERM_FIXED] + contrast->terms[TERM_LAUNCHES];
}

// What a file's series are segmented with.
typedef struct {
    NoiseModel model;
    double family;        // as in change_points_find
    double host_variance; // the median of those that are not a GPU's times
} Segmenter;

static Segmenter segmenter_of(const Drafts *all) {
    VEC(double) variances = {0};
    size_t count = 0;
    for (const NoiseGroup *group = all->noise.items; group < vec_end(&all->noise); group++) {
        count += group->count;
        for (size_t i = 0; i < group->count; i++)
            if (group->contrasts[i].kind == NOISE_OTHER)
                vec_push(&variances, group->contrasts[i].variance);
    }
    Segmenter segmenter = {noise_fit(all->noise.items, all->noise.count),
                           (double)(count * all->runs->file_count),
                           variances.count ? median_of(variances.items, variances.count) : 0};
    vec_release(&variances);
    return segmenter;
}

// The same part of each of a group's drafts.
static void segment_part(const Draft *drafts, size_t part, const Segmenter *segmenter,
                         Arena *arena) {
    NoiseGroup noise = {drafts->parts[part].contrast, .count = drafts->row->group->row_count};
    TimeSeries **series = mem_zeroed(noise.count, sizeof(TimeSeries *));
    RunPrior *priors = mem_zeroed(noise.count, sizeof *priors);
    noise_priors(&segmenter->model, &noise, priors);
    for (size_t i = 0; i < noise.count; i++) {
        series[i] = &drafts[i].parts[part].machine->series;
        series[i]->prior_variance = priors[i].variance;
        series[i]->prior_freedom = priors[i].freedom;
        series[i]->mode_variance = mode_variance_of(&noise.contrasts[i], segmenter->host_variance);
    }
    change_points_find(series, noise.count, segmenter->family, arena);
    free(priors);
    free((void *)series);
}

// Rows need a REF, so a suite whose only entry is the history's first run is matched after an empty
// run (HistoryRuns.is_padded). This gives its timeline the history's own numbers back.
static void drop_padding(const Draft *draft) {
    for (const Part *part = draft->parts; part < draft->parts + draft->part_count; part++) {
        TimeSeries *series = &part->machine->series;
        if (run_range_length(series->span))
            series->span = (RunRange){series->span.first - 1, series->span.end - 1};
        series->count--;
    }
    draft->timeline->series = draft->parts[draft->part_count - 1].machine->series;
    draft->timeline->run_count--;
    draft->timeline->baseline_end = 0;
}

// Returns the larger of `largest` and the row's largest spike.
static float describe_machines(const Draft *draft, double family, float largest, Arena *arena) {
    Timeline *timeline = draft->timeline;
    timeline->series = draft->parts[draft->part_count - 1].machine->series;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        MachineSeries *machine = draft->parts[i].machine;
        machine->movements = movements_of(&machine->series, &machine->movement_count, arena);
        largest = machine_find_spikes(machine, timeline->run_count - 1, largest);
        plateaus_find(machine, timeline, family, arena);
    }
    return largest;
}

void drafts_finish(const Drafts *all, Arena *arena) {
    const Draft *first = all->list.items, *end = vec_end(&all->list);
    Segmenter segmenter = segmenter_of(all);
    for (const Draft *draft = first; draft < end; draft += draft->row->group->row_count)
        for (size_t part = 0; part < draft->part_count; part++)
            segment_part(draft, part, &segmenter, arena);
    float largest_spike = 0;
    for (const Draft *draft = first; draft < end; draft++)
        largest_spike = describe_machines(draft, segmenter.family, largest_spike, arena);
    for (const Draft *draft = first; draft < end; draft++) {
        Timeline *timeline = draft->timeline;
        draft->row->timeline = timeline;
        timeline->damage = draft->damage ? arena_string(arena, draft->damage) : NULL;
        timeline->spike_of_file = largest_spike;
        baseline_choose(draft->row, timeline, all->runs, segmenter.family, arena);
        for (size_t i = 0; i < timeline->machine_count; i++)
            rises_find(draft->parts[i].machine, timeline, arena);
        if (all->runs->is_padded)
            drop_padding(draft);
    }
}

void drafts_release(Drafts *all) {
    for (size_t i = 0; i < all->list.count; i++)
        free(all->list.items[i].damage);
    arena_release(&all->scratch);
    vec_release(&all->noise);
    vec_release(&all->list);
}
