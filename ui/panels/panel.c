#include "ui/panels/panel.h"

static void free_panel(Explorer *explorer) {
    if (explorer->panel && explorer->panel->release)
        explorer->panel->release(explorer->panel_state);
    free(explorer->panel_state);
    explorer->panel = NULL;
    explorer->panel_state = NULL;
}

void *panel_open(Explorer *explorer, const Panel *panel) {
    free_panel(explorer);
    explorer->panel = panel;
    explorer->panel_state = mem_zeroed(1, panel->state_size);
    return explorer->panel_state;
}

void panel_close(Explorer *explorer) {
    free_panel(explorer);
    if (!comparison_is_busy(explorer->comparison))
        explorer_track_row(explorer);
}

// Pasted input is only ever text for a prompt, so that a paste cannot run commands.
void panel_handle(Explorer *explorer, Event event) {
    if (event.is_pasted && !(explorer->panel->draw_prompt && key_is_text(event.key)))
        return;
    if (!explorer->panel->key(explorer, event) &&
        (event.key == ON_ESCAPE || event.key == 'q' || event.key == ON_ENTER))
        panel_close(explorer);
}

bool checklist_key(Explorer *explorer, List *list, Event event,
                   void (*toggle)(Explorer *explorer, int index)) {
    int clicked = event.key == ON_CLICK ? list_item_at(list, event.x, event.y) : -1;
    if (clicked >= 0)
        list->cursor = clicked;
    if ((event.key == ' ' || clicked >= 0) && list->count)
        toggle(explorer, list->cursor);
    list_move(list, event.motion);
    return event.key == ' ' || clicked >= 0 || event.motion;
}

void checklist_draw(List *list, Area area, const char *title, int count,
                    bool (*draw_item)(const void *context, int index, Area line),
                    const void *context) {
    Area heading = area_line(area, 0);
    put_heading(&area, title);
    list_place(list, area, count);
    area_cut_right(&heading, 1);
    if (count > area.height)
        put_right(&heading, INK_DIM, label_printf(" %d/%d ", list->cursor + 1, count).text);
    for (int i = list->top; i < list_end(list); i++) {
        Area rest = list_line(list, i), box = area_cut_left(&rest, 5);
        bool is_ticked = draw_item(context, i, rest);
        put_text(&box, is_ticked ? INK_ACCENT | BOLD : INK_DIM, is_ticked ? " [x]" : " [ ]");
    }
}
