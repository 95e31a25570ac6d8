#include "core/session/file_rows.h"

#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"
#include "core/judge/launches.h"
#include "core/judge/measure.h"
#include "core/judge/noise.h"
#include "core/judge/symptoms.h"

// The rows of the metrics that count besides the one that is shown; see MetricRole. They are rows
// like any others, in groups of their own, and each shown row leads to them through `next_metric`.

typedef VEC(Row *) Rows;

// In a history a watched metric may have changed before, in runs that are no change points of the
// time. It is not worth a timeline, so its baseline is just the two newest runs that have the
// state on the machine that the time is judged by.
static const Timeline *recent_baseline(const Row *row, Arena *arena) {
    enum { RUNS = 2 };
    RunRange span = row_span(row, REF);
    bool *is_baseline = arena_zeroed(arena, run_range_length(span), sizeof *is_baseline);
    for (size_t run = span.end, found = 0; found < RUNS && run-- > span.first;) {
        const State *state = series_state(row->series, run);
        is_baseline[run - span.first] =
            state && state->metric_count &&
            timeline_machine_of(row->timeline, run) == row->timeline->judged;
        found += is_baseline[run - span.first];
    }
    Timeline timeline = {.machines = row->timeline->machines,
                         .is_retired = row->timeline->is_retired,
                         .rounds = span,
                         .stored_is_baseline = is_baseline};
    return arena_copy(arena, &timeline, 1, sizeof timeline);
}

static Group *copy_group(const Rows *shown, const char *metric, MetricRole role, Arena *arena) {
    Group *group = arena_copy(arena, shown->items[0]->group, 1, sizeof *group);
    group->metric = arena_string(arena, metric);
    group->role = role;
    group->derivation = NOT_DERIVED;
    group->fit = 0;
    group->rows = arena_alloc(arena, shown->count * sizeof(Row));
    group->row_count = shown->count;
    for (size_t i = 0; i < shown->count; i++) {
        Row *row = shown->items[i];
        group->rows[i] = (Row){
            .group = group,
            .states = {row->states[REF], row->states[CMP]},
            .id = row->id,
            .occurrence = row->occurrence,
            .evidence = &NO_EVIDENCE,
            .series = row->series,
            .timeline =
                row->timeline && role == METRIC_WATCHED ? recent_baseline(row, arena) : NULL,
        };
        while (row->next_metric)
            row = (Row *)row->next_metric;
        row->next_metric = &group->rows[i];
    }
    return group;
}

// A copy of the group for a metric that was named, with every row; NULL if the metric is the shown
// one, or if no state has it. The rows are in the arena, and are yet to be measured.
static Group *group_for_named_metric(Group *shown, const char *metric, Arena *arena) {
    Rows rows = {0};
    bool is_new = false;
    for (Row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
        const MetricInfo *info = row_find_metric(row, metric, arena);
        const MetricInfo *own = row_find_metric(row, shown->metric, arena);
        is_new |= info && !(own && text_equal(info->name, own->name));
        vec_push(&rows, row);
    }
    Group *group = is_new ? copy_group(&rows, metric, METRIC_NAMED, arena) : NULL;
    vec_release(&rows);
    return group;
}

// A state has a dozen metrics, and a row for each would cost far more than the shown ones. This
// rules most of them out by their summaries.
static bool seems_worse(const Row *row, const Metric *ref) {
    static const double CLEARLY = 1.1;
    const MetricInfo *info = ref->info;
    if (info->preference || info->timing)
        return false;
    if (info->unit == UNIT_SECONDS && info->short_name) {
        double own = metric_mean_or_value(state_metric(row->states[CMP], info->name)) /
                     metric_mean_or_value(ref);
        return own >= CLEARLY &&
               own >= CLEARLY * metric_mean_or_value(state_main_metric(row->states[CMP])) /
                          metric_mean_or_value(state_main_metric(row->states[REF]));
    }
    double before = exact_value(ref);
    if (info->unit == UNIT_SECONDS || isnan(before) ||
        (metric_is_lone(ref) && (before != floor(before) || unit_is_rate(info->unit))) ||
        text_ends_with(info->name, "/sample_size")) // which is how it was measured
        return false;
    double after = exact_value(state_metric(row->states[CMP], info->name));
    return (info->direction == MORE_IS_BETTER ? after < before : after > before) &&
           !derivation_in_row(row, info->name);
}

typedef struct {
    const char *name;
    MetricRole role;
    Rows rows;
} Candidate;

typedef VEC(Candidate) Candidates;

static void add_candidate(Candidates *all, const char *name, MetricRole role, Row *row) {
    size_t at = 0;
    while (at < all->count && !text_equal(all->items[at].name, name))
        at++;
    if (at == all->count)
        vec_push(all, (Candidate){name, role, {0}});
    Rows *rows = &all->items[at].rows;
    if (!rows->count || *vec_last(rows) != row)
        vec_push(rows, row);
}

static bool has_row_for(const Row *row, const MetricInfo *info) {
    while ((row = row->next_metric))
        if (metric_is_called(info, row->group->metric))
            return true;
    return false;
}

static void add_memory(Candidates *all, const State *state, Row *row) {
    for (size_t i = 0; state && i < state->metric_count; i++)
        if (state->metrics[i].info->is_memory)
            add_candidate(all, state->metrics[i].info->name, METRIC_MEMORY, row);
}

// Any of REF's runs may be the one that has the metric. A history goes by its newest.
static void add_memory_of_runs(Candidates *all, Row *row) {
    add_memory(all, row->states[REF], row);
    RunRange span = row_span(row, REF);
    for (size_t run = span.first; !row->timeline && run < span.end; run++)
        if (series_state(row->series, run) != row->states[REF])
            add_memory(all, series_state(row->series, run), row);
}

// Adds a copy of the group for each metric that counts although it was not named. A watched metric
// has just the rows in which it seems worse. A kernel is left out, since it has thousands of
// counters, of which many are named like memory.
static void groups_for_unnamed_metrics(Group *shown, bool gates_memory, Arena *arena,
                                       Groups *others) {
    Candidates all = {0};
    for (Row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
        const State *ref = row->states[REF];
        if (!ref || !row->states[CMP] || row_is_kernel(row))
            continue;
        if (gates_memory)
            add_memory_of_runs(&all, row);
        for (const Metric *metric = ref->metrics; metric < ref->metrics + ref->metric_count;
             metric++)
            if (!(gates_memory && metric->info->is_memory) && seems_worse(row, metric) &&
                !has_row_for(row, metric->info))
                add_candidate(&all, metric->info->name, METRIC_WATCHED, row);
    }
    for (Candidate *each = all.items; each < vec_end(&all); each++) {
        vec_push(others, copy_group(&each->rows, each->name, each->role, arena));
        vec_release(&each->rows);
    }
    vec_release(&all);
}

static void gather_evidence(const Criteria *criteria, Row *row, Samples *samples,
                            Evidence *evidence, Arena *arena) {
    bool needs_all = criteria->rule->uses_samples && row->group->role == METRIC_SHOWN;
    evidence_gather(row, evidence, samples, coverage_rule(&criteria->thresholds),
                    needs_all ? GATHER_NEEDED : GATHER_SPREADS);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char **problem = &evidence->sides[side].problem;
        if (*problem)
            *problem = arena_string(arena, *problem);
    }
}

// The evidence comes first, so that it tells of only the sidecars that the rule needs. The noise
// model reads those of every run, and may find more damage.
static void measure_with_samples(const FileRows *rows, Row *row, bool needs_interval,
                                 Arena *arena) {
    Evidence *evidence = arena_copy(arena, &NO_EVIDENCE, 1, sizeof *evidence);
    row->evidence = evidence;
    Samples samples;
    samples_init(&samples, row);
    if (!rows->is_partial) // a history's first rows must be quick
        gather_evidence(&rows->made_for, row, &samples, evidence, arena);
    if (needs_interval)
        row_measure_noise(row, &samples, arena);
    if (row->damage && !evidence->has_problem) {
        evidence->has_problem = true;
        evidence->sides[CMP].problem = row->damage;
    }
    samples_release(&samples);
}

static void measure(const FileRows *rows, Row *row, Arena *arena) {
    const Criteria *criteria = &rows->made_for;
    row_measure(row, row->group->metric, arena);
    row->judgement.failure = row_find_failure(row);
    row->is_cut_short = work_is_less(row_work(row, CMP), row_work(row, REF));
    bool needs_interval = !criteria->without_intervals || runs_decide(row);
    if (row_declares_samples(row) && (needs_interval || criteria->rule->uses_samples))
        measure_with_samples(rows, row, needs_interval, arena);
    else if (needs_interval)
        row_measure_noise(row, NULL, arena);
}

typedef struct {
    FileRows *rows;
    const FileRuns *runs;
    const atomic_bool *abandoned;
    Drafts drafts;
    Group *group;  // that is being measured
    Arena *arenas; // by its slices
} Maker;

static void measure_slice(void *context, Slice slice) {
    const Maker *maker = context;
    Arena *arena = slice.number ? &maker->arenas[slice.number] : &maker->rows->arena;
    for (size_t i = slice.first; i < slice.end && !*maker->abandoned; i++)
        measure(maker->rows, &maker->group->rows[i], arena);
}

static void measure_groups(Maker *maker, const Groups *groups) {
    for (size_t g = 0; g < groups->count; g++) {
        Group *group = maker->group = groups->items[g];
        group_prepare_noise(group, &maker->rows->arena);
        maker->arenas = mem_zeroed(slice_count(group->row_count), sizeof(Arena));
        parallel_slices(group->row_count, group->jobs, measure_slice, maker);
        for (size_t i = 0; i < slice_count(group->row_count); i++)
            arena_adopt(&maker->rows->arena, &maker->arenas[i]);
        free(maker->arenas);
    }
    if (maker->rows->matches.is_application && !*maker->abandoned)
        groups_compare_work(groups->items, groups->count);
}

static void measure_draft(void *context, size_t index) {
    const Maker *maker = context;
    if (!*maker->abandoned)
        drafts_measure(&maker->drafts, index);
}

// For this and the next, the groups are all of one metric.
static void add_timelines(Maker *maker, const Groups *groups, const char *metric) {
    if (!maker->runs->history.count || !groups->count)
        return;
    maker->drafts = drafts_new(groups, &maker->runs->history, metric, &maker->rows->arena);
    parallel_for(maker->drafts.list.count, maker->runs->jobs, measure_draft, maker);
    if (!*maker->abandoned)
        drafts_finish(&maker->drafts, &maker->rows->arena);
    drafts_release(&maker->drafts);
}

static void prepare_metric(Maker *maker, const Groups *groups, const char *metric) {
    Derivation derivation = NOT_DERIVED;
    if (!metric_is_main(metric))
        derivation = derivation_by_vote((const Group *const *)groups->items, groups->count, metric);
    for (size_t i = 0; i < groups->count; i++)
        groups->items[i]->derivation = derivation;
    add_timelines(maker, groups, metric);
}

static void add_timelines_of_memory(Maker *maker) {
    const Groups *others = &maker->rows->others;
    Map seen = {0};
    for (size_t first = 0; first < others->count; first++) {
        const char *metric = others->items[first]->metric;
        if (others->items[first]->role != METRIC_MEMORY || !map_claim(&seen, metric))
            continue;
        Groups own = {0};
        for (size_t i = first; i < others->count; i++)
            if (others->items[i]->role == METRIC_MEMORY &&
                text_equal(others->items[i]->metric, metric))
                vec_push(&own, others->items[i]);
        add_timelines(maker, &own, metric);
        vec_release(&own);
    }
    map_release(&seen);
}

static void add_named_metric(Maker *maker, const char *metric) {
    FileRows *rows = maker->rows;
    Groups added = {0};
    for (size_t i = 0; i < rows->groups.count; i++) {
        Group *group = group_for_named_metric(rows->groups.items[i], metric, &rows->arena);
        if (group) {
            vec_push(&added, group);
            vec_push(&rows->others, group);
        }
    }
    prepare_metric(maker, &added, metric);
    vec_release(&added);
}

static void add_other_metrics(Maker *maker) {
    FileRows *rows = maker->rows;
    const Criteria *criteria = &rows->made_for;
    for (size_t i = 0; i < criteria->named.count; i++)
        add_named_metric(maker, criteria->named.items[i]);
    for (size_t i = 0; i < criteria->tables.values.count; i++)
        if (!names_include(&criteria->named, criteria->tables.values.items[i]))
            add_named_metric(maker, criteria->tables.values.items[i]);
    bool gates_memory = !criteria->named.count && !criteria->tables.values.count;
    for (size_t i = 0; i < rows->groups.count && metric_is_main(criteria->metric); i++)
        groups_for_unnamed_metrics(rows->groups.items[i], gates_memory, &rows->arena,
                                   &rows->others);
    add_timelines_of_memory(maker);
}

typedef VEC(NoiseGroup) NoiseGroups;

// Releases the list.
static NoiseModel fit_noise(NoiseGroups *groups) {
    NoiseModel model = noise_fit(groups->items, groups->count);
    vec_release(groups);
    return model;
}

typedef struct {
    NoiseGroups *groups;
    NoiseModel *models;
} VariantFits;

static void fit_variant(void *context, size_t variant) {
    const VariantFits *fits = context;
    fits->models[variant] = fit_noise(&fits->groups[variant]);
}

NoiseModel *groups_fit_noise(const Group *const *groups, size_t count, size_t variants, int jobs) {
    VariantFits fits = {mem_zeroed(variants, sizeof *fits.groups),
                        mem_to_fill(variants, sizeof *fits.models)};
    for (size_t i = 0; i < count; i++)
        vec_push(&fits.groups[groups[i]->variant], groups[i]->noise);
    parallel_for(variants, variants > SIDE_COUNT ? jobs : 1, fit_variant, &fits);
    free(fits.groups);
    return fits.models;
}

static NoiseModel fit_metric(const Groups *groups, const char *metric) {
    NoiseGroups chosen = {0};
    for (size_t i = 0; i < groups->count; i++)
        if (text_equal(groups->items[i]->metric, metric))
            vec_push(&chosen, groups->items[i]->noise);
    return fit_noise(&chosen);
}

void groups_fit_gated_metrics(const Groups *others) {
    Map models = {0};
    for (size_t i = 0; i < others->count; i++) {
        Group *group = others->items[i];
        if (group->role == METRIC_WATCHED)
            continue;
        size_t known = models.count;
        NoiseModel *model = map_object(&models, group->metric, sizeof *model);
        if (models.count > known)
            *model = fit_metric(others, group->metric);
        group_apply_noise(group, model);
    }
    map_release(&models);
}

// With timelines the latest run is CMP, and all those before it are REF.
static void match_and_pair(FileRows *rows, const FileRuns *runs) {
    MatchRules *rules = &rows->made_for.matching;
    rules->whole_kernels = criteria_want_whole_kernels(&rows->made_for);
    Pairing pairing = {runs->history.count ? runs->history.count - 2 : rules->baseline,
                       runs->history.count,
                       runs->has_reruns,
                       runs->run_file,
                       rows->made_for.conventions,
                       runs->jobs};
    MatchSource *sources = mem_zeroed(run_range_length(runs->span), sizeof *sources);
    for (size_t source = runs->span.first; source < runs->span.end; source++) {
        const Results *own = &runs->sources[source - runs->span.first];
        sources[source - runs->span.first] =
            (MatchSource){own->items, own->count, &rules->devices[pairing_side(&pairing, source)],
                          rules->versus.spec ? rules->versus.values[source] : NULL};
        for (size_t i = 0; i < own->count; i++)
            result_ref(own->items[i]);
    }
    matches_init(&rows->matches, runs->file, sources, runs->span, runs->source_count, rules);
    free(sources);
    pair_with_baseline(&rows->matches, &pairing, &rows->arena, &rows->groups);
}

FileRows *file_rows_of(const FileRuns *runs, const Criteria *criteria,
                       const atomic_bool *abandoned) {
    FileRows *rows = file_rows_ref(mem_zeroed(1, sizeof *rows));
    Maker maker = {rows, runs, .abandoned = abandoned};
    rows->made_for = *criteria;
    rows->is_partial = runs->history.is_partial;
    match_and_pair(rows, runs);
    for (size_t i = 0; i < rows->groups.count; i++)
        rows->groups.items[i]->metric = criteria->metric;
    prepare_metric(&maker, &rows->groups, criteria->metric);
    // Three variants or more have no conclusion, and NVBench's scripts know only the time.
    size_t variants = runs->history.count ? SIDE_COUNT : runs->source_count;
    if (variants == SIDE_COUNT && !criteria->conventions.only_gpu_time && !*abandoned)
        add_other_metrics(&maker);
    measure_groups(&maker, &rows->groups);
    measure_groups(&maker, &rows->others);
    if (*abandoned) {
        file_rows_unref(rows);
        return NULL;
    }
    if (variants > SIDE_COUNT)
        rows->standings = standings_of(&rows->groups, runs->jobs, &rows->arena);
    file_rows_fit_noise(rows, runs->jobs);
    groups_fit_gated_metrics(&rows->others);
    file_rows_judge(rows, criteria);
    return rows;
}

FileRows *file_rows_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                        const atomic_bool *abandoned) {
    FileRuns pair = {
        file, file, (Results[]){runs[REF], runs[CMP]}, {0, SIDE_COUNT}, .source_count = SIDE_COUNT};
    return file_rows_of(&pair, criteria, abandoned);
}

void file_runs_release(FileRuns *runs) {
    for (size_t k = 0; k < run_range_length(runs->span); k++) {
        for (size_t i = 0; i < runs->sources[k].count; i++)
            result_unref(runs->sources[k].items[i]);
        vec_release(&runs->sources[k]);
    }
}

FileRows *file_rows_ref(FileRows *rows) {
    if (rows)
        rows->references++;
    return rows;
}

void file_rows_unref(FileRows *rows) {
    if (!rows || --rows->references)
        return;
    for (size_t run = 0; run < matches_run_count(&rows->matches); run++)
        result_unref(rows->matches.runs[run]);
    matches_release(&rows->matches);
    vec_release(&rows->groups);
    vec_release(&rows->others);
    arena_release(&rows->arena);
    free(rows);
}

bool criteria_suffice(const Criteria *made_for, const Criteria *wanted) {
    if (!device_list_equal(&made_for->matching.devices[REF], &wanted->matching.devices[REF]) ||
        !device_list_equal(&made_for->matching.devices[CMP], &wanted->matching.devices[CMP]) ||
        !text_equal(made_for->matching.versus.spec, wanted->matching.versus.spec) ||
        made_for->matching.baseline != wanted->matching.baseline ||
        !text_equal(made_for->metric, wanted->metric) ||
        (made_for->without_intervals && !wanted->without_intervals))
        return false;
    if (!wanted->rule->uses_samples)
        return !made_for->rule->uses_samples; // its evidence would add warnings
    CoverageRule has = coverage_rule(&made_for->thresholds);
    CoverageRule needs = coverage_rule(&wanted->thresholds);
    return made_for->rule->uses_samples && has.nearness == needs.nearness &&
           has.rare_share == needs.rare_share && has.rare_total == needs.rare_total;
}

// In two steps, since the address of a metric's summaries is known only once the metric is cached.
PREFETCHER prefetch_ahead(const Group *group, size_t index, bool with_summaries) {
    enum { FAR = 8, NEAR = 3 };
    rows_prefetch(group, index, sizeof(Row));
    for (Side side = 0; side < SIDE_COUNT && with_summaries && index + FAR < group->row_count;
         side++) {
        __builtin_prefetch(group->rows[index + FAR].metrics[side]);
        __builtin_prefetch(group->rows[index + FAR].states[side]);
        metric_prefetch(group->rows[index + NEAR].metrics[side]);
    }
}

void file_rows_apply_noise(FileRows *rows, const NoiseModel *models) {
    NoiseModel model = {0};
    for (size_t i = 0; i < rows->groups.count; i++) {
        noise_model_adopt(&model, &models[rows->groups.items[i]->variant]);
        group_apply_noise(rows->groups.items[i], &model);
    }
    for (size_t i = 0; i < rows->others.count; i++)
        if (rows->others.items[i]->role == METRIC_WATCHED)
            group_apply_noise(rows->others.items[i], &model);
    standings_apply_noise(&rows->standings, &rows->groups, models);
}

void file_rows_fit_noise(FileRows *rows, int jobs) {
    size_t variants = rows->standings.count ? rows->matches.source_count : SIDE_COUNT;
    NoiseModel *models = groups_fit_noise((const Group *const *)rows->groups.items,
                                          rows->groups.count, variants, jobs);
    rows->standings.fit = 0;
    file_rows_apply_noise(rows, models);
    free(models);
}

static void judge_group(Group *group, const Criteria *criteria) {
    group_judge(group, tolerance_for(&criteria->tolerances, group->file, group->name));
}

typedef struct {
    const Groups *groups;
    Group *group; // one of those
    const Criteria *criteria;
    bool is_same_rule; // as the rows were last judged by
} Ruling;

static void apply_rule(void *context, Slice slice) {
    const Ruling *ruling = context;
    const Criteria *criteria = ruling->criteria;
    for (size_t r = slice.first; r < slice.end; r++) {
        Row *row = &ruling->group->rows[r];
        prefetch_ahead(ruling->group, r, !ruling->is_same_rule || criteria->rule != &rule_interval);
        if (ruling->is_same_rule)
            row_apply_rule_again(row, criteria->rule, &criteria->thresholds);
        else
            row_apply_rule(row, criteria->rule, &criteria->thresholds, NULL);
    }
}

static void judge_shown_group(void *context, size_t index) {
    Ruling ruling = *(const Ruling *)context;
    Group *group = ruling.group = ruling.groups->items[index];
    judge_group(group, ruling.criteria);
    parallel_slices(group->row_count, group->jobs, apply_rule, &ruling);
}

// A tuning search has thousands of short groups, which the threads share instead of their rows.
void file_rows_judge(FileRows *rows, const Criteria *criteria) {
    Ruling ruling = {&rows->groups, NULL, criteria, rows->judged_by == criteria->rule};
    bool is_search = rows->standings.count && matches_are_search(&rows->matches);
    int jobs = is_search ? rows->groups.items[0]->jobs : 1;
    rows->judged_by = criteria->rule;
    for (size_t g = 0; g < rows->others.count; g++)
        judge_group(rows->others.items[g], criteria);
    parallel_for(rows->groups.count, jobs, judge_shown_group, &ruling);
    standings_judge(&rows->standings, jobs);
}
