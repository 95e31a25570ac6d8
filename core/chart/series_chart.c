#include "core/chart/series_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/history_text.h"

enum { WIDTH = 110, HEAD_LINES = 3, PANEL_LINES = 12, LONE_PANEL_LINES = 28 };

// In standard deviations, each way: about 95% of the runs lie in the band.
static const double BAND = 2;

// The series holds logarithms.
static Interval band_of(const SeriesLevel *level) {
    double reach = BAND * level->deviation;
    return (Interval){exp(level->mean - reach), exp(level->mean), exp(level->mean + reach)};
}

// NAN if the row has no value at all.
static Range range_of(const Timeline *timeline) {
    Range range = NO_RANGE;
    for (size_t run = 0; run < timeline->run_count; run++) {
        double value = exp((double)series_value(&timeline->series, run));
        range = range_with(range, value, value);
    }
    for (size_t i = 0; i < timeline->series.level_count; i++) {
        Interval band = band_of(&timeline->series.levels[i]);
        range = range_with(range, band.low, band.high);
    }
    return range_padded(range, true);
}

// A level is drawn only from its first run with a value to its last.
static void draw_levels(const Plane *plane, const TimeSeries *series) {
    for (size_t i = 0; i < series->level_count; i++) {
        size_t first = series->levels[i].start, after = series_level_end(series, i);
        while (first < after && isnan(series_value(series, first)))
            first++;
        while (first < after && isnan(series_value(series, after - 1)))
            after--;
        Interval band = band_of(&series->levels[i]);
        plane_draw_segment(plane, (Range){(double)first, (double)after}, band, band, STROKE_SOLID,
                           INK_REF);
    }
}

static Ink ink_of(const Row *row, size_t run) {
    if (run + 1 == row->timeline->run_count && status_is_change(row->judgement.status))
        return status_ink(row->judgement.status);
    return series_has_spike_at(&row->timeline->series, run) ? INK_WARN : INK_CMP;
}

// Where runs outnumber the columns, ordinary ones are small marks, so that the levels still show.
static void draw_runs(const Plane *plane, const Row *row) {
    Canvas *canvas = plane->canvas;
    const Timeline *timeline = row->timeline;
    bool is_crowded = (double)timeline->run_count > plane->x.right - plane->x.left;
    for (size_t run = 0; run < timeline->run_count; run++) {
        Point at = plane_point(plane, (double)run + 0.5,
                               exp((double)series_value(&timeline->series, run)));
        Ink ink = ink_of(row, run);
        if (isnan(at.y))
            continue;
        if (is_crowded && ink == INK_CMP)
            canvas->line(canvas, at, (Point){at.x + 0.25, at.y}, STROKE_SOLID, ink);
        else
            canvas->dot(canvas, at, ink);
    }
}

static void draw_run_axis(Canvas *canvas, const XAxis *runs, size_t count, size_t cursor,
                          int line) {
    enum { LABEL_ROOM = 7 };
    double least_step = LABEL_ROOM * (double)count / (runs->right - runs->left);
    size_t step = (size_t)axis_round_step(greater(least_step, 1));
    Range room = {0, canvas->width};
    canvas->rule(canvas, runs->left, runs->right, line, INK_DIM);
    canvas->text(canvas, runs->left - 2, line + 1, ALIGN_RIGHT, INK_DIM, "run");
    for (size_t number = step; number <= count; number += step) {
        double x = x_axis_position(runs, (double)number - 0.5);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        tick_label_draw(canvas, &room, x, line + 1, INK_DIM, label_printf("%zu", number).text);
    }
    if (cursor != NO_CURSOR)
        canvas->text(canvas, floor(x_axis_position(runs, (double)cursor + 0.5)), line, ALIGN_LEFT,
                     INK_ACCENT, "▲");
}

// Each run has a slot of equal width, and its index is the left edge.
void series_draw(const Row *row, size_t cursor, bool with_axis, Canvas *canvas, int top, int end) {
    const Timeline *timeline = row->timeline;
    int bottom = end - (with_axis ? 2 : 0);
    XAxis runs = {{0, (double)timeline->run_count}, Y_AXIS_WIDTH, .right = canvas->width - 0.01};
    YAxis values = {range_of(timeline), true, top, bottom, row_metric(row)->unit, false};
    if (runs.right <= runs.left + 2 || bottom <= top || !is_good(values.range.low) ||
        !is_good(values.range.high))
        return;
    Plane plane = {canvas, runs, values};
    plane_draw_y_axis(&plane);
    draw_levels(&plane, &timeline->series);
    for (size_t i = 0; i < timeline->machines->changes.count; i++)
        plane_draw_vertical(&plane, timeline->machines->changes.items[i].run, STROKE_DASHED,
                            INK_WARN);
    if (cursor != NO_CURSOR)
        plane_draw_vertical(&plane, (double)cursor + 0.5, STROKE_DASHED, INK_ACCENT);
    draw_runs(&plane, row);
    if (with_axis)
        draw_run_axis(canvas, &runs, timeline->series.count, cursor, bottom);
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
        const Timeline *timeline = chart->rows[i]->timeline;
        caption_for_row(chart->selection, chart->rows[i], &title);
        if (timeline->series.level_count > 1)
            buf_printf(&title, ": %s overall", format_change(timeline_overall(timeline)).text);
        caption_draw_line(canvas, top, INK_PLAIN, &title);
        series_draw(chart->rows[i], NO_CURSOR, true, canvas, top + 1, top + lines - 1);
    }
}

Figure series_chart_figure(const SeriesChart *chart) {
    int lines = chart->count > 1 ? PANEL_LINES : LONE_PANEL_LINES;
    return (Figure){WIDTH, HEAD_LINES + (int)chart->count * lines, draw_figure, chart};
}
