#include "core/conclude/row_problems.h"

#include "core/base/text.h"
#include "core/conclude/problem_words.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"
#include "core/kernels/totals.h"

typedef struct {
    const Selection *selection;
    Problems *problems;
    FindingsList *other_findings;
    RowCounts counts;
    const Criteria *criteria;
    Problems of_group; // each stands for all such rows of the group in hand
    Problems ungated;  // each stands for all the rows of its metric
    Problems accepted; // each stands for all the rows of its entry
    RowList slow;
    RowList in_regions; // that are regressions
    bool has_kernels;
} Gatherer;

static void add(Gatherer *gatherer, Problem problem) {
    problems_add_copy(gatherer->problems, &problem);
}

static bool are_alike(const Problem *a, const Problem *b) {
    if (a->kind == PROBLEM_ACCEPTED)
        return a->row->judgement.accepted == b->row->judgement.accepted;
    if (a->slowdown && b->slowdown && a->slowdown->rise->run != b->slowdown->rise->run)
        return false;
    return a->kind == b->kind && text_equal(a->row->group->metric, b->row->group->metric) &&
           text_equal(a->cause, b->cause) &&
           a->row->judgement.failure == b->row->judgement.failure &&
           row_failed_in_ref_too(a->row) == row_failed_in_ref_too(b->row);
}

// The worst row stands for all that are alike.
static void merge_problem(Problems *merged, Problem problem) {
    for (Problem *earlier = merged->items; earlier < vec_end(merged); earlier++) {
        if (!are_alike(earlier, &problem))
            continue;
        earlier->others++;
        if (problem_size(&problem) > problem_size(earlier)) {
            earlier->row = problem.row;
            earlier->slowdown = problem.slowdown;
        }
        return;
    }
    problems_add_copy(merged, &problem);
}

static void merge(Problems *merged, ProblemKind kind, const Row *row, const char *cause) {
    merge_problem(merged, (Problem){kind, .row = row, .cause = (char *)cause});
}

static void flush(Gatherer *gatherer, Problems *merged) {
    problems_add_all(gatherer->problems, merged);
    problems_release(merged);
}

static double center_of(const Row *row, Side side) {
    return row->runs[side].middle ? row->runs[side].middle->center : NAN;
}

// Why a row that has no judgement and has not failed may hide a slowdown. NULL if REF measured
// nothing, so that the change that mends a benchmark can pass.
static const char *why_incomparable(const Row *row) {
    const State *ref = row->states[REF];
    if (!row->states[CMP])
        return row_may_come_and_go(row) || (row->timeline && row->timeline->is_retired)
                   ? NULL
                   : "CMP lacks it";
    if (!ref || state_was_skipped(ref) || center_of(row, REF) == center_of(row, CMP))
        return NULL;
    if (isfinite(center_of(row, REF)))
        return "a side has no value above zero, so there is no ratio";
    if (!row->metrics[REF] && row->metrics[CMP] &&
        (ref->is_too_fast || (metric_is_main(row->group->metric) && state_main_metric(ref))))
        return "REF measured it by another metric only";
    return NULL;
}

static const char WRONG_UNIT[] = "it passes only by a tolerance that seems to be in the wrong unit";

// What a narrower tolerance would not let through.
static void check_tolerance(Gatherer *gatherer, const Row *row) {
    const Tolerances *all = &gatherer->criteria->tolerances;
    const Tolerance *own = &row->group->tolerance;
    Tolerance meant = tolerance_as_meant(all, *own), usual = tolerance_default(all);
    if (!tolerance_equal(&meant, own)) {
        Judgement judgement = row_judged_by(row, &meant, NULL);
        if (judgement_looks_worse(&judgement)) {
            merge(&gatherer->of_group, PROBLEM_UNCOVERED, row, WRONG_UNIT);
            return;
        }
    }
    if (own->fraction > usual.fraction && row_judged_by(row, &usual, NULL).status == STATUS_SLOW)
        merge(&gatherer->of_group, PROBLEM_TOLERATED, row, NULL);
}

static bool is_worse_by(const Row *row, Tolerance tolerance) {
    return expm1(row->log_change->estimate - row->log_change->clock) >=
           row_least_change(row, &tolerance);
}

// The same for rows that are slower when pooled, although by less than their own tolerances.
static void check_pooled_tolerance(Gatherer *gatherer, const Row *const *rows, size_t count) {
    const Tolerances *all = &gatherer->criteria->tolerances;
    const Row *worst = NULL;
    size_t beyond_meant = 0, beyond_usual = 0;
    for (size_t i = 0; i < count; i++) {
        const Row *row = rows[i];
        Tolerance own = row->group->tolerance;
        if (is_worse_by(row, own))
            continue;
        bool by_meant = is_worse_by(row, tolerance_as_meant(all, own));
        bool by_usual = own.pattern && is_worse_by(row, tolerance_default(all));
        beyond_meant += by_meant;
        beyond_usual += by_usual;
        if ((by_meant || by_usual) &&
            (!worst || row->judgement.worsening > worst->judgement.worsening))
            worst = row;
    }
    if (worst && 2 * beyond_meant >= count)
        merge(&gatherer->of_group, PROBLEM_UNCOVERED, worst, WRONG_UNIT);
    else if (worst && worst->group->tolerance.pattern && 2 * beyond_usual >= count &&
             !(problems_kinds(gatherer->problems) & PROBLEM_BIT(TOLERATED)))
        merge(&gatherer->of_group, PROBLEM_TOLERATED, worst, NULL);
}

static void add_unknown_direction(Gatherer *gatherer, const Row *row) {
    merge(&gatherer->of_group, PROBLEM_INCOMPARABLE, row,
          "it changed, and only --more-is-better or --less-is-better can say if that is a gain");
}

static Label name_unit(const char *unit) {
    return label_printf(*unit ? "'%.40s'" : "no unit", unit);
}

static void add_other_unit(Gatherer *gatherer, const Row *row) {
    char *cause =
        string_printf("it has %s in one run and %s in another, which cannot be converted",
                      name_unit(row->info->stated_unit).text, name_unit(row->other_unit).text);
    merge(&gatherer->of_group, PROBLEM_INCOMPARABLE, row, cause);
    free(cause);
}

static void account_for_measured(Gatherer *gatherer, const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (row->does_other_work)
        return;
    if (judgement->doubt) {
        add(gatherer, (Problem){PROBLEM_INCONCLUSIVE, .row = row});
        return;
    }
    if (judgement->status == STATUS_AMBG && !(expm1(row->log_change->high) <= judgement->tolerance))
        add(gatherer, (Problem){PROBLEM_UNDECIDED, .row = row});
    if (row_looks_better(row) && !direction_is_known(row_metric(row)))
        add_unknown_direction(gatherer, row);
    check_tolerance(gatherer, row);
}

// Beside another metric a total is judged for each shape of launch, and a new shape has no REF.
static bool adds_to_a_total(const Gatherer *gatherer, const Row *row) {
    return !row->states[REF] && row->group->benchmarks[REF] && row_is_kernel(row) &&
           metric_is_kernel_total(row->group->metric) &&
           !criteria_want_whole_kernels(gatherer->criteria);
}

static void account_for(Gatherer *gatherer, const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (row->damage)
        add(gatherer, (Problem){PROBLEM_DAMAGED, .row = row, .cause = (char *)row->damage});
    Slowdowns lasting = cover_slowdowns(&selection_rows_with(gatherer->selection, row)->cover, row);
    for (const Slowdown *each = lasting.items; each < vec_end(&lasting); each++)
        if (!each->accepted)
            merge_problem(&gatherer->of_group,
                          (Problem){PROBLEM_OPEN, .row = row, .slowdown = each});
    if (row->other_unit)
        add_other_unit(gatherer, row);
    else if (judgement->accepted)
        merge(&gatherer->accepted, PROBLEM_ACCEPTED, row, NULL);
    else if (judgement->status == STATUS_SLOW)
        vec_push(&gatherer->slow, row);
    else if (judgement->failure)
        return;
    else if (judgement->status < STATUS_UNKNOWN)
        account_for_measured(gatherer, row);
    else if (adds_to_a_total(gatherer, row))
        merge(
            &gatherer->of_group, PROBLEM_INCOMPARABLE, row,
            "this shape is new, so the kernel's totals need a command that names no other metric");
    else if (!row->is_too_fast && why_incomparable(row))
        merge(&gatherer->of_group, PROBLEM_INCOMPARABLE, row, why_incomparable(row));
}

static void count_row(RowCounts *counts, const Row *row) {
    const Judgement *judgement = &row->judgement;
    counts->accepted += row_first_acceptance(row) != NULL;
    counts->removed += judgement->accepted && (judgement->failure || !row->states[CMP]);
    if (row_acceptance(row))
        return;
    counts->failed += judgement->failure != FAILURE_NONE;
    counts->slower += judgement->status == STATUS_SLOW;
    if (judgement->failure)
        return;
    counts->faster += judgement->status == STATUS_FAST;
    counts->within += judgement->status == STATUS_SAME;
    counts->undecided += judgement->status == STATUS_AMBG;
    counts->inconclusive += judgement->status == STATUS_AMBG && judgement->doubt;
    counts->too_fast += judgement->status == STATUS_SKIP && row->is_too_fast;
    counts->unmeasured += judgement->status == STATUS_UNKNOWN;
}

// In a history, a program that went some runs ago has not failed now.
static bool has_vanished(const Group *group) {
    return group_end_run(group, CMP) == group_first_run(group, CMP) && !group->rows->timeline;
}

// A state that failed by the shown metric has failed by all, and is listed once.
static void account_for_state(Gatherer *gatherer, const Row *shown) {
    bool has_failed = has_vanished(shown->group) || shown->group->lost_rounds ||
                      (shown->judgement.accepted && shown->judgement.failure);
    count_row(&gatherer->counts, shown);
    for (const Row *row = shown; row; row = row->next_metric) {
        if (row->group->role == METRIC_WATCHED) {
            if (row->judgement.status == STATUS_SLOW && shown->judgement.status != STATUS_SLOW &&
                !row->judgement.accepted)
                merge(&gatherer->ungated, PROBLEM_UNGATED, row, NULL);
            continue;
        }
        account_for(gatherer, row);
        if (row->judgement.failure && !has_failed)
            merge(&gatherer->of_group, PROBLEM_FAILED, row, NULL);
        has_failed |= row->judgement.failure != FAILURE_NONE;
    }
}

// Whether the rows that start the list, and are of one file, are all accepted.
static bool file_is_accepted(const Row *const *rows, size_t count) {
    for (size_t i = 0; i < count && rows[i]->group->matches == rows[0]->group->matches; i++)
        if (!rows[i]->judgement.accepted)
            return false;
    return true;
}

static void add_file_failures(Problems *problems, const Row *const *rows, size_t count) {
    const Group *group = rows[0]->group;
    for (size_t run = group_first_run(group, CMP); run < group_end_run(group, CMP); run++) {
        const Result *result = group->matches->runs[run];
        if (result->error) {
            problems_add(problems, PROBLEM_FAILED, NULL, "%s reported an error: %s",
                         result->shard_file ? result->shard_file : group->run_file, result->error);
            break;
        }
    }
    if (has_vanished(group) && !file_is_accepted(rows, count))
        problems_add(problems, PROBLEM_FAILED, NULL, "%s vanished", group->run_file);
    if (group->lost_rounds)
        problems_add(problems, PROBLEM_FAILED, NULL,
                     "%s crashed or left no result in %zu of %zu rounds", group->run_file,
                     group->lost_rounds, group_round_count(group, CMP) + group->lost_rounds);
}

// A total counts as an accepted row unless its kernels' entries are what accepts it.
static void account_for_totals(Gatherer *gatherer) {
    const Applications *all = &gatherer->selection->applications;
    for (const Application *each = all->list.items; each < vec_end(&all->list); each++) {
        if (each->is_accepted_with_kernels)
            continue;
        gatherer->counts.accepted += each->total->judgement.accepted != NULL;
        account_for(gatherer, each->total);
        flush(gatherer, &gatherer->of_group);
    }
}

static void account_for_rows(Gatherer *gatherer, const Row *const *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Group *group = rows[i]->group, *last = i ? rows[i - 1]->group : NULL;
        if (!last || group != last) {
            flush(gatherer, &gatherer->of_group);
            gatherer->has_kernels |= row_is_kernel(rows[i]);
        }
        if (!last || group->matches != last->matches)
            add_file_failures(gatherer->problems, rows + i, count - i);
        account_for_state(gatherer, rows[i]);
    }
    flush(gatherer, &gatherer->of_group);
    account_for_totals(gatherer);
    flush(gatherer, &gatherer->accepted);
    flush(gatherer, &gatherer->ungated);
}

// Rows that are slower only when pooled may have had a spike together, and are then inconclusive.
static void add_pooled(Gatherer *gatherer, Problem slower, const Row *const *rows, size_t count) {
    size_t unsure = 0, slow = 0;
    for (size_t i = 0; i < count; i++) {
        unsure += rows[i]->may_be_spike;
        slow += rows[i]->judgement.status == STATUS_SLOW;
    }
    if (slow || 2 * unsure < count) {
        add(gatherer, slower);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (!rows[i]->judgement.doubt && row_may_be_slower(rows[i]))
            add(gatherer, (Problem){PROBLEM_INCONCLUSIVE, .row = rows[i]});
}

// A finding of one row is that row's own change, on which its judgement has the last word.
static void add_region(Gatherer *gatherer, const Finding *finding) {
    if (finding->row_count > 1 && !finding->is_beyond_tolerance && finding->status == STATUS_SLOW)
        check_pooled_tolerance(gatherer, finding->rows, finding->row_count);
    if (finding->row_count < 2 || !finding->is_beyond_tolerance)
        return;
    if (finding->status == STATUS_FAST) {
        if (!finding->confirmed && !direction_is_known(row_metric(finding->rows[0])))
            add_unknown_direction(gatherer, finding->rows[0]);
        return;
    }
    add_pooled(gatherer, (Problem){PROBLEM_SLOWER, .finding = finding}, finding->rows,
               finding->row_count);
    for (size_t i = 0; i < finding->row_count; i++)
        vec_push(&gatherer->in_regions, finding->rows[i]);
}

static const Shift *shift_of(const Findings *findings) {
    return findings->shift.alike ? &findings->shift : &findings->minor_shift;
}

static void add_shift(Gatherer *gatherer, const Findings *findings, const Row *const *rows,
                      size_t count) {
    const Shift *shift = shift_of(findings);
    if (!shift->alike || shift->status != STATUS_SLOW)
        return;
    if (shift->is_beyond_tolerance)
        add_pooled(gatherer, (Problem){PROBLEM_SLOWER, .shift = shift}, rows, count);
    else
        check_pooled_tolerance(gatherer, rows, count);
}

static void add_regions(Gatherer *gatherer, const Findings *findings) {
    for (size_t i = 0; i < findings->merged_count; i++)
        add_region(gatherer, &findings->merged[i].all);
    for (size_t i = 0; i < findings->minor.count; i++)
        add_region(gatherer, &findings->minor.items[i]);
    flush(gatherer, &gatherer->of_group);
}

// A further metric that was named gets the same search as the shown one.
static void add_regions_of_metric(Gatherer *gatherer, const char *metric) {
    const Selection *selection = gatherer->selection;
    RowList rows = {0};
    bool is_judged = gatherer->counts.failed;
    for (size_t i = 0; i < selection->scope.count; i++) {
        for (const Row *row = selection->scope.items[i]; (row = row->next_metric);) {
            if (row->group->role != METRIC_NAMED || !text_equal(row->group->metric, metric))
                continue;
            if (!row->judgement.accepted)
                vec_push(&rows, row);
            is_judged |= row->judgement.status < STATUS_UNKNOWN || row->judgement.failure;
        }
    }
    if (!is_judged)
        problems_add(gatherer->problems, PROBLEM_UNCOVERED, NULL, "no row could be judged by %s",
                     metric);
    RowsRef *all = rows_of_named_metric(selection->rows, metric);
    vec_push(gatherer->other_findings,
             findings_find(all, &gatherer->criteria->thresholds, rows.items, rows.count));
    add_shift(gatherer, vec_last(gatherer->other_findings), rows.items, rows.count);
    rows_unref(all);
    vec_release(&rows);
}

static void add_all_regions(Gatherer *gatherer) {
    const Selection *selection = gatherer->selection;
    const Groups *others = &selection->rows->others;
    const Findings *findings =
        selection->is_searching_scope ? &selection->scope_findings : &selection->findings;
    add_shift(gatherer, findings, selection->gated.items, selection->gated.count);
    add_regions(gatherer, findings);
    Map seen = {0};
    for (size_t i = 0; i < others->count; i++)
        if (others->items[i]->role == METRIC_NAMED && map_claim(&seen, others->items[i]->metric))
            add_regions_of_metric(gatherer, others->items[i]->metric);
    map_release(&seen);
    for (size_t i = 0; i < gatherer->other_findings->count; i++)
        add_regions(gatherer, &gatherer->other_findings->items[i]);
}

static int by_address(const void *a, const void *b) {
    uintptr_t left = (uintptr_t) * (const Row *const *)a,
              right = (uintptr_t) * (const Row *const *)b;
    return (left > right) - (left < right);
}

static void add_rows_outside_regions(Gatherer *gatherer) {
    RowList *inside = &gatherer->in_regions;
    vec_sort(inside, by_address);
    for (size_t i = 0; i < gatherer->slow.count; i++) {
        const Row *row = gatherer->slow.items[i];
        if (!inside->count || !bsearch(&row, inside->items, inside->count, sizeof row, by_address))
            add(gatherer, (Problem){PROBLEM_SLOWER, .row = row});
    }
}

// The total must exceed the tolerance even if each launch is as quick as its interval allows.
static bool takes_longer_in_all(const KernelTime *kernel) {
    const double *launches = kernel->totals.launches, *seconds = kernel->totals.seconds;
    Interval each = kernel->row->judgement.change;
    double least = seconds[CMP] / seconds[REF] * fmin(1, (1 + each.low) / (1 + each.center));
    return launches[REF] > 0 && launches[CMP] > launches[REF] && isfinite(least) &&
           least - 1 >= kernel->row->judgement.tolerance;
}

static bool is_time(const Row *row) {
    return metric_is_main(row->group->metric) || (row->info && row->info->preference);
}

// A row has the time of one launch, but a kernel that is launched more often is slower too. In an
// application that only explains the total.
static void add_more_launches(Gatherer *gatherer, const Row *const *rows, size_t count) {
    RowList timed = {0};
    bool is_split = !criteria_want_whole_kernels(gatherer->criteria);
    for (size_t i = 0; i < count; i++) {
        const Row *row = rows[i];
        while (row && !is_time(row) && !(is_split && metric_is_kernel_total(row->group->metric)))
            row = row->next_metric;
        if (row && !row->group->matches->is_application)
            vec_push(&timed, row);
    }
    GpuTime time;
    gpu_time_init(&time, timed.items, timed.count);
    vec_release(&timed);
    for (const KernelTime *kernel = time.kernels.items; kernel < vec_end(&time.kernels); kernel++) {
        if ((kernel->row->judgement.status == STATUS_SLOW && !kernel->row->judgement.accepted) ||
            !takes_longer_in_all(kernel))
            continue;
        Buf cause = {0};
        buf_add(&cause, "is launched more often, and took ");
        launch_totals_describe(&kernel->totals, &cause);
        add(gatherer, (Problem){PROBLEM_SLOWER, .row = kernel->row, .cause = cause.data});
        buf_release(&cause);
    }
    vec_release(&time.kernels);
}

// How to get a spread matters only if a row without one looks worse.
static void advise_on_lone_values(Problems *problems) {
    const char *advice = NULL;
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        const Row *row = problem_row(problem);
        if ((problem->kind != PROBLEM_SLOWER && problem->kind != PROBLEM_INCONCLUSIVE) || !row ||
            runs_decide(row) || row_is_exact(row))
            continue;
        for (Side side = 0; side < SIDE_COUNT && !advice; side++)
            advice = row_result(row, side)->lone_advice;
    }
    if (advice)
        problems_add(problems, PROBLEM_WARNING, NULL, "%s", advice);
}

static bool tolerates_everything(const Selection *selection) {
    for (size_t i = 0; i < selection->scope.count; i++)
        if (isfinite(selection->scope.items[i]->group->tolerance.fraction))
            return false;
    return true;
}

static void check_coverage(Gatherer *gatherer) {
    const RowCounts *rows = &gatherer->counts;
    if (!(rows->slower + rows->faster + rows->within + rows->undecided + rows->too_fast +
          rows->accepted + gatherer->selection->applications.list.count)) {
        if (!(problems_kinds(gatherer->problems) & PROBLEM_BIT(FAILED)))
            problems_add(gatherer->problems, PROBLEM_UNCOVERED, NULL, "no row could be judged");
    } else if (tolerates_everything(gatherer->selection)) {
        problems_add(gatherer->problems, PROBLEM_UNCOVERED, NULL,
                     "every row's tolerance is infinite");
    }
}

RowCounts add_row_problems(const Selection *selection, Problems *problems,
                           FindingsList *other_findings) {
    Gatherer gatherer = {selection, problems, other_findings,
                         .criteria = &selection->comparison->criteria};
    account_for_rows(&gatherer, selection->scope.items, selection->scope.count);
    add_all_regions(&gatherer);
    add_rows_outside_regions(&gatherer);
    if (gatherer.has_kernels)
        add_more_launches(&gatherer, selection->scope.items, selection->scope.count);
    advise_on_lone_values(problems);
    check_coverage(&gatherer);
    vec_release(&gatherer.slow);
    vec_release(&gatherer.in_regions);
    return gatherer.counts;
}
