// Opens and closes an explorer, and brings its screens up to date when the view or the files
// change.
#include "core/session/input_check.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

#include <time.h>

struct DeferredAction {
    TextAction *run;
    char *argument; // owned
};

void explorer_init(Explorer *explorer, Comparison *comparison, View *view,
                   Preferences preferences) {
    static const Screen *const screens[] = {[GROUPING_NONE] = &table_screen,
                                            [GROUPING_PIVOT] = &pivot_screen,
                                            [GROUPING_HEAT_MAP] = &heat_map_screen};
    *explorer = (Explorer){comparison,
                           view,
                           preferences,
                           .variant = SIZE_MAX,
                           .roofs = preferences.roofs,
                           .screen = screens[view->grouping.kind]};
    explorer_reselect(explorer);
}

static void release_conclusion(Explorer *explorer) {
    Conclusion *conclusion = &explorer->conclusion;
    if (conclusion->text) {
        free(explorer->last_conclusion.text);
        explorer->last_conclusion.text = mem_string(conclusion->text);
        explorer->last_conclusion.answer = conclusion->answer;
    }
    conclusion_release(conclusion);
}

static void release_selection(Explorer *explorer) {
    screens_drop_caches(explorer);
    release_conclusion(explorer);
    selection_release(&explorer->selection);
}

static void clear_deferred(Explorer *explorer) {
    for (size_t i = 0; i < explorer->deferred.count; i++)
        free(explorer->deferred.items[i].argument);
    vec_release(&explorer->deferred);
}

static void close_child(Explorer *explorer) {
    Explorer *child = explorer->child;
    if (!child)
        return;
    explorer_release(child);
    comparison_free(child->comparison);
    view_release(child->view);
    free(child->view);
    free(child);
    explorer->child = NULL;
}

bool explorer_open_child(Explorer *explorer, Comparison *comparison, View *view,
                         const Error *error) {
    if (!comparison) {
        explorer_error(explorer, error->text);
        view_release(view);
        free(view);
        return false;
    }
    close_child(explorer);
    explorer->child = mem_zeroed(1, sizeof *explorer->child);
    explorer_init(explorer->child, comparison, view, explorer->preferences);
    explorer->child->parent = explorer;
    explorer->child->preferences.job = NULL;
    return true;
}

Explorer *explorer_active(Explorer *root) {
    if (root->child && root->child->wants_quit) {
        close_child(root);
        const Acceptances *all = root->view->criteria.acceptances;
        if (all && all->list.count > root->selection.rows->cover.entries.count) // the child's
            explorer_rejudge(root);
    }
    return root->child ? explorer_active(root->child) : root;
}

void explorer_release(Explorer *explorer) {
    close_child(explorer);
    panel_close(explorer);
    release_selection(explorer);
    free(explorer->last_conclusion.text);
    screens_release(explorer);
    inspector_release(&explorer->inspector);
    buf_release(&explorer->message);
    clear_deferred(explorer);
    history_clear(explorer);
    vec_release(&explorer->marks);
    comparison_free(explorer->reload.pending);
}

// The index of the tracked row. If the view hides it, the index of the same state on the most
// similar device pair, or failing that 0.
static int find_tracked_row(const Explorer *explorer) {
    enum { PREFETCH_DISTANCE = 16 };
    size_t count = explorer->selection.visible.count;
    int found = 0, best = 0;
    for (size_t i = 0; explorer->tracked.is_set && i < count && best <= SIDE_COUNT; i++) {
        const Row *row = explorer->selection.visible.items[i].row;
        __builtin_prefetch(&explorer->selection.visible
                                .items[i + PREFETCH_DISTANCE < count ? i + PREFETCH_DISTANCE : i]
                                .row->id);
        int score = row->id == explorer->tracked.id;
        for (Side side = 0; score && side < SIDE_COUNT; side++)
            score += group_device_id(row->group, side) == explorer->tracked.devices[side];
        if (score > best) {
            best = score;
            found = (int)i;
        }
    }
    return found;
}

// Whether the filters hide the benchmark that the view is focused on, but not every other one.
static bool has_lost_focus(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection->rows_after[STAGE_AXES] && !selection->rows_after[STAGE_FOCUS] &&
           !comparison_is_busy(explorer->comparison);
}

// The previous findings stay on screen until the search for the new ones has finished, unless they
// describe rows that have since been replaced.
static void select_rows(Explorer *explorer) {
    Findings last = explorer->selection.findings;
    explorer->selection.findings = (Findings){0};
    release_selection(explorer);
    selection_init_rows(&explorer->selection, explorer->comparison, explorer->view);
    explorer->mode = explorer_mode_of(&explorer->selection);
    if (last.rows == explorer->comparison->rows)
        explorer->selection.findings = last;
    else
        findings_release(&last);
}

void explorer_reselect(Explorer *explorer) {
    select_rows(explorer);
    if (has_lost_focus(explorer)) {
        view_focus_on(explorer->view, NULL, false);
        select_rows(explorer);
    }
    if (explorer->screen == &ranking_screen && explorer->mode->table != &variant_table)
        screen_set(explorer, &table_screen);
    conclusion_init(&explorer->conclusion, &explorer->selection);
    tree_rebuild(explorer);
    findings_start_search(explorer);
    explorer->rows.count = (int)explorer->selection.visible.count;
    list_jump(&explorer->rows, find_tracked_row(explorer));
    if (explorer->rows.cursor < explorer->rows.area.height)
        explorer->rows.top = 0; // keep the worst rows visible when the cursor allows it
    // While a filter is being typed or files load, a hidden tracked row may yet come back.
    if (!explorer->panel && !comparison_is_busy(explorer->comparison))
        explorer_track_row(explorer);
}

void explorer_regroup(Explorer *explorer) {
    selection_regroup(&explorer->selection);
    release_conclusion(explorer);
    conclusion_init(&explorer->conclusion, &explorer->selection);
    findings_clamp_cursor(explorer);
}

void explorer_rejudge(Explorer *explorer) {
    comparison_set_criteria(explorer->comparison, &explorer->view->criteria);
    if (explorer->reload.pending)
        comparison_set_criteria(explorer->reload.pending, &explorer->view->criteria);
    inspector_rejudge(&explorer->inspector);
    explorer_reselect(explorer);
}

// The first error is the message that remains, even if a later action succeeds.
static void run_deferred_if_idle(Explorer *explorer) {
    if (explorer_is_busy(explorer))
        return;
    char *failure = NULL;
    if (explorer->deferred.count)
        findings_finish_search(explorer);
    for (size_t i = 0; i < explorer->deferred.count; i++) {
        explorer->deferred.items[i].run(explorer, explorer->deferred.items[i].argument);
        if (explorer->message_is_error && !failure)
            failure = mem_string(buf_text(&explorer->message));
    }
    if (failure)
        explorer_error(explorer, failure);
    free(failure);
    clear_deferred(explorer);
}

void explorer_defer(Explorer *explorer, TextAction *action, const char *argument) {
    vec_push(&explorer->deferred, (DeferredAction){action, mem_string(argument)});
    explorer_message(explorer, "Waiting for the rest of the rows...");
    run_deferred_if_idle(explorer);
}

// Files that have not changed since `earlier` was loaded are not read again. It may be NULL.
static void start_reload(Explorer *explorer, const Comparison *earlier) {
    Error error;
    explorer->reload.pending = comparison_open_paths(
        explorer->comparison->paths, explorer->comparison->path_count, &explorer->view->criteria,
        explorer->comparison->jobs, earlier, &error);
    explorer->reload.has_failed |= !explorer->reload.pending;
    if (!explorer->reload.pending)
        explorer_error(explorer, error.text);
}

static bool is_loading(const Explorer *explorer) {
    return explorer->reload.pending || explorer->comparison->inputs->unread_count;
}

void explorer_reload(Explorer *explorer) {
    if (!files_are_rereadable(explorer->comparison->paths, explorer->comparison->path_count))
        explorer_error(explorer, "A pipe cannot be read again.");
    else if (is_loading(explorer))
        explorer_message(explorer, "Still loading.");
    else
        start_reload(explorer, explorer->preferences.watch || explorer->preferences.job
                                   ? explorer->comparison
                                   : NULL);
}

void explorer_watch(Explorer *explorer) {
    if (!is_loading(explorer) && watch_poll(&explorer->reload.watch, explorer->comparison->inputs))
        start_reload(explorer, explorer->comparison);
}

static void announce_reload(Explorer *explorer) {
    char at[sizeof " at 00:00:00"] = "";
    struct tm local;
    if (explorer->preferences.watch && localtime_r(&(time_t){time(NULL)}, &local))
        strftime(at, sizeof at, " at %H:%M:%S", &local);
    if (!explorer->preferences.job)
        explorer_message(explorer, "Reloaded%s.", at);
}

// Swaps in the reloaded comparison, unless it has nothing to compare.
static void finish_reload(Explorer *explorer) {
    Comparison *unused = explorer->reload.pending;
    explorer->reload.pending = NULL;
    Error error;
    explorer->reload.has_failed = !inputs_check(unused, &error);
    if (!explorer->reload.has_failed) {
        Comparison *fresh = unused;
        unused = explorer->comparison;
        explorer->comparison = fresh;
        announce_reload(explorer);
    } else {
        inputs_are_readable(unused, &error); // which is the better reason, if it fails
        error_set(&error, "Not reloaded: %s", error.text);
        explorer_error(explorer, error.text);
    }
    comparison_free(unused);
}

bool explorer_collect(Explorer *explorer) {
    bool progressed = inspector_collect(&explorer->inspector);
    bool changed = comparison_collect(explorer->comparison);
    Comparison *reloading = explorer->reload.pending;
    progressed |= reloading && comparison_collect(reloading);
    if (reloading && !comparison_is_busy(reloading)) {
        finish_reload(explorer);
        changed = true;
    }
    if (changed)
        explorer_reselect(explorer);
    run_deferred_if_idle(explorer);
    return changed || progressed;
}
