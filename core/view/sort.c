#include "core/view/sort.h"

#include "core/base/text.h"
#include "core/judge/judgement.h"
#include "core/judge/rule.h"
#include "core/judge/standing.h"
#include "core/judge/timeline.h"

#include <ctype.h>
#include <limits.h>

typedef struct {
    uint32_t key;
    uint32_t index; // of the entry that has this key
} Keyed;

enum { DIGIT_BITS = 11, RADIX = 1 << DIGIT_BITS };

static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, int shift) {
    uint32_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % RADIX + 1]++;
    for (uint32_t digit = 1, total = 0; digit < RADIX; digit++)
        starts[digit] = total += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % RADIX]++] = from[i];
}

// A stable LSD radix sort, which skips the bits that are the same in all keys.
static void radix_sort(Keyed *items, size_t count) {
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
        varying &= ~((uint32_t)(RADIX - 1) << shift);
        Keyed *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}

// The widest of a row's noise, interval width and timer tick, each relative to its centre.
static double spread(const Row *row) {
    const Estimate *sides = row->verdict.sides;
    double tick = row_tick(row), widest = 0;
    if (tick > 0)
        widest = greater(tick / row_as_judged(row, sides[REF].interval).center, 0);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Interval *bounds = &sides[side].interval;
        widest = greater(sides[side].noise, widest);
        widest = greater((bounds->high - bounds->low) / bounds->center, widest);
    }
    return widest;
}

enum {
    RANK_SLOW,
    RANK_LOOKS_WORSE,
    RANK_SKIPPED,
    RANK_ACCEPTED,
    RANK_FAST,
    RANK_WORSE_OVERALL,
    RANK_BETTER_OVERALL,
    RANK_AMBG,
    RANK_REST
};

static void set_rank(VisibleRow *entry, int rank, double size) {
    entry->rank = rank;
    entry->size = size;
}

// In a history, the rows whose level changed come between the latest run's changes and the rest.
static bool by_overall(VisibleRow *entry) {
    static const double LEAST = 0.01;
    const Row *row = entry->row;
    double overall = row->timeline ? timeline_overall(row->timeline) : 0;
    if (!(fabs(overall) >= LEAST))
        return false;
    bool is_worse = overall * row_shown_sign(row) > 0;
    set_rank(entry, is_worse ? RANK_WORSE_OVERALL : RANK_BETTER_OVERALL, fabs(overall));
    return true;
}

static bool is_newly_skipped(const Row *row) {
    return row->verdict.status == STATUS_UNKNOWN && row->states[CMP]->skip_reason;
}

// The default order: regressions, rows that look worse by any metric, states that CMP newly skips,
// accepted rows, improvements, AMBG rows, the rest.
static void by_triage(VisibleRow *entry) {
    const Row *row = entry->row;
    Status status = row->verdict.status;
    // Only a count that came from zero, or went to it, changed and has no %Diff.
    double size = isnan(row->verdict.diff) ? INFINITY : fabs(row->verdict.diff);
    if (row->judgement.accepted)
        set_rank(entry,
                 row->next_metric && row_looks_worse(row->next_metric) ? RANK_LOOKS_WORSE
                                                                       : RANK_ACCEPTED,
                 size);
    else if (status == STATUS_SLOW)
        set_rank(entry, RANK_SLOW, size);
    else if (row->verdict.rule == &rule_interval && row_looks_worse(row))
        set_rank(entry, RANK_LOOKS_WORSE, size);
    else if (is_newly_skipped(row))
        set_rank(entry, RANK_SKIPPED, 0);
    else if (status == STATUS_FAST)
        set_rank(entry, RANK_FAST, size);
    else if (by_overall(entry))
        return;
    else if (status == STATUS_AMBG)
        set_rank(entry, RANK_AMBG, fabs(row->verdict.diff) / greater(spread(row), 1e-9));
    else
        entry->rank = RANK_REST;
}

// Sets the entry's rank and size. The order by name needs all the entries; see rank_by_name.
static void measure(VisibleRow *entry, SortKey key) {
    const Estimate *sides = entry->row->verdict.sides;
    if (key == SORT_TRIAGE)
        by_triage(entry);
    else if (key == SORT_DIFF)
        entry->size = row_main_change(entry->row);
    else if (key == SORT_ABSDIFF)
        entry->size = fabs(row_main_change(entry->row));
    else if (key == SORT_TIME)
        entry->size = sides[isnan(sides[CMP].interval.center) ? REF : CMP].interval.center;
    else if (key == SORT_NOISE)
        entry->size = fmax(sides[REF].noise, sides[CMP].noise);
    else if (key == SORT_INPUT)
        entry->size = -(double)entry->order;
}

const char *sort_name(SortKey key) {
    static const char *const names[SORT_COUNT] = {"triage", "diff", "absdiff", "time",
                                                  "noise",  "name", "input"};
    return names[key];
}

bool sort_find(const char *name, SortKey *key, Error *error) {
    for (SortKey i = 0; i < SORT_COUNT; i++) {
        if (text_is_keyword(name, sort_name(i))) {
            *key = i;
            return true;
        }
    }
    return fail(error,
                "unknown sort key '%s'; use triage, diff, absdiff, time, noise, name or input",
                name);
}

// The top bit of `order` puts the rows that only REF has after the others.
void visible_row_init(VisibleRow *entry, const Row *row, size_t section, size_t place,
                      SortKey key) {
    *entry = (VisibleRow){row, (uint32_t)section,
                          .order = (uint32_t)place | (row->states[CMP] ? 0 : 1U << 31)};
    measure(entry, key);
    for (size_t i = 0; row->standing && key != SORT_INPUT && i < row_pair_count(row); i++) {
        pairs_prefetch(row, i);
        VisibleRow other = {row_pair(row, i), .order = entry->order};
        measure(&other, key);
        entry->size = fmax(entry->size, other.size); // a state sorts by its largest
    }
}

typedef struct {
    const Group *group;
    size_t start, end; // the range of its entries
} SectionSpan;

static int by_name(const void *a, const void *b) {
    const Group *left = ((const SectionSpan *)a)->group, *right = ((const SectionSpan *)b)->group;
    int order = text_compare_naturally(left->file, right->file, NULL);
    return order ? order : text_compare_naturally(left->name, right->name, NULL);
}

static void rank_by_name(VisibleRow *entries, size_t count) {
    VEC(SectionSpan) spans = {0};
    for (size_t i = 0; i < count; i++) {
        if (!i || entries[i].section != entries[i - 1].section)
            vec_push(&spans, (SectionSpan){entries[i].row->group, i, i});
        vec_last(&spans)->end++;
    }
    vec_sort(&spans, by_name);
    int rank = 0;
    for (size_t s = 0; s < spans.count; s++) {
        rank += s && by_name(&spans.items[s - 1], &spans.items[s]);
        for (size_t i = spans.items[s].start; i < spans.items[s].end; i++)
            entries[i].rank = rank;
    }
    vec_release(&spans);
}

// Maps a size to an unsigned integer whose ascending order has larger sizes first and NAN last.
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

// Packs the rank, and as many leading bits of the size as still fit, into each 32-bit key.
static void set_prefix_keys(const VisibleRow *entries, Keyed *keyed, size_t count) {
    int least = INT_MAX, most = INT_MIN, rank_bits = 0;
    for (size_t i = 0; i < count; i++) {
        least = min_int(least, entries[i].rank);
        most = max_int(most, entries[i].rank);
    }
    while (count && (most - least) >> rank_bits)
        rank_bits++;
    for (size_t i = 0; i < count; i++) {
        const VisibleRow *entry = &entries[keyed[i].index];
        uint64_t both = (uint64_t)(entry->rank - least) << 32 | size_key(entry->size) >> 32;
        keyed[i].key = (uint32_t)(both >> rank_bits);
    }
}

// Finishes the sort within each run of equal 32-bit keys. A run is either short, or of equal sizes
// and so already sorted.
static void sort_ties(VisibleRow *entries, const Keyed *keyed, size_t count) {
    for (size_t start = 0, end; start < count; start = end) {
        bool is_sorted = true;
        for (end = start + 1; end < count && keyed[end].key == keyed[start].key; end++)
            is_sorted &= by_size_then_order(&entries[end - 1], &entries[end]) <= 0;
        if (!is_sorted)
            qsort(entries + start, end - start, sizeof *entries, by_size_then_order);
    }
}

// Radix sorts by input order and then by a prefix of the key, which is faster than qsort.
void visible_rows_sort(VisibleRow *entries, size_t count) {
    Keyed *keyed = mem_resize(NULL, count, sizeof *keyed);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (Keyed){entries[i].order, (uint32_t)i};
    radix_sort(keyed, count);
    set_prefix_keys(entries, keyed, count);
    radix_sort(keyed, count);

    VisibleRow *unsorted = mem_to_fill(count, sizeof *unsorted);
    for (size_t i = 0; i < count; i++)
        unsorted[i] = entries[i];
    for (size_t i = 0; i < count; i++)
        entries[i] = unsorted[keyed[i].index];
    sort_ties(entries, keyed, count);
    free(unsorted);
    free(keyed);
}

void visible_rows_sort_by_key(VisibleRow *entries, size_t count, SortKey key, bool reverse) {
    if (key == SORT_NAME)
        rank_by_name(entries, count);
    for (size_t i = 0; reverse && i < count; i++) {
        entries[i].rank = -entries[i].rank;
        entries[i].size = -entries[i].size;
    }
    visible_rows_sort(entries, count);
}

typedef struct {
    const char *text;
    size_t index;
    long double number; // NAN unless the whole text is one
    size_t pattern;     // 0 for a number; else the same for texts that differ only in their numbers
} ValueEntry;

// Numbers the patterns from 1, in the order in which they first appear.
static size_t pattern_of(const char *text, Map *known) {
    Buf pattern = {0};
    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            buf_add_char(&pattern, *text);
        else if (!isdigit((unsigned char)text[1]))
            buf_add_char(&pattern, '0');
    size_t *number = map_object(known, buf_text(&pattern), sizeof *number);
    *number = *number ? *number : known->count;
    buf_release(&pattern);
    return *number;
}

static int by_value(const void *a, const void *b) {
    const ValueEntry *left = a, *right = b;
    if (left->pattern != right->pattern)
        return left->pattern < right->pattern ? -1 : 1;
    int order = 0;
    if (!left->pattern)
        order = (left->number > right->number) - (left->number < right->number);
    else if (left->text)
        order = text_compare_naturally(left->text, right->text, NULL);
    return order ? order : (left->index > right->index) - (left->index < right->index);
}

size_t *value_ranks(const char *const *texts, size_t count) {
    VEC(ValueEntry) entries = {0};
    Map known = {0};
    size_t *ranks = mem_zeroed(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        ValueEntry entry = {texts[i], i, texts[i] ? axis_number(texts[i]) : NAN, 0};
        if (isnan(entry.number))
            entry.pattern = texts[i] ? pattern_of(texts[i], &known) : SIZE_MAX;
        vec_push(&entries, entry);
    }
    vec_sort(&entries, by_value);
    for (size_t rank = 0; rank < count; rank++)
        ranks[entries.items[rank].index] = rank;
    map_release(&known);
    vec_release(&entries);
    return ranks;
}
