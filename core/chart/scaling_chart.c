#include "core/chart/scaling_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/variant_text.h"

enum { WIDTH = 110, HEIGHT = 36, HEAD_LINES = 4, TWO_PANELS_FROM = 10, WIDEST_TITLE = 24 };

// An axis of changes reaches at least this far, so that noise does not fill the panel.
static const double LEAST_CHANGE_SHOWN = 0.01;
static const double LETTER_HEIGHT = 0.7; // in lines

typedef struct {
    const ScalingChart *chart;
    Canvas *canvas;
    Range x;
    double left, right;
    YAxis y_axis;
    bool is_relative; // to REF's centre, as a change
} Panel;

ScalingChart scaling_chart_around(const AlongChart *along, const AlongPoint *point) {
    const AlongPoint *first = point, *end = point, *all = along->points.items;
    while (first > all && first[-1].series == point->series)
        first--;
    while (end < all + along->points.count && end->series == point->series)
        end++;
    return (ScalingChart){along, first, (size_t)(end - first), point};
}

static bool is_one_sided(const ScalingChart *chart) {
    return chart->along->selection->is_browsing;
}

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

static bool has_variants(const ScalingChart *chart) {
    return chart->along->selection->has_variants;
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

void scaling_describe_crossovers(const ScalingChart *chart, Buf *out) {
    if (has_variants(chart)) {
        describe_winners(chart, out);
        return;
    }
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

static double x_of(const Panel *panel, double value) {
    return panel->left + log(value / panel->x.low) / log(panel->x.high / panel->x.low) *
                             (panel->right - panel->left);
}

// The centre and the noise band; NAN where the panel has nothing to show.
static Interval band_of(const Panel *panel, const Row *row, Side side) {
    Range band = along_band(row, side);
    double center = row->verdict.sides[side].interval.center,
           ref = row->verdict.sides[REF].interval.center;
    if (!is_good(center) || (panel->is_relative && isnan(row->verdict.diff)))
        return (Interval){NAN, NAN, NAN};
    return panel->is_relative
               ? (Interval){band.low / ref - 1, center / ref - 1, band.high / ref - 1}
               : (Interval){band.low, center, band.high};
}

static Range range_of(const Panel *panel) {
    Range range =
        panel->is_relative ? (Range){-LEAST_CHANGE_SHOWN, LEAST_CHANGE_SHOWN} : (Range){NAN, NAN};
    for (size_t i = 0; i < panel->chart->count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Interval band = band_of(panel, panel->chart->points[i].row, side);
            range = (Range){fmin(range.low, band.low), fmax(range.high, band.high)};
        }
    }
    return y_axis_padded(range, !panel->is_relative);
}

static Point place(const Panel *panel, const AlongPoint *point, double value) {
    return (Point){x_of(panel, point->x), y_axis_position(&panel->y_axis, value)};
}

static void draw_side(const Panel *panel, Side side) {
    Canvas *canvas = panel->canvas;
    const AlongPoint *from = NULL;
    for (const AlongPoint *to = panel->chart->points;
         to < panel->chart->points + panel->chart->count; to++) {
        Interval after = band_of(panel, to->row, side),
                 before = from ? band_of(panel, from->row, side) : after;
        if (isnan(after.center))
            continue;
        from = from ? from : to;
        canvas->line(canvas, place(panel, from, before.center), place(panel, to, after.center),
                     side == REF ? STROKE_DASHED : STROKE_SOLID, side_ink(side));
        if (from->x < to->x)
            canvas->band(canvas,
                         (Point[]){place(panel, from, before.high), place(panel, to, after.high),
                                   place(panel, to, after.low), place(panel, from, before.low)},
                         side_ink(side));
        Status status = to->row->verdict.status;
        if (side == CMP && (panel->is_relative || is_one_sided(panel->chart)))
            canvas->dot(canvas, place(panel, to, after.center),
                        status_is_change(status) ? status_ink(status) : INK_CMP);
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

// A variant's centre, or in the lower panel its change from the best. NAN if it cannot be drawn.
static double variant_value(const Panel *panel, const Standing *standing, size_t variant) {
    double center = standing->centers[variant];
    if (!is_good(center))
        return NAN;
    double value = panel->is_relative ? center / standing->centers[standing->best] - 1 : center;
    return isfinite(value) ? value : NAN;
}

static Range range_of_variants(const Panel *panel, const Standing *standings) {
    Range range = panel->is_relative ? (Range){0, LEAST_CHANGE_SHOWN} : (Range){NAN, NAN};
    for (size_t i = 0; i < panel->chart->count; i++) {
        for (size_t variant = 0; variant < standings[i].count; variant++) {
            double value = variant_value(panel, &standings[i], variant);
            range = (Range){fmin(range.low, value), fmax(range.high, value)};
        }
    }
    return y_axis_padded(range, !panel->is_relative);
}

static void draw_variant_curve(const Panel *panel, const Standing *standings, size_t variant) {
    Point from = {NAN, NAN};
    for (size_t i = 0; i < panel->chart->count; i++) {
        double value = variant_value(panel, &standings[i], variant);
        Point to = place(panel, &panel->chart->points[i], value);
        if (!isnan(from.y) && !isnan(value))
            panel->canvas->line(panel->canvas, from, to, STROKE_SOLID, series_ink(variant));
        from = isnan(value) ? from : to;
    }
}

// Letters tell the curves apart without colour. Of letters that would overlap, only the first is
// drawn, counting from the best's. They are drawn in reverse, so that on a terminal too the best's
// stays on top.
static void draw_variant_letters(const Panel *panel, const Standing *standing,
                                 const AlongPoint *point) {
    Point places[MOST_VARIANTS];
    size_t variants[MOST_VARIANTS], count = 0;
    for (size_t i = 0; i < standing->count && standing->best != NO_VARIANT; i++) {
        size_t variant = (standing->best + i) % standing->count;
        Point at = place(panel, point, variant_value(panel, standing, variant));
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

static void draw_variants(Panel *panel) {
    const ScalingChart *chart = panel->chart;
    Standing *standings = mem_zeroed(chart->count, sizeof *standings);
    for (size_t i = 0; i < chart->count; i++)
        standings[i] = standing_of(chart->points[i].row);
    panel->y_axis.range = range_of_variants(panel, standings);
    y_axis_draw(&panel->y_axis, panel->canvas, panel->left - 0.5, panel->right);
    for (size_t variant = 0; variant < standings->count; variant++)
        draw_variant_curve(panel, standings, variant);
    for (size_t i = 0; i < chart->count; i++)
        draw_variant_letters(panel, &standings[i], &chart->points[i]);
    free(standings);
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
    Unit unit = is_relative ? UNIT_FRACTION : panel.chart->along->selection->metric->unit;
    panel.is_relative = is_relative;
    panel.y_axis = (YAxis){range_of(&panel), !is_relative, top, bottom, unit, is_relative};
    if (has_variants(panel.chart)) {
        draw_variants(&panel);
        return;
    }
    y_axis_draw(&panel.y_axis, panel.canvas, panel.left - 0.5, panel.right);
    for (Side side = is_one_sided(panel.chart) ? CMP : REF; side < SIDE_COUNT; side++)
        draw_side(&panel, side);
    draw_crossovers(&panel);
}

// The cursor's label has the first claim on the room.
static void draw_ticks(const Panel *panel, int line) {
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
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        canvas->text(canvas, fmin(x, canvas->width - ceil(half)), line + 1, ALIGN_CENTER,
                     is_cursor ? INK_PLAIN : INK_DIM, label_of(chart, point));
    }
    if (chart->cursor)
        canvas->text(canvas, floor(cursor_x), line, ALIGN_LEFT, INK_ACCENT, "▲");
}

void scaling_chart_draw(const ScalingChart *chart, Canvas *canvas, int top) {
    Range x = {chart->points[0].x, chart->points[chart->count - 1].x};
    Panel panel = {chart, canvas, y_axis_padded(x, true), Y_AXIS_WIDTH, .right = canvas->width};
    int bottom = canvas->height - 2;
    int lower = is_one_sided(chart) || bottom - top < TWO_PANELS_FROM ? 0 : (bottom - top - 1) / 2;
    if (panel.right <= panel.left + 2)
        return;
    draw_panel(panel, top, bottom - lower - (lower > 0), false);
    if (lower) {
        y_axis_divide(canvas, panel.left, panel.right, bottom - lower - 1,
                      has_variants(chart) ? "vs best" : "%Diff");
        draw_panel(panel, bottom - lower, bottom, true);
    }
    draw_ticks(&panel, bottom);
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
    const AlongChart *along = chart.along;
    Buf text = {0};
    chart.cursor = NULL;
    scaling_chart_title(&chart, &text);
    caption_draw_title(canvas, along->selection, &text);
    buf_add(&text, has_variants(&chart) ? ""
                   : is_one_sided(&chart)
                       ? "The band is the noise. "
                       : "REF is dashed, CMP solid, and the bands are their noise. ");
    scaling_describe_crossovers(&chart, &text);
    caption_draw_line(canvas, 2, INK_PLAIN, &text);
    scaling_chart_draw(&chart, canvas,
                       has_variants(&chart)
                           ? scaling_draw_legend(&chart, canvas, HEAD_LINES - 1) + 1
                           : HEAD_LINES);
}

Figure scaling_chart_figure(const ScalingChart *chart) {
    return (Figure){WIDTH, HEIGHT, draw_figure, chart};
}
