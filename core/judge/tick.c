#include "core/judge/tick.h"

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
} Grid;

static Grid grid_of(const Distribution *samples) {
    size_t best = 0, best_count = 0;
    for (size_t start = 0, end; start < samples->count; start = end) {
        end = distribution_run_end(samples, start);
        if (end - start > best_count) {
            best = start;
            best_count = end - start;
        }
    }
    return (Grid){samples, best, samples->values[best], samples->values[best] * FLT_EPSILON};
}

static double tolerance(const Grid *grid, double step) {
    return 0.005 * step + 4 * grid->rounding;
}

// Walks away from the mode, correcting the step as it goes so that rounding does not add up.
// Each sample that is off the grid takes one from `spare`, and it stops once that is negative.
static void walk(const Grid *grid, double step, long direction, long stride, long *spare) {
    double previous = NAN;
    bool is_on_grid = false;
    for (long i = (long)grid->mode_index + (direction < 0 ? -stride : 0);
         i >= 0 && i < (long)grid->samples->count && *spare >= 0; i += direction * stride) {
        if (grid->samples->values[i] != previous) {
            previous = grid->samples->values[i];
            double offset = previous - grid->mode, steps = round(offset / step);
            is_on_grid = fabs(offset - steps * step) <= tolerance(grid, step);
            step = is_on_grid && steps != 0 ? offset / steps : step;
        }
        *spare -= !is_on_grid;
    }
}

static bool holds_most(const Grid *grid, double step) {
    // A duration is a whole number of ticks, and a step near the rounding would hold anything.
    double ticks = round(grid->mode / step);
    if (ticks < 2 || fabs(grid->mode / ticks - step) > 4 * grid->rounding + 1e-4 * step ||
        step < 32 * grid->rounding)
        return false;
    long total = (long)grid->samples->count, stride = total / PROBES + 1,
         mode = (long)grid->mode_index;
    long probes = mode / stride + (total - mode + stride - 1) / stride;
    long spare = probes - (long)ceil(LEAST_SHARE * (double)total / (double)stride);
    walk(grid, step, 1, stride, &spare);
    walk(grid, step, -1, stride, &spare);
    return spare >= 0;
}

// How many samples are one step from the mode.
static size_t count_beside_mode(const Grid *grid, double step) {
    size_t count = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double value = grid->mode + sign * step, slack = tolerance(grid, step);
        count += distribution_rank(grid->samples, value + slack) -
                 distribution_rank(grid->samples, value - slack);
    }
    return count;
}

// A mode that holds 70% alone lets one outlier, two ticks away, pass for a grid of twice the tick.
static double finest_busier_step(const Grid *grid, double step) {
    double best = step;
    for (int divisor = 2; divisor <= LARGEST_DIVISOR; divisor++)
        if (count_beside_mode(grid, step / divisor) > count_beside_mode(grid, best))
            best = step / divisor;
    return best;
}

static double tick_of(const Distribution *samples) {
    if (!samples->count)
        return 0;
    Grid grid = grid_of(samples);
    double tick = 0;
    size_t below = grid.mode_index, above = distribution_run_end(samples, below);
    for (int i = 0; i < NEIGHBOURS; i++) {
        double steps[2] = {0};
        if (below > 0) {
            steps[0] = grid.mode - samples->values[below - 1];
            below = distribution_rank(samples, samples->values[below - 1]);
        }
        if (above < samples->count) {
            steps[1] = samples->values[above] - grid.mode;
            above = distribution_run_end(samples, above);
        }
        for (size_t k = 0; k < COUNT_OF(steps); k++)
            if (steps[k] > tick && holds_most(&grid, steps[k]))
                tick = steps[k];
    }
    return tick > 0 ? finest_busier_step(&grid, tick) : 0;
}

double timer_tick(const Distribution sides[SIDE_COUNT]) {
    return fmax(tick_of(&sides[REF]), tick_of(&sides[CMP]));
}

bool one_tick_apart(double ref, double cmp, double tick) {
    return tick > 0 && round(fabs(cmp - ref) / tick) == 1;
}
