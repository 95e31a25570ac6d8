#include "core/judge/match_warnings.h"

#include "core/match/devices.h"

static const char *keep(Arena *arena, Buf *text) {
    const char *kept = text->length ? arena_string(arena, buf_text(text)) : NULL;
    buf_release(text);
    return kept;
}

const char *axis_warning(const Group *group, Arena *arena) {
    if (!group->benchmarks[REF] || !group->benchmarks[CMP] ||
        !group->benchmarks[REF]->state_count || !group->benchmarks[CMP]->state_count)
        return NULL;
    Buf text = {0};
    bool unmatched = false;
    for (size_t i = 0; i < group->axis_count; i++) {
        const GroupAxis *axis = &group->axes[i];
        if ((axis->axes[REF] && axis->axes[CMP]) || axis->is_descriptive)
            continue;
        if (!text.length) {
            group_describe(group, &text);
            buf_add(&text, ": the axes differ");
        }
        buf_printf(&text, "; only %s has %s", side_name(axis->axes[REF] ? REF : CMP), axis->name);
        unmatched |= axis->identifies;
    }
    if (text.length)
        buf_add(&text, unmatched ? "; so the states do not match"
                                 : "; with one value each, the states match anyway");
    return keep(arena, &text);
}

const char *device_warning(const Group *group, Arena *arena) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf fields = {0}, text = {0};
    if (ref && cmp)
        devices_describe_differences(ref, cmp, &fields);
    if (fields.length) {
        buf_add(&text, cmp->id == NO_DEVICE ? "the machines differ (" : "the devices differ (");
        group_describe_devices(group, &text);
        buf_printf(&text, "): %s", buf_text(&fields));
    }
    buf_release(&fields);
    return keep(arena, &text);
}

// After a rerun on just one of several GPUs, position is seldom the pairing that was meant.
const char *pairing_warning(const Group *group, Arena *arena) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf text = {0};
    if (ref && cmp && ref->id != cmp->id)
        buf_printf(
            &text,
            "the sides ran on different numbers of devices, which pair by position, so REF's "
            "[%d] is compared with CMP's [%d]; --reference-devices and --compare-devices choose "
            "the pairs",
            ref->id, cmp->id);
    return keep(arena, &text);
}
