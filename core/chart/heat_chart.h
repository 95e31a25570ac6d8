// A pivot as a grid of tiles, each with the geometric mean of its rows' changes. Every tile says in
// text what its colour does: the number where that fits, and else one to three signs. Among
// three variants or more, a tile names its winner instead.
#pragma once

#include "core/chart/picture.h"
#include "core/view/selection.h"

// Where the tiles are on a canvas.
typedef struct {
    int left, top; // of the first tile
    int tile_width;
    int header_lines;   // above the tiles
    int lines, columns; // that fit
    bool has_numbers;
} HeatLayout;

// Borrows the selection, which must have a pivot.
typedef struct {
    const Selection *selection;
    int first_line, first_column; // scrolled away
    int line, column;             // of the cursor; -1 for none
} HeatChart;

// A pivot of one axis has one column.
int heat_column_count(const Pivot *pivot);
// For tiles from line `top` down, and a key on the last line.
HeatLayout heat_layout(const Selection *selection, int width, int top, int height);
void heat_chart_draw(const HeatChart *chart, const HeatLayout *layout, Canvas *canvas);
Figure heat_chart_figure(const Selection *selection);
