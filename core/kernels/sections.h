// Joins exports that each hold one section's counters of the same launches, as a loop over ncu's
// --section makes them, so that each launch has all its counters.
#pragma once

#include "core/kernels/profile.h"
#include "core/model/result.h"

// Joins those of one file's tables that are such sections.
void ncu_join_sections(NcuLaunches *launches);

// Equal for profiles that list the same launches in the same order.
uint64_t ncu_sequence_hash(const NcuProfile *profile);
// A new result, which the caller owns, with the first one's path; NULL unless all are sections of
// the same launches. Each must have a profile.
Result *ncu_join_results(const Result *const *results, size_t count);
