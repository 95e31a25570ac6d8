// The sample view: one row's histograms, percentiles and evidence.
#include "core/base/text.h"
#include "core/chart/bins.h"
#include "ui/cell_canvas.h"
#include "ui/screens/screens.h"

enum {

    LEAST_CHART_WIDTH = 30,
    TALLEST_CHART = 32,
    BIN_STEPS = 10,
    PAN_LIMIT = 1 << ZOOM_LIMIT
};

static void draw_legend(const Histogram *histogram, Area line) {
    HistogramStyle style = histogram->style;
    if (histogram_has_samples(histogram))
        put_format(&line, INK_DIM, "%s, %d bins%s%s  ",
                   style.scale == SCALE_TIME ? "time" : "cycles",
                   histogram_bin_count(histogram, line.width), style.log_counts ? ", log" : "",
                   style.zoom == ZOOM_ALL ? ", all"
                   : style.zoom           ? label_printf(", %dx", 1 << style.zoom).text
                                          : "");
    put_text(&line, INK_DIM, histogram_key(histogram));
}

static void draw_chart(Explorer *explorer, const Inspection *inspection, Area area) {
    const Row *row = &inspection->row;
    Histogram histogram = inspection_histogram(inspection, explorer->histogram);
    explorer->chart_width = area.width;
    if (!row->metrics[REF] && !row->metrics[CMP])
        return;
    draw_legend(&histogram, area_cut_top(&area, area.height > 8));
    bool has_samples = inspection_has_samples(inspection, SCALE_TIME);
    CellCanvas cells = cell_canvas(area_cut_top(&area, has_samples ? area.height : 8));
    if (cells.canvas.height >= 8)
        histogram_draw(&histogram, &cells.canvas, 0, cells.canvas.height);
    else
        histogram_draw_compact(&histogram, &cells.canvas);
    if (has_samples || row->evidence.sides[REF].problem || row->evidence.sides[CMP].problem)
        return;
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

void samples_draw(Explorer *explorer, Area area) {
    const Inspection *inspection = explorer_inspect(explorer, GATHER_EVERYTHING);
    bool is_roomy = area.height >= 28;
    area = area_part(area, 1, is_roomy, area.width - 2, area.height);
    draw_heading(explorer, &inspection->row, &area);
    Area words = area_cut_top(
        &area, min_int(verdict_height(inspection, area.width), max_int(1, area.height / 4)));
    put_verdict(&words, inspection);
    area_cut_top(&area, is_roomy);
    area = area_cut_top(&area, TALLEST_CHART + FIGURES_HEIGHT + 2);
    if (area.height >= 9 + FIGURES_HEIGHT) {
        figures_draw(inspection, inspection_histogram(inspection, explorer->histogram).style.scale,
                     area_cut_bottom(&area, FIGURES_HEIGHT));
        area_cut_bottom(&area, is_roomy);
    }
    if (area.width >= LEAST_CHART_WIDTH + EVIDENCE_WIDTH) {
        Area side = area_cut_right(&area, EVIDENCE_WIDTH + (is_roomy ? 4 : 0));
        area_fill(area_part(area_cut_left(&side, 3), 1, 0, 1, side.height), U'│', INK_DIM);
        evidence_draw(explorer, inspection, side);
    }
    draw_chart(explorer, inspection, area);
}

static int bin_count(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer, GATHER_EVERYTHING);
    if (!inspection)
        return 0;
    Histogram histogram = inspection_histogram(inspection, explorer->histogram);
    return histogram_bin_count(&histogram, explorer->chart_width);
}

// The timer's grid and whole columns allow only some counts, so this goes on to the next that does.
static void step_bins(Explorer *explorer, int direction) {
    int *step = &explorer->histogram.bin_step, from = *step, before = bin_count(explorer);
    for (*step += direction; abs(*step) <= BIN_STEPS; *step += direction)
        if ((bin_count(explorer) - before) * direction > 0)
            return;
    *step = from;
    explorer_say(explorer, direction > 0 ? "The timer's tick and the screen allow no finer bins."
                                         : "There can be no fewer bins.");
}

void fewer_bins(Explorer *explorer) {
    step_bins(explorer, -1);
}

void more_bins(Explorer *explorer) {
    step_bins(explorer, 1);
}

void toggle_log_counts(Explorer *explorer) {
    explorer->histogram.log_counts = !explorer->histogram.log_counts;
}

static void step_zoom(HistogramStyle *style, int direction) {
    int zoom = clamp_int(style->zoom + direction, ZOOM_ALL, ZOOM_LIMIT);
    style->pan = zoom <= 0            ? 0
                 : zoom > style->zoom ? style->pan * 2
                 : zoom < style->zoom ? style->pan / 2
                                      : style->pan;
    style->zoom = zoom;
}

void zoom_in(Explorer *explorer) {
    step_zoom(&explorer->histogram, 1);
}

void zoom_out(Explorer *explorer) {
    step_zoom(&explorer->histogram, -1);
}

void pan_samples(Explorer *explorer, int step) {
    explorer->histogram.pan = clamp_int(explorer->histogram.pan + step, -PAN_LIMIT, PAN_LIMIT);
}

void toggle_cycles(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer, GATHER_EVERYTHING);
    if (inspection && inspection_has_samples(inspection, SCALE_CYCLES))
        explorer->histogram.scale =
            explorer->histogram.scale == SCALE_TIME ? SCALE_CYCLES : SCALE_TIME;
    else
        explorer_say(explorer, "Cycles need the sidecars of both sample times and clocks.");
}
