#include "ui/grid.h"

#include "core/base/text.h"

Area grid_reset(Grid *grid, int width, int height) {
    GridCell *cells = mem_resize(grid->cells, (size_t)width * (size_t)height, sizeof *cells);
    *grid = (Grid){width, height, cells, -1, -1};
    for (int i = 0; i < width * height; i++)
        cells[i] = (GridCell){.character = ' '};
    return (Area){grid, 0, 0, width, height};
}

void grid_release(Grid *grid) {
    free(grid->cells);
    *grid = (Grid){0};
}

Area area_part(Area area, int x, int y, int width, int height) {
    x = clamp_int(x, 0, area.width);
    y = clamp_int(y, 0, area.height);
    return (Area){area.grid, area.x + x, area.y + y, clamp_int(width, 0, area.width - x),
                  clamp_int(height, 0, area.height - y)};
}

Area area_line(Area area, int y) {
    return area_part(area, 0, y, area.width, y >= 0);
}

Area area_inset(Area area) {
    return area_part(area, 1, 0, area.width - 2, area.height);
}

Area area_cut_top(Area *area, int lines) {
    Area strip = area_part(*area, 0, 0, area->width, lines);
    *area = area_part(*area, 0, strip.height, area->width, area->height);
    return strip;
}

Area area_cut_bottom(Area *area, int lines) {
    Area strip = *area;
    *area = area_cut_top(&strip, area->height - lines);
    return strip;
}

Area area_cut_left(Area *area, int columns) {
    Area strip = area_part(*area, 0, 0, columns, area->height);
    *area = area_part(*area, strip.width, 0, area->width, area->height);
    return strip;
}

Area area_cut_right(Area *area, int columns) {
    Area strip = *area;
    *area = area_cut_left(&strip, area->width - columns);
    return strip;
}

bool area_contains(Area area, int grid_x, int grid_y) {
    return grid_x >= area.x && grid_x < area.x + area.width && grid_y >= area.y &&
           grid_y < area.y + area.height;
}

// NULL outside the area.
static GridCell *cell_at(Area area, int x, int y) {
    bool inside = area_contains(area, area.x + x, area.y + y);
    return inside ? &area.grid->cells[(area.y + y) * area.grid->width + area.x + x] : NULL;
}

uint32_t area_get(Area area, int x, int y) {
    const GridCell *cell = cell_at(area, x, y);
    return cell ? cell->character : 0;
}

void area_put(Area area, int x, int y, uint32_t character, Style style) {
    GridCell *cell = cell_at(area, x, y);
    if (cell)
        *cell = (GridCell){character, 0, style};
}

void area_fill(Area area, uint32_t character, Style style) {
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            area_put(area, x, y, character, style);
}

void area_highlight(Area area) {
    for (int x = 0; x < area.width && area.height > 0; x++) {
        GridCell *cell = cell_at(area, x, 0);
        cell->style = (cell->style & BOLD) | REVERSE;
    }
}

// Writes as much as fits in `room` columns, and returns the rest of the text.
static const char *put_prefix(Area *line, Style style, const char *text, int room) {
    GridCell *previous = NULL;
    for (const char *next = text; *text; text = next) {
        uint32_t character = utf8_next(&next);
        if (character < ' ' || character == UTF8_INVALID || (character >= 0x7f && character < 0xa0))
            character = U'�';
        int width = char_width(character);
        if (width > room)
            break;
        if (!width && previous)
            previous->combining = character;
        if (!width)
            continue;
        Area cells = area_cut_left(line, width);
        area_put(cells, 0, 0, character, style);
        area_put(cells, 1, 0, 0, style);
        previous = cell_at(cells, 0, 0);
        room -= width;
    }
    return text;
}

void put_text(Area *line, Style style, const char *text) {
    bool fits = text_width(text) <= line->width;
    put_prefix(line, style, text, line->width - !fits);
    if (!fits)
        area_put(area_cut_left(line, 1), 0, 0, U'…', style);
}

void put_format(Area *line, Style style, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    put_text(line, style, buf_text(&text));
    buf_release(&text);
}

void put_right(Area *line, Style style, const char *text) {
    Area cells = area_cut_right(line, text_width(text));
    put_text(&cells, style, text);
}

void put_name(Area line, Style style, const char *text) {
    Buf shown = {0};
    text_shorten(&shown, text, line.width);
    put_text(&line, style, buf_text(&shown));
    buf_release(&shown);
}

Area put_heading(Area *area, const char *title) {
    Area line = area_cut_top(area, 1), rest = area_inset(line);
    area_fill(line, U'─', INK_DIM);
    put_format(&rest, BOLD, " %s ", title);
    return area_inset(line);
}

// The bytes of the first line: up to the last space that fits, or failing that all that fits.
static size_t first_line_length(const char *text, int width) {
    const char *at = text, *space = NULL;
    for (const char *next = at; *at; at = next) {
        space = *at == ' ' ? at : space;
        width -= char_width(utf8_next(&next));
        if (width < 0 && at > text)
            break;
    }
    return (size_t)((*at && space && space > text ? space : at) - text);
}

static const char *after_first_line(const char *text, int width) {
    text += first_line_length(text, width);
    return text + strspn(text, " ");
}

void put_paragraph(Area *area, Style style, const char *text) {
    for (; *text && area->height > 0; text = after_first_line(text, area->width)) {
        Area line = area_cut_top(area, 1);
        int length = (int)(area->height ? first_line_length(text, line.width) : strlen(text));
        put_format(&line, style, "%.*s", length, text);
    }
}

int paragraph_height(const char *text, int width) {
    int lines = 0;
    for (; *text; text = after_first_line(text, width))
        lines++;
    return lines;
}

void put_gauge(Area line, double share, Style style) {
    int halves = (int)lround(fmin(share, 1) * line.width * 2);
    for (int x = 0; halves > 0; x++, halves -= 2)
        area_put(line, x, 0, halves > 1 ? U'━' : U'╸', style);
}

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
    int width = text_width(text), start = (int)lround(x);
    if (align == ALIGN_RIGHT)
        start -= width;
    else if (align == ALIGN_CENTER)
        start -= width / 2;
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
