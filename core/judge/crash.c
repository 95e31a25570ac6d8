#include "core/judge/crash.h"

#include "core/judge/launch_size.h"
#include "core/judge/launches.h"
#include "core/kernels/totals.h"
#include "core/kernels/trace.h"

// Of REF's time in kernels, or in copies: what one of CMP's runs lacks, and what it has instead.
typedef struct {
    double whole;
    double gone;   // with rows that it lacks
    double lost;   // with launches of the other rows
    double gained; // by new rows, further launches, or fewer and longer ones
} Balance;

static const double NEARLY_ALL = 0.9;

// Some launches of one run.
typedef struct {
    double count, time, longest;
    double narrowest, widest; // in threads
    double blocks, amount;    // the sums of those in LaunchSize
} Work;

static Work work_in(const Row *row, Side side, size_t run) {
    const State *state = series_state(row->series, run);
    if (!state)
        return (Work){0};
    const Metric *time = state_main_metric(state);
    double count = fmax(kernel_launch_count(state), 1);
    LaunchSize size = row_launch_size(row, side);
    return (Work){.count = count,
                  .time = row_time_in_run(row, run),
                  .longest = fmax(0, fmax(metric_stat(time, STAT_MAX), metric_mean_or_value(time))),
                  .narrowest = size.threads,
                  .widest = size.threads,
                  .blocks = count * size.blocks,
                  .amount = count * size.amount};
}

static void add_work(Work *sum, Work work) {
    if (work.count == 0)
        return;
    sum->count += work.count;
    sum->time += work.time;
    sum->longest = fmax(sum->longest, work.longest);
    sum->narrowest = sum->widest > 0 ? fmin(sum->narrowest, work.narrowest) : work.narrowest;
    sum->widest = fmax(sum->widest, work.widest);
    sum->blocks += work.blocks;
    sum->amount += work.amount;
}

// As in a run that crashed on a larger input, whose launches are longer without being new work.
static bool are_larger_but_cover_less(Work ref, Work cmp) {
    static const double LARGER = 1.2;
    return cmp.amount / cmp.count > LARGER * ref.amount / ref.count &&
           cmp.amount < NEARLY_ALL * ref.amount;
}

// A program's first launches are often its longest, so those that outlast a crash are no new work.
// Nothing is lost if the launches are wider by as much as they are fewer, unless a grid of several
// blocks only got larger ones.
static void add_to_balance(Balance *balance, Work ref, Work cmp) {
    static const double MERGED = 1.5;
    double share = cmp.count / ref.count;
    bool keeps_grid = cmp.blocks * ref.count <= ref.blocks * cmp.count && ref.blocks > ref.count;
    bool is_batched = !keeps_grid && ref.widest < cmp.narrowest &&
                      share * cmp.narrowest >= NEARLY_ALL * ref.widest;
    balance->whole += ref.time;
    if (ref.count == 0) {
        balance->gained += cmp.time;
    } else if (cmp.count == 0) {
        balance->gone += ref.time;
    } else if (share >= 1) {
        balance->gained += cmp.time * (1 - 1 / share);
    } else if (!is_batched) {
        balance->lost += clamp(ref.time - cmp.time, 0, ref.time * (1 - share));
        if (cmp.longest > MERGED * ref.longest && !are_larger_but_cover_less(ref, cmp))
            balance->gained += fmax(cmp.time - share * ref.time, 0);
    }
}

// The shapes of a kernel that only one run has count as one, since they may follow its inputs.
// Returns the row after that kernel's last.
static const Row *const *add_kernel(Balance *balance, const Row *const *rows, const Row *const *end,
                                    size_t before, size_t run) {
    Work unpaired[SIDE_COUNT] = {0}, all[SIDE_COUNT] = {0};
    double gained_before = balance->gained;
    for (const Group *kernel = (*rows)->group; rows < end && (*rows)->group == kernel; rows++) {
        const Row *row = *rows;
        bool has_cmp = series_state(row->series, run);
        if (!has_cmp && row->judgement.accepted)
            continue;
        Work own[SIDE_COUNT] = {work_in(row, REF, before), work_in(row, CMP, run)};
        bool is_paired = has_cmp && series_state(row->series, before);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            add_work(&all[side], own[side]);
            if (!is_paired)
                add_work(&unpaired[side], own[side]);
        }
        if (is_paired)
            add_to_balance(balance, own[REF], own[CMP]);
    }
    add_to_balance(balance, unpaired[REF], unpaired[CMP]);
    if (are_larger_but_cover_less(all[REF], all[CMP]))
        balance->gained = gained_before;
    return rows;
}

// New work may be this many times as fast as what it replaces. Lost launches are what a crash
// leaves, so it takes more to replace those.
static const double FOR_ROWS = 20, FOR_LAUNCHES = 4;

static double unexplained_time(const Balance *balance) {
    return fmax(balance->gone - FOR_ROWS * balance->gained, 0) +
           fmax(balance->lost - FOR_LAUNCHES * balance->gained, 0);
}

// The upper median, since REF may have crashed runs too.
static size_t usual_run(const RunList *runs) {
    const Run *usual = runs->middle;
    for (const Run *run = runs->items; run < vec_end(runs) && runs->count % 2 == 0; run++)
        if (run->center > runs->middle->center &&
            (usual == runs->middle || run->center < usual->center))
            usual = run;
    return usual->number;
}

// Whether over half of REF's time is missing from one of CMP's runs, with nothing in its place. A
// program that crashes after it has loaded its data may lack less, but has hardly any kernels.
static bool is_cut_short(const RowList *kernels, size_t before, size_t run) {
    static const double NOTABLE = 0.1;
    Balance of_kernels = {0}, of_copies = {0};
    const Row *const *end = vec_end(kernels);
    for (const Row *const *rows = kernels->items; rows < end;)
        rows = add_kernel(trace_names_copy((*rows)->group->name) ? &of_copies : &of_kernels, rows,
                          end, before, run);
    double missing = unexplained_time(&of_kernels), whole = of_kernels.whole + of_copies.whole;
    double new_copies = of_copies.gained - of_copies.gone - of_copies.lost;
    return missing + unexplained_time(&of_copies) > whole / 2 ||
           (missing > greater(NEARLY_ALL * of_kernels.whole, NOTABLE * whole) &&
            missing > FOR_ROWS * new_copies);
}

bool total_is_cut_short(const Row *total, const RowList *kernels) {
    for (size_t run = group_first_run(total->group, CMP);
         total->runs[REF].count && run < group_end_run(total->group, CMP); run++)
        if (is_cut_short(kernels, usual_run(&total->runs[REF]), run))
            return true;
    return false;
}
