#include "core/match/devices.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

static bool add_id(DeviceList *list, const char *word) {
    int64_t id;
    if (!parse_integer(word, &id) || id < 0 || id > INT_MAX || list->count == DEVICE_LIST_LIMIT)
        return false;
    list->ids[list->count++] = (int)id;
    return true;
}

bool device_list_parse(DeviceList *list, const char *text, Error *error) {
    DeviceList parsed = {0};
    char *copy = mem_string(text), *rest = text_trim(copy);
    bool valid = true;
    if (strcasecmp(rest, "all") != 0)
        while (valid && rest)
            valid = add_id(&parsed, text_trim(strsep(&rest, ",")));
    free(copy);
    if (!valid)
        return fail(error, "expected 'all' or up to %d device ids such as 0,1, not '%s'",
                    DEVICE_LIST_LIMIT, text);
    *list = parsed;
    return true;
}

void device_list_describe(const DeviceList *list, Buf *out) {
    if (!list->count)
        buf_add(out, "all");
    for (size_t i = 0; i < list->count; i++)
        buf_printf(out, "%s%d", i ? "," : "", list->ids[i]);
}

bool device_list_equal(const DeviceList *a, const DeviceList *b) {
    return a->count == b->count && memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0;
}

size_t device_list_length(const DeviceList *list, const Benchmark *benchmark) {
    if (!benchmark)
        return 0;
    return list->count ? list->count : benchmark->device_count;
}

const Device *device_list_at(const DeviceList *list, const Result *result,
                             const Benchmark *benchmark, size_t position) {
    if (position >= device_list_length(list, benchmark))
        return NULL;
    int id = list->count ? list->ids[position] : benchmark->devices[position];
    return benchmark_ran_on(benchmark, id) ? result_device(result, id) : NULL;
}

static const char *field_text(const Device *device, const char *name) {
    for (size_t i = 0; i < device->field_count; i++)
        if (text_equal(device->fields[i].name, name))
            return device->fields[i].text;
    return NULL;
}

static void describe_field(const char *name, const char *ref, const char *cmp, Buf *out) {
    buf_separate(out, ", ");
    buf_printf(out, "%s (%s vs. %s)", name, ref ? ref : "absent", cmp ? cmp : "absent");
}

void devices_describe_differences(const Device *ref, const Device *cmp, Buf *out) {
    for (size_t i = 0; i < cmp->field_count; i++) {
        const char *other = field_text(ref, cmp->fields[i].name);
        if (other && !text_equal(other, cmp->fields[i].text))
            describe_field(cmp->fields[i].name, other, cmp->fields[i].text, out);
    }
}

void devices_describe_absences(const Device *ref, const Device *cmp, Buf *out) {
    for (size_t i = 0; i < cmp->field_count; i++)
        if (!field_text(ref, cmp->fields[i].name))
            describe_field(cmp->fields[i].name, NULL, cmp->fields[i].text, out);
    for (size_t i = 0; i < ref->field_count; i++)
        if (!field_text(cmp, ref->fields[i].name))
            describe_field(ref->fields[i].name, ref->fields[i].text, NULL, out);
}
