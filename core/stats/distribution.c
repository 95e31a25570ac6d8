#include "core/stats/distribution.h"

#include "core/base/number.h"

#include <float.h>
#include <stdlib.h>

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

// The index after the run of equal values that starts here.
static size_t run_end(const Distribution *distribution, size_t start) {
    const double *values = distribution->values;
    size_t end = start + 1, stride = 1; // a run may be one sample, or most of a million
    for (; end + stride <= distribution->count && values[end + stride - 1] == values[start];
         stride *= 2)
        end += stride;
    while (stride /= 2)
        if (end + stride <= distribution->count && values[end + stride - 1] == values[start])
            end += stride;
    return end;
}

typedef struct {
    size_t samples, values;
    size_t common_samples, common_values; // of those
} SampleCounts;

// Counts the samples that have at least `lag` equal ones before them. It compares their bits with
// integer arithmetic and no branch, so that the compiler can vectorise the loop.
static size_t count_repeats(const double *values, size_t count, size_t lag) {
    size_t repeats = 0;
    for (size_t i = lag; i < count; i++)
        repeats += (bits_of(values[i]) - bits_of(values[i - lag]) - 1) >> 63;
    return repeats;
}

static void count_samples(SampleCounts *counts, const double *values, size_t count,
                          size_t least_common) {
    size_t repeats = count_repeats(values, count, 1);
    size_t reaching = least_common == 2 ? repeats : count_repeats(values, count, least_common - 1);
    size_t beyond = count_repeats(values, count, least_common), common = reaching - beyond;
    *counts = (SampleCounts){counts->samples + count, counts->values + count - repeats,
                             counts->common_samples + common * least_common + beyond,
                             counts->common_values + common};
}

// NVBench's script compares logarithms. A ratio is quicker, and agrees unless it is at the limit.
static bool is_near(double low, double high, double nearness) {
    double excess = high / low / (1 + nearness) - 1;
    return fabs(excess) > 1e-9 ? excess < 0
                               : low == high || log(high) - log(low) <= log1p(nearness);
}

// Counts the samples that lie between two consecutive samples of the other side and are near
// neither. `below` may be 0, and `above` infinite.
static void count_uncovered(SampleCounts *uncovered, const Distribution *samples, double below,
                            double above, CoverageRule rule, size_t least_common) {
    size_t start = distribution_rank(samples, below), end = distribution_rank(samples, above);
    while (start < end && is_near(below, samples->values[start], rule.nearness))
        start = run_end(samples, start);
    while (start < end && is_near(samples->values[end - 1], above, rule.nearness))
        end--;
    count_samples(uncovered, samples->values + start, end - start, least_common);
}

// Skips ahead from `at` for as long as consecutive samples are within the factor of each other.
static size_t skip_dense_run(const Distribution *distribution, size_t at, double factor) {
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
    SampleCounts all = {0}, uncovered = {0};
    count_samples(&all, covered->values, covered->count, least_common);
    for (size_t i = 0; i <= by->count; i = skip_dense_run(by, i, narrow) + 1) {
        double below = i ? by->values[i - 1] : 0, above = i < by->count ? by->values[i] : INFINITY;
        if (above > below * narrow)
            count_uncovered(&uncovered, covered, below, above, rule, least_common);
    }
    bool drops_rare = rule.rare_share > 0 && rule.rare_total > 0 && all.common_values &&
                      (double)(all.samples - all.common_samples) / total <= rule.rare_total;
    size_t values = drops_rare ? all.common_values : all.values,
           missed = drops_rare ? uncovered.common_values : uncovered.values;
    return (Coverage){(double)(all.samples - uncovered.samples) / total,
                      (double)(values - missed) / (double)values};
}

// Finds a timer's tick from the samples that it gave. A CUDA event timer resolves 32 ns, yet most
// samples fall on multiples of 1.024 us. So the tick is the coarsest step whose multiples hold 70%
// of the samples, and not their greatest common divisor.

enum {
    NEIGHBOURS = 40, // distinct values tried on each side of the mode: over 1.024 us / 32 ns
    PROBES = 256,    // samples tested against each step
    LARGEST_DIVISOR = 8,
};

static const double LEAST_SHARE = 0.7;

typedef struct {
    const Distribution *samples;
    size_t mode_index;
    double mode;
    double rounding; // of a float32 near the mode
} Lattice;

static Lattice lattice_of(const Distribution *samples) {
    size_t best = 0, best_count = 0;
    for (size_t start = 0, end; start < samples->count; start = end) {
        end = run_end(samples, start);
        if (end - start > best_count) {
            best = start;
            best_count = end - start;
        }
    }
    return (Lattice){samples, best, samples->values[best], samples->values[best] * FLT_EPSILON};
}

static double tolerance(const Lattice *lattice, double step) {
    return 0.005 * step + 4 * lattice->rounding;
}

// Tests samples outwards from the mode, correcting the step as it goes so that rounding errors do
// not add up. Each sample that is no multiple of the step takes one from `spare`; the walk stops
// once that is negative.
static void walk(const Lattice *lattice, double step, long direction, long stride, long *spare) {
    double previous = NAN;
    bool is_multiple = false;
    for (long i = (long)lattice->mode_index + (direction < 0 ? -stride : 0);
         i >= 0 && i < (long)lattice->samples->count && *spare >= 0; i += direction * stride) {
        if (lattice->samples->values[i] != previous) {
            previous = lattice->samples->values[i];
            double offset = previous - lattice->mode, steps = round(offset / step);
            is_multiple = fabs(offset - steps * step) <= tolerance(lattice, step);
            step = is_multiple && steps != 0 ? offset / steps : step;
        }
        *spare -= !is_multiple;
    }
}

static bool holds_most(const Lattice *lattice, double step) {
    // A duration is a whole number of ticks, and a step near the rounding would hold anything.
    double ticks = round(lattice->mode / step);
    if (ticks < 2 || fabs(lattice->mode / ticks - step) > 4 * lattice->rounding + 1e-4 * step ||
        step < 32 * lattice->rounding)
        return false;
    long total = (long)lattice->samples->count, stride = total / PROBES + 1,
         mode = (long)lattice->mode_index;
    long probes = mode / stride + (total - mode + stride - 1) / stride;
    long spare = probes - (long)ceil(LEAST_SHARE * (double)total / (double)stride);
    walk(lattice, step, 1, stride, &spare);
    walk(lattice, step, -1, stride, &spare);
    return spare >= 0;
}

// How many samples are one step from the mode.
static size_t count_beside_mode(const Lattice *lattice, double step) {
    size_t count = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double value = lattice->mode + sign * step, slack = tolerance(lattice, step);
        count += distribution_rank(lattice->samples, value + slack) -
                 distribution_rank(lattice->samples, value - slack);
    }
    return count;
}

// If the mode alone holds 70% of the samples, one outlier two ticks away suggests twice the true
// tick. So a fraction of the step is preferred if more samples lie at that distance from the mode.
static double refine_step(const Lattice *lattice, double step) {
    double best = step;
    for (int divisor = 2; divisor <= LARGEST_DIVISOR; divisor++)
        if (count_beside_mode(lattice, step / divisor) > count_beside_mode(lattice, best))
            best = step / divisor;
    return best;
}

static double tick_of(const Distribution *samples) {
    if (!samples->count)
        return 0;
    Lattice lattice = lattice_of(samples);
    double tick = 0;
    size_t below = lattice.mode_index, above = run_end(samples, below);
    for (int i = 0; i < NEIGHBOURS; i++) {
        double steps[2] = {0};
        if (below > 0) {
            steps[0] = lattice.mode - samples->values[below - 1];
            below = distribution_rank(samples, samples->values[below - 1]);
        }
        if (above < samples->count) {
            steps[1] = samples->values[above] - lattice.mode;
            above = run_end(samples, above);
        }
        for (size_t k = 0; k < COUNT_OF(steps); k++)
            if (steps[k] > tick && holds_most(&lattice, steps[k]))
                tick = steps[k];
    }
    return tick > 0 ? refine_step(&lattice, tick) : 0;
}

double timer_tick(const Distribution sides[2]) {
    return fmax(tick_of(&sides[0]), tick_of(&sides[1]));
}

bool one_tick_apart(double ref, double cmp, double tick) {
    return tick > 0 && round(fabs(cmp - ref) / tick) == 1;
}

// Moves the values under the bound to the front, and counts them. It has no branch to mispredict.
static size_t partition(double *values, size_t count, double bound) {
    size_t under = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[under];
        values[under] = value;
        under += value < bound;
    }
    return under;
}

// Quickselect, with a pseudo-random pivot.
double value_at_rank(double *values, size_t count, size_t rank) {
    for (uint64_t random = count; count > 1;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[(random >> 33) % count];
        size_t under = partition(values, count, pivot);
        if (rank < under) {
            count = under;
            continue;
        }
        // If the pivot is the least value, the values equal to it are split off instead.
        if (!under && (pivot == INFINITY ||
                       rank < (under = partition(values, count, nextafter(pivot, INFINITY)))))
            return pivot;
        values += under;
        count -= under;
        rank -= under;
    }
    return values[0];
}

// A radix sort in two passes, on a short key that says where a value lies between the least and the
// greatest. The passes have no branch that depends on the data. Values that share a key and are
// still out of order are then sorted recursively, so outliers cost one more level.

enum { FEW = 24, MOST_DIGIT_BITS = 9, MOST_DIGITS = 1 << MOST_DIGIT_BITS };

typedef struct {
    uint64_t least;
    int shift, digit_bits;
} RadixKey;

static size_t key_of(RadixKey radix, double value) {
    return (size_t)((bits_of(value) - radix.least) >> radix.shift);
}

static RadixKey radix_key_for(const double *values, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = bits_of(values[i]) < least ? bits_of(values[i]) : least;
        most = bits_of(values[i]) > most ? bits_of(values[i]) : most;
    }
    RadixKey radix = {least, .digit_bits = 5};
    while (radix.digit_bits < MOST_DIGIT_BITS && (size_t)2 << radix.digit_bits < count)
        radix.digit_bits++;
    while ((most - least) >> radix.shift >> 2 * radix.digit_bits)
        radix.shift++;
    return radix;
}

static void sort_by_key(RadixKey radix, double *values, double *spare, size_t count) {
    size_t digits = (size_t)1 << radix.digit_bits;
    uint32_t low[MOST_DIGITS], high[MOST_DIGITS];
    memset(low, 0, digits * sizeof *low);
    memset(high, 0, digits * sizeof *high);
    for (size_t i = 0; i < count; i++) {
        size_t key = key_of(radix, values[i]);
        low[key & (digits - 1)]++;
        high[key >> radix.digit_bits]++;
    }
    for (uint32_t i = 0, lows = 0, highs = 0; i < digits; i++) {
        low[i] = lows += low[i];
        high[i] = highs += high[i];
    }
    for (size_t i = count; i--;)
        spare[--low[key_of(radix, values[i]) & (digits - 1)]] = values[i];
    for (size_t i = count; i--;)
        values[--high[key_of(radix, spare[i]) >> radix.digit_bits]] = spare[i];
}

static void insertion_sort(double *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

static void sort(double *values, double *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(values, count);
        return;
    }
    RadixKey radix = radix_key_for(values, count);
    sort_by_key(radix, values, spare, count);
    for (size_t end = 1; end < count; end++) {
        if (bits_of(values[end - 1]) <= bits_of(values[end]))
            continue;
        size_t start = end, key = key_of(radix, values[end]);
        while (start > 0 && key_of(radix, values[start - 1]) == key)
            start--;
        while (end < count && key_of(radix, values[end]) == key)
            end++;
        sort(values + start, spare, end - start);
    }
}

// A timer counts in ticks, so a run's times take few distinct values. Counting those in a hash
// table and sorting only them is several times quicker than sorting every sample.

enum { TABLE_BITS = 10, TABLE_SIZE = 1 << TABLE_BITS, MOST_DISTINCT = TABLE_SIZE / 4 };

typedef struct {
    uint64_t bits[TABLE_SIZE]; // 0 in a free slot
    uint32_t counts[TABLE_SIZE];
} CountTable;

// Fibonacci hashing, with linear probing.
static size_t slot_of(const CountTable *table, uint64_t bits) {
    size_t slot = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS);
    while (table->bits[slot] != bits && table->bits[slot])
        slot = (slot + 1) % TABLE_SIZE;
    return slot;
}

// Gives up, with the values as they were, as soon as too many of them are distinct.
static bool counting_sort(double *values, size_t count) {
    CountTable table;
    double distinct[MOST_DISTINCT], spare[MOST_DISTINCT];
    size_t found = 0;
    memset(table.bits, 0, sizeof table.bits);
    for (size_t i = 0; i < count; i++) {
        size_t slot = slot_of(&table, bits_of(values[i]));
        if (!table.bits[slot]) {
            if (found == MOST_DISTINCT || found > FEW + i / 2)
                return false;
            distinct[found++] = values[i];
            table.bits[slot] = bits_of(values[i]);
            table.counts[slot] = 0;
        }
        table.counts[slot]++;
    }
    sort(distinct, spare, found);
    for (size_t i = 0; i < found; i++) {
        double value = distinct[i], *end = values + table.counts[slot_of(&table, bits_of(value))];
        while (values < end)
            *values++ = value;
    }
    return true;
}

void sort_positive(double *values, size_t count) {
    if (count > MOST_DISTINCT / 2 && counting_sort(values, count))
        return;
    double *spare = count > FEW ? mem_to_fill(count, sizeof *spare) : NULL;
    sort(values, spare, count);
    free(spare);
}
