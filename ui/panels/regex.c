// `/`: the benchmark regex, applied on every keystroke.
#include "ui/panels/panels.h"

#include <string.h>

// A pattern that does not compile leaves the last good one in force.
static void apply(Explorer *explorer, const char *pattern) {
    Error *problem = &explorer->in_panel.problem;
    *problem->text = '\0';
    if (view_set_pattern(explorer->view, pattern, problem))
        explorer_reselect(explorer);
    else
        error_set(problem, "regex error: %s", problem->text);
}

static bool on_key(Explorer *explorer, Event event) {
    PanelState *state = &explorer->in_panel;
    if (line_edit_key(&state->edit, event.key)) {
        apply(explorer, buf_text(&state->edit.text));
        return true;
    }
    if (event.key == ON_ESCAPE)
        apply(explorer, state->undo);
    return event.key == ON_ENTER && *state->problem.text;
}

void open_regex_prompt(Explorer *explorer) {
    static const Panel prompt = {"/", "Enter keep  !regex invert  Esc undo", .key = on_key};
    explorer_open(explorer, &prompt);
    explorer->in_panel.undo = mem_string(view_pattern(explorer->view));
    line_edit_start(&explorer->in_panel.edit, view_pattern(explorer->view));
}
