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

static void describe_kernel(const RooflineKernel *kernel, Buf *out) {
    const Group *group = kernel->row->group;
    group_describe_briefly(group, out);
    if (group->row_count > 1) {
        buf_add_char(out, ' ');
        row_describe(kernel->row, out);
    }
    buf_add(out, kernel->has_tensor_work ? "*" : "");
}

static Ink text_ink(const RooflineChart *chart, size_t number) {
    return chart->kernels.items[number].index == chart->highlight ? INK_CMP : INK_PLAIN;
}

// Returns the column at which the name starts.
static int draw_name(const RooflineChart *chart, size_t number, Canvas *canvas, CellBox line) {
    int left = line.left + text_width(label_printf("%zu ", chart->kernels.count).text);
    canvas->text(canvas, left - 1, line.top, ALIGN_RIGHT, roofline_ink(chart, number),
                 label_printf("%zu", number + 1).text);
    Buf name = {0};
    describe_kernel(&chart->kernels.items[number], &name);
    caption_draw(canvas, left, line.top, line.right - left, text_ink(chart, number),
                 buf_text(&name));
    buf_release(&name);
    return left;
}

// "36.0% compute": the share of the roof, and which roof that is.
static Label standing(const RooflineKernel *kernel, Side side) {
    RooflinePoint point = kernel->sides[side];
    if (!roofline_is_known(point))
        return label_printf("%s", kernel->row->states[side] ? "no counters" : "absent");
    if (roofline_share(point) == 0)
        return label_printf("no work");
    return label_printf(roofline_share(point) < 100 ? "%.1f%% %s" : "%.2g%% %s",
                        roofline_share(point) * 100,
                        roofline_is_memory_bound(point) ? "memory" : "compute");
}

// Why a kernel with all the counters has no point on a log scale; or "".
static Label absence(const RooflineChart *chart, RooflinePoint point) {
    if (roofline_is_known(point) && point.flops == 0)
        return label_printf("no %s work", precision_name(chart->precision));
    if (roofline_is_known(point) && point.traffic == 0)
        return label_printf("no %s traffic", memory_level_name(chart->level));
    return (Label){""};
}

static void draw_standings(const RooflineChart *chart, size_t number, Canvas *canvas,
                           CellBox line) {
    const RooflineKernel *kernel = &chart->kernels.items[number];
    Label ref = standing(kernel, REF), cmp = standing(kernel, CMP);
    Label why = absence(chart, kernel->sides[kernel->row->states[CMP] ? CMP : REF]);
    const char *ref_bound = strstr(ref.text, "% "), *cmp_bound = strstr(cmp.text, "% ");
    int ref_length = ref_bound && text_equal(ref_bound, cmp_bound) ? (int)(ref_bound + 1 - ref.text)
                                                                   : (int)strlen(ref.text);
    Buf text = {0};
    if (!text_equal(ref.text, cmp.text))
        buf_printf(&text, "%.*s → ", ref_length, ref.text);
    buf_add(&text, cmp.text);
    if (*why.text &&
        text_width(buf_text(&text)) + 2 + text_width(why.text) <= line.right - line.left)
        buf_printf(&text, ", %s", why.text);
    caption_draw(canvas, line.left, line.top, line.right - line.left, INK_DIM, buf_text(&text));
    buf_release(&text);
}

void roofline_draw_list(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    caption_draw(canvas, box.left, box.top++, box.right - box.left, INK_DIM,
                 "Share of roof, and bound");
    Window window = window_for(chart, box.end - box.top, 2);
    draw_window_note(chart, window, canvas, box);
    for (size_t i = window.first; i < window.end; i++, box.top += 2) {
        int left = draw_name(chart, i, canvas, box);
        draw_standings(chart, i, canvas, (CellBox){left, box.right, box.top + 1, box.end});
    }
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
                 standing(kernel, side).text);
}

void roofline_draw_table(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    Window window = window_for(chart, box.end - box.top - 1, 1);
    int figures = box.right - SIDE_COUNT * SIDE_WIDTH;
    canvas->text(canvas, box.left, box.top, ALIGN_LEFT, INK_DIM, "Kernel");
    for (Side side = 0; side < SIDE_COUNT; side++) {
        int x = figures + (int)side * SIDE_WIDTH, line = box.top;
        canvas->text(canvas, x + RATE_END, line, ALIGN_RIGHT, side_ink(side), side_name(side));
        canvas->text(canvas, x + INTENSITY_END, line, ALIGN_RIGHT, INK_DIM, "FLOP/B");
        canvas->text(canvas, x + STANDING_START, line, ALIGN_LEFT, INK_DIM, "Roof, bound");
        for (size_t i = window.first; i < window.end; i++)
            draw_figures(chart, i, side, canvas, (Point){x, ++line});
    }
    for (size_t i = window.first; i < window.end; i++)
        draw_name(chart, i, canvas, (CellBox){box.left, figures, ++box.top, box.end});
    draw_window_note(chart, window, canvas, box);
}
