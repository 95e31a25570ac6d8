#include "core/judge/file_rows.h"

#include "core/base/text.h"
#include "core/judge/derivation.h"
#include "core/judge/evidence.h"
#include "core/judge/exact_changes.h"
#include "core/judge/failure.h"
#include "core/judge/measure.h"
#include "core/judge/noise.h"
#include "core/kernels/totals.h"

static void gather_evidence(FileRows *rows, Row *row, Samples *samples) {
    evidence_gather(row, samples, coverage_rule(&rows->made_for.thresholds), GATHER_NEEDED);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char **problem = &row->evidence.sides[side].problem;
        if (*problem)
            *problem = arena_string(&rows->arena, *problem);
    }
}

// The evidence comes first, so that it tells of only the sidecars that the robust rule needs. With
// repeated runs that rule needs none, and it is the noise model that finds a damaged one.
static void measure(FileRows *rows, Row *row) {
    const Criteria *criteria = &rows->made_for;
    row_measure(row, criteria->metric, &rows->arena);
    row->failure = row_find_failure(row);
    if (metric_is_main(criteria->metric) && !criteria->conventions.only_gpu_time)
        row_find_exact_changes(row, &rows->arena);
    bool needs_interval = !criteria->without_intervals || runs_decide(row);
    if (!needs_interval && !criteria->rule->uses_samples)
        return;
    Samples samples;
    samples_init(&samples, row);
    if (criteria->rule->uses_samples && !rows->is_partial) // a history's first rows must be quick
        gather_evidence(rows, row, &samples);
    if (needs_interval)
        row_measure_noise(row, &samples, &rows->arena);
    if (criteria->rule->uses_samples && runs_decide(row) && row->damage &&
        !row->evidence.has_problem) {
        row->evidence.has_problem = true;
        row->evidence.sides[CMP].problem = row->damage;
    }
    samples_release(&samples);
}

static void fit_own_noise(FileRows *rows) {
    NoiseGroup *groups = mem_zeroed(rows->groups.count, sizeof *groups);
    for (size_t i = 0; i < rows->groups.count; i++)
        groups[i] = rows->groups.items[i]->noise;
    NoiseModel model = noise_fit(groups, rows->groups.count);
    for (size_t i = 0; i < rows->groups.count; i++)
        group_apply_noise(rows->groups.items[i], &model);
    free(groups);
}

static void vote_on_metric(FileRows *rows) {
    if (metric_is_main(rows->made_for.metric))
        return;
    Derivation derivation = derivation_by_vote((const Group *const *)rows->groups.items,
                                               rows->groups.count, rows->made_for.metric);
    for (size_t i = 0; i < rows->groups.count; i++)
        rows->groups.items[i]->derivation = derivation;
}

static void match_and_pair(FileRows *rows, const char *file, const Results *runs) {
    MatchRules *rules = &rows->made_for.matching;
    rules->whole_kernels = metric_is_kernel_total(rows->made_for.metric);
    Conventions conventions = rows->made_for.conventions;
    MatchSource sources[MOST_VARIANTS];
    for (size_t source = 0; source < match_source_count(rules); source++) {
        sources[source] = (MatchSource){runs[source].items, runs[source].count,
                                        &rules->devices[source == rules->baseline ? REF : CMP],
                                        rules->versus.values[source]};
        for (size_t i = 0; i < runs[source].count; i++)
            result_ref(runs[source].items[i]);
    }
    matches_init(&rows->matches, file, sources, match_source_count(rules), rules);
    if (rules->variant_count)
        pair_with_baseline(&rows->matches, rules->baseline, conventions, &rows->arena,
                           &rows->groups);
    else
        pair_sources(&rows->matches, (size_t[]){REF, CMP}, conventions, &rows->arena,
                     &rows->groups);
}

static FileRows *measure_and_judge(FileRows *rows, const atomic_bool *abandoned) {
    for (size_t g = 0; g < rows->groups.count; g++) {
        Group *group = rows->groups.items[g];
        group_prepare_noise(group, &rows->arena);
        for (Row *row = group->rows; row < group->rows + group->row_count; row++) {
            if (*abandoned) {
                file_rows_unref(rows);
                return NULL;
            }
            measure(rows, row);
        }
    }
    fit_own_noise(rows);
    file_rows_judge(rows, &rows->made_for);
    return rows;
}

FileRows *file_rows_new(const char *file, const Results *runs, const Criteria *criteria,
                        const atomic_bool *abandoned) {
    FileRows *rows = file_rows_ref(mem_zeroed(1, sizeof *rows));
    rows->made_for = *criteria;
    match_and_pair(rows, file, runs);
    vote_on_metric(rows);
    return measure_and_judge(rows, abandoned);
}

FileRows *file_rows_of_history(const char *file, const HistoryRuns *runs, const Criteria *criteria,
                               const atomic_bool *abandoned) {
    FileRows *rows = file_rows_ref(mem_zeroed(1, sizeof *rows));
    rows->made_for = *criteria;
    rows->made_for.matching.whole_kernels = metric_is_kernel_total(criteria->metric);
    rows->is_partial = runs->is_partial;
    MatchSource *sources = mem_zeroed(runs->count, sizeof *sources);
    for (size_t run = 0; run < runs->count; run++) {
        sources[run] =
            (MatchSource){runs->runs[run].items, runs->runs[run].count,
                          &criteria->matching.devices[run + 1 < runs->count ? REF : CMP], NULL};
        for (size_t i = 0; i < runs->runs[run].count; i++)
            result_ref(runs->runs[run].items[i]);
    }
    matches_init(&rows->matches, file, sources, runs->count, &rows->made_for.matching);
    free(sources);
    if (runs->count > 1)
        pair_latest(&rows->matches, &rows->arena, &rows->groups);
    vote_on_metric(rows);
    if (timelines_add(&rows->groups, runs, criteria->metric, &rows->arena, abandoned))
        return measure_and_judge(rows, abandoned);
    file_rows_unref(rows);
    return NULL;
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
    arena_release(&rows->arena);
    free(rows);
}

LoadRules criteria_load_rules(const Criteria *criteria) {
    ValueColumns values = criteria->values;
    values.renames = criteria->matching.renames;
    values.directions = criteria->directions;
    return (LoadRules){.only_paired = criteria->only_paired_files,
                       .renames = criteria->matching.renames,
                       .directions = criteria->directions,
                       .reading = {values, criteria->conventions.only_gpu_time}};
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
        return true;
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
        if (group_variant(rows->groups.items[i]) == variant)
            group_apply_noise(rows->groups.items[i], model);
}

void file_rows_judge(FileRows *rows, const Criteria *criteria) {
    bool is_same_rule = rows->judged_by == criteria->rule;
    rows->judged_by = criteria->rule;
    for (size_t g = 0; g < rows->groups.count; g++) {
        Group *group = rows->groups.items[g];
        group_apply_tolerance(group, tolerance_for(&criteria->tolerances, group),
                              criteria->tolerances.gpu_time);
        for (size_t r = 0; r < group->row_count; r++) {
            Row *row = &group->rows[r];
            prefetch_ahead(group, r, !is_same_rule || !criteria->rule->uses_samples);
            row->evidence.is_unused = !criteria->rule->uses_samples;
            if (is_same_rule)
                row_judge_again(row, &criteria->thresholds);
            else
                row_judge(row, criteria->rule, &criteria->thresholds, NULL);
        }
    }
}
