#include "core/compare/distribution.h"

#include "core/base/sort_positive.h"

#include <math.h>

Distribution distribution_adopt(double *values, size_t count) {
    sort_positive(values, count);
    return (Distribution){values, count};
}

void distribution_release(Distribution *distribution) {
    free(distribution->values);
    *distribution = (Distribution){0};
}

double distribution_percentile(const Distribution *distribution, int percent) {
    return distribution->values[((size_t)percent * (distribution->count - 1) + 50) / 100];
}

Estimate distribution_estimate(const Distribution *distribution) {
    double q1 = distribution_percentile(distribution, 25);
    double median = distribution_percentile(distribution, 50);
    double q3 = distribution_percentile(distribution, 75);
    return (Estimate){{distribution->values[0], median, q3}, (q3 - q1) / median, true, true};
}

size_t distribution_rank(const Distribution *distribution, double value) {
    size_t low = 0, high = distribution->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (distribution->values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t distribution_run_end(const Distribution *distribution, size_t start) {
    size_t end = start + 1;
    while (end < distribution->count && distribution->values[end] == distribution->values[start])
        end++;
    return end;
}

// `cursor` only moves up, as the values asked about do.
static bool has_neighbour(const Distribution *by, size_t *cursor, double value, double tolerance) {
    while (*cursor < by->count && by->values[*cursor] < value)
        ++*cursor;
    double above = *cursor < by->count ? by->values[*cursor] : NAN;
    double below = *cursor > 0 ? by->values[*cursor - 1] : NAN;
    return above == value || log(above) - log(value) <= tolerance ||
           log(value) - log(below) <= tolerance;
}

typedef struct {
    double samples, values, covered_values;
} Tally;

Coverage distribution_coverage(const Distribution *covered, const Distribution *by,
                               CoverageRule rule) {
    double total = (double)covered->count, tolerance = log1p(rule.nearness);
    double least_common = fmax(2, ceil(rule.rare_share * total)), covered_samples = 0;
    Tally rare = {0}, common = {0};
    for (size_t start = 0, end, cursor = 0; start < covered->count; start = end) {
        end = distribution_run_end(covered, start);
        double seen = (double)(end - start);
        bool is_covered = has_neighbour(by, &cursor, covered->values[start], tolerance);
        Tally *tally = seen < least_common ? &rare : &common;
        tally->samples += seen;
        tally->values++;
        tally->covered_values += is_covered;
        covered_samples += is_covered ? seen : 0;
    }
    if (rule.rare_share > 0 && rule.rare_total > 0 && common.values > 0 &&
        rare.samples / total <= rule.rare_total)
        rare = (Tally){0};
    return (Coverage){covered_samples / total, (common.covered_values + rare.covered_values) /
                                                   (common.values + rare.values)};
}
