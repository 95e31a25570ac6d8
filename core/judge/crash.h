// Tells an application that may have crashed from one that got faster. nvtui-verdicts(7) has the
// rules. Nothing here keeps a pointer.
#pragma once

#include "core/judge/row.h"

// Whether one of CMP's runs lacks most of REF's work, with nothing in its place. `kernels` are the
// rows that count for the total, with those of one group adjacent.
bool total_is_cut_short(const Row *total, const RowList *kernels);
