#include "core/base/text.h"
#include "tests/support/support.h"
#include "ui/table_view.h"
#include "ui/terminal.h"

typedef const char *Line[4];

static void text_cell(Cell *cell) {
    buf_add(&cell->text, ((const char *const *)cell->item)[cell->argument]);
}

// The first line of a table whose last two columns have the given priority.
static Label first_line(Keep keep, int width, size_t cursor) {
    static const Line lines[] = {{"reduce_by_key_and_value", "+5%", "1111", "2222"},
                                 {"scan", "+10%", "3", "4"}};
    const Column columns[] = {{"Name", COLUMN_OF_NAMES, text_cell, .argument = 0},
                              {"Diff", COLUMN_OF_FIGURES, text_cell, .argument = 1},
                              {"A", COLUMN_OF_FIGURES, text_cell, 2, .keep = keep},
                              {"B", COLUMN_OF_FIGURES, text_cell, 3, .keep = keep}};
    Table table = {.items = (const void *)lines, sizeof(Line), COUNT_OF(lines)};
    table_add_columns(&table, columns, COUNT_OF(columns));
    TableView view = table_view(table, 0, COUNT_OF(lines));
    view.margin = 0;
    view.has_cursor = cursor != SIZE_MAX;
    view.cursor = view.has_cursor ? cursor : 0;
    table_view_fit(&view, width);
    Grid grid = {0};
    table_draw_line(&view, 0, grid_reset(&grid, width, 1), false);
    Buf text = {0};
    for (int x = 0; x < width; x++)
        utf8_add(&text, grid.cells[x].character);
    Label line = label_printf("%s", text_trim(text.data));
    buf_release(&text);
    grid_release(&grid);
    table_view_release(&view);
    return line;
}

Test(table_view, columns_give_way_by_their_priorities) {
    static const struct {
        Keep keep;
        int width;
        size_t cursor;
        const char *wanted;
    } cases[] = {
        {KEEP_EXTRA, 41, SIZE_MAX, "reduce_by_key_and_value   +5%  1111  2222"},
        {KEEP_EXTRA, 38, SIZE_MAX, "reduce_by_key_and_value  +5% 1111 2222"},
        {KEEP_EXTRA, 37, SIZE_MAX, "reduce_by_key_and_value   +5%"},
        {KEEP_SPARE, 40, SIZE_MAX, "reduce_by_key_and_value   +5%"},
        {KEEP_FOR_ROWS, 26, SIZE_MAX, "reduc…value  +5% 1111 2222"},
        {KEEP_FOR_ROWS, 16, SIZE_MAX, "reduc…value  +5%"},
        {KEEP_ALWAYS, 20, SIZE_MAX, "re…ue  +5% 1111 2222"},
        {KEEP_IN_TURN, 27, 0, "reduce_b…nd_value  +5% 1111"},
        {KEEP_IN_TURN, 27, 1, "reduce_b…nd_value  +5% 2222"},
    };
    terminal_set_locale();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Label line = first_line(cases[i].keep, cases[i].width, cases[i].cursor);
        cr_expect_str_eq(line.text, cases[i].wanted, "case %zu: %s", i, line.text);
    }
}
