#include "core/table/tables.h"

#include "core/judge/failure.h"
#include "core/table/columns.h"
#include "core/words/explain.h"
#include "core/words/variant_text.h"

static void axis_cell(Cell *cell) {
    const AxisValue *value = row_value(cell_row(cell), cell->argument);
    buf_add(&cell->text, value ? value->label : "");
}

static void display_cell(Cell *cell) {
    const Display *display = selection_display(cell->selection);
    buf_add(&cell->text, column_cell(&display->columns[cell->argument], cell_row(cell)).text);
}

static void status_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    const char *ambiguous_word = cell->selection->view->compat.ambiguous_word;
    if (!selection_shows_status(cell->selection, row))
        return;
    bool is_renamed = ambiguous_word && row->verdict.status == STATUS_AMBG;
    cell->status = row_reads_failed(row) ? STATUS_SLOW : row->verdict.status;
    if (is_renamed)
        cell->status = STATUS_UNKNOWN;
    buf_add(&cell->text, is_renamed ? ambiguous_word : row_status_word(row));
}

static void occurrence_cell(Cell *cell) {
    buf_printf(&cell->text, "%u", cell_row(cell)->occurrence + 1);
}

static void variant_cell(Cell *cell) {
    Standing standing = standing_of(cell_row(cell));
    size_t variant = cell->argument;
    Label change = standing_change(&standing, variant);
    buf_add(&cell->text, standing_value(&standing, variant).text);
    if (*change.text)
        buf_printf(&cell->text, " (%s)", change.text);
    cell->note = variant_set_has(standing.ties, variant) ? MARK_TIE : NULL;
    cell->weight = variant == standing.best ? WEIGHT_STRONG : WEIGHT_PLAIN;
    if (status_is_change(standing_status(&standing, variant)))
        cell->status = standing_status(&standing, variant);
}

Table rows_table(const Selection *selection, const Row *const *rows, size_t count) {
    Table table = {selection, (const void *)rows, sizeof *rows, .count = count};
    const Group *group = rows[0]->group;
    for (size_t i = 0; i < group->axis_count; i++)
        table_add_column(&table, (Column){group->axes[i].name, COLUMN_OF_NAMES, axis_cell, i});
    if (selection->has_variants) {
        bool has_repeats = false;
        for (size_t i = 0; i < count; i++)
            has_repeats |= rows[i]->occurrence > 0;
        if (has_repeats)
            table_add_column(&table, (Column){"Occurrence", COLUMN_OF_FIGURES, occurrence_cell, 0});
        for (size_t i = 0; i < selection->comparison->variants.count; i++)
            table_add_column(
                &table, (Column){variant_title(selection, i), COLUMN_OF_FIGURES, variant_cell, i});
        return table;
    }
    const Display *display = selection_display(selection);
    for (size_t i = 0; i < selection_column_count(selection); i++)
        table_add_column(&table,
                         (Column){column_header(display->columns[i].header, selection->metric).text,
                                  display->columns[i].is_text ? COLUMN_OF_WORDS : COLUMN_OF_FIGURES,
                                  display_cell, i});
    if (selection_has_statuses(selection))
        table_add_column(&table, (Column){"Status", COLUMN_OF_WORDS, status_cell, 0});
    return table;
}

static void pivot_value_cell(Cell *cell) {
    buf_add(&cell->text, pivot_value(&cell->selection->pivot, cell->item, cell->argument)->label);
}

static void pivot_figure_cell(Cell *cell) {
    buf_add(&cell->text,
            pivot_column_cell(&pivot_columns[cell->argument], cell->selection->metric, cell->item)
                .text);
}

static void variant_pivot_figure_cell(Cell *cell) {
    const PivotCell *of = cell->item;
    buf_add(&cell->text, variant_pivot_cell(cell->selection, of->ranking, cell->argument).text);
}

Table pivot_table(const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    Table table = {selection, pivot->cells.items, sizeof(PivotCell), .count = pivot->cells.count};
    for (size_t i = 0; i < pivot->axis_count; i++)
        table_add_column(&table,
                         (Column){pivot->axes[i].name, COLUMN_OF_NAMES, pivot_value_cell, i});
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT && !selection->has_variants; i++)
        table_add_column(
            &table, (Column){pivot_columns[i].header, COLUMN_OF_FIGURES, pivot_figure_cell, i});
    for (size_t i = 0; selection->has_variants && i < variant_pivot_column_count(selection); i++)
        table_add_column(&table, (Column){variant_pivot_header(selection, i),
                                          i == 1 ? COLUMN_OF_NAMES : COLUMN_OF_FIGURES,
                                          variant_pivot_figure_cell, i});
    return table;
}

static void grid_line_cell(Cell *cell) {
    buf_add(&cell->text, ((const PivotValue *)cell->item)->label);
}

static const PivotCell *tile_of(const Cell *cell) {
    const Pivot *pivot = &cell->selection->pivot;
    size_t line = (size_t)((const PivotValue *)cell->item - pivot->axes[0].values.items);
    return pivot_cell_at(pivot, line, cell->argument);
}

static void change_tile(Cell *cell) {
    const PivotCell *tile = tile_of(cell);
    if (!tile)
        return;
    buf_add(&cell->text, format_change(totals_geomean(&tile->totals) - 1).text);
    Status status = tile->totals.counts[STATUS_SLOW] ? STATUS_SLOW : STATUS_FAST;
    if (tile->totals.counts[status])
        cell->status = status;
}

static void winner_tile(Cell *cell) {
    const PivotCell *tile = tile_of(cell);
    if (!tile || !tile->ranking->rows)
        return;
    buf_add(&cell->text, variant_title(cell->selection, ranking_winner(tile->ranking)));
    if (*ranking_winner_mark(tile->ranking))
        cell->note = ranking_winner_mark(tile->ranking);
}

Table grid_table(const Selection *selection) {
    const PivotAxis *down = &selection->pivot.axes[0], *across = &selection->pivot.axes[1];
    Table table = {selection, down->values.items, sizeof(PivotValue), .count = down->values.count};
    table_add_column(&table, (Column){down->name, COLUMN_OF_NAMES, grid_line_cell, 0});
    for (size_t i = 0; i < across->values.count; i++)
        table_add_column(
            &table,
            selection->has_variants
                ? (Column){across->values.items[i].label, COLUMN_OF_NAMES, winner_tile, i}
                : (Column){across->values.items[i].label, COLUMN_OF_FIGURES, change_tile, i});
    return table;
}

typedef struct {
    size_t rank, variant;
} Rank;

static void rank_cell(Cell *cell) {
    buf_printf(&cell->text, "%zu", ((const Rank *)cell->item)->rank + 1);
}

static void title_cell(Cell *cell) {
    buf_add(&cell->text, variant_title(cell->selection, ((const Rank *)cell->item)->variant));
}

static void ranking_figure_cell(Cell *cell) {
    size_t variant = ((const Rank *)cell->item)->variant;
    buf_add(&cell->text,
            ranking_columns[cell->argument].format(&cell->selection->ranking, variant).text);
}

Table ranking_table(const Selection *selection) {
    Table table = {selection, .item_size = sizeof(Rank), .count = selection->ranking.count};
    Rank *ranks = arena_zeroed(&table.arena, table.count, sizeof *ranks);
    RankOrder order = ranking_order(&selection->ranking);
    for (size_t i = 0; i < table.count; i++)
        ranks[i] = (Rank){i, order.variants[i]};
    table.items = ranks;
    table_add_column(&table, (Column){"Rank", COLUMN_OF_FIGURES, rank_cell, 0});
    table_add_column(&table, (Column){"Variant", COLUMN_OF_NAMES, title_cell, 0});
    for (size_t i = 0; i < RANKING_COLUMN_COUNT; i++)
        table_add_column(
            &table, (Column){ranking_columns[i].header, COLUMN_OF_FIGURES, ranking_figure_cell, i});
    return table;
}
