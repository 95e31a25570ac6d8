#include "core/base/quantile.h"

#include <math.h>
#include <stdint.h>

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

double value_at_rank(double *values, size_t count, size_t rank) {
    for (uint64_t dice = count; count > 1;) {
        dice = dice * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[(dice >> 33) % count];
        size_t under = partition(values, count, pivot);
        if (rank < under) {
            count = under;
            continue;
        }
        // Nothing is under the least value, so its equals are split off instead.
        if (!under && rank < (under = partition(values, count, nextafter(pivot, INFINITY))))
            return pivot;
        values += under;
        count -= under;
        rank -= under;
    }
    return values[0];
}
