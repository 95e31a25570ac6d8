// The prompt for the reason why the current finding, change point or row, or the marked rows, are
// accepted.
#include "core/conclude/accept.h"

#include "core/base/text.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

// It keeps marks and not rows, since those may be reloaded while the reason is typed.
typedef struct {
    Marks marks;
    AcceptRequest request; // without its rows
    Label prompt;
} AcceptPrompt;

static AcceptRequest with_rows(const Explorer *explorer, const AcceptPrompt *state, RowList *rows) {
    const Selection *selection = &explorer->selection;
    for (size_t i = 0; i < selection->scope.count; i++)
        if (marks_include(&state->marks, selection->scope.items[i]))
            vec_push(rows, selection->scope.items[i]);
    AcceptRequest request = state->request;
    request.rows = rows->items;
    request.row_count = rows->count;
    return request;
}

static bool is_possible(Explorer *explorer) {
    Error error;
    findings_finish_search(explorer);
    if (explorer_is_busy(explorer))
        error_set(&error, "Wait until all rows are judged.");
    else if (accept_is_possible(&explorer->conclusion, &error))
        return true;
    explorer_error(explorer, error.text);
    return false;
}

static void write_and_close(Explorer *explorer, const char *reason) {
    RowList rows = {0};
    Buf written = {0};
    size_t count;
    Error error;
    AcceptRequest request = with_rows(explorer, explorer->panel_state, &rows);
    bool done =
        accept_regressions(&explorer->conclusion, request, reason, &written, &count, &error);
    panel_close(explorer);
    if (done) {
        explorer_untrack_row(explorer); // so that the cursor is on the worst row that is left
        explorer_rejudge(explorer);
        explorer_message(explorer, "Wrote %zu %s to %s. Commit it with the change.", count,
                         count == 1 ? "entry" : "entries",
                         explorer->view->criteria.acceptances->path);
    } else {
        explorer_error(explorer, error.text);
    }
    buf_release(&written);
    vec_release(&rows);
}

static bool on_key(Explorer *explorer, Event event) {
    if (event.key != ON_ENTER)
        return line_edit_key(&explorer->input.edit, event.key);
    const char *reason = text_skip_space(buf_text(&explorer->input.edit.text));
    if (*reason && is_possible(explorer))
        write_and_close(explorer, reason);
    return true;
}

static void release(void *state) {
    vec_release(&((AcceptPrompt *)state)->marks);
}

const Panel accept_prompt = {on_key, "Enter write  Esc cancel", .state_size = sizeof(AcceptPrompt),
                             .release = release};

static void mark(AcceptPrompt *state, const Row *const *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!marks_include(&state->marks, rows[i]))
            marks_toggle(&state->marks, rows[i]);
}

static void choose_highlight(AcceptPrompt *state, const Highlight *highlight) {
    const HistoryEvent *event = highlight->event;
    if (!event) {
        mark(state, highlight->region.rows, highlight->region.row_count);
        return;
    }
    mark(state, event->rows, event->row_count);
    state->request.of_latest = event->kind == EVENT_LATEST;
    state->request.runs = event_runs(event);
}

static void choose_current(Explorer *explorer, AcceptPrompt *state) {
    const Row *row = explorer_highlighted_row(explorer);
    state->request = (AcceptRequest){.of_latest = true, {0, SIZE_MAX}, .is_by_hand = true};
    if (explorer->pane == PANE_FINDINGS && !explorer->shows_samples) {
        Highlights current = findings_current(explorer);
        if (current.list.count)
            choose_highlight(state, current.list.items);
        highlights_release(&current);
    } else if (explorer->marks.count) {
        for (size_t i = 0; i < explorer->marks.count; i++)
            vec_push(&state->marks, explorer->marks.items[i]);
    } else if (row) {
        mark(state, &row, 1);
    }
}

// One trade-off often takes several entries.
static const char *last_reason_for(const Acceptances *all, const Group *group) {
    const Acceptance *last = all->list.count ? *vec_last(&all->list) : NULL;
    return last && name_filter_match(last->benchmark, group->file, group->name) == NAME_SHOWN
               ? last->reason
               : "";
}

void open_accept_prompt(Explorer *explorer) {
    if (!is_possible(explorer))
        return;
    AcceptPrompt *state = panel_open(explorer, &accept_prompt);
    RowList rows = {0};
    choose_current(explorer, state);
    size_t count = accept_count_rows(&explorer->conclusion, with_rows(explorer, state, &rows));
    if (rows.count)
        line_edit_start(&explorer->input.edit, last_reason_for(explorer->view->criteria.acceptances,
                                                               rows.items[0]->group));
    vec_release(&rows);
    state->prompt = label_printf("Accept %s, because: ", describe_row_count(count).text);
    explorer->input.prompt = state->prompt.text;
    if (count)
        return;
    panel_close(explorer);
    explorer_message(explorer, "Nothing to accept here. Choose a slower row, or press F for a %s.",
                     explorer->selection.is_history ? "change point" : "finding");
}
