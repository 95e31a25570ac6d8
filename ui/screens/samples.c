// Under the histograms: each side's sample count and percentiles, or failing that its summaries.
#include "core/base/text.h"
#include "core/chart/histogram.h"
#include "core/chart/sample_chart.h"
#include "core/judge/moves.h"
#include "core/model/quantity.h"
#include "ui/actions.h"
#include "ui/cell_canvas.h"
#include "ui/screens/screen.h"

#include <string.h>

enum { LABEL_WIDTH = 5, WIDEST_CELL = 12, NARROWEST_CELL = 9 };

static const struct {
    const char *header;
    int percent; // -1 if only a summary gives it
    Stat stat;   // STAT_COUNT if only samples do
    int need;    // shown if at least this many cells fit
} figures[] = {
    {"min", 0, STAT_MIN, 3},        {"p5", 5, STAT_COUNT, 8},  {"p25", 25, STAT_Q1, 6},
    {"median", 50, STAT_MEDIAN, 2}, {"p75", 75, STAT_Q3, 4},   {"p95", 95, STAT_COUNT, 7},
    {"p99", 99, STAT_COUNT, 9},     {"max", 100, STAT_MAX, 5}, {"mean", -1, STAT_MEAN, 10},
};

static double figure_value(const Inspection *inspection, Scale scale, Side side, size_t index) {
    const Distribution *samples = &inspection->samples.sorted[scale][side];
    if (samples->count && figures[index].percent >= 0)
        return distribution_percentile(samples, figures[index].percent);
    const Metric *metric = inspection->row.metrics[side];
    return scale == SCALE_TIME ? metric_stat(metric, figures[index].stat) : NAN;
}

static void put_column(Area *area, int width, const char *header, const Label cells[SIDE_COUNT],
                       Side first) {
    Area column = area_cut_left(area, width), line = area_line(column, 0);
    put_right(&line, INK_ACCENT, header);
    for (Side side = first; side < SIDE_COUNT; side++) {
        line = area_line(column, (int)(side - first) + 1);
        put_right(&line, INK_PLAIN, cells[side].text);
    }
}

static Label figure_cell(double value, UnitScale unit) {
    return isnan(value)
               ? (Label){"-"}
               : label_printf(value * unit.scale < 1e4 ? "%.3f" : "%.6g", value * unit.scale);
}

static UnitScale figure_unit(const Inspection *inspection, Scale scale) {
    Histogram histogram = inspection_histogram(inspection, (HistogramStyle){.scale = scale});
    double center = fmin(histogram.intervals[REF].center, histogram.intervals[CMP].center);
    return histogram_scale(&histogram, center);
}

void figures_draw(const Inspection *inspection, Scale scale, Area area) {
    UnitScale unit = figure_unit(inspection, scale);
    Area labels = area_cut_left(&area, max_int(LABEL_WIDTH, (int)strlen(unit.name))),
         line = area_line(labels, 0);
    put_text(&line, INK_ACCENT, unit.name);
    Label cells[SIDE_COUNT];
    Side first = inspection_is_one_sided(inspection) ? CMP : REF;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        line = area_line(labels, (int)side + 1);
        put_text(&line, side_ink(side) | BOLD, first == REF ? side_name(side) : "");
        double count = row_sample_count(&inspection->row, side);
        cells[side] = isnan(count) ? (Label){"-"} : label_printf("%.0f", count);
    }
    int fitting = area.width / NARROWEST_CELL;
    int width = clamp_int(area.width / ((int)COUNT_OF(figures) + 1), NARROWEST_CELL, WIDEST_CELL);
    put_column(&area, width, "samples", cells, first);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        double ref = figure_value(inspection, scale, REF, i);
        double cmp = figure_value(inspection, scale, CMP, i);
        bool has_room = inspection_has_samples(inspection, scale) ? figures[i].need <= fitting
                                                                  : area.width >= width;
        if (has_room && (!isnan(ref) || !isnan(cmp)))
            put_column(&area, width, figures[i].header,
                       (Label[]){figure_cell(ref, unit), figure_cell(cmp, unit)}, first);
    }
}

// A page of the sample view: the row's other metrics, those that moved most first.

enum { METRIC_VALUE_WIDTH = 15, CHANGE_WIDTH = 15, WIDEST_LINE = 150 };

static Ink move_ink(const Move *move) {
    double diff = move_diff(move);
    return !(fabs(diff) >= 0.01)                                     ? INK_DIM
           : (diff > 0) == (move->info->direction == LESS_IS_BETTER) ? INK_SLOW
                                                                     : INK_FAST;
}

static void put_metric_cell(Area *line, int width, Style style, const char *text) {
    Area cell = area_cut_right(line, width);
    put_right(&cell, style, text);
}

// With no move, draws the headers.
static void draw_metric(const Move *move, bool is_one_sided, Area line) {
    Style plain = move ? INK_PLAIN : INK_ACCENT;
    if (!is_one_sided)
        put_metric_cell(&line, CHANGE_WIDTH, move ? move_ink(move) : plain,
                        move ? quantity_change(move->info, move_diff(move)).text : "Change");
    for (int side = CMP; side >= (is_one_sided ? CMP : REF); side--)
        put_metric_cell(&line, METRIC_VALUE_WIDTH, plain,
                        move           ? quantity_format(move->info->unit, move->values[side]).text
                        : is_one_sided ? "Value"
                                       : side_name((Side)side));
    put_name(line, plain, !move ? "Metric" : move->info->name);
}

void moves_draw(Explorer *explorer, const Inspection *inspection, Area area) {
    Moves moves = moves_of(&inspection->row);
    bool is_one_sided = inspection_is_one_sided(inspection);
    area = area_cut_left(&area, WIDEST_LINE);
    draw_metric(NULL, is_one_sided, area_cut_top(&area, 1));
    Area more = area_cut_bottom(&area, (int)moves.count > area.height);
    int page = max_int(1, area.height), pages = ((int)moves.count + page - 1) / page;
    explorer->moves_page = clamp_int(explorer->moves_page, 0, pages - 1);
    for (size_t i = (size_t)explorer->moves_page * (size_t)page; i < moves.count && area.height;
         i++)
        draw_metric(&moves.items[i], is_one_sided, area_cut_top(&area, 1));
    put_format(&more, INK_DIM, "page %d of %d; h/l turn it", explorer->moves_page + 1, pages);
    vec_release(&moves);
}

// The sample view: one row's plots, percentiles and evidence, and its other pages.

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

// The keys of the sample view.

enum { BIN_STEPS = 10, PAN_LIMIT = 1 << ZOOM_LIMIT };

void next_page(Explorer *explorer) {
    explorer->page = (explorer->page + 1) % PAGE_COUNT;
}

static int bin_count(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer);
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
    if (explorer->page == PAGE_METRICS)
        explorer->moves_page += step; // drawing holds it to the pages
    else
        explorer->histogram.pan = clamp_int(explorer->histogram.pan + step, -PAN_LIMIT, PAN_LIMIT);
}

void toggle_cycles(Explorer *explorer) {
    const Inspection *inspection = explorer_inspect(explorer);
    if (inspection && inspection_has_samples(inspection, SCALE_CYCLES))
        explorer->histogram.scale =
            explorer->histogram.scale == SCALE_TIME ? SCALE_CYCLES : SCALE_TIME;
    else
        explorer_say(explorer, "Cycles need the sidecars of both sample times and clocks.");
}
