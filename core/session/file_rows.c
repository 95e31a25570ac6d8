#include "core/session/file_rows.h"

#include "core/base/text.h"
#include "core/judge/derivation.h"
#include "core/judge/evidence.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"
#include "core/judge/noise.h"
#include "core/judge/other_metrics.h"

static void gather_evidence(FileRows *rows, Row *row, Samples *samples) {
    const Criteria *criteria = &rows->made_for;
    bool needs_all = criteria->rule->uses_samples && row->group->role == METRIC_SHOWN;
    evidence_gather(row, samples, coverage_rule(&criteria->thresholds),
                    needs_all ? GATHER_NEEDED : GATHER_SPREADS);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char **problem = &row->evidence.sides[side].problem;
        if (*problem)
            *problem = arena_string(&rows->arena, *problem);
    }
}

// The evidence comes first, so that it tells of only the sidecars that the rule needs. The noise
// model reads those of every run, and may find more damage.
static void measure(FileRows *rows, Row *row) {
    const Criteria *criteria = &rows->made_for;
    row_measure(row, row->group->metric, &rows->arena);
    row->judgement.failure = row_find_failure(row);
    bool needs_interval = !criteria->without_intervals || runs_decide(row);
    if (!needs_interval && !criteria->rule->uses_samples)
        return;
    Samples samples;
    samples_init(&samples, row);
    if (!rows->is_partial) // a history's first rows must be quick
        gather_evidence(rows, row, &samples);
    if (needs_interval)
        row_measure_noise(row, &samples, &rows->arena);
    if (row->damage && !row->evidence.has_problem) {
        row->evidence.has_problem = true;
        row->evidence.sides[CMP].problem = row->damage;
    }
    samples_release(&samples);
}

typedef struct {
    FileRows *rows;
    const FileRuns *runs;
    const atomic_bool *abandoned;
    Drafts drafts;
} Maker;

static void measure_groups(Maker *maker, const Groups *groups) {
    for (size_t g = 0; g < groups->count; g++) {
        Group *group = groups->items[g];
        group_prepare_noise(group, &maker->rows->arena);
        for (size_t i = 0; i < group->row_count && !*maker->abandoned; i++)
            measure(maker->rows, &group->rows[i]);
    }
}

static void measure_draft(void *context, size_t index) {
    const Maker *maker = context;
    if (!*maker->abandoned)
        drafts_measure(&maker->drafts, index);
}

// The groups are all of one metric.
static void prepare_metric(Maker *maker, const Groups *groups, const char *metric) {
    Derivation derivation = NOT_DERIVED;
    if (!metric_is_main(metric))
        derivation = derivation_by_vote((const Group *const *)groups->items, groups->count, metric);
    for (size_t i = 0; i < groups->count; i++)
        groups->items[i]->derivation = derivation;
    if (!maker->runs->history.count || !groups->count)
        return;
    maker->drafts = drafts_new(groups, &maker->runs->history, metric, &maker->rows->arena);
    parallel_for(maker->drafts.list.count, maker->runs->jobs, measure_draft, maker);
    if (!*maker->abandoned)
        drafts_finish(&maker->drafts, &maker->rows->arena);
    drafts_release(&maker->drafts);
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
    for (size_t i = 0; i < criteria->values.count; i++)
        if (!metric_names_include(&criteria->named, criteria->values.names[i]))
            add_named_metric(maker, criteria->values.names[i]);
    bool gates_memory = !criteria->named.count && !criteria->values.count;
    for (size_t i = 0; i < rows->groups.count && metric_is_main(criteria->metric); i++)
        groups_for_unnamed_metrics(rows->groups.items[i], gates_memory, &rows->arena,
                                   &rows->others);
}

NoiseModel groups_fit_noise(const Group *const *groups, size_t count, size_t variant,
                            const char *metric) {
    VEC(NoiseGroup) chosen = {0};
    for (size_t i = 0; i < count; i++)
        if ((variant == SIZE_MAX || groups[i]->variant == variant) &&
            (!metric || text_equal(groups[i]->metric, metric)))
            vec_push(&chosen, groups[i]->noise);
    NoiseModel model = noise_fit(chosen.items, chosen.count);
    vec_release(&chosen);
    return model;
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
            *model = groups_fit_noise((const Group *const *)others->items, others->count, CMP,
                                      group->metric);
        group_apply_noise(group, model);
    }
    map_release(&models);
}

// With timelines the latest run is CMP, and all those before it are REF.
static void match_and_pair(FileRows *rows, const FileRuns *runs) {
    MatchRules *rules = &rows->made_for.matching;
    rules->whole_kernels = criteria_want_whole_kernels(&rows->made_for);
    Pairing pairing = {runs->history.count ? runs->history.count - 2 : rules->baseline,
                       runs->history.count, runs->run_file, rows->made_for.conventions};
    MatchSource *sources = mem_zeroed(runs->source_count, sizeof *sources);
    for (size_t source = 0; source < runs->source_count; source++) {
        const Results *own = &runs->sources[source];
        sources[source] =
            (MatchSource){own->items, own->count, &rules->devices[pairing_side(&pairing, source)],
                          rules->versus.spec ? rules->versus.values[source] : NULL};
        for (size_t i = 0; i < own->count; i++)
            result_ref(own->items[i]);
    }
    matches_init(&rows->matches, runs->file, sources, runs->source_count, rules);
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
    NoiseModel model = groups_fit_noise((const Group *const *)rows->groups.items,
                                        rows->groups.count, SIZE_MAX, NULL);
    for (size_t variant = 0; variant < variants; variant++)
        file_rows_apply_noise(rows, variant, &model);
    groups_fit_gated_metrics(&rows->others);
    file_rows_judge(rows, criteria);
    return rows;
}

FileRows *file_rows_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                        const atomic_bool *abandoned) {
    FileRuns pair = {file, file, (Results[]){runs[REF], runs[CMP]}, .source_count = SIDE_COUNT};
    return file_rows_of(&pair, criteria, abandoned);
}

FileRows *file_rows_ref(FileRows *rows) {
    if (rows)
        rows->references++;
    return rows;
}

void file_rows_unref(FileRows *rows) {
    if (!rows || --rows->references)
        return;
    for (size_t run = 0; run < rows->matches.first_runs[rows->matches.source_count]; run++)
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

void file_rows_apply_noise(FileRows *rows, size_t variant, NoiseModel *model) {
    for (size_t i = 0; i < rows->groups.count; i++)
        if (rows->groups.items[i]->variant == variant)
            group_apply_noise(rows->groups.items[i], model);
    for (size_t i = 0; i < rows->others.count && variant == CMP; i++)
        if (rows->others.items[i]->role == METRIC_WATCHED)
            group_apply_noise(rows->others.items[i], model);
}

static void judge_group(Group *group, const Criteria *criteria) {
    group_judge(group, tolerance_for(&criteria->tolerances, group->file, group->name));
}

void file_rows_judge(FileRows *rows, const Criteria *criteria) {
    bool is_same_rule = rows->judged_by == criteria->rule;
    rows->judged_by = criteria->rule;
    for (size_t g = 0; g < rows->others.count; g++)
        judge_group(rows->others.items[g], criteria);
    for (size_t g = 0; g < rows->groups.count; g++) {
        Group *group = rows->groups.items[g];
        judge_group(group, criteria);
        for (size_t r = 0; r < group->row_count; r++) {
            Row *row = &group->rows[r];
            prefetch_ahead(group, r, !is_same_rule || criteria->rule != &rule_interval);
            if (is_same_rule)
                row_apply_rule_again(row, criteria->rule, &criteria->thresholds);
            else
                row_apply_rule(row, criteria->rule, &criteria->thresholds, NULL);
        }
    }
}
