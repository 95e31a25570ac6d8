// Gathers the launches of a whole application, whichever profiler traced it. Millions of launches
// are of a few kinds that differ only in their durations, so each kind is described and stored
// once. A Trace copies its arguments.
#pragma once

#include "core/kernels/profile.h"
#include "core/model/builder.h"

// A number that the trace lacks is NAN.
typedef struct {
    const char *name, *device_name;
    double device;
    double grid[3], block[3], registers;
    double static_shared, dynamic_shared, shared; // in bytes; the last if only their sum is known
    double bytes;                                 // of a copy or a memset
} LaunchKind;

typedef struct {
    NcuLaunches launches;
    Map kinds_by_signature;
    size_t count;
} Trace;

void trace_init(Trace *trace);
// A signature is any text that is equal only for launches of one kind. NULL for a new one.
NcuLaunch *trace_find(const Trace *trace, const char *signature);
NcuLaunch *trace_add_kind(Trace *trace, const char *signature, const LaunchKind *kind);
// NULL, or else a static message that names the limit which the trace has exceeded.
const char *trace_add(Trace *trace, NcuLaunch *kind, double seconds);
// Gives the device this name in all launches so far.
void trace_name_device(Trace *trace, double device, const char *name);
// Hands the launches to the builder. Release the trace afterwards too.
void trace_emit(Trace *trace, Tool tool, const Cancellation *cancellation, Builder *builder);
void trace_release(Trace *trace);

// Profilers and their versions name the copies differently. Any other name is returned as it is.
const char *trace_common_name(const char *name);

// Whether a benchmark's name is that of a copy or a memset, and not of a kernel.
static inline bool trace_names_copy(const char *name) {
    return *name == '[';
}

static inline bool trace_names_host_copy(const char *name) {
    return trace_names_copy(name) && strstr(name, "Host");
}
