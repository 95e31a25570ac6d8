// Shards are results that each hold a part of one run's states. They may be separate files, or
// appended to one file. Matching takes them like runs, and Result.shard tells the two apart.
#pragma once

#include "core/load/inputs.h"

// For results that were appended to one file, before they are shared. Those that have a state in
// common are runs of one shard.
void shards_number_appended(Result *first);

// Once all is read: merges the file sets that hold the same benchmarks in different sources, where
// that is unambiguous. Returns whether any was merged.
bool shards_merge_sets(Inputs *inputs);
