#include "core/timeline/drafts.h"

#include "core/base/text.h"
#include "core/judge/measure.h"
#include "core/judge/noise.h"
#include "core/judge/spikes.h"
#include "core/timeline/rises.h"

// What one round of a benchmark ran on.
typedef struct {
    const Device *device;
    const char *driver;
    uint64_t shard;
    uint32_t run;
    uint32_t place; // among that run's rounds of the benchmark
} Machine;

typedef VEC(Machine) Machines;

// NULL if they are the same. The caller frees it.
static char *describe_machine_change(Machine before, Machine after) {
    const char *what = after.device->id == NO_DEVICE ? "machine" : "GPU";
    if (!text_equal(before.device->name, after.device->name))
        return string_printf("%s changed: %s → %s", what, before.device->name, after.device->name);
    if (before.driver && after.driver && !text_equal(before.driver, after.driver))
        return string_printf("driver changed: %s → %s", before.driver, after.driver);
    Buf text = {0};
    for (size_t i = 0; i < before.device->field_count; i++) {
        for (size_t k = 0; k < after.device->field_count; k++) {
            Field was = before.device->fields[i], is = after.device->fields[k];
            if (!text_equal(was.name, is.name) || text_equal(was.text, is.text) ||
                !device_field_is_of_machine(is.name))
                continue;
            buf_add(&text, text.length ? ", " : label_printf("%s changed: ", what).text);
            buf_printf(&text, "%s %s → %s", is.name, was.text, is.text);
        }
    }
    return text.length ? buf_take(&text) : NULL;
}

static uint64_t hash_machine(Machine machine) {
    uint64_t hash =
        hash_text(hash_text(0, machine.device->name), machine.driver ? machine.driver : "");
    for (size_t i = 0; i < machine.device->field_count; i++)
        if (device_field_is_of_machine(machine.device->fields[i].name))
            hash = hash_text(hash, machine.device->fields[i].text);
    return hash;
}

// Its device is NULL if the round lacks the group's benchmark or device.
static Machine machine_of(const Group *group, size_t round, const Machines *earlier) {
    const Result *result = group->matches->runs[round];
    uint32_t run = (uint32_t)group->matches->source_of[round];
    const Device *listed = match_device(group->match, run);
    bool has_run = listed && matched_benchmark(group->matched, round);
    Machine last = earlier->count ? *vec_last(earlier) : (Machine){0};
    return (Machine){has_run ? result_device(result, listed->id) : NULL,
                     result->driver ? result->driver : last.driver, result->shard, run,
                     last.device && last.run == run ? last.place + 1 : 0};
}

// Shards may be on different machines, so a round follows the latest one of its own shard, in its
// run or the one before. A shard with a new name follows the round at its place. May be NULL.
static const Machine *machine_before(const Machines *earlier, Machine machine) {
    const Machine *at_same_place = NULL;
    for (size_t i = earlier->count; i-- > 0;) {
        const Machine *other = &earlier->items[i];
        if (other->shard == machine.shard)
            return other;
        if (other->place == machine.place)
            at_same_place = other;
        if (other->run != machine.run && !other->place)
            break;
    }
    return at_same_place;
}

// A run has at most one change, which is its first.
static MachineChanges find_machine_changes(const Group *group, Arena *arena) {
    VEC(MachineChange) changes = {0};
    Machines machines = {0};
    for (size_t round = group->matched->span.first; round < group->matched->span.end; round++) {
        Machine machine = machine_of(group, round, &machines);
        if (!machine.device)
            continue;
        const Machine *before = machine_before(&machines, machine);
        bool is_listed = changes.count && vec_last(&changes)->run == machine.run;
        char *text = before && !is_listed ? describe_machine_change(*before, machine) : NULL;
        if (text)
            vec_push(&changes, (MachineChange){machine.run, arena_take(arena, text),
                                               hash_machine(*before), hash_machine(machine),
                                               machine.device->id != NO_DEVICE &&
                                                   devices_are_different_models(before->device,
                                                                                machine.device)});
        vec_push(&machines, machine);
    }
    vec_release(&machines);
    MachineChanges kept = {arena_copy(arena, changes.items, changes.count, sizeof(MachineChange)),
                           changes.count};
    vec_release(&changes);
    return kept;
}

// A timeline that is being made, with what may still be written of it.
typedef struct Draft {
    Row *row;
    Timeline *timeline;
    float *values;         // as the timeline stores them
    RoundFigures *figures; // likewise
    Contrast *contrast;    // only for the fit of the noise
    char *damage;          // owned
} Draft;

static size_t count_levels(const Draft *draft, size_t run) {
    size_t count = 0;
    for (size_t i = row_first_round(draft->row, run); i < row_first_round(draft->row, run + 1); i++)
        count += isnan(timeline_figures(draft->timeline, i).level) ? 0 : 1;
    return count;
}

// Leaves out the worse of a run's two rounds, which counts as a spike.
static void drop_worse_round(const Draft *draft, size_t run, double sign) {
    RoundFigures *pair[2] = {0};
    RunRange stored = draft->timeline->rounds;
    RunRange own = run_range_overlap(
        stored, (RunRange){row_first_round(draft->row, run), row_first_round(draft->row, run + 1)});
    for (size_t i = own.first; i < own.end; i++)
        if (!isnan(draft->figures[i - stored.first].level))
            pair[pair[0] != NULL] = &draft->figures[i - stored.first];
    if (!pair[1] || pair[0]->level == pair[1]->level)
        return;
    double excess = log((double)pair[1]->level / pair[0]->level) * sign;
    pair[excess > 0]->level = NAN;
    draft->timeline->spikes[0] = fmaxf(draft->timeline->spikes[0], (float)fabs(excess));
}

// An earlier run with a rerun stands as it was judged, by the better of the two.
static void settle_reruns(const Draft *draft, double sign) {
    RunRange past = run_range_overlap(draft->timeline->series.span,
                                      (RunRange){0, draft->timeline->run_count - 1});
    for (size_t run = past.first; run < past.end && draft->row->group->has_reruns; run++)
        if (count_levels(draft, run) == 2)
            drop_worse_round(draft, run, sign);
}

// A run's value is the geometric mean of its rounds.
static void set_values(const Draft *draft, const Row *whole) {
    RunRange span = draft->timeline->series.span;
    for (size_t run = span.first; run < span.end; run++) {
        double sum = 0, count = 0;
        for (size_t i = row_first_round(whole, run); i < row_first_round(whole, run + 1); i++) {
            double level = timeline_figures(draft->timeline, i).level;
            sum += is_good(level) ? log(row_as_shown(whole, (Interval){level, level, level}).center)
                                  : 0;
            count += is_good(level);
        }
        draft->values[run - span.first] = count > 0 ? (float)(sum / count) : NAN;
    }
}

// The model's terms come from a sample of the runs. The variance that they are fitted to comes from
// successive differences, which a change point does not inflate.
static Contrast contrast_for_fit(const Draft *draft, NoiseKind kind) {
    enum { MOST_RUNS = 8 };
    RunFigures sample[MOST_RUNS];
    size_t count = 0, stride = draft->timeline->series.count / MOST_RUNS + 1;
    size_t round_count = run_range_length(draft->timeline->rounds);
    for (size_t i = 0, seen = 0; i < round_count && count < MOST_RUNS; i++) {
        RoundFigures figures = draft->figures[i];
        if (is_good(figures.level) && (seen++ % stride == 0 || count < 2))
            sample[count++] = (RunFigures){figures.level, figures.spread, figures.error, NAN};
    }
    if (count < 2)
        return (Contrast){.kind = NOISE_UNMEASURED};
    Contrast contrast = contrast_of(kind, sample, count / 2, count);
    contrast.variance = series_variance(&draft->timeline->series, &contrast.freedom);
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
    settle_reruns(draft, row_measured_sign(&whole));
    set_values(draft, &whole);
    draft->timeline->series.sign = (float)row_shown_sign(&whole);
    bool is_exact = unit == UNIT_COUNT || unit == UNIT_BYTES || row_metric(&whole)->is_peak;
    *draft->contrast = is_exact ? (Contrast){.kind = NOISE_EXACT} : contrast_for_fit(draft, kind);
    draft->damage = whole.damage ? mem_string(whole.damage) : NULL;
    arena_release(&scratch);
}

static void add_drafts(Drafts *all, Group *group, Arena *arena) {
    const HistoryRuns *runs = all->runs;
    MachineChanges machine_changes = find_machine_changes(group, arena);
    GpuSwitch *switches = arena_alloc(arena, machine_changes.count * sizeof *switches);
    size_t switch_count = 0;
    for (const MachineChange *each = machine_changes.items; each < vec_end(&machine_changes);
         each++)
        if (each->is_other_gpu)
            switches[switch_count++] = (GpuSwitch){each->run, each->from, each->to};
    Contrast *contrasts = mem_zeroed(group->row_count, sizeof *contrasts);
    vec_push(&all->noise, (NoiseGroup){contrasts, .count = group->row_count});
    for (size_t i = 0; i < group->row_count; i++) {
        RunRange rounds = group->rows[i].series->span;
        RunRange span = matches_sources_of(group->matches, rounds);
        Draft draft = {&group->rows[i], arena_alloc(arena, sizeof(Timeline)),
                       arena_alloc(arena, run_range_length(span) * sizeof(float)),
                       arena_alloc(arena, run_range_length(rounds) * sizeof(RoundFigures)),
                       .contrast = &contrasts[i]};
        *draft.timeline = (Timeline){{draft.values, span, .count = runs->count - runs->has_new,
                                      .switches = switches, .switch_count = switch_count},
                                     runs->count,
                                     .machine_changes = machine_changes,
                                     .is_partial = runs->is_partial,
                                     .rounds = rounds,
                                     .stored_figures = draft.figures};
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

// The drafts are those of one group's rows.
static void segment_group(const Draft *drafts, const NoiseGroup *noise, const NoiseModel *model,
                          double family, double host_variance, Arena *arena) {
    TimeSeries **series = mem_zeroed(noise->count, sizeof(TimeSeries *));
    RunPrior *priors = mem_zeroed(noise->count, sizeof *priors);
    noise_priors(model, noise, priors);
    for (size_t i = 0; i < noise->count; i++) {
        series[i] = &drafts[i].timeline->series;
        series[i]->prior_variance = priors[i].variance;
        series[i]->prior_freedom = priors[i].freedom;
        series[i]->mode_variance = mode_variance_of(&noise->contrasts[i], host_variance);
    }
    change_points_find(series, noise->count, family, arena);
    for (size_t i = 0; i < noise->count; i++)
        drafts[i].timeline->movements =
            movements_of(series[i], &drafts[i].timeline->movement_count, arena);
    free(priors);
    free((void *)series);
}

static double median_host_variance(const Drafts *all) {
    double *variances = mem_zeroed(all->list.count, sizeof *variances);
    size_t count = 0;
    for (size_t i = 0; i < all->list.count; i++)
        if (all->list.items[i].contrast->kind == NOISE_OTHER)
            variances[count++] = all->list.items[i].contrast->variance;
    double median = count ? median_of(variances, count) : 0;
    free(variances);
    return median;
}

// Rows need a REF, so a suite whose only entry is the history's first run is matched after an empty
// run (HistoryRuns.is_padded). This gives its timeline the history's own numbers back.
static void drop_padding(Timeline *timeline) {
    timeline->series.span.first--;
    timeline->series.span.end--;
    timeline->series.count--;
    timeline->run_count--;
    timeline->baseline_end = 0;
}

void drafts_finish(const Drafts *all, Arena *arena) {
    const NoiseGroup *noise = all->noise.items;
    NoiseModel model = noise_fit(noise, all->noise.count);
    double family = (double)(all->list.count * all->runs->file_count);
    double host_variance = median_host_variance(all);
    for (size_t g = 0, first = 0; g < all->noise.count; first += noise[g++].count)
        segment_group(all->list.items + first, &noise[g], &model, family, host_variance, arena);
    size_t rounds = all->list.count ? row_first_round(all->list.items->row, all->runs->count) : 0;
    GpuCheck *checks = mem_zeroed(rounds, sizeof *checks);
    float largest_spike = 0;
    for (const Draft *draft = all->list.items; draft < vec_end(&all->list); draft++) {
        draft->row->timeline = draft->timeline;
        largest_spike = timeline_find_spikes(draft->timeline, draft->row, largest_spike);
    }
    for (const Draft *draft = all->list.items; draft < vec_end(&all->list); draft++) {
        draft->timeline->damage = draft->damage ? arena_string(arena, draft->damage) : NULL;
        draft->timeline->spike_of_file = largest_spike;
        timeline_find_rises(draft->timeline, draft->row, family, arena);
        baseline_choose(draft->row, draft->timeline, all->runs, family, checks, arena);
        if (all->runs->is_padded)
            drop_padding(draft->timeline);
    }
    free(checks);
}

void drafts_release(Drafts *all) {
    for (size_t i = 0; i < all->list.count; i++)
        free(all->list.items[i].damage);
    for (size_t g = 0; g < all->noise.count; g++)
        free(all->noise.items[g].contrasts);
    vec_release(&all->noise);
    vec_release(&all->list);
}
