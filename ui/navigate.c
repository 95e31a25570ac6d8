// Moving among rows, panes and screens.
#include "ui/actions.h"
#include "ui/keys.h"
#include "ui/screens/screens.h"

enum { WHEEL_ROWS = 3 };

static void after_row_change(Explorer *explorer) {
    explorer_anchor(explorer);
    explorer->histogram.pan = 0;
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
        explorer->tree_has_focus = false;
    } else {
        list_move(&explorer->tree, motion);
        while (motion == MOVE_LEFT && nodes[explorer->tree.cursor].kind == NODE_DEVICES)
            explorer->tree.cursor--;
        if (explorer->tree.cursor != at)
            focus_on_node(explorer, explorer->tree.cursor);
    }
}

static void move_sideways(Explorer *explorer, int step) {
    if (explorer->shows_samples)
        pan_samples(explorer, step);
    else if (step < 0 && !explorer->sideways)
        explorer->tree_has_focus = true;
    else
        explorer->sideways += step; // drawing holds it to what is hidden
}

void move_cursor(Explorer *explorer, Motion motion) {
    if (explorer->tree_has_focus) {
        move_in_tree(explorer, motion);
    } else if (motion == MOVE_LEFT || motion == MOVE_RIGHT) {
        move_sideways(explorer, motion == MOVE_LEFT ? -1 : 1);
    } else {
        list_move(&explorer->rows, motion);
        after_row_change(explorer);
    }
}

static void click(Explorer *explorer, int node, int row) {
    if (node >= 0 && node == explorer->tree.cursor &&
        explorer->outline.nodes.items[node].kind == NODE_BENCHMARK) {
        toggle_node(explorer, &explorer->outline.nodes.items[node]);
    } else if (node >= 0) {
        focus_on_node(explorer, node);
    } else if (row >= 0) {
        explorer->shows_samples = row == explorer->rows.cursor && !explorer->tree_has_focus;
        explorer->tree_has_focus = false;
        explorer->rows.cursor = row;
        after_row_change(explorer);
    }
}

void use_mouse(Explorer *explorer, Event event) {
    bool in_overview = !explorer->shows_samples;
    if (event.key == ON_CLICK && in_overview) {
        click(explorer, list_item_at(&explorer->tree, event.x, event.y),
              list_item_at(&explorer->rows, event.x, event.y));
    } else if (in_overview && area_contains(explorer->tree.area, event.x, event.y)) {
        move_in_tree(explorer, key_motion(event.key));
    } else {
        for (int i = 0; i < (in_overview ? WHEEL_ROWS : 1); i++)
            list_move(&explorer->rows, key_motion(event.key));
        after_row_change(explorer);
    }
}

static void seek_change(Explorer *explorer, int step) {
    int count = explorer->rows.count, from = explorer->rows.cursor;
    for (int distance = 1; distance <= count; distance++) {
        int reach = from + step * distance, at = (reach + count) % count;
        if (!status_is_change(explorer->selection.picks.items[at].row->verdict.status))
            continue;
        explorer->rows.cursor = at;
        explorer->tree_has_focus = false;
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
    explorer->tree_has_focus = !explorer->tree_has_focus;
}

void enter(Explorer *explorer) {
    explorer->shows_samples = !explorer->tree_has_focus && explorer_row(explorer);
    explorer->tree_has_focus = false;
    if (explorer->shows_samples) {
        explorer->histogram.zoom = 0;
        after_row_change(explorer);
    }
}

void go_back(Explorer *explorer) {
    if (explorer->shows_samples || explorer->tree_has_focus) {
        explorer->shows_samples = explorer->tree_has_focus = false;
        return;
    }
    view_focus_on(explorer->view, NULL, false);
    explorer_reselect(explorer);
}

void close_or_quit(Explorer *explorer) {
    if (!explorer->shows_samples && explorer->errands.count)
        explorer_say(explorer, "An export still waits for its rows. Ctrl-C quits without it.");
    else
        explorer->wants_quit = !explorer->shows_samples;
    explorer->shows_samples = false;
}
