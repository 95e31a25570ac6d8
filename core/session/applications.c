#include "core/session/applications.h"

#include "core/base/text.h"
#include "core/judge/judgement.h"
#include "core/judge/launches.h"
#include "core/kernels/counter.h"
#include "core/kernels/roofline.h"
#include "core/kernels/totals.h"
#include "core/kernels/trace.h"

// The rows of one application that count for its total.
typedef struct {
    const Matches *matches;
    RowList rows;
} Kernels;

static Kernels kernels_of(const Row *const *rows, size_t count) {
    Kernels kernels = {.matches = rows[0]->group->matches};
    for (size_t i = 0; i < count; i++)
        if (row_counts_for_total(rows[i]))
            vec_push(&kernels.rows, rows[i]);
    return kernels;
}

static double time_in(const Row *row, size_t run) {
    return fmax(kernel_total_time(series_state(row->series, run)), 0);
}

// One run's standard error, as a share of its total. The kernels' own errors are independent, and
// what they have in common adds up. A kernel that came or went is not chance, so it has none.
static double error_of_total(const Kernels *kernels) {
    double own = 0, shared = 0, totals[SIDE_COUNT] = {0};
    for (size_t i = 0; i < kernels->rows.count; i++) {
        const Row *row = kernels->rows.items[i];
        double times[SIDE_COUNT];
        for (Side side = 0; side < SIDE_COUNT; side++)
            totals[side] += times[side] = fmax(row_side_median(row, side, kernel_total_time), 0);
        while (row && !row_sums_launches(row))
            row = row->next_metric;
        if (!row || !(row_contrast(row)->weight > 0))
            continue;
        double weight = row_contrast(row)->weight;
        own += times[REF] * times[CMP] * row->log_change->own / weight;
        shared += sqrt(times[REF] * times[CMP] * row->log_change->shared / weight);
    }
    return fmax(sqrt((own + square(shared)) / (totals[REF] * totals[CMP])), 0);
}

// A result like the run's, whose one state is its total.
static Result *result_of_total(const Kernels *kernels, size_t run, double error) {
    const Result *whole = kernels->matches->runs[run];
    double total = 0;
    for (size_t i = 0; i < kernels->rows.count; i++)
        total += time_in(kernels->rows.items[i], run);
    Builder builder;
    builder_init(&builder, whole->path);
    MetricDraft *time =
        builder_declare(&builder, ncu_counter_info(DURATION_COUNTER, ncu_unit("s")));
    builder_set_stat(&builder, time, STAT_VALUE, total);
    builder_set_stat(&builder, time, STAT_ERROR, total * error);
    Device device = whole->devices.items[0];
    device.id = 0;
    builder_add_device(&builder, device);
    builder_end_state(&builder, device.id, NULL, true);
    builder_end_benchmark(&builder, TOTAL_BENCHMARK);
    Result *result = builder_finish(&builder);
    result->tool = whole->tool;
    result->is_application = true;
    result->is_sequential = whole->is_sequential;
    result->round = whole->round;
    result->is_later_round = whole->is_later_round;
    return result;
}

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
} Work;

static void add_work(Work *work, const Row *row, Side side, size_t run) {
    const State *state = series_state(row->series, run);
    if (!state)
        return;
    const Metric *time = state_main_metric(state);
    work->count += fmax(kernel_launch_count(state), 1);
    work->time += time_in(row, run);
    work->longest =
        fmax(work->longest, fmax(metric_stat(time, STAT_MAX), metric_mean_or_value(time)));
    double threads = row_launch_shape(row, side).threads;
    work->narrowest = work->widest > 0 ? fmin(work->narrowest, threads) : threads;
    work->widest = fmax(work->widest, threads);
}

// A program's first launches are often its longest, so those that outlast a crash are no new work.
// Nothing is lost if the launches are wider by as much as they are fewer.
static void add_to_balance(Balance *balance, Work ref, Work cmp) {
    static const double MERGED = 1.5;
    double share = cmp.count / ref.count;
    bool is_batched =
        ref.widest < cmp.narrowest && share * cmp.narrowest >= NEARLY_ALL * ref.widest;
    balance->whole += ref.time;
    if (ref.count == 0) {
        balance->gained += cmp.time;
    } else if (cmp.count == 0) {
        balance->gone += ref.time;
    } else if (share >= 1) {
        balance->gained += cmp.time * (1 - 1 / share);
    } else if (!is_batched) {
        balance->lost += clamp(ref.time - cmp.time, 0, ref.time * (1 - share));
        if (cmp.longest > MERGED * ref.longest)
            balance->gained += fmax(cmp.time - share * ref.time, 0);
    }
}

// The shapes of a kernel that only one run has count as one, since they may follow its inputs.
// Returns the row after that kernel's last.
static const Row *const *add_kernel(Balance *balance, const Row *const *rows, const Row *const *end,
                                    size_t before, size_t run) {
    Work unpaired[SIDE_COUNT] = {0};
    for (const Group *kernel = (*rows)->group; rows < end && (*rows)->group == kernel; rows++) {
        const Row *row = *rows;
        bool has_cmp = series_state(row->series, run);
        if (!has_cmp && row->judgement.accepted)
            continue;
        Work own[SIDE_COUNT] = {0};
        Work *work = has_cmp && series_state(row->series, before) ? own : unpaired;
        add_work(&work[REF], row, REF, before);
        add_work(&work[CMP], row, CMP, run);
        add_to_balance(balance, own[REF], own[CMP]);
    }
    add_to_balance(balance, unpaired[REF], unpaired[CMP]);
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
static bool is_cut_short(const Kernels *kernels, size_t before, size_t run) {
    static const double NOTABLE = 0.1;
    Balance of_kernels = {0}, of_copies = {0};
    const Row *const *end = vec_end(&kernels->rows);
    for (const Row *const *rows = kernels->rows.items; rows < end;)
        rows = add_kernel(trace_names_copy((*rows)->group->name) ? &of_copies : &of_kernels, rows,
                          end, before, run);
    double missing = unexplained_time(&of_kernels), whole = of_kernels.whole + of_copies.whole;
    double new_copies = of_copies.gained - of_copies.gone - of_copies.lost;
    return missing + unexplained_time(&of_copies) > whole / 2 ||
           (missing > greater(NEARLY_ALL * of_kernels.whole, NOTABLE * whole) &&
            missing > FOR_ROWS * new_copies);
}

static void mark_total(const Kernels *kernels, Group *group) {
    Row *total = group->rows;
    total->is_total = true;
    for (size_t run = group_first_run(group, CMP);
         total->runs[REF].count && run < group_end_run(group, CMP); run++)
        total->is_cut_short |= is_cut_short(kernels, usual_run(&total->runs[REF]), run);
    group->is_judged = false;
}

// Its one state has the main time alone, on one device.
static Criteria criteria_for_totals(const Criteria *criteria) {
    Criteria own = *criteria;
    own.metric = NULL;
    own.named.count = own.tables.values.count = 0;
    own.rule = &rule_interval;
    own.matching.devices[REF].count = own.matching.devices[CMP].count = 0;
    return own;
}

static FileRows *make_totals(const Comparison *comparison, const Kernels *kernels) {
    Arena arena = {0};
    FileRuns runs;
    comparison->mode->gather(comparison, comparison_set_of(comparison, kernels->matches), &runs,
                             &arena);
    double error = error_of_total(kernels);
    for (size_t source = 0, run = 0; source < run_range_length(runs.span); source++)
        for (size_t i = 0; i < runs.sources[source].count; i++)
            runs.sources[source].items[i] = result_of_total(kernels, run++, error);
    Criteria criteria = criteria_for_totals(&comparison->criteria);
    atomic_bool never_abandoned = false;
    FileRows *totals = file_rows_of(&runs, &criteria, &never_abandoned);
    for (size_t i = 0; i < totals->groups.count; i++)
        mark_total(kernels, totals->groups.items[i]);
    file_rows_judge(totals, &criteria);
    file_runs_release(&runs);
    arena_release(&arena);
    return totals;
}

// A slowdown of the total needs no entry of its own if accepted kernels account for it.
static void inherit_acceptance(Application *application) {
    Row *total = (Row *)application->total;
    const Row *const *rows = application->kernels;
    const Acceptance *entry = NULL;
    double rest = total->judgement.centers[CMP];
    for (size_t i = 0;
         i < application->kernel_count && row_needs_acceptance(total) && !total->is_cut_short;
         i++) {
        if (!rows[i]->judgement.accepted || !row_sums_launches(rows[i]))
            continue;
        entry = rows[i]->judgement.accepted;
        rest -= row_part_of_run(rows[i], CMP, kernel_total_time) -
                row_part_of_run(rows[i], REF, kernel_total_time);
    }
    application->is_accepted_with_kernels =
        entry && rest < total->judgement.centers[REF] * (1 + total->judgement.tolerance);
    if (application->is_accepted_with_kernels)
        total->judgement.accepted = entry;
}

static void add_application(Applications *all, const Comparison *comparison, const Row *const *rows,
                            size_t count) {
    Kernels kernels = kernels_of(rows, count);
    FileRows *totals = make_totals(comparison, &kernels);
    all->totals = all->totals ? all->totals : rows_new();
    rows_add(all->totals, totals);
    for (size_t i = 0; i < totals->groups.count; i++)
        if (row_is_first(totals->groups.items[i]->rows))
            vec_push(&all->list, (Application){totals->groups.items[i]->rows, rows, count, false});
    file_rows_unref(totals);
    vec_release(&kernels.rows);
}

// A file that one side of a pair lacks is added or has vanished, which its kernels' rows say.
static bool has_total(const Group *group) {
    return group->matches->is_application &&
           (group->pair_count > 1 || (group->results[REF] && group->results[CMP]));
}

Applications applications_of(const Comparison *comparison, const Row *const *rows, size_t count) {
    Applications all = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && rows[end]->group->matches == rows[start]->group->matches)
            end++;
        if (has_total(rows[start]->group))
            add_application(&all, comparison, rows + start, end - start);
        else
            all.has_other_rows = true;
    }
    if (all.totals)
        comparison_cover(comparison, all.totals);
    for (size_t i = 0; i < all.list.count; i++)
        inherit_acceptance(&all.list.items[i]);
    return all;
}

void applications_release(Applications *applications) {
    rows_unref(applications->totals);
    vec_release(&applications->list);
    *applications = (Applications){0};
}

const Row *applications_worst(const Applications *applications) {
    const Row *worst = NULL;
    for (size_t i = 0; i < applications->list.count; i++) {
        const Row *total = applications->list.items[i].total;
        int graver = worst ? row_needs_acceptance(total) - row_needs_acceptance(worst) : 1;
        if (graver > 0 || (!graver && total->judgement.worsening > worst->judgement.worsening))
            worst = total;
    }
    return worst;
}
