#include "core/view/refusals.h"

#include "core/judge/inputs.h"

static bool check_readable(const Comparison *comparison, Error *error) {
    Strings problems = {0};
    bool valid = !inputs_unreadable(comparison, &problems) || fail(error, "%s", problems.items[0]);
    strings_release(&problems);
    return valid;
}

static bool check_tools(const Comparison *comparison, Error *error) {
    for (size_t i = 0; i < comparison->files.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const Result *result = file_pair_result(&comparison->files.items[i], side);
            if (result && result->tool != TOOL_NVBENCH)
                return fail(error,
                            "%s: the scripts read only NVBench JSON 1.0.0; leave out --compat",
                            result->path);
        }
    }
    return true;
}

// The scripts compare every listed device, used or not.
static bool check_records(const FilePair *pair, Error *error) {
    const Result *ref = file_pair_result(pair, REF), *cmp = file_pair_result(pair, CMP);
    Buf fields = {0};
    if (ref->devices.count != cmp->devices.count)
        buf_printf(&fields, "%zu devices vs. %zu", ref->devices.count, cmp->devices.count);
    for (size_t i = 0; i < ref->devices.count && !fields.length; i++) {
        const Device *left = &ref->devices.items[i], *right = &cmp->devices.items[i];
        if (left->id != right->id)
            buf_printf(&fields, "id (%d vs. %d)", left->id, right->id);
        devices_describe_differences(left, right, &fields);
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
    for (size_t i = 0; i < selection->comparison->files.count; i++) {
        const FilePair *pair = &selection->comparison->files.items[i];
        if (file_pair_result(pair, REF) && file_pair_result(pair, CMP) &&
            !check_records(pair, error))
            return false;
    }
    return true;
}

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

bool refusals_check(const Selection *selection, Error *error) {
    if (!check_readable(selection->comparison, error) ||
        !check_tools(selection->comparison, error) || !check_devices(selection, error))
        return false;
    for (size_t i = 0; i < selection->sections.count; i++)
        if (selection->sections.items[i].in_focus &&
            !check_states(&selection->sections.items[i], error))
            return false;
    return true;
}
