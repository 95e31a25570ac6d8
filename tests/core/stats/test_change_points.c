// Change points in series of synthetic, normal noise.
#include "core/stats/movements.h"
#include "tests/support/support.h"

#include <math.h>

enum { ROWS = 20, RUNS = 300 };

static const double NOISE = 0.01;

typedef struct {
    float values[ROWS][RUNS];
    TimeSeries series[ROWS];
    Arena arena;
} Suite;

// Box and Muller's transform.
static void fill_with_noise(Suite *suite, unsigned short seed) {
    unsigned short state[3] = {seed, 1, 2};
    for (size_t row = 0; row < ROWS; row++)
        for (size_t run = 0; run < RUNS; run++) {
            double radius = sqrt(-2 * log(1 - erand48(state)));
            suite->values[row][run] = (float)(NOISE * radius * cos(2 * M_PI * erand48(state)));
        }
}

static void add_step(Suite *suite, size_t row, size_t from, size_t end, double size) {
    for (size_t run = from; run < end; run++)
        suite->values[row][run] += (float)size;
}

// Returns the number of change points.
static size_t search(Suite *suite) {
    TimeSeries *all[ROWS];
    size_t count = 0;
    for (size_t row = 0; row < ROWS; row++) {
        suite->series[row] =
            (TimeSeries){suite->values[row], {0, RUNS}, RUNS, NOISE * NOISE, .prior_freedom = 4};
        all[row] = &suite->series[row];
    }
    change_points_find(all, ROWS, ROWS, &suite->arena);
    for (size_t row = 0; row < ROWS; row++)
        count += suite->series[row].level_count - 1;
    return count;
}

Test(change_points, noise_alone_seldom_has_one) {
    static Suite suite;
    int alarms = 0;
    for (unsigned short seed = 0; seed < 40; seed++) {
        fill_with_noise(&suite, seed);
        alarms += search(&suite) > 0;
        arena_release(&suite.arena);
    }
    cr_expect_leq(alarms, 4);
}

Test(change_points, a_short_excursion_in_a_long_series_is_a_step_and_a_return) {
    static Suite suite;
    fill_with_noise(&suite, 1);
    add_step(&suite, 0, 150, 153, 0.08);
    search(&suite);
    size_t count;
    const Movement *found = movements_of(&suite.series[0], &count, &suite.arena);
    cr_assert_eq(count, 2);
    cr_expect(found[0].kind == MOVEMENT_STEP && found[0].run == 150);
    cr_expect(found[1].kind == MOVEMENT_RETURN && found[1].run == 153);
    arena_release(&suite.arena);
}

Test(change_points, small_steps_join_a_clear_one_but_a_clear_one_keeps_its_own_run) {
    static Suite suite;
    fill_with_noise(&suite, 2);
    for (size_t row = 0; row < 10; row++)
        add_step(&suite, row, row == 1 ? 101 : 100, RUNS, row < 2 ? 0.3 : 0.012);
    suite.values[2][100] = suite.values[2][101] = NAN;
    cr_expect_eq(search(&suite), 10);
    for (size_t row = 0; row < 10; row++)
        cr_expect_eq(suite.series[row].levels[suite.series[row].level_count - 1].start,
                     row == 1 ? 101 : 100, "row %zu", row);
    arena_release(&suite.arena);
}

Test(change_points, series_with_different_spans_share_a_change_point) {
    static Suite suite;
    fill_with_noise(&suite, 3);
    add_step(&suite, 0, 100, RUNS, 0.3);
    add_step(&suite, 1, 100, RUNS, 0.3);
    RunRange spans[] = {{80, 104}, {96, 130}, {10, 30}};
    TimeSeries *all[COUNT_OF(spans)];
    for (size_t row = 0; row < COUNT_OF(spans); row++) {
        all[row] = &suite.series[row];
        *all[row] = (TimeSeries){suite.values[row] + spans[row].first, spans[row], RUNS,
                                 NOISE * NOISE, .prior_freedom = 4};
    }
    change_points_find(all, COUNT_OF(spans), ROWS, &suite.arena);
    for (size_t row = 0; row < 2; row++)
        cr_expect(all[row]->level_count == 2 && all[row]->levels[1].start == 100, "row %zu", row);
    cr_expect_eq(all[2]->level_count, 1);
    arena_release(&suite.arena);
}
