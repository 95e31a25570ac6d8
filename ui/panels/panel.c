#include "ui/panels/panel.h"

static void free_panel(Explorer *explorer) {
    if (explorer->panel && explorer->panel->release)
        explorer->panel->release(explorer->panel_state);
    free(explorer->panel_state);
    buf_release(&explorer->input.edit.text);
    explorer->panel = NULL;
    explorer->panel_state = NULL;
}

void *panel_open(Explorer *explorer, const Panel *panel) {
    free_panel(explorer);
    explorer->panel = panel;
    explorer->input = (PanelInput){.prompt = panel->prompt, .hints = panel->hints};
    explorer->panel_state = mem_zeroed(panel->state_size, 1);
    return explorer->panel_state;
}

void panel_close(Explorer *explorer) {
    free_panel(explorer);
    if (!comparison_is_busy(explorer->comparison))
        explorer_track_row(explorer);
}

// Pasted input is only ever text for a prompt, so that a paste cannot run commands.
void panel_handle(Explorer *explorer, Event event) {
    if (event.is_pasted && !(explorer->input.prompt && key_is_text(event.key)))
        return;
    if (!explorer->panel->key(explorer, event) &&
        (event.key == ON_ESCAPE || event.key == 'q' || event.key == ON_ENTER))
        panel_close(explorer);
}

bool checklist_key(Explorer *explorer, Event event, void (*toggle)(Explorer *explorer, int index)) {
    List *list = &explorer->input.list;
    bool toggles =
        event.key == ' ' || (event.key == ON_CLICK && list_point(list, event.x, event.y));
    if (toggles && list->count)
        toggle(explorer, list->cursor);
    list_move(list, event.motion);
    return toggles || event.motion;
}

void checklist_draw(Explorer *explorer, Area area, const char *title, int count,
                    bool (*draw_item)(const void *context, int index, Area line),
                    const void *context) {
    List *list = &explorer->input.list;
    Area heading = put_heading(&area, title);
    list_place(list, area, count);
    if (count > area.height)
        put_right(&heading, INK_DIM, label_printf(" %d/%d ", list->cursor + 1, count).text);
    for (int i = list->top; i < list_end(list); i++) {
        Area rest = list_line(list, i), box = area_cut_left(&rest, 5);
        bool is_ticked = draw_item(context, i, rest);
        put_text(&box, is_ticked ? INK_ACCENT | BOLD : INK_DIM, is_ticked ? " [x]" : " [ ]");
    }
    if (!explorer->input.edit.text.length)
        area_highlight(list_line(list, list->cursor));
}
