#include "ui/list.h"

void list_move(List *list, Motion motion) {
    int page = max_int(1, list->area.height - 1);
    const int steps[] = {[MOVE_UP] = -1,
                         [MOVE_DOWN] = 1,
                         [MOVE_PAGE_UP] = -page,
                         [MOVE_PAGE_DOWN] = page,
                         [MOVE_FIRST] = -list->count,
                         [MOVE_LAST] = list->count};
    int target = clamp_int(list->cursor + steps[motion], 0, list->count - 1);
    if (motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN)
        list_jump(list, target);
    else
        list->cursor = target;
}

void list_jump(List *list, int index) {
    list->top = max_int(0, list->top + index - list->cursor);
    list->cursor = index;
}

void list_place(List *list, Area area, int count) {
    list->area = area;
    list->count = count;
    list->cursor = clamp_int(list->cursor, 0, count - 1);
    list->top = clamp_int(list->top, list->cursor - max_int(1, area.height) + 1, list->cursor);
    list->top = clamp_int(list->top, 0, count - area.height);
}

int list_end(const List *list) {
    return min_int(list->count, list->top + list->area.height);
}

Area list_line(const List *list, int index) {
    return area_line(list->area, index - list->top);
}

int list_item_at(const List *list, int x, int y) {
    int index = list->top + y - list->area.y;
    return area_contains(list->area, x, y) && index < list->count ? index : -1;
}

bool list_point(List *list, int x, int y) {
    int index = list_item_at(list, x, y);
    if (index >= 0)
        list->cursor = index;
    return index >= 0;
}

bool list_click(List *list, int x, int y) {
    int before = list->cursor;
    return list_point(list, x, y) && list->cursor == before;
}
