#include "core/findings/level.h"

#include "core/base/quantile.h"
#include "core/findings/observation.h"

#include <math.h>

enum { ROUNDS = 3 };

static const double REACH = 2.5; // in standard errors, beyond which a row pulls no harder
static const double TAILS = 4;   // the degrees of freedom of the noise, as a t distribution

static Level refine(RowSet set, double change) {
    double weights = 0, pull = 0, expected = 0, seen = 0, squared_weights = 0;
    for (size_t i = 0; i < set.count; i++) {
        double variance = set.variances[set.rows[i]];
        double width = variance + square(UNEVENNESS * change), weight = 1 / width;
        double reach = REACH * sqrt(width);
        double offset = clamp(set.changes[set.rows[i]] - change, -reach, reach);
        weights += weight;
        pull += weight * offset;
        squared_weights += square(weight);
        expected += square(weight) * variance;
        seen += square(weight * offset);
    }
    double count = (double)set.count;
    return (Level){change + pull / weights, sqrt(expected) / weights,
                   sqrt(seen * count / greater(count - 1, 1)) / weights,
                   sqrt(expected / squared_weights)};
}

Level level_of(RowSet set, double *spare) {
    for (size_t i = 0; i < set.count; i++)
        spare[i] = set.changes[set.rows[i]];
    Level level = {.change = median_of(spare, set.count)};
    for (int round = 0; round < ROUNDS; round++)
        level = refine(set, level.change);
    return level;
}

// The strongest row counts for no more than the next, so that one cannot speak for a region.
double evidence_for(RowSet set, double change, Rival rival) {
    double total = 0, best = -INFINITY, second = -INFINITY;
    for (size_t i = 0; i < set.count; i++) {
        double seen = set.changes[set.rows[i]];
        double width = TAILS * (set.variances[set.rows[i]] + rival.variance);
        // A row beyond the change is no nearer to the rival for that, and one short of it by a
        // quarter is still part of it.
        double slack = UNEVENNESS * fabs(change - rival.level);
        double miss = greater(fabs(seen - change) - (square(slack) > width ? slack : 0), 0);
        double odds = (width + square(seen - rival.level)) / (width + square(miss));
        double each = clamp((TAILS + 1) * log(odds), -rival.most_each, rival.most_each);
        total += each;
        second = greater(second, lesser(each, best));
        best = greater(best, each);
    }
    return set.count > 1 ? total - (best - second) : total;
}
