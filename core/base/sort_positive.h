// Sorts samples, many times faster than qsort. They must be positive and not NaN, and under 2^32
// in number.
#pragma once

#include <stddef.h>

void sort_positive(double *values, size_t count);
