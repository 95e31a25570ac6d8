#include "core/stats/tick.h"

#include "core/base/memory.h"

#include <float.h>
#include <math.h>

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
        end = distribution_run_end(samples, start);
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
    size_t below = lattice.mode_index, above = distribution_run_end(samples, below);
    for (int i = 0; i < NEIGHBOURS; i++) {
        double steps[2] = {0};
        if (below > 0) {
            steps[0] = lattice.mode - samples->values[below - 1];
            below = distribution_rank(samples, samples->values[below - 1]);
        }
        if (above < samples->count) {
            steps[1] = samples->values[above] - lattice.mode;
            above = distribution_run_end(samples, above);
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
