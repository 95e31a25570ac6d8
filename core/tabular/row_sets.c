#include "core/tabular/row_sets.h"

#include "core/base/numbering.h"
#include "core/base/text.h"
#include "core/read/local_number.h"
#include "core/stats/distribution.h"
#include "core/tabular/key.h"

static size_t row_count(const RowSets *sets, size_t table) {
    return sets->tables[table]->lines.count;
}

RowSets row_sets_new(const Cells *const *tables, size_t count, const size_t *value) {
    RowSets sets = {tables,
                    count,
                    value,
                    mem_zeroed(count, sizeof(uint64_t *)),
                    mem_zeroed(count, sizeof(uint64_t *)),
                    mem_zeroed(count, sizeof(uint32_t *))};
    for (size_t table = 0; table < count; table++) {
        sets.own[table] = mem_zeroed(row_count(&sets, table), sizeof(uint64_t));
        sets.shared[table] = mem_zeroed(row_count(&sets, table), sizeof(uint64_t));
    }
    return sets;
}

static void mix_column(const Cells *cells, size_t index, bool is_text, uint64_t *hashes) {
    const CellColumn *column = &cells->columns.items[index];
    uint64_t *by_code = mem_to_fill(column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++)
        by_code[code] = key_cell_hash(column->texts.items[code], cells->mark, is_text);
    for (size_t row = 0; row < cells->lines.count; row++)
        hashes[row] = hash_number(hashes[row], by_code[column->codes.items[row]]);
    free(by_code);
}

void row_sets_add_key(RowSets *sets, const size_t *column, bool is_text, bool is_shared) {
    for (size_t table = 0; table < sets->count; table++) {
        if (column[table] == SIZE_MAX)
            continue;
        mix_column(sets->tables[table], column[table], is_text, sets->own[table]);
        if (is_shared)
            mix_column(sets->tables[table], column[table], is_text, sets->shared[table]);
        free(sets->firsts[table]);
        sets->firsts[table] = NULL;
    }
}

void row_sets_release(RowSets *sets) {
    for (size_t table = 0; table < sets->count; table++) {
        free(sets->own[table]);
        free(sets->shared[table]);
        free(sets->firsts[table]);
    }
    free((void *)sets->own);
    free((void *)sets->shared);
    free((void *)sets->firsts);
}

static const uint32_t *firsts_in(RowSets *sets, size_t table) {
    if (!sets->firsts[table])
        sets->firsts[table] = first_occurrences(sets->own[table], row_count(sets, table));
    return sets->firsts[table];
}

bool row_sets_have_repeats(RowSets *sets) {
    for (size_t table = 0; table < sets->count; table++) {
        const uint32_t *firsts = firsts_in(sets, table);
        for (size_t row = 0; row < row_count(sets, table); row++)
            if (firsts[row] != row)
                return true;
    }
    return false;
}

// NAN if there is none.
static double number_in(const RowSets *sets, const size_t *column, size_t table, size_t row) {
    const Cells *cells = sets->tables[table];
    Quantity number;
    return column[table] != SIZE_MAX &&
                   quantity_read(column_text(&cells->columns.items[column[table]], row),
                                 cells->mark, &NO_UNIT, &number)
               ? number.value
               : NAN;
}

static bool has_cell(const RowSets *sets, const size_t *column, size_t table, size_t row) {
    return !local_number_is_absent(
        column_text(&sets->tables[table]->columns.items[column[table]], row));
}

static const double CLOSE = 0.25;

// As a share of the smaller.
static double gap(double a, double b) {
    return a == b ? 0 : fabs(a - b) / lesser(fabs(a), fabs(b));
}

typedef VEC(double) Gaps;

// Each row is held against the one before it, so that a slow first run counts only once.
static void count_repeats(RowSets *sets, const size_t *column, size_t table,
                          ColumnEvidence *evidence, Gaps *gaps) {
    const CellColumn *own = &sets->tables[table]->columns.items[column[table]];
    const uint32_t *firsts = firsts_in(sets, table);
    uint32_t *lasts = mem_to_fill(row_count(sets, table), sizeof *lasts);
    for (uint32_t row = 0; row < row_count(sets, table); row++) {
        uint32_t last = firsts[row] == row ? row : lasts[firsts[row]];
        lasts[firsts[row]] = row;
        if (last == row || text_equal(column_text(own, row), column_text(own, last)))
            continue;
        evidence->repeats++;
        evidence->close_repeats +=
            gap(number_in(sets, column, table, row), number_in(sets, column, table, last)) <= CLOSE;
        double change = gap(number_in(sets, sets->value, table, row),
                            number_in(sets, sets->value, table, last));
        if (isnan(change))
            continue;
        vec_push(gaps, change);
        evidence->widest_gap = greater(evidence->widest_gap, change);
    }
    free(lasts);
}

// Of the first `refs` rows, those that a later one equals by the keys, but none by the column too.
static size_t count_lost(const uint32_t *by_keys, const uint32_t *by_all, size_t refs,
                         size_t count) {
    struct {
        bool by_keys, by_all;
    } *recurs = mem_zeroed(count, sizeof *recurs);
    size_t lost = 0;
    for (size_t i = refs; i < count; i++)
        recurs[by_keys[i]].by_keys = recurs[by_all[i]].by_all = true;
    for (size_t i = 0; i < refs; i++)
        lost += recurs[by_keys[i]].by_keys && !recurs[by_all[i]].by_all;
    free(recurs);
    return lost;
}

// REF's rows come first in one list, so a row of CMP has a partner if its first occurrence is
// REF's.
static ColumnEvidence count_pairs(const RowSets *sets, const size_t *column, bool is_text,
                                  size_t ref) {
    ColumnEvidence evidence = {0};
    size_t cmp = sets->count - 1, refs = row_count(sets, ref), count = refs + row_count(sets, cmp);
    if (column[ref] == SIZE_MAX || column[cmp] == SIZE_MAX)
        return evidence;
    uint64_t *hashes = mem_to_fill(count, sizeof *hashes);
    memcpy(hashes, sets->shared[ref], refs * sizeof *hashes);
    memcpy(hashes + refs, sets->shared[cmp], (count - refs) * sizeof *hashes);
    uint32_t *by_keys = first_occurrences(hashes, count);
    mix_column(sets->tables[ref], column[ref], is_text, hashes);
    mix_column(sets->tables[cmp], column[cmp], is_text, hashes + refs);
    uint32_t *by_all = first_occurrences(hashes, count);
    bool *is_used = mem_zeroed(count, sizeof *is_used); // by the first row with those keys
    for (size_t i = 0; i < count; i++)
        is_used[by_keys[i]] |=
            i < refs ? has_cell(sets, column, ref, i) : has_cell(sets, column, cmp, i - refs);
    for (size_t i = refs; i < count; i++) {
        evidence.unused += by_all[i] < refs && !is_used[by_keys[i]];
        evidence.paired += by_keys[i] < refs;
        evidence.recurring += by_all[i] < refs;
        if (by_keys[i] < refs && by_all[i] >= refs)
            evidence.close_pairs += gap(number_in(sets, column, ref, by_keys[i]),
                                        number_in(sets, column, cmp, i - refs)) <= CLOSE;
    }
    evidence.lost = count_lost(by_keys, by_all, refs, count);
    free(is_used);
    free(by_all);
    free(by_keys);
    free(hashes);
    return evidence;
}

Balance row_sets_balance(const RowSets *sets, const size_t *column, bool may_have_default) {
    if (column[0] == SIZE_MAX ||
        sets->tables[0]->columns.items[column[0]].texts.count < (may_have_default ? 2U : 3U))
        return (Balance){0};
    const CellColumn *own = &sets->tables[0]->columns.items[column[0]];
    size_t *counts = mem_zeroed(own->texts.count, sizeof *counts);
    for (size_t row = 0; row < own->codes.count; row++)
        counts[own->codes.items[row]]++;
    bool is_lone = own->texts.count == 2;
    Balance balance = {SIZE_MAX, 0};
    for (size_t code = is_lone ? 0 : 1; code < own->texts.count; code++) {
        balance.least = counts[code] < balance.least ? counts[code] : balance.least;
        balance.most = counts[code] > balance.most ? counts[code] : balance.most;
    }
    free(counts);
    return is_lone && !balance.least ? (Balance){0} : balance;
}

// The oldest run of a history may have little in common with its latest.
ColumnEvidence row_sets_weigh(RowSets *sets, const size_t *column, bool is_text) {
    ColumnEvidence evidence = count_pairs(sets, column, is_text, 0);
    ColumnEvidence recent =
        sets->count > 2 ? count_pairs(sets, column, is_text, sets->count - 2) : evidence;
    Gaps gaps = {0};
    evidence = recent.paired > evidence.paired ? recent : evidence;
    for (size_t table = 0; table < sets->count; table++)
        if (column[table] != SIZE_MAX)
            count_repeats(sets, column, table, &evidence, &gaps);
    evidence.median_gap = gaps.count ? median_of(gaps.items, gaps.count) : 0;
    vec_release(&gaps);
    return evidence;
}
