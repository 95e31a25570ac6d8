#include "core/view/sort.h"

#include "core/base/sort_keyed.h"
#include "core/base/text.h"

#include <math.h>
#include <string.h>

// How far a row's own samples scatter, relative to its centre.
static double spread(const Row *row) {
    double widest = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Estimate estimate = row->verdict.sides[side];
        Interval bounds = estimate.interval;
        widest = fmax(widest, fmax(estimate.noise, (bounds.high - bounds.low) / bounds.center));
    }
    return fmax(widest,
                row->evidence.tick / row_inverted(row, row->verdict.sides[REF].interval).center);
}

static void by_triage(Pick *pick) {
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
        pick->size = fabs(row->verdict.diff) / fmax(spread(row), 1e-9);
}

static void by_diff(Pick *pick) {
    pick->size = pick->row->verdict.diff;
}

static void by_absdiff(Pick *pick) {
    pick->size = fabs(pick->row->verdict.diff);
}

static void by_time(Pick *pick) {
    const Estimate *sides = pick->row->verdict.sides;
    pick->size = sides[isnan(sides[CMP].interval.center) ? REF : CMP].interval.center;
}

static void by_noise(Pick *pick) {
    pick->size = fmax(pick->row->verdict.sides[REF].noise, pick->row->verdict.sides[CMP].noise);
}

static void by_input(Pick *pick) {
    pick->size = -(double)pick->order;
}

static const struct {
    const char *name;
    void (*measure)(Pick *pick); // NULL for the one order that no number gives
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

Pick pick_of(const Row *row, size_t section, size_t place, SortKey key) {
    Pick pick = {row, (uint32_t)section,
                 .order = (uint32_t)place | (row->states[CMP] ? 0 : 1U << 31)};
    if (keys[key].measure)
        keys[key].measure(&pick);
    return pick;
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

static void rank_by_name(Pick *picks, size_t count) {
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
    uint64_t bits;
    size += 0.0; // no negative zero
    memcpy(&bits, &size, sizeof bits);
    return isnan(size) ? UINT64_MAX : bits >> 63 ? bits : ~bits ^ 1ULL << 63;
}

// One field at a time, the least significant first, since each pass keeps the order of ties.
void picks_sort(Pick *picks, size_t count) {
    Keyed *keyed = mem_resize(NULL, count + 1, sizeof *keyed);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (Keyed){picks[i].order, (uint32_t)i};
    sort_keyed(keyed, count);
    for (size_t i = 0; i < count; i++)
        keyed[i].key = size_key(picks[keyed[i].index].size);
    sort_keyed(keyed, count);
    for (size_t i = 0; i < count; i++)
        keyed[i].key = (uint64_t)((int64_t)picks[keyed[i].index].rank - INT32_MIN);
    sort_keyed(keyed, count);
    Pick *sorted = mem_resize(NULL, count + 1, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = picks[keyed[i].index];
    for (size_t i = 0; i < count; i++)
        picks[i] = sorted[i];
    free(sorted);
    free(keyed);
}

void picks_sort_by_key(Pick *picks, size_t count, SortKey key, bool reverse) {
    if (!keys[key].measure)
        rank_by_name(picks, count);
    for (size_t i = 0; reverse && i < count; i++) {
        picks[i].rank = -picks[i].rank;
        picks[i].size = -picks[i].size;
    }
    picks_sort(picks, count);
}
