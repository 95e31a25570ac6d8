#include "core/judge/file_rows.h"

#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/judge/measure.h"

static void gather_evidence(FileRows *rows, Row *row) {
    Samples samples;
    samples_init(&samples, row);
    evidence_gather(row, &samples, coverage_rule(&rows->made_for.thresholds), GATHER_NEEDED);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char **problem = &row->evidence.sides[side].problem;
        if (*problem)
            *problem = arena_string(&rows->arena, *problem);
    }
    samples_release(&samples);
}

static void match_and_pair(FileRows *rows, const char *file, const Results runs[SIDE_COUNT]) {
    const MatchRules *rules = &rows->made_for.matching;
    MatchSource sources[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sources[side] = (MatchSource){runs[side].items, runs[side].count, &rules->devices[side],
                                      rules->versus.values[side]};
        for (size_t i = 0; i < runs[side].count; i++)
            result_ref(runs[side].items[i]);
    }
    matches_init(&rows->matches, file, sources, SIDE_COUNT, rules);
    pair_sources(&rows->matches, (size_t[]){REF, CMP}, rows->made_for.conventions, &rows->arena,
                 &rows->groups);
}

FileRows *file_rows_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                        const atomic_bool *abandoned) {
    FileRows *rows = file_rows_ref(mem_zeroed(1, sizeof *rows));
    rows->made_for = *criteria;
    rows->judged_by = criteria->rule;
    match_and_pair(rows, file, runs);
    for (size_t g = 0; g < rows->groups.count; g++) {
        Group *group = rows->groups.items[g];
        for (Row *row = group->rows; row < group->rows + group->row_count; row++) {
            if (*abandoned) {
                file_rows_unref(rows);
                return NULL;
            }
            row_measure(row, criteria->metric, &rows->arena);
            if (criteria->rule->uses_samples)
                gather_evidence(rows, row);
            row_judge(row, criteria->rule, &criteria->thresholds, NULL);
        }
    }
    return rows;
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

bool criteria_suffice(const Criteria *made_for, const Criteria *wanted) {
    if (!device_list_equal(&made_for->matching.devices[REF], &wanted->matching.devices[REF]) ||
        !device_list_equal(&made_for->matching.devices[CMP], &wanted->matching.devices[CMP]) ||
        !text_equal(made_for->matching.versus.spec, wanted->matching.versus.spec) ||
        !text_equal(made_for->metric, wanted->metric))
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

void file_rows_judge(FileRows *rows, const Criteria *criteria) {
    bool is_same_rule = rows->judged_by == criteria->rule;
    rows->judged_by = criteria->rule;
    for (size_t g = 0; g < rows->groups.count; g++) {
        Group *group = rows->groups.items[g];
        for (size_t r = 0; r < group->row_count; r++) {
            prefetch_ahead(group, r, !is_same_rule || !criteria->rule->uses_samples);
            group->rows[r].evidence.is_unused = !criteria->rule->uses_samples;
            if (is_same_rule)
                row_judge_again(&group->rows[r], &criteria->thresholds);
            else
                row_judge(&group->rows[r], criteria->rule, &criteria->thresholds, NULL);
        }
    }
}
