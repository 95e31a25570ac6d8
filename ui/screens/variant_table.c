// The table of three or more variants: a line for each row, and a column for each variant. The keys
// b and o act on the column under the cursor.
#include "core/base/text.h"
#include "core/words/variant_text.h"
#include "ui/navigation.h"
#include "ui/panels/panel.h"
#include "ui/screens/row_table.h"
#include "ui/screens/variants.h"

enum { LEAST_ROWS = 5 };

typedef struct {
    bool has_cursor; // until then it is on the first variant that is not the baseline
    size_t cursor;
    TableScroll scroll;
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

static TableView lay_out(Explorer *explorer) {
    RowScope scope;
    TableView view = row_table_view(explorer, &scope);
    buf_release(&scope.constants);
    view.scroll = state_of(explorer)->scroll;
    view.has_cursor = true;
    view.cursor = variant_cursor(explorer);
    table_view_fit(&view, explorer->rows.area.width - 1);
    state_of(explorer)->scroll = view.scroll;
    return view;
}

// A rule that describes the cell under the cursor, and says where that is.
static void draw_title(const Explorer *explorer, const TableView *view, Area line) {
    const Selection *selection = &explorer->selection;
    area_fill(line, U'─', INK_DIM);
    line = area_inset(line);
    put_right(&line, INK_PLAIN,
              label_printf(" %d/%d ", explorer->rows.cursor + 1, explorer->rows.count).text);
    if (view->scroll.first || view->more_in_turn)
        put_right(&line, INK_ACCENT,
                  label_printf(" ◂ %zu  %zu ▸ ", view->scroll.first, view->more_in_turn).text);
    Standing standing = standing_of(explorer_row(explorer));
    Buf text = {0};
    standing_describe(selection, &standing, view->cursor, &text);
    put_format(&line, BOLD, " %s: %s ", variant_title(selection, view->cursor), buf_text(&text));
    buf_release(&text);
}

static void draw(Explorer *explorer, Area area) {
    if (explorer->selection.visible.count)
        ranking_draw_summary(explorer, &area,
                             min_int(area.height * 3 / 5, area.height - 2 - LEAST_ROWS));
    Area title, headers;
    if (!table_place_rows(explorer, area, &title, &headers))
        return;
    TableView view = lay_out(explorer);
    draw_title(explorer, &view, title);
    row_table_draw(&view, explorer, headers);
    table_view_release(&view);
}

static void move(Explorer *explorer, Motion motion) {
    if (motion != MOVE_LEFT && motion != MOVE_RIGHT)
        move_row_cursor(explorer, motion);
    else if (!variant_cursor_step(explorer, motion == MOVE_LEFT ? -1 : 1) && motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
}

static void click(Explorer *explorer, int x, int y) {
    List *rows = &explorer->rows;
    if (!explorer_row(explorer))
        return;
    list_place(rows, rows->area, rows->count); // the rows may have changed since they were drawn
    TableView view = lay_out(explorer);
    size_t variant = table_column_at(&view, x - rows->area.x);
    if (variant != SIZE_MAX)
        variant_cursor_set(explorer, variant);
    if (variant_cursor(explorer) == view.cursor || list_item_at(rows, x, y) != rows->cursor)
        table_screen.click(explorer, x, y);
    table_view_release(&view);
}

const Screen variant_table = {NULL,
                              draw,
                              move,
                              samples_open,
                              sizeof(VariantTable),
                              .click = click,
                              .current_hints = table_hints};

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

void variants_choose_baseline(Explorer *explorer) {
    act_on_variant(explorer, "The baseline", set_baseline);
}

void variants_open_pair(Explorer *explorer) {
    act_on_variant(explorer, "Open against the baseline", open_pair);
}
