#include "ui/navigation.h"

#include "core/base/text.h"
#include "ui/screens/screen.h"

enum { WHEEL_ROWS = 3 };

struct HistoryEntry {
    DrillDownFilter filter; // owned
    const Screen *screen;
    Pane pane;
    Grouping grouping;
    Bookmark bookmark;
};

void drill_down(Explorer *explorer, DrillDownFilter filter, Bookmark bookmark) {
    vec_push(&explorer->history, (HistoryEntry){filter, explorer->screen, explorer->pane,
                                                explorer->view->grouping, bookmark});
    explorer_untrack_row(explorer);
    screen_set(explorer, &table_screen);
    explorer_reselect(explorer);
}

static void undo_drill_down(Explorer *explorer) {
    HistoryEntry entry = explorer->history.items[--explorer->history.count];
    view_drill_up(explorer->view, &entry.filter);
    explorer->view->grouping = entry.grouping;
    screen_set(explorer, entry.screen);
    explorer_reselect(explorer);
    explorer->pane = entry.pane;
    entry.bookmark.restore(explorer, &entry.bookmark);
}

void history_clear(Explorer *explorer) {
    for (size_t i = 0; i < explorer->history.count; i++)
        drill_down_filter_release(&explorer->history.items[i].filter);
    vec_release(&explorer->history);
}

static void after_row_change(Explorer *explorer) {
    explorer_track_row(explorer);
    samples_reset_scroll(explorer);
}

void move_row_cursor(Explorer *explorer, Motion motion) {
    list_move(&explorer->rows, motion);
    after_row_change(explorer);
}

static void click(Explorer *explorer, int x, int y) {
    if (tree_click(explorer, x, y) || findings_click(explorer, x, y) || !explorer->screen->click)
        return;
    screen_as_shown(explorer, explorer->screen)->click(explorer, x, y);
    explorer->pane = PANE_MAIN;
}

void handle_mouse(Explorer *explorer, Event event) {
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

static bool has_change(const Row *row) {
    Pairs pairs = row_pairs(row);
    for (size_t i = 0; i < pairs.count; i++)
        if (status_is_change(pairs.items[i]->verdict.status))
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
        after_row_change(explorer);
        if (at != unwrapped)
            explorer_message(explorer, "Wrapped round to the %s FAST or SLOW row.",
                             step > 0 ? "first" : "last");
        return;
    }
    explorer_message(explorer, "This view has no FAST or SLOW row.");
}

void next_change(Explorer *explorer) {
    seek_change(explorer, 1);
}

void previous_change(Explorer *explorer) {
    seek_change(explorer, -1);
}

void switch_pane(Explorer *explorer) {
    if (explorer->pane == PANE_TREE)
        findings_finish_search(explorer);
    bool has_findings = explorer->screen == &table_screen && findings_count(explorer);
    if (explorer->shows_samples)
        samples_next_page(explorer);
    else
        explorer->pane = (explorer->pane + 1) % (has_findings ? PANE_COUNT : PANE_FINDINGS);
}

void open_current(Explorer *explorer) {
    screen_in_focus(explorer)->enter(explorer);
}

static void choose_axis(Explorer *explorer, size_t which) {
    if (explorer->screen->choose_axis)
        explorer->screen->choose_axis(explorer, which);
    else
        explorer_message(explorer,
                         "x and X choose the axes of a pivot (p), heat map (H) or curves (C).");
}

void choose_first_axis(Explorer *explorer) {
    choose_axis(explorer, 0);
}

void choose_second_axis(Explorer *explorer) {
    choose_axis(explorer, 1);
}

void toggle_mark(Explorer *explorer) {
    const Row *row = explorer_highlighted_row(explorer);
    if (!row || explorer->pane != PANE_MAIN)
        return;
    marks_toggle(&explorer->marks, row);
    if (explorer->screen == &table_screen && !explorer->shows_samples)
        move_row_cursor(explorer, MOVE_DOWN);
}

void clear_marks(Explorer *explorer) {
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

// A child starts with its parent's focus, which is not for Esc to undo.
static bool is_top_of_child(const Explorer *explorer) {
    const char *focus = explorer->view->focus.benchmark;
    return explorer->parent &&
           (!focus || text_equal(focus, explorer->parent->view->focus.benchmark));
}

// Esc undoes one thing at a time: the pane focus, a screen, a drill-down, then the benchmark focus.
// Then it returns to the parent explorer, if there is one.
void go_back(Explorer *explorer) {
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

void close_or_quit(Explorer *explorer) {
    if (close_top_screen(explorer))
        return;
    if (explorer->deferred.count)
        explorer_message(explorer, "An export still waits for its rows. Ctrl-C quits without it.");
    else
        explorer->wants_quit = true;
}
