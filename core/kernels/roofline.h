// The arithmetic of the roofline model (Williams, Waterman and Patterson, 2009), over Nsight
// Compute's counters. A kernel's FLOP per second are bounded by two roofs: the peak rate of its
// precision, and the peak bandwidth of a memory level times its FLOP per byte. Results are returned
// by value.
#pragma once

#include "core/base/buf.h"
#include "core/model/result.h"

#define DURATION_COUNTER "gpu__time_duration.sum"
#define TENSOR_NOTE "work on tensor cores is not counted in FLOP"

typedef enum { PRECISION_FP32, PRECISION_FP64, PRECISION_FP16, PRECISION_COUNT } Precision;
typedef enum { LEVEL_DRAM, LEVEL_L2, LEVEL_L1, LEVEL_COUNT } MemoryLevel;

// The counters of a launch or a state, in base units. It borrows the source.
typedef struct {
    double (*value)(const void *source, const char *name); // NAN if absent
    const void *source;
} Counters;

// All per second; NAN where the counters are missing.
typedef struct {
    double flops, compute_roof;  // FLOP
    double traffic, memory_roof; // bytes
} RooflinePoint;

// "FP32"; "DRAM".
const char *precision_name(Precision precision);
const char *memory_level_name(MemoryLevel level);

// A state of several launches gives their medians.
Counters state_counters(const State *state);
// The upper median of several launches' values, which it sorts in place; NAN if there are none.
double counter_median(double *values, size_t count);
// That of a state's launches; NAN if the metric is NULL or does not tell.
double counter_median_of(const Metric *metric);

RooflinePoint roofline_point(Counters counters, Precision precision, MemoryLevel level);
// These fill only the compute figures or only the memory figures, and leave the others NAN.
RooflinePoint roofline_compute_point(Counters counters, Precision precision);
RooflinePoint roofline_memory_point(Counters counters, MemoryLevel level);
// Whether all four figures are known. A kernel may still have done no work of this precision.
bool roofline_is_known(RooflinePoint point);
// FLOP per byte.
double roofline_intensity(RooflinePoint point);

bool roofline_has_tensor_work(Counters counters);

// The roof that a kernel comes nearest, which may be that of another precision than the point's.
typedef struct {
    double share;
    Precision precision; // PRECISION_COUNT for the memory roof
} RooflineBound;

RooflineBound roofline_bound(Counters counters, RooflinePoint point);

// A kernel's figures over all precisions; NAN where the counters are missing.
typedef struct {
    double flops, intensity, share;
    MemoryLevel level; // the outermost that has counters
} RooflineSummary;

RooflineSummary roofline_summary(Counters counters);

// Adds the names of the counters that are needed for this point and absent. The list owns them.
void roofline_missing(Counters counters, Precision precision, MemoryLevel level, Strings *names);
// The counters to collect for every precision and level, with commas between.
void roofline_default_counters(Buf *out);
// Patterns for the counters that only some GPUs have, each after a comma.
void roofline_optional_counters(Buf *out);
