// Order statistics without a sort. Both reorder the values, of which there must be some, none NAN.
#pragma once

#include <stddef.h>

// The value that sorting would put at this index.
double value_at_rank(double *values, size_t count, size_t rank);

// The lower one, of an even count.
static inline double median_of(double *values, size_t count) {
    return value_at_rank(values, count, (count - 1) / 2);
}
