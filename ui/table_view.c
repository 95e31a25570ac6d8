#include "ui/table_view.h"

#include "core/base/text.h"

#include <limits.h>

enum {
    LEAST_NAME_ROOM = 14, // with less for all the names together, wide figures are dropped
    NAMES_BESIDE_TURNS = 20,
    LONG_NAME = 32,  // a name gets up to this width before optional figures get any
    SHORT_NAME = 12, // a name shrinks to this width before the axes start to scroll
    SHORT_HEADER = 4,
    WIDEST_GAUGE = 30,
};

struct ColumnFit {
    Column *of;
    int least, most;    // the width that fits every cell, and the width that also fits the header
    int distinguishing; // the width in which it tells the lines on screen apart; 0 if it does not
    int parts;          // the most names that one of its cells lists, if any lists some
    int note;           // the room for marks after its figures
    size_t turn;        // its number among the KEEP_IN_TURN columns
    int width;          // 0 if it is hidden
};

static ColumnFit *fits_end(const TableView *view) {
    return view->fits + view->table.columns.count;
}

static bool is_name(const ColumnFit *fit) {
    return fit->of->kind == COLUMN_OF_NAMES;
}

static bool is_in_turn(const ColumnFit *fit) {
    return fit->of->keep == KEEP_IN_TURN;
}

static const char *measure_cell(TableView *view, const Table *table, size_t line, size_t column) {
    ColumnFit *fit = &view->fits[column];
    const char *text = table_cell(table, line, column, INT_MAX, &view->cell);
    const CellDetails *details = &view->cell.details;
    int width = details->spans ? 1 : text_width(text);
    if (view->cell.note && fit->of->kind == COLUMN_OF_FIGURES)
        fit->note = 1;
    fit->least = max_int(fit->least, details->parts ? details->bare_width : width);
    fit->most = max_int(fit->most, width);
    fit->distinguishing = max_int(fit->distinguishing, details->least_width);
    fit->parts = max_int(fit->parts, details->parts);
    return text;
}

// Marks the first column in which two lines differ.
static void mark_difference(TableView *view, const char *const *a, const char *const *b) {
    for (size_t i = 0; i < view->table.columns.count; i++) {
        if (!text_equal(a[i], b[i])) {
            view->fits[i].distinguishing = max_int(view->fits[i].distinguishing, SHORT_VALUE);
            return;
        }
    }
}

TableView table_view(Table table, int first, int end) {
    size_t count = table.columns.count, turn = 0;
    size_t lines = (size_t)max_int(end - first, 0);
    TableView view = {table, .margin = 1, .fits = mem_zeroed(count, sizeof(ColumnFit))};
    view.table.is_on_screen = true;
    for (size_t i = 0; i < count; i++) {
        Column *column = &table.columns.items[i];
        view.fits[i] =
            (ColumnFit){column, column->width,
                        max_int(column->width, text_width(column->short_header)), .turn = turn};
        turn += is_in_turn(&view.fits[i]);
    }
    Arena *arena = &view.table.arena;
    const char **texts = (const char **)arena_zeroed(arena, lines * count + 1, sizeof *texts);
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = 0; i < count; i++)
            texts[line * count + i] =
                arena_string(arena, measure_cell(&view, &view.table, (size_t)first + line, i));
        for (size_t other = 0; other < line; other++)
            mark_difference(&view, &texts[line * count], &texts[other * count]);
    }
    return view;
}

void table_view_measure(TableView *view, const void *items, size_t count, bool only_names) {
    Table others = view->table; // borrows, and is not released
    others.items = items;
    for (size_t line = 0; line < count; line++)
        for (size_t i = 0; i < others.columns.count; i++)
            if (is_name(&view->fits[i]) || !only_names)
                measure_cell(view, &others, line, i);
}

void table_view_release(TableView *view) {
    table_release(&view->table);
    buf_release(&view->cell.text);
    free(view->fits);
}

// With the gap that follows it.
static int span(const TableView *view, const ColumnFit *fit) {
    return fit->width ? fit->width + fit->note + view->gap : 0;
}

// The unused width of the line; negative if the columns overflow it.
static int room_left(const TableView *view) {
    int room = view->width + view->gap;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++)
        room -= span(view, fit);
    return room;
}

// The next four are ever smaller minimum widths for a name: one that cuts only the header, one that
// also cuts long values, one that just tells the lines apart, and one that leaves a few characters.
static int header_floor(const ColumnFit *fit) {
    return max_int(fit->least, min_int(fit->most, SHORT_HEADER));
}

static int name_floor(const ColumnFit *fit) {
    int usual = max_int(fit->of->name_width, fit->of->is_axis ? SHORT_NAME : SHORT_NAME + 4);
    return min_int(header_floor(fit), max_int(usual, fit->distinguishing));
}

static int distinguishing_floor(const ColumnFit *fit) {
    int least = max_int(SHORT_VALUE, fit->distinguishing);
    return min_int(header_floor(fit), max_int(least, fit->of->name_width));
}

static int bare_floor(const ColumnFit *fit) {
    return min_int(fit->most, SHORT_HEADER);
}

// Narrows the names until the line fits, always the one that is furthest above its minimum.
static void shrink(TableView *view, int (*floor_of)(const ColumnFit *)) {
    for (int excess = -room_left(view); excess > 0; excess--) {
        ColumnFit *widest = NULL;
        for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++)
            if (is_name(fit) && fit->width > floor_of(fit) &&
                (!widest || fit->width - floor_of(fit) > widest->width - floor_of(widest)))
                widest = fit;
        if (!widest)
            return;
        widest->width--;
    }
}

// A list of names whose labels do not fit has no use for more than its bare width.
static void grow(TableView *view) {
    for (int room = room_left(view), before = 0; room != before;) {
        before = room;
        for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
            bool wants = room > 0 && fit->width && fit->width < fit->most;
            fit->width += wants;
            room -= wants;
        }
    }
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++)
        if (fit->parts && fit->width < fit->most)
            fit->width = min_int(fit->width, header_floor(fit));
}

// Hides the columns of this priority, unless the line overflows by no more than `slack`.
static void drop(TableView *view, Keep keep, int slack) {
    if (room_left(view) + slack >= 0)
        return;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++)
        if (fit->of->keep == keep)
            fit->width = 0;
}

static void drop_optional(TableView *view) {
    int name_room = view->width, labels = 0;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        if (is_name(fit)) // what stands before the last name is part of the names
            name_room = view->width;
        else if (fit->of->keep <= KEEP_FOR_NAMES && *fit->of->header)
            name_room -= fit->width + 1;
        if (fit->parts)
            labels += max_int(0, fit->width - header_floor(fit));
    }
    // These go first, since the room that they leave may be enough for all the others.
    if (name_room < LEAST_NAME_ROOM)
        drop(view, KEEP_FOR_NAMES, 0);
    drop(view, KEEP_SPARE, 0);
    if (room_left(view) < 0 && !view->keeps_gaps)
        view->gap = 1;
    drop(view, KEEP_EXTRA, 0);
    // A useful figure is worth more than the names of the axes, but not more than their values.
    drop(view, KEEP_USEFUL, labels);
}

// While the line overflows, hides up to `most` axes from one end, but never the last that is shown.
// Returns how many it hid.
static int hide_axes(TableView *view, bool from_left, int most, bool only_needless) {
    size_t count = view->table.columns.count;
    int shown = 0, hidden = 0;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++)
        shown += fit->of->is_axis && fit->width;
    most = min_int(most, shown - 1);
    for (size_t i = 0; i < count && hidden < most && room_left(view) < 0; i++) {
        ColumnFit *fit = &view->fits[from_left ? i : count - 1 - i];
        if (fit->of->is_axis && fit->width && !(only_needless && fit->distinguishing)) {
            fit->width = 0;
            hidden++;
        }
    }
    view->has_more_axes |= hidden && !from_left;
    return hidden;
}

static void fit_names(TableView *view) {
    int wanted = view->scroll.axes;
    shrink(view, header_floor);
    shrink(view, name_floor);
    if (!wanted) {
        hide_axes(view, false, INT_MAX, true);
        shrink(view, distinguishing_floor);
        drop(view, KEEP_FOR_ROWS, 0);
    }
    view->scroll.axes = hide_axes(view, true, wanted, false);
    hide_axes(view, false, INT_MAX, false);
    shrink(view, bare_floor);
    drop(view, KEEP_FOR_ROWS, 0);
    for (ColumnFit *fit = view->fits; fit < fits_end(view);
         fit++) // on a tiny screen, the figures that are left say the most
        if (fit->of->kind != COLUMN_OF_FIGURES && fit + 1 < fits_end(view) && room_left(view) < 0)
            fit->width = 0;
}

// Shows the KEEP_IN_TURN columns from `first` up to `end`, and returns whether they fit.
static bool show_turns(TableView *view, size_t first, size_t end) {
    view->more_in_turn = 0;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        if (!is_in_turn(fit))
            continue;
        fit->width = fit->turn >= first && fit->turn < end ? fit->most : 0;
        view->more_in_turn += fit->turn >= end;
    }
    return room_left(view) >= 0;
}

// They get all the room but for a third, or what the other columns need at the least.
static int room_for_turns(TableView *view) {
    int wanted = view->gap, figures = 0;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        wanted += is_in_turn(fit) ? span(view, fit) : 0;
        figures += is_in_turn(fit) || is_name(fit) ? 0 : span(view, fit);
    }
    int least = max_int(NAMES_BESIDE_TURNS, figures + view->width / 4);
    if (wanted == view->gap || view->width - wanted >= least)
        return wanted - view->gap;
    return max_int(0, view->width - max_int(least, view->width / 3));
}

// Scrolls so that the cursor's column is among those that fit.
static void choose_turns(TableView *view) {
    size_t first = view->scroll.first < view->cursor ? view->scroll.first : view->cursor;
    size_t end = view->has_cursor ? view->cursor + 1 : 0;
    while (first < view->cursor && !show_turns(view, first, end))
        first++;
    while (first && show_turns(view, first - 1, SIZE_MAX))
        first--;
    while (end < view->table.columns.count && show_turns(view, first, end + 1))
        end++;
    show_turns(view, first, end);
    view->scroll.first = first;
}

void table_view_fit(TableView *view, int width) {
    int scrolled_axes = view->scroll.axes;
    view->width = width;
    view->gap = 2;
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        int claim = fit->parts ? max_int(fit->least, 2 * LONG_NAME)
                               : max_int(fit->of->name_width, LONG_NAME);
        fit->width = is_name(fit) ? min_int(fit->most, min_int(claim, width)) : fit->most;
    }
    drop_optional(view);
    view->width -= room_for_turns(view);
    show_turns(view, 0, 0);
    fit_names(view);
    view->width = width;
    choose_turns(view);
    grow(view);
    if (view->gap == 1) {
        view->gap = 2;
        view->gap -= room_left(view) < 0 || view->more_in_turn || view->scroll.first;
    }
    // A list of names scrolls within its column. Its argument says how many of them to skip.
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        if (fit->parts && fit->width < fit->least) {
            view->scroll.axes = clamp_int(scrolled_axes, 0, fit->parts - 1);
            fit->of->argument = (size_t)view->scroll.axes;
        }
    }
}

static bool is_cursor(const TableView *view, const ColumnFit *fit) {
    return view->has_cursor && is_in_turn(fit) && fit->turn == view->cursor;
}

static Area next_cell(const TableView *view, const ColumnFit *fit, Area *line) {
    Area cell = area_cut_left(line, span(view, fit));
    return area_cut_left(&cell, fit->width + fit->note);
}

void table_draw_headers(TableView *view, Area line) {
    area_cut_left(&line, view->margin);
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        Area cell = next_cell(view, fit, &line);
        area_cut_right(&cell, fit->note);
        (fit->of->kind == COLUMN_OF_FIGURES ? put_right : put_text)(
            &cell, is_cursor(view, fit) ? REVERSE | BOLD : INK_ACCENT, fit->of->short_header);
    }
}

static Style cell_style(const Column *column, const Cell *cell) {
    Style bold = cell->weight == WEIGHT_STRONG ? BOLD : 0;
    if (cell->status != STATUS_COUNT)
        return status_ink(cell->status) | bold;
    if (cell->weight == WEIGHT_WARNING)
        return INK_WARN;
    bool is_optional = column->keep >= KEEP_USEFUL && column->keep <= KEEP_SPARE;
    bool is_faint = is_optional && column->kind != COLUMN_OF_NAMES;
    return (cell->weight == WEIGHT_FAINT || is_faint ? INK_DIM : INK_PLAIN) | bold;
}

static void draw_cell(const ColumnFit *fit, const Cell *cell, Area area) {
    Style style = cell_style(fit->of, cell);
    const char *text = buf_text(&cell->text), *note = cell->note ? cell->note : "";
    Area rest = area;
    if (fit->of->kind == COLUMN_OF_GAUGES) {
        put_gauge(area, cell->details.share, style);
    } else if (fit->of->kind == COLUMN_OF_NAMES && !cell->details.spans) {
        put_name(area, style, text);
    } else if (fit->of->kind == COLUMN_OF_FIGURES) {
        Area mark = area_cut_right(&rest, fit->note);
        put_text(&mark, style, note);
        put_right(&rest, style, text);
    } else {
        put_text(&rest, style, text);
        put_text(&rest, INK_WARN | BOLD, text_width(note) <= rest.width ? note : "");
    }
    uint32_t worse = cell->details.worse, better = cell->details.better;
    for (int x = 0; worse | better; x++, worse >>= 1, better >>= 1)
        if ((worse | better) & 1)
            area_put(area, x, 0, area_get(area, x, 0), worse & 1 ? INK_SLOW : INK_FAST);
}

// With a cursor among the columns, only the names and that column are highlighted.
void table_draw_line(TableView *view, int index, Area line, bool is_current) {
    Area rest = line, lit = line;
    area_cut_left(&rest, view->margin);
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        if (!fit->width)
            continue;
        Area to_end = rest, area = next_cell(view, fit, &rest);
        table_cell(&view->table, (size_t)index, (size_t)(fit - view->fits),
                   fit->width < fit->most ? fit->width : INT_MAX, &view->cell);
        if (fit->of->kind == COLUMN_OF_GAUGES && fit + 1 == fits_end(view))
            area = area_part(to_end, 0, 0, min_int(WIDEST_GAUGE, to_end.width - 1), 1);
        draw_cell(fit, &view->cell, view->cell.details.spans ? to_end : area);
        if (view->cell.details.spans)
            break;
        if (view->has_cursor && is_in_turn(fit))
            lit.width = min_int(lit.width, area.x - line.x - view->gap);
        if (is_current && is_cursor(view, fit))
            area_highlight(area);
    }
    if (is_current)
        area_highlight(lit);
}

void table_draw(TableView *view, Area headers, const List *list, bool has_focus) {
    table_draw_headers(view, headers);
    for (int i = list->top; i < list_end(list); i++)
        table_draw_line(view, i, list_line(list, i), has_focus && i == list->cursor);
}

size_t table_column_at(const TableView *view, int x) {
    for (ColumnFit *fit = view->fits; fit < fits_end(view); fit++) {
        x -= span(view, fit);
        if (x < 0)
            return is_in_turn(fit) ? fit->turn : SIZE_MAX;
    }
    return SIZE_MAX;
}
