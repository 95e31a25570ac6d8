#include "core/findings/drift.h"

#include "core/findings/observation.h"

#include <math.h>

static const double GPU_DRIFT = 0.0025, UNCLOCKED_DRIFT = 0.005, HOST_DRIFT = 0.015;

static double drift_of_one_run(const Group *group) {
    if (group_device_id(group, CMP) == NO_DEVICE)
        return HOST_DRIFT;
    for (size_t i = 0; i < group->row_count; i++)
        if (metric_has(group->rows[i].metrics[REF], STAT_CLOCK) &&
            metric_has(group->rows[i].metrics[CMP], STAT_CLOCK))
            return GPU_DRIFT;
    return UNCLOCKED_DRIFT;
}

// NULL unless the runs decide a row.
static const RowRuns *first_runs(const Group *group) {
    for (size_t i = 0; i < group->row_count; i++)
        if (runs_decide(group->rows[i].runs))
            return group->rows[i].runs;
    return NULL;
}

double group_least_drift(const Group *group) {
    const RowRuns *runs = first_runs(group);
    double count =
        runs ? lesser((double)runs->sides[REF].usable, (double)runs->sides[CMP].usable) : 1;
    return greater(drift_of_one_run(group) / sqrt(count), GPU_DRIFT);
}

// How far one run lies from the others, on average over the rows that were in every run.
static double offset_of_run(const Group *group, Side side, size_t run, size_t count) {
    double sum = 0, rows = 0;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        const SideRuns *runs = runs_decide(row->runs) ? &row->runs->sides[side] : NULL;
        if (runs && runs->count == count && runs->usable == count) {
            sum += clamp(runs->items[run].center / runs->estimate.interval.center - 1, -0.5, 0.5);
            rows++;
        }
    }
    return rows > 0 ? sum / rows : 0;
}

double group_drift_over_runs(const Group *group) {
    const RowRuns *runs = first_runs(group);
    double variance = 0;
    for (Side side = 0; runs && side < SIDE_COUNT; side++) {
        size_t count = runs->sides[side].count;
        double sum = 0, squares = 0, n = (double)count;
        for (size_t run = 0; run < count; run++) {
            double offset = offset_of_run(group, side, run, count);
            sum += offset;
            squares += square(offset);
        }
        variance += greater(squares - square(sum) / n, 0) / (n - 1) / n;
    }
    return MEDIAN_ERROR * sqrt(variance);
}
