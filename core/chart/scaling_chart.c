#include "core/chart/scaling_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/variant_text.h"

enum { WIDTH = 110, HEIGHT = 36, HEAD_LINES = 4, TWO_PANELS_FROM = 10, WIDEST_TITLE = 24 };

// An axis of changes reaches at least this far, so that noise does not fill the panel.
#define LEAST_CHANGE_SHOWN 0.01
static const double LETTER_HEIGHT = 0.7; // in lines

// Each curve's centre at one point, with its band of noise; NAN for what it lacks there.
typedef Interval Values[MOST_VARIANTS];

typedef struct {
    const ScalingChart *chart;
    Canvas *canvas;
    Range x;
    double left, right;
    YAxis y_axis;
    bool is_relative; // to REF's centre or the best variant's, as a change
    Values *values;   // by point
} Panel;

// What the curves stand for: a lone result, the sides of a pair, or variants.
typedef struct CurveKind {
    Side first_side;
    const char *key;        // a sentence on how to read them; or NULL if they have a legend
    const char *lower_name; // of the relative panel; or NULL if there is none
    void (*measure)(const Row *row, bool is_relative, Values values);
    Range least_changes;
    void (*draw)(const Panel *panel);
    void (*describe)(const ScalingChart *chart, Buf *out);
} CurveKind;

// The sign of a change that the row's own interval shows; else 0.
static int clear_sign(const Row *row) {
    return (row->judgement.change.low > 0) - (row->judgement.change.high < 0);
}

// The point before `to` that it has crossed over from; or NULL.
static const AlongPoint *crossed_from(const ScalingChart *chart, const AlongPoint *to) {
    for (const AlongPoint *from = to; clear_sign(to->row) && from-- > chart->points;)
        if (clear_sign(from->row))
            return clear_sign(from->row) != clear_sign(to->row) ? from : NULL;
    return NULL;
}

static const char *label_of(const ScalingChart *chart, const AlongPoint *point) {
    return row_value(point->row, chart->along->axis)->label;
}

static void describe_turns(const ScalingChart *chart, Buf *out) {
    const char *start = "CMP turns";
    for (const AlongPoint *to = chart->points; to < chart->points + chart->count; to++) {
        const AlongPoint *from = crossed_from(chart, to);
        if (!from)
            continue;
        bool is_worse = to->row->judgement.worsening > 0;
        buf_printf(out, "%s %s between %s and %s", start, is_worse ? "worse" : "better",
                   label_of(chart, from), label_of(chart, to));
        start = ",";
    }
}

// "a wins up to 2^20, b from 2^24". Each range is as long as one variant is the best or tied.
static void describe_winners(const ScalingChart *chart, Buf *out) {
    const AlongPoint *end = chart->points + chart->count;
    for (const AlongPoint *from = chart->points, *to; from < end; from = to) {
        Ranking ranking = {0};
        VariantSet leaders = ~0U;
        for (to = from; to < end; to++) {
            Standing standing = standing_of(to->row);
            if (to > from && !(leaders & standing_leaders(&standing)))
                break;
            leaders &= standing_leaders(&standing);
            ranking_add_row(&ranking, to->row);
        }
        RankOrder order = ranking_order(&ranking);
        size_t rank = 0;
        while (rank + 1 < ranking.count && !variant_set_has(leaders, order.variants[rank]))
            rank++;
        if (!leaders)
            continue;
        buf_printf(out, "%s%s%s", from > chart->points ? ", " : "",
                   variant_title(chart->along->selection, order.variants[rank]),
                   from > chart->points ? "" : " wins");
        if (from > chart->points)
            buf_printf(out, " from %s", label_of(chart, from));
        else
            buf_printf(out, " %s%s", to < end ? "up to " : "throughout",
                       to < end ? label_of(chart, to - 1) : "");
    }
}

static double x_of(const Panel *panel, double value) {
    return panel->left + log(value / panel->x.low) / log(panel->x.high / panel->x.low) *
                             (panel->right - panel->left);
}

static Point place(const Panel *panel, const AlongPoint *point, double value) {
    return (Point){x_of(panel, point->x), y_axis_position(&panel->y_axis, value)};
}

static Interval value_at(const Panel *panel, const AlongPoint *point, size_t curve) {
    return panel->values[point - panel->chart->points][curve];
}

// The noise is cut off where a log scale could not show it.
static void measure_sides(const Row *row, bool is_relative, Values values) {
    double ref = row->verdict.sides[REF].interval.center;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        double center = row->verdict.sides[side].interval.center,
               noise = row->verdict.sides[side].noise;
        if (!is_good(center) || (is_relative && isnan(row->verdict.diff)))
            continue;
        noise = noise >= 0 && isfinite(noise) ? noise : 0;
        Interval band = {center * fmax(1 - noise, 0.25), center, center * fmin(1 + noise, 4)};
        values[side] = is_relative
                           ? (Interval){band.low / ref - 1, center / ref - 1, band.high / ref - 1}
                           : band;
    }
}

static void measure_variants(const Row *row, bool is_relative, Values values) {
    Standing standing = standing_of(row);
    for (size_t variant = 0; variant < standing.count; variant++) {
        double value = standing.centers[variant];
        if (!is_good(value))
            continue;
        value = is_relative ? value / standing.centers[standing.best] - 1 : value;
        if (isfinite(value))
            values[variant] = (Interval){value, value, value};
    }
}

// Finds the panel's values, which the caller frees, and a y axis that holds them.
static void measure_panel(Panel *panel, double top, double bottom) {
    const ScalingChart *chart = panel->chart;
    bool is_relative = panel->is_relative;
    Range range = is_relative ? chart->kind->least_changes : NO_RANGE;
    panel->values = mem_zeroed(chart->count, sizeof(Values));
    for (size_t i = 0; i < chart->count; i++) {
        for (size_t curve = 0; curve < MOST_VARIANTS; curve++)
            panel->values[i][curve] = NO_INTERVAL;
        chart->kind->measure(chart->points[i].row, is_relative, panel->values[i]);
        for (size_t curve = 0; curve < MOST_VARIANTS; curve++)
            range = range_with(range, panel->values[i][curve].low, panel->values[i][curve].high);
    }
    Unit unit = is_relative ? UNIT_FRACTION : chart->along->selection->metric->unit;
    panel->y_axis =
        (YAxis){y_axis_padded(range, !is_relative), !is_relative, top, bottom, unit, is_relative};
}

static void draw_segment(const Panel *panel, const AlongPoint *from, const AlongPoint *to,
                         size_t curve, Stroke stroke, Ink ink) {
    Interval before = value_at(panel, from, curve), after = value_at(panel, to, curve);
    panel->canvas->line(panel->canvas, place(panel, from, before.center),
                        place(panel, to, after.center), stroke, ink);
    if (from->x < to->x && (before.low < before.high || after.low < after.high))
        panel->canvas->band(panel->canvas,
                            (Point[]){place(panel, from, before.high), place(panel, to, after.high),
                                      place(panel, to, after.low), place(panel, from, before.low)},
                            ink);
}

// Dots show the rows' statuses.
static void draw_curve(const Panel *panel, size_t curve, Stroke stroke, Ink ink, bool with_dots) {
    const ScalingChart *chart = panel->chart;
    for (const AlongPoint *from = NULL, *to = chart->points; to < chart->points + chart->count;
         to++) {
        double center = value_at(panel, to, curve).center;
        if (isnan(center))
            continue;
        draw_segment(panel, from ? from : to, to, curve, stroke, ink);
        Status status = to->row->verdict.status;
        if (with_dots)
            panel->canvas->dot(panel->canvas, place(panel, to, center),
                               status_is_change(status) ? status_ink(status) : ink);
        from = to;
    }
}

// Where the line between the two clear changes meets REF.
static void draw_crossovers(const Panel *panel) {
    const ScalingChart *chart = panel->chart;
    for (const AlongPoint *to = chart->points; to < chart->points + chart->count; to++) {
        const AlongPoint *from = crossed_from(chart, to);
        while (from && !(from[1].row->verdict.diff * clear_sign(to->row) > 0))
            from++;
        if (!from || isnan(from->row->verdict.diff))
            continue;
        double share =
            from->row->verdict.diff / (from->row->verdict.diff - from[1].row->verdict.diff);
        double x = x_of(panel, from->x) + share * (x_of(panel, from[1].x) - x_of(panel, from->x));
        const YAxis *y_axis = &panel->y_axis;
        panel->canvas->line(panel->canvas, (Point){x, y_axis->top},
                            (Point){x, y_axis->bottom - 0.05}, STROKE_DASHED, INK_WARN);
        if (panel->is_relative)
            panel->canvas->text(panel->canvas, x - 0.499, y_axis_position(y_axis, 0) - 0.499,
                                ALIGN_LEFT, INK_WARN, "×");
    }
}

// Letters tell the curves apart without colour. Of letters that would overlap, only the first is
// drawn, counting from the best's. They are drawn in reverse, so that on a terminal too the best's
// stays on top.
static void draw_letters_at(const Panel *panel, const AlongPoint *point) {
    Standing standing = standing_of(point->row);
    Point places[MOST_VARIANTS];
    size_t variants[MOST_VARIANTS], count = 0;
    for (size_t i = 0; i < standing.count && standing.best != NO_VARIANT; i++) {
        size_t variant = (standing.best + i) % standing.count;
        Point at = place(panel, point, value_at(panel, point, variant).center);
        bool is_free = !isnan(at.y);
        for (size_t k = 0; k < count; k++)
            is_free &= fabs(at.y - places[k].y) >= LETTER_HEIGHT;
        places[count] = at;
        variants[count] = variant;
        count += is_free;
    }
    while (count--)
        panel->canvas->text(panel->canvas, places[count].x - 0.499, places[count].y - 0.499,
                            ALIGN_LEFT, series_ink(variants[count]),
                            variant_letter(variants[count]).text);
}

static void draw_lone(const Panel *panel) {
    draw_curve(panel, CMP, STROKE_SOLID, INK_CMP, true);
}

static void draw_pair(const Panel *panel) {
    draw_curve(panel, REF, STROKE_DASHED, INK_REF, false);
    draw_curve(panel, CMP, STROKE_SOLID, INK_CMP, panel->is_relative);
    draw_crossovers(panel);
}

static void draw_variants(const Panel *panel) {
    for (size_t variant = 0; variant < MOST_VARIANTS; variant++)
        draw_curve(panel, variant, STROKE_SOLID, series_ink(variant), false);
    for (size_t i = 0; i < panel->chart->count; i++)
        draw_letters_at(panel, &panel->chart->points[i]);
}

static const CurveKind *kind_of(const Selection *selection) {
    static const CurveKind lone = {
        CMP, "The band is the noise. ", NULL, measure_sides, {0, 0}, draw_lone, describe_turns};
    static const CurveKind pair = {REF,
                                   "REF is dashed, CMP solid, and the bands are their noise. ",
                                   "%Diff",
                                   measure_sides,
                                   {-LEAST_CHANGE_SHOWN, LEAST_CHANGE_SHOWN},
                                   draw_pair,
                                   describe_turns};
    static const CurveKind variants = {REF,
                                       NULL,
                                       "vs best",
                                       measure_variants,
                                       {0, LEAST_CHANGE_SHOWN},
                                       draw_variants,
                                       describe_winners};
    if (selection->has_variants)
        return &variants;
    return selection->is_browsing ? &lone : &pair;
}

ScalingChart scaling_chart_around(const AlongChart *along, const AlongPoint *point) {
    const AlongPoint *first = point, *end = point, *all = along->points.items;
    while (first > all && first[-1].series == point->series)
        first--;
    while (end < all + along->points.count && end->series == point->series)
        end++;
    return (ScalingChart){along, first, (size_t)(end - first), point, kind_of(along->selection)};
}

void scaling_describe_crossovers(const ScalingChart *chart, Buf *out) {
    chart->kind->describe(chart, out);
}

int scaling_draw_legend(const ScalingChart *chart, Canvas *canvas, int line) {
    const Selection *selection = chart->along->selection;
    Standing standing = standing_of((chart->cursor ? chart->cursor : chart->points)->row);
    Buf entry = {0};
    int x = 0;
    for (size_t variant = 0; variant < standing.count; variant++) {
        buf_truncate(&entry, 0);
        buf_printf(&entry, "%s ", variant_letter(variant).text);
        variant_title_within(selection, variant, WIDEST_TITLE, &entry);
        if (chart->cursor)
            buf_printf(&entry, " %s%s", standing_value(&standing, variant).text,
                       standing_mark(&standing, variant));
        int width = text_width(buf_text(&entry));
        if (x && x + width > canvas->width) {
            x = 0;
            line++;
        }
        canvas->text(canvas, x, line, ALIGN_LEFT, series_ink(variant), buf_text(&entry));
        x += width + 2;
    }
    buf_release(&entry);
    return line + 1;
}

static void draw_panel(Panel panel, double top, double bottom, bool is_relative) {
    panel.is_relative = is_relative;
    measure_panel(&panel, top, bottom);
    y_axis_draw(&panel.y_axis, panel.canvas, panel.left - 0.5, panel.right);
    panel.chart->kind->draw(&panel);
    free(panel.values);
}

// The cursor's label has the first claim on the room.
static void draw_ticks(const Panel *panel, int line, bool with_grid) {
    const ScalingChart *chart = panel->chart;
    Canvas *canvas = panel->canvas;
    double free_from = 0, cursor_x = chart->cursor ? x_of(panel, chart->cursor->x) : NAN;
    double cursor_half = chart->cursor ? text_width(label_of(chart, chart->cursor)) / 2.0 : 0;
    canvas->rule(canvas, panel->left, panel->right, line, INK_DIM);
    for (const AlongPoint *point = chart->points; point < chart->points + chart->count; point++) {
        double x = x_of(panel, point->x), half = text_width(label_of(chart, point)) / 2.0;
        bool is_cursor = point == chart->cursor;
        if (!is_cursor && (x - half < free_from || fabs(x - cursor_x) < half + cursor_half + 1.5))
            continue;
        free_from = x + half + 1.5;
        if (with_grid)
            canvas->line(canvas, (Point){x, panel->y_axis.top}, (Point){x, panel->y_axis.bottom},
                         STROKE_FAINT, INK_DIM);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        canvas->text(canvas, fmin(x, canvas->width - ceil(half)), line + 1, ALIGN_CENTER,
                     is_cursor ? INK_PLAIN : INK_DIM, label_of(chart, point));
    }
    if (chart->cursor)
        canvas->text(canvas, floor(cursor_x), line, ALIGN_LEFT, INK_ACCENT, "▲");
}

static Range x_range(const ScalingChart *sorted) {
    return y_axis_padded((Range){sorted->points[0].x, sorted->points[sorted->count - 1].x}, true);
}

void scaling_chart_draw(const ScalingChart *chart, Canvas *canvas, int top) {
    Panel panel = {chart, canvas, x_range(chart), Y_AXIS_WIDTH, .right = canvas->width};
    const char *lower_name = chart->kind->lower_name;
    int bottom = canvas->height - 2;
    int lower = !lower_name || bottom - top < TWO_PANELS_FROM ? 0 : (bottom - top - 1) / 2;
    if (panel.right <= panel.left + 2)
        return;
    draw_panel(panel, top, bottom - lower - (lower > 0), false);
    if (lower) {
        y_axis_divide(canvas, panel.left, panel.right, bottom - lower - 1, lower_name);
        draw_panel(panel, bottom - lower, bottom, true);
    }
    draw_ticks(&panel, bottom, false);
}

void scaling_chart_title(const ScalingChart *chart, Buf *out) {
    const AlongChart *along = chart->along;
    const char *series = along->series.items[chart->points->series];
    caption_for_group(along->selection, along->group, out);
    buf_printf(out, "%s%s: %s along %s", *series ? ", " : "", series,
               selection_metric_name(along->selection), along->group->axes[along->axis].name);
}

static void draw_figure(const void *data, Canvas *canvas) {
    ScalingChart chart = *(const ScalingChart *)data;
    const char *key = chart.kind->key;
    Buf text = {0};
    chart.cursor = NULL;
    scaling_chart_title(&chart, &text);
    caption_draw_title(canvas, chart.along->selection, &text);
    buf_add(&text, key ? key : "");
    scaling_describe_crossovers(&chart, &text);
    caption_draw_line(canvas, 2, INK_PLAIN, &text);
    scaling_chart_draw(&chart, canvas,
                       key ? HEAD_LINES : scaling_draw_legend(&chart, canvas, HEAD_LINES - 1) + 1);
}

Figure scaling_chart_figure(const ScalingChart *chart) {
    return (Figure){WIDTH, HEIGHT, draw_figure, chart};
}

// All the series in one panel.

enum { PLOT_WIDTH = 88, LEAST_HEIGHT = 30, KEY_WIDTH = 7, KEY_LINES = 4, WIDEST_NAME = 60 };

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

static void draw_series_legend(const ScalingChart *all, Canvas *canvas, double x) {
    const AlongChart *chart = all->along;
    int line = HEAD_LINES;
    double end = x + KEY_WIDTH - 2, top = line + 2.2, bottom = line + 2.8;
    if (all->kind->first_side == REF) {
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

// A series is broken where it lacks a value.
static void draw_series_point(const Panel *panel, const AlongPoint *to, Side side) {
    Canvas *canvas = panel->canvas;
    Ink ink = series_ink(to->series);
    Point end = place(panel, to, value_at(panel, to, side).center);
    if (isnan(end.y))
        return;
    if (to > panel->chart->points && to[-1].series == to->series &&
        !isnan(value_at(panel, to - 1, side).center))
        draw_segment(panel, to - 1, to, side, side == REF ? STROKE_DASHED : STROKE_SOLID, ink);
    if (side == CMP)
        canvas->dot(canvas, end, ink);
    else // so that a lone REF point shows
        canvas->line(canvas, (Point){end.x - 0.6, end.y}, (Point){end.x + 0.6, end.y}, STROKE_SOLID,
                     ink);
}

static int by_x(const void *a, const void *b) {
    double left = ((const AlongPoint *)a)->x, right = ((const AlongPoint *)b)->x;
    return (left > right) - (left < right);
}

// The panel's points must be in the order of x.
static void draw_named_axes(const Panel *panel) {
    const AlongChart *along = panel->chart->along;
    Canvas *canvas = panel->canvas;
    int line = (int)panel->y_axis.bottom;
    y_axis_draw(&panel->y_axis, canvas, panel->left, panel->right);
    canvas->text(canvas, 0, HEAD_LINES - 1, ALIGN_LEFT, INK_PLAIN,
                 label_printf("%s (log scale)", quantity_kind(panel->y_axis.unit)).text);
    draw_ticks(panel, line, true);
    Buf name = {0};
    text_shorten(&name, along->group->axes[along->axis].name, WIDEST_NAME / 2);
    buf_add(&name, " (log scale)");
    if (along->unplaced)
        buf_printf(&name, "; %zu row%s not above 0 left out", along->unplaced,
                   plural(along->unplaced));
    canvas->text(canvas, (panel->left + panel->right) / 2, line + 2, ALIGN_CENTER, INK_PLAIN,
                 buf_text(&name));
    buf_release(&name);
}

static void draw_all_series(const void *data, Canvas *canvas) {
    const AlongChart *along = data;
    Buf title = {0};
    caption_for_group(along->selection, along->group, &title);
    caption_draw_title(canvas, along->selection, &title);
    int legend_x = max_int(canvas->width - legend_width(along), canvas->width / 2);
    ScalingChart all = {along, along->points.items, along->points.count, NULL,
                        kind_of(along->selection)};
    Panel panel = {&all, canvas, .left = Y_AXIS_WIDTH + 1, .right = legend_x - 3};
    measure_panel(&panel, HEAD_LINES, min_int(canvas->height, 2 * LEAST_HEIGHT) - 2.5);

    Arena arena = {0};
    AlongPoint *sorted = arena_copy(&arena, all.points, all.count, sizeof *sorted);
    qsort(sorted, all.count, sizeof *sorted, by_x);
    all.points = sorted;
    panel.x = x_range(&all);
    draw_named_axes(&panel);
    all.points = along->points.items;
    arena_release(&arena);

    draw_series_legend(&all, canvas, legend_x);
    for (size_t i = 0; i < all.count; i++)
        for (Side side = all.kind->first_side; side < SIDE_COUNT; side++)
            draw_series_point(&panel, &all.points[i], side);
    free(panel.values);
}

Figure along_chart_figure(const AlongChart *chart) {
    int legend_lines = HEAD_LINES + KEY_LINES + (int)chart->series.count;
    return (Figure){PLOT_WIDTH + legend_width(chart), max_int(LEAST_HEIGHT, legend_lines),
                    draw_all_series, chart};
}
