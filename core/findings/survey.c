#include "core/findings/survey.h"

#include "core/base/quantile.h"
#include "core/findings/drift.h"
#include "core/findings/sway.h"

#include <math.h>

enum { ROWS_TO_LEND = 5, BENCHMARKS_TO_SHIFT = 5 };

static const double THIRD_DEVIATION = 0.4307; // a third of normal values lie within it
static const double NEARLY_ALL = 0.8;
static const double ALIKE = 0.5; // within this share of the shift

static bool has_large_change(const Surveyed *surveyed, double baseline) {
    for (size_t i = 0; i < surveyed->count; i++) {
        const Observation *observation = &surveyed->observations[i];
        if (square(observation->change - baseline) >
            greater(square(LARGE_CHANGE), square(PLAIN) * observation->expected))
            return true;
    }
    return false;
}

// Changes pass for scatter until they are found, so the quieter benchmarks are the ones to ask.
// 0 if fewer than two have that many rows.
static double factor_among(const Survey *survey, RowKind kind, size_t rows) {
    size_t count = 0;
    for (size_t i = 0; i < survey->groups.count; i++) {
        const Surveyed *surveyed = &survey->groups.items[i];
        if (surveyed->lends && surveyed->scatter.evidence[kind] + 1 >= rows)
            survey->spare[count++] = surveyed->scatter.factors[kind];
    }
    if (count < 2)
        return 0;
    return blend(value_at_rank(survey->spare, count, (count - 1) / 3), (double)count - 1, 1, 1);
}

// Small benchmarks can show noise, but not quiet.
static double usual_factor(const Survey *survey, RowKind kind) {
    double factor = factor_among(survey, kind, ROWS_TO_LEND);
    return factor > 0 ? factor : greater(factor_among(survey, kind, 2), 1);
}

static void borrow_scatter(Survey *survey) {
    for (size_t i = 0; i < survey->groups.count; i++)
        survey->groups.items[i].lends =
            !has_large_change(&survey->groups.items[i], survey->baseline);
    for (RowKind kind = 0; kind < ROW_KINDS; kind++)
        survey->borrowed[kind] = usual_factor(survey, kind);
}

// With the clock's part, since another clock is one way for a machine to differ.
static double center_in_time(const Surveyed *surveyed) {
    double sum = 0, weight = 0;
    for (size_t i = 0; i < surveyed->count; i++) {
        sum += surveyed->observations[i].discount / surveyed->observations[i].expected;
        weight += 1 / surveyed->observations[i].expected;
    }
    return surveyed->scatter.center + sum / weight;
}

static double center_discounted(const Surveyed *surveyed) {
    return surveyed->scatter.center;
}

static double median_center(const Survey *survey, double (*center)(const Surveyed *)) {
    for (size_t i = 0; i < survey->groups.count; i++)
        survey->spare[i] = center(&survey->groups.items[i]);
    return median_of(survey->spare, survey->groups.count);
}

// If a part of each benchmark stayed where it was, the findings have more to say than a shift.
static bool moved_by(const Surveyed *surveyed, double shift) {
    size_t moved = 0;
    for (size_t i = 0; i < surveyed->count; i++) {
        const Observation *observation = &surveyed->observations[i];
        double change = observation->change + observation->discount;
        moved += change / shift > 1.0 / 3 || square(change - shift) < 4 * observation->expected;
    }
    return fabs(center_in_time(surveyed) / shift - 1) <= ALIKE && 4 * moved >= 3 * surveyed->count;
}

// A benchmark counts once, and as alike only if it is so on each of its devices.
static Shift count_alike(const Survey *survey, double change) {
    const Surveyed *groups = survey->groups.items;
    Shift shift = {.ratio = exp(change),
                   .status = status_of_change(groups[0].observations[0].row, change)};
    for (size_t start = 0, end = 0; start < survey->groups.count; start = end) {
        bool is_alike = true;
        for (; end < survey->groups.count &&
               groups[end].group->benchmark_id == groups[start].group->benchmark_id;
             end++)
            is_alike &= moved_by(&groups[end], change);
        shift.benchmarks++;
        shift.alike += is_alike;
    }
    return shift;
}

static void find_shift(Survey *survey) {
    double change = median_center(survey, center_in_time);
    if (change == 0 || fabs(expm1(change)) < survey->least_change)
        return;
    Shift shift = count_alike(survey, change);
    if (shift.alike < BENCHMARKS_TO_SHIFT ||
        (double)shift.alike < NEARLY_ALL * (double)shift.benchmarks)
        return;
    survey->shift = shift;
    survey->baseline = median_center(survey, center_discounted);
    survey->shift.is_discounted =
        fabs(expm1(survey->baseline)) < lesser(survey->least_change, fabs(change) / 4);
}

// Puts in `spare` how far each benchmark moved, of those that may just have drifted.
static size_t gather_drifts(const Survey *survey) {
    Sway sway = {0};
    for (size_t i = 0; i < survey->groups.count; i++)
        sway_add(&sway, survey->groups.items[i].scatter.center - survey->baseline);
    size_t count = 0;
    for (size_t i = 0; i < survey->groups.count; i++) {
        const Scatter *scatter = &survey->groups.items[i].scatter;
        double offset = scatter->center - survey->baseline;
        if (fabs(offset) <= most_drift(scatter) || sway_explains(&sway, offset))
            survey->spare[count++] = fabs(offset);
    }
    return count;
}

// First from the third that moved least, since many of the others may have changed, and then from
// all that this would explain.
static double drift_seen(const Survey *survey) {
    size_t count = gather_drifts(survey), within = 0;
    if (!count)
        return 0;
    double rough = value_at_rank(survey->spare, count, count / 3) / THIRD_DEVIATION, squares = 0;
    for (size_t i = 0; i < count; i++) {
        within += survey->spare[i] <= 3 * rough;
        squares += survey->spare[i] <= 3 * rough ? square(survey->spare[i]) : 0;
    }
    return sqrt(squares / (double)within);
}

void survey_init(Survey *survey, const Comparison *comparison) {
    size_t most = comparison->groups.count;
    for (size_t i = 0; i < comparison->groups.count; i++) {
        size_t rows = comparison->groups.items[i]->row_count;
        most = rows > most ? rows : most;
    }
    *survey = (Survey){
        .least_change = threshold(&comparison->criteria.thresholds, LIMIT_FINDING),
        .observations = mem_resize(NULL, comparison_row_count(comparison), sizeof(Observation)),
        .spare = mem_resize(NULL, most, sizeof(double)),
    };
}

void survey_add(Survey *survey, const Group *group) {
    Observation *next = survey->observations + survey->observation_count;
    size_t count = observe_group(group, next);
    if (!count)
        return;
    Scatter scatter = scatter_of(next, count, group_least_drift(group), survey->spare);
    vec_push(&survey->groups, (Surveyed){group, next, count, scatter,
                                         .drift_over_runs = group_drift_over_runs(group)});
    survey->observation_count += count;
}

void survey_conclude(Survey *survey) {
    if (!survey->groups.count)
        return;
    find_shift(survey);
    borrow_scatter(survey);
    survey->drift = drift_seen(survey);
}

void survey_release(Survey *survey) {
    vec_release(&survey->groups);
    free(survey->observations);
    free(survey->spare);
}

// Another machine does not move every benchmark equally, and those that count as alike are not to
// be named again one by one.
double survey_drift(const Survey *survey, const Surveyed *surveyed) {
    const Scatter *scatter = &surveyed->scatter;
    double seen = clamp(survey->drift, scatter->least_drift, most_drift(scatter));
    return greater(blend(seen, (double)survey->groups.count - 1, scatter->least_drift, 5),
                   greater(surveyed->drift_over_runs, fabs(survey->baseline) * ALIKE / 3));
}
