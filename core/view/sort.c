#include "core/view/sort.h"
#include "core/base/memory.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Sorts by whole numbers, in time that grows only with the count. Ties keep their order.

typedef struct {
    uint32_t key;
    uint32_t index; // of whatever has the key
} Keyed;

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, int shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (uint32_t digit = 1, total = 0; digit < DIGITS; digit++)
        starts[digit] = total += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

// Passes over just the bits that vary.
static void sort_keyed(Keyed *items, size_t count) {
    uint32_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
        is_sorted &= items[i - 1].key <= items[i].key;
    }
    if (is_sorted)
        return;
    Keyed *spare = mem_resize(NULL, count, sizeof *spare), *from = items, *to = spare;
    while (varying) {
        int shift = __builtin_ctz(varying);
        sort_by_digit(from, to, count, shift);
        varying &= ~((uint32_t)(DIGITS - 1) << shift);
        Keyed *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}

// How far a row's own samples scatter, relative to its centre.
static double spread(const Row *row) {
    const Estimate *sides = row->verdict.sides;
    double tick = row_tick(row), widest = 0;
    if (tick > 0)
        widest = greater(tick / row_inverted(row, sides[REF].interval).center, 0);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Interval *bounds = &sides[side].interval;
        widest = greater(sides[side].noise, widest);
        widest = greater((bounds->high - bounds->low) / bounds->center, widest);
    }
    return widest;
}

static void by_triage(VisibleRow *pick) {
    const Row *row = pick->row;
    Status status = row->verdict.status;
    bool newly_skipped = status == STATUS_UNKNOWN && row->states[CMP]->skip_reason;
    pick->rank = status == STATUS_SLOW   ? 0
                 : newly_skipped         ? 1
                 : status == STATUS_FAST ? 2
                 : status == STATUS_AMBG ? 3
                                         : 4;
    if (status_is_change(status)) // only a count that came from zero, or went to it, has no %Diff
        pick->size = isnan(row->verdict.diff) ? INFINITY : fabs(row->verdict.diff);
    else if (status == STATUS_AMBG)
        pick->size = fabs(row->verdict.diff) / greater(spread(row), 1e-9);
}

static void by_diff(VisibleRow *pick) {
    pick->size = pick->row->verdict.diff;
}

static void by_absdiff(VisibleRow *pick) {
    pick->size = fabs(pick->row->verdict.diff);
}

static void by_time(VisibleRow *pick) {
    const Estimate *sides = pick->row->verdict.sides;
    pick->size = sides[isnan(sides[CMP].interval.center) ? REF : CMP].interval.center;
}

static void by_noise(VisibleRow *pick) {
    pick->size = fmax(pick->row->verdict.sides[REF].noise, pick->row->verdict.sides[CMP].noise);
}

static void by_input(VisibleRow *pick) {
    pick->size = -(double)pick->order;
}

static const struct {
    const char *name;
    void (*measure)(VisibleRow *pick); // NULL for the one order that no number gives
} keys[SORT_COUNT] = {
    {"triage", by_triage}, {"diff", by_diff}, {"absdiff", by_absdiff}, {"time", by_time},
    {"noise", by_noise},   {"name", NULL},    {"input", by_input},
};

const char *sort_name(SortKey key) {
    return keys[key].name;
}

bool sort_find(const char *name, SortKey *key, Error *error) {
    for (SortKey i = 0; i < SORT_COUNT; i++) {
        if (text_equal(name, keys[i].name)) {
            *key = i;
            return true;
        }
    }
    return fail(error,
                "unknown sort key '%s'; use triage, diff, absdiff, time, noise, name or input",
                name);
}

void visible_row_init(VisibleRow *pick, const Row *row, size_t section, size_t place, SortKey key) {
    *pick = (VisibleRow){row, (uint32_t)section,
                         .order = (uint32_t)place | (row->states[CMP] ? 0 : 1U << 31)};
    if (keys[key].measure)
        keys[key].measure(pick);
}

typedef struct {
    const Group *group;
    size_t start, end; // of its picks
} Stretch;

static int by_name(const void *a, const void *b) {
    const Group *left = ((const Stretch *)a)->group, *right = ((const Stretch *)b)->group;
    int order = strcmp(left->file, right->file);
    return order ? order : strcmp(left->name, right->name);
}

static void rank_by_name(VisibleRow *picks, size_t count) {
    VEC(Stretch) stretches = {0};
    for (size_t i = 0; i < count; i++) {
        if (!i || picks[i].section != picks[i - 1].section)
            vec_push(&stretches, (Stretch){picks[i].row->group, i, i});
        vec_last(&stretches)->end++;
    }
    vec_sort(&stretches, by_name);
    int rank = 0;
    for (size_t s = 0; s < stretches.count; s++) {
        rank += s && by_name(&stretches.items[s - 1], &stretches.items[s]);
        for (size_t i = stretches.items[s].start; i < stretches.items[s].end; i++)
            picks[i].rank = rank;
    }
    vec_release(&stretches);
}

// As numbers without a sign, the larger size first and NAN last.
static uint64_t size_key(double size) {
    uint64_t bits = bits_of(size + 0.0); // no negative zero
    return isnan(size) ? UINT64_MAX : bits >> 63 ? bits : ~bits ^ 1ULL << 63;
}

static int by_size_then_order(const void *a, const void *b) {
    const VisibleRow *left = a, *right = b;
    uint64_t left_key = size_key(left->size), right_key = size_key(right->size);
    if (left_key != right_key)
        return left_key < right_key ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

// Each key has the rank, and as many of the size's leading bits as then fit.
static void set_rough_keys(const VisibleRow *picks, Keyed *keyed, size_t count) {
    int least = INT_MAX, most = INT_MIN, rank_bits = 0;
    for (size_t i = 0; i < count; i++) {
        least = min_int(least, picks[i].rank);
        most = max_int(most, picks[i].rank);
    }
    while (count && (most - least) >> rank_bits)
        rank_bits++;
    for (size_t i = 0; i < count; i++) {
        const VisibleRow *pick = &picks[keyed[i].index];
        uint64_t both = (uint64_t)(pick->rank - least) << 32 | size_key(pick->size) >> 32;
        keyed[i].key = (uint32_t)(both >> rank_bits);
    }
}

// Picks of one rough key are few, or else equal in size and so in order already.
static void sort_ties(VisibleRow *picks, const Keyed *keyed, size_t count) {
    for (size_t start = 0, end; start < count; start = end) {
        bool is_sorted = true;
        for (end = start + 1; end < count && keyed[end].key == keyed[start].key; end++)
            is_sorted &= by_size_then_order(&picks[end - 1], &picks[end]) <= 0;
        if (!is_sorted)
            qsort(picks + start, end - start, sizeof *picks, by_size_then_order);
    }
}

void visible_rows_sort(VisibleRow *picks, size_t count) {
    Keyed *keyed = mem_resize(NULL, count, sizeof *keyed);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (Keyed){picks[i].order, (uint32_t)i};
    sort_keyed(keyed, count);
    set_rough_keys(picks, keyed, count);
    sort_keyed(keyed, count);

    VisibleRow *unsorted = mem_to_fill(count, sizeof *unsorted);
    for (size_t i = 0; i < count; i++)
        unsorted[i] = picks[i];
    for (size_t i = 0; i < count; i++)
        picks[i] = unsorted[keyed[i].index];
    sort_ties(picks, keyed, count);
    free(unsorted);
    free(keyed);
}

void visible_rows_sort_by_key(VisibleRow *picks, size_t count, SortKey key, bool reverse) {
    if (!keys[key].measure)
        rank_by_name(picks, count);
    for (size_t i = 0; reverse && i < count; i++) {
        picks[i].rank = -picks[i].rank;
        picks[i].size = -picks[i].size;
    }
    visible_rows_sort(picks, count);
}
