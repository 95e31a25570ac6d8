#include "core/view/filter_text.h"

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/judge/input_check.h"
#include "core/view/variant_text.h"

// Adds the message unless it is a duplicate, and releases the buffer. It quotes what the user
// typed, so it is sanitised.
static void add_warning(Strings *messages, Buf *message, const Suggestions *nearest) {
    Buf clean = {0};
    if (nearest)
        suggestions_describe(nearest, message);
    text_sanitize(&clean, buf_text(message));
    bool is_new = true;
    for (size_t i = 0; i < messages->count; i++)
        is_new &= !text_equal(messages->items[i], buf_text(&clean));
    if (is_new)
        vec_push(messages, buf_take(&clean));
    buf_release(&clean);
    buf_release(message);
}

// Warns that `word` names no benchmark, and suggests similar names. If `may_have_file`, a word with
// a colon or a slash is compared with "FILE:BENCHMARK".
static void warn_of_name(const Selection *selection, const char *problem, const char *word,
                         bool may_have_file, Strings *messages) {
    Suggestions nearest = {.word = word};
    Strings names = {0};
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        vec_push(&names, may_have_file && strpbrk(word, ":/")
                             ? string_printf("%s:%s", group->file, group->name)
                             : mem_string(group->name));
        suggestions_offer(&nearest, *vec_last(&names));
    }
    Buf message = {0};
    buf_printf(&message, "%s '%s'", problem, word);
    add_warning(messages, &message, &nearest);
    strings_release(&names);
}

static bool has_benchmark(const Comparison *comparison, const char *name) {
    for (size_t i = 0; i < comparison->rows->groups.count; i++)
        if (text_equal(comparison->rows->groups.items[i]->name, name))
            return true;
    return false;
}

static void warn_of_names(const Selection *selection, Strings *messages) {
    const View *view = selection->view;
    if (view->name_filter && !selection->rows_after[STAGE_PATTERN])
        warn_of_name(selection, "no benchmark matches the regex", view_pattern(view), true,
                     messages);
    if (view->focus.benchmark && selection->rows_after[STAGE_AXES] &&
        !selection->rows_after[STAGE_FOCUS])
        warn_of_name(selection, "no row is in the focus", view->focus.benchmark, true, messages);
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (!has_benchmark(selection->comparison, view->benchmarks.items[i]))
            warn_of_name(selection, "no benchmark is named", view->benchmarks.items[i], false,
                         messages);
}

// What one axis filter matches in the benchmarks that it applies to.
typedef struct {
    const AxisFilter *filter;
    size_t having, lacking; // benchmarks, with and without the axis
    bool matched;
    Suggestions names, values;
} AxisScan;

static void scan_values(AxisScan *scan, const Axis *axis) {
    const AxisTerm *term = &scan->filter->terms.items[0];
    long double wanted = scan->filter->in_exponents ? exp2l(term->first) : term->first;
    for (size_t i = 0; axis && i < axis->value_count && !scan->matched; i++) {
        const AxisValue *value = axis->values[i];
        const char *shown = axis_value_spelling(value);
        long double distance = fabsl(axis_number(value->text) - wanted);
        scan->matched = axis_filter_passes(scan->filter, value);
        if (isnan(distance))
            suggestions_offer(&scan->values, shown);
        else
            suggestions_offer_at(&scan->values, shown, (double)distance);
    }
}

static void scan_group(AxisScan *scan, const Group *group) {
    size_t index = axis_find(group, scan->filter->name);
    if (index == SIZE_MAX) {
        scan->lacking++;
        for (size_t i = 0; i < group->axis_count; i++)
            suggestions_offer(&scan->names, group->axes[i].name);
        return;
    }
    scan->having++;
    for (Side side = 0; side < SIDE_COUNT; side++)
        scan_values(scan, group->axes[index].axes[side]);
}

static AxisScan scan_filter(const Selection *selection, const AxisFilter *filter) {
    AxisScan scan = {filter, .names.word = filter->name,
                     .values.word = filter->terms.items[0].text};
    const Group *previous = NULL;
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        bool is_new = !previous || previous->benchmark_id != group->benchmark_id;
        if (is_new && view_filter_applies(selection->view, filter, group) &&
            view_selects_benchmark(selection->view, group) &&
            focus_names_group(&selection->view->focus, group))
            scan_group(&scan, group);
        previous = group;
    }
    return scan;
}

static void warn_of_axis_filter(const Selection *selection, const AxisFilter *filter,
                                Strings *messages) {
    AxisScan scan = scan_filter(selection, filter);
    Buf message = {0};
    if (scan.having && !scan.matched) {
        buf_printf(&message, "no row matches the axis filter '%s'", filter->spec);
        const char *text = filter->terms.items[0].text;
        if (filter->terms.count == 1 && text[strcspn(text, ",<([{")] == ',')
            buf_printf(&message,
                       " (a filter has one axis, and several values are written %s=[A,B])",
                       filter->name);
        add_warning(messages, &message, &scan.values);
    }
    if (scan.lacking && scan.having) {
        buf_printf(&message, "%zu benchmark%s without the axis '%s' %s hidden", scan.lacking,
                   plural(scan.lacking), filter->name, scan.lacking == 1 ? "is" : "are");
        add_warning(messages, &message, NULL);
    } else if (scan.lacking) {
        bool ambiguous = scan.names.count && axis_name_fits(filter->name, scan.names.candidates[0]);
        const char *versus = selection->view->criteria.matching.versus.axis;
        bool is_taken = versus && (axis_name_fits(filter->name, versus) ||
                                   axis_name_fits(versus, filter->name));
        buf_printf(&message,
                   is_taken ? "the rows have no axis '%s' left to filter: it tells the sides apart"
                   : ambiguous ? "more than one axis is called '%s'"
                               : "no benchmark has the axis '%s'",
                   filter->name);
        add_warning(messages, &message, &scan.names);
    }
}

static void warn_of_grouping_axis(const Selection *selection, size_t axis, Strings *messages) {
    const PivotAxis *gathered = &selection->pivot.axes[axis];
    if (gathered->values.count != 1 || gathered->values.items[0].kind != PIVOT_NONE)
        return;
    Suggestions nearest = {.word = selection->view->grouping.axes[axis]};
    for (size_t i = 0; i < selection->sections.count; i++)
        for (size_t k = 0; k < selection->sections.items[i].group->axis_count; k++)
            suggestions_offer(&nearest, selection->sections.items[i].group->axes[k].name);
    Buf message = {0};
    buf_printf(&message, "no row in view has the axis '%s' to group by", nearest.word);
    add_warning(messages, &message, &nearest);
}

static void warn_of_marks_and_devices(const Selection *selection, Strings *messages) {
    const View *view = selection->view;
    if (view->marked.count && !selection->rows_after[STAGE_AXES])
        vec_push(messages, mem_string("no marked row is in view"));
    if (view->focus.has_devices && !view->focus.benchmark && selection->rows_after[STAGE_AXES] &&
        !selection->rows_after[STAGE_FOCUS])
        vec_push(messages, mem_string("no row is on the device pair in focus"));
}

void warn_of_unmatched_filters(const Selection *selection, Strings *messages) {
    if (!selection->rows_after[STAGE_INPUT])
        return;
    warn_of_marks_and_devices(selection, messages);
    warn_of_names(selection, messages);
    for (size_t axis = 0; axis < selection->pivot.axis_count; axis++)
        warn_of_grouping_axis(selection, axis, messages);
    for (size_t i = 0; i < selection->view->axis_filters.count; i++)
        warn_of_axis_filter(selection, &selection->view->axis_filters.items[i], messages);
}

static void describe_filter(const View *view, Stage stage, Buf *out) {
    if (stage == STAGE_PATTERN) {
        buf_printf(out, "the regex '%s'", view_pattern(view));
    } else if (stage == STAGE_BENCHMARKS) {
        buf_add(out, "the list of benchmarks");
    } else if (stage == STAGE_AXES) {
        buf_add(out, view->marked.count ? "the list of marked rows" : "");
        buf_add(out, view->marked.count && view->axis_filters.count ? " and " : "");
        buf_add(out, view->axis_filters.count ? "the axis filter" : "");
        for (size_t i = 0; i < view->axis_filters.count; i++)
            buf_printf(out, "%s'%s'", i ? " with " : " ", view->axis_filters.items[i].spec);
    } else if (stage == STAGE_FOCUS) {
        buf_printf(out, "the focus on %s",
                   view->focus.benchmark ? view->focus.benchmark : "devices");
    } else if (stage == STAGE_STATUS) {
        buf_add(out, "the status filter (");
        status_set_describe(view->statuses, out);
        buf_add(out, ")");
    } else {
        buf_printf(out, "|%%Diff| >= %g%%", view->least_diff);
    }
}

static void explain_stage(const Selection *selection, Stage stage, Buf *out) {
    const View *view = selection->view;
    size_t before = stage ? selection->rows_after[stage - 1] : 0;
    if (stage == STAGE_INPUT) {
        buf_add(out, view->criteria.matching.versus.spec
                         ? "No rows: no benchmark has both values to compare"
                         : "No rows: no benchmark ran on the chosen devices");
        return;
    }
    buf_add(out, "No rows: ");
    describe_filter(view, stage, out);
    buf_printf(out, before == 1 ? " hides the %zu row" : " hides all %zu rows", before);
}

void explain_empty_selection(const Selection *selection, Buf *out) {
    Stage stage = STAGE_INPUT;
    while (stage < STAGE_LEAST_DIFF && selection->rows_after[stage])
        stage++;
    Buf raw = {0};
    explain_stage(selection, stage, &raw);
    text_sanitize(out, buf_text(&raw));
    buf_add(out, ".");
    buf_release(&raw);
}

static void describe_hidden_problems(const Selection *selection, Buf *out) {
    size_t slow = 0, failed = 0;
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            slow += row->verdict.status == STATUS_SLOW;
            failed += row->failure != 0;
        }
    }
    for (size_t i = 0; i < selection->visible.count; i++) {
        slow -= selection->visible.items[i].row->verdict.status == STATUS_SLOW;
        failed -= selection->visible.items[i].row->failure != 0;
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
    Buf parts = {0};
    for (Stage stage = STAGE_PATTERN; stage < STAGE_COUNT; stage++) {
        if (after[stage] == after[stage - 1])
            continue;
        buf_separate(&parts, ", ");
        buf_printf(&parts, "%zu ", after[stage - 1] - after[stage]);
        bool are_skipped = stage == STAGE_STATUS && has_default_statuses;
        buf_add(&parts, are_skipped ? "skipped on both sides" : "by ");
        if (!are_skipped)
            describe_filter(selection->view, stage, &parts);
    }
    buf_printf(out, "%zu of the %zu rows %s left out: ", hidden, after[STAGE_INPUT],
               hidden == 1 ? "is" : "are");
    text_sanitize(out, buf_text(&parts));
    buf_add(out, ".");
    buf_release(&parts);
    if (!selection->has_variants && !selection->is_browsing)
        describe_hidden_problems(selection, out);
}
