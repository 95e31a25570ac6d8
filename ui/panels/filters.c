// The three panels that filter rows: the benchmark regex (/), the statuses (f) and the axis values
// (a). Each applies its filter on every keystroke.
#include "core/base/text.h"
#include "core/view/axis_choices.h"
#include "ui/frame.h"
#include "ui/panels/panel.h"

#include <string.h>

typedef struct {
    LineEdit edit;
    Error problem; // with the typed pattern; empty if there is none
    char *undo;    // owned: the pattern that Esc restores
} RegexPrompt;

// A pattern that does not compile leaves the last good one in force.
static void apply_pattern(Explorer *explorer, const char *pattern) {
    RegexPrompt *state = explorer->panel_state;
    Error *problem = &state->problem;
    *problem->text = '\0';
    if (view_set_pattern(explorer->view, pattern, problem))
        explorer_reselect(explorer);
    else
        error_set(problem, "regex error: %s", problem->text);
}

static bool regex_key(Explorer *explorer, Event event) {
    RegexPrompt *state = explorer->panel_state;
    if (line_edit_key(&state->edit, event.key)) {
        apply_pattern(explorer, buf_text(&state->edit.text));
        return true;
    }
    if (event.key == ON_ESCAPE)
        apply_pattern(explorer, state->undo);
    return event.key == ON_ENTER && *state->problem.text;
}

static void regex_draw_prompt(const Explorer *explorer, Area line) {
    const RegexPrompt *state = explorer->panel_state;
    put_prompt(line, "/", &state->edit, state->problem.text, "Enter keep  !regex invert  Esc undo");
}

static void regex_release(void *state) {
    RegexPrompt *prompt = state;
    buf_release(&prompt->edit.text);
    free(prompt->undo);
}

void open_regex_prompt(Explorer *explorer) {
    static const Panel prompt = {regex_key, sizeof(RegexPrompt), regex_release,
                                 .draw_prompt = regex_draw_prompt};
    RegexPrompt *state = panel_open(explorer, &prompt);
    state->undo = mem_string(view_pattern(explorer->view));
    line_edit_start(&state->edit, state->undo);
}

static bool status_draw_item(const void *context, int index, Area line) {
    const Explorer *explorer = context;
    Status status = (Status)index;
    put_format(&line, status_ink(status) | BOLD, "%-8s", status_word(status));
    put_format(&line, INK_PLAIN, "%7zu", explorer->selection.totals.counts[status]);
    return status_set_has(explorer->view->statuses, status);
}

static int status_height(const Explorer *explorer) {
    (void)explorer;
    return 1 + STATUS_COUNT;
}

static void status_draw(Explorer *explorer, Area area) {
    List *list = explorer->panel_state;
    checklist_draw(list, area, "Statuses to show", STATUS_COUNT, status_draw_item, explorer);
    area_highlight(list_line(list, list->cursor));
}

static void show_statuses(Explorer *explorer, StatusSet statuses) {
    if (!statuses) {
        explorer_message(explorer, "At least one status must be shown.");
        return;
    }
    explorer->view->statuses = statuses;
    explorer_reselect(explorer);
}

static void status_toggle(Explorer *explorer, int index) {
    show_statuses(explorer, explorer->view->statuses ^ 1U << index);
}

static bool status_key_press(Explorer *explorer, Event event) {
    List *list = explorer->panel_state;
    if (event.key == 'o')
        show_statuses(explorer, 1U << list->cursor);
    else if (event.key == 'c')
        show_statuses(explorer, DEFAULT_STATUSES);
    return checklist_key(explorer, list, event, status_toggle);
}

void open_status_panel(Explorer *explorer) {
    static const Panel panel = {status_key_press, sizeof(List),
                                .hints = "Space tick  o only this  c reset  Esc close",
                                .height = status_height, .draw = status_draw};
    panel_open(explorer, &panel);
}

enum { MOST_LINES = 12, WIDEST_NAME = 24 };

// In the axis panel, values can be ticked in a list, or a filter can be typed. While it is being
// typed, that filter is a draft, which is kept as the view's last filter.
typedef struct {
    List list;
    LineEdit edit;
    Error problem; // with the typed filter; empty if there is none
    bool is_typing, has_draft;
} AxisPanel;

typedef struct {
    const View *view;
    AxisChoices choices;
    int name_width;
} Listing;

static bool axis_draw_item(const void *context, int index, Area line) {
    const Listing *listing = context;
    const AxisChoice *choice = &listing->choices.items[index];
    bool starts_axis = !index || !text_equal(choice[-1].axis, choice->axis);
    Area name = area_cut_left(&line, listing->name_width);
    put_format(&name, starts_axis ? INK_ACCENT | BOLD : INK_DIM, "%.*s",
               (int)axis_bare_length(choice->axis), choice->axis);
    put_text(&line, INK_PLAIN, "  ");
    put_name(line, INK_PLAIN, choice->value->label);
    return axis_choice_is_ticked(listing->view, choice);
}

static int axis_height(const Explorer *explorer) {
    AxisChoices choices = axis_choices(&explorer->selection);
    int lines = min_int((int)choices.count, MOST_LINES);
    vec_release(&choices);
    return 1 + lines;
}

static void axis_draw(Explorer *explorer, Area area) {
    Listing listing = {explorer->view, .choices = axis_choices(&explorer->selection)};
    for (size_t i = 0; i < listing.choices.count; i++)
        listing.name_width = clamp_int((int)axis_bare_length(listing.choices.items[i].axis),
                                       listing.name_width, WIDEST_NAME);
    AxisPanel *state = explorer->panel_state;
    checklist_draw(&state->list, area,
                   "Tick values, or type one filter: T=F64 or N>=2^20 or N!=1 or N=[1,2]",
                   (int)listing.choices.count, axis_draw_item, &listing);
    if (!state->is_typing)
        area_highlight(list_line(&state->list, state->list.cursor));
    vec_release(&listing.choices);
}

static void axis_toggle(Explorer *explorer, int index) {
    AxisChoices choices = axis_choices(&explorer->selection);
    if ((size_t)index < choices.count)
        axis_choice_toggle(explorer->view, &choices, (size_t)index);
    vec_release(&choices);
    explorer_reselect(explorer);
}

static void drop_draft(Explorer *explorer) {
    AxisPanel *state = explorer->panel_state;
    if (state->has_draft)
        view_remove_axis_filter(explorer->view, explorer->view->axis_filters.count - 1);
    state->has_draft = false;
}

// While the text does not parse, the last draft that did stays in force.
static void apply_draft(Explorer *explorer) {
    AxisPanel *state = explorer->panel_state;
    View *view = explorer->view;
    const char *spec = buf_text(&state->edit.text);
    *state->problem.text = '\0';
    state->is_typing = *spec;
    if (!*spec) {
        drop_draft(explorer);
    } else if (view_add_axis_filter(view, spec, EVERY_BENCHMARK, &state->problem)) {
        if (state->has_draft)
            view_remove_axis_filter(view, view->axis_filters.count - 2);
        state->has_draft = true;
    }
    explorer_reselect(explorer);
}

// The draft replaces an older filter of the same kind on the same axis, since `T=F64` and `T=F32`
// together would match nothing.
static void keep_draft(View *view) {
    for (size_t i = view->axis_filters.count - 1; i-- > 0;) {
        const AxisFilter *old = &view->axis_filters.items[i],
                         *draft = vec_last(&view->axis_filters);
        if (old->scope == EVERY_BENCHMARK && old->test == draft->test && old->test != AXIS_IS_NOT &&
            (axis_name_fits(draft->name, old->name) || axis_name_fits(old->name, draft->name)))
            view_remove_axis_filter(view, i);
    }
}

static bool on_typing_key(Explorer *explorer, Key key) {
    AxisPanel *state = explorer->panel_state;
    if (line_edit_key(&state->edit, key)) {
        apply_draft(explorer);
        return true;
    }
    if (key == ON_ENTER && *state->problem.text)
        return true;
    if (key == ON_ENTER && state->has_draft)
        keep_draft(explorer->view);
    else if (key == ON_ESCAPE)
        drop_draft(explorer);
    explorer_reselect(explorer);
    return false;
}

// Whether the key begins a typed filter. j, k and q are commands, unless an axis's name starts with
// that letter.
static bool starts_spec(const Explorer *explorer, Event event) {
    if (!key_is_text(event.key) || event.key == ' ')
        return false;
    bool starts = event.is_pasted || event.key > '~' || !strchr("jkq", event.key);
    AxisChoices choices = axis_choices(&explorer->selection);
    for (size_t i = 0; i < choices.count; i++)
        starts |= choices.items[i].axis[0] == event.key;
    vec_release(&choices);
    return starts;
}

static bool axis_key_press(Explorer *explorer, Event event) {
    AxisPanel *state = explorer->panel_state;
    Key key = event.key;
    if (state->is_typing || starts_spec(explorer, event))
        return on_typing_key(explorer, key);
    if (key == ON_BACKSPACE && explorer->view->axis_filters.count) {
        view_remove_axis_filter(explorer->view, explorer->view->axis_filters.count - 1);
        explorer_reselect(explorer);
    }
    return checklist_key(explorer, &state->list, event, axis_toggle);
}

static void axis_draw_prompt(const Explorer *explorer, Area line) {
    const AxisPanel *state = explorer->panel_state;
    put_prompt(line, "Axis: ", &state->edit, state->problem.text,
               "Space tick  Backspace drop last filter  Enter done");
}

static void axis_release(void *state) {
    buf_release(&((AxisPanel *)state)->edit.text);
}

void open_axis_panel(Explorer *explorer) {
    static const Panel panel = {axis_key_press,    sizeof(AxisPanel),
                                axis_release,      .height = axis_height,
                                .draw = axis_draw, .draw_prompt = axis_draw_prompt};
    panel_open(explorer, &panel);
}
