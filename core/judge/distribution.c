#include "core/judge/distribution.h"

#include "core/base/number.h"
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
    const double *values = distribution->values;
    size_t end = start + 1, leap = 1; // a run may be one sample, or most of a million
    for (; end + leap <= distribution->count && values[end + leap - 1] == values[start]; leap *= 2)
        end += leap;
    while (leap /= 2)
        end +=
            end + leap <= distribution->count && values[end + leap - 1] == values[start] ? leap : 0;
    return end;
}

typedef struct {
    size_t samples, values;
    size_t common_samples, common_values; // of those
} Tally;

// The samples that have at least `lag` equal ones before them. Counting these needs no branch on
// where a run of equal values ends, which cannot be predicted. By their bits, several are counted
// at once.
static size_t count_repeats(const double *values, size_t count, size_t lag) {
    size_t repeats = 0;
    for (size_t i = lag; i < count; i++)
        repeats += (bits_of(values[i]) - bits_of(values[i - lag]) - 1) >> 63;
    return repeats;
}

static void tally_add(Tally *tally, const double *values, size_t count, size_t least_common) {
    size_t repeats = count_repeats(values, count, 1);
    size_t reaching = least_common == 2 ? repeats : count_repeats(values, count, least_common - 1);
    size_t beyond = count_repeats(values, count, least_common), common = reaching - beyond;
    *tally = (Tally){tally->samples + count, tally->values + count - repeats,
                     tally->common_samples + common * least_common + beyond,
                     tally->common_values + common};
}

// In logarithms, as the script has it. A ratio is enough unless the call is close.
static bool is_near(double low, double high, double nearness) {
    double excess = high / low / (1 + nearness) - 1;
    return fabs(excess) > 1e-9 ? excess < 0
                               : low == high || log(high) - log(low) <= log1p(nearness);
}

// The samples in a gap of the other side's that are near neither of its ends, which may be 0 and
// infinity.
static void tally_gap(Tally *uncovered, const Distribution *samples, double below, double above,
                      CoverageRule rule, size_t least_common) {
    size_t start = distribution_rank(samples, below), end = distribution_rank(samples, above);
    while (start < end && is_near(below, samples->values[start], rule.nearness))
        start = distribution_run_end(samples, start);
    while (start < end && is_near(samples->values[end - 1], above, rule.nearness))
        end--;
    tally_add(uncovered, samples->values + start, end - start, least_common);
}

// A place at or after `at`, with no gap on the way that is wider than the factor.
static size_t skip_crowd(const Distribution *distribution, size_t at, double factor) {
    enum { STRIDE = 16 };
    const double *values = distribution->values;
    while (at + STRIDE < distribution->count && values[at + STRIDE] <= values[at] * factor)
        at += STRIDE;
    return at;
}

Coverage distribution_coverage(const Distribution *covered, const Distribution *by,
                               CoverageRule rule) {
    double total = (double)covered->count, narrow = 1 + rule.nearness * 0.999;
    size_t least_common = (size_t)fmax(2, ceil(rule.rare_share * total));
    Tally all = {0}, uncovered = {0};
    tally_add(&all, covered->values, covered->count, least_common);
    for (size_t i = 0; i <= by->count; i = skip_crowd(by, i, narrow) + 1) {
        double below = i ? by->values[i - 1] : 0, above = i < by->count ? by->values[i] : INFINITY;
        if (above > below * narrow)
            tally_gap(&uncovered, covered, below, above, rule, least_common);
    }
    bool drops_rare = rule.rare_share > 0 && rule.rare_total > 0 && all.common_values &&
                      (double)(all.samples - all.common_samples) / total <= rule.rare_total;
    size_t values = drops_rare ? all.common_values : all.values,
           missed = drops_rare ? uncovered.common_values : uncovered.values;
    return (Coverage){(double)(all.samples - uncovered.samples) / total,
                      (double)(values - missed) / (double)values};
}
