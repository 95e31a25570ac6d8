#include "core/tabular/row_sets.h"

#include "core/base/text.h"

uint32_t *first_occurrences(const uint64_t *hashes, size_t count) {
    size_t capacity = 2;
    while (capacity < 2 * count)
        capacity *= 2;
    uint32_t *slots = mem_zeroed(capacity, sizeof *slots); // an index plus 1
    uint32_t *firsts = mem_to_fill(count, sizeof *firsts);
    for (size_t i = 0; i < count; i++) {
        size_t at = hashes[i] & (capacity - 1);
        while (slots[at] && hashes[slots[at] - 1] != hashes[i])
            at = (at + 1) & (capacity - 1);
        slots[at] = slots[at] ? slots[at] : (uint32_t)i + 1;
        firsts[i] = slots[at] - 1;
    }
    free(slots);
    return firsts;
}

RowSets row_sets_new(const Cells *cells) {
    return (RowSets){cells, mem_zeroed(cells->lines.count, sizeof(uint64_t)),
                     mem_zeroed(cells->lines.count, sizeof(uint64_t))};
}

static void mix_column(const Cells *cells, size_t index, uint64_t *hashes) {
    const CellColumn *column = &cells->columns.items[index];
    for (size_t row = 0; row < cells->lines.count; row++)
        hashes[row] = hash_text(hashes[row], column_text(column, row));
}

void row_sets_add_key(RowSets *sets, size_t column, bool is_shared) {
    mix_column(sets->cells, column, sets->own);
    if (is_shared)
        mix_column(sets->cells, column, sets->shared);
}

void row_sets_release(RowSets *sets) {
    free(sets->own);
    free(sets->shared);
}

static double number_in(const Cells *cells, size_t column, size_t row) {
    Quantity number;
    return quantity_read(column_text(&cells->columns.items[column], row), cells->mark, &NO_UNIT,
                         &number)
               ? number.value
               : NAN;
}

static bool are_close(double a, double b) {
    return fabs(a - b) <= 0.25 * lesser(fabs(a), fabs(b));
}

static void count_repeats(const RowSets *sets, size_t column, ColumnEvidence *evidence) {
    const CellColumn *own = &sets->cells->columns.items[column];
    uint32_t *firsts = first_occurrences(sets->own, sets->cells->lines.count);
    for (size_t row = 0; row < sets->cells->lines.count; row++) {
        if (firsts[row] == row || text_equal(column_text(own, row), column_text(own, firsts[row])))
            continue;
        evidence->repeats++;
        evidence->close_repeats += are_close(number_in(sets->cells, column, row),
                                             number_in(sets->cells, column, firsts[row]));
    }
    free(firsts);
}

// REF's rows come first in one list, so a row of CMP has a partner if its first occurrence is
// REF's.
static void count_pairs(const RowSets sides[SIDE_COUNT], const size_t columns[SIDE_COUNT],
                        ColumnEvidence *evidence) {
    size_t refs = sides[REF].cells->lines.count, count = refs + sides[CMP].cells->lines.count;
    uint64_t *hashes = mem_to_fill(count, sizeof *hashes);
    memcpy(hashes, sides[REF].shared, refs * sizeof *hashes);
    memcpy(hashes + refs, sides[CMP].shared, (count - refs) * sizeof *hashes);
    uint32_t *by_keys = first_occurrences(hashes, count);
    for (Side side = 0; side < SIDE_COUNT; side++)
        mix_column(sides[side].cells, columns[side], hashes + (side == CMP ? refs : 0));
    uint32_t *by_all = first_occurrences(hashes, count);
    for (size_t i = refs; i < count; i++) {
        evidence->paired += by_keys[i] < refs;
        evidence->recurring += by_all[i] < refs;
        if (by_keys[i] < refs && by_all[i] >= refs)
            evidence->close_pairs +=
                are_close(number_in(sides[REF].cells, columns[REF], by_keys[i]),
                          number_in(sides[CMP].cells, columns[CMP], i - refs));
    }
    free(by_all);
    free(by_keys);
    free(hashes);
}

ColumnEvidence row_sets_weigh(const RowSets sides[SIDE_COUNT], const size_t columns[SIDE_COUNT]) {
    ColumnEvidence evidence = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (columns[side] != SIZE_MAX)
            count_repeats(&sides[side], columns[side], &evidence);
    if (columns[REF] != SIZE_MAX && columns[CMP] != SIZE_MAX)
        count_pairs(sides, columns, &evidence);
    return evidence;
}
