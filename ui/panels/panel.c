#include "ui/panels/panel.h"
#include "ui/keys.h"
#include "ui/screens/screen.h"

bool checklist_key(Explorer *explorer, Event event, void (*toggle)(Explorer *explorer, int index)) {
    List *list = &explorer->in_panel.list;
    int clicked = event.key == ON_CLICK ? list_item_at(list, event.x, event.y) : -1;
    if (clicked >= 0)
        list->cursor = clicked;
    if ((event.key == ' ' || clicked >= 0) && list->count)
        toggle(explorer, list->cursor);
    list_move(list, key_motion(event.key));
    return event.key == ' ' || clicked >= 0 || key_motion(event.key);
}

void checklist_draw(Explorer *explorer, Area area, const char *title, int count,
                    bool (*draw_item)(const void *context, int index, Area line),
                    const void *context) {
    List *list = &explorer->in_panel.list;
    Area heading = area_line(area, 0);
    put_heading(&area, title);
    list_place(list, area, count);
    area_cut_right(&heading, 1);
    if (count > area.height)
        put_right(&heading, INK_DIM, label_printf(" %d/%d ", list->cursor + 1, count).text);
    for (int i = list->top; i < list_end(list); i++) {
        Area line = list_line(list, i), rest = line, box = area_cut_left(&rest, 5);
        bool is_ticked = draw_item(context, i, rest);
        put_text(&box, is_ticked ? INK_ACCENT | BOLD : INK_DIM, is_ticked ? " [x]" : " [ ]");
        if (i == list->cursor && !explorer->in_panel.is_typing)
            area_highlight(line);
    }
}
