// The charts that are exported as pictures draw on the terminal's canvas too.
#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/scaling_chart.h"
#include "tests/support/support.h"
#include "ui/grid.h"
#include "ui/terminal.h"

#include <string.h>

static View view;
static Comparison *comparison;
static Selection selection;

static void open_fixtures(void) {
    static const char *const roots[] = {SOURCE_DIR "/fixtures/before",
                                        SOURCE_DIR "/fixtures/after"};
    Error error;
    terminal_set_locale();
    view_init(&view);
    cr_assert(view_set_pattern(&view, "radix", &error));
    comparison = comparison_open(roots, &view.criteria, 1, NULL, &error);
    comparison_wait(comparison, -1);
    selection_init(&selection, comparison, &view);
}

static void close_fixtures(void) {
    selection_release(&selection);
    comparison_free(comparison);
    view_release(&view);
}

TestSuite(charts, .init = open_fixtures, .fini = close_fixtures);

static void expect_drawn(Figure figure, const char *const *parts, size_t count) {
    Grid grid = {0};
    CellCanvas cells = cell_canvas(grid_reset(&grid, figure.width, figure.height));
    figure.draw(figure.data, &cells.canvas);
    Buf text = {0};
    for (int i = 0; i < grid.width * grid.height; i++) {
        utf8_add(&text, grid.cells[i].character);
        buf_add(&text, (i + 1) % grid.width ? "" : "\n");
    }
    for (size_t i = 0; i < count; i++)
        cr_expect(strstr(buf_text(&text), parts[i]), "no '%s' in:\n%s", parts[i], buf_text(&text));
    buf_release(&text);
    grid_release(&grid);
}

Test(charts, bars_have_labels_a_legend_and_a_scale) {
    static const char *const parts[] = {
        "SLOW (4)", "radix, [1] Synthetic B2", "T=F64 Elements=2^28", "████", "+12.0% SLOW",
        " 10% ",    "right is worse"};
    DiffChart chart;
    diff_chart_init(&chart, &selection);
    expect_drawn(diff_chart_figure(&chart), parts, COUNT_OF(parts));
    diff_chart_release(&chart);
}

Test(charts, lines_have_units_a_legend_and_both_scales) {
    static const char *const parts[] = {
        "Time (log scale)",         "100 us", "1 ms",  "2^16", "2^28",
        "Elements{io} (log scale)", "REF",    "T=F64", "●",    "⠤"};
    AlongChart chart;
    along_chart_init(&chart, &selection, selection.sections.items[0].group, "Elements");
    cr_expect(chart.series.count == 3 && chart.points.count == 12);
    expect_drawn(along_chart_figure(&chart), parts, COUNT_OF(parts));
    along_chart_release(&chart);
}
