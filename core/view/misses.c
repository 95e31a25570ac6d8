#include "core/view/misses.h"

#include "core/base/nearest.h"
#include "core/base/text.h"
#include "core/view/sieve.h"

#include <string.h>

// Filters hold what the user typed, so their messages are sanitised.
static void report(Strings *messages, Buf *message, const Nearest *nearest) {
    Buf clean = {0};
    if (nearest)
        nearest_describe(nearest, message);
    text_sanitize(&clean, buf_text(message));
    bool is_new = true;
    for (size_t i = 0; i < messages->count; i++)
        is_new &= !text_equal(messages->items[i], buf_text(&clean));
    if (is_new)
        vec_push(messages, buf_take(&clean));
    buf_release(&clean);
    buf_release(message);
}

// Where it may be one, a word with a colon or a slash was probably meant for FILE:BENCHMARK.
static void report_name(const Selection *selection, const char *problem, const char *word,
                        bool may_have_file, Strings *messages) {
    Nearest nearest = {.word = word};
    Strings names = {0};
    for (size_t i = 0; i < selection->comparison->groups.count; i++) {
        const Group *group = selection->comparison->groups.items[i];
        vec_push(&names, may_have_file && strpbrk(word, ":/")
                             ? string_printf("%s:%s", group->file, group->name)
                             : mem_string(group->name));
        nearest_offer(&nearest, *vec_last(&names));
    }
    Buf message = {0};
    buf_printf(&message, "%s '%s'", problem, word);
    report(messages, &message, &nearest);
    strings_release(&names);
}

static bool has_benchmark(const Comparison *comparison, const char *name) {
    for (size_t i = 0; i < comparison->groups.count; i++)
        if (text_equal(comparison->groups.items[i]->name, name))
            return true;
    return false;
}

static void find_name_misses(const Selection *selection, Strings *messages) {
    const View *view = selection->view;
    if (view->name_filter && !selection->survivors[STAGE_PATTERN])
        report_name(selection, "no benchmark matches the regex", view_pattern(view), true,
                    messages);
    if (view->focus.benchmark && selection->survivors[STAGE_AXES] &&
        !selection->survivors[STAGE_FOCUS])
        report_name(selection, "no row is in the focus", view->focus.benchmark, true, messages);
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (!has_benchmark(selection->comparison, view->benchmarks.items[i]))
            report_name(selection, "no benchmark is named", view->benchmarks.items[i], false,
                        messages);
}

// What one axis filter meets in the benchmarks that it reaches.
typedef struct {
    const AxisFilter *filter;
    size_t having, lacking; // benchmarks, with and without the axis
    bool matched;
    Nearest names, values;
} Survey;

static void survey_values(Survey *survey, const Axis *axis) {
    const AxisTerm *term = &survey->filter->terms.items[0];
    long double wanted = survey->filter->in_exponents ? exp2l(term->first) : term->first;
    for (size_t i = 0; axis && i < axis->value_count && !survey->matched; i++) {
        const AxisValue *value = axis->values[i];
        const char *shown = axis_value_spelling(value);
        long double distance = fabsl(axis_number(value->text) - wanted);
        survey->matched = axis_filter_passes(survey->filter, value);
        if (isnan(distance))
            nearest_offer(&survey->values, shown);
        else
            nearest_offer_at(&survey->values, shown, (double)distance);
    }
}

static void survey_group(Survey *survey, const Group *group) {
    size_t index = axis_find(group, survey->filter->name);
    if (index == SIZE_MAX) {
        survey->lacking++;
        for (size_t i = 0; i < group->axis_count; i++)
            nearest_offer(&survey->names, group->axes[i].name);
        return;
    }
    survey->having++;
    for (Side side = 0; side < SIDE_COUNT; side++)
        survey_values(survey, group->axes[index].axes[side]);
}

static Survey survey_filter(const Selection *selection, const AxisFilter *filter) {
    Survey survey = {filter, .names.word = filter->name,
                     .values.word = filter->terms.items[0].text};
    const Group *previous = NULL;
    for (size_t i = 0; i < selection->comparison->groups.count; i++) {
        const Group *group = selection->comparison->groups.items[i];
        bool is_new = !previous || previous->benchmark_id != group->benchmark_id;
        if (is_new && sieve_filter_reaches(selection->view, filter, group) &&
            sieve_names_group(selection->view, group) &&
            focus_names_group(&selection->view->focus, group))
            survey_group(&survey, group);
        previous = group;
    }
    return survey;
}

static void find_axis_miss(const Selection *selection, const AxisFilter *filter,
                           Strings *messages) {
    Survey survey = survey_filter(selection, filter);
    Buf message = {0};
    if (survey.having && !survey.matched) {
        buf_printf(&message, "no row matches the axis filter '%s'", filter->spec);
        const char *text = filter->terms.items[0].text;
        if (filter->terms.count == 1 && text[strcspn(text, ",<([{")] == ',')
            buf_printf(&message,
                       " (a filter has one axis, and several values are written %s=[A,B])",
                       filter->name);
        report(messages, &message, &survey.values);
    }
    if (survey.lacking && survey.having) {
        buf_printf(&message, "%zu benchmark%s without the axis '%s' %s hidden", survey.lacking,
                   plural(survey.lacking), filter->name, survey.lacking == 1 ? "is" : "are");
        report(messages, &message, NULL);
    } else if (survey.lacking) {
        bool ambiguous =
            survey.names.count && axis_name_fits(filter->name, survey.names.candidates[0]);
        const char *versus = selection->view->criteria.matching.versus.axis;
        bool is_taken = versus && (axis_name_fits(filter->name, versus) ||
                                   axis_name_fits(versus, filter->name));
        buf_printf(&message,
                   is_taken ? "the rows have no axis '%s' left to filter: it tells the sides apart"
                   : ambiguous ? "more than one axis is called '%s'"
                               : "no benchmark has the axis '%s'",
                   filter->name);
        report(messages, &message, &survey.names);
    }
}

static void find_grouping_miss(const Selection *selection, size_t axis, Strings *messages) {
    const PivotAxis *gathered = &selection->pivot.axes[axis];
    if (gathered->values.count != 1 || gathered->values.items[0].kind != PIVOT_NONE)
        return;
    Nearest nearest = {.word = selection->view->grouping.axes[axis]};
    for (size_t i = 0; i < selection->sections.count; i++)
        for (size_t k = 0; k < selection->sections.items[i].group->axis_count; k++)
            nearest_offer(&nearest, selection->sections.items[i].group->axes[k].name);
    Buf message = {0};
    buf_printf(&message, "no row in view has the axis '%s' to group by", nearest.word);
    report(messages, &message, &nearest);
}

static void find_row_misses(const Selection *selection, Strings *messages) {
    const View *view = selection->view;
    if (view->marked.count && !selection->survivors[STAGE_AXES])
        vec_push(messages, mem_string("no marked row is in view"));
    if (view->focus.has_devices && !view->focus.benchmark && selection->survivors[STAGE_AXES] &&
        !selection->survivors[STAGE_FOCUS])
        vec_push(messages, mem_string("no row is on the device pair in focus"));
}

void misses_find(const Selection *selection, Strings *messages) {
    if (!selection->survivors[STAGE_INPUT])
        return;
    find_row_misses(selection, messages);
    find_name_misses(selection, messages);
    for (size_t axis = 0; axis < selection->pivot.axis_count; axis++)
        find_grouping_miss(selection, axis, messages);
    for (size_t i = 0; i < selection->view->axis_filters.count; i++)
        find_axis_miss(selection, &selection->view->axis_filters.items[i], messages);
}

static void explain_stage(const Selection *selection, Stage stage, Buf *out) {
    const View *view = selection->view;
    size_t before = stage ? selection->survivors[stage - 1] : 0;
    if (stage == STAGE_INPUT) {
        buf_add(out, view->criteria.matching.versus.spec
                         ? "No rows: no benchmark has both values to compare"
                         : "No rows: no benchmark ran on the chosen devices");
        return;
    }
    buf_add(out, "No rows: ");
    if (stage == STAGE_PATTERN) {
        buf_printf(out, "the regex '%s'", view_pattern(view));
    } else if (stage == STAGE_BENCHMARKS) {
        buf_add(out, "the list of benchmarks");
    } else if (stage == STAGE_AXES) {
        buf_add(out, view->axis_filters.count ? "the axis filter" : "the list of marked rows");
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
    buf_printf(out, before == 1 ? " hides the %zu row" : " hides all %zu rows", before);
}

void misses_explain_empty(const Selection *selection, Buf *out) {
    Stage stage = STAGE_INPUT;
    while (stage < STAGE_LEAST_DIFF && selection->survivors[stage])
        stage++;
    Buf raw = {0};
    explain_stage(selection, stage, &raw);
    text_sanitize(out, buf_text(&raw));
    buf_add(out, ".");
    buf_release(&raw);
}
