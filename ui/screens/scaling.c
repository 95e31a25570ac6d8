// The scaling screen: the current row's benchmark as curves along one numeric axis. Its cursor is
// the row cursor.
#include "core/base/text.h"
#include "core/chart/scaling_chart.h"
#include "core/judge/failure.h"
#include "core/model/metric.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

enum { LEAST_CHART_HEIGHT = 5, TALLEST_CHART = 40 };

// The x axis that the user chose, stored in the view's arena; or NULL.
static const char **chosen_axis(Explorer *explorer) {
    return (const char **)screen_state(explorer, &scaling_screen);
}

static size_t positive_values(const GroupAxis *shared) {
    const Axis *axis = group_axis_either(shared);
    size_t count = 0;
    for (size_t i = 0; i < axis->value_count; i++)
        count += axis_number(axis->values[i]->text) > 0;
    return count;
}

// The x axis: the user's choice if the group has it, or else the axis with the most positive
// values.
static const char *along_axis(Explorer *explorer, const Group *group) {
    const char *chosen = *chosen_axis(explorer);
    size_t best = chosen ? axis_find(group, chosen) : SIZE_MAX, most = 1;
    if (best != SIZE_MAX && positive_values(&group->axes[best]) > 1)
        return group->axes[best].name;
    const char *name = NULL;
    for (size_t i = 0; i < group->axis_count; i++) {
        size_t count = positive_values(&group->axes[i]);
        name = count > most ? group->axes[i].name : name;
        most = count > most ? count : most;
    }
    return name;
}

// The curve through the current row's point, or else through the first point; it has no cursor if
// there is none. It borrows from `along`, which the caller must release.
static ScalingChart current_chart(Explorer *explorer, AlongChart *along) {
    const Row *row = explorer_row(explorer);
    const char *axis = row ? along_axis(explorer, row->group) : NULL;
    *along = (AlongChart){0};
    if (axis)
        along_chart_init(along, &explorer->selection, row->group, axis);
    for (size_t i = 0; i < along->points.count; i++)
        if (along->points.items[i].row == row)
            return scaling_chart_around(along, &along->points.items[i]);
    return along->points.items ? scaling_chart_around(along, along->points.items)
                               : (ScalingChart){0};
}

static void draw_title(const Explorer *explorer, const AlongChart *along, const AlongPoint *point,
                       Area line) {
    put_right(&line, INK_PLAIN,
              label_printf("  curve %zu/%zu", point->series + 1, along->series.count).text);
    const char *series = along->series.items[point->series];
    Buf title = {0};
    benchmark_label(&explorer->selection, along->group, line.width - text_width(series) - 3,
                    &title);
    buf_printf(&title, "%s%s", *series ? " · " : "", series);
    group_append_devices(along->group, " · ", &title);
    put_text(&line, BOLD, buf_text(&title));
    buf_release(&title);
}

static void draw_readout(const ScalingChart *chart, Area line) {
    const Row *row = chart->cursor->row;
    const char *name = row->group->axes[chart->along->axis].name;
    bool is_alone = chart->along->selection->is_browsing;
    put_format(&line, BOLD, "%.*s=%s", (int)axis_bare_length(name), name,
               row_value(row, chart->along->axis)->label);
    if (chart->along->selection->has_variants) {
        Buf winners = {0};
        scaling_describe_crossovers(chart, &winners);
        put_format(&line, INK_WARN, "  %s", buf_text(&winners));
        buf_release(&winners);
        return;
    }
    for (Side side = is_alone ? CMP : REF; side < SIDE_COUNT; side++)
        put_format(
            &line, side_ink(side), "  %s%s",
            is_alone      ? ""
            : side == REF ? "REF (dashed) "
                          : "CMP ",
            quantity_format(row_metric(row)->unit, row->verdict.sides[side].interval.center).text);
    if (!is_alone)
        put_format(&line, status_ink(row->verdict.status) | BOLD, "  %s %s",
                   format_change(row->verdict.diff).text, row_status_word(row));
}

static void draw_notes(const ScalingChart *chart, Area line) {
    Buf notes = {0};
    size_t unplaced = chart->along->unplaced;
    if (!chart->along->selection->has_variants)
        scaling_describe_crossovers(chart, &notes);
    if (unplaced)
        buf_printf(&notes, "%s%zu row%s not above 0 left out", notes.length ? "; " : "", unplaced,
                   plural(unplaced));
    put_text(&line, notes.length ? INK_WARN : INK_DIM,
             notes.length ? buf_text(&notes) : "log scales; ░ noise");
    buf_release(&notes);
}

static void draw(Explorer *explorer, Area area) {
    AlongChart along;
    ScalingChart chart = current_chart(explorer, &along);
    if (!explorer_row(explorer))
        screen_draw_empty(explorer, area);
    area = area_inset(area);
    if (chart.cursor) {
        draw_title(explorer, &along, chart.cursor, area_cut_top(&area, 1));
        draw_readout(&chart, area_cut_top(&area, 1));
        bool has_variants = explorer->selection.has_variants;
        draw_notes(&chart,
                   area_cut_top(&area, area.height > 10 && (!has_variants || along.unplaced)));
        CellCanvas cells = cell_canvas(area_cut_top(&area, TALLEST_CHART));
        int top = has_variants ? scaling_draw_legend(&chart, &cells.canvas, 0) : 0;
        if (cells.canvas.height - top >= LEAST_CHART_HEIGHT)
            scaling_chart_draw(&chart, &cells.canvas, top);
    } else if (explorer_row(explorer)) {
        put_paragraph(&area, INK_PLAIN,
                      "This benchmark has no positive numeric axis. PgDn goes to the next one.");
    }
    along_chart_release(&along);
}

static bool is_shown(const Explorer *explorer, const AlongPoint *point) {
    return view_shows_status(explorer->view, point->row) &&
           view_shows_diff(explorer->view, point->row);
}

// The next point on the same curve or, with `changes_curve`, the nearest point on the next curve.
// Points that the view hides are skipped. NULL if there is none.
static const AlongPoint *step_from(const Explorer *explorer, const AlongChart *along,
                                   const AlongPoint *from, int step, bool changes_curve) {
    const AlongPoint *found = NULL;
    for (long i = from - along->points.items + step; i >= 0 && i < (long)along->points.count;
         i += step) {
        const AlongPoint *point = &along->points.items[i];
        if ((point->series != from->series) != changes_curve || !is_shown(explorer, point))
            continue;
        if (found && (!changes_curve || point->series != found->series))
            break;
        if (!found || fabs(log(point->x / from->x)) < fabs(log(found->x / from->x)))
            found = point;
    }
    return found;
}

static void step_benchmark(Explorer *explorer, int step) {
    const Selection *selection = &explorer->selection;
    long section = selection->visible.items[explorer->rows.cursor].section + (long)step;
    while (section >= 0 && section < (long)selection->sections.count &&
           !selection->sections.items[section].shown)
        section += step;
    for (size_t i = 0; i < selection->visible.count; i++) {
        if (selection->visible.items[i].section == section) {
            explorer_go_to(explorer, selection->visible.items[i].row);
            return;
        }
    }
}

static void move(Explorer *explorer, Motion motion) {
    int step =
        motion == MOVE_UP || motion == MOVE_LEFT || motion == MOVE_PAGE_UP || motion == MOVE_FIRST
            ? -1
            : 1;
    if (explorer_row(explorer) && (motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN)) {
        step_benchmark(explorer, step);
        return;
    }
    AlongChart along;
    const AlongPoint *point = current_chart(explorer, &along).cursor, *next;
    while (point && (next = step_from(explorer, &along, point, step,
                                      motion != MOVE_LEFT && motion != MOVE_RIGHT))) {
        point = next;
        if (motion != MOVE_FIRST && motion != MOVE_LAST)
            break;
    }
    if (point)
        explorer_go_to(explorer, point->row);
    along_chart_release(&along);
}

static void set_axis(Explorer *explorer, const char *name) {
    *chosen_axis(explorer) = arena_string(&explorer->view->texts, name);
}

static void choose_axis(Explorer *explorer, size_t which) {
    (void)which;
    const Row *row = explorer_row(explorer);
    Strings names = {0};
    for (size_t i = 0; row && i < row->group->axis_count; i++)
        if (positive_values(&row->group->axes[i]) > 1)
            vec_push(&names, mem_string(row->group->axes[i].name));
    open_picker(explorer, (Picker){"Draw along", names, .choose = set_axis},
                row ? along_axis(explorer, row->group) : NULL);
}

static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    AlongChart along;
    ScalingChart chart = current_chart(explorer, &along);
    if (chart.cursor)
        sink(explorer, scaling_chart_figure(&chart), "the curves", path);
    along_chart_release(&along);
    return chart.count;
}

static void mark_rows(Explorer *explorer, Marks *marks) {
    AlongChart along;
    ScalingChart chart = current_chart(explorer, &along);
    for (size_t i = 0; i < chart.count; i++)
        marks_toggle(marks, chart.points[i].row);
    along_chart_release(&along);
}

const Screen scaling_screen = {
    "h/l point  j/k curve  x axis  Enter samples  Esc table  PgDn benchmark  e export  ? help",
    draw,
    move,
    samples_open,
    sizeof(char *),
    .choose_axis = choose_axis,
    .picture = picture,
    .mark_rows = mark_rows};
