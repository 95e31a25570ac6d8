#include "core/kernels/trace.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/emit.h"
#include "core/kernels/roofline.h"

enum { LAUNCH_LIMIT = 50000000, KIND_LIMIT = 1000000 };

// In the order of a launch's values. They take the names of ncu's counters.
static const struct {
    const char *name, *unit;
} counters[] = {
    {DURATION_COUNTER, "s"},
    {"launch__registers_per_thread", "register/thread"},
    {"launch__shared_mem_per_block_static", "byte/block"},
    {"launch__shared_mem_per_block_dynamic", "byte/block"},
    {"launch__shared_mem_per_block", "byte/block"},
};

void trace_init(Trace *trace) {
    *trace = (Trace){.launches.is_trace = true};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        ncu_launches_counter(&trace->launches,
                             ncu_counter_info(counters[i].name, ncu_unit(counters[i].unit)));
}

NcuLaunch *trace_find(const Trace *trace, const char *signature) {
    return map_get(&trace->kinds_by_signature, signature);
}

const char *trace_common_name(const char *name) {
    static const char *const names[][2] = {
        {"HtoD", "[CUDA memcpy Host-to-Device]"},   {"DtoH", "[CUDA memcpy Device-to-Host]"},
        {"DtoD", "[CUDA memcpy Device-to-Device]"}, {"HtoH", "[CUDA memcpy Host-to-Host]"},
        {"PtoP", "[CUDA memcpy Peer-to-Peer]"},     {"[Memset", "[CUDA memset]"},
    };
    for (size_t i = 0; trace_names_copy(name) && i < COUNT_OF(names); i++)
        if (strstr(name, names[i][0]))
            return names[i][1];
    return name;
}

// As ncu writes a shape; "" for a copy, which has none.
static Label shape_of(const double sizes[3]) {
    if (isnan(sizes[0] + sizes[1] + sizes[2]))
        return (Label){""};
    return label_printf("(%.0f, %.0f, %.0f)", sizes[0], sizes[1], sizes[2]);
}

NcuLaunch *trace_add_kind(Trace *trace, const char *signature, const LaunchKind *kind) {
    Label grid = shape_of(kind->grid), block = shape_of(kind->block);
    Label size = isnan(kind->bytes) ? (Label){""} : label_printf("%.0f", kind->bytes);
    NcuLaunch launch = {trace_common_name(kind->name),
                        grid.text,
                        block.text,
                        .bytes = size.text,
                        .device = kind->device,
                        .device_name = kind->device_name};
    const double values[COUNT_OF(counters)] = {NAN, kind->registers, kind->static_shared,
                                               kind->dynamic_shared, kind->shared};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        vec_push(&launch.values, values[i]);
    return map_first(&trace->kinds_by_signature, signature,
                     ncu_launches_add(&trace->launches, launch));
}

const char *trace_add(Trace *trace, NcuLaunch *kind, double seconds) {
    if (trace->count++ == LAUNCH_LIMIT)
        return "the trace has more launches than the limit of 50 million";
    if (trace->launches.launches.count > KIND_LIMIT)
        return "the trace has more kinds of launch than the limit of 1 million";
    vec_push(&kind->durations, seconds);
    return NULL;
}

void trace_name_device(Trace *trace, double device, const char *name) {
    NcuLaunches *all = &trace->launches;
    for (size_t i = 0; i < all->launches.count; i++)
        if (all->launches.items[i]->device == device)
            all->launches.items[i]->device_name = map_intern(&all->texts, name);
}

void trace_emit(Trace *trace, Tool tool, const Cancellation *cancellation, Builder *builder) {
    ncu_emit(&trace->launches, cancellation, builder);
    builder->result->tool = tool;
    builder->result->is_application = true;
}

void trace_release(Trace *trace) {
    ncu_launches_release(&trace->launches);
    map_release(&trace->kinds_by_signature);
}
