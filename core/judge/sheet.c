#include "core/judge/sheet.h"

#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/judge/measure.h"

static void gather(Sheet *sheet, Row *row) {
    Samples samples;
    samples_init(&samples, row);
    evidence_gather(row, &samples, coverage_rule(&sheet->built_for.thresholds), GATHER_NEEDED);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const char **problem = &row->evidence.sides[side].problem;
        if (*problem)
            *problem = arena_string(&sheet->matches.arena, *problem);
    }
    samples_release(&samples);
}

Sheet *sheet_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                 const atomic_bool *abandoned) {
    Sheet *sheet = mem_zeroed(1, sizeof *sheet);
    sheet->built_for = *criteria;
    sheet->judged_by = criteria->rule;
    bool is_lone = runs[REF].count && runs[CMP].count && runs[REF].items[0] == runs[CMP].items[0];
    for (Side side = is_lone ? CMP : REF; side < SIDE_COUNT; side++)
        run_union_init(&sheet->sides[side], runs[side].items, runs[side].count);
    const RunUnion sides[] = {sheet->sides[is_lone ? CMP : REF], sheet->sides[CMP]};
    const Result *results[] = {sides[REF].result, sides[CMP].result};
    matches_init(&sheet->matches, file, results, &criteria->matching);
    for (size_t g = 0; g < sheet->matches.groups.count; g++) {
        Group *group = sheet->matches.groups.items[g];
        for (size_t r = 0; r < group->row_count; r++) {
            if (*abandoned) {
                sheet_free(sheet);
                return NULL;
            }
            row_measure(&group->rows[r], sides, criteria->metric, &sheet->matches.arena);
            if (criteria->rule->uses_samples)
                gather(sheet, &group->rows[r]);
            row_judge(&group->rows[r], criteria->rule, &criteria->thresholds, NULL);
        }
    }
    return sheet;
}

void sheet_free(Sheet *sheet) {
    if (!sheet)
        return;
    matches_release(&sheet->matches);
    for (Side side = 0; side < SIDE_COUNT; side++)
        run_union_release(&sheet->sides[side]);
    free(sheet);
}

bool criteria_serve(const Criteria *built_for, const Criteria *wanted) {
    if (!device_list_equal(&built_for->matching.devices[REF], &wanted->matching.devices[REF]) ||
        !device_list_equal(&built_for->matching.devices[CMP], &wanted->matching.devices[CMP]) ||
        !text_equal(built_for->matching.versus.spec, wanted->matching.versus.spec) ||
        !text_equal(built_for->metric, wanted->metric))
        return false;
    if (!wanted->rule->uses_samples)
        return true;
    CoverageRule has = coverage_rule(&built_for->thresholds);
    CoverageRule needs = coverage_rule(&wanted->thresholds);
    return built_for->rule->uses_samples && has.nearness == needs.nearness &&
           has.rare_share == needs.rare_share && has.rare_total == needs.rare_total;
}

// In two steps, since the summaries can be sent for only once their metric has come.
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

void sheet_judge(Sheet *sheet, const Criteria *criteria) {
    bool is_same_rule = sheet->judged_by == criteria->rule;
    sheet->judged_by = criteria->rule;
    for (size_t g = 0; g < sheet->matches.groups.count; g++) {
        Group *group = sheet->matches.groups.items[g];
        for (size_t r = 0; r < group->row_count; r++) {
            prefetch_ahead(group, r, !is_same_rule || !criteria->rule->uses_samples);
            group->rows[r].evidence.is_set_aside = !criteria->rule->uses_samples;
            if (is_same_rule)
                row_judge_again(&group->rows[r], &criteria->thresholds);
            else
                row_judge(&group->rows[r], criteria->rule, &criteria->thresholds, NULL);
        }
    }
}
