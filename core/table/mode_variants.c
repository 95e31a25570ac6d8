// The mode of three or more variants, whose tables have a column for each.
#include "core/base/text.h"
#include "core/table/mode.h"
#include "core/words/variant_text.h"

enum { WIDEST_TITLE = 14, CHANGE_WIDTH = 7, VALUE_WIDTH = 10 };

static void occurrence_cell(Cell *cell) {
    buf_printf(&cell->text, "%u", cell_row(cell)->occurrence + 1);
}

static void report_cell(Cell *cell) {
    const Standing *standing = cell_standing(cell);
    size_t variant = cell->argument;
    Label change = standing_change(standing, variant);
    cell_add(cell, standing_value(standing, variant));
    if (*change.text)
        buf_printf(&cell->text, " (%s)", change.text);
    cell->note = variant_set_has(standing->ties, variant) ? MARK_TIE : NULL;
    cell->weight = variant == standing->best ? WEIGHT_STRONG : WEIGHT_PLAIN;
    if (status_is_change(standing_status(standing, variant)))
        cell->status = standing_status(standing, variant);
}

// A screen has room for the changes or the values. Any display but the default shows the values.
static bool shows_values(const Selection *selection) {
    return selection->view->display != DISPLAY_CLASSIC;
}

static void screen_cell(Cell *cell) {
    const Standing *standing = cell_standing(cell);
    size_t variant = cell->argument;
    Label change = standing_change(standing, variant);
    cell_add(cell, shows_values(cell->selection) || !*change.text
                       ? standing_value(standing, variant)
                       : change);
    cell->note = standing_mark(standing, variant);
    if (isnan(standing->centers[variant]))
        cell->weight = WEIGHT_WARNING;
    else if (status_is_change(standing_status(standing, variant)))
        cell->status = standing_status(standing, variant);
    if (variant_set_has(standing_leaders(standing), variant))
        cell->weight = WEIGHT_STRONG;
}

static void add_variant_column(Table *table, size_t variant, void (*fill)(Cell *), int width) {
    Buf title = {0};
    variant_title_within(table->selection, variant, WIDEST_TITLE, &title);
    table_add_column(table, (Column){variant_title(table->selection, variant), COLUMN_OF_FIGURES,
                                     fill, variant, buf_text(&title), KEEP_IN_TURN,
                                     .width = max_int(width, text_width(buf_text(&title)))});
    buf_release(&title);
}

static void add_figures(Table *table) {
    const Comparison *comparison = table->selection->comparison;
    bool has_repeats = false; // a screen shows them among the names
    for (size_t i = 0; i < table->count && !table->is_on_screen; i++)
        has_repeats |= ((const Row *const *)table->items)[i]->occurrence > 0;
    if (has_repeats)
        table_add_column(table, (Column){"Occurrence", COLUMN_OF_FIGURES, .fill = occurrence_cell});
    for (size_t i = 0; i < comparison->variants.count; i++) {
        bool has_values =
            i == comparison_variant(comparison, REF) || shows_values(table->selection);
        add_variant_column(table, i, table->is_on_screen ? screen_cell : report_cell,
                           has_values ? VALUE_WIDTH : CHANGE_WIDTH);
    }
}

static void rows_cell(Cell *cell) {
    buf_printf(&cell->text, "%zu", cell_pivot(cell)->ranking->rows);
}

static void winner_cell(Cell *cell) {
    const Ranking *ranking = cell_pivot(cell)->ranking;
    if (ranking->rows)
        variant_title_within(cell->selection, ranking_winner(ranking), WIDEST_TITLE, &cell->text);
    buf_add(&cell->text, ranking->rows ? ranking_winner_mark(ranking) : "n/a");
}

static void geomean_cell(Cell *cell) {
    const Ranking *ranking = cell_pivot(cell)->ranking;
    if (cell->argument == ranking->baseline)
        buf_add(&cell->text, "baseline");
    else
        cell_add(cell,
                 format_change(ranking_ratio(ranking, cell->argument, ranking->baseline) - 1));
}

static void add_pivot_figures(Table *table) {
    table_add_column(table, (Column){"Rows", COLUMN_OF_FIGURES, .fill = rows_cell});
    table_add_column(
        table, (Column){"Best", COLUMN_OF_NAMES, winner_cell, .name_width = WIDEST_TITLE + 1});
    for (size_t i = 0; i < table->selection->comparison->variants.count; i++)
        add_variant_column(table, i, geomean_cell, 0);
}

static void fill_tile(Cell *cell, const PivotCell *tile) {
    if (!tile->ranking->rows)
        return;
    buf_add(&cell->text, variant_title(cell->selection, ranking_winner(tile->ranking)));
    if (*ranking_winner_mark(tile->ranking))
        cell->note = ranking_winner_mark(tile->ranking);
}

const ViewMode variants_view_mode = {MODE_VARIANTS, add_figures,     add_pivot_figures,
                                     fill_tile,     COLUMN_OF_NAMES, highlights_add_wins};
