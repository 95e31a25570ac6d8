#include "core/view/marks.h"

#include "core/base/map.h"

#include <inttypes.h>

// The key of a marked row is this many hexadecimal digits of a hash of its identity and devices.
enum { KEY_DIGITS = 12 };

static uint64_t key_of(const Row *row) {
    uint64_t key = row->id;
    for (Side side = 0; side < SIDE_COUNT; side++)
        key = hash_number(key, (uint64_t)group_device_id(row->group, side));
    return key >> (64 - 4 * KEY_DIGITS);
}

static int by_key(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool has_key(const Marks *marks, uint64_t key) {
    size_t at = vec_lower_bound(marks, &key, by_key);
    return at < marks->count && marks->items[at] == key;
}

static void toggle_key(Marks *marks, uint64_t key) {
    size_t at = vec_lower_bound(marks, &key, by_key), after = marks->count - at;
    if (has_key(marks, key)) {
        memmove(&marks->items[at], &marks->items[at + 1], (after - 1) * sizeof key);
        marks->count--;
        return;
    }
    vec_push(marks, key);
    memmove(&marks->items[at + 1], &marks->items[at], after * sizeof key);
    marks->items[at] = key;
}

bool marks_include(const Marks *marks, const Row *row) {
    return marks->count && has_key(marks, key_of(row));
}

void marks_toggle(Marks *marks, const Row *row) {
    toggle_key(marks, key_of(row));
}

bool marks_parse(Marks *marks, const char *text, Error *error) {
    for (const char *at = text;; at += KEY_DIGITS + 1) {
        if (strspn(at, "0123456789abcdef") != KEY_DIGITS ||
            (at[KEY_DIGITS] && at[KEY_DIGITS] != ','))
            return fail(error,
                        "expected rows' keys, as an export of marked rows gives them, not '%s'",
                        text);
        uint64_t key = strtoull(at, NULL, 16);
        if (!has_key(marks, key))
            toggle_key(marks, key);
        if (!at[KEY_DIGITS])
            return true;
    }
}

void marks_describe(const Marks *marks, Buf *out) {
    for (size_t i = 0; i < marks->count; i++)
        buf_printf(out, "%s%0*" PRIx64, i ? "," : "", KEY_DIGITS, marks->items[i]);
}
