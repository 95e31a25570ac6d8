// Percentiles, coverage, the timer's tick, and the bins that follow it.
#include "core/chart/sample_chart.h"
#include "core/stats/distribution.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct {
    double value;
    size_t count;
} Heap;

// Rounded to float32, as a sidecar has them. The heaps end with an empty one.
static Distribution heaped(const Heap *heaps) {
    VEC(double) values = {0};
    for (; heaps->count; heaps++)
        for (size_t i = 0; i < heaps->count; i++)
            vec_push(&values, (float)heaps->value);
    return distribution_adopt(values.items, values.count);
}

static double tick_of(Distribution samples) {
    double tick = timer_tick((Distribution[]){samples, {0}});
    distribution_release(&samples);
    return tick;
}

Test(distribution, a_percentile_is_the_sample_at_the_rounded_rank) {
    Distribution samples = heaped((Heap[]){{4, 1}, {1, 1}, {3, 1}, {2, 1}, {0, 0}});
    cr_expect_eq(distribution_percentile(&samples, 25), 2);
    cr_expect_eq(distribution_percentile(&samples, 50), 3);
    cr_expect_eq(distribution_percentile(&samples, 75), 3);
    distribution_release(&samples);
}

Test(distribution, coverage_leaves_out_rare_values_only_while_they_are_few) {
    Distribution mine = heaped((Heap[]){{1, 100}, {1.004, 99}, {2, 1}, {0, 0}});
    Distribution theirs = heaped((Heap[]){{1, 10}, {0, 0}});
    Coverage coverage = distribution_coverage(&mine, &theirs, (CoverageRule){0.005, 0.001, 0.01});
    cr_expect(coverage.samples == 0.995 && coverage.support == 1);
    coverage = distribution_coverage(&mine, &theirs, (CoverageRule){0.005, 0.001, 0.004});
    cr_expect_eq(coverage.support, 2.0 / 3);
    coverage = distribution_coverage(&mine, &theirs, (CoverageRule){0.003, 0, 0.01});
    cr_expect(coverage.samples == 0.5 && coverage.support == 1.0 / 3);
    distribution_release(&mine);
    distribution_release(&theirs);
}

Test(tick, is_the_coarsest_step_that_holds_most_samples) {
    double coarse = tick_of(
        heaped((Heap[]){{4.096e-6, 50}, {5.12e-6, 37}, {4.064e-6, 7}, {5.088e-6, 6}, {0, 0}}));
    cr_expect_float_eq(coarse, 1.024e-6, 1e-9);
    double fine = tick_of(
        heaped((Heap[]){{4.096e-6, 35}, {5.12e-6, 25}, {4.064e-6, 20}, {5.088e-6, 20}, {0, 0}}));
    cr_expect_float_eq(fine, 32e-9, 1e-10);
}

Test(tick, is_not_doubled_by_an_outlier_beside_a_dominant_value) {
    double tick = tick_of(heaped((Heap[]){{4.096e-6, 90}, {5.12e-6, 9}, {6.144e-6, 1}, {0, 0}}));
    cr_expect_float_eq(tick, 1.024e-6, 1e-9);
}

// Stratified, so that the counts of bins do not vary by chance.
static Distribution scattered(Random *random, double center, double spread, double tick) {
    enum { COUNT = 5000 };
    double *values = mem_zeroed(COUNT, sizeof *values);
    for (size_t i = 0; i < COUNT; i++) {
        double value = center * (1 + spread * ((double)i + random_real(random)) / COUNT);
        values[i] = (float)(tick > 0 ? round(value / tick) * tick : value);
    }
    return distribution_adopt(values, COUNT);
}

Test(tick, survives_float32_and_is_not_imagined) {
    Random random = {8};
    cr_expect_float_eq(tick_of(scattered(&random, 5e-3, 0.1, 1.024e-6)), 1.024e-6, 2e-9);
    cr_expect_eq(tick_of(scattered(&random, 1e-4, 0.1, 0)), 0);
    cr_expect_eq(tick_of(heaped((Heap[]){{1e-4, 50}, {0, 0}})), 0);
}

Test(bins, an_even_spread_on_a_grid_draws_no_comb) {
    Random random = {9};
    Distribution sides[SIDE_COUNT] = {scattered(&random, 1e-4, 0.5, 1.024e-6)};
    double tick = timer_tick(sides);
    for (int columns = 20; columns <= 120; columns++) {
        AxisRanges whole = {{bins_range(sides, tick, 0, 0)}, 1};
        Bins bins = binned_axis(&whole, tick, columns, 0, columns).parts[0].bins;
        cr_assert_gt(bins.count, 0);
        cr_assert_leq(bins.count * bins.columns, columns);
        double expected = 5000 * bins.width / 0.5e-4;
        for (int i = 0; i < bins.count; i++) {
            double low = bins.start + i * bins.width, high = low + bins.width;
            size_t count = distribution_rank(sides, high) - distribution_rank(sides, low);
            if (low > 1e-4 && high < 1.5e-4)
                cr_assert_float_eq((double)count, expected, 0.1 * expected, "%d columns", columns);
        }
    }
    distribution_release(sides);
}

Test(bins, the_parts_of_a_broken_axis_have_the_same_bins_at_every_width) {
    const double tick = 32e-9;
    for (int columns = 28; columns <= 200; columns++) {
        Range ranges[] = {{2700 * tick, 2751 * tick}, {1216 * tick, 1290 * tick}};
        AxisRanges parts = axis_break(ranges, COUNT_OF(ranges), tick, columns);
        BinnedAxis axis = binned_axis(&parts, tick, columns, 0, columns);
        cr_assert_eq(axis.count, 2, "%d columns", columns);
        const AxisPart *left = &axis.parts[0], *right = &axis.parts[1];
        cr_assert(left->bins.width == right->bins.width && left->bins.count == right->bins.count);
        cr_assert(left->x_axis.range.low < 1216 * tick && left->x_axis.range.high > 1290 * tick);
        cr_assert(right->x_axis.range.low < 2700 * tick && right->x_axis.range.high > 2751 * tick);
        cr_assert(left->x_axis.right < right->x_axis.left && right->x_axis.right <= columns);
    }
}

Test(bins, an_axis_that_shows_every_tick_is_not_broken) {
    Range ranges[] = {{10, 12}, {40, 42}};
    cr_expect_eq(axis_break(ranges, COUNT_OF(ranges), 1, 80).count, 0);
    cr_expect_eq(axis_break(ranges, COUNT_OF(ranges), 0, 80).count, 2);
}

Test(bins, one_outlier_is_left_outside_until_zoomed_out) {
    Distribution sides[SIDE_COUNT] = {heaped((Heap[]){{10, 2}, {11, 2}, {5000, 1}, {0, 0}}),
                                      heaped((Heap[]){{12, 30}, {13, 30}, {0, 0}})};
    Range range = bins_range(sides, 0, 0, 0);
    cr_expect(range.low == 10 && range.high == 13);
    cr_expect_eq(bins_range(sides, 0, ZOOM_ALL, 0).high, 5000);
    distribution_release(&sides[REF]);
    distribution_release(&sides[CMP]);
}
