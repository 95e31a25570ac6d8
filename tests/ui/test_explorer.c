// The explorer without a terminal: seeded random keys at random sizes, on the fixtures.
#include "tests/support/support.h"
#include "ui/actions.h"
#include "ui/keys.h"
#include "ui/screens/screens.h"
#include "ui/terminal.h"

#include <string.h>

// Not e, s, y or Y, which could reach outside the test.
static Event random_event(Random *random) {
    static const char letters[] = "jjjkhlgGnN/af+-cdtvSbBLzZuwr?qo  T=F64[]>2^(0.5i";
    Key key = random_real(random) < 0.6 ? letters[random_below(random, sizeof letters - 1)]
                                        : -1 - (int)random_below(random, (size_t)-ON_WHEEL_DOWN);
    return (Event){key, false, (int)random_below(random, 100), (int)random_below(random, 30)};
}

static void settle(Explorer *explorer) {
    while (explorer_is_busy(explorer))
        explorer_collect(explorer);
}

// However it got there, the explorer must show what a fresh comparison gives for its view.
static void assert_as_afresh(const Explorer *explorer) {
    Error error;
    Comparison *fresh =
        comparison_open(explorer->comparison->roots, &explorer->view->criteria, 1, &error);
    comparison_wait(fresh, -1);
    Selection wanted;
    selection_init(&wanted, fresh, explorer->view);
    cr_assert_eq(explorer->selection.picks.count, wanted.picks.count);
    for (size_t i = 0; i < wanted.picks.count; i++) {
        const Row *got = explorer->selection.picks.items[i].row, *row = wanted.picks.items[i].row;
        cr_assert(got->id == row->id && got->verdict.status == row->verdict.status &&
                  got->verdict.reason == row->verdict.reason);
    }
    selection_release(&wanted);
    comparison_free(fresh);
}

Test(explorer, random_keys_at_any_size_keep_it_true_to_its_view) {
    static const char *const roots[] = {SOURCE_DIR "/fixtures/before",
                                        SOURCE_DIR "/fixtures/after"};
    terminal_set_locale();
    Random random = {10};
    View view;
    view_init(&view);
    Error error;
    Explorer explorer;
    Grid grid = {0};
    explorer_init(&explorer, comparison_open(roots, &view.criteria, 2, &error), &view, 2);
    for (int step = 1; step <= 12000; step++) {
        explorer_collect(&explorer);
        screen_draw(&explorer, grid_reset(&grid, 1 + (int)random_below(&random, 170),
                                          1 + (int)random_below(&random, 50)));
        explorer_handle(&explorer, random_event(&random));
        if (step % 50 == 0)
            next_sort(&explorer);
        if (step % 100 == 0) {
            settle(&explorer);
            assert_as_afresh(&explorer);
        }
    }
    Comparison *last = explorer.comparison;
    explorer_release(&explorer);
    comparison_free(last);
    view_release(&view);
    grid_release(&grid);
}
