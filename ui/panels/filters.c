// The three panels that filter rows: the benchmark regex (/), the statuses (f) and the axis values
// (a). Each applies its filter on every keystroke.
#include "core/base/text.h"
#include "core/view/axis_choices.h"
#include "ui/panels/panel.h"

#include <string.h>

// A pattern that does not compile leaves the last good one in force.
static void apply_pattern(Explorer *explorer, const char *pattern) {
    Error *problem = &explorer->input.problem;
    *problem->text = '\0';
    if (view_set_pattern(explorer->view, pattern, problem))
        explorer_reselect(explorer);
    else
        error_set(problem, "regex error: %s", problem->text);
}

static bool regex_key(Explorer *explorer, Event event) {
    if (line_edit_key(&explorer->input.edit, event.key)) {
        apply_pattern(explorer, buf_text(&explorer->input.edit.text));
        return true;
    }
    if (event.key == ON_ESCAPE)
        apply_pattern(explorer, *(const char **)explorer->panel_state);
    return event.key == ON_ENTER && *explorer->input.problem.text;
}

// Its state is the pattern that Esc restores.
void open_regex_prompt(Explorer *explorer) {
    static const Panel prompt = {regex_key, "Enter keep  !regex invert  Esc undo", "/",
                                 .state_size = sizeof(char *)};
    const char **undo = (const char **)panel_open(explorer, &prompt);
    *undo = arena_string(&explorer->view->texts, view_pattern(explorer->view));
    line_edit_start(&explorer->input.edit, *undo);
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
    checklist_draw(explorer, area, "Statuses to show", STATUS_COUNT, status_draw_item, explorer);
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
    if (event.key == 'o')
        show_statuses(explorer, 1U << explorer->input.list.cursor);
    else if (event.key == 'c')
        show_statuses(explorer, DEFAULT_STATUSES);
    return checklist_key(explorer, event, status_toggle);
}

void open_status_panel(Explorer *explorer) {
    static const Panel panel = {status_key_press, "Space tick  o only this  c reset  Esc close",
                                .height = status_height, .draw = status_draw};
    panel_open(explorer, &panel);
}

enum { MOST_LINES = 12, WIDEST_NAME = 24 };

// In the axis panel, values can be ticked in a list, or a filter can be typed. While it is being
// typed, that filter is a draft, which is kept as the view's last filter.
typedef struct {
    bool has_draft;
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
    checklist_draw(explorer, area,
                   "Tick values, or type one filter: T=F64 or N>=2^20 or N!=1 or N=[1,2]",
                   (int)listing.choices.count, axis_draw_item, &listing);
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
    const char *spec = buf_text(&explorer->input.edit.text);
    *explorer->input.problem.text = '\0';
    if (!*spec) {
        drop_draft(explorer);
    } else if (view_add_axis_filter(view, spec, EVERY_BENCHMARK, &explorer->input.problem)) {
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
    if (line_edit_key(&explorer->input.edit, key)) {
        apply_draft(explorer);
        return true;
    }
    if (key == ON_ENTER && *explorer->input.problem.text)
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
    if (explorer->input.edit.text.length || starts_spec(explorer, event))
        return on_typing_key(explorer, event.key);
    if (event.key == ON_BACKSPACE && explorer->view->axis_filters.count) {
        view_remove_axis_filter(explorer->view, explorer->view->axis_filters.count - 1);
        explorer_reselect(explorer);
    }
    return checklist_key(explorer, event, axis_toggle);
}

void open_axis_panel(Explorer *explorer) {
    static const Panel panel = {axis_key_press,
                                "Space tick  Backspace drop last filter  Enter done",
                                "Axis: ",
                                sizeof(AxisPanel),
                                .height = axis_height,
                                .draw = axis_draw};
    panel_open(explorer, &panel);
}
