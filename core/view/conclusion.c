#include "core/view/conclusion.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/judge/history.h"
#include "core/judge/input_check.h"
#include "core/judge/measure.h"
#include "core/model/quantity.h"
#include "core/view/conclusion_text.h"
#include "core/view/explain.h"
#include "core/view/finding_text.h"
#include "core/view/gpu_time.h"

// If an undecided row could hide this many times its tolerance, "No slowdown" would overstate it.
static const double LARGE_DOUBT = 5;

const char *answer_name(Answer answer) {
    static const char *const names[] = {"pass", "incomplete", "regression"};
    return names[answer];
}

bool reasons_count(Reasons *reasons) {
    return reasons->count++ < REASONS_KEPT;
}

static void name_group(const Group *group, Buf *out) {
    buf_printf(out, "%s: ", group->file);
    buf_add(out, group->brief_name);
    if (group->matched->device_count > 1)
        buf_printf(out, ", device %d", group_device_id(group, group->devices[CMP] ? CMP : REF));
}

void reason_name_row(const Row *row, Buf *out) {
    name_group(row->group, out);
    size_t length = out->length;
    buf_add(out, ", ");
    row_describe(row, out);
    if (out->length == length + strlen(", "))
        buf_truncate(out, length);
}

void reason_describe_finding(const Finding *finding, Buf *out) {
    buf_printf(out, "%s in ", format_change(finding->ratio - 1).text);
    name_group(finding->group, out);
    buf_add(out, ", ");
    finding_describe_region(finding, out);
    buf_printf(out, " (%zu row%s; %s)", finding->row_count, plural(finding->row_count),
               finding_describe_interval(finding).text);
}

// The largest slowdown, as a fraction, that the row's interval allows.
static double slowdown_bound(const Row *row) {
    double bound = row_status_of_rise(row) == STATUS_SLOW ? row->change.high : -row->change.low;
    return isnan(bound) ? INFINITY : bound;
}

static void count_undecided(Summary *summary, const Row *row) {
    double bound = slowdown_bound(row);
    summary->conclusion->undecided++;
    summary->hidden = fmax(summary->hidden, bound);
    summary->reach = fmax(summary->reach, fmax(bound, fmax(row->change.high, -row->change.low)));
    summary->is_doubtful |= bound > LARGE_DOUBT * row->tolerance;
    if (bound > row->tolerance)
        vec_push(&summary->doubtful, row);
}

// If nothing says which way the metric is better, what looks like a gain may be the regression.
static bool has_known_direction(const Row *row) {
    return row_metric(row)->basis != BASIS_NOTHING || row_metric(row)->is_overridden;
}

static void count_row(Summary *summary, const Row *row, double benchmark_tolerance) {
    Conclusion *conclusion = summary->conclusion;
    summary->metric = summary->metric ? summary->metric : row->info;
    summary->uses_gpu_time |= row->tolerance > benchmark_tolerance;
    conclusion->failed += row->failure != FAILURE_NONE;
    summary->removed += row->failure == FAILURE_VANISHED;
    if (row->by_interval == STATUS_SLOW)
        vec_push(&summary->slow, row);
    else if (row->failure)
        return;
    else if (row->by_interval == STATUS_AMBG)
        count_undecided(summary, row);
    conclusion->slower += row->by_interval == STATUS_SLOW;
    conclusion->faster += row->by_interval == STATUS_FAST;
    conclusion->guessed += row->by_interval == STATUS_FAST && !has_known_direction(row);
    conclusion->within += row->by_interval == STATUS_SAME;
}

// One line for the rows of a group that failed in one way. `in_ref_too` chooses those that REF has
// the same error in, or else the others.
static void add_row_failures(Summary *summary, const Row *const *rows, size_t count, Failure kind,
                             bool in_ref_too) {
    const Row *first = NULL;
    size_t failed = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i]->failure == kind && row_failed_in_ref_too(rows[i]) == in_ref_too && !failed++)
            first = rows[i];
    Reasons *failures = &summary->conclusion->failures;
    if (!first || !reasons_count(failures))
        return;
    Buf line = {0};
    reason_name_row(first, &line);
    if (failed > 1)
        buf_printf(&line, " and %zu more row%s", failed - 1, plural(failed - 1));
    buf_add_char(&line, ' ');
    row_describe_failure(first, &line);
    vec_push(&failures->lines, buf_take(&line));
}

// Returns whether the failure is that of all the file's rows, so that they need no lines.
static bool add_file_failure(Summary *summary, const Group *group, bool is_new_file) {
    Reasons *failures = &summary->conclusion->failures;
    const char *error = group_file_error(group);
    size_t present = group_end_run(group, CMP) - group_first_run(group, CMP);
    if (is_new_file && error && reasons_count(failures))
        vec_push(&failures->lines, string_printf("%s reported an error: %s", group->file, error));
    // In a history, a program that went some runs ago has not failed now.
    bool is_history = group->rows->timeline;
    if (is_new_file && !present && !is_history && reasons_count(failures))
        vec_push(&failures->lines, string_printf("%s vanished", group->file));
    if (is_new_file && group->lost_rounds && reasons_count(failures))
        vec_push(&failures->lines,
                 string_printf("%s crashed or left no result in %zu of %zu rounds", group->file,
                               group->lost_rounds,
                               group_round_count(group, CMP) + group->lost_rounds));
    return (!present && !is_history) || group->lost_rounds;
}

// Samples that are listed in the result have no path of their own, so the row is named too.
static void add_damage(Reasons *damaged, const Row *row) {
    if (!row_damage(row) || !reasons_count(damaged))
        return;
    Buf line = {0};
    reason_name_row(row, &line);
    buf_printf(&line, ": %s", row_damage(row));
    vec_push(&damaged->lines, buf_take(&line));
}

static void count_group(Summary *summary, const Row *const *rows, size_t count, bool is_new_file) {
    Conclusion *conclusion = summary->conclusion;
    double tolerance = tolerance_for(summary->tolerances, rows[0]->group);
    size_t failed_before = conclusion->failed;
    summary->has_kernels |= row_is_kernel(rows[0]);
    summary->uses_patterns |= tolerance != summary->tolerances->fraction;
    for (size_t i = 0; i < count; i++) {
        count_row(summary, rows[i], tolerance);
        add_damage(&conclusion->damaged, rows[i]);
    }
    if (add_file_failure(summary, rows[0]->group, is_new_file))
        return;
    if (conclusion->failed == failed_before)
        return;
    for (Failure kind = 1; kind < FAILURE_COUNT; kind++)
        add_row_failures(summary, rows, count, kind, false);
    add_row_failures(summary, rows, count, FAILURE_ERROR, true);
}

static void count_rows(Summary *summary, const Row *const *rows, size_t count) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        const Group *group = rows[start]->group;
        while (end < count && rows[end]->group == group)
            end++;
        count_group(summary, rows + start, end - start,
                    !start || rows[start - 1]->group->matches != group->matches);
    }
}

// Tolerances differ between rows, since short GPU times have wider ones. A change is beyond those
// of a region if it reaches the tolerance of at least half of its rows.
static bool is_beyond_tolerance(double change, const Row *const *rows, size_t count) {
    size_t reached = 0;
    for (size_t i = 0; i < count; i++)
        reached += fabs(change) >= rows[i]->tolerance;
    return reached && 2 * reached >= count;
}

static void note_slowdown(Summary *summary, double change) {
    summary->worst = fabs(change) > fabs(summary->worst) ? change : summary->worst;
}

// The shift's own ratio includes the part that a slower clock explains, so the rows are asked.
static void add_shift(Summary *summary, const Shift *shift, const Row *const *rows, size_t count) {
    if (!shift->alike || shift->status != STATUS_SLOW)
        return;
    size_t beyond = 0, measured = 0;
    for (size_t i = 0; i < count; i++) {
        double change = expm1(rows[i]->noise->estimate - rows[i]->noise->clock);
        measured += isnan(change) ? 0 : 1;
        beyond += change * (shift->ratio - 1) > 0 && fabs(change) >= rows[i]->tolerance;
    }
    if (!beyond || 2 * beyond < measured)
        return;
    Buf line = {0};
    shift_describe(shift, &line);
    reasons_count(&summary->conclusion->slowdowns);
    vec_push(&summary->conclusion->slowdowns.lines, buf_take(&line));
    summary->regions++;
    note_slowdown(summary, shift->ratio - 1);
}

static int by_address(const void *a, const void *b) {
    uintptr_t left = (uintptr_t) * (const Row *const *)a,
              right = (uintptr_t) * (const Row *const *)b;
    return (left > right) - (left < right);
}

// A finding of one row is that row's own change, on which the interval rule has the last word.
static bool add_region(Summary *summary, const Finding *finding, RowList *covered) {
    Reasons *slowdowns = &summary->conclusion->slowdowns;
    if (finding->status != STATUS_SLOW || finding->row_count < 2 ||
        !is_beyond_tolerance(finding->ratio - 1, finding->rows, finding->row_count))
        return false;
    note_slowdown(summary, finding->ratio - 1);
    summary->slower_group = finding->group;
    for (size_t k = 0; k < finding->row_count; k++)
        vec_push(covered, finding->rows[k]);
    if (reasons_count(slowdowns)) {
        Buf line = {0};
        reason_describe_finding(finding, &line);
        vec_push(&slowdowns->lines, buf_take(&line));
    }
    return true;
}

// Each GPU is judged on its own, but a region counts once, as it is shown.
static void add_regions(Summary *summary, const Findings *findings, RowList *covered) {
    for (size_t i = 0; i < findings->merged_count; i++) {
        bool is_slower = false;
        for (const Finding *part = findings->merged[i].first; part; part = part->next_alike)
            is_slower |= add_region(summary, part, covered);
        summary->regions += is_slower;
    }
    vec_sort(covered, by_address);
}

static void add_row_change(Reasons *reasons, const Row *row) {
    if (!reasons_count(reasons))
        return;
    Buf line = {0};
    buf_printf(&line, "%s in ", isnan(row->change.center) ? "a change" : row_interval(row).text);
    reason_name_row(row, &line);
    buf_printf(&line, " (tolerance %.3g%%)", row->tolerance * 100);
    vec_push(&reasons->lines, buf_take(&line));
}

// Ties go by the rows' ids, since their addresses differ from one run to the next.
static int by_slowdown(const void *a, const void *b) {
    const Row *left = *(const Row *const *)a, *right = *(const Row *const *)b;
    double x = slowdown_bound(left), y = slowdown_bound(right);
    if (x != y)
        return x > y ? -1 : 1;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    return (left->group->position > right->group->position) -
           (left->group->position < right->group->position);
}

// Only the worst few get a line, so the others are counted without being sorted.
static void add_worst_rows(Reasons *reasons, RowList *rows) {
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = rows->items[i];
        size_t at = kept < REASONS_KEPT ? kept++ : REASONS_KEPT;
        for (; at > 0 && by_slowdown(&row, &rows->items[at - 1]) < 0; at--)
            rows->items[at] = rows->items[at - 1];
        rows->items[at] = row;
    }
    for (size_t i = 0; i < kept; i++)
        add_row_change(reasons, rows->items[i]);
    reasons->count += rows->count - kept;
}

static void add_lone_rows(Summary *summary, const RowList *covered) {
    RowList lone = {0};
    for (size_t i = 0; i < summary->slow.count; i++) {
        const Row *row = summary->slow.items[i];
        bool agrees = row->verdict.diff * row->change.center > 0; // then quote the table's figure
        note_slowdown(summary, agrees ? row->verdict.diff : row->change.center);
        if (!covered->count ||
            !bsearch(&row, covered->items, covered->count, sizeof(Row *), by_address))
            vec_push(&lone, row);
    }
    summary->lone_rows = lone.count;
    if (lone.count)
        summary->slower_group = lone.items[0]->group;
    add_worst_rows(&summary->conclusion->slowdowns, &lone);
    vec_release(&lone);
}

// The total must exceed the tolerance even if each launch is as quick as its interval allows.
static bool takes_longer_in_all(const KernelTime *kernel) {
    const double *launches = kernel->totals.launches, *seconds = kernel->totals.seconds;
    Interval each = kernel->row->change;
    double least = seconds[CMP] / seconds[REF] * fmin(1, (1 + each.low) / (1 + each.center));
    return launches[REF] > 0 && launches[CMP] > launches[REF] && isfinite(least) &&
           least - 1 >= kernel->row->tolerance;
}

// A row has the time of one launch, but a kernel that is launched more often is slower too.
static void add_more_launches(Summary *summary, const Row *const *rows, size_t count) {
    Reasons *slowdowns = &summary->conclusion->slowdowns;
    GpuTime time;
    gpu_time_init(&time, rows, count);
    for (size_t i = 0; i < time.kernels.count; i++) {
        const KernelTime *kernel = &time.kernels.items[i];
        if (kernel->row->by_interval == STATUS_SLOW || !takes_longer_in_all(kernel))
            continue;
        summary->relaunched++;
        if (!reasons_count(slowdowns))
            continue;
        Buf line = {0};
        name_group(kernel->row->group, &line);
        buf_add(&line, " took ");
        launch_totals_describe(&kernel->totals, &line);
        vec_push(&slowdowns->lines, buf_take(&line));
    }
    gpu_time_release(&time);
}

static void add_unreadable(Reasons *reasons, const Comparison *comparison) {
    Strings messages = {0};
    inputs_unreadable(comparison, &messages);
    for (size_t i = 0; i < messages.count; i++)
        if (reasons_count(reasons))
            vec_push(&reasons->lines, mem_string(messages.items[i]));
    strings_release(&messages);
}

// Nothing says which benchmarks such a round lost, so it counts whatever the filters.
static void add_failed_rounds_of(Reasons *failures, const Source *source) {
    const Strings *warnings = &source->warnings;
    for (size_t i = 0; i < warnings->count; i++) {
        const char *warning = warnings->items[i], *end = strstr(warning, FAILED_ROUND_WORDS);
        if (end && reasons_count(failures))
            vec_push(&failures->lines, string_printf("%.*s", (int)(end - warning), warning));
    }
}

static void add_failed_rounds(Reasons *failures, const Comparison *comparison) {
    size_t last = comparison_source(comparison, CMP);
    size_t first = comparison->criteria.history.is_on ? history_side(comparison, CMP).first : last;
    for (size_t source = first; source <= last; source++)
        add_failed_rounds_of(failures, &comparison->inputs->sources.items[source]);
}

static void lead_with_bisection(Conclusion *conclusion, const Comparison *comparison) {
    const char *result =
        comparison->inputs->sources.items[comparison_source(comparison, CMP)].bisection;
    if (!result)
        return;
    char *text =
        string_printf("%s%s %s", result, text_ends_with(result, "…") ? "" : ".", conclusion->text);
    free(conclusion->text);
    conclusion->text = text;
}

void conclusion_init(Conclusion *conclusion, const Comparison *comparison, const Row *const *rows,
                     size_t row_count, const Findings *findings) {
    *conclusion = (Conclusion){0};
    Summary summary = {conclusion, .tolerances = &comparison->criteria.tolerances};
    RowList covered = {0};
    add_unreadable(&conclusion->unreadable, comparison);
    count_rows(&summary, rows, row_count);
    add_failed_rounds(&conclusion->failures, comparison);
    summary.metric = metric_or_time(summary.metric);
    add_shift(&summary, &findings->shift, rows, row_count);
    bool has_shift = summary.regions;
    add_regions(&summary, findings, &covered);
    add_lone_rows(&summary, &covered);
    if (summary.has_kernels && metric_is_main(comparison->criteria.metric))
        add_more_launches(&summary, rows, row_count);
    summary.lone_rows = has_shift ? 0 : summary.lone_rows;
    summary.slower_group = has_shift ? NULL : summary.slower_group;
    add_worst_rows(&conclusion->doubts, &summary.doubtful);
    summary_conclude(&summary);
    lead_with_bisection(conclusion, comparison);
    vec_release(&covered);
    vec_release(&summary.slow);
    vec_release(&summary.doubtful);
}

void conclusion_release(Conclusion *conclusion) {
    Reasons *all[] = {&conclusion->slowdowns, &conclusion->failures, &conclusion->unreadable,
                      &conclusion->damaged, &conclusion->doubts};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        strings_release(&all[i]->lines);
    free(conclusion->text);
    *conclusion = (Conclusion){0};
}
