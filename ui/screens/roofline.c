// The roofline screen: the selection's profiled kernels against their device's ceilings. It
// highlights the kernel under the row cursor.
#include "ui/screens/screen.h"

static void drop_chart(void *chart) {
    roofline_chart_release(chart);
    *(RooflineChart *)chart = (RooflineChart){0};
}

// The screen's state. Building it reads every kernel's counters, so it is kept until the selection
// changes.
static RooflineChart *current_chart(Explorer *explorer) {
    RooflineChart *chart = screen_state(explorer, &roofline_screen);
    if (!chart->selection)
        roofline_chart_init(chart, &explorer->selection, explorer->roofs);
    chart->highlight = (size_t)explorer->rows.cursor;
    return chart;
}

static void draw(Explorer *explorer, Area area) {
    if (!explorer_row(explorer)) {
        screen_draw_empty(explorer, area);
        return;
    }
    const RooflineChart *chart = current_chart(explorer);
    CellCanvas cells = cell_canvas(area_inset(area));
    if (roofline_chart_draw(chart, &cells.canvas, 0))
        return;
    Buf missing = {0};
    roofline_chart_missing(chart, &missing);
    put_paragraph(&cells.area, INK_WARN,
                  chart->is_known ? "too small for a roofline" : buf_text(&missing));
    buf_release(&missing);
}

// Steps to the next memory level (x) or precision (X) for which the kernels have counters.
static void choose_axis(Explorer *explorer, size_t which) {
    RooflineChart *chart = current_chart(explorer);
    const bool *allowed = which ? chart->has_precision : chart->has_level;
    int count = which ? PRECISION_COUNT : LEVEL_COUNT,
        from = which ? (int)chart->precision : (int)chart->level;
    int next = (from + 1) % count;
    while (next != from && !allowed[next])
        next = (next + 1) % count;
    if (next == from)
        explorer_message(explorer, "These kernels have counters for no other %s.",
                         which ? "precision" : "memory level");
    else if (which)
        explorer->roofs.precision = (Precision)next;
    else
        explorer->roofs.level = (MemoryLevel)next;
    explorer_reselect(explorer);
}

static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    RooflineChart chart = *current_chart(explorer);
    chart.highlight = SIZE_MAX;
    if (chart.is_known)
        sink(explorer, roofline_chart_figure(&chart), "the roofline", path);
    return chart.is_known;
}

const Screen roofline_screen = {
    "j/k kernel  x memory level  X precision  Enter counters  Esc table  e export  ? help",
    draw,
    move_row_cursor,
    samples_open,
    sizeof(RooflineChart),
    .drop_cache = drop_chart,
    .choose_axis = choose_axis,
    .picture = picture};
