// The table of three or more variants: a line for each row, and a column for each variant. The keys
// b and o act on the column under the cursor.
#include "core/base/text.h"
#include "core/words/variant_text.h"
#include "ui/navigation.h"
#include "ui/panels/panel.h"
#include "ui/screens/table_names.h"
#include "ui/screens/variants.h"

enum { WIDEST_TITLE = 14, CHANGE_WIDTH = 7, VALUE_WIDTH = 10, LEAST_NAMES = 20, LEAST_ROWS = 5 };

typedef struct {
    bool has_cursor; // until then it is on the first variant that is not the baseline
    size_t cursor;
    size_t first;                 // the variants before it are scrolled out to the left
    int edges[MOST_VARIANTS + 1]; // of the columns on the screen, from `first`, as last drawn
    size_t shown;
} VariantTable;

static VariantTable *state_of(Explorer *explorer) {
    return screen_state(explorer, &variant_table);
}

size_t variant_cursor(Explorer *explorer) {
    const VariantTable *table = state_of(explorer);
    return table->has_cursor && table->cursor < explorer->comparison->variants.count
               ? table->cursor
               : comparison_variant(explorer->comparison, CMP);
}

void variant_cursor_set(Explorer *explorer, size_t variant) {
    state_of(explorer)->has_cursor = true;
    state_of(explorer)->cursor = variant;
}

bool variant_cursor_step(Explorer *explorer, int step) {
    int to = (int)variant_cursor(explorer) + step;
    bool exists = to >= 0 && to < (int)explorer->comparison->variants.count;
    if (exists)
        variant_cursor_set(explorer, (size_t)to);
    return exists;
}

bool variant_cursor_row(Explorer *explorer, const Row *row, Row *pair) {
    Standing standing = standing_of(row);
    size_t variant = variant_cursor(explorer);
    if (!standing.pairs[variant])
        return false;
    *pair = *standing.pairs[variant];
    if (variant == standing.baseline)
        pair->states[CMP] = NULL;
    return pair->states[standing_side(&standing, variant)];
}

// Any set of columns but the default one shows the variants' values instead of their changes.
static bool shows_values(const Selection *selection) {
    return selection->view->display != DISPLAY_CLASSIC;
}

static Label cell_text(const Selection *selection, const Standing *standing, size_t variant) {
    Label change = standing_change(standing, variant);
    return shows_values(selection) || !*change.text ? standing_value(standing, variant) : change;
}

// With a gap before the figure, and the mark after it.
static int least_width(const Selection *selection, size_t variant) {
    bool is_baseline = variant == comparison_variant(selection->comparison, REF);
    return 2 + max_int(min_int(text_width(variant_title(selection, variant)), WIDEST_TITLE),
                       is_baseline || shows_values(selection) ? VALUE_WIDTH : CHANGE_WIDTH);
}

int variant_table_natural_width(const Selection *selection) {
    int width = 0;
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        width += least_width(selection, variant);
    return width;
}

// The rows on screen, and the room that each variant has.
typedef struct {
    Explorer *explorer;
    Standing *standings;
    int widths[MOST_VARIANTS];
    TableLayout names;
    int names_width;
    size_t first, end; // the variants that are shown
    Buf text;
} Painter;

static void measure_variants(Painter *painter) {
    const Selection *selection = &painter->explorer->selection;
    const List *list = &painter->explorer->rows;
    size_t count = selection->comparison->variants.count;
    for (size_t variant = 0; variant < count; variant++)
        painter->widths[variant] = least_width(selection, variant);
    for (int i = list->top; i < list_end(list); i++) {
        Standing *standing = &painter->standings[i - list->top];
        *standing = standing_of(selection->visible.items[i].row);
        for (size_t variant = 0; variant < count; variant++)
            painter->widths[variant] =
                max_int(painter->widths[variant],
                        2 + text_width(cell_text(selection, standing, variant).text));
    }
}

static int span_width(const Painter *painter, size_t first, size_t end) {
    int width = 0;
    for (size_t variant = first; variant < end; variant++)
        width += painter->widths[variant];
    return width;
}

// Scrolls so that the cursor's column is among those that fit.
static void choose_variants(Painter *painter, int room) {
    size_t count = painter->explorer->comparison->variants.count;
    size_t cursor = variant_cursor(painter->explorer), first = state_of(painter->explorer)->first;
    first = first < cursor ? first : cursor;
    while (first < cursor && span_width(painter, first, cursor + 1) > room)
        first++;
    while (first && span_width(painter, first - 1, count) <= room)
        first--;
    painter->first = state_of(painter->explorer)->first = first;
    painter->end = cursor + 1;
    while (painter->end < count && span_width(painter, first, painter->end + 1) <= room)
        painter->end++;
}

static void lay_out(Painter *painter, int width) {
    const Selection *selection = &painter->explorer->selection;
    const List *list = &painter->explorer->rows;
    measure_variants(painter);
    int all = span_width(painter, 0, selection->comparison->variants.count);
    int room = width - all >= LEAST_NAMES ? width - all : max_int(width / 3, LEAST_NAMES);
    table_layout_init(&painter->names, selection, (size_t)list->top, (size_t)list_end(list),
                      min_int(room, width / 2 + max_int(0, width / 2 - all)), 0);
    for (size_t i = 0; i < painter->names.columns.count; i++) {
        int own = painter->names.columns.items[i].width;
        painter->names_width += own ? own + (painter->names_width ? painter->names.gap : 0) : 0;
    }
    choose_variants(painter, width - painter->names_width);
}

// Draws the column headers if `row` is NULL.
static void draw_names(Painter *painter, const Row *row, Area line) {
    for (size_t i = 0; i < painter->names.columns.count; i++) {
        const TableColumn *column = &painter->names.columns.items[i];
        Area cell = area_cut_left(&line, column->width);
        area_cut_left(&line, column->width ? painter->names.gap : 0);
        if (!row) {
            put_text(&cell, INK_ACCENT, column->header);
            continue;
        }
        table_name_cell(&painter->names, &painter->explorer->selection, column, row,
                        &painter->text);
        put_name(cell, INK_PLAIN, buf_text(&painter->text));
    }
}

static void draw_headers(Painter *painter, Area line) {
    VariantTable *table = state_of(painter->explorer);
    area_cut_left(&line, 1);
    draw_names(painter, NULL, area_cut_left(&line, painter->names_width));
    table->shown = painter->end - painter->first;
    table->edges[0] = line.x;
    for (size_t variant = painter->first; variant < painter->end; variant++) {
        Area cell = area_inset(area_cut_left(&line, painter->widths[variant]));
        table->edges[variant - painter->first + 1] = line.x;
        buf_truncate(&painter->text, 0);
        variant_title_within(&painter->explorer->selection, variant, max_int(cell.width, 1),
                             &painter->text);
        bool is_cursor = variant == variant_cursor(painter->explorer);
        put_right(&cell, is_cursor ? REVERSE | BOLD : INK_ACCENT, buf_text(&painter->text));
    }
}

static Style cell_style(const Standing *standing, size_t variant) {
    Status status = standing_status(standing, variant);
    Style ink = isnan(standing->centers[variant]) ? INK_WARN
                : status_is_change(status)        ? status_ink(status)
                                                  : INK_PLAIN;
    return ink | (variant_set_has(standing_leaders(standing), variant) ? BOLD : 0);
}

static void draw_row(Painter *painter, int index) {
    Explorer *explorer = painter->explorer;
    const Row *row = explorer->selection.visible.items[index].row;
    const Standing *standing = &painter->standings[index - explorer->rows.top];
    bool is_current = index == explorer->rows.cursor && explorer->pane == PANE_MAIN;
    Area line = list_line(&explorer->rows, index), names = line;
    Area margin = area_cut_left(&line, 1);
    put_text(&margin, INK_ACCENT | BOLD, marks_include(&explorer->marks, row) ? "*" : "");
    draw_names(painter, row, area_cut_left(&line, painter->names_width));
    if (is_current)
        area_highlight(area_cut_left(&names, 1 + painter->names_width));
    for (size_t variant = painter->first; variant < painter->end; variant++) {
        Area whole = area_cut_left(&line, painter->widths[variant]), cell = whole;
        put_right(&cell, cell_style(standing, variant),
                  label_printf("%s%1s", cell_text(&explorer->selection, standing, variant).text,
                               standing_mark(standing, variant))
                      .text);
        if (is_current && variant == variant_cursor(explorer))
            area_highlight(area_part(whole, 1, 0, whole.width - 1, 1));
    }
}

// A rule that describes the cell under the cursor, and says where that is.
static void draw_title(Painter *painter, Area line) {
    Explorer *explorer = painter->explorer;
    const Selection *selection = &explorer->selection;
    size_t variant = variant_cursor(explorer),
           after = selection->comparison->variants.count - painter->end;
    area_fill(line, U'─', INK_DIM);
    line = area_inset(line);
    put_right(&line, INK_PLAIN,
              label_printf(" %d/%d ", explorer->rows.cursor + 1, explorer->rows.count).text);
    if (painter->first || after)
        put_right(&line, INK_ACCENT, label_printf(" ◂ %zu  %zu ▸ ", painter->first, after).text);
    Standing standing = standing_of(explorer_row(explorer));
    buf_truncate(&painter->text, 0);
    buf_printf(&painter->text, " %s: ", variant_title(selection, variant));
    standing_describe(selection, &standing, variant, &painter->text);
    buf_add(&painter->text, " ");
    put_text(&line, BOLD, buf_text(&painter->text));
}

static void draw(Explorer *explorer, Area area) {
    int count = (int)explorer->selection.visible.count;
    if (count)
        ranking_draw_summary(explorer, &area,
                             min_int(area.height * 3 / 5, area.height - 2 - LEAST_ROWS));
    Area rows = area, title = area_cut_top(&rows, area.height > 3);
    Area headers = area_cut_top(&rows, area.height > 1);
    list_place(&explorer->rows, rows, count);
    if (!count) {
        screen_draw_empty(explorer, area);
        return;
    }
    Painter painter = {explorer,
                       .standings = mem_zeroed((size_t)rows.height + 1, sizeof(Standing))};
    lay_out(&painter, area.width - 1);
    draw_title(&painter, title);
    draw_headers(&painter, headers);
    for (int i = explorer->rows.top; i < list_end(&explorer->rows); i++)
        draw_row(&painter, i);
    table_layout_release(&painter.names);
    buf_release(&painter.text);
    free(painter.standings);
}

static void move(Explorer *explorer, Motion motion) {
    if (motion != MOVE_LEFT && motion != MOVE_RIGHT)
        move_row_cursor(explorer, motion);
    else if (!variant_cursor_step(explorer, motion == MOVE_LEFT ? -1 : 1) && motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
}

static void click(Explorer *explorer, int x, int y) {
    const VariantTable *table = state_of(explorer);
    size_t before = variant_cursor(explorer);
    for (size_t i = 0; i < table->shown; i++)
        if (x >= table->edges[i] && x < table->edges[i + 1])
            variant_cursor_set(explorer, table->first + i);
    if (variant_cursor(explorer) == before ||
        list_item_at(&explorer->rows, x, y) != explorer->rows.cursor)
        table_screen.click(explorer, x, y);
}

static const char *hints(Explorer *explorer) {
    if (explorer->history.count)
        return "Esc back  h/l variant  b baseline  o open pair  Enter samples  C curves  ? help";
    return "h/l variant  b baseline  o open pair  F ranking  H winners  C curves  Enter samples  "
           "v values  Tab tree  / regex  a axes  m metric  e export  q quit  ? help";
}

const Screen variant_table = {hints,         draw, move, samples_open, sizeof(VariantTable),
                              .click = click};

static size_t variant_named(const Explorer *explorer, const char *title) {
    size_t variant = explorer->comparison->variants.count - 1;
    while (variant && !text_equal(variant_title(&explorer->selection, variant), title))
        variant--;
    return variant;
}

static void set_baseline(Explorer *explorer, const char *title) {
    View *view = explorer->view;
    size_t variant = variant_named(explorer, title);
    variant_cursor_set(explorer, variant);
    view->criteria.baseline = variant ? arena_string(&view->texts, title) : NULL;
    explorer_rejudge(explorer);
    explorer_message(explorer, "The baseline is %s.", title);
}

static void open_pair(Explorer *explorer, const char *title) {
    size_t variant = variant_named(explorer, title);
    if (variant == comparison_variant(explorer->comparison, REF)) {
        explorer_message(explorer, "%s is the baseline. Choose another variant to open.", title);
        return;
    }
    View *view = view_copy_for_pair(explorer->view, explorer->comparison, variant);
    view->grouping = (Grouping){0};
    Error error;
    Comparison *pair = comparison_open_pair(explorer->comparison, variant, &view->criteria, &error);
    explorer_open_child(explorer, pair, view, &error);
}

// The charts have no cursor among the variants, so there the key asks for one.
static void act_on_variant(Explorer *explorer, const char *question, TextAction *action) {
    const Selection *selection = &explorer->selection;
    if (!selection->has_variants) {
        explorer_message(explorer, "This key needs three variants or more, as in nvtui A B C.");
        return;
    }
    const char *title = variant_title(selection, variant_cursor(explorer));
    if (explorer->shows_samples || explorer->screen == &table_screen ||
        explorer->screen == &ranking_screen) {
        action(explorer, title);
        return;
    }
    Picker picker = {question, .choose = action};
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        vec_push(&picker.choices, mem_string(variant_title(selection, variant)));
    open_picker(explorer, picker, title);
}

void make_baseline(Explorer *explorer) {
    act_on_variant(explorer, "The baseline", set_baseline);
}

void open_as_pair(Explorer *explorer) {
    if (explorer->selection.is_history)
        findings_compare_around_current(explorer);
    else
        act_on_variant(explorer, "Open against the baseline", open_pair);
}
