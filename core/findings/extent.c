// How far a finding's rows moved: as a range of percentages, or as a fixed cost.
#include "core/findings/internal.h"

static Range range_with(Range range, double value) {
    return (Range){lesser(range.low, value), greater(range.high, value)};
}

static double difference_of(const Row *row) {
    return row->judgement.centers[CMP] - row->judgement.centers[REF];
}

// Against the logarithm of a row's time, that of a fixed cost is level, and that of a proportional
// one has a slope of 1. So the differences must spread less than half as much as the times do. Few
// rows, or times within a factor of two of their mean, cannot tell the two apart.
bool is_fixed_cost(const Row *const *rows, size_t count) {
    enum { FEWEST_ROWS = 4 };
    if (count < FEWEST_ROWS || row_metric(rows[0])->unit != UNIT_SECONDS)
        return false;
    double sums[2] = {0}, squares[2] = {0}, variances[2];
    for (size_t i = 0; i < count; i++) {
        double difference = difference_of(rows[i]);
        if (!(difference * difference_of(rows[0]) > 0))
            return false;
        double logs[2] = {log(rows[i]->judgement.centers[REF]), log(fabs(difference))};
        for (size_t k = 0; k < 2; k++) {
            sums[k] += logs[k];
            squares[k] += square(logs[k]);
        }
    }
    for (size_t k = 0; k < 2; k++)
        variances[k] = squares[k] / (double)count - square(sums[k] / (double)count);
    return variances[0] > square(M_LN2) && variances[1] < variances[0] / 4;
}

void finding_measure(Finding *finding) {
    Range changes = {INFINITY, -INFINITY}, costs = changes;
    for (size_t i = 0; i < finding->row_count; i++) {
        changes = range_with(changes, finding->rows[i]->judgement.change.center);
        costs = range_with(costs, difference_of(finding->rows[i]));
    }
    finding->changes = changes;
    finding->fixed_cost = is_fixed_cost(finding->rows, finding->row_count) ? costs : (Range){0};
}
