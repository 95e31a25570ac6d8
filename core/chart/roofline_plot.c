#include "core/chart/roofline_plot.h"

#include "core/base/text.h"
#include "core/chart/caption.h"

enum { LABEL_WIDTH = 8, MOST_ROOFS = 16 };

// A cell is about twice as tall as it is wide.
#define ASPECT 2.0

typedef struct {
    const char *device;
    Side side;
    double compute, memory;
    bool is_pinned; // it is the highlighted kernel's own
} Roof;

typedef struct {
    Roof items[MOST_ROOFS]; // CMP's first
    size_t count;
} RoofList;

// These bounds are far beyond any real device, and keep the arithmetic on logarithms finite.
static bool is_in_range(double value) {
    return value > 1e-30 && value < 1e30;
}

static bool has_roofs(RooflinePoint point) {
    return roofline_is_known(point) && is_in_range(point.compute_roof) &&
           is_in_range(point.memory_roof);
}

static bool is_plottable(RooflinePoint point) {
    return has_roofs(point) && is_in_range(point.flops) && is_in_range(point.traffic);
}

// Keeps one roof for each device and side. Clocks differ a little between launches, so it is the
// highest, which has every point under it, unless the highlighted kernel pins its own.
static void add_roof(RoofList *roofs, Roof roof) {
    for (Roof *known = roofs->items; known < vec_end(roofs); known++) {
        if (known->side != roof.side || !text_equal(known->device, roof.device))
            continue;
        if (roof.is_pinned) {
            *known = roof;
        } else if (!known->is_pinned) {
            known->compute = fmax(known->compute, roof.compute);
            known->memory = fmax(known->memory, roof.memory);
        }
        return;
    }
    if (roofs->count < MOST_ROOFS)
        roofs->items[roofs->count++] = roof;
}

static RoofList find_roofs(const RooflineChart *chart, size_t highlight) {
    RoofList roofs = {0};
    for (int side = CMP; side >= REF; side--) {
        for (size_t i = 0; i < chart->kernels.count; i++) {
            const RooflineKernel *kernel = &chart->kernels.items[i];
            RooflinePoint point = kernel->sides[side];
            if (has_roofs(point))
                add_roof(&roofs,
                         (Roof){kernel->row->group->devices[side]->name, (Side)side,
                                point.compute_roof, point.memory_roof, kernel->index == highlight});
        }
    }
    return roofs;
}

// A plot area that includes every point, and each roof's ridge point with some roof on either side.
static Plane plane_for(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    RoofList roofs = find_roofs(chart, SIZE_MAX);
    Range x = NO_RANGE, y = NO_RANGE;
    for (const Roof *roof = roofs.items; roof < vec_end(&roofs); roof++) {
        x = range_with(x, roof->compute / roof->memory / 8, roof->compute / roof->memory * 4);
        y = range_with(y, roof->compute / 8, roof->compute * 1.5);
    }
    for (size_t i = 0; i < chart->kernels.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            RooflinePoint point = chart->kernels.items[i].sides[side];
            if (is_plottable(point)) {
                x = range_with(x, roofline_intensity(point) / 1.5, roofline_intensity(point) * 2);
                y = range_with(y, point.flops / 1.5, point.flops * 1.2);
            }
        }
    }
    y.low /= pow(y.high / y.low, 1.0 / (box.end - box.top)); // so that no point is on the axis
    return (Plane){canvas,
                   {x, box.left + LABEL_WIDTH, box.right - 1, .is_log = true},
                   {y, true, box.top + 2, box.end - 1.5, .unit = UNIT_COUNT}};
}

// The unit stands once above the labels, which keeps them narrow.
static void draw_y_axis(Plane plane) {
    UnitScale unit = quantity_scale(UNIT_FLOPS_PER_SECOND, plane.y.range.high, 0);
    plane.y.range = (Range){plane.y.range.low * unit.scale, plane.y.range.high * unit.scale};
    plane_draw_y_axis(&plane);
    plane.canvas->text(plane.canvas, plane.x.left - LABEL_WIDTH, plane.y.top - 1.2, ALIGN_LEFT,
                       INK_PLAIN, unit.name);
}

static void draw_x_axis(const Plane *plane) {
    static const char name[] = "FLOP/B";
    Canvas *canvas = plane->canvas;
    XAxis axis = plane->x;
    int line = (int)plane->y.bottom;
    bool is_dense = (axis.right - axis.left) / log10(axis.range.high / axis.range.low) >= 18;
    Range room = {0, axis.right - sizeof name};
    canvas->rule(canvas, axis.left, axis.right, line, INK_DIM);
    double value = axis.range.low;
    while ((value = log_tick_after(value, is_dense)) < axis.range.high) {
        double x = x_axis_position(&axis, value);
        plane_draw_vertical(plane, value, STROKE_FAINT, INK_DIM);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        if (x < room.high)
            tick_label_draw(canvas, &room, x, line + 1, INK_DIM, label_printf("%g", value).text);
    }
    canvas->text(canvas, axis.right + 1, line + 1, ALIGN_RIGHT, INK_PLAIN, name);
}

static void draw_roof(const Plane *plane, const Roof *roof, Stroke stroke) {
    Canvas *canvas = plane->canvas;
    double ridge = fmax(roof->compute / roof->memory, plane->x.range.low);
    double start = fmax(plane->x.range.low, plane->y.range.low / roof->memory);
    Point corner = plane_point(plane, ridge, roof->compute);
    if (start < ridge)
        canvas->line(canvas, plane_point(plane, start, start * roof->memory), corner, stroke,
                     INK_PLAIN);
    canvas->line(canvas, corner, (Point){plane->x.right, corner.y}, stroke, INK_PLAIN);
}

static bool is_like(const Roof *a, const Roof *b) {
    return fabs(a->compute / b->compute - 1) < 0.02 && fabs(a->memory / b->memory - 1) < 0.02;
}

// Draws the first roof solid, and any that differs from those before it dashed. Describes them in
// `key`.
static void draw_roofs(const RooflineChart *chart, const Plane *plane, Buf *key) {
    RoofList roofs = find_roofs(chart, chart->highlight);
    for (size_t i = 0; i < roofs.count; i++) {
        const Roof *roof = &roofs.items[i];
        bool is_new = true;
        for (size_t k = 0; k < i; k++)
            is_new &= !is_like(roof, &roofs.items[k]);
        if (!is_new)
            continue;
        draw_roof(plane, roof, i ? STROKE_DASHED : STROKE_SOLID);
        Label compute = quantity_format(UNIT_FLOPS_PER_SECOND, roof->compute);
        Label memory = quantity_format(UNIT_BYTES_PER_SECOND, roof->memory);
        Label owner =
            chart->first_side == REF ? label_printf("%s's ", side_name(roof->side)) : (Label){""};
        if (i)
            buf_printf(key, "; dashed, %s%s: %s, %s", owner.text, roof->device, compute.text,
                       memory.text);
        else
            buf_printf(key, "Roofs: %s %s, %s %s", precision_name(chart->precision), compute.text,
                       memory_level_name(chart->level), memory.text);
    }
}

static void draw_arrow(Canvas *canvas, Point from, Point to, Ink ink) {
    static const double head = 1.5, spread = 0.45, gap = 0.5;
    double dx = to.x - from.x, dy = (to.y - from.y) * ASPECT, length = hypot(dx, dy);
    if (length < 2 * gap)
        return;
    double angle = atan2(dy, dx);
    Point step = {gap * cos(angle), gap * sin(angle) / ASPECT},
          tip = {to.x - step.x, to.y - step.y};
    canvas->line(canvas, (Point){from.x + step.x, from.y + step.y}, tip, STROKE_SOLID, ink);
    for (int turn = -1; turn <= 1 && length > head + 2 * gap; turn += 2)
        canvas->line(canvas, tip,
                     (Point){tip.x - head * cos(angle + turn * spread),
                             tip.y - head * sin(angle + turn * spread) / ASPECT},
                     STROKE_SOLID, ink);
}

typedef enum { LAYER_ARROWS, LAYER_REF, LAYER_CMP, LAYER_COUNT } Layer;

static Point kernel_position(const Plane *plane, const RooflineKernel *kernel, Side side) {
    RooflinePoint point = kernel->sides[side];
    return is_plottable(point) ? plane_point(plane, roofline_intensity(point), point.flops)
                               : (Point){NAN, NAN};
}

static void draw_kernel(const RooflineChart *chart, size_t number, const Plane *plane,
                        Layer layer) {
    const RooflineKernel *kernel = &chart->kernels.items[number];
    Point ref = kernel_position(plane, kernel, REF), cmp = kernel_position(plane, kernel, CMP);
    bool has_ref = !isnan(ref.x) && chart->first_side == REF, has_cmp = !isnan(cmp.x);
    Ink ink = roofline_ink(chart, number);
    if (layer == LAYER_ARROWS && has_ref && has_cmp)
        draw_arrow(plane->canvas, ref, cmp, ink);
    else if (layer == LAYER_REF && has_ref)
        canvas_symbol(plane->canvas, ref, ink, "+");
    else if (layer == LAYER_CMP && has_cmp)
        plane->canvas->dot(plane->canvas, cmp, ink);
}

// Where points share a cell, the highlighted kernel is on top, and then the first.
static void draw_kernels(const RooflineChart *chart, const Plane *plane) {
    for (int highlighted = 0; highlighted <= 1; highlighted++)
        for (Layer layer = 0; layer < LAYER_COUNT; layer++)
            for (size_t i = chart->kernels.count; i-- > 0;)
                if ((chart->kernels.items[i].index == chart->highlight) == highlighted)
                    draw_kernel(chart, i, plane, layer);
}

// Besides the highlighted kernel, only the first so many points have their number beside them,
// and fewer in a small plot.
enum { MOST_NUMBERED = 40, CELLS_PER_NUMBER = 50 };

typedef struct {
    double left, right, middle; // `middle` is the y of its centre
} LabelBox;

typedef struct {
    const RooflineChart *chart;
    const Plane *plane;
    VEC(LabelBox) taken;
} PlotLayout;

// Whether a label would hide a point, either in a picture, where coordinates are fractional, or on
// a terminal, where they are rounded to cells.
static bool covers(LabelBox label_box, Point mark) {
    double column = floor(mark.x), first = floor(label_box.left + 0.5);
    return (fabs(mark.y - label_box.middle) < 0.6 && mark.x > label_box.left - 0.3 &&
            mark.x < label_box.right + 0.3) ||
           (floor(mark.y) == floor(label_box.middle) && column >= first &&
            column < first + round(label_box.right - label_box.left));
}

static bool is_free(const PlotLayout *layout, LabelBox label_box) {
    for (size_t i = 0; i < layout->taken.count; i++) {
        LabelBox other = layout->taken.items[i];
        if (fabs(other.middle - label_box.middle) < 0.999 && label_box.left < other.right + 0.999 &&
            other.left < label_box.right + 0.999)
            return false;
    }
    for (size_t i = 0; i < layout->chart->kernels.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (covers(label_box,
                       kernel_position(layout->plane, &layout->chart->kernels.items[i], side)))
                return false;
    return true;
}

static bool is_inside(const Plane *plane, LabelBox label_box) {
    return label_box.left >= plane->x.left && label_box.right <= plane->x.right + 1.5 &&
           label_box.middle >= plane->y.top - 1 && label_box.middle < floor(plane->y.bottom);
}

// Puts a kernel's number in the first free place around its point; the side that its arrow comes
// from is tried last. A number with no free place is left out, unless it is the highlighted one.
static void draw_number(PlotLayout *layout, size_t number) {
    Canvas *canvas = layout->plane->canvas;
    const RooflineKernel *kernel = &layout->chart->kernels.items[number];
    Point from = kernel_position(layout->plane, kernel, REF);
    Point at = kernel_position(layout->plane, kernel, CMP);
    at = isnan(at.x) ? from : at;
    if (isnan(at.x))
        return;
    bool is_highlighted = kernel->index == layout->chart->highlight,
         is_leftward = from.x > at.x + 1;
    Label label = label_printf(is_highlighted ? "[%zu]" : "%zu", number + 1);
    double width = text_width(label.text);
    LabelBox right = {at.x + 0.5, at.x + 0.5 + width, at.y};
    LabelBox left = {at.x - 0.5 - width, at.x - 0.5, at.y};
    LabelBox candidates[] = {is_leftward ? left : right,
                             {at.x - 0.5, at.x - 0.5 + width, at.y - 1},
                             {at.x - 0.5, at.x - 0.5 + width, at.y + 1},
                             is_leftward ? right : left};
    for (const LabelBox *box = candidates; box < candidates + COUNT_OF(candidates); box++) {
        if (!is_inside(layout->plane, *box) || !(is_highlighted || is_free(layout, *box)))
            continue;
        vec_push(&layout->taken, *box);
        canvas->text(canvas, box->left, box->middle - 0.5, ALIGN_LEFT,
                     roofline_ink(layout->chart, number), label.text);
        return;
    }
}

static void draw_numbers(const RooflineChart *chart, const Plane *plane) {
    PlotLayout layout = {chart, .plane = plane};
    for (size_t i = 0; i < chart->kernels.count; i++)
        if (chart->kernels.items[i].index == chart->highlight)
            draw_number(&layout, i);
    double cells = (plane->x.right - plane->x.left) * (plane->y.bottom - plane->y.top);
    size_t most = (size_t)fmax(0, fmin(MOST_NUMBERED, cells / CELLS_PER_NUMBER));
    for (size_t i = 0, points = 0; points < most && i < chart->kernels.count; i++) {
        const RooflineKernel *kernel = &chart->kernels.items[i];
        points += is_plottable(kernel->sides[REF]) || is_plottable(kernel->sides[CMP]);
        if (kernel->index != chart->highlight)
            draw_number(&layout, i);
    }
    vec_release(&layout.taken);
}

void roofline_draw_plot(const RooflineChart *chart, Canvas *canvas, CellBox box) {
    enum { SIDES_WIDTH = 14 };
    Plane plane = plane_for(chart, canvas, box);
    if (isnan(plane.x.range.low))
        return;
    Buf key = {0};
    draw_y_axis(plane);
    draw_x_axis(&plane);
    draw_roofs(chart, &plane, &key);
    draw_kernels(chart, &plane);
    draw_numbers(chart, &plane);
    caption_draw(canvas, box.left, box.top, canvas->width - SIDES_WIDTH, INK_PLAIN, buf_text(&key));
    if (chart->first_side == REF)
        canvas->text(canvas, canvas->width, box.top, ALIGN_RIGHT, INK_DIM, "+ REF  ● CMP");
    buf_release(&key);
}
