#include "core/judge/runs.h"

#include "core/base/number.h"
#include "core/judge/distribution.h"
#include "core/judge/estimate.h"
#include "core/load/sidecar.h"
#include "core/stats/student.h"

static const double ALPHA = 0.01;

static double median_of_samples(const Run *run) {
    Sidecar sidecar;
    Error ignored; // the means then serve
    sidecar_find(&sidecar, run->result->path, metric_source(run->metric, SAMPLE_TIMES), &ignored);
    double *values = sidecar.state == SAMPLES_PRESENT ? sidecar_read(&sidecar, &ignored) : NULL;
    double median = NAN;
    if (values) {
        Distribution samples = distribution_adopt(values, (size_t)sidecar.source->count);
        median = distribution_percentile(&samples, 50) * run->scale;
        distribution_release(&samples);
    }
    sidecar_release(&sidecar);
    return median;
}

static double median_of(const Run *run) {
    if (metric_is_lone(run->metric))
        return metric_stat(run->metric, STAT_VALUE);
    return metric_has(run->metric, STAT_MEDIAN) ? metric_stat(run->metric, STAT_MEDIAN)
                                                : median_of_samples(run);
}

// A mean beside a median would differ for no reason, so all are the one or the other.
static bool find_centers(RowRuns *runs) {
    bool medians = true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < runs->sides[side].count && medians; i++) {
            Run *run = &runs->sides[side].items[i];
            run->center = median_of(run);
            medians = !isnan(run->center) || !is_good(metric_stat(run->metric, STAT_MEAN));
        }
    }
    for (Side side = 0; side < SIDE_COUNT && !medians; side++) {
        for (size_t i = 0; i < runs->sides[side].count; i++) {
            Run *run = &runs->sides[side].items[i];
            run->center =
                metric_stat(run->metric, metric_is_lone(run->metric) ? STAT_VALUE : STAT_MEAN);
        }
    }
    return medians;
}

typedef struct {
    double count, mean, variance;
} Moments;

// Of the logarithms. Welford's update leaves equal values a variance of exactly 0.
static Moments moments_of(const SideRuns *side, bool in_cycles) {
    Moments moments = {0};
    for (size_t i = 0; i < side->count; i++) {
        const Run *run = &side->items[i];
        double clock = in_cycles ? metric_stat(run->metric, STAT_CLOCK) : 1;
        if (!is_good(run->center))
            continue;
        double value = is_good(clock) ? log(run->center * clock) : NAN, step = value - moments.mean;
        moments.mean += step / ++moments.count;
        moments.variance += step * (value - moments.mean);
    }
    moments.variance /= moments.count - 1;
    return moments;
}

static Interval welch_interval(const RowRuns *runs, bool in_cycles) {
    Moments ref = moments_of(&runs->sides[REF], in_cycles),
            cmp = moments_of(&runs->sides[CMP], in_cycles);
    double a = ref.variance / ref.count, b = cmp.variance / cmp.count, shift = cmp.mean - ref.mean;
    double freedom = (a + b) * (a + b) / (a * a / (ref.count - 1) + b * b / (cmp.count - 1));
    double reach = a + b > 0 ? student_critical(ALPHA, freedom) * sqrt(a + b) : a + b;
    return (Interval){shift - reach, shift, shift + reach};
}

static void summarise(SideRuns *side, bool medians) {
    double *centers = mem_zeroed(side->count, sizeof *centers);
    for (size_t i = 0; i < side->count; i++)
        if (is_good(side->items[i].center))
            centers[side->usable++] = side->items[i].center;
    Distribution sorted = distribution_adopt(centers, side->usable);
    side->middle = side->count ? side->items : NULL;
    side->estimate = NO_ESTIMATE;
    if (side->middle && sorted.count) {
        size_t last = sorted.count - 1;
        Interval span = {centers[0], centers[last / 2] / 2 + centers[sorted.count / 2] / 2,
                         centers[last]};
        side->estimate = (Estimate){span, sqrt(moments_of(side, false).variance), true, medians};
        while (side->middle->center != centers[last / 2])
            side->middle++;
    }
    distribution_release(&sorted);
}

void row_runs_weigh(RowRuns *runs) {
    bool medians = find_centers(runs);
    for (Side side = 0; side < SIDE_COUNT; side++)
        summarise(&runs->sides[side], medians);
    if (runs_decide(runs)) {
        runs->in_time = welch_interval(runs, false);
        runs->in_cycles = welch_interval(runs, true);
    }
}
