// Renders a chart as PNG, SVG or PDF, through cairo.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/chart/canvas.h"

// A chart, and the size in cells that suits it. Borrows its data.
typedef struct {
    int width, height;
    void (*draw)(const void *data, Canvas *canvas);
    const void *data;
} Figure;

// In a picture's units. A figure has a margin of two cells at the sides, and a line above and
// below.
enum { CELL_WIDTH = 8, CELL_HEIGHT = 18, MARGIN_X = 2 * CELL_WIDTH, MARGIN_Y = CELL_HEIGHT };
// The most lines that a PNG has pixels for.
enum { PICTURE_MOST_LINES = 1800 };

// Whether the extension is that of a picture.
bool picture_is_named(const char *path);
// The bytes of a file in the format that the path's extension names.
bool picture_render(const Figure *figure, const char *path, bool dark, Buf *out, Error *error);

typedef struct {
    double red, green, blue; // from 0 to 1
} Color;

Color picture_color(Ink ink, bool dark);

// Takes a figure's texts, each with the left end of its baseline in a picture's units.
typedef struct {
    void (*add_text)(Buf *texts, Point at, Ink ink, const char *text);
    Buf *texts;
} Tracing;

// An SVG file of the figure's shapes alone, for a caller that has its own text and colours. It has
// no background, and the red of each colour, out of 255, is the number of an Ink.
bool picture_trace(const Figure *figure, const Tracing *tracing, Buf *out, Error *error);
