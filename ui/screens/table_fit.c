#include "ui/screens/table_fit.h"

enum {
    MOST_NEED = 4,
    LEAST_NAME_ROOM = 14, // for all the names together, before even wide figures go
    LONG_NAME = 32,       // what a name may claim while optional figures are left out
    SHORT_NAME = 12,      // what it keeps before the axes start to scroll
    SHORT_HEADER = 4,
};

static bool is_name(const Part *part) {
    return part->kind < PART_FIGURE && part->kind != PART_DEVICES;
}

// What is left of the line; negative if the parts overflow it.
static int room_left(const TablePlan *plan, int width) {
    for (size_t i = 0; i < plan->parts.count; i++)
        width -= plan->parts.items[i].width ? plan->parts.items[i].width + plan->gap : 0;
    return width + plan->gap;
}

static int essential_width(const TablePlan *plan) {
    int width = 0;
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        width += part->kind >= PART_FIGURE && part->need <= 1 ? part->width + 1 : 0;
    }
    return width;
}

static int header_floor(const Part *part) {
    return max_int(part->least, min_int(part->most, SHORT_HEADER));
}

static int name_floor(const Part *part) {
    return min_int(header_floor(part), part->kind == PART_AXIS ? SHORT_NAME : SHORT_NAME + 4);
}

static int bare_floor(const Part *part) {
    return min_int(part->most, SHORT_HEADER);
}

// Takes a column at a time from the name that has the most to spare.
static void shrink(TablePlan *plan, int width, int (*floor_of)(const Part *)) {
    while (room_left(plan, width) < 0) {
        Part *richest = NULL;
        for (size_t i = 0; i < plan->parts.count; i++) {
            Part *part = &plan->parts.items[i];
            if (is_name(part) && part->width > floor_of(part) &&
                (!richest || part->width - floor_of(part) > richest->width - floor_of(richest)))
                richest = part;
        }
        if (!richest)
            return;
        richest->width--;
    }
}

static void grow(TablePlan *plan, int width) {
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < plan->parts.count && room_left(plan, width) > 0; i++) {
            Part *part = &plan->parts.items[i];
            bool wants = part->width && part->width < part->most;
            part->width += wants;
            grew |= wants;
        }
    }
}

static void drop_figures(TablePlan *plan, int need) {
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].need == need)
            plan->parts.items[i].width = 0;
}

// Hides axes from the left as far as was asked and is of use, then from the right until all fits.
static void scroll_axes(TablePlan *plan, int width, int sideways) {
    int shown = 0;
    for (size_t i = 0; i < plan->parts.count; i++)
        shown += plan->parts.items[i].kind == PART_AXIS;
    for (size_t i = 0; i < plan->parts.count && plan->sideways < sideways; i++) {
        if (plan->parts.items[i].kind == PART_AXIS && shown > 1 && room_left(plan, width) < 0) {
            plan->parts.items[i].width = 0;
            plan->sideways++;
            shown--;
        }
    }
    for (size_t i = plan->parts.count; i-- > 0 && shown > 1 && room_left(plan, width) < 0;) {
        if (plan->parts.items[i].kind == PART_AXIS) {
            plan->parts.items[i].width = 0;
            plan->has_more = true;
            shown--;
        }
    }
}

// On a tiny screen the figures go from the left, then the names: %Diff and Status stay longest.
static void drop_until_it_fits(TablePlan *plan, int width) {
    for (int names = 0; names < 2; names++)
        for (size_t i = 0; i + 3 < plan->parts.count && room_left(plan, width) < 0; i++)
            if (names || (plan->parts.items[i].kind == PART_FIGURE && !plan->parts.items[i].need))
                plan->parts.items[i].width = 0;
}

void table_fit(TablePlan *plan, int width, int sideways) {
    for (size_t i = 0; i < plan->parts.count; i++) {
        Part *part = &plan->parts.items[i];
        int claim = part->kind == PART_AXES ? max_int(part->least, 2 * LONG_NAME) : LONG_NAME;
        part->width = is_name(part) ? min_int(part->most, min_int(claim, width)) : part->most;
    }
    if (width - essential_width(plan) < LEAST_NAME_ROOM)
        drop_figures(plan, 1);
    plan->gap = 2;
    if (room_left(plan, width) < 0)
        drop_figures(plan, MOST_NEED);
    if (room_left(plan, width) < 0)
        plan->gap = 1;
    for (int need = MOST_NEED - 1; need > 1 && room_left(plan, width) < 0; need--)
        drop_figures(plan, need);

    shrink(plan, width, header_floor);
    shrink(plan, width, name_floor);
    scroll_axes(plan, width, sideways);
    shrink(plan, width, bare_floor);
    drop_until_it_fits(plan, width);
    grow(plan, width);
    // Short of room for the axes' names too, the one cell holds just their values.
    for (size_t i = 0; i < plan->parts.count; i++) {
        Part *part = &plan->parts.items[i];
        if (part->kind == PART_AXES && part->width < part->most)
            part->width = min_int(part->width, header_floor(part));
    }
    if (plan->gap == 1) {
        plan->gap = 2;
        plan->gap -= room_left(plan, width) < 0;
    }
}
