// The report for spreadsheets: RFC 4180, in base units, with a column for each axis.
#include "core/base/text.h"
#include "core/report/report.h"
#include "core/session/history.h"
#include "core/table/mode.h"
#include "core/words/explain.h"
#include "core/words/variant_text.h"

#include <limits.h>

// A leading apostrophe keeps a spreadsheet from running the text as a formula.
static void write_text(Buf *out, const char *text) {
    double number;
    const char *first = text + strspn(text, " ");
    bool is_formula =
        *first && strchr("=+-@", *first) && !(parse_real(text, &number) && isfinite(number));
    bool is_quoted = strpbrk(text, ",;\"") != NULL;
    buf_add(out, is_quoted ? "\"" : "");
    buf_add(out, is_formula ? "'" : "");
    for (; *text; text++)
        buf_add_repeated(out, *text, *text == '"' ? 2 : 1);
    buf_add(out, is_quoted ? "\"" : "");
}

static void write_table(const Table *table, Buf *out) {
    const Column *columns = table->columns.items;
    for (size_t i = 0; i < table->columns.count; i++) {
        buf_add(out, i ? "," : "");
        write_text(out, columns[i].header);
    }
    buf_add(out, "\r\n");
    Cell cell = {0};
    for (size_t line = 0; line < table->count; line++) {
        for (size_t i = 0; i < table->columns.count; i++) {
            if (i)
                buf_add_char(out, ',');
            const char *text = table_cell(table, line, i, INT_MAX, &cell);
            (columns[i].kind == COLUMN_OF_FIGURES ? buf_add : write_text)(out, text);
        }
        buf_add(out, "\r\n");
    }
    buf_release(&cell.text);
}

// Its header is `first` and `second` joined by an underscore, if there is a `first`.
static void add_column(Table *table, const char *first, const char *second, ColumnKind kind,
                       void (*fill)(Cell *), size_t argument) {
    char *header = string_printf("%s%s%s", first ? first : "", first ? "_" : "", second);
    table_add_column(table, (Column){header, kind, fill, .argument = argument});
    free(header);
}

static void add_text(Cell *cell, const char *text) {
    buf_add(&cell->text, text ? text : "");
}

static void add_number(Cell *cell, double value) {
    if (isfinite(value))
        cell_add(cell, format_exact(value));
}

static void add_variant(Cell *cell, size_t variant) {
    if (variant != NO_VARIANT)
        add_text(cell, variant_title(cell->selection, variant));
}

// Defines a column's function. `value` is an expression of the `cell`, and of the column's argument
// `i`, which is a side, a variant, a status or a run.
#define CELL(name, add, value)                             \
    static void name(Cell *cell) {                         \
        __attribute__((unused)) size_t i = cell->argument; \
        add(cell, value);                                  \
    }

CELL(file_cell, add_text, cell_row(cell)->group->file)
CELL(benchmark_cell, add_text, cell_row(cell)->group->name)
CELL(occurrence_cell, add_number, cell_row(cell)->occurrence)
CELL(status_cell, add_text, status_word(cell_row(cell)->verdict.status))
CELL(accepted_cell, add_text,
     row_acceptance(cell_row(cell)) ? row_acceptance(cell_row(cell))->reason : NULL)
CELL(reason_cell, add_text, reason_info(cell_row(cell)->verdict.reason)->code)
CELL(diff_cell, add_number, cell_row(cell)->verdict.diff)
CELL(center_cell, add_number, cell_row(cell)->verdict.sides[i].interval.center)
CELL(low_cell, add_number, cell_row(cell)->verdict.sides[i].interval.low)
CELL(high_cell, add_number, cell_row(cell)->verdict.sides[i].interval.high)
CELL(noise_cell, add_number, cell_row(cell)->verdict.sides[i].noise)
CELL(samples_cell, add_number, row_sample_count(cell_row(cell), (Side)i))
CELL(metric_cell, add_text, row_metric_name(cell_row(cell)))
CELL(change_cell, add_number, cell_row(cell)->judgement.change.center)
CELL(change_low_cell, add_number, cell_row(cell)->judgement.change.low)
CELL(change_high_cell, add_number, cell_row(cell)->judgement.change.high)
CELL(runs_cell, add_number, report_run_count(cell_row(cell), (Side)i))
CELL(overall_cell, add_number, timeline_overall(cell_row(cell)->timeline))

static void device_cell(Cell *cell) {
    const State *state = cell_row(cell)->states[cell->argument];
    if (state && state->device != NO_DEVICE)
        add_number(cell, state->device);
}

// The argument is the column's own index, and its short header the axis's name.
static void axis_cell(Cell *cell) {
    const char *name = cell->table->columns.items[cell->argument].short_header;
    const Row *row = cell_row(cell);
    for (size_t i = 0; i < row->group->axis_count; i++) {
        if (text_equal(row->group->axes[i].name, name) && row_value(row, i)) {
            add_text(cell, row_value(row, i)->text);
            return;
        }
    }
}

static void warnings_cell(Cell *cell) {
    Strings notes = {0};
    explain_caveats(cell_row(cell), &notes);
    for (size_t i = 0; i < notes.count; i++) {
        buf_separate(&cell->text, "; ");
        buf_add(&cell->text, notes.items[i]);
    }
    strings_release(&notes);
}

static void sidecar_cell(Cell *cell) {
    char *path = report_sidecar_path(cell_row(cell), (Side)(cell->argument % SIDE_COUNT),
                                     (SampleKind)(cell->argument / SIDE_COUNT));
    add_text(cell, path);
    free(path);
}

static const char *const side_keys[SIDE_COUNT] = {"ref", "cmp"};

static void add_pair_columns(Table *table) {
    add_column(table, NULL, "status", COLUMN_OF_WORDS, status_cell, 0);
    add_column(table, NULL, "reason", COLUMN_OF_WORDS, reason_cell, 0);
    add_column(table, NULL, "diff", COLUMN_OF_FIGURES, diff_cell, 0);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        add_column(table, side_keys[side], "center", COLUMN_OF_FIGURES, center_cell, side);
        add_column(table, side_keys[side], "low", COLUMN_OF_FIGURES, low_cell, side);
        add_column(table, side_keys[side], "high", COLUMN_OF_FIGURES, high_cell, side);
        add_column(table, side_keys[side], "noise", COLUMN_OF_FIGURES, noise_cell, side);
        add_column(table, side_keys[side], "samples", COLUMN_OF_FIGURES, samples_cell, side);
    }
    add_column(table, NULL, "metric", COLUMN_OF_NAMES, metric_cell, 0);
    add_column(table, NULL, "warnings", COLUMN_OF_NAMES, warnings_cell, 0);
    add_column(table, "change", "estimate", COLUMN_OF_FIGURES, change_cell, 0);
    add_column(table, "change", "low", COLUMN_OF_FIGURES, change_low_cell, 0);
    add_column(table, "change", "high", COLUMN_OF_FIGURES, change_high_cell, 0);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        add_column(table, side_keys[side], "runs", COLUMN_OF_FIGURES, runs_cell, side);
        for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
            add_column(table, side_keys[side], kind == SAMPLE_TIMES ? "times_file" : "clocks_file",
                       COLUMN_OF_NAMES, sidecar_cell, kind * SIDE_COUNT + side);
    }
}

// The first level, or with an argument the latest.
static void level_cell(Cell *cell) {
    const TimeSeries *series = &cell_row(cell)->timeline->series;
    if (series->level_count)
        add_number(cell, exp(series->levels[cell->argument ? series->level_count - 1 : 0].mean));
}

static void change_points_cell(Cell *cell) {
    const TimeSeries *series = &cell_row(cell)->timeline->series;
    for (size_t i = 1; i < series->level_count; i++)
        buf_printf(&cell->text, "%s%u", i > 1 ? " " : "", series->levels[i].start + 1);
}

static void run_cell(Cell *cell) {
    const TimeSeries *series = &cell_row(cell)->timeline->series;
    if (cell->argument < series->count && !isnan(series_value(series, cell->argument)))
        buf_printf(&cell->text, "%.6g", exp((double)series_value(series, cell->argument)));
}

static void add_history_columns(Table *table) {
    const Comparison *comparison = table->selection->comparison;
    add_pair_columns(table);
    add_column(table, NULL, "overall", COLUMN_OF_FIGURES, overall_cell, 0);
    add_column(table, "first", "level", COLUMN_OF_FIGURES, level_cell, false);
    add_column(table, "latest", "level", COLUMN_OF_FIGURES, level_cell, true);
    add_column(table, NULL, "change_points", COLUMN_OF_FIGURES, change_points_cell, 0);
    for (size_t run = 0; run < history_run_count(comparison); run++) {
        char *name =
            string_printf("run %zu: %s", run + 1, comparison->inputs->sources.items[run].name);
        add_column(table, NULL, name, COLUMN_OF_FIGURES, run_cell, run);
        free(name);
    }
}

CELL(best_variant_cell, add_variant, standing_best(cell_standing(cell)))
CELL(variant_center_cell, add_number, standing_center(cell_standing(cell), i))
CELL(variant_diff_cell, add_number, standing_diff(cell_standing(cell), i))
CELL(tie_cell, add_number, standing_is_tie(cell_standing(cell), i))

static void variant_status_cell(Cell *cell) {
    Status status = standing_status(cell_standing(cell), cell->argument);
    add_text(cell, status == STATUS_COUNT ? NULL : status_word(status));
}

static void add_variant_columns(Table *table) {
    add_column(table, NULL, "metric", COLUMN_OF_NAMES, metric_cell, 0);
    add_column(table, NULL, "best", COLUMN_OF_NAMES, best_variant_cell, 0);
    for (size_t i = 0; i < table->selection->comparison->variants.count; i++) {
        const char *title = variant_title(table->selection, i);
        add_column(table, title, "center", COLUMN_OF_FIGURES, variant_center_cell, i);
        add_column(table, title, "diff", COLUMN_OF_FIGURES, variant_diff_cell, i);
        add_column(table, title, "status", COLUMN_OF_WORDS, variant_status_cell, i);
        add_column(table, title, "tie", COLUMN_OF_FIGURES, tie_cell, i);
    }
}

CELL(rows_cell, add_number, (double)totals_rows(&cell_pivot(cell)->totals))
CELL(geomean_cell, add_number, totals_geomean(&cell_pivot(cell)->totals))
CELL(best_cell, add_number, cell_pivot(cell)->best ? cell_pivot(cell)->best->verdict.diff : NAN)
CELL(worst_cell, add_number, cell_pivot(cell)->worst ? cell_pivot(cell)->worst->verdict.diff : NAN)
CELL(count_cell, add_number, (double)cell_pivot(cell)->totals.counts[i])
CELL(winner_cell, add_variant, ranking_winner(cell_pivot(cell)->ranking))
CELL(wins_cell, add_number, ranking_score(cell_pivot(cell)->ranking, i).wins)

static void ratio_cell(Cell *cell) {
    Score score = ranking_score(cell_pivot(cell)->ranking, cell->argument);
    add_number(cell, ranking_ratio(cell_pivot(cell)->ranking, &score));
}

static void pivot_value_cell(Cell *cell) {
    const PivotValue *value = pivot_value(&cell->selection->pivot, cell->item, cell->argument);
    if (value->kind != PIVOT_NONE)
        add_text(cell, value->value ? value->value->text : value->label);
}

static void add_pair_pivot_columns(Table *table) {
    add_column(table, NULL, "geomean", COLUMN_OF_FIGURES, geomean_cell, 0);
    add_column(table, NULL, "best", COLUMN_OF_FIGURES, best_cell, 0);
    add_column(table, NULL, "worst", COLUMN_OF_FIGURES, worst_cell, 0);
    for (Status status = 0; status < STATUS_COUNT; status++)
        add_column(table, NULL, status_key(status), COLUMN_OF_FIGURES, count_cell, status);
}

static void add_variant_pivot_columns(Table *table) {
    add_column(table, NULL, "winner", COLUMN_OF_NAMES, winner_cell, 0);
    for (size_t i = 0; i < table->selection->comparison->variants.count; i++) {
        const char *title = variant_title(table->selection, i);
        add_column(table, title, "geomean", COLUMN_OF_FIGURES, ratio_cell, i);
        add_column(table, title, "wins", COLUMN_OF_FIGURES, wins_cell, i);
    }
}

static const struct {
    void (*add_row_columns)(Table *table), (*add_pivot_columns)(Table *table);
} modes[MODE_COUNT] = {
    [MODE_LONE] = {add_pair_columns, add_pair_pivot_columns},
    [MODE_PAIR] = {add_pair_columns, add_pair_pivot_columns},
    [MODE_VARIANTS] = {add_variant_columns, add_variant_pivot_columns},
    [MODE_HISTORY] = {add_history_columns, add_pair_pivot_columns},
};

static Table csv_pivot(const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    Table table = {selection, pivot->cells.items, sizeof(PivotCell), .count = pivot->cells.count};
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        add_column(&table, NULL, pivot->axes[axis].name, COLUMN_OF_NAMES, pivot_value_cell, axis);
    add_column(&table, NULL, "rows", COLUMN_OF_FIGURES, rows_cell, 0);
    modes[mode_of(selection)->kind].add_pivot_columns(&table);
    return table;
}

static void add_axes(Table *table) {
    const Selection *selection = table->selection;
    Map seen = {0};
    for (size_t s = 0; s < selection->sections.count; s++) {
        const Section *section = &selection->sections.items[s];
        for (size_t i = 0; section->shown && i < section->group->axis_count; i++)
            if (map_claim(&seen, section->group->axes[i].name))
                add_column(table, NULL, section->group->axes[i].name, COLUMN_OF_NAMES, axis_cell,
                           table->columns.count);
    }
    map_release(&seen);
}

// An axis called "status" must not hide the column of that name.
static void rename_clashing_axes(Table *table) {
    Map taken = {0};
    for (Column *column = table->columns.items; column < vec_end(&table->columns); column++)
        if (column->fill != axis_cell)
            map_claim(&taken, column->header);
    for (Column *column = table->columns.items; column < vec_end(&table->columns); column++)
        if (column->fill == axis_cell && !map_claim(&taken, column->header))
            column->header = arena_take(&table->arena, string_printf("axis:%s", column->header));
    map_release(&taken);
}

static Table csv_rows(const Selection *selection) {
    Table table = {selection, selection->visible.items, sizeof(VisibleRow),
                   .count = selection->visible.count};
    add_column(&table, NULL, "file", COLUMN_OF_NAMES, file_cell, 0);
    add_column(&table, NULL, "benchmark", COLUMN_OF_NAMES, benchmark_cell, 0);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        add_column(&table, side_keys[side], "device", COLUMN_OF_FIGURES, device_cell, side);
    add_axes(&table);
    add_column(&table, NULL, "occurrence", COLUMN_OF_FIGURES, occurrence_cell, 0);
    modes[mode_of(selection)->kind].add_row_columns(&table);
    if (selection->rows->cover.entries.count)
        add_column(&table, NULL, "accepted", COLUMN_OF_NAMES, accepted_cell, 0);
    table_add_labels(&table, "state_label"); // "label" would rename the column of such an axis
    rename_clashing_axes(&table);
    return table;
}

void report_csv(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    Table table = selection->view->grouping.kind ? csv_pivot(selection) : csv_rows(selection);
    write_table(&table, out);
    table_release(&table);
}
