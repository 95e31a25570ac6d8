#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/chart/caption.h"
#include "core/chart/roofline_parts.h"
#include "core/model/quantity.h"

#include <string.h>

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

void roofline_draw_list(const RooflineChart *chart, Canvas *canvas, CellBox box) {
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

void roofline_draw_table(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    Window window = window_for(chart, box.end - box.top - 1, 1);
    Side sides = chart->is_lone ? 1 : SIDE_COUNT;
    int figures = box.right - (int)sides * SIDE_WIDTH;
    canvas->text(canvas, box.left, box.top, ALIGN_LEFT, INK_DIM, "Kernel");
    for (Side side = 0; side < sides; side++) {
        int x = figures + (int)side * SIDE_WIDTH, line = box.top;
        canvas->text(canvas, x + RATE_END, line, ALIGN_RIGHT,
                     chart->is_lone ? INK_DIM : side_ink(side),
                     chart->is_lone ? "FLOP/s" : side_name(side));
        canvas->text(canvas, x + INTENSITY_END, line, ALIGN_RIGHT, INK_DIM, "FLOP/B");
        canvas->text(canvas, x + STANDING_START, line, ALIGN_LEFT, INK_DIM, "% of peak");
        for (size_t i = window.first; i < window.end; i++)
            draw_figures(chart, i, side, canvas, (Point){x, ++line});
    }
    for (size_t i = window.first; i < window.end; i++)
        draw_name(chart, i, canvas, (CellBox){box.left, figures, ++box.top, box.end});
    draw_window_note(chart, window, canvas, box);
}
