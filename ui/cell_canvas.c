#include "ui/cell_canvas.h"

#include "core/base/number.h"
#include "core/base/text.h"

static Area area_of(Canvas *canvas) {
    return ((CellCanvas *)canvas)->area;
}

static void draw_text(Canvas *canvas, double x, int line, Align align, Ink ink, const char *text) {
    int width = text_width(text);
    int start = (int)x - (align == ALIGN_RIGHT ? width : align == ALIGN_CENTER ? width / 2 : 0);
    Area cells = area_part(area_of(canvas), start, line, width, 1);
    put_text(&cells, ink, text);
}

static void draw_bar(Canvas *canvas, double left, double right, int line, double height, Ink ink) {
    int eighths = max_int(1, (int)lround(height * 8));
    for (; eighths > 0; eighths -= 8, line--)
        for (int x = (int)left; x < (int)right; x++)
            area_put(area_of(canvas), x, line, U'▁' + (uint32_t)min_int(eighths, 8) - 1, ink);
}

static void draw_rule(Canvas *canvas, double left, double right, int line, Ink ink) {
    for (int x = (int)left; x < right; x++)
        area_put(area_of(canvas), x, line, U'─', ink);
}

static void draw_mark(Canvas *canvas, double x, int line, Mark mark, Ink ink) {
    static const uint32_t glyphs[] = {
        [MARK_TICK] = U'┬', [MARK_LOW] = U'├', [MARK_HIGH] = U'┤', [MARK_CENTER] = U'●'};
    area_put(area_of(canvas), (int)x, line, glyphs[mark], ink);
}

CellCanvas cell_canvas(Area area) {
    return (CellCanvas){{area.width, area.height, draw_text, draw_bar, draw_rule, draw_mark}, area};
}

void put_gauge(Area line, double share, Style style) {
    int halves = (int)lround(fmin(share, 1) * line.width * 2);
    for (int x = 0; halves > 0; x++, halves -= 2)
        area_put(line, x, 0, halves > 1 ? U'━' : U'╸', style);
}
