// A mode is what is being looked at: one result, a pair, three or more variants, or a history.
// What differs in how they are presented is a member of ViewMode, which is static data.
#pragma once

#include "core/table/table.h"
#include "core/words/highlight.h"

// An index for the tables of what only one renderer needs.
typedef enum { MODE_LONE, MODE_PAIR, MODE_VARIANTS, MODE_HISTORY, MODE_COUNT } ModeKind;

typedef struct {
    ModeKind kind;
    // Each adds the columns that follow the names: to a table of rows, and to one of PivotCells.
    void (*add_figures)(Table *table);
    void (*add_pivot_figures)(Table *table);
    // Fills a cell of a grid from the PivotCell that has its rows.
    void (*fill_tile)(Cell *cell, const PivotCell *tile);
    ColumnKind tile_kind;
    bool (*add_highlights)(Highlights *highlights); // one of those in highlight.h
} ViewMode;

extern const ViewMode lone_view_mode, pair_view_mode, variants_view_mode, history_view_mode;

static inline const ViewMode *mode_of(const Selection *selection) {
    if (selection->has_variants)
        return &variants_view_mode;
    if (selection->is_history)
        return &history_view_mode;
    return selection->is_browsing ? &lone_view_mode : &pair_view_mode;
}

// The tables of a selection, in any mode. The caller releases each with table_release.

// Some rows of one group, of which there must be one: the axes, and then the mode's figures.
Table rows_table(const Selection *selection, const Row *const *rows, size_t count);
// For a table of rows: adds a column of their labels, if any of them has one.
void table_add_labels(Table *table, const char *header);
// A line for each cell of the selection's pivot.
Table pivot_table(const Selection *selection, bool is_on_screen);
// The pivot of two axes as a grid: a line for each value of the first.
Table grid_table(const Selection *selection);
// Some of the ranking's order, which it borrows.
Table ranking_table(const Selection *selection, const Score *const *scores, size_t count);
