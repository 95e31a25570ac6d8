// The explorer without a terminal, on the fixtures, under any keys at any size.
#include "tests/fuzz/targets.h"
#include "ui/frame.h"
#include "ui/keys.h"
#include "ui/panels/panel.h"

// Anything that would write a file or reach the clipboard is cancelled.
static void press(Explorer *explorer, unsigned char byte, unsigned char place) {
    Key key = byte < 128 ? byte : byte < 240 ? -1 - byte % -ON_WHEEL_DOWN : 0x65e5 + byte;
    if (key != 'y' && key != 'Y' && key != 0)
        explorer_handle(explorer, (Event){key, place == 255, place % 100, .y = place % 29});
    if (explorer->panel == &save_prompt || explorer->panel == &accept_prompt)
        panel_close(explorer);
}

// However it got there, the explorer must show what a fresh comparison gives for its view.
static bool matches_fresh_comparison(const Explorer *explorer) {
    Error error;
    Comparison *fresh =
        comparison_open_paths(explorer->comparison->paths, explorer->comparison->path_count,
                              &explorer->view->criteria, 1, NULL, &error);
    comparison_wait(fresh, -1);
    Selection wanted;
    selection_init(&wanted, fresh, explorer->view);
    bool same = explorer->selection.visible.count == wanted.visible.count;
    for (size_t i = 0; i < wanted.visible.count && same; i++) {
        const Row *got = explorer->selection.visible.items[i].row,
                  *row = wanted.visible.items[i].row;
        same = got->id == row->id && got->verdict.status == row->verdict.status &&
               got->verdict.reason == row->verdict.reason;
    }
    const Findings *found = &explorer->selection.findings;
    same &= found->list.count == wanted.findings.list.count &&
            explorer->selection.pivot.cells.count == wanted.pivot.cells.count;
    for (size_t i = 0; i < found->list.count && same; i++)
        same = found->list.items[i].ratio == wanted.findings.list.items[i].ratio &&
               found->list.items[i].confirmed == wanted.findings.list.items[i].confirmed;
    selection_release(&wanted);
    comparison_free(fresh);
    return same;
}

void monkey_run(const char *steps, size_t length) {
    static const char *const roots[] = {SOURCE_DIR "/fixtures/before", SOURCE_DIR "/fixtures/after",
                                        SOURCE_DIR "/fixtures/after/sort"};
    size_t root_count = length % 3 ? SIDE_COUNT : COUNT_OF(roots);
    View view;
    Error error;
    Explorer explorer;
    Grid grid = {0};
    view_init(&view);
    explorer_init(&explorer,
                  comparison_open_paths(roots, root_count, &view.criteria, 2, NULL, &error), &view,
                  (Preferences){.roofs = DEFAULT_ROOFS});
    comparison_wait(explorer.comparison, length % 8 ? -1 : 0); // some start while it loads
    explorer_reselect(&explorer);
    for (size_t i = 0; i + 1 < length; i += 2) {
        unsigned char size = (unsigned char)steps[i + 1];
        Explorer *active = explorer_active(&explorer);
        explorer_collect(active);
        frame_draw(active, grid_reset(&grid, 1 + size * 7 % 170, 1 + size % 47));
        press(active, (unsigned char)steps[i], size);
    }
    while (explorer_is_busy(&explorer))
        explorer_collect(&explorer);
    if (!matches_fresh_comparison(&explorer))
        abort();
    Comparison *last = explorer.comparison;
    explorer_release(&explorer);
    comparison_free(last);
    view_release(&view);
    grid_release(&grid);
}
