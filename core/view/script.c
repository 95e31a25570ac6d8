#include "core/view/script.h"

#include "core/base/text.h"
#include "core/session/input_check.h"

#define ONLY(status) (1U << STATUS_##status)

static const Script scripts[] = {
    {
        &rule_robust,
        "nvbench-compare-robust",
        DISPLAY_INTERVALS,
        .shows_unusable = true,
        .refuses_no_files = true,
        .refuses_unpaired = true,
        .scopes_axes = true,
        .totals = {{"Unchanged", "shown to be the same", ONLY(SAME)},
                   {"Improvement", "faster, with a clear gap", ONLY(FAST)},
                   {"Regression", "slower, with a clear gap", ONLY(SLOW)},
                   {"Ambiguous", "not enough evidence", ONLY(AMBG)},
                   {"Unknown", "no usable data", ONLY(UNKNOWN)}},
    },
    {
        &rule_gap,
        "nvbench_compare.py",
        DISPLAY_CLASSIC,
        .ambiguous = "UNDECIDED",
        .threshold_is_fraction = true,
        .refuses_unpaired = true,
        .scopes_axes = true,
        .totals = {{"Pass", "this rule never says SAME", ONLY(SAME)},
                   {"Improvement", "faster, with a clear gap", ONLY(FAST)},
                   {"Regression", "slower, with a clear gap", ONLY(SLOW)},
                   {"Undecided", "no clear gap in both time and cycles", ONLY(AMBG)},
                   {"Unknown", "no usable data", ONLY(UNKNOWN)}},
    },
    {
        &rule_noise,
        "nvbench-compare-legacy",
        DISPLAY_CLASSIC,
        .threshold_is_fraction = true,
        .failures = ONLY(FAST) | ONLY(SLOW),
        .totals = {{"Pass", "within the smaller noise", ONLY(SAME)},
                   {"Unknown", "no usable noise", ONLY(UNKNOWN)},
                   {"Failure", "beyond the smaller noise, either way", ONLY(FAST) | ONLY(SLOW)}},
    },
};

const Script *script_find(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (text_is_keyword(name, scripts[i].rule->name))
            return &scripts[i];
    error_set(error, "unknown script '%s'; use gap, robust or noise", name);
    return NULL;
}

const Script *script_for_program(const char *program) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (text_equal(program, scripts[i].program))
            return &scripts[i];
    return NULL;
}

static bool check_tools(const Comparison *comparison, Error *error) {
    for (size_t i = 0; i < comparison->inputs->files.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const Result *result = file_set_result(&comparison->inputs->files.items[i],
                                                   comparison_side(comparison, side)->source);
            if (result && result->tool != TOOL_NVBENCH)
                return fail(error,
                            "%s: the scripts read only NVBench JSON 1.0.0; leave out --compat",
                            result->path);
            if (result && result->next_run)
                return fail(error,
                            "%s: the scripts read only one result a file; leave out --compat",
                            result->path);
        }
    }
    return true;
}

// The scripts compare the records of all devices in a result, even of those that ran nothing.
static bool check_records(const FileSet *pair, Error *error) {
    const Result *ref = file_set_result(pair, REF), *cmp = file_set_result(pair, CMP);
    Buf fields = {0};
    if (ref->devices.count != cmp->devices.count)
        buf_printf(&fields, "%zu devices vs. %zu", ref->devices.count, cmp->devices.count);
    for (size_t i = 0; i < ref->devices.count && !fields.length; i++) {
        const Device *left = &ref->devices.items[i], *right = &cmp->devices.items[i];
        if (left->id != right->id)
            buf_printf(&fields, "id (%d vs. %d)", left->id, right->id);
        devices_describe_differences(left, right, true, &fields);
        devices_describe_absences(left, right, &fields);
    }
    bool valid = !fields.length ||
                 fail(error, "%s: the devices differ: %s; --ignore-devices compares them anyway",
                      pair->name, buf_text(&fields));
    buf_release(&fields);
    return valid;
}

static bool check_devices(const Selection *selection, Error *error) {
    const View *view = selection->view;
    if (view->ignore_devices || view->criteria.matching.devices[REF].count ||
        view->criteria.matching.devices[CMP].count)
        return true;
    for (size_t i = 0; i < selection->comparison->inputs->files.count; i++) {
        const FileSet *pair = &selection->comparison->inputs->files.items[i];
        if (file_set_result(pair, REF) && file_set_result(pair, CMP) && !check_records(pair, error))
            return false;
    }
    return true;
}

// The scripts stop when the two sides of a benchmark have different states.
static bool check_states(const Section *section, Error *error) {
    size_t added = section->totals.counts[STATUS_ADDED];
    size_t removed = section->totals.counts[STATUS_REMOVED];
    Buf devices = {0};
    group_describe_devices(section->group, &devices);
    bool valid =
        !(added + removed) ||
        fail(error, "%s: %s on %s: the states do not match: %zu only in CMP, %zu only in REF",
             section->group->file, section->group->name, buf_text(&devices), added, removed);
    buf_release(&devices);
    return valid;
}

bool script_check_inputs(const Selection *selection, Error *error) {
    if (!inputs_are_readable(selection->comparison, error) ||
        !check_tools(selection->comparison, error) || !check_devices(selection, error))
        return false;
    for (size_t i = 0; i < selection->sections.count; i++)
        if (selection->sections.items[i].in_focus &&
            !check_states(&selection->sections.items[i], error))
            return false;
    return true;
}
