// Whether what was read gives anything to compare, and if not, what was probably meant.
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/judge/axis_lookup.h"
#include "core/judge/inputs.h"
#include "core/judge/metric_choice.h"
#include "core/judge/metric_list.h"

static bool check_devices(const Comparison *comparison, Side side, const DeviceList *list,
                          Error *error) {
    Devices devices = inputs_devices(comparison, side);
    Buf known = {0};
    for (size_t i = 0; i < devices.count; i++)
        buf_printf(&known, "%s[%d] %s", i ? ", " : "", devices.items[i]->id,
                   devices.items[i]->name);
    bool valid = true;
    for (size_t i = 0; i < list->count && valid; i++)
        valid = devices_include(&devices, list->ids[i]) ||
                fail(error, "nothing in %s ran on device %d; it ran on %s", comparison->roots[side],
                     list->ids[i], known.length ? buf_text(&known) : "no GPU");
    buf_release(&known);
    vec_release(&devices);
    return valid;
}

static bool check_side(const Comparison *comparison, Side side, Error *error) {
    for (size_t i = 0; i < comparison->files.count; i++)
        if (file_pair_result(&comparison->files.items[i], side))
            return check_devices(comparison, side, &comparison->criteria.matching.devices[side],
                                 error);
    return fail(error, "nothing to compare: no readable result in %s", comparison->roots[side]);
}

static bool fail_with_nearest(Error *error, const Suggestions *nearest) {
    Buf hint = {0};
    suggestions_describe(nearest, &hint);
    error_set(error, "%s%s", error->text, buf_text(&hint));
    buf_release(&hint);
    return false;
}

typedef struct {
    const Versus *versus;
    Suggestions names, values[SIDE_COUNT];
    bool has_axis, has_value[SIDE_COUNT];
} Survey;

static void survey_axis(Survey *survey, const Axis *axis) {
    suggestions_offer(&survey->names, axis->name);
    if (!axis_name_fits(survey->versus->axis, axis->name))
        return;
    survey->has_axis = true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        survey->has_value[side] |= versus_value(survey->versus, side, axis) != NULL;
        for (size_t i = 0; i < axis->value_count; i++)
            suggestions_offer(&survey->values[side], axis->values[i]->label);
    }
}

static bool check_versus(const Comparison *comparison, Error *error) {
    const Versus *versus = &comparison->criteria.matching.versus;
    Survey survey = {versus, .names.word = versus->axis,
                     .values = {{.word = versus->values[REF]}, {.word = versus->values[CMP]}}};
    for (size_t i = 0; i < comparison->files.count; i++) {
        const Result *result = file_pair_result(&comparison->files.items[i], CMP);
        for (size_t b = 0; result && b < result->benchmarks.count; b++)
            for (size_t a = 0; a < result->benchmarks.items[b].axis_count; a++)
                survey_axis(&survey, &result->benchmarks.items[b].axes[a]);
    }
    DeviceList devices = {.count = SIDE_COUNT};
    if (!survey.has_axis && versus_devices(versus, devices.ids))
        return check_devices(comparison, CMP, &devices, error);
    if (!survey.has_axis)
        return fail(error, "no benchmark has the axis '%s'", versus->axis) ||
               fail_with_nearest(error, &survey.names);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!survey.has_value[side])
            return fail(error, "no state has %s=%s", versus->axis, versus->values[side]) ||
                   fail_with_nearest(error, &survey.values[side]);
    return comparison->groups.count ||
           fail(error, "no benchmark has both values of %s", versus->spec);
}

static bool check_metric(const Comparison *comparison, Error *error) {
    for (size_t g = 0; g < comparison->groups.count; g++)
        for (size_t r = 0; r < comparison->groups.items[g]->row_count; r++)
            if (comparison->groups.items[g]->rows[r].info)
                return true;
    MetricList list = metric_list(comparison);
    Suggestions nearest = {.word = comparison->criteria.metric};
    for (size_t i = 0; i < list.count; i++)
        suggestions_offer(&nearest, listed_metric_name(&list.items[i]));
    error_set(error, "no state records the metric '%s' (--list-metrics shows those that are)",
              nearest.word);
    fail_with_nearest(error, &nearest);
    vec_release(&list);
    return false;
}

bool inputs_check(const Comparison *comparison, Error *error) {
    if (comparison->criteria.matching.is_literal && !comparison->files.count)
        return fail(
            error,
            "nothing to compare: %s and %s have no JSON files of the same name that are not empty",
            comparison->roots[REF], comparison->roots[CMP]);
    if (!check_side(comparison, REF, error) || !check_side(comparison, CMP, error))
        return false;
    if (comparison->criteria.matching.versus.spec && !check_versus(comparison, error))
        return fail(error, "--versus: %s", error->text);
    if (!comparison->groups.count)
        return fail(error, "nothing to compare: no states could be read on both sides");
    return metric_is_main(comparison->criteria.metric) || check_metric(comparison, error);
}
