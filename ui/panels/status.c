// `f`: which statuses the table shows.
#include "ui/panels/panels.h"

static bool draw_item(const void *context, int index, Area line) {
    const Explorer *explorer = context;
    Status status = (Status)index;
    put_format(&line, status_ink(status) | BOLD, "%-8s", status_word(status));
    put_format(&line, INK_PLAIN, "%7zu", explorer->selection.totals.counts[status]);
    return status_set_has(explorer->view->statuses, status);
}

static int height(const Explorer *explorer) {
    (void)explorer;
    return 1 + STATUS_COUNT;
}

static void draw(Explorer *explorer, Area area) {
    checklist_draw(explorer, area, "Statuses to show", STATUS_COUNT, draw_item, explorer);
}

static void show(Explorer *explorer, StatusSet statuses) {
    if (!statuses) {
        explorer_say(explorer, "One status has to stay.");
        return;
    }
    explorer->view->statuses = statuses;
    explorer_reselect(explorer);
}

static void toggle(Explorer *explorer, int index) {
    show(explorer, explorer->view->statuses ^ 1U << index);
}

static bool on_key(Explorer *explorer, Event event) {
    if (event.key == 'o')
        show(explorer, 1U << explorer->in_panel.list.cursor);
    else if (event.key == 'c')
        show(explorer, DEFAULT_STATUSES);
    return checklist_key(explorer, event, toggle);
}

void open_status_panel(Explorer *explorer) {
    static const Panel panel = {.hints = "Space tick  o only this  c reset  Esc close",
                                .height = height,
                                .draw = draw,
                                .key = on_key};
    explorer_open(explorer, &panel);
}
