// Which kernels of several runs are the same, although their names differ or have moved to other
// kernels. Nothing here keeps a pointer.
#pragma once

#include "core/base/join.h"
#include "core/model/result.h"

// Adds a run's benchmarks to the join by their names. A kernel that torch.compile has numbered is
// joined so only with runs that use the same numbers, since one new kernel renumbers the rest.
void join_add_benchmarks(Join *join, size_t run, const Result *result);
// Once all are added: joins the kernels that still lack a source. `source_of` is by run.
void join_renamed_kernels(Join *join, const size_t *source_of, size_t source_count,
                          bool is_application);
