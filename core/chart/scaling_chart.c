#include "core/chart/scaling_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/variant_text.h"

enum { WIDTH = 110, HEIGHT = 36, HEAD_LINES = 4, TWO_PANELS_FROM = 10, WIDEST_TITLE = 24 };

// An axis of changes reaches at least this far, so that noise does not fill the panel.
#define LEAST_CHANGE_SHOWN 0.01
static const double LETTER_HEIGHT = 0.7; // in lines

typedef struct {
    const ScalingChart *chart;
    Plane plane;
    bool is_relative; // to REF's centre or the best variant's, as a change
} Panel;

// What the curves stand for: a lone result, the sides of a pair, or variants.
typedef struct CurveKind {
    Side first_side;
    const char *key;        // a sentence on how to read them; or NULL if they have a legend
    const char *lower_name; // of the relative panel; or NULL if there is none
    double least_fall;      // that the relative panel has room for
    // A curve's centre in a row, with its band of noise; NAN if it has none there.
    Interval (*measure)(const Row *row, size_t curve, bool is_relative);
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

// The longest range of points from one on, in all of which one variant is the best or tied.
typedef struct {
    const AlongPoint *end;
    size_t variant; // of those that are, the one that loses least; or NO_VARIANT
    bool is_tied;   // there are several
} Lead;

static Lead lead_from(const ScalingChart *chart, const AlongPoint *from) {
    const Standing *first = from->row->standing;
    Lead lead = {from + 1, .variant = NO_VARIANT};
    double least = INFINITY;
    for (size_t i = 0; i < first->count; i++) {
        size_t variant = first->entries[i].variant;
        const AlongPoint *to = from;
        double loss = 0;
        for (; to < chart->points + chart->count &&
               entry_leads(standing_entry(to->row->standing, variant));
             to++)
            loss += standing_entry(to->row->standing, variant)->loss;
        if (to < lead.end)
            continue;
        lead.is_tied = to == lead.end && lead.variant != NO_VARIANT;
        if (!lead.is_tied || loss < least) {
            lead = (Lead){to, variant, lead.is_tied};
            least = loss;
        }
    }
    return lead;
}

// "a wins up to 2^20, b is tied from 2^24".
static void describe_winners(const ScalingChart *chart, Buf *out) {
    const AlongPoint *end = chart->points + chart->count;
    for (const AlongPoint *from = chart->points; from < end;) {
        Lead lead = lead_from(chart, from);
        if (lead.variant != NO_VARIANT) {
            const char *title = variant_title(chart->along->selection, lead.variant);
            const char *verb = lead.is_tied ? "is tied" : "wins";
            if (from > chart->points)
                buf_printf(out, ", %s %s from %s", title, verb, label_of(chart, from));
            else if (lead.end < end)
                buf_printf(out, "%s %s up to %s", title, verb, label_of(chart, lead.end - 1));
            else
                buf_printf(out, "%s %s throughout", title, verb);
        }
        from = lead.end;
    }
}

static Interval value_at(const Panel *panel, const AlongPoint *point, size_t curve) {
    const Selection *selection = panel->chart->along->selection;
    return panel->chart->kind->measure(
        point->row, selection->has_variants ? selection->shown[curve] : curve, panel->is_relative);
}

static Point place(const Panel *panel, const AlongPoint *point, size_t curve) {
    return plane_point(&panel->plane, point->x, value_at(panel, point, curve).center);
}

// The noise is cut off where a log scale could not show it.
static Interval measure_side(const Row *row, size_t side, bool is_relative) {
    double center = row->verdict.sides[side].interval.center,
           noise = row->verdict.sides[side].noise;
    if (!is_good(center) || (is_relative && isnan(row->verdict.diff)))
        return NO_INTERVAL;
    noise = is_good(noise) ? noise : 0;
    Interval band = {center * fmax(1 - noise, 0.25), center, center * fmin(1 + noise, 4)};
    double ref = row->verdict.sides[REF].interval.center;
    return is_relative ? (Interval){band.low / ref - 1, center / ref - 1, band.high / ref - 1}
                       : band;
}

static Interval measure_variant(const Row *row, size_t variant, bool is_relative) {
    double value = standing_center(row->standing, variant);
    if (!is_good(value))
        return NO_INTERVAL;
    value = is_relative ? value / row->standing->best->center - 1 : value;
    return isfinite(value) ? (Interval){value, value, value} : NO_INTERVAL;
}

// Only variants have a legend in place of a key.
static size_t curve_count(const ScalingChart *chart) {
    return chart->kind->key ? SIDE_COUNT : chart->along->selection->shown_count;
}

// A panel whose axes hold all of the chart's points, with its y axis drawn.
static Panel open_panel(const ScalingChart *chart, Canvas *canvas, double right, Range lines,
                        bool is_relative) {
    Panel panel = {chart, .is_relative = is_relative};
    Range x = NO_RANGE;
    Range y = is_relative ? (Range){-chart->kind->least_fall, LEAST_CHANGE_SHOWN} : NO_RANGE;
    for (const AlongPoint *point = chart->points; point < chart->points + chart->count; point++) {
        x = range_with(x, point->x, point->x);
        for (size_t curve = curve_count(chart); curve-- > 0;) {
            Interval value = value_at(&panel, point, curve);
            y = range_with(y, value.low, value.high);
        }
    }
    Unit unit = is_relative ? UNIT_FRACTION : chart->along->selection->metric->unit;
    panel.plane = (Plane){
        canvas,
        {range_padded(x, true), Y_AXIS_WIDTH, right, .is_log = true},
        {range_padded(y, !is_relative), !is_relative, lines.low, lines.high, unit, is_relative}};
    plane_draw_y_axis(&panel.plane);
    return panel;
}

static void draw_segment(const Panel *panel, const AlongPoint *from, const AlongPoint *to,
                         size_t curve, Stroke stroke, Ink ink) {
    plane_draw_segment(&panel->plane, (Range){from->x, to->x}, value_at(panel, from, curve),
                       value_at(panel, to, curve), stroke, ink);
}

// Dots show the rows' statuses.
static void draw_curve(const Panel *panel, size_t curve, Stroke stroke, Ink ink, bool with_dots) {
    const AlongPoint *end = panel->chart->points + panel->chart->count;
    Canvas *canvas = panel->plane.canvas;
    for (const AlongPoint *from = NULL, *to = panel->chart->points; to < end; to++) {
        Point at = place(panel, to, curve);
        if (isnan(at.y))
            continue;
        draw_segment(panel, from ? from : to, to, curve, stroke, ink);
        Status status = to->row->verdict.status;
        if (with_dots)
            canvas->dot(canvas, at, status_is_change(status) ? status_ink(status) : ink);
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
        double x = from->x * pow(from[1].x / from->x, share);
        plane_draw_vertical(&panel->plane, x, STROKE_DASHED, INK_WARN);
        if (panel->is_relative)
            canvas_symbol(panel->plane.canvas, plane_point(&panel->plane, x, 0), INK_WARN, "×");
    }
}

// Letters tell the curves apart without colour. Of letters that would overlap, only the first is
// drawn, counting from the best's. They are drawn in reverse, so that on a terminal too the best's
// stays on top.
static void draw_letters_at(const Panel *panel, const AlongPoint *point) {
    const Selection *selection = panel->chart->along->selection;
    size_t best = selection_slot_of(selection, standing_best(point->row->standing));
    Point places[MOST_SHOWN];
    size_t slots[MOST_SHOWN], count = 0;
    for (size_t i = 0; i < selection->shown_count; i++) {
        size_t slot = ((best == SIZE_MAX ? 0 : best) + i) % selection->shown_count;
        Point at = place(panel, point, slot);
        bool is_free = !isnan(at.y);
        for (size_t k = 0; k < count; k++)
            is_free &= fabs(at.y - places[k].y) >= LETTER_HEIGHT;
        places[count] = at;
        slots[count] = slot;
        count += is_free;
    }
    while (count--)
        canvas_symbol(panel->plane.canvas, places[count], series_ink(slots[count]),
                      variant_letter(slots[count]).text);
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
    for (size_t variant = 0; variant < curve_count(panel->chart); variant++)
        draw_curve(panel, variant, STROKE_SOLID, series_ink(variant), false);
    for (size_t i = 0; i < panel->chart->count; i++)
        draw_letters_at(panel, &panel->chart->points[i]);
}

static const CurveKind *kind_of(const Selection *selection) {
    static const char pair_key[] = "REF is dashed, CMP solid, and the bands are their noise. ";
    static const CurveKind lone = {
        CMP, "The band is the noise. ", NULL, 0, measure_side, draw_lone, describe_turns};
    static const CurveKind pair = {REF,          pair_key,  "%Diff",       LEAST_CHANGE_SHOWN,
                                   measure_side, draw_pair, describe_turns};
    static const CurveKind variants = {
        REF, NULL, "vs best", 0, measure_variant, draw_variants, describe_winners};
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
    const Standing *standing = (chart->cursor ? chart->cursor : chart->points)->row->standing;
    Buf entry = {0};
    int x = 0;
    for (size_t slot = 0; slot < selection->shown_count; slot++) {
        size_t variant = selection->shown[slot];
        buf_truncate(&entry, 0);
        buf_printf(&entry, "%s ", variant_letter(slot).text);
        variant_title_within(selection, variant, WIDEST_TITLE, &entry);
        if (chart->cursor)
            buf_printf(&entry, " %s%s", standing_value(standing, variant).text,
                       standing_mark(standing, variant));
        int width = text_width(buf_text(&entry));
        if (x && x + width > canvas->width) {
            x = 0;
            line++;
        }
        canvas->text(canvas, x, line, ALIGN_LEFT, series_ink(slot), buf_text(&entry));
        x += width + 2;
    }
    buf_release(&entry);
    return line + 1;
}

// The points must be in the order of x. The cursor's label has the first claim on the room.
static void draw_ticks(const ScalingChart *chart, const Plane *plane, bool with_grid) {
    Canvas *canvas = plane->canvas;
    int line = (int)plane->y.bottom;
    Range room = {0, canvas->width};
    double cursor_x = chart->cursor ? x_axis_position(&plane->x, chart->cursor->x) : NAN;
    int cursor_width = chart->cursor ? text_width(label_of(chart, chart->cursor)) : 0;
    canvas->rule(canvas, plane->x.left, plane->x.right, line, INK_DIM);
    for (const AlongPoint *point = chart->points; point < chart->points + chart->count; point++) {
        const char *label = label_of(chart, point);
        double x = x_axis_position(&plane->x, point->x);
        bool is_near_cursor = fabs(x - cursor_x) < (text_width(label) + cursor_width) / 2.0 + 1.5;
        if (is_near_cursor || !tick_label_draw(canvas, &room, x, line + 1, INK_DIM, label))
            continue;
        if (with_grid)
            plane_draw_vertical(plane, point->x, STROKE_FAINT, INK_DIM);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
    }
    if (!chart->cursor)
        return;
    room.low = 0;
    tick_label_draw(canvas, &room, cursor_x, line + 1, INK_PLAIN, label_of(chart, chart->cursor));
    canvas->text(canvas, floor(cursor_x), line, ALIGN_LEFT, INK_ACCENT, "▲");
}

void scaling_chart_draw(const ScalingChart *chart, Canvas *canvas, int top) {
    const char *lower_name = chart->kind->lower_name;
    int bottom = canvas->height - 2;
    int lower = !lower_name || bottom - top < TWO_PANELS_FROM ? 0 : (bottom - top - 1) / 2;
    if (canvas->width <= Y_AXIS_WIDTH + 2)
        return;
    Panel panel =
        open_panel(chart, canvas, canvas->width, (Range){top, bottom - lower - (lower > 0)}, false);
    chart->kind->draw(&panel);
    if (lower) {
        panel = open_panel(chart, canvas, canvas->width, (Range){bottom - lower, bottom}, true);
        plane_draw_divider(&panel.plane, lower_name);
        chart->kind->draw(&panel);
    }
    draw_ticks(chart, &panel.plane, false);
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
    Canvas *canvas = panel->plane.canvas;
    Ink ink = series_ink(to->series);
    Point end = place(panel, to, side);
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

static void draw_named_axes(ScalingChart all, const Plane *plane) {
    const AlongChart *along = all.along;
    Canvas *canvas = plane->canvas;
    Arena arena = {0};
    AlongPoint *sorted = arena_copy(&arena, all.points, all.count, sizeof *sorted);
    qsort(sorted, all.count, sizeof *sorted, along_points_by_x);
    all.points = sorted;
    draw_ticks(&all, plane, true);
    arena_release(&arena);
    canvas->text(canvas, 0, HEAD_LINES - 1, ALIGN_LEFT, INK_PLAIN,
                 label_printf("%s (log scale)", quantity_kind(plane->y.unit)).text);
    Buf name = {0};
    text_shorten(&name, along->group->axes[along->axis].name, WIDEST_NAME / 2);
    buf_add(&name, " (log scale)");
    if (along->unplaced)
        buf_printf(&name, "; %zu row%s not above 0 left out", along->unplaced,
                   plural(along->unplaced));
    canvas->text(canvas, (plane->x.left + plane->x.right) / 2, (int)plane->y.bottom + 2,
                 ALIGN_CENTER, INK_PLAIN, buf_text(&name));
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
    Range lines = {HEAD_LINES, min_int(canvas->height, 2 * LEAST_HEIGHT) - 2.5};
    Panel panel = open_panel(&all, canvas, legend_x - 3, lines, false);
    draw_named_axes(all, &panel.plane);
    draw_series_legend(&all, canvas, legend_x);
    for (size_t i = 0; i < all.count; i++)
        for (Side side = all.kind->first_side; side < SIDE_COUNT; side++)
            draw_series_point(&panel, &all.points[i], side);
}

Figure along_chart_figure(const AlongChart *chart) {
    int legend_lines = HEAD_LINES + KEY_LINES + (int)chart->series.count;
    return (Figure){PLOT_WIDTH + legend_width(chart), max_int(LEAST_HEIGHT, legend_lines),
                    draw_all_series, chart};
}
