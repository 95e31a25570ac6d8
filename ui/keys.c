#include "ui/keys.h"

#include "ui/job_line.h"
#include "ui/navigation.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

// The values that + and - step through for the smallest |%Diff| to show.
static const double least_diffs[] = {0, 0.5, 1, 2, 5, 10, 20, 50};

static void step_least_diff(Explorer *explorer, int direction) {
    double *least = &explorer->view->least_diff;
    *least = next_preset(least_diffs, COUNT_OF(least_diffs), *least, direction);
    explorer_reselect(explorer);
}

static void raise_least_diff(Explorer *explorer) {
    step_least_diff(explorer, 1);
}

static void lower_least_diff(Explorer *explorer) {
    step_least_diff(explorer, -1);
}

static void clear_filters(Explorer *explorer) {
    history_clear(explorer);
    view_clear_filters(explorer->view);
    view_focus_on(explorer->view, NULL, false);
    explorer_reselect(explorer);
}

static void next_display(Explorer *explorer) {
    explorer->mode->next_display(explorer);
}

static void make_baseline(Explorer *explorer) {
    explorer->mode->choose_baseline(explorer);
}

static void open_as_pair(Explorer *explorer) {
    explorer->mode->open_pair(explorer);
}

static void show_findings(Explorer *explorer) {
    explorer->mode->show_findings(explorer);
}

static void next_sort(Explorer *explorer) {
    explorer->view->sort = (explorer->view->sort + 1) % SORT_COUNT;
    explorer_reselect(explorer);
}

static void reverse_sort(Explorer *explorer) {
    explorer->view->reverse = !explorer->view->reverse;
    explorer_reselect(explorer);
}

const Binding key_table[] = {
    {"Move (or use the arrows)", {'j', ON_DOWN}, ANYWHERE, "down, up", .motion = MOVE_DOWN},
    {NULL, {'k', ON_UP}, ANYWHERE, "", .motion = MOVE_UP},
    {NULL, {'h', ON_LEFT}, ANYWHERE, "left, right; fold; pan", .motion = MOVE_LEFT},
    {NULL, {'l', ON_RIGHT}, ANYWHERE, "", .motion = MOVE_RIGHT},
    {NULL, {ON_PAGE_DOWN}, ANYWHERE, "a page down, up", .motion = MOVE_PAGE_DOWN},
    {NULL, {ON_PAGE_UP}, ANYWHERE, "", .motion = MOVE_PAGE_UP},
    {NULL, {'g', ON_HOME}, ANYWHERE, "first, last", .motion = MOVE_FIRST},
    {NULL, {'G', ON_END}, ANYWHERE, "", .motion = MOVE_LAST},
    {NULL, {'n'}, ANYWHERE, "next, previous FAST or SLOW", .action = next_change},
    {NULL, {'N'}, ANYWHERE, "", .action = previous_change},
    {NULL, {ON_TAB}, ANYWHERE, "next pane or page", .action = switch_pane},
    {NULL, {ON_ENTER}, IN_TABLE, "open a row or group; go back", .action = open_current},
    {NULL, {ON_ESCAPE}, ANYWHERE, "", .action = go_back},

    {"Choose rows", {'/'}, ANYWHERE, "filter by name, as a regex", .action = search_here},
    {NULL, {'a'}, ANYWHERE, "filter by axis value", .action = open_axis_panel},
    {NULL, {'f'}, ANYWHERE, "filter by status", .action = open_status_panel},
    {NULL, {'+', '='}, ANYWHERE, "raise, lower minimum %Diff", .action = raise_least_diff},
    {NULL, {'-'}, ANYWHERE, "", .action = lower_least_diff},
    {NULL, {'c'}, ANYWHERE, "clear the filters", .action = clear_filters},
    {NULL, {'s'}, ANYWHERE, "next sort key; reverse", .action = next_sort},
    {NULL, {'S'}, ANYWHERE, "", .action = reverse_sort},
    {NULL, {'v'}, ANYWHERE, "next set of columns", .action = next_display},

    {"Compare", {'t'}, ANYWHERE, "tolerance, rule, thresholds", .action = open_threshold_panel},
    {NULL, {'m'}, ANYWHERE, "choose the metric", .action = open_metric_picker},
    {NULL, {'d'}, ANYWHERE, "choose the device pairs", .action = open_device_panel},
    {NULL, {'V'}, ANYWHERE, "compare values of an axis", .action = open_versus_picker},
    {NULL, {'b'}, IN_TABLE, "set baseline; open as a pair", .action = make_baseline},
    {NULL, {'o'}, ANYWHERE, "", .action = open_as_pair},

    {"Views", {'F'}, ANYWHERE, "findings", .action = show_findings},
    {NULL, {'p'}, ANYWHERE, "pivot table", .screen = &pivot_screen},
    {NULL, {'H'}, ANYWHERE, "heat map", .screen = &heat_map_screen},
    {NULL, {'C'}, ANYWHERE, "scaling curves", .screen = &scaling_screen},
    {NULL, {'R'}, ANYWHERE, "roofline of profiled kernels", .screen = &roofline_screen},
    {NULL, {'x'}, IN_TABLE, "choose first, second axis", .action = choose_first_axis},
    {NULL, {'X'}, IN_TABLE, "", .action = choose_second_axis},

    {"Samples", {'b'}, IN_SAMPLES, "fewer, more bins", .action = samples_fewer_bins},
    {NULL, {'B'}, IN_SAMPLES, "", .action = samples_more_bins},
    {NULL, {'z'}, IN_SAMPLES, "zoom in, out", .action = samples_zoom_in},
    {NULL, {'Z'}, IN_SAMPLES, "", .action = samples_zoom_out},
    {NULL, {'L'}, IN_SAMPLES, "log scale for the counts", .action = samples_toggle_log_counts},
    {NULL, {'u'}, IN_SAMPLES, "unit: time or cycles", .action = samples_toggle_cycles},

    {"Export and more", {' '}, ANYWHERE, "mark a row; unmark all", .action = toggle_mark},
    {NULL, {'U'}, ANYWHERE, "", .action = clear_marks},
    {NULL, {'e'}, ANYWHERE, "export a report or picture", .action = open_export_prompt},
    {NULL, {'y'}, ANYWHERE, "copy the view as Markdown", .action = copy_view},
    {NULL, {'Y'}, ANYWHERE, "copy the row's rerun command", .action = copy_rerun},
    {NULL, {'P'}, ANYWHERE, "pause runs; remeasure a row", .action = toggle_job_pause},
    {NULL, {'M'}, ANYWHERE, "", .action = measure_again},
    {NULL, {'w'}, ANYWHERE, "list problems and warnings", .action = open_warnings},
    {NULL, {'r'}, ANYWHERE, "reload the files", .action = explorer_reload},
    {NULL, {'?'}, ANYWHERE, "this help; close or quit", .action = open_help},
    {NULL, {'q'}, ANYWHERE, "", .action = close_or_quit},
    // These three work inside a prompt too, so the event loop takes them first.
    {NULL, {CONTROL('c')}, .help = "quit; suspend; repaint"},
    {NULL, {CONTROL('z')}, .help = ""},
    {NULL, {CONTROL('l')}, .help = ""},
    {0},
};

Label key_name(Key key) {
    static const char *const names[] = {
        [-ON_UP] = "Up",       [-ON_DOWN] = "Down",    [-ON_LEFT] = "Left",
        [-ON_RIGHT] = "Right", [-ON_PAGE_UP] = "PgUp", [-ON_PAGE_DOWN] = "PgDn",
        [-ON_HOME] = "Home",   [-ON_END] = "End",      [-ON_ENTER] = "Enter",
        [-ON_ESCAPE] = "Esc",  [-ON_TAB] = "Tab",
    };
    if (key < 0)
        return label_printf("%s", names[-key]);
    if (key == ' ')
        return (Label){"Space"};
    return key < ' ' ? label_printf("Ctrl-%c", key + '@') : label_printf("%c", key);
}

Label binding_line_label(const Binding *binding) {
    Label label = {""};
    do {
        Key key = binding->keys[0];
        Label name = key > 0 && key < ' ' ? label_printf("^%c", key + '@') : key_name(key);
        label = label_printf("%s%s%s", label.text, *label.text ? " " : "", name.text);
    } while ((++binding)->help && !*binding->help);
    return label;
}

static const Binding *find_binding(Key key, Scope scope) {
    for (const Binding *binding = key_table; binding->help; binding++)
        if ((binding->scope & scope) && (binding->keys[0] == key || binding->keys[1] == key))
            return binding;
    return NULL;
}

static Motion key_motion(Key key) {
    if (key == ON_WHEEL_UP || key == ON_WHEEL_DOWN)
        return key == ON_WHEEL_UP ? MOVE_UP : MOVE_DOWN;
    const Binding *binding = find_binding(key, ANYWHERE);
    return binding ? binding->motion : MOVE_NONE;
}

void explorer_handle(Explorer *explorer, Event event) {
    buf_truncate(&explorer->message, 0);
    event.motion = key_motion(event.key);
    const Binding *binding =
        find_binding(event.key, explorer->shows_samples ? IN_SAMPLES : IN_TABLE);
    if (explorer->panel)
        panel_handle(explorer, event);
    else if (event.is_pasted)
        explorer_message(explorer, "Pasted text is ignored here; paste it after / or a.");
    else if (event.key <= ON_CLICK)
        handle_mouse(explorer, event);
    else if (binding && binding->action)
        binding->action(explorer);
    else if (binding && binding->screen)
        screen_open(explorer, binding->screen);
    else if (binding)
        screen_in_focus(explorer)->move(explorer, binding->motion);
}
