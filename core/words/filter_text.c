#include "core/words/filter_text.h"

#include "core/base/text.h"

static void describe_filter(const View *view, Stage stage, Buf *out) {
    Buf text = {0};
    if (stage == STAGE_PATTERN) {
        buf_printf(&text, "the regex '%s'", view_pattern(view));
    } else if (stage == STAGE_BENCHMARKS) {
        buf_add(&text, "the list of benchmarks");
    } else if (stage == STAGE_AXES) {
        buf_add(&text, view->marked.count ? "the list of marked rows" : "");
        buf_add(&text, view->marked.count && view->axis_filters.count ? " and " : "");
        buf_add(&text, view->axis_filters.count ? "the axis filter" : "");
        for (size_t i = 0; i < view->axis_filters.count; i++)
            buf_printf(&text, "%s'%s'", i ? " with " : " ", view->axis_filters.items[i].spec);
    } else if (stage == STAGE_FOCUS) {
        buf_printf(&text, "the focus on %s",
                   view->focus.benchmark ? view->focus.benchmark : "devices");
    } else if (stage == STAGE_STATUS) {
        buf_add(&text, "the status filter (");
        status_set_describe(view->statuses, &text);
        buf_add(&text, ")");
    } else {
        buf_printf(&text, "|%%Diff| >= %g%%", view->least_diff);
    }
    text_sanitize(out, buf_text(&text));
    buf_release(&text);
}

void explain_empty_selection(const Selection *selection, Buf *out) {
    Stage stage = STAGE_INPUT;
    while (stage < STAGE_LEAST_DIFF && selection->rows_after[stage])
        stage++;
    if (stage == STAGE_INPUT) {
        buf_add(out, selection->view->criteria.matching.versus.spec
                         ? "No rows: no benchmark has both values to compare."
                         : "No rows: no benchmark ran on the chosen devices.");
        return;
    }
    size_t before = selection->rows_after[stage - 1];
    buf_add(out, "No rows: ");
    describe_filter(selection->view, stage, out);
    buf_printf(out, before == 1 ? " hides the %zu row." : " hides all %zu rows.", before);
}

static void describe_hidden_problems(const Selection *selection, Buf *out) {
    size_t slow = 0, failed = 0;
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            slow += row->verdict.status == STATUS_SLOW;
            failed += row->judgement.failure != 0;
        }
    }
    for (size_t i = 0; i < selection->visible.count; i++) {
        slow -= selection->visible.items[i].row->verdict.status == STATUS_SLOW;
        failed -= selection->visible.items[i].row->judgement.failure != 0;
    }
    buf_printf(out, " Of those, %s %s slow", slow ? label_printf("%zu", slow).text : "none",
               slow > 1 ? "are" : "is");
    if (failed)
        buf_printf(out, " and %zu failed", failed);
    buf_add(out, ".");
}

// SKIP rows are hidden by default, which alone does not make a view a filtered one.
void explain_filtered_selection(const Selection *selection, Buf *out) {
    const size_t *after = selection->rows_after;
    size_t hidden = after[STAGE_INPUT] - after[STAGE_LEAST_DIFF],
           by_status = after[STAGE_FOCUS] - after[STAGE_STATUS];
    bool has_default_statuses = selection->view->statuses == DEFAULT_STATUSES;
    if (hidden == (has_default_statuses ? by_status : 0))
        return;
    buf_printf(out, "%zu of the %zu rows %s left out", hidden, after[STAGE_INPUT],
               hidden == 1 ? "is" : "are");
    const char *separator = ": ";
    for (Stage stage = STAGE_PATTERN; stage < STAGE_COUNT; stage++) {
        if (after[stage] == after[stage - 1])
            continue;
        bool are_skipped = stage == STAGE_STATUS && has_default_statuses;
        buf_printf(out, "%s%zu %s", separator, after[stage - 1] - after[stage],
                   are_skipped ? "skipped on both sides" : "by ");
        if (!are_skipped)
            describe_filter(selection->view, stage, out);
        separator = ", ";
    }
    buf_add(out, ".");
    if (!selection->has_variants && !selection->is_browsing)
        describe_hidden_problems(selection, out);
}
