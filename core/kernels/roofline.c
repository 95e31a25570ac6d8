#include "core/kernels/roofline.h"

#include "core/base/number.h"
#include "core/stats/distribution.h"

#include <stdio.h>
#include <string.h>

#define OPERATION "%s__sass_thread_inst_executed_op_%c%s_pred_on.sum%s"
#define CLOCK "%s__cycles_elapsed.avg.per_second"
#define TENSOR_COUNTER "sm__inst_executed_pipe_tensor.sum"
#define TENSOR_CYCLES "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_%s"
#define TENSOR_HFMA2 "_op_hmma_type_hfma2"

// An FP16 instruction works on a pair of numbers, and NVIDIA's own sections count both.
static const struct {
    const char *name;
    char letter;
    double lanes;
} precisions[PRECISION_COUNT] = {{"FP32", 'f', 1}, {"FP64", 'd', 1}, {"FP16", 'h', 2}};

static const struct {
    const char *name, *packed_name;
    double flop;
} operations[] = {{"add", "add2", 1}, {"mul", "mul2", 1}, {"fma", "fma2", 2}};

// A counter of bytes moved, and the hardware unit whose clock its peak rate is given in.
typedef struct {
    const char *bytes, *clock;
} TrafficCounter;

// Each memory level's traffic counters, in order of preference. `nvtui profile` collects the first;
// the others are those that NVIDIA's own sections collect.
static const struct {
    const char *name;
    TrafficCounter counters[5];
} levels[LEVEL_COUNT] = {
    {"DRAM", {{"dram__bytes", "dram"}}},
    {"L2",
     {{"lts__t_bytes", "lts"},
      {"derived__lts__lts2xbar_bytes", "lts"},
      {"l1tex__m_xbar2l1tex_read_bytes", "l1tex"}}},
    {"L1",
     {{"l1tex__t_bytes", "l1tex"},
      {"derived__l1tex__lsu_writeback_bytes_mem_lg", "l1tex"},
      {"derived__l1tex__lsu_writeback_bytes_mem_lgds", "l1tex"},
      {"derived__l1tex__lsu_writeback_bytes", "l1tex"}}},
};

const char *precision_name(Precision precision) {
    return precisions[precision].name;
}

const char *memory_level_name(MemoryLevel level) {
    return levels[level].name;
}

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double counter_median(double *values, size_t count) {
    bool is_positive = true, is_constant = true;
    for (size_t i = 0; i < count; i++) {
        is_positive &= values[i] > 0;
        is_constant &= values[i] == values[0];
    }
    if (!is_constant && is_positive)
        sort_positive(values, count);
    else if (!is_constant)
        qsort(values, count, sizeof *values, by_value);
    return count ? values[count / 2] : NAN;
}

// The duration is stored as samples and has no recorded median, so that is computed here.
double counter_median_of(const Metric *metric) {
    const SampleSource *source = metric_source(metric, SAMPLE_TIMES);
    if (metric_has(metric, STAT_MEDIAN) || !source || !source->values)
        return metric_stat(metric, metric_has(metric, STAT_MEDIAN) ? STAT_MEDIAN : STAT_VALUE);
    size_t count = (size_t)source->count;
    double *values = mem_resize(NULL, count, sizeof *values);
    double median = counter_median(memcpy(values, source->values, count * sizeof *values), count);
    free(values);
    return median;
}

static double state_counter(const void *state, const char *name) {
    return counter_median_of(state_metric(state, name));
}

Counters state_counters(const State *state) {
    return (Counters){state_counter, state};
}

static PRINTF_LIKE(2) double counter(Counters counters, const char *format, ...) {
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    double value = counters.value(counters.source, name);
    return value >= 0 ? value : NAN;
}

static double first_finite(double first, double second) {
    return isfinite(first) ? first : isfinite(second) ? second : NAN;
}

static double sm_clock(Counters counters) {
    return first_finite(counter(counters, CLOCK, "sm"), counter(counters, CLOCK, "smsp"));
}

// Instructions per second: a total over the duration, or a rate per cycle times the clock.
static double operation_rate(Counters counters, char letter, const char *operation) {
    static const char *const units[] = {"sm", "smsp"};
    double rate = NAN;
    for (size_t i = 0; i < COUNT_OF(units) && isnan(rate); i++) {
        double total = counter(counters, OPERATION, units[i], letter, operation, "");
        double per_cycle =
            counter(counters, OPERATION, units[i], letter, operation, ".per_cycle_elapsed");
        rate = first_finite(total / counter(counters, DURATION_COUNTER),
                            per_cycle * sm_clock(counters));
    }
    return rate;
}

static double fma_peak(Counters counters, char letter) {
    return counter(counters, OPERATION, "sm", letter, "fma", ".peak_sustained");
}

// Some Blackwell GPUs have FP32 instructions that work on a pair of numbers. They add to the work
// and not to the roof, as in NVIDIA's own sections. Other GPUs have no such counters.
static double packed_flops(Counters counters) {
    double flops = 0;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        flops += 2 * operations[i].flop *
                 first_finite(operation_rate(counters, 'f', operations[i].packed_name), 0);
    return flops;
}

static void measure_compute(RooflinePoint *point, Counters counters, Precision precision) {
    char letter = precisions[precision].letter;
    double lanes = precisions[precision].lanes;
    point->flops = 0;
    for (size_t i = 0; i < COUNT_OF(operations) && !isnan(point->flops); i++)
        point->flops +=
            lanes * operations[i].flop * operation_rate(counters, letter, operations[i].name);
    if (precision == PRECISION_FP32 && !isnan(point->flops))
        point->flops += packed_flops(counters);
    point->compute_roof = lanes * 2 * fma_peak(counters, letter) * sm_clock(counters);
}

// The traffic and its roof always come from the same counter, since different counters of a level
// measure different paths.
static void measure_memory(RooflinePoint *point, Counters counters, MemoryLevel level) {
    for (const TrafficCounter *source = levels[level].counters; source->bytes; source++) {
        double traffic = first_finite(counter(counters, "%s.sum", source->bytes) /
                                          counter(counters, DURATION_COUNTER),
                                      counter(counters, "%s.sum.per_second", source->bytes));
        double roof = counter(counters, "%s.sum.peak_sustained", source->bytes) *
                      counter(counters, CLOCK, source->clock);
        bool is_complete = !isnan(traffic) && is_good(roof);
        if (is_complete || source == levels[level].counters) {
            point->traffic = traffic;
            point->memory_roof = roof;
        }
        if (is_complete)
            return;
    }
}

RooflinePoint roofline_compute_point(Counters counters, Precision precision) {
    RooflinePoint point = {NAN, NAN, NAN, NAN};
    measure_compute(&point, counters, precision);
    return point;
}

RooflinePoint roofline_memory_point(Counters counters, MemoryLevel level) {
    RooflinePoint point = {NAN, NAN, NAN, NAN};
    measure_memory(&point, counters, level);
    return point;
}

RooflinePoint roofline_point(Counters counters, Precision precision, MemoryLevel level) {
    RooflinePoint point = roofline_compute_point(counters, precision);
    measure_memory(&point, counters, level);
    return point;
}

bool roofline_is_known(RooflinePoint point) {
    return isfinite(point.flops) && isfinite(point.traffic) && is_good(point.compute_roof) &&
           is_good(point.memory_roof);
}

double roofline_intensity(RooflinePoint point) {
    return point.flops / point.traffic;
}

// flops / min(compute_roof, intensity * memory_roof), in a form that allows zero flops or traffic.
static double roofline_share(RooflinePoint point) {
    return roofline_is_known(point)
               ? fmax(point.flops / point.compute_roof, point.traffic / point.memory_roof)
               : NAN;
}

RooflineBound roofline_bound(Counters counters, RooflinePoint point) {
    RooflineBound bound = {point.traffic / point.memory_roof, PRECISION_COUNT};
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        measure_compute(&point, counters, precision);
        double share = point.flops / point.compute_roof;
        if (is_good(share) && share >= bound.share)
            bound = (RooflineBound){share, precision};
    }
    return bound;
}

// At compute capabilities 8.0 and 9.0 the tensor pipe also runs HFMA2.MMA, a plain FP16 FMA, which
// nvcc emits in any kernel to load a constant. An export that does not give its GPU may be of
// those.
static bool tensor_pipe_runs_hfma(Counters counters) {
    double major = counter(counters, "device__attribute_compute_capability_major"),
           minor = counter(counters, "device__attribute_compute_capability_minor");
    return isnan(major + minor) || (minor == 0 && (major == 8 || major == 9));
}

// The most instructions a second that FP16 FMAs can have put through the tensor pipe. The pipe
// counts warps, and the FMAs are counted in threads, so this allows for warps that are not full.
static double hfma_warp_rate(Counters counters) {
    const double warp_size = 32, allowance = 1.25;
    double block = first_finite(counter(counters, "launch__block_size"), warp_size);
    double threads = block / ceil(block / warp_size);
    return first_finite(allowance * operation_rate(counters, 'h', "fma") / threads, 0);
}

bool roofline_has_tensor_work(Counters counters) {
    double count = counter(counters, TENSOR_COUNTER),
           hfma = counter(counters, "sm__inst_executed_pipe_tensor" TENSOR_HFMA2 ".sum");
    if (!isnan(count + hfma))
        return count > hfma;
    double explained = tensor_pipe_runs_hfma(counters) ? hfma_warp_rate(counters) : 0;
    double rate =
        first_finite(count / counter(counters, DURATION_COUNTER),
                     counter(counters, "smsp__inst_executed_pipe_tensor.sum.per_cycle_elapsed") *
                         sm_clock(counters));
    if (!isnan(rate))
        return rate > explained;
    double busy = first_finite(counter(counters, TENSOR_CYCLES, "elapsed"),
                               counter(counters, TENSOR_CYCLES, "active"));
    double peak_warp_rate = fma_peak(counters, 'h') * sm_clock(counters) / 32;
    return count > 0 || busy > first_finite(explained / peak_warp_rate, 0);
}

RooflineSummary roofline_summary(Counters counters) {
    RooflineSummary summary = {NAN, NAN, NAN, LEVEL_DRAM};
    RooflinePoint point = {NAN, NAN, NAN, NAN};
    for (MemoryLevel level = 0; level < LEVEL_COUNT && isnan(point.traffic); level++) {
        measure_memory(&point, counters, level);
        summary.level = level;
    }
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        measure_compute(&point, counters, precision);
        summary.flops =
            first_finite(summary.flops + point.flops, first_finite(summary.flops, point.flops));
        summary.share = fmax(summary.share, roofline_share(point));
    }
    summary.intensity = first_finite(summary.flops / point.traffic, NAN);
    return summary;
}

static void missing_compute(Counters counters, char letter, Strings *names) {
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (isnan(operation_rate(counters, letter, operations[i].name)) &&
            isnan(counter(counters, OPERATION, "sm", letter, operations[i].name, "")))
            vec_push(names, string_printf(OPERATION, "sm", letter, operations[i].name, ""));
    if (!is_good(fma_peak(counters, letter)))
        vec_push(names, string_printf(OPERATION, "sm", letter, "fma", ".peak_sustained"));
    if (!is_good(sm_clock(counters)))
        vec_push(names, string_printf(CLOCK, "sm"));
}

void roofline_missing(Counters counters, Precision precision, MemoryLevel level, Strings *names) {
    RooflinePoint point = roofline_point(counters, precision, level);
    TrafficCounter source = levels[level].counters[0];
    if (!roofline_is_known(point) && !is_good(counter(counters, DURATION_COUNTER)))
        vec_push(names, mem_string(DURATION_COUNTER));
    missing_compute(counters, precisions[precision].letter, names);
    if (isnan(point.traffic) && isnan(counter(counters, "%s.sum", source.bytes)))
        vec_push(names, string_printf("%s.sum", source.bytes));
    if (is_good(point.memory_roof))
        return;
    if (!is_good(counter(counters, "%s.sum.peak_sustained", source.bytes)))
        vec_push(names, string_printf("%s.sum.peak_sustained", source.bytes));
    if (!is_good(counter(counters, CLOCK, source.clock)))
        vec_push(names, string_printf(CLOCK, source.clock));
}

void roofline_default_counters(Buf *out) {
    buf_printf(out, DURATION_COUNTER ",sm__cycles_elapsed.avg," TENSOR_COUNTER "," CLOCK, "sm");
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        char letter = precisions[precision].letter;
        for (size_t i = 0; i < COUNT_OF(operations); i++)
            buf_printf(out, "," OPERATION, "sm", letter, operations[i].name, "");
        buf_printf(out, "," OPERATION, "sm", letter, "fma", ".peak_sustained");
    }
    for (MemoryLevel level = 0; level < LEVEL_COUNT; level++) {
        TrafficCounter source = levels[level].counters[0];
        buf_printf(out, ",%s.sum,%s.sum.peak_sustained," CLOCK, source.bytes, source.bytes,
                   source.clock);
    }
    buf_add(out, ",launch__grid_size,launch__block_size,launch__waves_per_multiprocessor"
                 ",sm__throughput.avg.pct_of_peak_sustained_elapsed"
                 ",gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed");
}

// ncu fails on a name that the GPU lacks, so each pattern also matches a counter that all have.
void roofline_optional_counters(Buf *out) {
    buf_add(out, ",regex:^sm__sass_thread_inst_executed_op_f(add|mul|fma)2?_pred_on[.]sum$"
                 ",regex:^sm__inst_executed_pipe_tensor(" TENSOR_HFMA2 ")?[.]sum$");
}
