#include "core/view/gpu_time.h"

#include "core/base/text.h"
#include "core/judge/launches.h"
#include "core/kernels/name.h"
#include "core/kernels/overview.h"
#include "core/kernels/totals.h"

// A kernel whose rows are all within their noise is still named if its change is this share of the
// total, and at least this long.
static const double NAMED_SHARE = 0.01, NAMED_SECONDS = 1e-6;

bool row_launches_differ(const Row *row, double launches[SIDE_COUNT]) {
    if (!row->states[REF] || !row->states[CMP] || !row_is_kernel(row))
        return false;
    for (Side side = 0; side < SIDE_COUNT; side++)
        launches[side] = row_side_median(row, side, kernel_launch_count);
    return islessgreater(launches[REF], launches[CMP]);
}

static double change_of(const LaunchTotals *totals) {
    return totals->seconds[CMP] - totals->seconds[REF];
}

static bool launches_differ(const LaunchTotals *totals) {
    return totals->launches[REF] != totals->launches[CMP];
}

static void add_totals(LaunchTotals *totals, const LaunchTotals *more) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        totals->seconds[side] += more->seconds[side];
        totals->launches[side] += more->launches[side];
    }
}

// A time that one side lacks is left out of both. Returns whether the row is timed.
static bool measure_row(const Row *row, LaunchTotals *totals) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        totals->seconds[side] = row_part_of_run(row, side, kernel_total_time);
        totals->launches[side] = fmax(0, row_part_of_run(row, side, kernel_launch_count));
    }
    bool is_timed = isfinite(change_of(totals));
    if (!is_timed)
        totals->seconds[REF] = totals->seconds[CMP] = 0;
    return is_timed;
}

static KernelTime measure_kernel(GpuTime *time, const Row *const *rows, size_t count) {
    KernelTime kernel = {.row = rows[0]};
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        LaunchTotals totals;
        time->untimed += !measure_row(rows[i], &totals);
        add_totals(&kernel.totals, &totals);
        kernel.has_moved |= status_is_change(rows[i]->judgement.status) || launches_differ(&totals);
        if (fabs(change_of(&totals)) > largest) {
            largest = fabs(change_of(&totals));
            kernel.row = rows[i];
        }
    }
    return kernel;
}

static int by_importance(const void *a, const void *b) {
    const KernelTime *left = a, *right = b;
    double left_size = fabs(change_of(&left->totals)), right_size = fabs(change_of(&right->totals));
    if (left->has_moved != right->has_moved)
        return right->has_moved - left->has_moved;
    if (left_size != right_size)
        return left_size > right_size ? -1 : 1;
    return strcmp(left->row->group->name, right->row->group->name);
}

static void choose_named(GpuTime *time) {
    double least = fmax(NAMED_SECONDS, NAMED_SHARE * time->totals.seconds[REF]);
    for (size_t i = 0; i < time->kernels.count; i++) {
        KernelTime *kernel = &time->kernels.items[i];
        kernel->has_moved |= fabs(change_of(&kernel->totals)) >= least;
        time->named += kernel->has_moved;
    }
    vec_sort(&time->kernels, by_importance);
}

void gpu_time_init(GpuTime *time, const Row *const *rows, size_t count) {
    *time = (GpuTime){0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && rows[end]->group->matched == rows[start]->group->matched)
            end++;
        if (!row_counts_for_total(rows[start]))
            continue;
        vec_push(&time->kernels, measure_kernel(time, rows + start, end - start));
        add_totals(&time->totals, &vec_last(&time->kernels)->totals);
    }
    choose_named(time);
}

LaunchTotals gpu_time_of_rest(const GpuTime *time, size_t first) {
    LaunchTotals rest = {0};
    for (size_t i = first; i < time->kernels.count; i++)
        add_totals(&rest, &time->kernels.items[i].totals);
    return rest;
}

Label launch_totals_difference(const LaunchTotals *totals) {
    double change = change_of(totals), whole = fmax(totals->seconds[REF], totals->seconds[CMP]);
    return label_printf("%c%s", change < 0 ? '-' : '+',
                        format_time_beside(fabs(change), whole).text);
}

void launch_totals_describe(const LaunchTotals *totals, Buf *out) {
    const double *seconds = totals->seconds;
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_printf(out, "%s%s", side == CMP ? " → " : "",
                   seconds[side] > 0 ? format_time(seconds[side]).text : "0");
    if (seconds[REF] > 0 && seconds[CMP] > 0)
        buf_printf(out, " (%s)", format_change(seconds[CMP] / seconds[REF] - 1).text);
    if (launches_differ(totals))
        buf_printf(out, " in %.0f → %.0f launches", totals->launches[REF], totals->launches[CMP]);
}

static void describe_shape_change(const Row *row, Buf *out) {
    for (size_t axis = 0; axis < row->group->axis_count; axis++) {
        const AxisValue *ref = row_side_value(row, REF, axis),
                        *cmp = row_side_value(row, CMP, axis);
        ShapePart part = kernel_axis_shape(row->group->axes[axis].name);
        if (ref && cmp && part && !text_equal(ref->text, cmp->text)) {
            buf_separate(out, "; ");
            buf_printf(out, "%s %s → %s", part == SHAPE_BLOCK ? "block" : "grid", ref->label,
                       cmp->label);
        }
    }
}

void row_describe_kernel_change(const Row *row, bool with_counters, Buf *out) {
    if (!row->states[REF] || !row->states[CMP] || !row_is_kernel(row))
        return;
    const Benchmark *const *kernels = row->group->benchmarks;
    Buf clauses = {0};
    if (!text_equal(kernels[REF]->name, kernels[CMP]->name))
        kernel_name_difference(kernels[REF]->name, kernels[CMP]->name, &clauses);
    describe_shape_change(row, &clauses);
    if (with_counters)
        overview_describe_change(row->states, &clauses);
    buf_add(out, buf_text(&clauses));
    buf_release(&clauses);
}
