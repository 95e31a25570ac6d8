// The mode of three or more variants, whose tables have a column for each that is shown.
#include "core/base/text.h"
#include "core/table/mode.h"
#include "core/words/variant_text.h"

enum {
    WIDEST_TITLE = 14,
    WIDEST_IN_SEARCH = 19,
    WHOLE_TITLE = 60,
    CHANGE_WIDTH = 7,
    VALUE_WIDTH = 10
};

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
    cell->note = standing_is_tie(standing, variant) ? MARK_TIE : NULL;
    if (variant == standing_best(standing) && standing_is_contested(standing))
        cell->weight = WEIGHT_STRONG;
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
    if (isnan(standing_center(standing, variant)))
        cell->weight = WEIGHT_WARNING;
    else if (status_is_change(standing_status(standing, variant)))
        cell->status = standing_status(standing, variant);
    if (*cell->note)
        cell->weight = WEIGHT_STRONG;
}

static void add_variant_column(Table *table, size_t variant, void (*fill)(Cell *), int width) {
    Buf title = {0};
    variant_title_within(
        table->selection, variant,
        selection_hides_variants(table->selection) ? WIDEST_IN_SEARCH : WIDEST_TITLE, &title);
    table_add_column(table, (Column){variant_title(table->selection, variant), COLUMN_OF_FIGURES,
                                     fill, variant, buf_text(&title), KEEP_IN_TURN,
                                     .width = max_int(width, text_width(buf_text(&title)))});
    buf_release(&title);
}

static void best_cell(Cell *cell) {
    if (cell_standing(cell)->best)
        variant_title_within(cell->selection, standing_best(cell_standing(cell)), cell->room,
                             &cell->text);
}

static void add_figures(Table *table) {
    const Selection *selection = table->selection;
    bool has_repeats = false; // a screen shows them among the names
    for (size_t i = 0; i < table->count && !table->is_on_screen; i++)
        has_repeats |= ((const Row *const *)table->items)[i]->occurrence > 0;
    if (has_repeats)
        table_add_column(table, (Column){"Occurrence", COLUMN_OF_FIGURES, .fill = occurrence_cell});
    if (selection_hides_variants(selection))
        table_add_column(table,
                         (Column){"Best", COLUMN_OF_NAMES, best_cell, .name_width = WIDEST_TITLE});
    for (size_t slot = 0; slot < selection->shown_count; slot++) {
        size_t variant = selection->shown[slot];
        bool has_values =
            variant == comparison_variant(selection->comparison, REF) || shows_values(selection);
        add_variant_column(table, variant, table->is_on_screen ? screen_cell : report_cell,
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

static void add_change_from_baseline(Cell *cell, const Ranking *ranking, const Score *score) {
    if (score->variant == ranking->baseline)
        buf_add(&cell->text, "baseline");
    else
        cell_add(cell, format_change(ranking_ratio(ranking, score) - 1));
}

static void geomean_cell(Cell *cell) {
    Score score = ranking_score(cell_pivot(cell)->ranking, cell->argument);
    add_change_from_baseline(cell, cell_pivot(cell)->ranking, &score);
}

static void add_pivot_figures(Table *table) {
    table_add_column(table, (Column){"Rows", COLUMN_OF_FIGURES, .fill = rows_cell});
    table_add_column(
        table, (Column){"Best", COLUMN_OF_NAMES, winner_cell, .name_width = WIDEST_TITLE + 1});
    for (size_t slot = 0; slot < table->selection->shown_count; slot++)
        add_variant_column(table, table->selection->shown[slot], geomean_cell, 0);
}

static void fill_tile(Cell *cell, const PivotCell *tile) {
    if (!tile->ranking->rows)
        return;
    buf_add(&cell->text, variant_title(cell->selection, tile_variant(tile)));
    if (*tile_mark(tile))
        cell->note = tile_mark(tile);
}

const ViewMode variants_view_mode = {MODE_VARIANTS, add_figures,     add_pivot_figures,
                                     fill_tile,     COLUMN_OF_NAMES, highlights_add_rule};

// The ranking.

// Also makes the leaders stand out on a screen.
static const Score *score_of(Cell *cell) {
    const Score *score = *(const Score *const *)cell->item;
    if (cell->table->is_on_screen && score->rank == 1)
        cell->weight = WEIGHT_STRONG;
    return score;
}

static void rank_cell(Cell *cell) {
    buf_printf(&cell->text, "%u", score_of(cell)->rank);
}

static void title_cell(Cell *cell) {
    variant_title_within(cell->selection, score_of(cell)->variant, cell->room, &cell->text);
}

static void to_best_cell(Cell *cell) {
    cell_add(cell, format_change(ranking_to_best(&cell->selection->ranking, score_of(cell)) - 1));
}

static void worst_cell(Cell *cell) {
    cell_add(cell,
             format_change(ranking_worst_to_best(&cell->selection->ranking, score_of(cell)) - 1));
}

static void to_baseline_cell(Cell *cell) {
    add_change_from_baseline(cell, &cell->selection->ranking, score_of(cell));
}

static void coverage_cell(Cell *cell) {
    buf_printf(&cell->text, "%u/%zu", score_of(cell)->rows, cell->selection->ranking.rows);
}

static void wins_cell(Cell *cell) {
    buf_printf(&cell->text, "%u", score_of(cell)->wins);
}

static void ties_cell(Cell *cell) {
    buf_printf(&cell->text, "%u", score_of(cell)->ties);
}

Table ranking_table(const Selection *selection, const Score *const *scores, size_t count) {
    const Column columns[] = {
        {"Rank", COLUMN_OF_FIGURES, rank_cell, .short_header = "", .width = 2},
        {"Variant", COLUMN_OF_NAMES, title_cell, .short_header = "Ranking",
         .name_width = WHOLE_TITLE},
        {"vs best", COLUMN_OF_FIGURES, to_best_cell, .width = 7},
        {"Rows", COLUMN_OF_FIGURES, coverage_cell, .width = 4},
        {"Wins", COLUMN_OF_FIGURES, wins_cell, .keep = KEEP_USEFUL, 4},
        {"Ties", COLUMN_OF_FIGURES, ties_cell, .keep = KEEP_EXTRA, 4},
        {"Worst", COLUMN_OF_FIGURES, worst_cell, .keep = KEEP_EXTRA, 7},
        {"vs baseline", COLUMN_OF_FIGURES, to_baseline_cell, .keep = KEEP_SPARE},
    };
    Table table = {selection, (const void *)scores, sizeof *scores, .count = count};
    table_add_columns(&table, columns, COUNT_OF(columns) - !selection->ranking.common);
    return table;
}
