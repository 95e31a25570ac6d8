#include "ui/cell_canvas.h"

#include "core/base/text.h"

enum { BRAILLE = 0x2800, LONGEST_LINE = 4000 };

static Area area_of(Canvas *canvas) {
    return ((CellCanvas *)canvas)->area;
}

static Ink cell_ink(Ink ink) {
    static const Ink series[] = {INK_REF, INK_CMP, INK_FAST, INK_SLOW, INK_WARN, INK_PLAIN};
    return ink < INK_SERIES ? ink : series[(ink - INK_SERIES) % COUNT_OF(series)];
}

static void draw_text(Canvas *canvas, double x, double line, Align align, Ink ink,
                      const char *text) {
    int width = text_width(text);
    int start = (int)lround(x) - (align == ALIGN_RIGHT    ? width
                                  : align == ALIGN_CENTER ? width / 2
                                                          : 0);
    Area cells = area_part(area_of(canvas), start, (int)lround(line), width, 1);
    put_text(&cells, cell_ink(ink), text);
}

static void draw_bar(Canvas *canvas, double left, double right, int line, double height, Ink ink) {
    int eighths = max_int(1, (int)lround(height * 8));
    for (; eighths > 0; eighths -= 8, line--)
        for (int x = (int)left; x < (int)right; x++)
            area_put(area_of(canvas), x, line, U'▁' + (uint32_t)min_int(eighths, 8) - 1,
                     cell_ink(ink));
}

static void draw_rule(Canvas *canvas, double left, double right, int line, Ink ink) {
    for (int x = (int)left; x < right; x++)
        area_put(area_of(canvas), x, line, U'─', cell_ink(ink));
}

static void draw_mark(Canvas *canvas, double x, int line, Mark mark, Ink ink) {
    static const uint32_t glyphs[] = {
        [MARK_TICK] = U'┬', [MARK_LOW] = U'├', [MARK_HIGH] = U'┤', [MARK_CENTER] = U'●'};
    area_put(area_of(canvas), (int)x, line, glyphs[mark], cell_ink(ink));
}

static void draw_beam(Canvas *canvas, double left, double right, int line, Ink ink) {
    int start = (int)lround(left);
    area_fill(area_part(area_of(canvas), start, line, (int)lround(right) - start, 1), U'█', ink);
}

static void draw_tile(Canvas *canvas, Point from, Point to, Ink ink) {
    area_fill(area_part(area_of(canvas), (int)from.x, (int)from.y, (int)(to.x - from.x),
                        (int)(to.y - from.y)),
              ' ', cell_ink(ink));
}

// A Braille cell has two dots across and four down.
static void put_braille(Area area, Point at, Ink ink) {
    static const uint32_t dots[2][4] = {{1, 2, 4, 64}, {8, 16, 32, 128}};
    if (!(at.x >= 0 && at.y >= 0 && at.x < area.width && at.y < area.height))
        return;
    uint32_t before = area_get(area, (int)at.x, (int)at.y);
    uint32_t dot = dots[(int)(at.x * 2) % 2][(int)(at.y * 4) % 4];
    if (before != U'●')
        area_put(area, (int)at.x, (int)at.y, (before >> 8 == BRAILLE >> 8 ? before : BRAILLE) | dot,
                 ink);
}

// A faint line is left out: among dots it could not be told from the data.
static void draw_line(Canvas *canvas, Point from, Point to, Stroke stroke, Ink ink) {
    double dx = to.x - from.x, dy = to.y - from.y;
    int steps = (int)fmin(fmax(fabs(dx) * 2, fabs(dy) * 4) + 1, LONGEST_LINE);
    for (int i = 0; i <= steps && stroke != STROKE_FAINT; i++)
        if (stroke == STROKE_SOLID || i % 4 < 2)
            put_braille(area_of(canvas), (Point){from.x + dx * i / steps, from.y + dy * i / steps},
                        cell_ink(ink));
}

// Shades the blank cells whose middles it covers.
static void draw_band(Canvas *canvas, const Point corners[4], Ink ink) {
    Area area = area_of(canvas);
    for (int x = 0; x < area.width; x++) {
        double share = (x + 0.5 - corners[0].x) / (corners[1].x - corners[0].x);
        double top = corners[0].y + share * (corners[1].y - corners[0].y);
        double bottom = corners[3].y + share * (corners[2].y - corners[3].y);
        for (int y = 0; y < area.height && share >= 0 && share <= 1; y++)
            if (y + 0.5 >= top && y + 0.5 <= bottom && area_get(area, x, y) == ' ')
                area_put(area, x, y, U'░', cell_ink(ink));
    }
}

static void draw_dot(Canvas *canvas, Point at, Ink ink) {
    area_put(area_of(canvas), (int)at.x, (int)at.y, U'●', cell_ink(ink));
}

CellCanvas cell_canvas(Area area) {
    return (CellCanvas){{area.width, area.height, draw_text, draw_bar, draw_beam, draw_rule,
                         draw_mark, draw_line, draw_band, draw_dot, draw_tile},
                        area};
}

void put_gauge(Area line, double share, Style style) {
    int halves = (int)lround(fmin(share, 1) * line.width * 2);
    for (int x = 0; halves > 0; x++, halves -= 2)
        area_put(line, x, 0, halves > 1 ? U'━' : U'╸', style);
}
