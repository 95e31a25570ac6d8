// What a chart draws on. Coordinates are in character cells from the top left, and may be
// fractional: a canvas rounds them to what it can show.
#pragma once

#include "core/judge/verdict.h"

enum { HEAT_LEVELS = 3 };

// Colours by their meaning.
typedef enum {
    INK_PLAIN,
    INK_DIM,
    INK_ACCENT,
    INK_REF,
    INK_CMP,
    INK_SLOW,
    INK_FAST,
    INK_SAME,
    INK_WARN,
    INK_HEAT, // from the best to the worst: the colour of a tile, and of the text that stands on it
    INK_SERIES = INK_HEAT + 2 * HEAT_LEVELS + 1, // and up, for the lines of a chart
} Ink;

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

typedef enum { MARK_TICK, MARK_LOW, MARK_HIGH, MARK_CENTER } Mark;

typedef enum { STROKE_SOLID, STROKE_DASHED, STROKE_FAINT } Stroke;

typedef struct {
    double x, y;
} Point;

// Embed this as the first member of an implementation.
typedef struct Canvas {
    int width, height;
    void (*text)(struct Canvas *canvas, double x, double line, Align align, Ink ink,
                 const char *text);
    // Rises from the bottom edge of `line`. Any height above 0 is visible.
    void (*bar)(struct Canvas *canvas, double left, double right, int line, double height, Ink ink);
    // These three run through the middle of the line; a beam is as thick as text.
    void (*beam)(struct Canvas *canvas, double left, double right, int line, Ink ink);
    void (*rule)(struct Canvas *canvas, double left, double right, int line, Ink ink);
    void (*mark)(struct Canvas *canvas, double x, int line, Mark mark, Ink ink);
    void (*line)(struct Canvas *canvas, Point from, Point to, Stroke stroke, Ink ink);
    // A pale quadrilateral with vertical sides. Its corners run clockwise from the top left.
    void (*band)(struct Canvas *canvas, const Point corners[4], Ink ink);
    void (*dot)(struct Canvas *canvas, Point at, Ink ink);
    // A background for text, from its top left corner to its bottom right. In any but a heat ink
    // it is pale, and a terminal leaves it blank.
    void (*tile)(struct Canvas *canvas, Point from, Point to, Ink ink);
} Canvas;

// Draws one character with its middle on the point.
static inline void canvas_symbol(Canvas *canvas, Point at, Ink ink, const char *symbol) {
    canvas->text(canvas, at.x - 0.499, at.y - 0.499, ALIGN_LEFT, ink, symbol);
}

static inline Ink series_ink(size_t index) {
    return (Ink)(INK_SERIES + index % 200);
}

// From -HEAT_LEVELS, much better, to HEAT_LEVELS.
static inline Ink heat_ink(int level) {
    return (Ink)(INK_HEAT + HEAT_LEVELS + level);
}

static inline bool ink_is_heat(Ink ink) {
    return ink >= INK_HEAT && ink < INK_SERIES;
}

static inline Ink side_ink(Side side) {
    return side == REF ? INK_REF : INK_CMP;
}

static inline Ink status_ink(Status status) {
    static const Ink inks[STATUS_COUNT] = {
        [STATUS_SLOW] = INK_SLOW,    [STATUS_FAST] = INK_FAST,      [STATUS_SAME] = INK_SAME,
        [STATUS_AMBG] = INK_DIM,     [STATUS_UNKNOWN] = INK_WARN,   [STATUS_SKIP] = INK_DIM,
        [STATUS_ADDED] = INK_ACCENT, [STATUS_REMOVED] = INK_ACCENT,
    };
    return inks[status];
}
