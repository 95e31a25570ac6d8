// A mode is what is being looked at: one result, a pair, three or more variants, or a history.
// What differs in how they are presented is a member here. Static data.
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
    const char *highlights_heading;
} ViewMode;

extern const ViewMode lone_view_mode, pair_view_mode, variants_view_mode, history_view_mode;

static inline const ViewMode *mode_of(const Selection *selection) {
    if (selection->has_variants)
        return &variants_view_mode;
    if (selection->is_history)
        return &history_view_mode;
    return selection->is_browsing ? &lone_view_mode : &pair_view_mode;
}
