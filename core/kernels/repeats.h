// Decides which launches of a kernel are repeats of each other, by looking at all the runs that are
// compared. Launches of one shape may have different inputs, and must then not be pooled. Where the
// runs launch the same sequence, such launches get a state each, numbered by their place in it, so
// that matching pairs them launch by launch. A trace's launches stay grouped by their shapes: they
// are judged by their sum, whatever their inputs.
#pragma once

#include "core/model/renames.h"

// Owns a reference to each result.
typedef VEC(const Result *) Regrouped;

// `benchmarks` is one kernel, by run; NULL for a run that lacks it. Those whose launches need other
// states are replaced by new ones, which `regrouped` owns and which borrow from the old.
// `as_whole` asks for a single state on each device instead. The new ones get the renames
// that the old ones have had.
void kernel_regroup(const Benchmark **benchmarks, size_t run_count, bool as_whole,
                    const Renames *renames, Regrouped *regrouped);
void regrouped_release(Regrouped *regrouped);
