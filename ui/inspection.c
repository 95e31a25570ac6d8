#include "ui/inspection.h"

#include "core/judge/evidence.h"
#include "core/judge/noise.h"
#include "core/stats/distribution.h"

#include <poll.h>

static void judge_by_each_rule(Inspection *inspection, const Criteria *criteria) {
    for (int i = 0; i < RULE_COUNT; i++) {
        row_apply_rule(&inspection->row, rule_at(i), &criteria->thresholds,
                       &inspection->by_rule[i].checks);
        inspection->by_rule[i].verdict = inspection->row.verdict;
    }
    row_apply_rule(&inspection->row, criteria->rule, &criteria->thresholds, &inspection->checks);
}

static bool inspection_is_of(const Inspection *inspection, const Row *row) {
    const Row *own = &inspection->row;
    return own->group == row->group && own->states[REF] == row->states[REF] &&
           own->states[CMP] == row->states[CMP];
}

// The intervals change as the noise is fitted to more and more files.
static bool has_interval_of(const Inspection *inspection, const Row *row) {
    Interval own = inspection->row.judgement.change;
    return bits_of(own.low) == bits_of(row->judgement.change.low) &&
           bits_of(own.high) == bits_of(row->judgement.change.high);
}

// Locates the row's samples, but reads none yet.
static void inspection_start(Inspection *inspection, const Row *row) {
    inspection_release(inspection);
    inspection->row = *row;
    samples_init(&inspection->samples, row);
}

static void inspection_make_pending(Inspection *inspection, const Row *row,
                                    const Criteria *criteria) {
    if (!inspection->is_pending || !inspection_is_of(inspection, row))
        inspection_release(inspection);
    inspection->row = *row;
    inspection->is_pending = true;
    judge_by_each_rule(inspection, criteria);
}

void inspection_update(Inspection *inspection, const Row *row, const Criteria *criteria) {
    if (!inspection_is_of(inspection, row) || inspection->is_pending)
        inspection_start(inspection, row);
    else if (inspection->is_current && has_interval_of(inspection, row))
        return;
    inspection->row = *row;
    inspection->is_current = true;
    Samples *samples = &inspection->samples;
    for (Scale scale = 0; scale < SCALE_COUNT; scale++) {
        samples_load_both(samples, scale);
        inspection->ticks[scale] = timer_tick(samples->sorted[scale]);
    }
    inspection->evidence = mem_resize(inspection->evidence, 1, sizeof(Evidence));
    evidence_gather(&inspection->row, inspection->evidence, samples,
                    coverage_rule(&criteria->thresholds), GATHER_EVERYTHING);
    judge_by_each_rule(inspection, criteria);
    for (Side side = 0; side < SIDE_COUNT; side++)
        inspection->symptoms[side] = symptoms_find(samples, side, inspection->ticks[SCALE_TIME]);
}

void inspection_release(Inspection *inspection) {
    if (!inspection->is_pending)
        samples_release(&inspection->samples);
    free(inspection->evidence);
    *inspection = (Inspection){0};
}

static bool side_contradicts(const Inspection *inspection, const Row *row, Side side) {
    const Sidecar *sidecar = &inspection->samples.sides[side].sidecars[SAMPLE_TIMES];
    const Distribution *times = &inspection->samples.sorted[SCALE_TIME][side];
    if (!sidecar->path || row->evidence->sides[side].states[SAMPLE_TIMES] != SAMPLES_PRESENT)
        return false;
    if (sidecar->state != SAMPLES_PRESENT)
        return true;
    double shown = row->judgement.centers[side];
    double center = row_as_judged(row, (Interval){shown, shown, shown}).center;
    return times->count && !runs_decide(row) &&
           level_is_outside(center, times->values[0], times->values[times->count - 1]);
}

// The judgement is not worked out again, so its centres are checked against the samples.
bool inspection_contradicts(const Inspection *inspection, const Row *row) {
    return inspection->row.verdict.reason != row->verdict.reason ||
           (!row->damage &&
            (side_contradicts(inspection, row, REF) || side_contradicts(inspection, row, CMP)));
}

bool inspection_is_one_sided(const Inspection *inspection) {
    return inspection->row.states[REF] == inspection->row.states[CMP];
}

Unit inspection_unit(const Inspection *inspection) {
    return row_is_derived(&inspection->row) ? UNIT_SECONDS : row_metric(&inspection->row)->unit;
}

bool inspection_has_samples(const Inspection *inspection, Scale scale) {
    const Distribution *sides = inspection->samples.sorted[scale];
    return sides[REF].count || sides[CMP].count;
}

// The legend names a median or a mean, and the judgement's centre is neither.
static Interval rule_spread(const Inspection *inspection, Side side) {
    const Verdict *verdict = &inspection->row.verdict;
    int robust = 0;
    while (rule_at(robust) != &rule_robust)
        robust++;
    Interval spread = inspection->by_rule[robust].verdict.sides[side].interval;
    return verdict->rule == &rule_interval && !isnan(spread.center) ? spread
                                                                    : verdict->sides[side].interval;
}

// The interval to draw under a histogram: the rule's own if it has one, or else one estimated from
// the samples or the summaries.
static Interval shown_interval(const Inspection *inspection, Scale scale, Side side) {
    const Row *row = &inspection->row;
    const Distribution *samples = &inspection->samples.sorted[scale][side];
    Interval interval = row_as_judged(row, rule_spread(inspection, side));
    if (samples->count &&
        (scale == SCALE_CYCLES || !interval_is_valid(interval) || runs_decide(row)))
        return estimate_by_samples(samples).interval;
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
              !runs_decide(&inspection->row))),
        inspection->ticks[style.scale],
        style,
        inspection_unit(inspection),
        inspection->samples.sides,
        inspection->is_pending,
        inspection_is_one_sided(inspection),
    };
}

// A row with more samples, on both sides together, is read by the worker. This many take about 3
// ms.
enum { MOST_SAMPLES_AT_ONCE = 50000 };

typedef struct {
    Task task;
    RowsRef *rows; // owned reference, which keeps alive what `row` points to
    Row row;
    Criteria criteria;
    Inspection inspection;
} InspectTask;

static void load_times(void *samples, size_t side) {
    samples_load(samples, SCALE_TIME, (Side)side);
}

// The worker's first stage. The times are enough to draw the histograms, so they are read first.
static void read_times(Task *task) {
    InspectTask *inspect = (InspectTask *)task;
    Inspection *inspection = &inspect->inspection;
    inspection_start(inspection, &inspect->row);
    parallel_for(SIDE_COUNT, SIDE_COUNT, load_times, &inspection->samples);
    inspection->ticks[SCALE_TIME] = timer_tick(inspection->samples.sorted[SCALE_TIME]);
}

static void read_the_rest(Task *task) {
    InspectTask *inspect = (InspectTask *)task;
    inspection_update(&inspect->inspection, &inspect->row, &inspect->criteria);
}

static void discard(Task *task) {
    InspectTask *inspect = (InspectTask *)task;
    inspection_release(&inspect->inspection);
    rows_unref(inspect->rows);
    free(task);
}

static bool has_many_samples(const Row *row) {
    double count = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        count += metric_source(row->metrics[side], SAMPLE_TIMES) ? row_sample_count(row, side) : 0;
    return count > MOST_SAMPLES_AT_ONCE;
}

// The worker takes one row at a time, so rows that the cursor merely passes over are never read.
// Returns false if no thread could be started.
static bool start_worker(Inspector *inspector, RowsRef *rows, const Row *row,
                         const Criteria *criteria) {
    Error no_thread;
    if (!inspector->pool && !(inspector->pool = pool_new(1, &no_thread)))
        return false;
    if (!inspector->is_busy) {
        InspectTask *inspect = mem_zeroed(1, sizeof *inspect);
        *inspect = (InspectTask){
            {.run = read_times, .discard = discard}, rows_ref(rows), *row, .criteria = *criteria};
        pool_submit(inspector->pool, &inspect->task, false);
        inspector->is_busy = true;
        inspector->is_outdated = false;
    }
    return true;
}

void inspector_select(Inspector *inspector, RowsRef *rows, const Row *row,
                      const Criteria *criteria) {
    Inspection *inspection = &inspector->inspection;
    bool has_samples = inspection_is_of(inspection, row) && !inspection->is_pending;
    if (!has_samples && has_many_samples(row) && start_worker(inspector, rows, row, criteria))
        inspection_make_pending(inspection, row, criteria);
    else
        inspection_update(inspection, row, criteria);
    RowsRef *previous = inspector->rows;
    inspector->rows = rows_ref(rows);
    rows_unref(previous);
}

void inspector_rejudge(Inspector *inspector) {
    inspector->inspection.is_current = false;
    inspector->is_outdated = true;
}

int inspector_fd(const Inspector *inspector) {
    return inspector->is_busy ? pool_fd(inspector->pool) : -1;
}

// Lets the pending inspection borrow the times. The worker's second stage reads them too, but
// neither changes nor frees them.
static void share_times(Inspection *pending, const Inspection *owner) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        pending->samples.sorted[SCALE_TIME][side] = owner->samples.sorted[SCALE_TIME][side];
    pending->ticks[SCALE_TIME] = owner->ticks[SCALE_TIME];
}

bool inspector_collect(Inspector *inspector) {
    InspectTask *done = inspector->is_busy ? (InspectTask *)pool_take(inspector->pool) : NULL;
    if (!done)
        return false;
    Inspection *own = &inspector->inspection;
    bool is_wanted = own->is_pending && inspection_is_of(own, &done->row);
    if (is_wanted && done->task.run == read_times) {
        share_times(own, &done->inspection);
        done->task.run = read_the_rest;
        pool_submit(inspector->pool, &done->task, false);
        return true;
    }
    inspector->is_busy = false;
    if (is_wanted) {
        *own = done->inspection;
        own->is_current = !inspector->is_outdated;
        done->inspection = (Inspection){0};
    }
    discard(&done->task);
    return true;
}

void inspector_wait(Inspector *inspector) {
    while (inspector->is_busy && poll(&(struct pollfd){inspector_fd(inspector), POLLIN, 0}, 1, -1))
        inspector_collect(inspector);
}

void inspector_release(Inspector *inspector) {
    pool_free(inspector->pool);
    inspection_release(&inspector->inspection);
    rows_unref(inspector->rows);
}
