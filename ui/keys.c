#include "ui/keys.h"

#include "core/base/text.h"
#include "ui/job_link.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

static bool has_change(const Row *row) {
    for (size_t i = 0; i < row_pair_count(row); i++)
        if (status_is_change(row_pair(row, i)->verdict.status))
            return true;
    return false;
}

// Moves the row cursor to the next FAST or SLOW row in the direction of `step`, wrapping round.
static void seek_change(Explorer *explorer, int step) {
    if (explorer->view->grouping.kind || explorer->screen == &ranking_screen)
        screen_show(explorer, &table_screen);
    int count = explorer->rows.count, from = explorer->rows.cursor;
    for (int distance = 1; distance <= count; distance++) {
        int unwrapped = from + step * distance, at = (unwrapped + count) % count;
        if (!has_change(explorer->selection.visible.items[at].row))
            continue;
        explorer->rows.cursor = at;
        explorer->pane = PANE_MAIN;
        explorer_track_row(explorer);
        samples_reset_scroll(explorer);
        if (at != unwrapped)
            explorer_message(explorer, "Wrapped round to the %s FAST or SLOW row.",
                             step > 0 ? "first" : "last");
        return;
    }
    explorer_message(explorer, "This view has no FAST or SLOW row.");
}

static void switch_pane(Explorer *explorer) {
    if (explorer->pane == PANE_TREE)
        findings_finish_search(explorer);
    bool has_findings = explorer->screen == &table_screen && findings_count(explorer);
    if (explorer->shows_samples)
        samples_next_page(explorer);
    else
        explorer->pane = (explorer->pane + 1) % (has_findings ? PANE_COUNT : PANE_FINDINGS);
}

static void open_current(Explorer *explorer) {
    screen_in_focus(explorer)->enter(explorer);
}

static void choose_axis(Explorer *explorer, int which) {
    if (explorer->screen->choose_axis)
        explorer->screen->choose_axis(explorer, (size_t)which);
    else
        explorer_message(explorer,
                         "x and X choose the axes of a pivot (p), heat map (H) or curves (C).");
}

static void toggle_mark(Explorer *explorer) {
    const Row *row = explorer_highlighted_row(explorer);
    if (!row || explorer->pane != PANE_MAIN)
        return;
    marks_toggle(&explorer->marks, row);
    if (explorer->screen == &table_screen && !explorer->shows_samples)
        move_row_cursor(explorer, MOVE_DOWN);
}

static void clear_marks(Explorer *explorer) {
    vec_release(&explorer->marks);
}

// Closes the sample view, or else returns to the table. False if the table is already on top.
static bool close_top_screen(Explorer *explorer) {
    if (explorer->shows_samples)
        explorer->shows_samples = false;
    else if (explorer->screen != &table_screen)
        screen_show(explorer, &table_screen);
    else
        return false;
    return true;
}

static void close_or_quit(Explorer *explorer) {
    if (close_top_screen(explorer))
        return;
    if (explorer->deferred.count)
        explorer_message(explorer, "An export still waits for its rows. Ctrl-C quits without it.");
    else
        explorer->wants_quit = true;
}

// A child starts with its parent's focus, which is not for Esc to undo.
static bool is_top_of_child(const Explorer *explorer) {
    const char *focus = explorer->view->focus.benchmark;
    return explorer->parent &&
           (!focus || text_equal(focus, explorer->parent->view->focus.benchmark));
}

// Esc undoes one thing at a time: the pane focus, a screen, a drill-down, then the benchmark focus.
// Then it returns to the parent explorer, if there is one.
static void go_back(Explorer *explorer) {
    if (explorer->pane != PANE_MAIN) {
        explorer->pane = PANE_MAIN;
    } else if (close_top_screen(explorer)) {
        return;
    } else if (explorer->history.count) {
        undo_drill_down(explorer);
    } else if (is_top_of_child(explorer)) {
        close_or_quit(explorer);
    } else {
        view_focus_on(explorer->view, NULL, false);
        explorer_reselect(explorer);
    }
}

// The values that + and - step through for the smallest |%Diff| to show.
static const double least_diffs[] = {0, 0.5, 1, 2, 5, 10, 20, 50};

static void step_least_diff(Explorer *explorer, int direction) {
    double *least = &explorer->view->least_diff;
    *least = next_preset(least_diffs, COUNT_OF(least_diffs), *least, direction);
    explorer_reselect(explorer);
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

#define NO_JOB_MESSAGE "Nothing is being measured; this key is for nvtui against --rounds auto."

// Says why not, if the explorer has no job that can still measure.
static bool has_job(Explorer *explorer) {
    JobLink *job = explorer->preferences.job;
    JobProgress progress = job ? job_link_progress(job) : (JobProgress){.status = {NO_JOB_MESSAGE}};
    if (job && progress.state != JOB_FAILED)
        return true;
    explorer_error(explorer, progress.status.text);
    return false;
}

static void toggle_job_pause(Explorer *explorer) {
    if (has_job(explorer))
        job_link_toggle_pause(explorer->preferences.job);
}

// Asks for one more round of the marked rows, or else of the current one.
static void measure_again(Explorer *explorer) {
    if (!has_job(explorer))
        return;
    const RowsRef *rows = explorer->comparison->rows;
    const Row *current = explorer_highlighted_row(explorer);
    VEC(const Row *) chosen = {0};
    for (size_t i = 0; i < rows->groups.count; i++) {
        const Group *group = rows->groups.items[i];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            bool is_chosen =
                explorer->marks.count ? marks_include(&explorer->marks, row) : row == current;
            if (is_chosen && row->states[REF] && row->states[CMP])
                vec_push(&chosen, row);
        }
    }
    job_link_request(explorer->preferences.job, chosen.items, chosen.count);
    if (chosen.count)
        explorer_message(explorer, "%zu row%s will be measured again.", chosen.count,
                         plural(chosen.count));
    else
        explorer_error(explorer, "Choose or mark a row that both sides have.");
    vec_release(&chosen);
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
    {NULL, {'n'}, ANYWHERE, "next, previous FAST or SLOW", .action_with = seek_change, 1},
    {NULL, {'N'}, ANYWHERE, "", .action_with = seek_change, -1},
    {NULL, {ON_TAB}, ANYWHERE, "next pane or page", .action = switch_pane},
    {NULL, {ON_ENTER}, IN_TABLE, "open a row or group; go back", .action = open_current},
    {NULL, {ON_ESCAPE}, ANYWHERE, "", .action = go_back},

    {"Choose rows", {'/'}, ANYWHERE, "filter by name, as a regex", .action = search_here},
    {NULL, {'a'}, ANYWHERE, "filter by axis value", .action = open_axis_panel},
    {NULL, {'f'}, ANYWHERE, "filter by status", .action = open_status_panel},
    {NULL, {'+', '='}, ANYWHERE, "raise, lower minimum %Diff", .action_with = step_least_diff, 1},
    {NULL, {'-'}, ANYWHERE, "", .action_with = step_least_diff, -1},
    {NULL, {'c'}, ANYWHERE, "clear the filters", .action = clear_filters},
    {NULL, {'s'}, ANYWHERE, "next sort key; reverse", .action = next_sort},
    {NULL, {'S'}, ANYWHERE, "", .action = reverse_sort},
    {NULL, {'v'}, ANYWHERE, "next set of columns", .action = next_display},

    {"Compare", {'t'}, ANYWHERE, "tolerance, rule, thresholds", .action = open_threshold_panel},
    {NULL, {'m'}, ANYWHERE, "choose the metric", .action = open_metric_picker},
    {NULL, {'d'}, ANYWHERE, "choose the device pairs", .action = open_device_panel},
    {NULL, {'V'}, ANYWHERE, "compare values of an axis", .action = open_versus_picker},
    {NULL, {'b'}, IN_TABLE, "baseline; pair; add variant", .action = make_baseline},
    {NULL, {'o'}, ANYWHERE, "", .action = open_as_pair},
    {NULL, {'i'}, ANYWHERE, "", .action = variants_bring_in},

    {"Views", {'F'}, ANYWHERE, "findings", .action = show_findings},
    {NULL, {'p'}, ANYWHERE, "pivot table", .screen = &pivot_screen},
    {NULL, {'H'}, ANYWHERE, "heat map", .screen = &heat_map_screen},
    {NULL, {'C'}, ANYWHERE, "scaling curves", .screen = &scaling_screen},
    {NULL, {'R'}, ANYWHERE, "roofline of profiled kernels", .screen = &roofline_screen},
    {NULL, {'x'}, IN_TABLE, "choose first, second axis", .action_with = choose_axis, 0},
    {NULL, {'X'}, IN_TABLE, "", .action_with = choose_axis, 1},

    {"Samples", {'b'}, IN_SAMPLES, "fewer, more bins", .action_with = samples_step_bins, -1},
    {NULL, {'B'}, IN_SAMPLES, "", .action_with = samples_step_bins, 1},
    {NULL, {'z'}, IN_SAMPLES, "zoom in, out", .action_with = samples_step_zoom, 1},
    {NULL, {'Z'}, IN_SAMPLES, "", .action_with = samples_step_zoom, -1},
    {NULL, {'L'}, IN_SAMPLES, "log scale for the counts", .action = samples_toggle_log_counts},
    {NULL, {'u'}, IN_SAMPLES, "unit: time or cycles", .action = samples_toggle_cycles},

    {"Export and more", {' '}, ANYWHERE, "mark a row; unmark all", .action = toggle_mark},
    {NULL, {'U'}, ANYWHERE, "", .action = clear_marks},
    {NULL, {'A'}, ANYWHERE, "accept this finding or row", .action = open_accept_prompt},
    {NULL, {'e'}, ANYWHERE, "export a report or picture", .action = open_export_prompt},
    {NULL, {'y'}, ANYWHERE, "copy Markdown; rerun command", .action = copy_view},
    {NULL, {'Y'}, ANYWHERE, "", .action = copy_rerun},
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

enum { WHEEL_ROWS = 3 };

static void click(Explorer *explorer, int x, int y) {
    if (tree_click(explorer, x, y) || findings_click(explorer, x, y) || !explorer->screen->click)
        return;
    main_screen(explorer)->click(explorer, x, y);
    explorer->pane = PANE_MAIN;
}

static void handle_mouse(Explorer *explorer, Event event) {
    Motion motion = event.motion;
    if (explorer->shows_samples)
        move_row_cursor(explorer, motion);
    else if (event.key == ON_CLICK)
        click(explorer, event.x, event.y);
    else if (tree_contains(explorer, event.x, event.y))
        tree_pane.move(explorer, motion);
    else
        for (int i = 0; i < (explorer->screen == &table_screen ? WHEEL_ROWS : 1); i++)
            explorer->screen->move(explorer, motion);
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
    else if (binding && binding->action_with)
        binding->action_with(explorer, binding->argument);
    else if (binding && binding->screen)
        screen_open(explorer, binding->screen);
    else if (binding)
        screen_in_focus(explorer)->move(explorer, binding->motion);
}
