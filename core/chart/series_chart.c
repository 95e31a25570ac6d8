#include "core/chart/series_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/history_text.h"

enum { WIDTH = 110, HEAD_LINES = 3, PANEL_LINES = 12, LONE_PANEL_LINES = 28 };

// In standard deviations, each way: about 95% of the runs lie in the band.
static const double BAND = 2;

typedef struct {
    const Row *row;
    const Timeline *timeline;
    Canvas *canvas;
    double left, right;
    YAxis y_axis;
} Panel;

// Each run has a slot of equal width, and its number is the left edge.
static double x_of(const Panel *panel, double run) {
    return panel->left + run / (double)panel->timeline->run_count * (panel->right - panel->left);
}

static Point point_at(const Panel *panel, double run, double logarithm) {
    return (Point){x_of(panel, run), y_axis_position(&panel->y_axis, exp(logarithm))};
}

// NAN if the row has no value at all.
static Range range_of(const Timeline *timeline) {
    Range range = NO_RANGE;
    for (size_t run = 0; run < timeline->run_count; run++)
        range = range_with(range, timeline->series.values[run], timeline->series.values[run]);
    for (size_t i = 0; i < timeline->series.level_count; i++) {
        const SeriesLevel *level = &timeline->series.levels[i];
        range = range_with(range, level->mean - BAND * level->deviation,
                           level->mean + BAND * level->deviation);
    }
    return y_axis_padded((Range){exp(range.low), exp(range.high)}, true);
}

// A level is drawn only from its first run with a value to its last.
static void draw_levels(const Panel *panel) {
    const TimeSeries *series = &panel->timeline->series;
    for (size_t i = 0; i < series->level_count; i++) {
        const SeriesLevel *level = &series->levels[i];
        size_t first = level->start, after = series_level_end(series, i);
        while (first < after && isnan(series->values[first]))
            first++;
        while (first < after && isnan(series->values[after - 1]))
            after--;
        double start = (double)first, end = (double)after;
        double high = level->mean + BAND * level->deviation, low = 2 * level->mean - high;
        panel->canvas->line(panel->canvas, point_at(panel, start, level->mean),
                            point_at(panel, end, level->mean), STROKE_SOLID, INK_REF);
        panel->canvas->band(panel->canvas,
                            (Point[]){point_at(panel, start, high), point_at(panel, end, high),
                                      point_at(panel, end, low), point_at(panel, start, low)},
                            INK_REF);
    }
}

static Ink ink_of(const Panel *panel, size_t run) {
    const Outlier *outlier = series_outlier_at(&panel->timeline->series, run);
    if (run + 1 == panel->timeline->run_count && status_is_change(panel->row->judgement.status))
        return status_ink(panel->row->judgement.status);
    return outlier && outlier->is_significant ? INK_WARN : INK_CMP;
}

// Where runs outnumber the columns, ordinary ones are small marks, so that the levels still show.
static void draw_runs(const Panel *panel) {
    Canvas *canvas = panel->canvas;
    bool is_crowded = (double)panel->timeline->run_count > panel->right - panel->left;
    for (size_t run = 0; run < panel->timeline->run_count; run++) {
        Point at = point_at(panel, (double)run + 0.5, panel->timeline->series.values[run]);
        Ink ink = ink_of(panel, run);
        if (isnan(at.y))
            continue;
        if (is_crowded && ink == INK_CMP)
            canvas->line(canvas, at, (Point){at.x + 0.25, at.y}, STROKE_SOLID, ink);
        else
            canvas->dot(canvas, at, ink);
    }
}

static void draw_vertical(const Panel *panel, double run, Ink ink) {
    double x = x_of(panel, run);
    panel->canvas->line(panel->canvas, (Point){x, panel->y_axis.top},
                        (Point){x, panel->y_axis.bottom - 0.05}, STROKE_DASHED, ink);
}

static void draw_run_axis(const Panel *panel, size_t cursor, int line) {
    enum { LABEL_ROOM = 7 };
    Canvas *canvas = panel->canvas;
    size_t count = panel->timeline->series.count;
    size_t step = (size_t)axis_round_step(
        greater(LABEL_ROOM * (double)count / (panel->right - panel->left), 1));
    canvas->rule(canvas, panel->left, panel->right, line, INK_DIM);
    canvas->text(canvas, panel->left - 2, line + 1, ALIGN_RIGHT, INK_DIM, "run");
    for (size_t number = step; number <= count; number += step) {
        double x = x_of(panel, (double)number - 0.5);
        Label label = label_printf("%zu", number);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        canvas->text(canvas,
                     lesser(floor(x) + 0.49, canvas->width - ceil(text_width(label.text) / 2.0)),
                     line + 1, ALIGN_CENTER, INK_DIM, label.text);
    }
    if (cursor != NO_CURSOR)
        canvas->text(canvas, floor(x_of(panel, (double)cursor + 0.5)), line, ALIGN_LEFT, INK_ACCENT,
                     "▲");
}

void series_draw(const Row *row, size_t cursor, bool with_axis, Canvas *canvas, int top, int end) {
    int bottom = end - (with_axis ? 2 : 0);
    Panel panel = {row,
                   row->timeline,
                   canvas,
                   Y_AXIS_WIDTH,
                   canvas->width - 0.01,
                   {range_of(row->timeline), true, top, bottom, row_metric(row)->unit, false}};
    if (panel.right <= panel.left + 2 || bottom <= top || !is_good(panel.y_axis.range.low) ||
        !is_good(panel.y_axis.range.high))
        return;
    y_axis_draw(&panel.y_axis, canvas, panel.left - 0.5, panel.right);
    draw_levels(&panel);
    for (size_t i = 0; i < row->timeline->machine_changes.count; i++)
        draw_vertical(&panel, row->timeline->machine_changes.items[i].run, INK_WARN);
    if (cursor != NO_CURSOR)
        draw_vertical(&panel, (double)cursor + 0.5, INK_ACCENT);
    draw_runs(&panel);
    if (with_axis)
        draw_run_axis(&panel, cursor, bottom);
}

static void add_row(SeriesChart *chart, const Row *row) {
    for (size_t i = 0; i < chart->count; i++)
        if (chart->rows[i] == row)
            return;
    if (chart->count < MOST_SERIES_PANELS && row->timeline->series.level_count)
        chart->rows[chart->count++] = row;
}

SeriesChart series_chart_of_view(const Selection *selection) {
    SeriesChart chart = {.selection = selection};
    for (size_t i = 0; i < selection->events.list.count; i++)
        add_row(&chart, selection->events.list.items[i].largest);
    for (size_t i = 0; i < selection->visible.count; i++)
        add_row(&chart, selection->visible.items[i].row);
    return chart;
}

static void draw_panel_title(const Selection *selection, const Row *row, Canvas *canvas, int line) {
    Buf title = {0};
    caption_for_row(selection, row, &title);
    if (row->timeline->series.level_count > 1)
        buf_printf(&title, ": %s overall", format_change(timeline_overall(row->timeline)).text);
    caption_draw_line(canvas, line, INK_PLAIN, &title);
}

static void draw_figure(const void *data, Canvas *canvas) {
    const SeriesChart *chart = data;
    Buf title = {0};
    buf_printf(&title, "History of %s", comparison_side(chart->selection->comparison, REF)->name);
    buf_printf(&title, ": %s", history_describe_runs(chart->selection->comparison).text);
    caption_draw_line(canvas, 0, INK_PLAIN, &title);
    caption_draw(
        canvas, 0, 1, canvas->width, INK_DIM,
        "A line is a level, and its band is the noise. A dashed line is a change of machine.");
    for (size_t i = 0; i < chart->count; i++) {
        int lines = (canvas->height - HEAD_LINES) / (int)chart->count;
        int top = HEAD_LINES + (int)i * lines;
        draw_panel_title(chart->selection, chart->rows[i], canvas, top);
        series_draw(chart->rows[i], NO_CURSOR, true, canvas, top + 1, top + lines - 1);
    }
}

Figure series_chart_figure(const SeriesChart *chart) {
    int lines = chart->count > 1 ? PANEL_LINES : LONE_PANEL_LINES;
    return (Figure){WIDTH, HEAD_LINES + (int)chart->count * lines, draw_figure, chart};
}
