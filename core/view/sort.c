#include "core/view/sort.h"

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

static int compare_names(const void *a, const void *b) {
    const Group *left = ((const Pick *)a)->row->group, *right = ((const Pick *)b)->row->group;
    int order = left == right ? 0 : strcmp(left->file, right->file);
    return order || left == right ? order : strcmp(left->name, right->name);
}

static void rank_by_name(Pick *picks, size_t count) {
    qsort(picks, count, sizeof *picks, compare_names);
    for (size_t i = 1; i < count; i++)
        picks[i].rank = picks[i - 1].rank + (compare_names(&picks[i - 1], &picks[i]) != 0);
}

int pick_compare(const void *a, const void *b) {
    const Pick *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    if (!isnan(left->size) != !isnan(right->size))
        return isnan(left->size) ? 1 : -1;
    if (islessgreater(left->size, right->size))
        return left->size > right->size ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

void sort_picks(Pick *picks, size_t count, SortKey key, bool reverse) {
    if (!count)
        return;
    for (size_t i = 0; i < count; i++) {
        Pick *pick = &picks[i];
        pick->order = (uint32_t)(pick->row->states[CMP] ? i : count + i);
        pick->rank = 0;
        pick->size = 0;
        if (keys[key].measure)
            keys[key].measure(pick);
    }
    if (!keys[key].measure)
        rank_by_name(picks, count);
    for (size_t i = 0; reverse && i < count; i++) {
        picks[i].rank = -picks[i].rank;
        picks[i].size = -picks[i].size;
    }
    qsort(picks, count, sizeof *picks, pick_compare);
}
