#include "ui/inspection.h"

#include "core/judge/estimate.h"
#include "core/judge/tick.h"

static void judge_by_each_rule(Inspection *inspection, const Criteria *criteria) {
    for (int i = 0; i < RULE_COUNT; i++) {
        row_judge(&inspection->row, rule_at(i), &criteria->thresholds,
                  &inspection->by_rule[i].checks);
        inspection->by_rule[i].verdict = inspection->row.verdict;
    }
    row_judge(&inspection->row, criteria->rule, &criteria->thresholds, &inspection->checks);
}

bool inspection_is_of(const Inspection *inspection, const Row *row) {
    const Row *own = &inspection->row;
    return own->group == row->group && own->states[REF] == row->states[REF] &&
           own->states[CMP] == row->states[CMP];
}

void inspection_start(Inspection *inspection, const Row *row) {
    inspection_release(inspection);
    inspection->row = *row;
    samples_init(&inspection->samples, row);
}

void inspection_await(Inspection *inspection, const Row *row, const Criteria *criteria) {
    if (!inspection->is_pending || !inspection_is_of(inspection, row))
        inspection_release(inspection);
    inspection->row = *row;
    inspection->is_pending = true;
    judge_by_each_rule(inspection, criteria);
}

void inspection_update(Inspection *inspection, const Row *row, const Criteria *criteria) {
    if (!inspection_is_of(inspection, row) || inspection->is_pending)
        inspection_start(inspection, row);
    else if (inspection->is_current)
        return;
    inspection->row = *row;
    inspection->is_current = true;
    Samples *samples = &inspection->samples;
    for (Scale scale = 0; scale < SCALE_COUNT; scale++) {
        samples_load_both(samples, scale);
        inspection->ticks[scale] = timer_tick(samples->sorted[scale]);
    }
    evidence_gather(&inspection->row, samples, coverage_rule(&criteria->thresholds),
                    GATHER_EVERYTHING);
    judge_by_each_rule(inspection, criteria);
    for (Side side = 0; side < SIDE_COUNT; side++)
        inspection->symptoms[side] = symptoms_find(samples, side, inspection->ticks[SCALE_TIME]);
}

void inspection_release(Inspection *inspection) {
    if (!inspection->is_pending)
        samples_release(&inspection->samples);
    *inspection = (Inspection){0};
}

bool inspection_is_one_sided(const Inspection *inspection) {
    return inspection->row.states[REF] == inspection->row.states[CMP];
}

Unit inspection_unit(const Inspection *inspection) {
    return inspection->row.amount != 0 ? UNIT_SECONDS : row_metric(&inspection->row)->unit;
}

bool inspection_has_samples(const Inspection *inspection, Scale scale) {
    const Distribution *sides = inspection->samples.sorted[scale];
    return sides[REF].count || sides[CMP].count;
}

// The rule's own interval where it has one; otherwise the nearest thing to it.
static Interval shown_interval(const Inspection *inspection, Scale scale, Side side) {
    const Row *row = &inspection->row;
    const Distribution *samples = &inspection->samples.sorted[scale][side];
    Interval interval = row_inverted(row, row->verdict.sides[side].interval);
    if (samples->count &&
        (scale == SCALE_CYCLES || !interval_is_valid(interval) || runs_decide(row->runs)))
        return distribution_estimate(samples).interval;
    Interval by_mean = estimate_by_mean(row->metrics[side]).interval;
    if (!interval_is_valid(interval) && interval_is_valid(by_mean))
        interval = by_mean;
    return scale == SCALE_TIME
               ? interval
               : interval_scaled(interval, metric_stat(row->metrics[side], STAT_CLOCK));
}

Histogram inspection_histogram(const Inspection *inspection, HistogramStyle style) {
    const Estimate *sides = inspection->row.verdict.sides;
    if (!inspection_has_samples(inspection, style.scale))
        style.scale = SCALE_TIME; // cycles need both sidecars
    return (Histogram){
        inspection->samples.sorted[style.scale],
        {shown_interval(inspection, style.scale, REF),
         shown_interval(inspection, style.scale, CMP)},
        !sides[REF].is_median && !sides[CMP].is_median &&
            (!inspection_has_samples(inspection, style.scale) ||
             (style.scale == SCALE_TIME && interval_is_valid(sides[CMP].interval) &&
              !runs_decide(inspection->row.runs))),
        inspection->ticks[style.scale],
        style,
        inspection_unit(inspection),
        inspection->samples.sides,
        inspection->is_pending,
        inspection_is_one_sided(inspection),
    };
}
