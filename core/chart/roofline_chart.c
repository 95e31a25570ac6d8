#include "core/chart/roofline_chart.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/chart/caption.h"

enum { FIGURE_WIDTH = 140, FIGURE_PLOT_LINES = 28, TITLE_LINES = 3, MOST_LISTED = 150 };

static bool is_kernel(const Row *row) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (row->states[side] && row->group->benchmarks[side]->bare_name)
            return true;
    return false;
}

// Records which precisions and memory levels the state has counters for, and adds a vote for the
// precision in which it reaches the largest share of peak.
static void note_available_roofs(const State *state, RooflineChart *chart,
                                 size_t votes[PRECISION_COUNT]) {
    double highest = 0;
    Precision main = PRECISION_COUNT;
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        RooflinePoint point = roofline_compute_point(state_counters(state), precision);
        double share = point.flops / point.compute_roof;
        chart->has_precision[precision] |= is_good(share);
        main = is_good(share) && share > highest ? precision : main;
        highest = is_good(share) ? fmax(highest, share) : highest;
    }
    if (main != PRECISION_COUNT)
        votes[main]++;
    for (MemoryLevel level = 0; level < LEVEL_COUNT; level++) {
        if (chart->has_level[level])
            continue;
        RooflinePoint point = roofline_memory_point(state_counters(state), level);
        chart->has_level[level] = isfinite(point.traffic) && is_good(point.memory_roof);
    }
}

// The default precision is the dominant one of most kernels, or else FP32. The default level is the
// outermost that has counters, or else DRAM.
static void choose_roofs(RooflineChart *chart, Roofs wanted) {
    size_t votes[PRECISION_COUNT] = {0};
    for (size_t i = 0; i < chart->kernels.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (chart->kernels.items[i].row->states[side])
                note_available_roofs(chart->kernels.items[i].row->states[side], chart, votes);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (votes[precision] > votes[chart->precision])
            chart->precision = precision;
    for (MemoryLevel level = 0; level < LEVEL_COUNT; level++)
        if (chart->has_level[level] && !chart->has_level[chart->level])
            chart->level = level;
    chart->precision = wanted.precision == PRECISION_COUNT ? chart->precision : wanted.precision;
    chart->level = wanted.level == LEVEL_COUNT ? chart->level : wanted.level;
}

void roofline_chart_init(RooflineChart *chart, const Selection *selection, Roofs roofs) {
    *chart = (RooflineChart){.highlight = SIZE_MAX, .selection = selection, .first_side = CMP};
    for (size_t i = 0; i < selection->visible.count; i++)
        if (is_kernel(selection->visible.items[i].row))
            vec_push(&chart->kernels,
                     (RooflineKernel){selection->visible.items[i].row, .index = i});
    choose_roofs(chart, roofs);
    for (RooflineKernel *kernel = chart->kernels.items; kernel < vec_end(&chart->kernels);
         kernel++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            Counters counters = state_counters(kernel->row->states[side]);
            kernel->sides[side] = roofline_point(counters, chart->precision, chart->level);
            kernel->bounds[side] = roofline_bound(counters, kernel->sides[side]);
            kernel->has_tensor_work |= roofline_has_tensor_work(counters);
            chart->is_known |= roofline_is_known(kernel->sides[side]);
        }
        chart->has_tensor_work |= kernel->has_tensor_work;
        if (kernel->row->states[REF] != kernel->row->states[CMP])
            chart->first_side = REF;
    }
}

void roofline_chart_release(RooflineChart *chart) {
    vec_release(&chart->kernels);
}

// Adds the names of missing counters to `list`, each once. Returns how many kernels lack any on
// this side.
static size_t list_missing(const RooflineChart *chart, Side side, Map *seen, Buf *list) {
    size_t lacking = 0;
    for (size_t i = 0; i < chart->kernels.count; i++) {
        const RooflineKernel *kernel = &chart->kernels.items[i];
        if (!kernel->row->states[side] || roofline_is_known(kernel->sides[side]))
            continue;
        lacking++;
        Strings names = {0};
        roofline_missing(state_counters(kernel->row->states[side]), chart->precision, chart->level,
                         &names);
        for (size_t n = 0; n < names.count; n++)
            if (map_claim(seen, names.items[n]))
                buf_printf(list, "%s%s", list->length ? ", " : "", names.items[n]);
        strings_release(&names);
    }
    return lacking;
}

void roofline_chart_missing(const RooflineChart *chart, Buf *out) {
    if (!chart->kernels.count) {
        buf_add(out, "a roofline needs kernels from Nsight Compute, which nvtui profile runs");
        return;
    }
    Map seen = {0};
    Buf list = {0}, where = {0};
    for (Side side = chart->first_side; side < SIDE_COUNT; side++) {
        size_t lacking = list_missing(chart, side, &seen, &list);
        if (lacking)
            buf_printf(&where, "%s%zu kernel%s", where.length ? " and " : "", lacking,
                       plural(lacking));
        if (lacking && chart->first_side == REF)
            buf_printf(&where, " of %s", side_name(side));
    }
    if (where.length)
        buf_printf(out,
                   "the %s roofline at %s needs counters that are missing from %s: %s; "
                   "nvtui profile collects them by default",
                   precision_name(chart->precision), memory_level_name(chart->level),
                   buf_text(&where), buf_text(&list));
    buf_release(&where);
    buf_release(&list);
    map_release(&seen);
}

// The kernels from `first` up to `end`.
typedef struct {
    size_t first, end;
} Window;

// If they do not all fit, the last line says so.
static Window window_for(const RooflineChart *chart, int lines, int lines_each) {
    size_t count = chart->kernels.count, first = 0;
    if (count <= (size_t)(lines / lines_each))
        return (Window){0, count};
    size_t room = (size_t)max_int(1, (lines - 1) / lines_each);
    for (size_t i = 0; i < count; i++)
        if (chart->kernels.items[i].index == chart->highlight)
            first = i / room * room;
    return (Window){first, first + room < count ? first + room : count};
}

static void draw_window_note(const RooflineChart *chart, Window window, Canvas *canvas,
                             CellBox box) {
    if (window.end - window.first < chart->kernels.count)
        canvas->text(canvas, box.left, box.end - 1, ALIGN_LEFT, INK_DIM,
                     label_printf("%zu to %zu of %zu kernels", window.first + 1, window.end,
                                  chart->kernels.count)
                         .text);
}

static const char *kernel_name_at(const void *kernels, size_t index) {
    return ((const RooflineKernel *)kernels)[index].row->group->brief_name;
}

// What tells a row from its kernel's others. Where room is short, the axes lose their names.
static void describe_launch(const Row *row, int room, Buf *out) {
    buf_add_char(out, ' ');
    row_describe(row, out);
    if (text_width(buf_text(out)) <= room)
        return;
    buf_truncate(out, 0);
    for (size_t i = 0; i < row->group->axis_count; i++)
        if (row_value(row, i) && !row->group->axes[i].only_label)
            buf_printf(out, " %s", row_value(row, i)->label);
}

// The name makes way for the launch's axes, but keeps a third of the room.
static void describe_kernel(const RooflineChart *chart, size_t number, int room, Buf *out) {
    const RooflineKernel *kernel = &chart->kernels.items[number];
    const Group *group = kernel->row->group;
    Buf launch = {0};
    room -= kernel->has_tensor_work;
    if (group->row_count > 1)
        describe_launch(kernel->row, room - text_width(group->brief_name), &launch);
    abbreviate_in_list(out, (NameList){chart->kernels.items, chart->kernels.count, kernel_name_at},
                       number, max_int(room - text_width(buf_text(&launch)), room / 3));
    text_shorten(out, buf_text(&launch), room - text_width(buf_text(out)));
    buf_add(out, kernel->has_tensor_work ? "*" : "");
    buf_release(&launch);
}

static Ink text_ink(const RooflineChart *chart, size_t number) {
    return chart->kernels.items[number].index == chart->highlight ? INK_CMP : INK_PLAIN;
}

static int name_start(const RooflineChart *chart, CellBox line) {
    return line.left + text_width(label_printf("%zu ", chart->kernels.count).text);
}

static void draw_name(const RooflineChart *chart, size_t number, Canvas *canvas, CellBox line) {
    int left = name_start(chart, line);
    canvas->text(canvas, left - 1, line.top, ALIGN_RIGHT, roofline_ink(chart, number),
                 label_printf("%zu", number + 1).text);
    Buf name = {0};
    describe_kernel(chart, number, line.right - left, &name);
    caption_draw(canvas, left, line.top, line.right - left, text_ink(chart, number),
                 buf_text(&name));
    buf_release(&name);
}

// The nearest roof; NULL if there is none. One that is not on this chart has the name of its
// precision.
static const char *roof_name(const RooflineChart *chart, const RooflineKernel *kernel, Side side) {
    RooflineBound bound = kernel->bounds[side];
    if (!roofline_is_known(kernel->sides[side]) || bound.share == 0)
        return NULL;
    if (bound.precision == PRECISION_COUNT)
        return "memory";
    return bound.precision == chart->precision ? "compute" : precision_name(bound.precision);
}

static Label share_of_roof(const RooflineKernel *kernel, Side side) {
    double share = kernel->bounds[side].share;
    return label_printf(share < 100 ? "%.1f%%" : "%.2g%%", share * 100);
}

// "36.0% compute".
static Label standing(const RooflineChart *chart, const RooflineKernel *kernel, Side side) {
    const char *roof = roof_name(chart, kernel, side);
    if (roof)
        return label_printf("%s %s", share_of_roof(kernel, side).text, roof);
    if (roofline_is_known(kernel->sides[side]))
        return label_printf("no traffic");
    return label_printf("%s", kernel->row->states[side] ? "no counters" : "absent");
}

// Why a kernel with all the counters has no point on a log scale; or "".
static Label absence(const RooflineChart *chart, RooflinePoint point) {
    if (roofline_is_known(point) && point.flops == 0)
        return label_printf("no %s work", precision_name(chart->precision));
    if (roofline_is_known(point) && point.traffic == 0)
        return label_printf("no %s traffic", memory_level_name(chart->level));
    return (Label){""};
}

static void describe_standings(const RooflineChart *chart, const RooflineKernel *kernel, Buf *out) {
    Label ref = standing(chart, kernel, REF), cmp = standing(chart, kernel, CMP);
    const char *roof = roof_name(chart, kernel, REF);
    bool has_one_roof = roof && text_equal(roof, roof_name(chart, kernel, CMP));
    if (!text_equal(ref.text, cmp.text))
        buf_printf(out, "%s → ", has_one_roof ? share_of_roof(kernel, REF).text : ref.text);
    buf_add(out, cmp.text);
}

// Why it has no point goes after its standings, or else takes room from its name.
static void draw_entry(const RooflineChart *chart, size_t number, Canvas *canvas, CellBox box) {
    const RooflineKernel *kernel = &chart->kernels.items[number];
    Label why = absence(chart, kernel->sides[kernel->row->states[CMP] ? CMP : REF]);
    int left = name_start(chart, box), room = box.right - left;
    Buf text = {0};
    describe_standings(chart, kernel, &text);
    int spare = room - text_width(buf_text(&text)) - 2, length = text_width(why.text);
    if (length > spare && text_ends_with(why.text, " work"))
        length -= (int)strlen(" work");
    if (*why.text && length <= spare) {
        buf_printf(&text, ", %.*s", length, why.text);
    } else if (*why.text) {
        canvas->text(canvas, box.right, box.top, ALIGN_RIGHT, INK_DIM, why.text);
        box.right -= text_width(why.text) + 1;
    }
    draw_name(chart, number, canvas, box);
    caption_draw(canvas, left, box.top + 1, room, INK_DIM, buf_text(&text));
    buf_release(&text);
}

// The legend as two short lines for each kernel.
static void draw_list(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    caption_draw(canvas, box.left, box.top++, box.right - box.left, INK_DIM,
                 "% of peak, and what bounds it");
    Window window = window_for(chart, box.end - box.top, 2);
    draw_window_note(chart, window, canvas, box);
    for (size_t i = window.first; i < window.end; i++, box.top += 2)
        draw_entry(chart, i, canvas, box);
}

// Where a side's cells end, from its start.
enum { RATE_END = 17, INTENSITY_END = 26, STANDING_START = 28, SIDE_WIDTH = 42 };

static void draw_figures(const RooflineChart *chart, size_t number, Side side, Canvas *canvas,
                         Point start) {
    const RooflineKernel *kernel = &chart->kernels.items[number];
    RooflinePoint point = kernel->sides[side];
    Ink ink = text_ink(chart, number);
    Label why = absence(chart, point);
    if (*why.text) {
        canvas->text(canvas, start.x + RATE_END, start.y, ALIGN_RIGHT, INK_DIM, why.text);
    } else if (roofline_is_known(point)) {
        double intensity = roofline_intensity(point);
        canvas->text(canvas, start.x + RATE_END, start.y, ALIGN_RIGHT, ink,
                     quantity_format(UNIT_FLOPS_PER_SECOND, point.flops).text);
        canvas->text(
            canvas, start.x + INTENSITY_END, start.y, ALIGN_RIGHT, ink,
            label_printf(intensity >= 0.1 && intensity < 1e5 ? "%.2f" : "%.2g", intensity).text);
    }
    canvas->text(canvas, start.x + STANDING_START, start.y, ALIGN_LEFT, ink,
                 standing(chart, kernel, side).text);
}

// The legend as one long line for each kernel, with its figures.
static void draw_table(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    Window window = window_for(chart, box.end - box.top - 1, 1);
    int figures = box.right - (int)(SIDE_COUNT - chart->first_side) * SIDE_WIDTH;
    canvas->text(canvas, box.left, box.top, ALIGN_LEFT, INK_DIM, "Kernel");
    for (Side side = chart->first_side; side < SIDE_COUNT; side++) {
        int x = figures + (int)(side - chart->first_side) * SIDE_WIDTH, line = box.top;
        if (chart->first_side == REF)
            canvas->text(canvas, x + RATE_END, line, ALIGN_RIGHT, side_ink(side), side_name(side));
        else
            canvas->text(canvas, x + RATE_END, line, ALIGN_RIGHT, INK_DIM, "FLOP/s");
        canvas->text(canvas, x + INTENSITY_END, line, ALIGN_RIGHT, INK_DIM, "FLOP/B");
        canvas->text(canvas, x + STANDING_START, line, ALIGN_LEFT, INK_DIM, "% of peak");
        for (size_t i = window.first; i < window.end; i++)
            draw_figures(chart, i, side, canvas, (Point){x, ++line});
    }
    for (size_t i = window.first; i < window.end; i++)
        draw_name(chart, i, canvas, (CellBox){box.left, figures, ++box.top, box.end});
    draw_window_note(chart, window, canvas, box);
}

// The height of the legend as a table, with its header and the blank line above that.
static int table_lines(const RooflineChart *chart) {
    return (int)fmin((double)chart->kernels.count, MOST_LISTED) + 2;
}

// Draws the plot and its legend: a table under the plot if there is room, else a list beside it.
bool roofline_chart_draw(const RooflineChart *chart, Canvas *canvas, int top) {
    enum { SIDE_LEGEND_WIDTH = 33, TABLE_WIDTH = 116, LEAST_PLOT_LINES = 20 };
    if (!chart->is_known || canvas->width < ROOFLINE_LEAST_WIDTH ||
        canvas->height - top < ROOFLINE_LEAST_HEIGHT)
        return false;
    int end = canvas->height - chart->has_tensor_work, width = canvas->width;
    if (chart->has_tensor_work)
        caption_draw(canvas, 0, end, width, INK_WARN,
                     "* also uses tensor cores, whose work is not counted");
    int listed = table_lines(chart);
    int plot_end = max_int(end - listed, top + min_int(FIGURE_PLOT_LINES, (end - top) * 2 / 3));
    if (width >= TABLE_WIDTH && plot_end - top >= LEAST_PLOT_LINES) {
        roofline_draw_plot(chart, canvas, (CellBox){0, width, top, plot_end});
        draw_table(chart, canvas, (CellBox){0, width, plot_end + 1, end});
        return true;
    }
    int left = width - max_int(SIDE_LEGEND_WIDTH, width / 3);
    roofline_draw_plot(chart, canvas, (CellBox){0, left - 1, top, end});
    draw_list(chart, canvas, (CellBox){left, width, top + 1, end});
    return true;
}

static void draw_figure(const void *data, Canvas *canvas) {
    const RooflineChart *chart = data;
    Buf title = {0};
    buf_printf(&title, "Roofline: %s work against %s traffic", precision_name(chart->precision),
               memory_level_name(chart->level));
    caption_draw_title(canvas, chart->selection, &title);
    roofline_chart_draw(chart, canvas, TITLE_LINES);
}

Figure roofline_chart_figure(const RooflineChart *chart) {
    int lines = FIGURE_PLOT_LINES + table_lines(chart) + chart->has_tensor_work;
    return (Figure){FIGURE_WIDTH, TITLE_LINES + lines, draw_figure, chart};
}

static bool take_word(Roofs *roofs, const char *word) {
    bool is_known = false;
    for (Precision precision = 0; precision < PRECISION_COUNT && !is_known; precision++)
        if ((is_known = text_is_keyword(word, precision_name(precision))))
            roofs->precision = precision;
    for (MemoryLevel level = 0; level < LEVEL_COUNT && !is_known; level++)
        if ((is_known = text_is_keyword(word, memory_level_name(level))))
            roofs->level = level;
    return is_known;
}

bool roofs_parse(Roofs *roofs, const char *text, Error *error) {
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;)
        valid = take_word(roofs, text_trim(strsep(&rest, ",")));
    free(copy);
    return valid || fail(error, "expected fp32, fp64 or fp16, and dram, l2 or l1, not '%s'", text);
}
