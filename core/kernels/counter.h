// What Nsight Compute's counters mean, from their names and units. Nothing here keeps a pointer.
#pragma once

#include "core/model/metric.h"

typedef struct {
    int power;     // of ten, that takes a value to the base unit
    Unit unit;     // UNIT_COUNT for anything that is counted, such as sectors
    bool is_whole; // ncu would print such a value without a fraction, if it has none
    bool is_cycles, is_per_cycle;
} NcuUnit;

// Parses a unit as ncu writes it: "us", "nsecond", "Kbyte/block", "cycle/nsecond", "%".
NcuUnit ncu_unit(const char *text);
// The counter's unit, and whether more of it is better. The MetricInfo borrows the name.
MetricInfo ncu_counter_info(const char *name, NcuUnit unit);
// The counter behind a label of the details page, such as "Duration"; NULL if it is not known.
const char *ncu_counter_for_label(const char *label, NcuUnit unit);
// Whether the counter describes the machine or the profiler's own work, and not the kernel.
bool ncu_counter_is_bookkeeping(const char *name);
