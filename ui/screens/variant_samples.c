// The sample view for three or more variants: all their histograms, stacked on one axis.
#include "core/chart/stack_chart.h"
#include "core/words/variant_text.h"
#include "ui/cell_canvas.h"
#include "ui/navigation.h"
#include "ui/screens/variants.h"

// The screen's state is the chart of the row that it last showed.
static const StackChart *current_chart(Explorer *explorer) {
    StackChart *chart = screen_state(explorer, &variant_samples);
    HistogramStyle style = samples_style(explorer);
    const Row *row = explorer_row(explorer);
    if (chart->row != row || chart->style.scale != style.scale) {
        stack_chart_release(chart);
        stack_chart_init(chart, &explorer->selection, row, style.scale);
    }
    if (chart->scale != SCALE_TIME && !stack_chart_has_samples(chart))
        stack_chart_init(chart, &explorer->selection, row, SCALE_TIME);
    chart->style = style;
    chart->cursor = variant_cursor(explorer);
    return chart;
}

static void release(void *chart) {
    stack_chart_release(chart);
}

static void draw_legend(const StackChart *chart, Area line) {
    const char *what = chart->scale == SCALE_CYCLES ? "cycles" : "samples";
    put_text(&line, INK_DIM,
             stack_chart_has_samples(chart) ? what : "no samples, so each variant's interval");
    put_histogram_style(&line, chart->style);
    put_text(&line, INK_DIM, MARK_BEST " best  " MARK_TIE " tied with it");
}

static void draw(Explorer *explorer, Area area) {
    const StackChart *chart = current_chart(explorer);
    area = area_inset(area);
    put_row_title(explorer, area_cut_top(&area, 1));

    Buf text = {0};
    buf_printf(&text, "%s: ", variant_title(&explorer->selection, chart->cursor));
    standing_describe(&explorer->selection, &chart->standing, chart->cursor, &text);
    Area line = area_cut_top(&area, area.height > 4);
    put_text(&line, INK_PLAIN, buf_text(&text));
    buf_release(&text);

    draw_legend(chart, area_cut_top(&area, area.height > 2 + (int)chart->standing.count));
    CellCanvas cells = cell_canvas(area);
    stack_chart_draw(chart, &cells.canvas, 0, true);
}

static void move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        variant_cursor_step(explorer, motion == MOVE_LEFT ? -1 : 1);
    else
        move_row_cursor(explorer, motion);
}

static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    sink(explorer, stack_chart_figure(current_chart(explorer)), "the histograms", path);
    return true;
}

const Screen variant_samples = {"Esc back  h/l variant  z/Z zoom on it  o open pair  j/k row  b/B "
                                "bins  L log  u time/cycles  ? help",
                                draw,
                                move,
                                .state_size = sizeof(StackChart),
                                release,
                                release,
                                .picture = picture};
