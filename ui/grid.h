// A screenful of characters in memory. Every screen draws on one of these, and only terminal.c
// knows how it gets to a terminal. All zeros is an empty grid; it owns its cells.
#pragma once

#include "core/chart/canvas.h"

// An Ink, with any of the flags.
typedef unsigned Style;
enum { INK_MASK = 0xff, BOLD = 0x100, REVERSE = 0x200, UNDERLINE = 0x400 };

typedef struct {
    uint32_t character; // 0 in the right half of a wide one
    uint32_t combining; // or 0
    Style style;
} GridCell;

typedef struct {
    int width, height;
    GridCell *cells;
    int cursor_x, cursor_y; // where text is being typed; -1 if nowhere
} Grid;

// A part of a grid. Drawing is relative to its corner, and clipped to it.
typedef struct {
    Grid *grid;
    int x, y, width, height;
} Area;

// Resizes and blanks the grid, and returns all of it.
Area grid_reset(Grid *grid, int width, int height);
void grid_release(Grid *grid);

// The part of the area that the rectangle covers.
Area area_part(Area area, int x, int y, int width, int height);
Area area_line(Area area, int y);
// Without a column on either side.
Area area_inset(Area area);
// Each takes a strip off the area, as much as it has, and returns the strip.
Area area_cut_top(Area *area, int lines);
Area area_cut_bottom(Area *area, int lines);
Area area_cut_left(Area *area, int columns);
Area area_cut_right(Area *area, int columns);
bool area_contains(Area area, int grid_x, int grid_y);

// 0 outside the area.
uint32_t area_get(Area area, int x, int y);
void area_put(Area area, int x, int y, uint32_t character, Style style);
void area_fill(Area area, uint32_t character, Style style);
// The cursor's line: reversed as a whole, which shows on any background and without colour.
void area_highlight(Area area);

// Writes at the left of the area's first line, and cuts what it wrote off the area, so that calls
// follow one another. Text that does not fit ends in an ellipsis.
void put_text(Area *line, Style style, const char *text);
PRINTF_LIKE(3) void put_format(Area *line, Style style, const char *format, ...);
// The same from the right.
void put_right(Area *line, Style style, const char *text);
// Fills the line. A name that does not fit loses its middle.
void put_name(Area line, Style style, const char *text);
// Cuts a line off the top, and draws on it a rule with a title. Returns the line between its
// ends, for a note at the right.
Area put_heading(Area *area, const char *title);
// Wraps at spaces, and cuts the lines that it used off the area.
void put_paragraph(Area *area, Style style, const char *text);
// The lines that put_paragraph would use.
int paragraph_height(const char *text, int width);
// A bar across the line, filled to this share in halves of a cell.
void put_gauge(Area line, double share, Style style);

// Draws charts on an area, in block and line glyphs.
typedef struct {
    Canvas canvas;
    Area area;
} CellCanvas;

CellCanvas cell_canvas(Area area);
