#include "core/session/applications.h"

#include "core/base/text.h"
#include "core/judge/crash.h"
#include "core/judge/judgement.h"
#include "core/judge/launches.h"
#include "core/kernels/counter.h"
#include "core/kernels/roofline.h"
#include "core/kernels/totals.h"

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
        total += row_time_in_run(kernels->rows.items[i], run);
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

static void mark_total(const Kernels *kernels, Group *group) {
    Row *total = group->rows;
    total->is_total = true;
    total->is_cut_short |= total_is_cut_short(total, &kernels->rows);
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
    if (totals->standings.count)
        file_rows_fit_noise(totals, 1); // a total that was cut short cannot be the best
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
