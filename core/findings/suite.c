// The whole comparison, whatever the filters: each row's change and noise, the level that a set of
// rows shares, and whether every benchmark moved alike.
#include "core/findings/internal.h"

#include "core/stats/distribution.h"

#define HUBER_ERRORS 2.5   // standard errors beyond which a row pulls its region's level no harder
#define LEAST_ERROR 1e-4   // an exact number has no noise, but needs a finite weight
#define MAX_FREEDOM 1000.0 // and finite degrees of freedom

// A shift of the whole suite.
#define NEARLY_ALL 0.8   // the share of benchmarks, and of each one's rows, that must have moved
#define ALIKE 0.5        // they moved alike if they are within this share of the shift
#define SHIFT_ERRORS 3.0 // the shift must be this many times their shared standard error

enum { BENCHMARKS_TO_SHIFT = 5, HUBER_ROUNDS = 3 };

static Observation observe(const Row *row) {
    const Change *noise = row->log_change;
    return (Observation){
        .row = row,
        .change = noise->estimate - noise->clock,
        .own = greater(noise->own, square(LEAST_ERROR)),
        .shared = sqrt(noise->shared),
    };
}

// ---- The level of a set of rows ----

// A random-effects weight: besides their noise, rows differ by a share of their common change.
static double weight_at(const Observation *observation, double level) {
    return 1 / (variance_of(observation) + square(UNEVENNESS * level));
}

static double winsorised_residual(const Observation *observation, double level) {
    double reach = HUBER_ERRORS * sqrt(variance_of(observation) + square(UNEVENNESS * level));
    return clamp(observation->change - level, -reach, reach);
}

double center_of(RowSet set, double *spare) {
    for (size_t i = 0; i < set.count; i++)
        spare[i] = set.all[set.rows[i]].change;
    double level = median_of(spare, set.count);
    for (int round = 0; round < HUBER_ROUNDS; round++) {
        WeightedSum total = {0};
        for (size_t i = 0; i < set.count; i++) {
            const Observation *row = &set.all[set.rows[i]];
            double weight = weight_at(row, level);
            total = sum_add(total, (WeightedSum){weight, weight * winsorised_residual(row, level)});
        }
        level += total.sum / total.weight;
    }
    return level;
}

// The rows' own errors are independent, so their variances add. Their shared errors are one and
// the same, so their standard deviations add, and more rows do not make the mean any surer.
Level level_of(RowSet set, double center, double weighted_for) {
    Level sum = {0};
    double total = 0, count = (double)set.count;
    for (size_t i = 0; i < set.count; i++) {
        const Observation *row = &set.all[set.rows[i]];
        double weight = weight_at(row, weighted_for), residual = winsorised_residual(row, center);
        total += weight;
        sum.change += weight * residual;
        sum.own += square(weight) * row->own;
        sum.seen += square(weight * residual);
        sum.shared += weight * row->shared;
        sum.unsteady += weight * sqrt(row->row->log_change->unsteady);
        sum.freedom += weight / row->row->log_change->freedom;
    }
    return (Level){
        .change = center + sum.change / total,
        .own = sum.own / square(total),
        .seen = sum.seen / square(total) * count / greater(count - 1, 1),
        .shared = square(sum.shared / total),
        .unsteady = square(sum.unsteady / total),
        .freedom = lesser(total / sum.freedom, MAX_FREEDOM),
    };
}

// ---- A shift of the whole suite ----

// Another machine does not move every benchmark equally, so a shift explains a range of changes.
bool suite_shift_explains(const Suite *suite, double change, double margin) {
    return suite->baseline != 0 &&
           fabs(change - suite->baseline) < greater(margin, ALIKE * fabs(suite->baseline));
}

static double median_over_groups(const Suite *suite, GroupFigure figure) {
    for (size_t i = 0; i < suite->groups.count; i++)
        suite->spare[i] = suite->groups.items[i].figures[figure];
    return median_of(suite->spare, suite->groups.count);
}

// Whether the benchmark moved by about `shift` as a whole, and not just in some of its rows.
static bool moved_by(const SuiteGroup *member, double shift) {
    size_t moved = 0;
    for (size_t i = 0; i < member->count; i++) {
        const Observation *observation = &member->observations[i];
        double change = observation->row->log_change->estimate;
        moved +=
            change / shift > 1 - ALIKE || square(change - shift) < 4 * variance_of(observation);
    }
    return fabs(member->figures[LEVEL_IN_TIME] / shift - 1) <= ALIKE &&
           (double)moved >= NEARLY_ALL * (double)member->count;
}

// A benchmark counts once, and as alike only if it is so on each of its devices.
static Shift count_alike(const Suite *suite, double change) {
    const SuiteGroup *groups = suite->groups.items;
    Shift shift = {.ratio = 1 + row_shown_change(groups[0].observations[0].row, change),
                   .status = status_of_change(change)};
    for (size_t start = 0, end = 0; start < suite->groups.count; start = end) {
        bool is_alike = true;
        for (; end < suite->groups.count &&
               groups[end].group->benchmark_id == groups[start].group->benchmark_id;
             end++)
            is_alike &= moved_by(&groups[end], change);
        shift.benchmarks++;
        shift.alike += is_alike;
    }
    return shift;
}

// The benchmarks may all have run in one process, so their shared error is not pooled either.
static void find_shift(Suite *suite) {
    double change = median_over_groups(suite, LEVEL_IN_TIME);
    if (fabs(change) < LEAST_DIFFERENCE ||
        fabs(change) < SHIFT_ERRORS * median_over_groups(suite, SHARED_ERROR))
        return;
    Shift shift = count_alike(suite, change);
    if (shift.alike < BENCHMARKS_TO_SHIFT ||
        (double)shift.alike < NEARLY_ALL * (double)shift.benchmarks)
        return;
    suite->baseline = median_over_groups(suite, LEVEL_WITHOUT_CLOCK);
    shift.is_discounted = fabs(suite->baseline) < lesser(LEAST_DIFFERENCE, fabs(change) / 4);
    suite->shift = shift;
}

// ---- Building the suite ----

void suite_init(Suite *suite, const RowsRef *rows, double least_change) {
    size_t most = rows->groups.count;
    for (size_t i = 0; i < rows->groups.count; i++)
        most = rows->groups.items[i]->row_count > most ? rows->groups.items[i]->row_count : most;
    *suite = (Suite){
        .rows = rows,
        .least_change = least_change,
        .observations = mem_resize(NULL, rows->row_count, sizeof(Observation)),
        .spare = mem_resize(NULL, most, sizeof(double)),
        .every_row = mem_resize(NULL, most, sizeof(uint32_t)),
    };
    for (uint32_t row = 0; row < most; row++)
        suite->every_row[row] = row;
}

static void add_group(Suite *suite, const Group *group) {
    Observation *observations = suite->observations + suite->observation_count;
    size_t count = 0;
    WeightedSum clock = {0};
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (isnan(row->judgement.change.center) || row->judgement.status == STATUS_SKIP ||
            row->judgement.reason == REASON_LAUNCHES_CHANGED)
            continue;
        observations[count] = observe(row);
        double weight = 1 / variance_of(&observations[count++]);
        clock = sum_add(clock, (WeightedSum){weight, weight * row->log_change->clock});
    }
    if (!count)
        return;
    RowSet all = {observations, suite->every_row, count};
    double center = center_of(all, suite->spare);
    Level level = level_of(all, center, center);
    vec_push(&suite->groups, (SuiteGroup){group,
                                          observations,
                                          count,
                                          {level.change + clock.sum / clock.weight, level.change,
                                           sqrt(level.shared)}});
    suite->observation_count += count;
}

size_t suite_add_next(Suite *suite) {
    const Group *group = suite->rows->groups.items[suite->groups_added++];
    add_group(suite, group);
    if (suite->groups_added == suite->rows->groups.count && suite->groups.count)
        find_shift(suite);
    return group->row_count;
}

void suite_release(Suite *suite) {
    vec_release(&suite->groups);
    free(suite->observations);
    free(suite->spare);
    free(suite->every_row);
}
