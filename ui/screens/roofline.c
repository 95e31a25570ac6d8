// The roofline of the table's kernels. Its cursor is the table's.
#include "core/base/text.h"
#include "ui/actions.h"
#include "ui/cell_canvas.h"
#include "ui/screens/screen.h"

// Making it reads every kernel's counters, so it is kept until the selection changes.
static RooflineChart *current_chart(Explorer *explorer) {
    if (!explorer->roofline.selection)
        roofline_chart_for(&explorer->roofline, &explorer->selection, explorer->roofs);
    explorer->roofline.highlight = (size_t)explorer->rows.cursor;
    return &explorer->roofline;
}

static void draw(Explorer *explorer, Area area) {
    if (!explorer_row(explorer)) {
        empty_draw(explorer, area);
        return;
    }
    CellCanvas cells = cell_canvas(area_inset(area));
    roofline_chart_draw(current_chart(explorer), &cells.canvas);
}

// Steps to the next that the counters allow.
static void choose_axis(Explorer *explorer, size_t which) {
    RooflineChart *chart = current_chart(explorer);
    RooflineChoices choices = roofline_choices_in(&explorer->selection);
    const bool *allowed = which ? choices.has_precision : choices.has_level;
    int count = which ? PRECISION_COUNT : LEVEL_COUNT,
        from = which ? (int)chart->precision : (int)chart->level;
    int next = (from + 1) % count;
    while (next != from && !allowed[next])
        next = (next + 1) % count;
    if (next == from)
        explorer_say(explorer, "These kernels have counters for no other %s.",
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
    if (roofline_chart_is_known(&chart))
        sink(explorer, roofline_chart_figure(&chart), "the roofline", path);
    return roofline_chart_is_known(&chart);
}

void open_roofline(Explorer *explorer) {
    explorer_toggle(explorer, SCREEN_ROOFLINE);
}

const Screen roofline_screen = {
    "j/k kernel  x memory level  X precision  Enter counters  Esc table  e export  ? help",
    draw,
    move_among_rows,
    open_samples,
    .choose_axis = choose_axis,
    .picture = picture};
