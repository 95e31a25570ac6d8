#include "ui/keys.h"

#include "ui/actions.h"
#include "ui/panels/panels.h"
#include "ui/screens/screens.h"

const Binding key_table[] = {
    {"Move", {'j', ON_DOWN}, ANYWHERE, "down", .motion = MOVE_DOWN},
    {NULL, {'k', ON_UP}, ANYWHERE, "up", .motion = MOVE_UP},
    {NULL, {'h', ON_LEFT}, ANYWHERE, "left; fold; pan", .motion = MOVE_LEFT},
    {NULL, {'l', ON_RIGHT}, ANYWHERE, "right; unfold; pan", .motion = MOVE_RIGHT},
    {NULL, {ON_PAGE_DOWN}, ANYWHERE, "a page down", .motion = MOVE_PAGE_DOWN},
    {NULL, {ON_PAGE_UP}, ANYWHERE, "a page up", .motion = MOVE_PAGE_UP},
    {NULL, {'g', ON_HOME}, ANYWHERE, "first", .motion = MOVE_FIRST},
    {NULL, {'G', ON_END}, ANYWHERE, "last", .motion = MOVE_LAST},
    {NULL, {'n'}, ANYWHERE, "next FAST or SLOW row", .action = next_change},
    {NULL, {'N'}, ANYWHERE, "previous FAST or SLOW row", .action = previous_change},
    {NULL, {ON_TAB}, IN_TABLE, "switch: table or tree", .action = switch_pane},
    {NULL, {ON_ENTER}, IN_TABLE, "open the row's samples", .action = enter},
    {NULL, {ON_ESCAPE}, ANYWHERE, "back", .action = go_back},

    {"Choose rows", {'/'}, ANYWHERE, "benchmarks, by regex", .action = open_regex_prompt},
    {NULL, {'a'}, ANYWHERE, "axis values", .action = open_axis_panel},
    {NULL, {'f'}, ANYWHERE, "statuses", .action = open_status_panel},
    {NULL, {'+', '='}, ANYWHERE, "raise the least %Diff shown", .action = raise_least_diff},
    {NULL, {'-'}, ANYWHERE, "lower it", .action = lower_least_diff},
    {NULL, {'c'}, ANYWHERE, "clear the filters", .action = clear_filters},
    {NULL, {'d'}, ANYWHERE, "device pairs", .action = open_device_panel},
    {NULL, {'t'}, ANYWHERE, "thresholds, rule, preset", .action = open_threshold_panel},
    {NULL, {'s'}, ANYWHERE, "next sort key", .action = next_sort},
    {NULL, {'S'}, ANYWHERE, "reverse the order", .action = reverse_sort},
    {NULL, {'v'}, ANYWHERE, "next set of columns", .action = next_display},

    {"Samples", {'b'}, IN_SAMPLES, "fewer bins", .action = fewer_bins},
    {NULL, {'B'}, IN_SAMPLES, "more bins", .action = more_bins},
    {NULL, {'L'}, IN_SAMPLES, "log counts", .action = toggle_log_counts},
    {NULL, {'z'}, IN_SAMPLES, "zoom in", .action = zoom_in},
    {NULL, {'Z'}, IN_SAMPLES, "zoom out, to the outliers", .action = zoom_out},
    {NULL, {'u'}, IN_SAMPLES, "unit: time or cycles", .action = toggle_cycles},

    {"Share, and the rest",
     {'e'},
     ANYWHERE,
     "export a report or picture",
     .action = open_export_prompt},
    {NULL, {'y'}, ANYWHERE, "copy the view as Markdown", .action = copy_view},
    {NULL, {'Y'}, ANYWHERE, "copy the row's rerun command", .action = copy_rerun},

    {NULL, {'w'}, ANYWHERE, "read the warnings", .action = open_warnings},
    {NULL, {'r'}, ANYWHERE, "reload the files", .action = explorer_reload},
    {NULL, {'?'}, ANYWHERE, "this help", .action = open_help},
    {NULL, {'q'}, ANYWHERE, "close; at the top, quit", .action = close_or_quit},
    // These three work inside a prompt too, so the event loop takes them first.
    {NULL, {CONTROL('c')}, .help = "quit"},
    {NULL, {CONTROL('z')}, .help = "suspend"},
    {NULL, {CONTROL('l')}, .help = "repaint"},
    {0},
};

static Label key_name(Key key) {
    static const char *const names[] = {
        [-ON_UP] = "Up",       [-ON_DOWN] = "Down",    [-ON_LEFT] = "Left",
        [-ON_RIGHT] = "Right", [-ON_PAGE_UP] = "PgUp", [-ON_PAGE_DOWN] = "PgDn",
        [-ON_HOME] = "Home",   [-ON_END] = "End",      [-ON_ENTER] = "Enter",
        [-ON_ESCAPE] = "Esc",  [-ON_TAB] = "Tab",
    };
    if (key < 0)
        return label_printf("%s", names[-key]);
    return key < ' ' ? label_printf("Ctrl-%c", key + '@') : label_printf("%c", key);
}

Label binding_label(const Binding *binding) {
    Label first = key_name(binding->keys[0]);
    return binding->keys[1] ? label_printf("%s, %s", first.text, key_name(binding->keys[1]).text)
                            : first;
}

static const Binding *find_binding(Key key, Scope scope) {
    for (const Binding *binding = key_table; binding->help; binding++)
        if ((binding->scope & scope) && (binding->keys[0] == key || binding->keys[1] == key))
            return binding;
    return NULL;
}

Motion key_motion(Key key) {
    if (key == ON_WHEEL_UP || key == ON_WHEEL_DOWN)
        return key == ON_WHEEL_UP ? MOVE_UP : MOVE_DOWN;
    const Binding *binding = find_binding(key, ANYWHERE);
    return binding ? binding->motion : MOVE_NONE;
}

static void handle_in_panel(Explorer *explorer, Event event) {
    if (event.is_pasted && !(explorer->panel->prompt && key_is_text(event.key)))
        return;
    if (!explorer->panel->key(explorer, event) &&
        (event.key == ON_ESCAPE || event.key == 'q' || event.key == ON_ENTER))
        explorer_close_panel(explorer);
}

void explorer_handle(Explorer *explorer, Event event) {
    buf_truncate(&explorer->message, 0);
    const Binding *binding =
        find_binding(event.key, explorer->shows_samples ? IN_SAMPLES : IN_TABLE);
    if (explorer->panel)
        handle_in_panel(explorer, event);
    else if (event.is_pasted)
        explorer_say(explorer, "Pasted text is ignored here; paste it after / or a.");
    else if (event.key <= ON_CLICK)
        use_mouse(explorer, event);
    else if (binding && binding->action)
        binding->action(explorer);
    else if (binding)
        move_cursor(explorer, binding->motion);
}
