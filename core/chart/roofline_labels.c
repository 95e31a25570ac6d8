// Finds each kernel's number a place beside its point, clear of the other points and numbers.
#include "core/base/text.h"
#include "core/chart/roofline_parts.h"

// Past this many, only the highlighted kernel has its number beside it.
enum { MOST_NUMBERED = 40 };

typedef struct {
    double left, right, middle; // the last is a y
} Spot;

typedef struct {
    const RooflineChart *chart;
    const LogPlane *plane;
    VEC(Spot) taken;
} Layout;

// In a picture, where things lie between cells, or on a screen, where each has the cell it is in.
static bool covers(Spot spot, Point mark) {
    double column = floor(mark.x), first = floor(spot.left + 0.5);
    return (fabs(mark.y - spot.middle) < 0.6 && mark.x > spot.left - 0.3 &&
            mark.x < spot.right + 0.3) ||
           (floor(mark.y) == floor(spot.middle) && column >= first &&
            column < first + round(spot.right - spot.left));
}

static bool is_free(const Layout *layout, Spot spot) {
    for (size_t i = 0; i < layout->taken.count; i++) {
        Spot other = layout->taken.items[i];
        if (fabs(other.middle - spot.middle) < 0.999 && spot.left < other.right + 0.999 &&
            other.left < spot.right + 0.999)
            return false;
    }
    for (size_t i = 0; i < layout->chart->kernels.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (covers(spot, roofline_place(layout->plane, &layout->chart->kernels.items[i], side)))
                return false;
    return true;
}

static bool is_inside(const LogPlane *plane, Spot spot) {
    return spot.left >= plane->left && spot.right <= plane->right + 1.5 &&
           spot.middle >= plane->top - 1 && spot.middle < floor(plane->bottom);
}

// The side from which an arrow comes is the last choice. A number with no room is left out, unless
// it is the highlighted one, which goes on top of anything.
static void draw_number(Layout *layout, size_t number, Canvas *canvas) {
    const RooflineKernel *kernel = &layout->chart->kernels.items[number];
    Point from = roofline_place(layout->plane, kernel, REF);
    Point at = roofline_place(layout->plane, kernel, CMP);
    at = isnan(at.x) ? from : at;
    if (isnan(at.x))
        return;
    bool is_lit = kernel->index == layout->chart->highlight, is_leftward = from.x > at.x + 1;
    Label label = label_printf(is_lit ? "[%zu]" : "%zu", number + 1);
    double width = text_width(label.text);
    Spot right = {at.x + 0.5, at.x + 0.5 + width, at.y};
    Spot left = {at.x - 0.5 - width, at.x - 0.5, at.y};
    Spot spots[] = {is_leftward ? left : right,
                    {at.x - 0.5, at.x - 0.5 + width, at.y - 1},
                    {at.x - 0.5, at.x - 0.5 + width, at.y + 1},
                    is_leftward ? right : left};
    size_t chosen = 0;
    while (chosen < COUNT_OF(spots) &&
           !(is_inside(layout->plane, spots[chosen]) && (is_lit || is_free(layout, spots[chosen]))))
        chosen++;
    if (chosen == COUNT_OF(spots))
        return;
    vec_push(&layout->taken, spots[chosen]);
    canvas->text(canvas, spots[chosen].left, spots[chosen].middle - 0.5, ALIGN_LEFT,
                 roofline_ink(layout->chart, number), label.text);
}

void roofline_draw_numbers(const RooflineChart *chart, const LogPlane *plane, Canvas *canvas) {
    Layout layout = {chart, .plane = plane};
    for (size_t i = 0; i < chart->kernels.count; i++)
        if (chart->kernels.items[i].index == chart->highlight)
            draw_number(&layout, i, canvas);
    for (size_t i = 0; chart->kernels.count <= MOST_NUMBERED && i < chart->kernels.count; i++)
        if (chart->kernels.items[i].index != chart->highlight)
            draw_number(&layout, i, canvas);
    vec_release(&layout.taken);
}
