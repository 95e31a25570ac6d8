#include "ui/screens/table_names.h"

#include "core/base/text.h"
#include "ui/outline.h"

#include <ctype.h>
#include <string.h>

enum { VALUES_COMPARED = 200, WORTH_CUTTING = 5, SAME_TEMPLATE = 16 };

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static size_t shared_start(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    return same;
}

static size_t shared_end(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), same = 0;
    while (same < a_length && same < b_length && a[a_length - 1 - same] == b[b_length - 1 - same])
        same++;
    return same;
}

// Narrows *head and *tail to the bytes that the label shares with the values that start like it.
static void find_shared_ends(const Axis *axis, const char *label, size_t *head, size_t *tail) {
    for (size_t i = 0; axis && i < axis->value_count && i < VALUES_COMPARED; i++) {
        size_t start = shared_start(label, axis->values[i]->label),
               end = shared_end(label, axis->values[i]->label);
        if (start >= SAME_TEMPLATE) {
            *head = start < *head ? start : *head;
            *tail = end < *tail ? end : *tail;
        }
    }
}

// Instances of one template can differ anywhere, so what all of them share is what gives way.
static void add_distinct_part(const Row *row, size_t axis, Buf *out) {
    const char *label = row_value(row, axis)->label;
    size_t length = strlen(label), head = length, tail = length;
    for (Side side = 0; side < SIDE_COUNT; side++)
        find_shared_ends(row->group->axes[axis].axes[side], label, &head, &tail);
    while (head && is_word_byte(label[head - 1]))
        head--;
    while (tail && is_word_byte(label[length - tail]))
        tail--;
    if (head + tail >= length)
        head = tail = 0;
    head = head < WORTH_CUTTING ? 0 : head;
    tail = tail < WORTH_CUTTING ? 0 : tail;
    buf_printf(out, "%s%.*s%s", head ? "…" : "", (int)(length - head - tail), label + head,
               tail ? "…" : "");
}

static void add_value(const Row *row, size_t axis, bool is_cramped, Buf *out) {
    if (is_cramped)
        add_distinct_part(row, axis, out);
    else
        buf_add(out, row_value(row, axis)->label);
}

void table_axis_values(const Row *row, int skipped, bool is_cramped, Buf *out) {
    for (size_t i = (size_t)skipped; i < row->group->axis_count; i++) {
        if (row_value(row, i) && !row->group->axes[i].is_descriptive) {
            buf_separate(out, " ");
            add_value(row, i, is_cramped, out);
        }
    }
}

static void add_device_ids(const Group *group, Buf *out) {
    int ref = group_device_id(group, REF), cmp = group_device_id(group, CMP);
    if (ref != NO_DEVICE && cmp != NO_DEVICE && ref != cmp)
        buf_printf(out, "%d→%d", ref, cmp);
    else if (max_int(ref, cmp) != NO_DEVICE)
        buf_printf(out, "%d", max_int(ref, cmp));
}

void table_name(const TablePlan *plan, const Selection *selection, const Part *part, const Row *row,
                Buf *out) {
    bool is_cramped = part->width && part->width < part->least;
    buf_truncate(out, 0);
    if (part->kind == PART_BENCHMARK)
        benchmark_label(selection, row->group, part->width ? part->width : INT_MAX, out);
    else if (part->kind == PART_DEVICES)
        add_device_ids(row->group, out);
    else if (part->kind == PART_AXES && part->width >= part->most)
        row_describe(row, out);
    else if (part->kind == PART_AXES)
        table_axis_values(row, plan->sideways, is_cramped, out);
    else if (row_value(row, part->index))
        add_value(row, part->index, is_cramped, out);
}
