// The one sentence that states a conclusion. This is for conclusion.c, which gathers the summary.
#pragma once

#include "core/view/conclusion.h"

typedef VEC(const Row *) RowList;

// What the sentence needs besides the conclusion's counts.
typedef struct {
    Conclusion *conclusion;
    const Tolerances *tolerances;
    const MetricInfo *metric;
    RowList slow, doubtful;
    size_t regions, lone_rows;
    size_t removed; // of the rows that failed, those that CMP merely lacks
    bool has_kernels;
    size_t relaunched;         // kernels that take longer in all, through more launches
    const Group *slower_group; // that of the last region or lone row; NULL for a shift
    double worst;              // the largest slowdown, signed as a row's `diff`
    double reach;       // the largest change, either way, that an undecided row's interval allows
    double hidden;      // the largest slowdown that one allows
    bool is_doubtful;   // see LARGE_DOUBT
    bool uses_gpu_time; // some row has the tolerance in seconds
    bool uses_patterns; // some row has its benchmark's own
} Summary;

// Sets the conclusion's answer and its text.
void summary_conclude(const Summary *summary);
