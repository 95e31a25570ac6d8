// The order in which an axis's values are listed: in a pivot, a heat map, a legend or a menu.
#pragma once

#include <stddef.h>

// Returns each text's position in that order, in an array that the caller frees. Numbers come
// first, rising. Texts that differ only in their numbers, such as "512x512" and "4096x4096", stand
// together in natural order. Other texts keep their input order, which is often the meaningful one:
// "small", "medium", "large". NULL texts come last.
size_t *value_ranks(const char *const *texts, size_t count);
