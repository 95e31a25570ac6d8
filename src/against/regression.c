#include "src/against/regression.h"

#include <inttypes.h>

// Code layout alone can make two builds differ by a few percent in every round. So a SLOW row
// reproduces its regression only if it shows at least this fraction of it.
#define MIN_FRACTION 0.25
// Below this share of the regression, a few rows of many may be SLOW by chance, so more rounds must
// confirm them.
#define CONVINCING_SHARE 0.5
#define NOMINAL_SIZE 1.0

typedef struct {
    Status status;
    double size; // the logarithm of the change; nominal if the status is neither FAST nor SLOW
} RegressedRow;

static Label row_identity(const Row *row) {
    const Group *group = row->group;
    uint64_t id = group->role == METRIC_SHOWN ? row->id : hash_text(row->id, group->metric);
    return label_printf("%" PRIx64 " %d %d", id, group_device_id(group, REF),
                        group_device_id(group, CMP));
}

// A comparison of two folders of rounds, with the user's filters and gate applied.
typedef struct {
    Comparison *comparison;
    Selection selection;
    Conclusion conclusion;
    Gate gate;
    Map implicated; // from a row's identity to its problem, if that makes it slower
} LoadedView;

// A row's status and change as the gate sees them: --fail-on regression goes by the judgement,
// whatever rule the table shows.
static RegressedRow outcome_of(const LoadedView *loaded, const Row *row) {
    if (!gate_has_regression(&loaded->gate) && row->group->role == METRIC_SHOWN)
        return (RegressedRow){row->verdict.status, row->verdict.log_ratio};
    const Problem *problem = map_get(&loaded->implicated, row_identity(row).text);
    return (RegressedRow){problem ? STATUS_SLOW : row->judgement.status,
                          problem && problem->cause ? INFINITY : row->judgement.worsening};
}

// The row of the next metric that the gate covers; or NULL.
static const Row *next_gated(const LoadedView *loaded, const Row *row) {
    MetricRole last = gate_has_regression(&loaded->gate) ? METRIC_MEMORY : METRIC_NAMED;
    do
        row = row->next_metric;
    while (row && row->group->role > last);
    return row;
}

static void implicate(LoadedView *loaded, Problem *problem, const Row *const *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (const Row *row = rows[i]; row; row = problem->shift ? next_gated(loaded, row) : NULL)
            if (problem->cause || expm1(row->judgement.worsening) >= row->judgement.tolerance)
                *map_slot(&loaded->implicated, row_identity(row).text) = problem;
}

// A region, a shift, or a kernel that is launched more often can be slower without a SLOW row.
static void find_implicated_rows(LoadedView *loaded) {
    const Problems *problems = &loaded->conclusion.problems;
    for (Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        if (problem->kind != PROBLEM_SLOWER)
            continue;
        if (problem->shift)
            implicate(loaded, problem, loaded->selection.scope.items,
                      loaded->selection.scope.count);
        else if (problem->finding)
            implicate(loaded, problem, problem->finding->rows, problem->finding->row_count);
        else
            implicate(loaded, problem, &problem->row, 1);
    }
}

static bool loaded_view_open(LoadedView *loaded, const Options *options,
                             const char *const roots[SIDE_COUNT], Error *error) {
    loaded->comparison =
        comparison_open(roots, &options->view.criteria, options->jobs, NULL, error);
    if (!loaded->comparison)
        return false;
    comparison_wait(loaded->comparison, -1);
    selection_init(&loaded->selection, loaded->comparison, &options->view);
    conclusion_init(&loaded->conclusion, &loaded->selection);
    loaded->gate =
        gate_is_set(&options->fail_on) ? options->fail_on : (Gate){.statuses = 1U << STATUS_SLOW};
    loaded->implicated = (Map){0};
    find_implicated_rows(loaded);
    return true;
}

static void loaded_view_close(LoadedView *loaded) {
    map_release(&loaded->implicated);
    conclusion_release(&loaded->conclusion);
    selection_release(&loaded->selection);
    comparison_free(loaded->comparison);
}

static void add_regressed_row(Regression *regression, const LoadedView *loaded, const Row *row) {
    if (row->judgement.accepted || map_get(&regression->rows, row_identity(row).text))
        return;
    RegressedRow regressed = outcome_of(loaded, row);
    bool has_size = status_is_change(regressed.status) && is_good(fabs(regressed.size));
    regressed.size = has_size ? regressed.size : NOMINAL_SIZE;
    *(RegressedRow *)map_object(&regression->rows, row_identity(row).text, sizeof regressed) =
        regressed;
    regression->margin += has_size && runs_decide(row) ? row->log_change->margin : 0;
    regression->size += fabs(regressed.size);
    regression->changed_size += status_is_change(regressed.status) ? fabs(regressed.size) : 0;
}

static void add_slow_rows(Regression *regression, const LoadedView *loaded, const Row *const *rows,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (const Row *row = rows[i]; row; row = next_gated(loaded, row)) {
            Status status = outcome_of(loaded, row).status;
            if (status == STATUS_SLOW || (gate_has_regression(&loaded->gate) &&
                                          row->judgement.failure && status >= STATUS_UNKNOWN))
                add_regressed_row(regression, loaded, row);
        }
    }
}

static void add_regressed_rows(Regression *regression, const LoadedView *loaded) {
    const Selection *selection = &loaded->selection;
    const Findings *findings = &selection->findings;
    Gate gate = loaded->gate;
    if (gate_has_regression(&gate))
        add_slow_rows(regression, loaded, selection->scope.items, selection->scope.count);
    if (gate.finding && findings->shift.confirmed && findings->shift.status == STATUS_SLOW)
        gate.statuses |= 1U << STATUS_SLOW;
    for (size_t i = 0; i < selection->visible.count; i++) {
        const Row *row = selection->visible.items[i].row, *further = next_gated(loaded, row);
        if (status_set_has(gate.statuses, row->verdict.status))
            add_regressed_row(regression, loaded, row);
        if (gate.finding || status_set_has(gate.statuses, STATUS_SLOW))
            add_slow_rows(regression, loaded, &further, 1);
    }
    for (const Finding *each = findings->list.items; each < vec_end(&findings->list); each++)
        if (gate.finding && each->status == STATUS_SLOW)
            add_slow_rows(regression, loaded, each->rows, each->row_count);
}

bool regression_find(Regression *regression, const Options *options,
                     const char *const roots[SIDE_COUNT], Error *error) {
    LoadedView loaded;
    if (!loaded_view_open(&loaded, options, roots, error))
        return false;
    regression->has_visible_rows = loaded.selection.visible.count;
    add_regressed_rows(regression, &loaded);
    if (gate_is_set(&options->fail_on)) {
        regression->gate = gate_apply(&loaded.gate, &loaded.conclusion);
        char *headline = regression->gate.headline;
        regression->gate.headline = string_printf("%s between BASE and NEW", headline);
        free(headline);
    }
    loaded_view_close(&loaded);
    return true;
}

void regression_release(Regression *regression) {
    map_release(&regression->rows);
    gate_result_release(&regression->gate);
    *regression = (Regression){0};
}

bool regression_is_weak(const Regression *regression) {
    return regression->margin > regression->size / 2;
}

// The fraction of the regressed row's change that it shows now, from 0 to 1; NAN if it has no time.
static double reproduced_fraction(const RegressedRow *regressed, RegressedRow now) {
    if (!status_is_change(regressed->status) || isinf(now.size))
        return now.status == regressed->status;
    double fraction = now.size / regressed->size;
    return isnan(fraction) ? fraction : fmax(0, fmin(fraction, 1));
}

// The display filters do not apply under --fail-on regression.
static void sum_confirmed(const Regression *regression, const LoadedView *loaded,
                          Reproduction *reproduction) {
    const Selection *selection = &loaded->selection;
    bool in_scope = gate_has_regression(&loaded->gate);
    for (size_t i = 0; i < (in_scope ? selection->scope.count : selection->visible.count); i++) {
        const Row *row = in_scope ? selection->scope.items[i] : selection->visible.items[i].row;
        for (; row; row = next_gated(loaded, row)) {
            const RegressedRow *regressed = map_get(&regression->rows, row_identity(row).text);
            RegressedRow now = outcome_of(loaded, row);
            if (!regressed || now.status != regressed->status ||
                !(reproduced_fraction(regressed, now) >= MIN_FRACTION))
                continue;
            reproduction->row_count++;
            reproduction->confirmed +=
                reproduced_fraction(regressed, now) * fabs(regressed->size) / regression->size;
        }
    }
}

// Only FAST and SLOW rows can be missing: an ADDED row is expected to be absent from earlier
// commits. An AMBG row may hide the whole regression if its confidence interval includes that,
// wherever its centre lies: such noisy rounds cannot show that a commit is good.
static void add_ambiguous(const Regression *regression, const LoadedView *loaded, const Row *row,
                          Reproduction *reproduction) {
    const RegressedRow *regressed = map_get(&regression->rows, row_identity(row).text);
    if (!regressed || !status_is_change(regressed->status))
        return;
    RegressedRow now = outcome_of(loaded, row);
    double fraction = reproduced_fraction(regressed, now);
    if (isnan(fraction))
        return;
    double share = fabs(regressed->size) / regression->size;
    // Half the width of the confidence interval of log(cmp / ref).
    double margin =
        runs_decide(row) ? fmax(0, row->log_change->high - row->log_change->low) / 2 : 0;
    bool may_hide_all = fraction + margin / fabs(regressed->size) >= 1;
    reproduction->missing -= share;
    if (now.status == STATUS_AMBG)
        reproduction->ambiguous += (may_hide_all ? 1 : fraction) * share;
}

// Sums the ambiguous and the missing shares over all rows, including those that the filters hide.
static void sum_ambiguous(const Regression *regression, const LoadedView *loaded,
                          Reproduction *reproduction) {
    const RowsRef *rows = loaded->comparison->rows;
    for (size_t g = 0; g < rows->groups.count; g++)
        for (size_t i = 0; i < rows->groups.items[g]->row_count; i++)
            for (const Row *row = &rows->groups.items[g]->rows[i]; row;
                 row = next_gated(loaded, row))
                add_ambiguous(regression, loaded, row, reproduction);
}

bool regression_reproduce(const Regression *regression, const Options *options,
                          const char *const roots[SIDE_COUNT], Reproduction *reproduction,
                          Error *error) {
    LoadedView loaded;
    if (!loaded_view_open(&loaded, options, roots, error))
        return false;
    GateResult gate = gate_apply(&loaded.gate, &loaded.conclusion);
    *reproduction = (Reproduction){.missing = regression->changed_size / regression->size,
                                   .meets_gate = gate.is_met};
    gate_result_release(&gate);
    sum_confirmed(regression, &loaded, reproduction);
    sum_ambiguous(regression, &loaded, reproduction);
    loaded_view_close(&loaded);
    return true;
}

CommitVerdict commit_verdict(const Reproduction *reproduction, bool is_last) {
    if (reproduction->row_count && reproduction->meets_gate)
        return is_last || reproduction->confirmed >= CONVINCING_SHARE ? COMMIT_BAD
                                                                      : COMMIT_INCONCLUSIVE;
    if (reproduction->missing >= MIN_FRACTION)
        return COMMIT_UNTESTABLE;
    double too_much = is_last ? CONVINCING_SHARE : MIN_FRACTION;
    return reproduction->ambiguous >= too_much ? COMMIT_INCONCLUSIVE : COMMIT_GOOD;
}
