// Moving among rows, panes and screens.
#include "ui/actions.h"
#include "ui/explorer.h"
#include "ui/keys.h"
#include "ui/screens/screen.h"

enum { WHEEL_ROWS = 3 };

static void after_row_change(Explorer *explorer) {
    explorer_anchor(explorer);
    explorer->histogram.pan = explorer->moves_page = 0;
}

// A newly chosen node shows its worst rows first.
static void focus_on_node(Explorer *explorer, int index) {
    const Node *node = &explorer->outline.nodes.items[index];
    view_focus_on(explorer->view, node->group, node->kind == NODE_DEVICES);
    explorer->is_anchored = false;
    explorer->sideways = 0;
    explorer_reselect(explorer);
    // Two benchmarks of one name are one focus, and the cursor must get past them both.
    explorer->tree.cursor = min_int(index, explorer->tree.count - 1);
}

static void toggle_node(Explorer *explorer, const Node *node) {
    outline_toggle(&explorer->outline, node->group);
    explorer_reselect(explorer);
}

static void move_in_tree(Explorer *explorer, Motion motion) {
    int at = explorer->tree.cursor;
    const Node *nodes = explorer->outline.nodes.items, *node = &nodes[at];
    bool sideways = motion == MOVE_LEFT || motion == MOVE_RIGHT;
    if (sideways && node->kind == NODE_BENCHMARK && node->is_open == (motion == MOVE_LEFT)) {
        toggle_node(explorer, node);
    } else if (motion == MOVE_RIGHT) {
        explorer->pane = PANE_MAIN;
    } else {
        list_move(&explorer->tree, motion);
        while (motion == MOVE_LEFT && nodes[explorer->tree.cursor].kind == NODE_DEVICES)
            explorer->tree.cursor--;
        if (explorer->tree.cursor != at)
            focus_on_node(explorer, explorer->tree.cursor);
    }
}

void move_among_rows(Explorer *explorer, Motion motion) {
    list_move(&explorer->rows, motion);
    after_row_change(explorer);
}

void move_cursor(Explorer *explorer, Motion motion) {
    if (explorer->shows_samples && (motion == MOVE_LEFT || motion == MOVE_RIGHT))
        pan_samples(explorer, motion == MOVE_LEFT ? -1 : 1);
    else if (explorer->shows_samples)
        move_among_rows(explorer, motion);
    else if (explorer->pane == PANE_TREE)
        move_in_tree(explorer, motion);
    else if (explorer->pane == PANE_FINDINGS)
        list_move(&explorer->findings, motion);
    else
        screen_of(explorer)->move(explorer, motion);
}

static void enter_finding(Explorer *explorer) {
    const Findings *findings = &explorer->selection.findings;
    size_t at = (size_t)explorer->findings.cursor;
    if (at < findings->list.count)
        explorer_take_detour(explorer,
                             view_drill_into_finding(explorer->view, &findings->list.items[at]));
}

static void click(Explorer *explorer, int x, int y) {
    int node = list_item_at(&explorer->tree, x, y),
        finding = list_item_at(&explorer->findings, x, y);
    if (node >= 0 && node == explorer->tree.cursor &&
        explorer->outline.nodes.items[node].kind == NODE_BENCHMARK) {
        toggle_node(explorer, &explorer->outline.nodes.items[node]);
    } else if (node >= 0) {
        focus_on_node(explorer, node);
    } else if (finding >= 0) {
        explorer->findings.cursor = finding;
        enter_finding(explorer);
    } else if (screen_of(explorer)->click) {
        screen_of(explorer)->click(explorer, x, y);
        explorer->pane = PANE_MAIN;
    }
}

void use_mouse(Explorer *explorer, Event event) {
    Motion motion = key_motion(event.key);
    if (explorer->shows_samples)
        move_among_rows(explorer, motion);
    else if (event.key == ON_CLICK)
        click(explorer, event.x, event.y);
    else if (area_contains(explorer->tree.area, event.x, event.y))
        move_in_tree(explorer, motion);
    else
        for (int i = 0; i < (explorer->screen == SCREEN_TABLE ? WHEEL_ROWS : 1); i++)
            screen_of(explorer)->move(explorer, motion);
}

static void seek_change(Explorer *explorer, int step) {
    if (explorer->view->grouping.kind)
        explorer_show(explorer, SCREEN_TABLE);
    int count = explorer->rows.count, from = explorer->rows.cursor;
    for (int distance = 1; distance <= count; distance++) {
        int reach = from + step * distance, at = (reach + count) % count;
        if (!status_is_change(explorer->selection.visible.items[at].row->verdict.status))
            continue;
        explorer->rows.cursor = at;
        explorer->pane = PANE_MAIN;
        after_row_change(explorer);
        if (at != reach)
            explorer_say(explorer, "Wrapped round to the %s FAST or SLOW row.",
                         step > 0 ? "first" : "last");
        return;
    }
    explorer_say(explorer, "This view has no FAST or SLOW row.");
}

void next_change(Explorer *explorer) {
    seek_change(explorer, 1);
}

void previous_change(Explorer *explorer) {
    seek_change(explorer, -1);
}

void switch_pane(Explorer *explorer) {
    if (explorer->pane == PANE_TREE)
        explorer_finish_search(explorer);
    bool has_findings = explorer->screen == SCREEN_TABLE && explorer->findings.count;
    if (explorer->shows_samples)
        next_page(explorer);
    else
        explorer->pane = (explorer->pane + 1) % (has_findings ? PANE_COUNT : PANE_FINDINGS);
}

void go_to_findings(Explorer *explorer) {
    bool was_there = explorer->pane == PANE_FINDINGS;
    explorer_finish_search(explorer);
    explorer_show(explorer, SCREEN_TABLE);
    if (!explorer->findings.count)
        explorer_say(explorer, comparison_is_busy(explorer->comparison)
                                   ? "Findings wait until all rows are judged."
                                   : "This view has no findings.");
    else if (!was_there)
        explorer->pane = PANE_FINDINGS;
}

void open_samples(Explorer *explorer) {
    explorer->shows_samples = explorer_row(explorer);
    explorer->histogram.zoom = 0;
    after_row_change(explorer);
    // A kernel's one launch has no samples to draw, and its counters say why it changed.
    const Row *row = explorer_row(explorer);
    if (row && row->states[CMP] && row->group->benchmarks[CMP]->bare_name &&
        metric_is_lone(row->metrics[CMP]))
        explorer->page = PAGE_METRICS;
}

void enter(Explorer *explorer) {
    if (explorer->pane == PANE_FINDINGS) {
        explorer_finish_search(explorer);
        enter_finding(explorer);
    } else if (explorer->pane == PANE_TREE) {
        explorer->pane = PANE_MAIN;
    } else {
        screen_of(explorer)->enter(explorer);
    }
}

static void choose_axis(Explorer *explorer, size_t which) {
    if (screen_of(explorer)->choose_axis)
        screen_of(explorer)->choose_axis(explorer, which);
    else
        explorer_say(explorer, "The table has every axis. Try p, H or C first.");
}

void choose_first_axis(Explorer *explorer) {
    choose_axis(explorer, 0);
}

void choose_second_axis(Explorer *explorer) {
    choose_axis(explorer, 1);
}

void toggle_mark(Explorer *explorer) {
    const Row *row = explorer_row_in_sight(explorer);
    if (!row || explorer->pane != PANE_MAIN)
        return;
    marks_toggle(&explorer->marks, row);
    if (explorer->screen == SCREEN_TABLE && !explorer->shows_samples)
        move_among_rows(explorer, MOVE_DOWN);
}

void clear_marks(Explorer *explorer) {
    vec_release(&explorer->marks);
}

// False if nothing is open over the table.
static bool close_one(Explorer *explorer) {
    if (explorer->shows_samples)
        explorer->shows_samples = false;
    else if (explorer->screen != SCREEN_TABLE)
        explorer_show(explorer, SCREEN_TABLE);
    else
        return false;
    return true;
}

void go_back(Explorer *explorer) {
    if (explorer->pane != PANE_MAIN) {
        explorer->pane = PANE_MAIN;
    } else if (close_one(explorer)) {
        return;
    } else if (explorer->detours.count) {
        explorer_end_detour(explorer);
    } else {
        view_focus_on(explorer->view, NULL, false);
        explorer_reselect(explorer);
    }
}

void close_or_quit(Explorer *explorer) {
    if (close_one(explorer))
        return;
    if (explorer->errands.count)
        explorer_say(explorer, "An export still waits for its rows. Ctrl-C quits without it.");
    else
        explorer->wants_quit = true;
}

// Which screen is shown, and the way back from a finding or a group to where it was entered.

static void set_screen(Explorer *explorer, ScreenId screen) {
    explorer->screen = screen;
    explorer->pane = PANE_MAIN;
    explorer->shows_samples = false;
    explorer->view->grouping.kind = screen == SCREEN_PIVOT      ? GROUPING_PIVOT
                                    : screen == SCREEN_HEAT_MAP ? GROUPING_HEAT_MAP
                                                                : GROUPING_NONE;
}

void explorer_show(Explorer *explorer, ScreenId screen) {
    set_screen(explorer, screen);
    explorer_regroup(explorer);
}

// After a change to the view's filters or focus.
static void show_anew(Explorer *explorer, ScreenId screen) {
    set_screen(explorer, screen);
    explorer_reselect(explorer);
}

void explorer_follow_finding(Explorer *explorer) {
    if (explorer->pane == PANE_FINDINGS)
        explorer_finish_search(explorer); // which may leave none to follow
    if (explorer->pane != PANE_FINDINGS)
        return;
    view_focus_on(explorer->view,
                  explorer->selection.findings.list.items[explorer->findings.cursor].group, true);
    explorer->is_anchored = false;
    show_anew(explorer, SCREEN_TABLE);
}

void explorer_toggle(Explorer *explorer, ScreenId screen) {
    explorer_follow_finding(explorer);
    explorer_show(explorer,
                  explorer->screen == screen && !explorer->shows_samples ? SCREEN_TABLE : screen);
}

void explorer_take_detour(Explorer *explorer, DrillDownFilter narrowing) {
    vec_push(&explorer->detours,
             (Detour){narrowing, explorer->screen, explorer->pane, explorer->view->grouping,
                      explorer->findings, explorer->lines, explorer->columns});
    explorer->is_anchored = false;
    explorer->findings = (List){0};
    show_anew(explorer, SCREEN_TABLE);
}

void explorer_end_detour(Explorer *explorer) {
    Detour detour = explorer->detours.items[--explorer->detours.count];
    view_drill_up(explorer->view, &detour.narrowing);
    explorer->view->grouping = detour.grouping;
    show_anew(explorer, detour.screen);
    if (detour.pane == PANE_FINDINGS)
        explorer_finish_search(explorer);
    explorer->pane = detour.pane == PANE_FINDINGS && !explorer->selection.findings.list.count
                         ? PANE_MAIN
                         : detour.pane;
    explorer->findings.top = detour.findings.top;
    explorer->findings.cursor = clamp_int(detour.findings.cursor, 0, explorer->findings.count - 1);
    explorer->lines = detour.lines;
    explorer->columns = detour.columns;
}

void explorer_forget_detours(Explorer *explorer) {
    for (size_t i = 0; i < explorer->detours.count; i++)
        drill_down_filter_release(&explorer->detours.items[i].narrowing);
    vec_release(&explorer->detours);
}
