// The sample view, which covers the panes and shows one row in detail. Its pages are three plots of
// the samples, the notes on the verdict, the row's other metrics, and each rule's evidence.
#include "core/base/text.h"
#include "core/chart/sample_chart.h"
#include "core/model/metric.h"
#include "ui/panels/panel.h"
#include "ui/screens/metrics_page.h"
#include "ui/screens/screen.h"
#include "ui/screens/verdict.h"

#include <limits.h>
#include <string.h>

// The plots come first, in the order of SamplePlot.
typedef enum {
    PAGE_HISTOGRAMS,
    PAGE_CUMULATIVE,
    PAGE_RUN_ORDER,
    PAGE_NOTES,
    PAGE_METRICS,
    PAGE_RULES,
    PAGE_COUNT
} Page;

typedef struct {
    Page page;
    HistogramStyle style;
    int chart_width; // as last drawn
    MetricsPage metrics;
} SampleView;

static SampleView *state_of(Explorer *explorer) {
    return screen_state(explorer, &sample_view);
}

enum { STATISTICS_HEIGHT = 3, LABEL_WIDTH = 5, WIDEST_CELL = 12, NARROWEST_CELL = 9 };

// The columns of the table of statistics under a plot.
static const struct {
    const char *header;
    int percent; // -1 if only a summary gives it
    Stat stat;   // STAT_COUNT if only samples do
    int need;    // shown if at least this many cells fit
} statistics[] = {
    {"min", 0, STAT_MIN, 3},        {"p5", 5, STAT_COUNT, 8},  {"p25", 25, STAT_Q1, 6},
    {"median", 50, STAT_MEDIAN, 2}, {"p75", 75, STAT_Q3, 4},   {"p95", 95, STAT_COUNT, 7},
    {"p99", 99, STAT_COUNT, 9},     {"max", 100, STAT_MAX, 5}, {"mean", -1, STAT_MEAN, 10},
};

static double statistic_value(const Inspection *inspection, Scale scale, Side side, size_t index) {
    const Distribution *samples = &inspection->samples.sorted[scale][side];
    if (samples->count && statistics[index].percent >= 0)
        return distribution_percentile(samples, statistics[index].percent);
    const Metric *metric = inspection->row.metrics[side];
    return scale == SCALE_TIME ? metric_stat(metric, statistics[index].stat) : NAN;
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

static Label statistic_cell(double value, UnitScale unit) {
    return isnan(value)
               ? (Label){"-"}
               : label_printf(value * unit.scale < 1e4 ? "%.3f" : "%.6g", value * unit.scale);
}

static UnitScale statistics_unit(const Inspection *inspection, Scale scale) {
    Histogram histogram = inspection_histogram(inspection, (HistogramStyle){.scale = scale});
    double center = fmin(histogram.intervals[REF].center, histogram.intervals[CMP].center);
    return histogram_scale(&histogram, center);
}

// Each side's sample count and percentiles, or its summaries if it has no samples.
static void draw_statistics(const Inspection *inspection, Scale scale, Area area) {
    UnitScale unit = statistics_unit(inspection, scale);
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
    int width =
        clamp_int(area.width / ((int)COUNT_OF(statistics) + 1), NARROWEST_CELL, WIDEST_CELL);
    put_column(&area, width, "samples", cells, first);
    for (size_t i = 0; i < COUNT_OF(statistics); i++) {
        double ref = statistic_value(inspection, scale, REF, i);
        double cmp = statistic_value(inspection, scale, CMP, i);
        bool has_room = inspection_has_samples(inspection, scale) ? statistics[i].need <= fitting
                                                                  : area.width >= width;
        if (has_room && (!isnan(ref) || !isnan(cmp)))
            put_column(&area, width, statistics[i].header,
                       (Label[]){statistic_cell(ref, unit), statistic_cell(cmp, unit)}, first);
    }
}

enum { LEAST_CHART_HEIGHT = 9, TALLEST_CHART = 32 };

void put_histogram_style(Area *line, HistogramStyle style) {
    put_text(line, INK_DIM, style.log_counts ? ", log" : "");
    if (style.zoom == ZOOM_ALL)
        put_text(line, INK_DIM, ", all");
    else if (style.zoom)
        put_format(line, INK_DIM, ", %dx", 1 << style.zoom);
    area_cut_left(line, 2);
}

static void draw_legend(const Histogram *histogram, SamplePlot plot, Area line) {
    const char *what = histogram->unit == UNIT_SECONDS ? "time" : "value";
    if (plot == PLOT_HISTOGRAMS && histogram_has_samples(histogram)) {
        put_format(&line, INK_DIM, "%s, %d bins",
                   histogram->style.scale == SCALE_CYCLES ? "cycles" : what,
                   histogram_bin_count(histogram, line.width));
        put_histogram_style(&line, histogram->style);
    }
    put_text(&line, INK_DIM, sample_plot_key(histogram, plot));
}

static void draw_chart(Explorer *explorer, const Inspection *inspection, Area area) {
    SampleView *state = state_of(explorer);
    const Row *row = &inspection->row;
    Histogram histogram = inspection_histogram(inspection, state->style);
    state->chart_width = area.width;
    if (!row->metrics[REF] && !row->metrics[CMP])
        return;
    bool has_samples = inspection_has_samples(inspection, SCALE_TIME);
    SamplePlot plot = has_samples && area.height >= 6 ? (SamplePlot)state->page : PLOT_HISTOGRAMS;
    draw_legend(&histogram, plot, area_cut_top(&area, area.height > 8));
    CellCanvas cells = cell_canvas(area_cut_top(&area, has_samples ? area.height : 8));
    sample_plot_draw(&histogram, plot, &cells.canvas, 0);
    if (has_samples || inspection->is_pending || row->evidence->has_problem)
        return;
    if (explorer->view->criteria.metric && !row_is_derived(row)) {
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

// The benchmark and the axis values, on two lines if they do not fit on one.
static void draw_heading(const Explorer *explorer, const Row *row, Area *area) {
    Area whole = area_cut_top(area, 1), line = whole;
    put_row_position(explorer, &line);
    Buf values = {0}, title = {0};
    row_describe(row, &values);
    benchmark_label(&explorer->selection, row->group, INT_MAX, &title);
    int needed =
        text_width(buf_text(&title)) + text_width(buf_text(&values)) + text_width(" ·  · [0]");
    if (needed <= line.width || area->height < 12) {
        put_row_title(explorer, whole);
    } else {
        group_append_devices(row->group, " · ", &title);
        buf_truncate(&values, 0);
        row_describe_within(row, area->width, &values);
        put_name(area_cut_top(area, values.length > 0), BOLD, buf_text(&values));
        put_text(&line, BOLD, buf_text(&title));
    }
    buf_release(&values);
    buf_release(&title);
}

static void draw_tabs(Page current, Area line) {
    static const char *const names[PAGE_COUNT] = {"histogram", "cumulative", "order",
                                                  "notes",     "metrics",    "rules"};
    for (Page page = 0; page < PAGE_COUNT; page++) {
        bool is_current = page == current;
        put_format(&line, is_current ? INK_ACCENT | BOLD : INK_DIM, is_current ? "[%s] " : "%s ",
                   names[page]);
    }
}

static void draw_plot_page(Explorer *explorer, const Inspection *inspection, Area area,
                           bool is_roomy) {
    SampleView *state = state_of(explorer);
    area = area_cut_top(&area, TALLEST_CHART + STATISTICS_HEIGHT + 2);
    int least_height = state->page == PAGE_HISTOGRAMS ? LEAST_CHART_HEIGHT : 2 * LEAST_CHART_HEIGHT;
    if (area.height >= least_height + STATISTICS_HEIGHT) {
        draw_statistics(inspection, inspection_histogram(inspection, state->style).style.scale,
                        area_cut_bottom(&area, STATISTICS_HEIGHT));
        area_cut_bottom(&area, is_roomy);
    }
    draw_chart(explorer, inspection, area);
}

static void draw(Explorer *explorer, Area area) {
    SampleView *state = state_of(explorer);
    const Inspection *inspection = explorer_inspect(explorer);
    bool is_roomy = area.height >= 28;
    area = area_part(area, 1, is_roomy, area.width - 2, area.height);
    draw_heading(explorer, &inspection->row, &area);
    draw_tabs(state->page, area_cut_top(&area, area.height > 6));
    area_cut_top(&area, is_roomy);
    if (state->page == PAGE_NOTES) {
        put_verdict(&area, inspection, DETAIL_ALL, area.height);
    } else if (state->page == PAGE_RULES) {
        rules_page_draw(inspection, area);
    } else if (state->page == PAGE_METRICS) {
        metrics_page_draw(&state->metrics, inspection, area);
    } else {
        put_verdict(&area, inspection, state->page == PAGE_HISTOGRAMS ? DETAIL_USUAL : DETAIL_SHAPE,
                    max_int(1, area.height / 3));
        area_cut_top(&area, is_roomy);
        draw_plot_page(explorer, inspection, area, is_roomy);
    }
}

enum { BIN_STEPS = 10, PAN_LIMIT = 1 << ZOOM_LIMIT };

HistogramStyle samples_style(Explorer *explorer) {
    return state_of(explorer)->style;
}

void samples_next_page(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    state->page = (state->page + 1) % PAGE_COUNT;
}

static int bin_count(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    const Inspection *inspection = explorer_inspect(explorer);
    if (!inspection)
        return 0;
    Histogram histogram = inspection_histogram(inspection, state->style);
    return histogram_bin_count(&histogram, state->chart_width);
}

// Bins must be whole timer ticks and whole screen columns, so not every step changes their number.
// This goes on to the next step that does.
void samples_step_bins(Explorer *explorer, int direction) {
    if (explorer->selection.has_variants) { // their histograms start with a bin for each column
        int *coarseness = &state_of(explorer)->style.bin_step;
        *coarseness = clamp_int(*coarseness + direction, -BIN_STEPS / 2, 0);
        return;
    }
    int *step = &state_of(explorer)->style.bin_step, from = *step, before = bin_count(explorer);
    for (*step += direction; abs(*step) <= BIN_STEPS; *step += direction)
        if ((bin_count(explorer) - before) * direction > 0)
            return;
    *step = from;
    explorer_message(
        explorer, direction > 0 ? "The bins are already as fine as the timer and the screen allow."
                                : "The bins are already as wide as they can be.");
}

void samples_toggle_log_counts(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    state->style.log_counts = !state->style.log_counts;
}

void samples_step_zoom(Explorer *explorer, int direction) {
    HistogramStyle *style = &state_of(explorer)->style;
    int zoom = clamp_int(style->zoom + direction, ZOOM_ALL, ZOOM_LIMIT);
    if (zoom <= 0)
        style->pan = 0;
    else if (zoom != style->zoom)
        style->pan = direction > 0 ? style->pan * 2 : style->pan / 2;
    style->zoom = zoom;
}

void samples_toggle_cycles(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    const Inspection *inspection = explorer_inspect(explorer);
    if (inspection && inspection_has_samples(inspection, SCALE_CYCLES))
        state->style.scale = state->style.scale == SCALE_TIME ? SCALE_CYCLES : SCALE_TIME;
    else
        explorer_message(explorer,
                         "Cycles need each sample's time and clock, and this row lacks them.");
}

void samples_reset_scroll(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    state->style.pan = state->metrics.screenful = 0;
}

void samples_open(Explorer *explorer) {
    explorer->shows_samples = explorer_row(explorer);
    state_of(explorer)->style.zoom = 0;
    explorer_track_row(explorer);
    samples_reset_scroll(explorer);
    buf_truncate(&state_of(explorer)->metrics.search, 0);
    // A kernel's counters explain its change, and one that was launched once has no samples to
    // plot.
    const Row *row = explorer_row(explorer);
    if (row && row_is_kernel(row) &&
        (metric_is_lone(row->metrics[CMP]) || metrics_page_has_overview(row)))
        state_of(explorer)->page = PAGE_METRICS;
}

void search_here(Explorer *explorer) {
    SampleView *state = state_of(explorer);
    if (screen_in_focus(explorer) == &sample_view && explorer_row(explorer) &&
        state->page == PAGE_METRICS)
        metrics_page_search(explorer, &state->metrics);
    else if (screen_in_focus(explorer) == &ranking_screen)
        ranking_search(explorer);
    else
        open_regex_prompt(explorer);
}

static void move(Explorer *explorer, Motion motion) {
    SampleView *state = state_of(explorer);
    int step = (motion == MOVE_RIGHT) - (motion == MOVE_LEFT);
    int scroll = step + (motion == MOVE_PAGE_DOWN) - (motion == MOVE_PAGE_UP);
    if (scroll && state->page == PAGE_METRICS)
        state->metrics.screenful += scroll;
    else if (!step)
        move_row_cursor(explorer, motion);
    else
        state->style.pan = clamp_int(state->style.pan + step, -PAN_LIMIT, PAN_LIMIT);
}

// Waits for the samples if a worker is still reading them. The selection must not be empty.
static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    const SampleView *state = state_of(explorer);
    const Inspection *inspection;
    while ((inspection = explorer_inspect(explorer))->is_pending)
        inspector_wait(&explorer->inspector);
    SamplePlot plot = state->page <= PAGE_RUN_ORDER ? (SamplePlot)state->page : PLOT_HISTOGRAMS;
    SampleChart chart = {&explorer->selection, &inspection->row, &inspection->checks,
                         inspection_histogram(inspection, state->style), plot};
    sink(explorer, sample_chart_figure(&chart),
         plot == PLOT_HISTOGRAMS ? "the histograms" : "the samples", path);
    return true;
}

static const char *hints(Explorer *explorer) {
    if (state_of(explorer)->page == PAGE_METRICS)
        return "Esc back  Tab page  / search  PgDn/PgUp scroll  j/k row  n/N next change  e export "
               " ? help";
    if (state_of(explorer)->page >= PAGE_NOTES)
        return "Esc back  Tab page  j/k row  n/N next change  Y rerun command  e export  ? help";
    return "Esc back  Tab page  n/N next change  u time/cycles  z/Z zoom  b/B bins  L log  "
           "j/k row  h/l pan  Y rerun command  ? help";
}

static void release(void *state) {
    buf_release(&((SampleView *)state)->metrics.search);
}

// It needs no `enter`, since the key table does not bind Enter here.
const Screen sample_view = {NULL,
                            draw,
                            move,
                            .state_size = sizeof(SampleView),
                            .release = release,
                            .picture = picture,
                            .current_hints = hints};
