#include "ui/grid.h"

#include "core/base/text.h"

static const uint32_t ELLIPSIS = U'…';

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

static void put_ellipsis(Area *line, Style style) {
    area_put(area_cut_left(line, 1), 0, 0, ELLIPSIS, style);
}

void put_text(Area *line, Style style, const char *text) {
    bool fits = text_width(text) <= line->width;
    put_prefix(line, style, text, line->width - !fits);
    if (!fits)
        put_ellipsis(line, style);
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

void put_heading(Area *area, const char *title) {
    Area line = area_cut_top(area, 1);
    area_fill(line, U'─', INK_DIM);
    area_cut_left(&line, 1);
    area_cut_right(&line, 1);
    put_format(&line, BOLD, " %s ", title);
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
