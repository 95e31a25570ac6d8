#include "src/against/regression.h"

#include <inttypes.h>

// Two builds differ by a few percent for no reason but their layout, and do so in every round. So
// a row that is SLOW by less than this part of its whole change does not show that change.
#define LEAST_PART 0.25
// With less than this, a few rows of many may be SLOW by chance, and more rounds must confirm them.
#define CONVINCING_SHARE 0.5
#define NOMINAL_SIZE 1.0

static Label row_identity(const Row *row) {
    return label_printf("%" PRIx64 " %d %d", row->id, group_device_id(row->group, REF),
                        group_device_id(row->group, CMP));
}

// Two folders of rounds as the user's view and gate see them.
typedef struct {
    Comparison *comparison;
    Selection selection;
    Gate gate;
} Look;

static bool look_open(Look *look, const Options *options, const char *const roots[SIDE_COUNT],
                      Error *error) {
    look->comparison = comparison_open(roots, &options->view.criteria, options->jobs, error);
    if (!look->comparison)
        return false;
    comparison_wait(look->comparison, -1);
    selection_init(&look->selection, look->comparison, &options->view);
    look->gate =
        gate_is_set(&options->fail_on) ? options->fail_on : (Gate){.statuses = 1U << STATUS_SLOW};
    return true;
}

static void look_close(Look *look) {
    selection_release(&look->selection);
    comparison_free(look->comparison);
}

// Half the width of the rounds' interval, as a logarithm; 0 without rounds.
static double margin_of(const Row *row) {
    return runs_decide(row->runs) ? fmax(0, row->runs->in_time.high - row->runs->in_time.low) / 2
                                  : 0;
}

static void add_symptom(Regression *regression, const Row *row) {
    if (map_get(&regression->symptoms, row_identity(row).text))
        return;
    double size = log1p(row->verdict.diff);
    bool has_size = status_is_change(row->verdict.status) && is_good(fabs(size));
    Symptom symptom = {row->verdict.status, has_size ? size : NOMINAL_SIZE};
    *map_slot(&regression->symptoms, row_identity(row).text) =
        arena_copy(&regression->arena, &symptom, 1, sizeof symptom);
    regression->row_count++;
    regression->margin += has_size ? margin_of(row) : 0;
    regression->size += fabs(symptom.size);
    regression->changed_size += status_is_change(symptom.status) ? fabs(symptom.size) : 0;
}

static void add_finding(Regression *regression, const Finding *finding) {
    for (size_t i = 0; finding->status == STATUS_SLOW && i < finding->row_count; i++)
        if (finding->rows[i]->verdict.status == STATUS_SLOW)
            add_symptom(regression, finding->rows[i]);
}

static void add_symptoms(Regression *regression, const Selection *selection, Gate gate) {
    const Shift *shift = &selection->findings.shift;
    if (gate.finding && shift->confirmed && shift->status == STATUS_SLOW)
        gate.statuses |= 1U << STATUS_SLOW;
    for (size_t i = 0; i < selection->visible.count; i++)
        if (status_set_has(gate.statuses, selection->visible.items[i].row->verdict.status))
            add_symptom(regression, selection->visible.items[i].row);
    for (size_t i = 0; gate.finding && i < selection->findings.list.count; i++)
        add_finding(regression, &selection->findings.list.items[i]);
}

bool regression_find(Regression *regression, const Options *options,
                     const char *const roots[SIDE_COUNT], Error *error) {
    Look look;
    if (!look_open(&look, options, roots, error))
        return false;
    regression->has_view = look.selection.visible.count;
    add_symptoms(regression, &look.selection, look.gate);
    look_close(&look);
    return true;
}

void regression_release(Regression *regression) {
    map_release(&regression->symptoms);
    arena_release(&regression->arena);
    *regression = (Regression){0};
}

bool regression_is_faint(const Regression *regression) {
    return regression->margin > regression->size / 2;
}

// How much of the symptom the row has, from 0 to 1; NAN if it lacks a time to tell by.
static double part_of(const Symptom *symptom, const Row *row) {
    if (!status_is_change(symptom->status))
        return row->verdict.status == symptom->status;
    double part = log1p(row->verdict.diff) / symptom->size;
    return isnan(part) ? part : fmax(0, fmin(part, 1));
}

static void count_shown(const Regression *regression, const Selection *selection,
                        Sighting *sighting) {
    for (size_t i = 0; i < selection->visible.count; i++) {
        const Row *row = selection->visible.items[i].row;
        const Symptom *symptom = map_get(&regression->symptoms, row_identity(row).text);
        if (!symptom || row->verdict.status != symptom->status ||
            !(part_of(symptom, row) >= LEAST_PART))
            continue;
        sighting->row_count++;
        sighting->shown += part_of(symptom, row) * fabs(symptom->size) / regression->size;
    }
}

// Rounds so noisy that the whole change is within their interval do not clear a commit, wherever
// their centre happens to lie.
static double doubt_of(const Symptom *symptom, const Row *row) {
    double reach = margin_of(row) / fabs(symptom->size);
    return part_of(symptom, row) + reach >= 1 ? 1 : part_of(symptom, row);
}

// The rows that the view hides count too. A row that is ADDED at the end is rightly absent before.
static void count_doubts(const Regression *regression, const Comparison *comparison,
                         Sighting *sighting) {
    for (size_t g = 0; g < comparison->groups.count; g++) {
        const Group *group = comparison->groups.items[g];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            const Symptom *symptom = map_get(&regression->symptoms, row_identity(row).text);
            if (!symptom || !status_is_change(symptom->status) || isnan(part_of(symptom, row)))
                continue;
            double share = fabs(symptom->size) / regression->size;
            sighting->missing -= share;
            if (row->verdict.status == STATUS_AMBG)
                sighting->doubtful += doubt_of(symptom, row) * share;
        }
    }
}

bool regression_look_for(const Regression *regression, const Options *options,
                         const char *const roots[SIDE_COUNT], Sighting *sighting, Error *error) {
    Look look;
    if (!look_open(&look, options, roots, error))
        return false;
    *sighting = (Sighting){.missing = regression->changed_size / regression->size,
                           .meets_gate = gate_is_met(&look.gate, &look.selection)};
    count_shown(regression, &look.selection, sighting);
    count_doubts(regression, look.comparison, sighting);
    look_close(&look);
    return true;
}

Opinion sighting_opinion(const Sighting *sighting, bool is_last) {
    if (sighting->row_count && sighting->meets_gate)
        return is_last || sighting->shown >= CONVINCING_SHARE ? OPINION_BAD : OPINION_UNSURE;
    if (sighting->missing >= LEAST_PART)
        return OPINION_BLIND;
    double too_much = is_last ? CONVINCING_SHARE : LEAST_PART;
    return sighting->doubtful >= too_much ? OPINION_UNSURE : OPINION_GOOD;
}
