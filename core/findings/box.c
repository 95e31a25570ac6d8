#include "core/findings/box.h"

#include <math.h>
#include <string.h>

Sums sums_new(const Space *space) {
    return (Sums){
        .rows = arena_alloc(space->arena, space->row_count * sizeof(uint32_t)),
        .terms = arena_alloc(space->arena, space->row_count * sizeof(Tally)),
        .misses = arena_alloc(space->arena, space->row_count * sizeof(uint16_t)),
        .tallies = arena_alloc(space->arena, (space->slot_count + 1) * sizeof(Tally)),
    };
}

bool *box_new(const Space *space) {
    return memset(arena_alloc(space->arena, space->slot_count + 1), true, space->slot_count);
}

bool *box_of_row(const Space *space, size_t row) {
    bool *box = arena_zeroed(space->arena, space->slot_count + 1, sizeof *box);
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        box[space_column(space, d)[row]] = true;
        if (keeps_all(dimension, box + dimension->first))
            memset(box + dimension->first, true, dimension->count);
    }
    return box;
}

static bool restricts(const Space *space, const bool *box, size_t dimension) {
    return !keeps_all(&space->dimensions[dimension], box + space->dimensions[dimension].first);
}

void box_sift(const Space *space, const bool *box, Sums *sums) {
    memset(sums->misses, 0, sums->count * sizeof *sums->misses);
    for (size_t d = 0; d < space->dimension_count; d++) {
        if (!restricts(space, box, d))
            continue;
        const uint32_t *column = space_column(space, d);
        for (size_t i = 0; i < sums->count; i++)
            sums->misses[i] = (uint16_t)(sums->misses[i] + !box[column[sums->rows[i]]]);
    }
}

void box_tally(const Space *space, const bool *box, Sums *sums) {
    box_sift(space, box, sums);
    Tally *tallies = memset(sums->tallies, 0, space->slot_count * sizeof(Tally));
    size_t stride = space->row_count, end = space->dimension_count * stride;
    for (size_t i = 0; i < sums->count; i++) {
        size_t at = sums->rows[i];
        Tally term = sums->terms[i];
        if (sums->misses[i] == 0) {
            for (; at < end; at += stride)
                tallies[space->slots[at]] = tally_plus(tallies[space->slots[at]], term);
        } else if (sums->misses[i] == 1) {
            while (box[space->slots[at]])
                at += stride;
            tallies[space->slots[at]] = tally_plus(tallies[space->slots[at]], term);
        }
    }
}

double box_cost(const Space *space, const bool *box) {
    double cost = 0;
    for (size_t d = 0; d < space->dimension_count; d++)
        cost += kept_cost(space, &space->dimensions[d], box + space->dimensions[d].first);
    return cost;
}

Span kept_span(const Dimension *dimension, const bool *kept, size_t *count) {
    size_t runs = 0;
    *count = 0;
    for (size_t i = 0; i < dimension->count; i++) {
        *count += kept[i];
        runs += kept[i] && (i == 0 || !kept[i - 1]);
    }
    if (!dimension->is_numeric || runs != 1 || *count == 1)
        return SPAN_LISTED;
    return kept[dimension->count - 1] ? SPAN_AT_LEAST : kept[0] ? SPAN_AT_MOST : SPAN_BETWEEN;
}

// Of the ways to choose k of n, by Stirling's formula.
static double log_choices(double n, double k) {
    if (k == 0 || k == n)
        return 0;
    return k * log(n / k) + (n - k) * log(n / (n - k)) - log(2 * M_PI * k * (n - k) / n) / 2;
}

double kept_cost(const Space *space, const Dimension *dimension, const bool *kept) {
    if (keeps_all(dimension, kept))
        return 0;
    size_t count;
    Span span = kept_span(dimension, kept, &count);
    double values = (double)dimension->count, axes = (double)space->dimension_count;
    // Numbers seldom change but in a range, so a list of them is held to be less simple.
    if (span == SPAN_LISTED && count > 1)
        return 2 *
               (log((dimension->is_numeric ? 16 : 2) * axes) + log_choices(values, (double)count));
    return 2 * log(axes * (span == SPAN_BETWEEN ? values * values / 2 : values));
}
