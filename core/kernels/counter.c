#include "core/kernels/counter.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/kernels/roofline.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// The numerator or denominator of a unit: "Kbyte" is the base "byte" with the power 3. Every unit
// of time has the base "s".
typedef struct {
    Label base;
    int power;
} UnitTerm;

static UnitTerm term_of(const char *text, size_t length) {
    static const char small[] = "mun", large[] = "KMGTP";
    Label word = label_printf("%.*s", (int)length, text);
    const char *rest = word.text + !!*word.text;
    if (text_equal(word.text, "s") || text_equal(word.text, "second"))
        return (UnitTerm){{"s"}, 0};
    if ((text_equal(rest, "s") || text_equal(rest, "second")) && strchr(small, *word.text))
        return (UnitTerm){{"s"}, -3 * (int)(strchr(small, *word.text) - small + 1)};
    if (*rest && strchr(large, *word.text) && (islower((unsigned char)*rest) || *rest == 'H'))
        return (UnitTerm){label_printf("%s", rest),
                          3 * (int)(strchr(large, *word.text) - large + 1)};
    return (UnitTerm){word, text_equal(word.text, "%") ? -2 : 0};
}

static Unit unit_of(const char *numerator, const char *denominator) {
    bool is_bytes = text_starts_with(numerator, "byte"),
         is_cycles = text_starts_with(numerator, "cycle");
    if (text_equal(denominator, "s"))
        return is_bytes ? UNIT_BYTES_PER_SECOND : is_cycles ? UNIT_HERTZ : UNIT_ITEMS_PER_SECOND;
    if (*denominator && !text_equal(denominator, "block") && !text_equal(denominator, "thread"))
        return UNIT_NONE;
    return text_equal(numerator, "s")         ? UNIT_SECONDS
           : text_equal(numerator, "%")       ? UNIT_FRACTION
           : strcasecmp(numerator, "hz") == 0 ? UNIT_HERTZ
           : is_bytes                         ? UNIT_BYTES
           : is_cycles || !*numerator         ? UNIT_NONE
                                              : UNIT_COUNT;
}

NcuUnit ncu_unit(const char *text) {
    const char *slash = text + strcspn(text, "/"), *rest = slash + !!*slash;
    UnitTerm numerator = term_of(text, (size_t)(slash - text)),
             denominator = term_of(rest, strlen(rest));
    NcuUnit unit = {
        .power = numerator.power - denominator.power,
        .unit = unit_of(numerator.base.text, denominator.base.text),
        .is_cycles = text_starts_with(numerator.base.text, "cycle"),
        .is_per_cycle = text_equal(denominator.base.text, "cycle"),
    };
    unit.is_whole = unit.power == (unit.unit == UNIT_SECONDS ? -9 : 0);
    return unit;
}

static bool has_any(const char *name, const char *const *words) {
    for (; *words; words++)
        if (strstr(name, *words))
            return true;
    return false;
}

// Corrects a unit by the counter's name. A count is compared exactly, so an average, a ratio or a
// number of cycles must not be taken for one. The units that ncu gives derived counters are
// unreliable, and differ between versions.
static Unit refined_unit(const char *name, NcuUnit unit) {
    static const char *const inexact[] = {".per_", ".ratio", "derived__", "waves", "Per ", NULL};
    bool is_rate = unit.unit == UNIT_HERTZ || unit.unit == UNIT_ITEMS_PER_SECOND;
    if (text_ends_with(name, ".per_second") && !is_rate)
        return strstr(name, "bytes") ? UNIT_BYTES_PER_SECOND : UNIT_ITEMS_PER_SECOND;
    if (unit.unit == UNIT_COUNT || unit.unit == UNIT_BYTES)
        return has_any(name, inexact) ? UNIT_NONE : unit.unit;
    bool is_counted = text_ends_with(name, ".sum") || text_starts_with(name, "launch__");
    bool is_bare = unit.unit == UNIT_NONE && !unit.is_cycles && !unit.is_per_cycle;
    return is_bare && is_counted && !has_any(name, inexact) ? UNIT_COUNT : unit.unit;
}

static Direction direction_of(const char *name, Unit unit, bool is_per_cycle) {
    static const char *const waste[] = {"stall",     "Stall",     "miss",        "conflict",
                                        "divergent", "excessive", "issue_inst0", NULL};
    static const char *const use[] = {".per_cycle",
                                      ".peak_sustained",
                                      "occupancy",
                                      "maximum_warps",
                                      "_hit",
                                      "_pred_on_x",
                                      "executed_per_inst_exec",
                                      "pred_on_per_inst",
                                      NULL};
    if (has_any(name, waste))
        return LESS_IS_BETTER;
    bool is_rate = unit == UNIT_FRACTION || unit == UNIT_HERTZ || unit == UNIT_BYTES_PER_SECOND ||
                   unit == UNIT_ITEMS_PER_SECOND || is_per_cycle;
    return is_rate || has_any(name, use) ? MORE_IS_BETTER : LESS_IS_BETTER;
}

MetricInfo ncu_counter_info(const char *name, NcuUnit unit) {
    bool is_duration = text_equal(name, DURATION_COUNTER);
    Unit refined = refined_unit(name, unit);
    return (MetricInfo){.name = name,
                        .short_name = is_duration ? "gpu" : NULL,
                        .preference = is_duration,
                        .unit = refined,
                        .direction = direction_of(name, refined, unit.is_per_cycle)};
}

#define OF_ELAPSED ".avg.pct_of_peak_sustained_elapsed"
#define OF_ACTIVE ".avg.pct_of_peak_sustained_active"

// The counters behind the labels of the details page, as `ncu --print-metric-name name` gives them.
// Labels that begin with "SOL" are from older versions.
static const struct {
    const char *label, *name;
} labels[] = {
    {"Duration", DURATION_COUNTER},
    {"Elapsed Cycles", "gpc__cycles_elapsed.max"},
    {"SM Active Cycles", "sm__cycles_active.avg"},
    {"SM Frequency", "gpc__cycles_elapsed.avg.per_second"},
    {"DRAM Frequency", "dram__cycles_elapsed.avg.per_second"},
    {"Compute (SM) Throughput", "sm__throughput" OF_ELAPSED},
    {"SOL SM", "sm__throughput" OF_ELAPSED},
    {"Memory Throughput", "gpu__compute_memory_throughput" OF_ELAPSED},
    {"SOL Memory", "gpu__compute_memory_throughput" OF_ELAPSED},
    {"DRAM Throughput", "gpu__dram_throughput" OF_ELAPSED},
    {"SOL DRAM", "gpu__dram_throughput" OF_ELAPSED},
    {"L1/TEX Cache Throughput", "l1tex__throughput" OF_ACTIVE},
    {"SOL L1/TEX Cache", "l1tex__throughput" OF_ACTIVE},
    {"L2 Cache Throughput", "lts__throughput" OF_ELAPSED},
    {"SOL L2 Cache", "lts__throughput" OF_ELAPSED},
    {"L1/TEX Hit Rate", "l1tex__t_sector_hit_rate.pct"},
    {"L2 Hit Rate", "lts__t_sector_hit_rate.pct"},
    {"Executed Instructions", "smsp__inst_executed.sum"},
    {"Issued Instructions", "smsp__inst_issued.sum"},
    {"Executed Ipc Active", "sm__inst_executed.avg.per_cycle_active"},
    {"Executed Ipc Elapsed", "sm__inst_executed.avg.per_cycle_elapsed"},
    {"No Eligible", "smsp__issue_inst0" OF_ACTIVE},
    {"Active Warps Per Scheduler", "smsp__warps_active.avg.per_cycle_active"},
    {"Eligible Warps Per Scheduler", "smsp__warps_eligible.avg.per_cycle_active"},
    {"Issued Warp Per Scheduler", "smsp__issue_active.avg.per_cycle_active"},
    {"Avg. Active Threads Per Warp", "smsp__thread_inst_executed_per_inst_executed.ratio"},
    {"Avg. Not Predicated Off Threads Per Warp",
     "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio"},
    {"Achieved Occupancy", "sm__warps_active" OF_ACTIVE},
    {"Achieved Active Warps Per SM", "sm__warps_active.avg.per_cycle_active"},
    {"Theoretical Occupancy", "sm__maximum_warps_per_active_cycle_pct"},
    {"Theoretical Active Warps per SM", "sm__maximum_warps_avg_per_active_cycle"},
    {"Block Limit Registers", "launch__occupancy_limit_registers"},
    {"Block Limit SM", "launch__occupancy_limit_blocks"},
    {"Block Limit Shared Mem", "launch__occupancy_limit_shared_mem"},
    {"Block Limit Warps", "launch__occupancy_limit_warps"},
    {"Grid Size", "launch__grid_size"},
    {"Block Size", "launch__block_size"},
    {"Threads", "launch__thread_count"},
    {"Waves Per SM", "launch__waves_per_multiprocessor"},
    {"Registers Per Thread", "launch__registers_per_thread"},
    {"Shared Memory Configuration Size", "launch__shared_mem_config_size"},
    {"Static Shared Memory Per Block", "launch__shared_mem_per_block_static"},
    {"Dynamic Shared Memory Per Block", "launch__shared_mem_per_block_dynamic"},
    {"Driver Shared Memory Per Block", "launch__shared_mem_per_block_driver"},
};

const char *ncu_counter_for_label(const char *label, NcuUnit unit) {
    if (text_equal(label, "Memory Throughput") && unit.unit == UNIT_BYTES_PER_SECOND)
        return "dram__bytes.sum.per_second";
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal(label, labels[i].label))
            return labels[i].name;
    return NULL;
}

bool ncu_counter_is_bookkeeping(const char *name) {
    static const char *const prefixes[] = {
        "device__",           "profiler__",        "numa__",
        "nvlink__",           "c2clink__",         "launch__function_pcs",
        "launch__context_id", "launch__stream_id", "launch__device_id"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, prefixes[i]))
            return true;
    return false;
}
