#include "ui/explorer.h"

#include "core/base/text.h"
#include "core/judge/inputs.h"

#include <time.h>

void explorer_init(Explorer *explorer, Comparison *comparison, View *view) {
    GroupingKind kind = view->grouping.kind;
    *explorer = (Explorer){.comparison = comparison,
                           .view = view,
                           .roofs = DEFAULT_ROOFS,
                           .screen = !kind                    ? SCREEN_TABLE
                                     : kind == GROUPING_PIVOT ? SCREEN_PIVOT
                                                              : SCREEN_HEAT_MAP};
    explorer_reselect(explorer);
}

static void release_selection(Explorer *explorer) {
    roofline_chart_release(&explorer->roofline);
    explorer->roofline = (RooflineChart){0};
    warnings_release(&explorer->warnings);
    selection_release(&explorer->selection);
}

static void forget_errands(Explorer *explorer) {
    for (size_t i = 0; i < explorer->errands.count; i++)
        free(explorer->errands.items[i].argument);
    vec_release(&explorer->errands);
}

void explorer_release(Explorer *explorer) {
    explorer_open(explorer, NULL);
    release_selection(explorer);
    outline_release(&explorer->outline);
    inspector_release(&explorer->inspector);
    explorer_forget_finder(explorer);
    buf_release(&explorer->message);
    forget_errands(explorer);
    explorer_forget_detours(explorer);
    vec_release(&explorer->marks);
    comparison_free(explorer->reloading);
}

const Row *explorer_row(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection->visible.count ? selection->visible.items[explorer->rows.cursor].row : NULL;
}

const Row *explorer_row_in_sight(const Explorer *explorer) {
    return explorer->view->grouping.kind || explorer->pane == PANE_FINDINGS
               ? NULL
               : explorer_row(explorer);
}

void explorer_go_to(Explorer *explorer, const Row *row) {
    for (size_t i = 0; i < explorer->selection.visible.count; i++)
        if (explorer->selection.visible.items[i].row == row)
            explorer->rows.cursor = (int)i;
    explorer_anchor(explorer);
}

const Inspection *explorer_inspect(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    if (!row)
        return NULL;
    Inspection *inspection = &explorer->inspector.inspection;
    inspector_look(&explorer->inspector, row, &explorer->view->criteria);
    inspection->is_at_odds = inspection->row.verdict.reason != row->verdict.reason &&
                             !inspection->is_pending && !explorer_is_busy(explorer);
    return inspection;
}

void explorer_anchor(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    if (!row)
        return;
    explorer->is_anchored = true;
    explorer->anchor =
        (Anchor){row->id, {group_device_id(row->group, REF), group_device_id(row->group, CMP)}};
}

// The anchored row; else its state on the likest device pair; else the top.
static int find_anchor(const Explorer *explorer) {
    enum { AHEAD = 16 };
    size_t picks = explorer->selection.visible.count;
    int found = 0, best = 0;
    for (size_t i = 0; explorer->is_anchored && i < picks && best <= SIDE_COUNT; i++) {
        const Row *row = explorer->selection.visible.items[i].row;
        __builtin_prefetch(
            &explorer->selection.visible.items[i + AHEAD < picks ? i + AHEAD : i].row->id);
        int likeness = row->id == explorer->anchor.id;
        for (Side side = 0; likeness && side < SIDE_COUNT; side++)
            likeness += group_device_id(row->group, side) == explorer->anchor.devices[side];
        if (likeness > best) {
            best = likeness;
            found = (int)i;
        }
    }
    return found;
}

// A filter that hides the benchmark in focus means the others.
static bool has_lost_focus(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection->rows_after[STAGE_AXES] && !selection->rows_after[STAGE_FOCUS] &&
           !comparison_is_busy(explorer->comparison);
}

static void select_rows(Explorer *explorer) {
    Findings last = explorer->selection.findings;
    explorer->selection.findings = (Findings){0};
    release_selection(explorer);
    selection_init_rows(&explorer->selection, explorer->comparison, explorer->view);
    explorer->selection.findings = last;
}

void explorer_reselect(Explorer *explorer) {
    select_rows(explorer);
    if (has_lost_focus(explorer)) {
        view_focus_on(explorer->view, NULL, false);
        select_rows(explorer);
    }
    warnings_init(&explorer->warnings, &explorer->selection);
    outline_build(&explorer->outline, &explorer->selection);
    explorer->tree.count = (int)explorer->outline.nodes.count;
    explorer->tree.cursor = (int)explorer->outline.focused;
    explorer_start_search(explorer);
    explorer->rows.count = (int)explorer->selection.visible.count;
    list_jump(&explorer->rows, find_anchor(explorer));
    if (explorer->rows.cursor < explorer->rows.area.height)
        explorer->rows.top = 0; // the worst rows are not to be scrolled away for nothing
    // While a filter is being typed, the anchor waits for its row to come back.
    if (!explorer->panel && !comparison_is_busy(explorer->comparison))
        explorer_anchor(explorer);
}

void explorer_regroup(Explorer *explorer) {
    selection_regroup(&explorer->selection);
    warnings_release(&explorer->warnings);
    warnings_init(&explorer->warnings, &explorer->selection);
    explorer_place_in_findings(explorer);
}

void explorer_rejudge(Explorer *explorer) {
    comparison_set_criteria(explorer->comparison, &explorer->view->criteria);
    if (explorer->reloading)
        comparison_set_criteria(explorer->reloading, &explorer->view->criteria);
    inspector_rejudge(&explorer->inspector);
    explorer_forget_finder(explorer);
    explorer_reselect(explorer);
}

bool explorer_is_busy(const Explorer *explorer) {
    return explorer->reloading || comparison_is_busy(explorer->comparison);
}

// A later errand's news does not bury an earlier one's failure.
static void run_errands_if_idle(Explorer *explorer) {
    if (explorer_is_busy(explorer))
        return;
    char *failure = NULL;
    if (explorer->errands.count)
        explorer_finish_search(explorer);
    for (size_t i = 0; i < explorer->errands.count; i++) {
        explorer->errands.items[i].run(explorer, explorer->errands.items[i].argument);
        if (explorer->message_is_error && !failure)
            failure = mem_string(buf_text(&explorer->message));
    }
    if (failure)
        explorer_complain(explorer, failure);
    free(failure);
    forget_errands(explorer);
}

bool explorer_collect(Explorer *explorer) {
    bool progressed = inspector_collect(&explorer->inspector);
    if (explorer->inspector.is_busy)
        return progressed;
    size_t replaced = explorer->comparison->sheets_replaced;
    bool changed = comparison_collect(explorer->comparison);
    bool rows_are_gone = replaced != explorer->comparison->sheets_replaced;
    progressed |= explorer->reloading && comparison_collect(explorer->reloading);
    if (explorer->reloading && !comparison_is_busy(explorer->reloading)) {
        explorer_finish_reload(explorer);
        changed = rows_are_gone = true;
    }
    if (rows_are_gone) {
        inspection_release(&explorer->inspector.inspection);
        findings_release(&explorer->selection.findings);
    }
    if (changed) {
        explorer_forget_finder(explorer);
        explorer_reselect(explorer);
    }
    run_errands_if_idle(explorer);
    return changed || progressed;
}

void explorer_when_idle(Explorer *explorer, Errand *errand, const char *argument) {
    vec_push(&explorer->errands, (WaitingErrand){errand, mem_string(argument)});
    explorer_say(explorer, "Waiting for the rest of the rows...");
    run_errands_if_idle(explorer);
}

void explorer_open(Explorer *explorer, const Panel *panel) {
    buf_release(&explorer->in_panel.edit.text);
    free(explorer->in_panel.undo);
    strings_release(&explorer->in_panel.picker.choices);
    strings_release(&explorer->in_panel.picker.details);
    explorer->in_panel = (PanelState){0};
    explorer->panel = panel;
}

void explorer_close_panel(Explorer *explorer) {
    explorer_open(explorer, NULL);
    if (!comparison_is_busy(explorer->comparison))
        explorer_anchor(explorer);
}

void explorer_say(Explorer *explorer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_truncate(&explorer->message, 0);
    buf_vprintf(&explorer->message, format, arguments);
    va_end(arguments);
    explorer->message_is_error = false;
}

void explorer_complain(Explorer *explorer, const char *message) {
    explorer_say(explorer, "%s", message);
    explorer->message_is_error = true;
}

// Reading the files again, when asked to or when they change. The old rows stay until the new ones
// are whole, and for good if there are no new ones.

static void start_reload(Explorer *explorer, const Comparison *earlier) {
    Error error;
    explorer->reloading = comparison_reopen(explorer->comparison->roots, &explorer->view->criteria,
                                            explorer->comparison->jobs, earlier, &error);
    explorer->is_outdated |= !explorer->reloading;
    if (!explorer->reloading)
        explorer_complain(explorer, error.text);
}

static bool is_loading(const Explorer *explorer) {
    return explorer->reloading || explorer->comparison->unread_count;
}

void explorer_reload(Explorer *explorer) {
    const char *const *roots = explorer->comparison->roots;
    if (!file_is_rereadable(roots[REF]) || !file_is_rereadable(roots[CMP]))
        explorer_complain(explorer, "A pipe cannot be read again.");
    else if (is_loading(explorer))
        explorer_say(explorer, "Still loading.");
    else
        start_reload(explorer, explorer->is_watching ? explorer->comparison : NULL);
}

void explorer_watch(Explorer *explorer) {
    if (!is_loading(explorer) && watch_look(&explorer->watch, explorer->comparison))
        start_reload(explorer, explorer->comparison);
}

static void announce(Explorer *explorer) {
    char at[sizeof " at 00:00:00"] = "";
    struct tm local;
    if (explorer->is_watching && localtime_r(&(time_t){time(NULL)}, &local))
        strftime(at, sizeof at, " at %H:%M:%S", &local);
    explorer_say(explorer, "Reloaded%s.", at);
}

void explorer_finish_reload(Explorer *explorer) {
    Comparison *spent = explorer->reloading;
    explorer->reloading = NULL;
    Error error;
    explorer->is_outdated = !inputs_check(spent, &error);
    if (!explorer->is_outdated) {
        Comparison *fresh = spent;
        spent = explorer->comparison;
        explorer->comparison = fresh;
        announce(explorer);
    } else {
        Strings problems = {0};
        inputs_unreadable(spent, &problems);
        error_set(&error, "Not reloaded: %s", problems.count ? problems.items[0] : error.text);
        explorer_complain(explorer, error.text);
        strings_release(&problems);
    }
    comparison_free(spent);
}
