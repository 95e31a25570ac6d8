// `/`: the benchmark regex, applied on every keystroke.
#include "core/base/text.h"
#include "core/view/axis_choices.h"
#include "ui/panels/panel.h"

#include <string.h>

// A pattern that does not compile leaves the last good one in force.
static void apply_pattern(Explorer *explorer, const char *pattern) {
    Error *problem = &explorer->in_panel.problem;
    *problem->text = '\0';
    if (view_set_pattern(explorer->view, pattern, problem))
        explorer_reselect(explorer);
    else
        error_set(problem, "regex error: %s", problem->text);
}

static bool regex_key(Explorer *explorer, Event event) {
    PanelState *state = &explorer->in_panel;
    if (line_edit_key(&state->edit, event.key)) {
        apply_pattern(explorer, buf_text(&state->edit.text));
        return true;
    }
    if (event.key == ON_ESCAPE)
        apply_pattern(explorer, state->undo);
    return event.key == ON_ENTER && *state->problem.text;
}

void open_regex_prompt(Explorer *explorer) {
    static const Panel prompt = {"/", "Enter keep  !regex invert  Esc undo", .key = regex_key};
    explorer_open(explorer, &prompt);
    explorer->in_panel.undo = mem_string(view_pattern(explorer->view));
    line_edit_start(&explorer->in_panel.edit, view_pattern(explorer->view));
}

// `f`: which statuses the table shows.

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

static void show(Explorer *explorer, StatusSet statuses) {
    if (!statuses) {
        explorer_say(explorer, "One status has to stay.");
        return;
    }
    explorer->view->statuses = statuses;
    explorer_reselect(explorer);
}

static void status_toggle(Explorer *explorer, int index) {
    show(explorer, explorer->view->statuses ^ 1U << index);
}

static bool status_on_key(Explorer *explorer, Event event) {
    if (event.key == 'o')
        show(explorer, 1U << explorer->in_panel.list.cursor);
    else if (event.key == 'c')
        show(explorer, DEFAULT_STATUSES);
    return checklist_key(explorer, event, status_toggle);
}

void open_status_panel(Explorer *explorer) {
    static const Panel panel = {.hints = "Space tick  o only this  c reset  Esc close",
                                .height = status_height,
                                .draw = status_draw,
                                .key = status_on_key};
    explorer_open(explorer, &panel);
}

// `a`: the axis filter. Values can be ticked in a list, or a spec typed; both apply at once.

enum { MOST_LINES = 12, WIDEST_NAME = 24 };

typedef struct {
    const View *view;
    AxisChoices choices;
    int name_width;
} Listing;

static bool draw_item(const void *context, int index, Area line) {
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

static int height(const Explorer *explorer) {
    AxisChoices choices = axis_choices(&explorer->selection);
    int lines = min_int((int)choices.count, MOST_LINES);
    vec_release(&choices);
    return 1 + lines;
}

static void draw(Explorer *explorer, Area area) {
    Listing listing = {explorer->view, .choices = axis_choices(&explorer->selection)};
    for (size_t i = 0; i < listing.choices.count; i++)
        listing.name_width = clamp_int((int)axis_bare_length(listing.choices.items[i].axis),
                                       listing.name_width, WIDEST_NAME);
    checklist_draw(explorer, area,
                   "Tick values, or type one filter: T=F64 or N>=2^20 or N!=1 or N=[1,2]",
                   (int)listing.choices.count, draw_item, &listing);
    vec_release(&listing.choices);
}

static void toggle(Explorer *explorer, int index) {
    AxisChoices choices = axis_choices(&explorer->selection);
    if ((size_t)index < choices.count)
        axis_choice_toggle(explorer->view, &choices, (size_t)index);
    vec_release(&choices);
    explorer_reselect(explorer);
}

// The draft is the view's last filter. While the text does not parse, the last good one stays.
static void drop_draft(Explorer *explorer) {
    if (explorer->in_panel.has_draft)
        view_remove_axis_filter(explorer->view, explorer->view->axis_filters.count - 1);
    explorer->in_panel.has_draft = false;
}

static void apply_draft(Explorer *explorer) {
    PanelState *state = &explorer->in_panel;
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

// `T=F32` typed after `T=F64` means instead, since both at once would match nothing.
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
    PanelState *state = &explorer->in_panel;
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

// j, k and q keep their meanings, unless an axis's name starts with them.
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

static bool on_key(Explorer *explorer, Event event) {
    Key key = event.key;
    if (explorer->in_panel.is_typing || starts_spec(explorer, event))
        return on_typing_key(explorer, key);
    if (key == ON_BACKSPACE && explorer->view->axis_filters.count) {
        view_remove_axis_filter(explorer->view, explorer->view->axis_filters.count - 1);
        explorer_reselect(explorer);
    }
    return checklist_key(explorer, event, toggle);
}

void open_axis_panel(Explorer *explorer) {
    static const Panel panel = {"Axis: ", "Space tick  Backspace drop last filter  Enter done",
                                .height = height, .draw = draw, .key = on_key};
    explorer_open(explorer, &panel);
}
