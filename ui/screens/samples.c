// The sample view: one row's plots, percentiles and evidence, and its other pages.
#include "core/base/text.h"
#include "core/chart/cumulative.h"
#include "core/chart/run_order.h"
#include "core/chart/sample_chart.h"
#include "ui/cell_canvas.h"
#include "ui/screens/parts.h"

enum { LEAST_CHART_WIDTH = 30, LEAST_CHART_HEIGHT = 9, TALLEST_CHART = 32 };

static void draw_legend(const Histogram *histogram, SamplePlot plot, Area line) {
    HistogramStyle style = histogram->style;
    if (plot == PLOT_HISTOGRAMS && histogram_has_samples(histogram))
        put_format(&line, INK_DIM, "%s, %d bins%s%s  ",
                   style.scale == SCALE_CYCLES       ? "cycles"
                   : histogram->unit == UNIT_SECONDS ? "time"
                                                     : "value",
                   histogram_bin_count(histogram, line.width), style.log_counts ? ", log" : "",
                   style.zoom == ZOOM_ALL ? ", all"
                   : style.zoom           ? label_printf(", %dx", 1 << style.zoom).text
                                          : "");
    put_text(&line, INK_DIM, sample_plot_key(histogram, plot));
}

static void draw_chart(Explorer *explorer, const Inspection *inspection, Area area) {
    const Row *row = &inspection->row;
    Histogram histogram = inspection_histogram(inspection, explorer->histogram);
    explorer->chart_width = area.width;
    if (!row->metrics[REF] && !row->metrics[CMP])
        return;
    bool has_samples = inspection_has_samples(inspection, SCALE_TIME);
    SamplePlot plot =
        has_samples && area.height >= 6 ? (SamplePlot)explorer->page : PLOT_HISTOGRAMS;
    draw_legend(&histogram, plot, area_cut_top(&area, area.height > 8));
    CellCanvas cells = cell_canvas(area_cut_top(&area, has_samples ? area.height : 8));
    if (plot != PLOT_HISTOGRAMS)
        (plot == PLOT_CUMULATIVE ? cumulative_draw : run_order_draw)(&histogram, &cells.canvas, 0,
                                                                     cells.canvas.height);
    else if (cells.canvas.height >= 8)
        histogram_draw(&histogram, &cells.canvas, 0, cells.canvas.height);
    else
        histogram_draw_compact(&histogram, &cells.canvas);
    if (has_samples || inspection->is_pending || row_has_problem(row))
        return;
    if (explorer->view->criteria.metric && row->amount == 0) {
        put_paragraph(&area, INK_DIM,
                      "This metric has no samples, so this is drawn from its summaries.");
        return;
    }
    char *advice =
        string_printf("No samples were saved, so this is drawn from the summaries. Run the "
                      "benchmark with %s to see the distributions.",
                      tool_samples_option(row->group->results[row->states[CMP] ? CMP : REF]->tool));
    put_paragraph(&area, INK_WARN, advice);
    free(advice);
}

// The benchmark, and under it the axis values if the two do not fit one line.
static void draw_heading(const Explorer *explorer, const Row *row, Area *area) {
    Area line = area_cut_top(area, 1);
    put_right(&line, INK_PLAIN,
              label_printf("  %d/%d", explorer->rows.cursor + 1, explorer->rows.count).text);
    Buf values = {0}, title = {0};
    row_describe(row, &values);
    benchmark_label(&explorer->selection, row->group, INT_MAX, &title);
    int needed =
        text_width(buf_text(&title)) + text_width(buf_text(&values)) + text_width(" ·  · [0]");
    if (needed <= line.width || area->height < 12) {
        buf_truncate(&title, 0);
        row_title(explorer, row, line.width, &title);
    } else {
        buf_add(&title, " · ");
        group_describe_devices(row->group, &title);
        buf_truncate(&values, 0);
        row_describe_within(row, area->width, &values);
        put_name(area_cut_top(area, values.length > 0), BOLD, buf_text(&values));
    }
    put_text(&line, BOLD, buf_text(&title));
    buf_release(&values);
    buf_release(&title);
}

static void draw_tabs(const Explorer *explorer, const Inspection *inspection, Area line) {
    static const char *const names[PAGE_COUNT] = {"histogram", "cumulative", "order", "notes",
                                                  "metrics"};
    for (Page page = 0; page < PAGE_COUNT; page++) {
        bool is_current = page == explorer->page;
        put_format(&line, is_current ? INK_ACCENT | BOLD : INK_DIM, is_current ? "[%s] " : "%s ",
                   names[page]);
    }
    put_rules(&line, inspection);
}

// The histograms have the evidence beside them. The other plots take its room, unless there is
// plenty.
static void draw_plot_page(Explorer *explorer, const Inspection *inspection, Area area,
                           bool is_roomy) {
    area = area_cut_top(&area, TALLEST_CHART + FIGURES_HEIGHT + 2);
    int least_height =
        explorer->page == PAGE_HISTOGRAMS ? LEAST_CHART_HEIGHT : 2 * LEAST_CHART_HEIGHT;
    int least_width = explorer->page == PAGE_HISTOGRAMS ? LEAST_CHART_WIDTH : 3 * LEAST_CHART_WIDTH;
    if (area.height >= least_height + FIGURES_HEIGHT) {
        figures_draw(inspection, inspection_histogram(inspection, explorer->histogram).style.scale,
                     area_cut_bottom(&area, FIGURES_HEIGHT));
        area_cut_bottom(&area, is_roomy);
    }
    if (area.width >= least_width + EVIDENCE_WIDTH && !inspection_is_one_sided(inspection)) {
        Area side = area_cut_right(&area, EVIDENCE_WIDTH + (is_roomy ? 4 : 0));
        area_fill(area_part(area_cut_left(&side, 3), 1, 0, 1, side.height), U'│', INK_DIM);
        evidence_draw(inspection, side);
    }
    draw_chart(explorer, inspection, area);
}

void samples_draw(Explorer *explorer, Area area) {
    const Inspection *inspection = explorer_inspect(explorer);
    bool is_roomy = area.height >= 28;
    area = area_part(area, 1, is_roomy, area.width - 2, area.height);
    draw_heading(explorer, &inspection->row, &area);
    draw_tabs(explorer, inspection, area_cut_top(&area, area.height > 6));
    area_cut_top(&area, is_roomy);
    if (explorer->page == PAGE_NOTES) {
        put_verdict(&area, inspection, WORDS_ALL, area.height);
    } else if (explorer->page == PAGE_METRICS) {
        moves_draw(explorer, inspection, area);
    } else {
        put_verdict(&area, inspection,
                    explorer->page == PAGE_HISTOGRAMS ? WORDS_USUAL : WORDS_OF_SHAPE,
                    max_int(1, area.height / 3));
        area_cut_top(&area, is_roomy);
        draw_plot_page(explorer, inspection, area, is_roomy);
    }
}
