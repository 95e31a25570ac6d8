// Charts in block and line glyphs, on an area of the screen.
#pragma once

#include "ui/grid.h"

typedef struct {
    Canvas canvas;
    Area area;
} CellCanvas;

CellCanvas cell_canvas(Area area);

// A bar across the line, filled to this share in halves of a cell.
void put_gauge(Area line, double share, Style style);
