#include "core/kernels/overview.h"

#include "core/base/text.h"
#include "core/model/metric.h"

#define OF_ELAPSED ".avg.pct_of_peak_sustained_elapsed"
#define COMPUTE "sm__throughput" OF_ELAPSED
#define MEMORY "gpu__compute_memory_throughput" OF_ELAPSED
#define DRAM "gpu__dram_throughput" OF_ELAPSED
#define L1_HITS "l1tex__t_sector_hit_rate.pct"
#define L2_HITS "lts__t_sector_hit_rate.pct"
#define OCCUPANCY "sm__warps_active.avg.pct_of_peak_sustained_active"
#define THEORETICAL "sm__maximum_warps_per_active_cycle_pct"
#define LOCAL_LOADS "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum"
#define LOCAL_STORES "l1tex__t_requests_pipe_lsu_mem_local_op_st.sum"
#define CONFLICTS "l1tex__data_bank_conflicts_pipe_lsu_mem_shared"
#define STALL_PREFIX "smsp__average_warps_issue_stalled_"
#define STALL_SUFFIX "_per_issue_active.ratio"

static double counter(const State *state, const char *name) {
    Counters counters = state_counters(state);
    return counters.value(counters.source, name);
}

// When a figure has moved by enough to matter: by this difference, and by this ratio.
typedef struct {
    double difference, ratio;
} Least;

typedef enum {
    FIGURE_COMPUTE,
    FIGURE_MEMORY,
    FIGURE_DRAM,
    FIGURE_DRAM_BYTES,
    FIGURE_L1,
    FIGURE_L2,
    FIGURE_OCCUPANCY,
    FIGURE_THEORETICAL,
    FIGURE_REGISTERS,
    FIGURE_SPILLS,
    FIGURE_SHARED,
    FIGURE_CONFLICTS,
    FIGURE_COUNT,
} FigureId;

// More is better of the fractions, and less of the rest.
static const struct {
    const char *label, *words; // for a line, and for a sentence
    Unit unit;
    Least least;
    const char *sums[3][2]; // the first of these sums of counters that the state has
} figures[FIGURE_COUNT] = {
    {"Compute throughput", "compute throughput", UNIT_FRACTION, {0.1, 1}, {{COMPUTE}}},
    {"Memory throughput", "memory throughput", UNIT_FRACTION, {0.1, 1}, {{MEMORY}}},
    {"DRAM throughput", "DRAM throughput", UNIT_FRACTION, {0.1, 1}, {{DRAM}}},
    {"DRAM bytes",
     "DRAM bytes",
     UNIT_BYTES,
     {1 << 16, 1.2},
     {{"dram__bytes.sum"}, {"dram__bytes_read.sum", "dram__bytes_write.sum"}}},
    {"L1 hit rate", "L1 hit rate", UNIT_FRACTION, {0.1, 1}, {{L1_HITS}}},
    {"L2 hit rate", "L2 hit rate", UNIT_FRACTION, {0.1, 1}, {{L2_HITS}}},
    {"Occupancy, of theoretical", "occupancy", UNIT_FRACTION, {0.1, 1}, {{OCCUPANCY}}},
    {"Theoretical occupancy", "theoretical occupancy", UNIT_FRACTION, {0.01, 1}, {{THEORETICAL}}},
    {"Registers per thread", "registers", UNIT_COUNT, {1, 1}, {{"launch__registers_per_thread"}}},
    {"Spills (local memory accesses)",
     "spills",
     UNIT_COUNT,
     {1, 1.2},
     {{LOCAL_LOADS, LOCAL_STORES},
      {"sass__inst_executed_local_loads", "sass__inst_executed_local_stores"},
      {"derived__local_spilling_requests"}}},
    {"Shared memory per block",
     "shared memory",
     UNIT_BYTES,
     {1, 1},
     {{"launch__shared_mem_per_block_static", "launch__shared_mem_per_block_dynamic"},
      {"launch__shared_mem_per_block"}}},
    {"Bank conflicts",
     "bank conflicts",
     UNIT_COUNT,
     {1000, 1.5},
     {{CONFLICTS ".sum"}, {CONFLICTS "_op_ld.sum", CONFLICTS "_op_st.sum"}}},
};

static double figure_value(const State *state, FigureId id) {
    for (size_t i = 0; i < COUNT_OF(figures[id].sums) && figures[id].sums[i][0]; i++) {
        const char *const *terms = figures[id].sums[i];
        double sum = counter(state, terms[0]) + (terms[1] ? counter(state, terms[1]) : 0);
        if (!isnan(sum))
            return sum;
    }
    return id == FIGURE_DRAM_BYTES ? round(counter(state, "dram__bytes.sum.per_second") *
                                           counter(state, DURATION_COUNTER))
                                   : NAN;
}

// With three significant digits, where a table of results has more.
static Label format_briefly(Unit unit, double value) {
    if (isnan(value))
        return (Label){"n/a"};
    if (unit == UNIT_FRACTION)
        return label_printf(value > 0 && value < 0.01 ? "%.1f%%" : "%.0f%%", value * 100);
    UnitScale scale = quantity_scale(unit, value, value);
    double shown = value * scale.scale;
    return label_printf(shown < 999 || shown > 1e6 ? "%.3g%s%s" : "%.0f%s%s", shown,
                        *scale.name ? " " : "", scale.name);
}

static bool has_moved(const double values[SIDE_COUNT], Least least) {
    double low = fmin(values[REF], values[CMP]), high = fmax(values[REF], values[CMP]);
    return high - low >= least.difference && high >= low * least.ratio;
}

static OverviewLine figure_line(const State *const states[SIDE_COUNT], FigureId id) {
    Unit unit = figures[id].unit;
    OverviewLine line = {
        label_printf("%s", figures[id].label),
        .info = {.unit = unit,
                 .direction = unit == UNIT_FRACTION ? MORE_IS_BETTER : LESS_IS_BETTER}};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        line.values[side] = figure_value(states[side], id);
        line.cells[side] = format_briefly(unit, line.values[side]);
    }
    line.has_moved = has_moved(line.values, figures[id].least);
    if (line.has_moved && text_equal(line.cells[REF].text, line.cells[CMP].text))
        for (Side side = 0; side < SIDE_COUNT; side++)
            line.cells[side] = quantity_format(unit, line.values[side]);
    return line;
}

static bool is_known(const OverviewLine *line) {
    return !isnan(line->values[REF]) || !isnan(line->values[CMP]);
}

// Memory throughput includes that of DRAM, and the achieved occupancy shows the theoretical beside
// it. So the second of each stands only where the first was not collected.
static bool is_redundant(const State *const states[SIDE_COUNT], FigureId id) {
    if (id != FIGURE_DRAM && id != FIGURE_THEORETICAL)
        return false;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (states[side] && isnan(figure_value(states[side], id - 1)))
            return false;
    return true;
}

// The resources that let the fewest blocks onto an SM.
static Label occupancy_limiter(const State *state) {
    static const struct {
        const char *counter, *words, *brief;
    } limits[] = {
        {"launch__occupancy_limit_registers", "registers", "regs"},
        {"launch__occupancy_limit_shared_mem", "shared memory", "smem"},
        {"launch__occupancy_limit_warps", "block size", "size"},
        {"launch__occupancy_limit_blocks", "blocks per SM", "blocks"},
        {"launch__occupancy_limit_barriers", "barriers", "barriers"},
    };
    Label words = {"n/a"}, brief = {""};
    double fewest = INFINITY;
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        double blocks = counter(state, limits[i].counter);
        if (blocks < fewest) {
            words = label_printf("%s", limits[i].words);
            brief = label_printf("%s", limits[i].brief);
            fewest = blocks;
        } else if (blocks == fewest) {
            words = brief = label_printf("%s + %s", brief.text, limits[i].brief);
        }
    }
    return counter(state, THEORETICAL) >= 1 ? (Label){"nothing"} : words;
}

static void add_limiter(Overview *overview, const State *const states[SIDE_COUNT]) {
    OverviewLine line = {{"Occupancy is limited by"},
                         {occupancy_limiter(states[REF]), occupancy_limiter(states[CMP])},
                         .values = {NAN, NAN}};
    if (!text_equal(line.cells[REF].text, "n/a") || !text_equal(line.cells[CMP].text, "n/a"))
        vec_push(overview, line);
}

static void add_theoretical(OverviewLine *line, const State *const states[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        double most = figure_value(states[side], FIGURE_THEORETICAL);
        if (!isnan(most + line->values[side]))
            line->cells[side] = label_printf("%s of %s", line->cells[side].text,
                                             format_briefly(UNIT_FRACTION, most).text);
    }
}

// Why a warp issues no instruction: ncu's name, and what the warp waits for. "selected" is left
// out, since that warp does issue one.
static const struct {
    const char *name, *words;
} stalls[] = {
    {"long_scoreboard", "global memory"},
    {"short_scoreboard", "shared memory or SFU"},
    {"lg_throttle", "the load/store queue"},
    {"mio_throttle", "the MIO queue"},
    {"tex_throttle", "the texture queue"},
    {"math_pipe_throttle", "a busy math pipe"},
    {"wait", "instruction latency"},
    {"barrier", "barriers"},
    {"membar", "memory barriers"},
    {"not_selected", "other warps' turns"},
    {"no_instruction", "instruction fetch"},
    {"branch_resolving", "branches"},
    {"dispatch_stall", "the dispatcher"},
    {"imc_miss", "constant cache misses"},
    {"drain", "stores after exit"},
    {"gmma", "warpgroup MMA"},
    {"sleeping", "sleep"},
    {"misc", "other causes"},
};

// In cycles for each instruction that a warp issues.
static double stall_cycles(const State *state, size_t stall) {
    char *name = string_printf(STALL_PREFIX "%s" STALL_SUFFIX, stalls[stall].name);
    double cycles = counter(state, name);
    free(name);
    return cycles;
}

// The longest stall of either state that is not among the bits of `taken`; SIZE_MAX if none is.
static size_t top_stall(const State *ref, const State *cmp, unsigned taken) {
    size_t top = SIZE_MAX;
    double longest = 0;
    for (size_t i = 0; i < COUNT_OF(stalls); i++) {
        double cycles = taken >> i & 1 ? 0 : fmax(stall_cycles(ref, i), stall_cycles(cmp, i));
        top = cycles > longest ? i : top;
        longest = fmax(longest, cycles);
    }
    return top;
}

static OverviewLine stall_line(const State *const states[SIDE_COUNT], size_t stall) {
    OverviewLine line = {.label = label_printf("Stall on %s", stalls[stall].words)};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        line.values[side] = stall_cycles(states[side], stall);
        line.cells[side] = isnan(line.values[side])
                               ? (Label){"n/a"}
                               : label_printf("%.1f cycles", line.values[side]);
    }
    line.has_moved = has_moved(line.values, (Least){1, 1.5});
    return line;
}

// Returns whether there are any.
static bool add_stalls(Overview *overview, const State *const states[SIDE_COUNT]) {
    enum { TOP_STALLS = 3 };
    unsigned taken = 0;
    for (int i = 0; i < TOP_STALLS; i++) {
        size_t stall = top_stall(states[REF], states[CMP], taken);
        if (stall == SIZE_MAX)
            break;
        taken |= 1U << stall;
        vec_push(overview, stall_line(states, stall));
    }
    return taken;
}

static void note_missing(Buf *missing, const char *words) {
    if (missing) {
        buf_separate(missing, ", ");
        buf_add(missing, words);
    }
}

Overview overview_of(const State *const states[SIDE_COUNT], Buf *missing) {
    Overview overview = {0};
    for (FigureId id = 0; id < FIGURE_COUNT; id++) {
        OverviewLine line = figure_line(states, id);
        if (id == FIGURE_OCCUPANCY)
            add_theoretical(&line, states);
        if (is_known(&line) && !is_redundant(states, id))
            vec_push(&overview, line);
        else if (id != FIGURE_DRAM && id != FIGURE_THEORETICAL)
            note_missing(missing, figures[id].words);
        if (id == FIGURE_THEORETICAL)
            add_limiter(&overview, states);
    }
    if (!add_stalls(&overview, states))
        note_missing(missing, "stalls");
    return overview;
}

// Which units are busy, as a set. A kernel that keeps neither busy is bound by latency.
typedef enum { BY_LATENCY, BY_COMPUTE, BY_MEMORY, BY_BOTH, BY_UNKNOWN } Bound;

static const char *const BOUND_NAMES[] = {"latency", "compute", "memory", "compute and memory",
                                          NULL};

// The limits are those of ncu's own Speed Of Light rule. DRAM throughput is only a lower bound of
// memory throughput, so it can show that memory is the limit, and nothing else.
static Bound bound_of(const State *state) {
    const double busy = 0.6, lead = 0.1;
    double compute = counter(state, COMPUTE), memory = counter(state, MEMORY);
    if (isnan(compute + memory)) {
        double dram = counter(state, DRAM);
        return dram >= busy && dram - compute >= lead ? BY_MEMORY : BY_UNKNOWN;
    }
    if (fmax(compute, memory) < busy)
        return BY_LATENCY;
    if (fabs(compute - memory) < lead)
        return BY_BOTH;
    return compute > memory ? BY_COMPUTE : BY_MEMORY;
}

const char *overview_bound(const State *state) {
    return BOUND_NAMES[bound_of(state)];
}

// A kernel that sits at one of the rule's limits would otherwise change its bound by chance.
bool overview_has_new_bound(const State *const states[SIDE_COUNT]) {
    Bound ref = bound_of(states[REF]), cmp = bound_of(states[CMP]);
    double moved = fabs(counter(states[CMP], COMPUTE) - counter(states[REF], COMPUTE)) +
                   fabs(counter(states[CMP], MEMORY) - counter(states[REF], MEMORY));
    return ref != BY_UNKNOWN && cmp != BY_UNKNOWN && ref != cmp && moved >= 0.05;
}

static void describe_stalls(const State *const states[SIDE_COUNT], Buf *out) {
    size_t stall = top_stall(states[REF], states[CMP], 0);
    if (stall == SIZE_MAX)
        return;
    OverviewLine line = stall_line(states, stall);
    if (!line.has_moved)
        return;
    buf_separate(out, "; ");
    buf_printf(out, "stall on %s %.1f → %s", stalls[stall].words, line.values[REF],
               line.cells[CMP].text);
}

// Causes come before their effects, and only the first few are named.
void overview_describe_change(const State *const states[SIDE_COUNT], Buf *out) {
    enum { MOST_CLAUSES = 4 };
    static const FigureId order[] = {FIGURE_REGISTERS,   FIGURE_SPILLS,     FIGURE_SHARED,
                                     FIGURE_CONFLICTS,   FIGURE_DRAM_BYTES, FIGURE_OCCUPANCY,
                                     FIGURE_THEORETICAL, FIGURE_L1,         FIGURE_L2,
                                     FIGURE_MEMORY,      FIGURE_DRAM,       FIGURE_COMPUTE};
    bool is_rebound = overview_has_new_bound(states);
    size_t clauses = 0;
    for (size_t i = 0; i < COUNT_OF(order) && clauses < MOST_CLAUSES; i++) {
        OverviewLine line = figure_line(states, order[i]);
        if (!line.has_moved || is_redundant(states, order[i]) ||
            (is_rebound && order[i] <= FIGURE_DRAM))
            continue;
        buf_separate(out, "; ");
        buf_printf(out, "%s %s → %s", figures[order[i]].words, line.cells[REF].text,
                   line.cells[CMP].text);
        clauses++;
    }
    if (clauses < MOST_CLAUSES)
        describe_stalls(states, out);
    if (!is_rebound)
        return;
    Bound ref = bound_of(states[REF]), cmp = bound_of(states[CMP]);
    buf_separate(out, "; ");
    if (ref == BY_BOTH && cmp != BY_LATENCY)
        buf_printf(out, "now bound by %s alone, not %s too", BOUND_NAMES[cmp],
                   BOUND_NAMES[ref ^ cmp]);
    else
        buf_printf(out, "now bound by %s, not %s%s", BOUND_NAMES[cmp],
                   cmp == BY_BOTH && ref != BY_LATENCY ? "just " : "", BOUND_NAMES[ref]);
}

// The reasons for a stall differ between GPUs, and ncu fails on a name that the GPU lacks.
void overview_counters(Buf *out) {
    buf_add(out, "," MEMORY "," L1_HITS "," L2_HITS "," OCCUPANCY "," LOCAL_LOADS "," LOCAL_STORES
                 "," CONFLICTS ".sum,smsp__inst_executed.sum"
                 ",regex:^" STALL_PREFIX ".*_per_issue_active[.]ratio$");
}
