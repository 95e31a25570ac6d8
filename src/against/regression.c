#include "src/against/regression.h"

#include "src/commands.h"

#include <inttypes.h>

// Code layout alone can make two builds differ by a few percent in every round. So a SLOW row
// reproduces its regression only if it shows at least this fraction of it.
#define MIN_FRACTION 0.25
// Below this share of the regression, a few rows of many may be SLOW by chance, so more rounds must
// confirm them.
#define CONVINCING_SHARE 0.5
#define NOMINAL_SIZE 1.0

static Label row_identity(const Row *row) {
    return label_printf("%" PRIx64 " %d %d", row->id, group_device_id(row->group, REF),
                        group_device_id(row->group, CMP));
}

// A comparison of two folders of rounds, with the user's filters and gate applied.
typedef struct {
    Comparison *comparison;
    Selection selection;
    Gate gate;
} LoadedView;

static bool loaded_view_open(LoadedView *loaded, const Options *options,
                             const char *const roots[SIDE_COUNT], Error *error) {
    loaded->comparison =
        comparison_open(roots, &options->view.criteria, options->jobs, NULL, error);
    if (!loaded->comparison)
        return false;
    comparison_wait(loaded->comparison, -1);
    selection_init(&loaded->selection, loaded->comparison, &options->view);
    loaded->gate =
        gate_is_set(&options->fail_on) ? options->fail_on : (Gate){.statuses = 1U << STATUS_SLOW};
    return true;
}

static bool meets_gate(const LoadedView *loaded) {
    GateResult result = gate_apply(&loaded->gate, &loaded->selection);
    bool is_met = result.is_met;
    gate_result_release(&result);
    return is_met;
}

static void loaded_view_close(LoadedView *loaded) {
    selection_release(&loaded->selection);
    comparison_free(loaded->comparison);
}

// Half the width of the confidence interval of log(cmp / ref); 0 without repeated runs.
static double margin_of(const Row *row) {
    return runs_decide(row) ? fmax(0, row->noise->high - row->noise->low) / 2 : 0;
}

static void add_regressed_row(Regression *regression, const Row *row) {
    if (map_get(&regression->regressed_rows, row_identity(row).text))
        return;
    double size = log1p(row->verdict.diff);
    bool has_size = status_is_change(row->verdict.status) && is_good(fabs(size));
    RegressedRow regressed = {row->verdict.status, has_size ? size : NOMINAL_SIZE};
    *map_slot(&regression->regressed_rows, row_identity(row).text) =
        arena_copy(&regression->arena, &regressed, 1, sizeof regressed);
    regression->row_count++;
    regression->margin += has_size && runs_decide(row) ? row->noise->margin : 0;
    regression->size += fabs(regressed.size);
    regression->changed_size += status_is_change(regressed.status) ? fabs(regressed.size) : 0;
}

static void add_finding(Regression *regression, const Finding *finding) {
    for (size_t i = 0; finding->status == STATUS_SLOW && i < finding->row_count; i++)
        if (finding->rows[i]->verdict.status == STATUS_SLOW)
            add_regressed_row(regression, finding->rows[i]);
}

static void add_regressed_rows(Regression *regression, const Selection *selection, Gate gate) {
    const Shift *shift = &selection->findings.shift;
    for (size_t i = 0; gate.regression && i < selection->scope.count; i++) {
        const Row *row = selection->scope.items[i];
        if (row->by_interval == STATUS_SLOW ||
            (row->failure && row->verdict.status >= STATUS_UNKNOWN))
            add_regressed_row(regression, row);
    }
    // A region can be beyond the tolerance although no row of it is so by itself.
    gate.finding |=
        gate.regression && !regression->row_count && selection->conclusion.slowdowns.count;
    if (gate.finding && shift->confirmed && shift->status == STATUS_SLOW)
        gate.statuses |= 1U << STATUS_SLOW;
    for (size_t i = 0; i < selection->visible.count; i++)
        if (status_set_has(gate.statuses, selection->visible.items[i].row->verdict.status))
            add_regressed_row(regression, selection->visible.items[i].row);
    for (size_t i = 0; gate.finding && i < selection->findings.list.count; i++)
        add_finding(regression, &selection->findings.list.items[i]);
}

static GateResult apply_gate_to_ends(const LoadedView *loaded) {
    GateResult result = gate_apply(&loaded->gate, &loaded->selection);
    char *headline = string_printf("%s between BASE and NEW", result.headline);
    free(result.headline);
    result.headline = headline;
    return result;
}

bool regression_find(Regression *regression, const Options *options,
                     const char *const roots[SIDE_COUNT], Error *error) {
    LoadedView loaded;
    if (!loaded_view_open(&loaded, options, roots, error))
        return false;
    regression->has_visible_rows = loaded.selection.visible.count;
    add_regressed_rows(regression, &loaded.selection, loaded.gate);
    if (gate_is_set(&options->fail_on))
        regression->gate = apply_gate_to_ends(&loaded);
    loaded_view_close(&loaded);
    return true;
}

void regression_release(Regression *regression) {
    map_release(&regression->regressed_rows);
    arena_release(&regression->arena);
    gate_result_release(&regression->gate);
    *regression = (Regression){0};
}

bool regression_is_weak(const Regression *regression) {
    return regression->margin > regression->size / 2;
}

// The fraction of the regressed row's change that `row` shows, from 0 to 1; NAN if it has no time.
static double reproduced_fraction(const RegressedRow *regressed, const Row *row) {
    if (!status_is_change(regressed->status))
        return row->verdict.status == regressed->status;
    double fraction = log1p(row->verdict.diff) / regressed->size;
    return isnan(fraction) ? fraction : fmax(0, fmin(fraction, 1));
}

// The display filters do not apply under --fail-on regression.
static void sum_confirmed(const Regression *regression, const LoadedView *loaded,
                          Reproduction *reproduction) {
    const Selection *selection = &loaded->selection;
    bool in_scope = loaded->gate.regression;
    for (size_t i = 0; i < (in_scope ? selection->scope.count : selection->visible.count); i++) {
        const Row *row = in_scope ? selection->scope.items[i] : selection->visible.items[i].row;
        const RegressedRow *regressed =
            map_get(&regression->regressed_rows, row_identity(row).text);
        if (!regressed || row->verdict.status != regressed->status ||
            !(reproduced_fraction(regressed, row) >= MIN_FRACTION))
            continue;
        reproduction->row_count++;
        reproduction->confirmed +=
            reproduced_fraction(regressed, row) * fabs(regressed->size) / regression->size;
    }
}

// The fraction that an AMBG row may hide. It is 1 if the row's confidence interval includes the
// whole regression, wherever its centre lies: such noisy rounds cannot show that a commit is good.
static double ambiguous_fraction(const RegressedRow *regressed, const Row *row) {
    double margin = margin_of(row) / fabs(regressed->size);
    return reproduced_fraction(regressed, row) + margin >= 1 ? 1
                                                             : reproduced_fraction(regressed, row);
}

// Sums the ambiguous and the missing shares over all rows, including those that the filters hide.
// Only FAST and SLOW rows can be missing: an ADDED row is expected to be absent from earlier
// commits.
static void sum_ambiguous(const Regression *regression, const Comparison *comparison,
                          Reproduction *reproduction) {
    for (size_t g = 0; g < comparison->rows->groups.count; g++) {
        const Group *group = comparison->rows->groups.items[g];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            const RegressedRow *regressed =
                map_get(&regression->regressed_rows, row_identity(row).text);
            if (!regressed || !status_is_change(regressed->status) ||
                isnan(reproduced_fraction(regressed, row)))
                continue;
            double share = fabs(regressed->size) / regression->size;
            reproduction->missing -= share;
            if (row->verdict.status == STATUS_AMBG)
                reproduction->ambiguous += ambiguous_fraction(regressed, row) * share;
        }
    }
}

bool regression_reproduce(const Regression *regression, const Options *options,
                          const char *const roots[SIDE_COUNT], Reproduction *reproduction,
                          Error *error) {
    LoadedView loaded;
    if (!loaded_view_open(&loaded, options, roots, error))
        return false;
    *reproduction = (Reproduction){.missing = regression->changed_size / regression->size,
                                   .meets_gate = meets_gate(&loaded)};
    sum_confirmed(regression, &loaded, reproduction);
    sum_ambiguous(regression, loaded.comparison, reproduction);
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
