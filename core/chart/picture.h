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

// The most lines that a PNG has pixels for.
enum { PICTURE_MOST_LINES = 1800 };

// Whether the extension is that of a picture.
bool picture_is_named(const char *path);
// The bytes of a file in the format that the path's extension names.
bool picture_render(const Figure *figure, const char *path, bool dark, Buf *out, Error *error);
