#include "core/chart/along_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/view/value_order.h"

enum {
    PLOT_WIDTH = 88,
    LEAST_HEIGHT = 30,
    HEAD_LINES = 4,
    KEY_WIDTH = 7,
    KEY_LINES = 4,
    WIDEST_NAME = 60
};

static double center_of(const Row *row, Side side) {
    return row->verdict.sides[side].interval.center;
}

Range along_band(const Row *row, Side side) {
    double center = center_of(row, side), noise = row->verdict.sides[side].noise;
    return noise >= 0 && isfinite(noise)
               ? (Range){center * fmax(1 - noise, 0.25), center * fmin(1 + noise, 4)}
               : (Range){center, center};
}

static size_t series_of(AlongChart *chart, const Row *row, Map *known) {
    Buf name = {0};
    for (size_t i = 0; i < row->group->axis_count; i++) {
        const GroupAxis *axis = &row->group->axes[i];
        bool varies = axis->axes[axis->axes[CMP] ? CMP : REF]->value_count > 1;
        if (i != chart->axis && varies && row_value(row, i)) {
            buf_separate(&name, " ");
            buf_printf(&name, "%.*s=%s", (int)axis_bare_length(axis->name), axis->name,
                       row_value(row, i)->label);
        }
    }
    if (row->occurrence)
        buf_printf(&name, " #%u", row->occurrence + 1);
    void **slot = map_slot(known, buf_text(&name));
    if (!*slot) {
        *slot = arena_copy(&known->keys, &chart->series.count, 1, sizeof(size_t));
        vec_push(&chart->series, mem_string(buf_text(&name)));
    }
    buf_release(&name);
    return *(size_t *)*slot;
}

static void add_point(AlongChart *chart, const Row *row, Map *known) {
    const AxisValue *value = row_value(row, chart->axis);
    double x = value ? (double)axis_number(value->text) : NAN;
    chart->unplaced += !is_good(x);
    bool has_center = false;
    Pairs pairs = row_pairs(row);
    for (size_t i = 0; i < pairs.count; i++)
        has_center |=
            is_good(center_of(pairs.items[i], REF)) || is_good(center_of(pairs.items[i], CMP));
    if (!is_good(x) || !has_center)
        return;
    vec_push(&chart->points, (AlongPoint){row, x, series_of(chart, row, known)});
    chart->x = (Range){fmin(chart->x.low, x), fmax(chart->x.high, x)};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (is_good(center_of(row, side)))
            chart->y = (Range){fmin(chart->y.low, along_band(row, side).low),
                               fmax(chart->y.high, along_band(row, side).high)};
}

// Sorts the entries by one axis, and leaves those with the same value in the order they had.
static void sort_by_axis(VisibleRow *entries, size_t count, size_t axis) {
    const Group *group = entries->row->group;
    VEC(const char *) texts = {0};
    for (size_t place = 0; place < group->axes[axis].place_count; place++)
        vec_push(&texts, place ? group->axes[axis].values[place]->text : NULL);
    size_t *ranks = value_ranks(texts.items, texts.count);
    for (size_t i = 0; i < count; i++) {
        entries[i].rank = (int)ranks[group_places(group, axis)[entries[i].row - group->rows]];
        entries[i].order = (uint32_t)i;
    }
    visible_rows_sort(entries, count);
    free(ranks);
    vec_release(&texts);
}

static int by_series_then_x(const void *a, const void *b) {
    const AlongPoint *left = a, *right = b;
    if (left->series != right->series)
        return left->series < right->series ? -1 : 1;
    return (left->x > right->x) - (left->x < right->x);
}

void along_chart_init(AlongChart *chart, const Selection *selection, const Group *group,
                      const char *axis) {
    *chart =
        (AlongChart){selection, group, axis_find(group, axis), .x = {NAN, NAN}, .y = {NAN, NAN}};
    if (chart->axis == SIZE_MAX)
        return;
    VEC(VisibleRow) rows = {0};
    for (size_t i = 0; i < selection->counted.count; i++)
        if (selection->counted.items[i]->group == group)
            vec_push(&rows, (VisibleRow){.row = selection->counted.items[i]});
    // The series are numbered as they appear, so this puts them in the order of their values.
    for (size_t other = group->axis_count; other-- > 0 && rows.count;)
        if (other != chart->axis)
            sort_by_axis(rows.items, rows.count, other);
    Map known = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_point(chart, rows.items[i].row, &known);
    vec_release(&rows);
    vec_sort(&chart->points, by_series_then_x);
    map_release(&known);
}

void along_chart_release(AlongChart *chart) {
    vec_release(&chart->points);
    strings_release(&chart->series);
}

static int legend_width(const AlongChart *chart) {
    int widest = 10;
    for (size_t i = 0; i < chart->series.count; i++)
        widest = clamp_int(text_width(chart->series.items[i]), widest, WIDEST_NAME);
    return KEY_WIDTH + widest;
}

static void draw_key(Canvas *canvas, double x, int line, Stroke stroke, Ink ink, const char *text) {
    canvas->line(canvas, (Point){x, line + 0.5}, (Point){x + KEY_WIDTH - 2, line + 0.5}, stroke,
                 ink);
    if (stroke == STROKE_SOLID)
        canvas->dot(canvas, (Point){x + (KEY_WIDTH - 2) / 2.0, line + 0.5}, ink);
    caption_draw(canvas, x + KEY_WIDTH, line, canvas->width - (int)x - KEY_WIDTH, INK_PLAIN, text);
}

static void draw_legend(const AlongChart *chart, Canvas *canvas, double x) {
    int line = HEAD_LINES;
    double end = x + KEY_WIDTH - 2, top = line + 2.2, bottom = line + 2.8;
    if (!chart->selection->is_browsing) {
        draw_key(canvas, x, line, STROKE_DASHED, INK_PLAIN, "REF");
        draw_key(canvas, x, line + 1, STROKE_SOLID, INK_PLAIN, "CMP");
    }
    canvas->band(canvas, (Point[]){{x, top}, {end, top}, {end, bottom}, {x, bottom}}, INK_PLAIN);
    canvas->text(canvas, x + KEY_WIDTH, line + 2, ALIGN_LEFT, INK_PLAIN, "noise");
    for (size_t i = 0; i < chart->series.count; i++)
        if (*chart->series.items[i])
            draw_key(canvas, x, line + KEY_LINES + (int)i, STROKE_SOLID, series_ink(i),
                     chart->series.items[i]);
}

static void draw_side(const AlongPoint *from, const AlongPoint *to, Side side,
                      const LogPlane *plane, Canvas *canvas) {
    Ink ink = series_ink(to->series);
    if (!is_good(center_of(to->row, side)))
        return;
    Point end = plane_point(plane, to->x, center_of(to->row, side));
    if (from && is_good(center_of(from->row, side))) {
        Range before = along_band(from->row, side), after = along_band(to->row, side);
        canvas->band(canvas,
                     (Point[]){plane_point(plane, from->x, before.high),
                               plane_point(plane, to->x, after.high),
                               plane_point(plane, to->x, after.low),
                               plane_point(plane, from->x, before.low)},
                     ink);
        canvas->line(canvas, plane_point(plane, from->x, center_of(from->row, side)), end,
                     side == REF ? STROKE_DASHED : STROKE_SOLID, ink);
    }
    if (side == CMP)
        canvas->dot(canvas, end, ink);
    else // so that a lone REF point shows
        canvas->line(canvas, (Point){end.x - 0.6, end.y}, (Point){end.x + 0.6, end.y}, STROKE_SOLID,
                     ink);
}

static void draw_axes(const AlongChart *chart, const LogPlane *plane, Canvas *canvas) {
    VEC(PlaneTick) ticks = {0};
    for (size_t i = 0; i < chart->points.count; i++)
        vec_push(&ticks, (PlaneTick){chart->points.items[i].x,
                                     row_value(chart->points.items[i].row, chart->axis)->label});
    Buf name = {0};
    text_shorten(&name, chart->group->axes[chart->axis].name, WIDEST_NAME / 2);
    buf_add(&name, " (log scale)");
    if (chart->unplaced)
        buf_printf(&name, "; %zu row%s not above 0 left out", chart->unplaced,
                   plural(chart->unplaced));
    plane_draw_axes(plane, canvas, ticks.items, ticks.count, buf_text(&name),
                    chart->selection->metric->unit);
    buf_release(&name);
    vec_release(&ticks);
}

static void draw(const void *data, Canvas *canvas) {
    const AlongChart *chart = data;
    Buf title = {0};
    caption_for_group(chart->selection, chart->group, &title);
    caption_draw_title(canvas, chart->selection, &title);
    int legend_x = max_int(canvas->width - legend_width(chart), canvas->width / 2);
    LogPlane plane = plane_over(chart->x, chart->y, legend_x - 3, HEAD_LINES,
                                min_int(canvas->height, 2 * LEAST_HEIGHT));
    draw_axes(chart, &plane, canvas);
    draw_legend(chart, canvas, legend_x);
    for (size_t i = 0; i < chart->points.count; i++) {
        const AlongPoint *point = &chart->points.items[i];
        for (Side side = chart->selection->is_browsing ? CMP : REF; side < SIDE_COUNT; side++)
            draw_side(i && point[-1].series == point->series ? point - 1 : NULL, point, side,
                      &plane, canvas);
    }
}

Figure along_chart_figure(const AlongChart *chart) {
    int legend_lines = HEAD_LINES + KEY_LINES + (int)chart->series.count;
    return (Figure){PLOT_WIDTH + legend_width(chart), max_int(LEAST_HEIGHT, legend_lines), draw,
                    chart};
}
