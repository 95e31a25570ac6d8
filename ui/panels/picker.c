// One choice from a list, which typing narrows.
#include "core/base/text.h"
#include "ui/keys.h"
#include "ui/panels/panels.h"
#include "ui/screens/parts.h"

#include <string.h>

enum { MOST_LINES = 12 };

typedef VEC(size_t) Indices;

static Indices matching(const PanelState *state) {
    Indices found = {0};
    for (size_t i = 0; i < state->picker.choices.count; i++)
        if (strcasestr(state->picker.choices.items[i], buf_text(&state->edit.text)))
            vec_push(&found, i);
    return found;
}

static int height(const Explorer *explorer) {
    return 1 + clamp_int((int)explorer->in_panel.picker.choices.count, 1, MOST_LINES);
}

static void draw(Explorer *explorer, Area area) {
    PanelState *state = &explorer->in_panel;
    const Picker *picker = &state->picker;
    Indices found = matching(state);
    put_heading(&area, picker->title);
    list_place(&state->list, area, (int)found.count);
    for (int i = state->list.top; i < list_end(&state->list); i++) {
        Area line = area_inset(list_line(&state->list, i));
        if (picker->details.count)
            put_right(&line, INK_DIM, picker->details.items[found.items[i]]);
        put_name(line, INK_PLAIN, picker->choices.items[found.items[i]]);
    }
    if (found.count)
        area_highlight(list_line(&state->list, state->list.cursor));
    else
        put_text(&area, INK_DIM,
                 picker->takes_any ? " Enter takes it as typed." : " There is none.");
    vec_release(&found);
}

static void choose(Explorer *explorer) {
    PanelState *state = &explorer->in_panel;
    Indices found = matching(state);
    size_t at = (size_t)state->list.cursor;
    bool is_listed = found.items && at < found.count;
    if (is_listed || state->picker.takes_any) {
        char *choice = mem_string(is_listed ? state->picker.choices.items[found.items[at]]
                                            : buf_text(&state->edit.text));
        Errand *errand = state->picker.choose;
        explorer_close_panel(explorer);
        errand(explorer, choice);
        free(choice);
    }
    vec_release(&found);
}

// Until something is typed, j, k and q keep their meanings, unless a choice starts with them.
static bool is_typed(const PanelState *state, Event event) {
    bool is_text = state->edit.text.length || event.is_pasted || event.key <= 0 ||
                   event.key > '~' || !strchr("jkq", event.key);
    for (size_t i = 0; i < state->picker.choices.count; i++)
        is_text |= state->picker.choices.items[i][0] == event.key;
    return is_text;
}

static bool on_key(Explorer *explorer, Event event) {
    PanelState *state = &explorer->in_panel;
    int clicked = event.key == ON_CLICK ? list_item_at(&state->list, event.x, event.y) : -1;
    if (clicked >= 0 || event.key == ON_ENTER) {
        state->list.cursor = clicked >= 0 ? clicked : state->list.cursor;
        choose(explorer);
        return true;
    }
    if (is_typed(state, event) && line_edit_key(&state->edit, event.key)) {
        state->list.cursor = 0;
        return true;
    }
    list_move(&state->list, key_motion(event.key));
    return false;
}

void open_picker(Explorer *explorer, Picker picker, const char *current) {
    static const Panel panel = {"Find: ", "Enter choose  Up/Down move  Esc cancel",
                                .height = height, .draw = draw, .key = on_key};
    explorer_open(explorer, &panel);
    explorer->in_panel.picker = picker;
    explorer->in_panel.list.count = (int)picker.choices.count;
    for (size_t i = 0; current && i < picker.choices.count; i++)
        if (axis_name_fits(picker.choices.items[i], current))
            explorer->in_panel.list.cursor = (int)i;
}
