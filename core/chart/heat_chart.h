// A pivot as a grid of tiles, each with the geometric mean of its rows' changes. Every tile says in
// text what its colour does: the number where that fits, and else one to three signs. Among
// three variants or more, a tile names the one that the dispatch rule gives instead.
#pragma once

#include "core/chart/picture.h"
#include "core/view/selection.h"

// The most exact text that fits a tile: "++", "+12.1" or "+12.1%".
typedef enum { TILE_SIGNS, TILE_NUMBER, TILE_CHANGE } TileText;

// Where the tiles are on a canvas.
typedef struct {
    int left, top;               // of the first tile
    int tile_width, tile_height; // with the gaps after a tile
    int gap_width, gap_height;
    int lines, columns; // of tiles, that are shown
    int header_lines;   // 2 if the columns' labels are staggered; else 1
    bool has_axis_name; // that of the columns, above their labels
    int key_line;
    TileText text;
} HeatLayout;

// Borrows everything. The selection must have a pivot.
typedef struct {
    const Selection *selection;
    const HeatLayout *layout;
    Canvas *canvas;
    int first_line, first_column; // scrolled away
    int line, column;             // of the cursor; -1 for none
} HeatChart;

// A pivot of one axis has one column.
int heat_column_count(const Pivot *pivot);
// Stretches the tiles over the width, and from line `top` to line `height`, less a line for the
// key.
HeatLayout heat_layout(const Selection *selection, int width, int top, int height);
void heat_chart_draw(const HeatChart *chart);
// The least width of a figure whose tiles have their whole texts.
int heat_chart_width(const Selection *selection);
Figure heat_chart_figure(const Selection *selection);
// "sort: change in time, by T and Elements".
void heat_chart_title(const Selection *selection, Buf *out);
