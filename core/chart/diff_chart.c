#include "core/chart/diff_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"

enum {
    HEAD_LINES = 4,
    FOOT_LINES = 3,
    INDENT = 2,
    WIDEST_LABEL = 72,
    PLOT_WIDTH = 64,
    VALUE_WIDTH = 22,
    AXIS_EVERY = 40, // lines; a tall chart repeats its scale
    MOST_BODY_LINES = PICTURE_MOST_LINES * 9 / 10,
};

static void keep_what_fits(DiffChart *chart) {
    VisibleRow *ranked = selection_rank(chart->selection);
    bool *has_heading = mem_zeroed(chart->selection->sections.count, sizeof *has_heading);
    for (size_t i = 0; i < chart->selection->visible.count && chart->lines < MOST_BODY_LINES; i++) {
        chart->lines += has_heading[ranked[i].section] ? 1 : 2;
        has_heading[ranked[i].section] = true;
        vec_push(&chart->bars, ranked[i]);
    }
    chart->left_out = chart->selection->visible.count - chart->bars.count;
    free(has_heading);
    free(ranked);
}

// Groups come in the order of their first rows, and keep the view's order inside.
static void group_bars(DiffChart *chart) {
    const Selection *selection = chart->selection;
    int *first = mem_zeroed(selection->sections.count, sizeof *first);
    for (size_t i = selection->visible.count; i-- > 0;)
        first[selection->visible.items[i].section] = (int)i;
    for (size_t i = 0; i < chart->bars.count; i++) {
        chart->bars.items[i].rank = first[chart->bars.items[i].section];
        chart->bars.items[i].size = 0;
    }
    visible_rows_sort(chart->bars.items, chart->bars.count);
    free(first);
}

void diff_chart_init(DiffChart *chart, const Selection *selection) {
    *chart = (DiffChart){selection, .has_changes = !selection->is_browsing};
    keep_what_fits(chart);
    group_bars(chart);
    Buf label = {0};
    for (size_t i = 0; i < chart->bars.count; i++) {
        buf_truncate(&label, 0);
        row_describe(chart->bars.items[i].row, &label);
        chart->label_width =
            clamp_int(text_width(buf_text(&label)), chart->label_width, WIDEST_LABEL);
    }
    buf_release(&label);
    chart->lines += max_int(0, chart->lines - 1) / AXIS_EVERY;
}

void diff_chart_release(DiffChart *chart) {
    vec_release(&chart->bars);
}

static double bar_of(const DiffChart *chart, const Row *row) {
    return chart->has_changes ? row->verdict.diff : row->verdict.sides[CMP].interval.center;
}

static XAxis x_axis_for(const DiffChart *chart, const Canvas *canvas) {
    Range range = {0, 0};
    for (size_t i = 0; i < chart->bars.count; i++) {
        double bar = bar_of(chart, chart->bars.items[i].row);
        if (isfinite(bar))
            range = range_with(range, bar, chart->has_changes ? fmin(bar, 1e9) : bar);
    }
    bool is_of_values = !chart->has_changes && range.high > 0;
    double margin = fmax((range.high - range.low) * 0.04, is_of_values ? 0 : 0.001);
    double right = canvas->width - VALUE_WIDTH;
    double left = fmin(INDENT + chart->label_width + 2, right / 2 + INDENT + 8);
    Unit unit = is_of_values ? chart->selection->metric->unit : UNIT_FRACTION;
    return (XAxis){{range.low - margin, range.high + margin},
                   left,
                   right,
                   .unit = quantity_scale(unit, range.high, range.high)};
}

static void draw_legend(const DiffChart *chart, Canvas *canvas) {
    Totals drawn = {0};
    for (size_t i = 0; i < chart->bars.count; i++)
        totals_add_row(&drawn, chart->bars.items[i].row);
    double x = 0;
    for (Status status = 0; status <= STATUS_UNKNOWN; status++) {
        if (!drawn.counts[status])
            continue;
        Label label = label_printf("%s (%zu)", status_word(status), drawn.counts[status]);
        canvas->beam(canvas, x, x + 2, 2, status_ink(status));
        canvas->text(canvas, x + 3, 2, ALIGN_LEFT, INK_PLAIN, label.text);
        x += text_width(label.text) + 6;
    }
}

static void draw_row(const DiffChart *chart, const Row *row, const XAxis *x_axis, Canvas *canvas,
                     int line) {
    const Verdict *verdict = &row->verdict;
    Buf label = {0};
    row_describe_within(row, (int)x_axis->left - INDENT - 2, &label);
    caption_draw(canvas, INDENT, line, (int)x_axis->left - INDENT - 2, INK_PLAIN, buf_text(&label));
    buf_release(&label);
    x_axis_draw_grid(x_axis, canvas, line, line + 1);
    double zero = x_axis_position(x_axis, 0),
           end = fmin(x_axis_position(x_axis, bar_of(chart, row)), x_axis->right);
    canvas->line(canvas, (Point){zero, line}, (Point){zero, line + 1}, STROKE_SOLID, INK_DIM);
    if (!selection_shows_status(chart->selection, row)) {
        canvas->beam(canvas, fmin(zero, end), fmax(zero, end), line, INK_ACCENT);
        canvas->text(canvas, canvas->width, line, ALIGN_RIGHT, INK_PLAIN,
                     quantity_format(row_metric(row)->unit, bar_of(chart, row)).text);
        return;
    }
    if (!isnan(verdict->diff)) {
        canvas->beam(canvas, fmin(zero, end), fmax(zero, end), line, status_ink(verdict->status));
        canvas->text(canvas, canvas->width - 8, line, ALIGN_RIGHT, INK_PLAIN,
                     format_change(verdict->diff).text);
    }
    canvas->text(canvas, canvas->width - 7, line, ALIGN_LEFT, status_ink(verdict->status),
                 status_word(verdict->status));
}

// The line of the next heading or bar, after `*used` of them.
static int next_line(int *used, const XAxis *x_axis, Canvas *canvas) {
    int line = HEAD_LINES + *used + *used / AXIS_EVERY;
    if (*used && *used % AXIS_EVERY == 0)
        x_axis_draw(x_axis, canvas, (Range){0, canvas->width}, line - 1, false);
    ++*used;
    return line;
}

// These two return the name of the scale.
static const char *draw_heading_of_values(const DiffChart *chart, Canvas *canvas) {
    Buf text = {0};
    buf_printf(&text, "Each state's %s", selection_metric_name(chart->selection));
    if (chart->left_out)
        buf_printf(&text, "; %zu are left out", chart->left_out);
    caption_draw_title(canvas, chart->selection, &text);
    return quantity_kind(chart->selection->metric->unit);
}

static const char *draw_heading_of_changes(const DiffChart *chart, Canvas *canvas) {
    const Selection *selection = chart->selection;
    Buf text = {0};
    buf_printf(&text, "Change in %s, by the %s rule", selection_metric_name(selection),
               selection->view->criteria.rule->name);
    if (chart->left_out)
        buf_printf(&text, "; the %zu smallest changes are left out", chart->left_out);
    caption_draw_title(canvas, selection, &text);
    draw_legend(chart, canvas);
    return selection->metric->direction == MORE_IS_BETTER
               ? "%Diff = (CMP - REF) / REF; right is better"
               : "%Diff = (CMP - REF) / REF; right is worse";
}

static void draw(const void *data, Canvas *canvas) {
    const DiffChart *chart = data;
    Buf text = {0};
    const char *scale_name = chart->has_changes ? draw_heading_of_changes(chart, canvas)
                                                : draw_heading_of_values(chart, canvas);
    XAxis x_axis = x_axis_for(chart, canvas);
    int used = 0, end = HEAD_LINES + chart->lines;
    for (size_t i = 0; i < chart->bars.count; i++) {
        const VisibleRow *bar = &chart->bars.items[i];
        if (!i || bar[-1].section != bar->section) {
            caption_for_group(chart->selection, bar->row->group, &text);
            caption_draw_line(canvas, next_line(&used, &x_axis, canvas), INK_ACCENT, &text);
        }
        draw_row(chart, bar->row, &x_axis, canvas, next_line(&used, &x_axis, canvas));
    }
    x_axis_draw(&x_axis, canvas, (Range){0, canvas->width}, end + 1, true);
    canvas->text(canvas, (x_axis.left + x_axis.right) / 2, end + 2, ALIGN_CENTER, INK_PLAIN,
                 scale_name);
}

Figure diff_chart_figure(const DiffChart *chart) {
    int labels = INDENT + chart->label_width + 2;
    return (Figure){labels + max_int(PLOT_WIDTH, labels - 16) + VALUE_WIDTH,
                    HEAD_LINES + chart->lines + FOOT_LINES, draw, chart};
}
