#include "core/judge/estimate.h"

static double relative_to(double dispersion, double center) {
    return dispersion >= 0 && is_good(center) ? dispersion / center : NAN;
}

static bool has_dispersion(const Metric *metric, Stat absolute, Stat relative) {
    return metric_has(metric, absolute) || metric_has(metric, relative);
}

static inline Estimate center_only(const Metric *metric, Stat center, Stat absolute,
                                   Stat relative) {
    double value = metric_stat(metric, center);
    double noise = metric_has(metric, relative) ? metric_stat(metric, relative)
                                                : relative_to(metric_stat(metric, absolute), value);
    return (Estimate){{NAN, value, NAN}, noise, metric_has(metric, center), center == STAT_MEDIAN};
}

static Estimate median_only(const Metric *metric) {
    return center_only(metric, STAT_MEDIAN, STAT_IQR, STAT_IQR_RELATIVE);
}

static Estimate mean_only(const Metric *metric) {
    return center_only(metric, STAT_MEAN, STAT_STDEV, STAT_STDEV_RELATIVE);
}

static bool has_median_and_iqr(const Metric *metric) {
    return metric_has(metric, STAT_MEDIAN) && has_dispersion(metric, STAT_IQR, STAT_IQR_RELATIVE);
}

static bool has_mean_and_stdev(const Metric *metric) {
    return metric_has(metric, STAT_MEAN) && has_dispersion(metric, STAT_STDEV, STAT_STDEV_RELATIVE);
}

static double stdev_or_derived(const Metric *metric) {
    if (metric_has(metric, STAT_STDEV))
        return metric_stat(metric, STAT_STDEV);
    double relative = metric_stat(metric, STAT_STDEV_RELATIVE);
    double mean = metric_stat(metric, STAT_MEAN);
    return relative >= 0 && isfinite(relative) && is_good(mean) ? relative * mean : NAN;
}

Estimate estimate_by_quartiles(const Metric *metric) {
    if (!has_median_and_iqr(metric))
        return NO_ESTIMATE;
    Estimate estimate = median_only(metric);
    estimate.interval = quartile_interval(metric);
    return estimate;
}

Estimate estimate_by_mean(const Metric *metric) {
    double mean = metric_stat(metric, STAT_MEAN), stdev = stdev_or_derived(metric);
    if (!is_good(mean) || !(stdev >= 0) || !isfinite(stdev))
        return NO_ESTIMATE;
    double min = metric_stat(metric, STAT_MIN), max = metric_stat(metric, STAT_MAX);
    double low = fmax(mean - stdev, mean * 0.001), high = mean + stdev;
    Estimate estimate = mean_only(metric);
    estimate.interval = interval_checked(is_good(min) ? fmax(low, min) : low, mean,
                                         is_good(max) ? fmin(high, max) : high);
    return estimate;
}

void estimate_centers(const Metric *const metrics[SIDE_COUNT], bool derive_stdev,
                      Estimate estimates[SIDE_COUNT]) {
    bool medians = has_median_and_iqr(metrics[REF]) && has_median_and_iqr(metrics[CMP]);
    bool stdevs = has_mean_and_stdev(metrics[REF]) && has_mean_and_stdev(metrics[CMP]);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Metric *metric = metrics[side];
        estimates[side] = medians ? median_only(metric) : mean_only(metric);
        if (medians || stdevs)
            continue;
        double stdev = derive_stdev ? stdev_or_derived(metric) : metric_stat(metric, STAT_STDEV);
        estimates[side].noise = relative_to(stdev, metric_stat(metric, STAT_MEAN));
    }
}

Estimate estimate_by_samples(const Distribution *distribution) {
    double q1 = distribution_percentile(distribution, 25);
    double median = distribution_percentile(distribution, 50);
    double q3 = distribution_percentile(distribution, 75);
    return (Estimate){{distribution->values[0], median, q3}, (q3 - q1) / median, true, true};
}
