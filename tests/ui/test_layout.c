#include "tests/support/support.h"
#include "ui/layout.h"
#include "ui/terminal.h"

static void assert_tiles_the_screen(int width, int height, LayoutRequest wants) {
    Layout layout = layout_screen((Area){.width = width, .height = height}, wants);
    const Area parts[] = {layout.title,    layout.totals,  layout.tree,   layout.gpu_time,
                          layout.findings, layout.divider, layout.table,  layout.preview,
                          layout.panel,    layout.filters, layout.prompt, layout.conclusion};
    int covered = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Area a = parts[i];
        covered += a.width * a.height;
        bool sound = a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height;
        for (size_t k = 0; k < i; k++)
            sound &= !(a.width && a.height && area_contains(parts[k], a.x, a.y));
        if (!sound)
            cr_assert_fail("part %zu at %dx%d", i, width, height);
    }
    if (covered != width * height || (width > 3 && !(layout.table.height && layout.table.width)))
        cr_assert_fail("%dx%d has a hole, or no table", width, height);
}

Test(layout, the_parts_tile_every_size_of_screen) {
    for (int width = 1; width <= 220; width++)
        for (int height = 1; height <= 70; height++)
            for (int variant = 0; variant < 8; variant++)
                assert_tiles_the_screen(width, height,
                                        (LayoutRequest){1 + variant % 4, variant / 2 % 2 * 12, 45,
                                                        variant * 3, variant % 2, variant > 5,
                                                        variant != 4, 30, variant % 3, variant / 3,
                                                        variant == 2});
}

Test(layout, the_tree_folds_away_when_narrow_unless_it_has_the_focus) {
    Area narrow = {.width = 80, .height = 24}, wide = {.width = 160, .height = 48};
    cr_expect_eq(
        layout_screen(narrow, (LayoutRequest){.tree_width = 30, .numbers_width = 30}).tree.width,
        0);
    cr_expect_eq(
        layout_screen(narrow, (LayoutRequest){.tree_width = 30, .tree_has_focus = true}).tree.width,
        30);
    cr_expect_eq(layout_screen(wide, (LayoutRequest){.tree_width = 30}).tree.width, 30);
}

Test(grid, a_name_is_cut_by_columns_and_loses_its_middle) {
    terminal_set_locale();
    Grid grid = {0};
    put_name(grid_reset(&grid, 8, 1), INK_PLAIN, "日本語の長い名前x");
    const uint32_t wanted[] = {U'日', 0, U'本', 0, U'…', U'前', 0, 'x'};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        cr_expect_eq(grid.cells[i].character, wanted[i], "column %zu", i);
    grid_release(&grid);
}
