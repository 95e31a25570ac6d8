// In the tallies here, the weight counts rows, and the sum counts those that are wanted.
#include "core/findings/tidy.h"

#include <string.h>

enum { SHORT_LIST = 6 };

// Each changes the flags of one dimension, and returns whether it did.
typedef bool Edit(const Dimension *dimension, bool *kept, const Tally *tallies, bool *trial);

static bool drop_unwanted(const Dimension *dimension, bool *kept, const Tally *tallies,
                          bool *trial) {
    const Tally *lacking = &tallies[dimension->count];
    bool drops = keeps_all(dimension, kept) && lacking->weight > 0;
    for (size_t i = 0; i < dimension->count; i++) {
        trial[i] = kept[i] && (tallies[i].sum > 0 || tallies[i].weight == 0);
        drops |= trial[i] != kept[i];
    }
    trial[dimension->count] = false;
    size_t count;
    bool is_long = kept_span(dimension, trial, &count) == SPAN_LISTED && count > SHORT_LIST;
    if (!drops || lacking->sum > 0 || (is_long && keeps_all(dimension, kept)))
        return false;
    memcpy(kept, trial, dimension->count + 1);
    return true;
}

// A value that no row in the box has is only kept to make a range.
static bool drop_needless(const Dimension *dimension, bool *kept, const Tally *tallies,
                          bool *trial) {
    if (keeps_all(dimension, kept))
        return false;
    size_t count;
    bool excludes = false, is_list = kept_span(dimension, kept, &count) == SPAN_LISTED;
    for (size_t i = 0; i <= dimension->count; i++) {
        excludes |= !kept[i] && tallies[i].weight > 0;
        trial[i] = kept[i] && (!is_list || tallies[i].weight > 0);
    }
    for (size_t i = 0; i <= dimension->count; i++)
        kept[i] = trial[i] || !excludes;
    return !excludes;
}

static void edit_each(const Space *space, bool *box, Sums *sums, Edit *edit, bool *trial) {
    bool is_stale = true;
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (is_stale)
            box_tally(space, box, sums);
        is_stale = edit(dimension, box + dimension->first, sums->tallies + dimension->first, trial);
    }
}

static size_t count_inside(const Space *space, const bool *box, Sums *sums) {
    size_t count = 0;
    box_sift(space, box, sums);
    for (size_t i = 0; i < sums->count; i++)
        count += !sums->misses[i];
    return count;
}

static size_t costliest(const Space *space, const bool *box) {
    size_t found = 0;
    double most = 0;
    for (size_t d = 0; d < space->dimension_count; d++) {
        double cost = kept_cost(space, &space->dimensions[d], box + space->dimensions[d].first);
        found = cost > most ? d : found;
        most = greater(most, cost);
    }
    return found;
}

// The least box about the rows that the sums were last sifted to, with one dimension left open.
static bool *box_about(const Space *space, const Sums *sums, size_t open) {
    bool *box = box_new(space);
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        bool *kept = memset(box + dimension->first, false, dimension->count + 1);
        for (size_t row = 0; row < sums->count; row++)
            box[space_column(space, d)[row]] |= !sums->misses[row];
        if (d == open || keeps_all(dimension, kept))
            memset(kept, true, dimension->count + 1);
    }
    return box;
}

// Where axes go together, as a test's id does with its parameters, others may say it better.
static void restate(const Space *space, bool *box, Sums *sums, bool *trial) {
    size_t count = count_inside(space, box, sums);
    bool *other = box_about(space, sums, costliest(space, box));
    if (count_inside(space, other, sums) != count)
        return;
    edit_each(space, other, sums, drop_needless, trial);
    if (box_cost(space, other) < box_cost(space, box))
        memcpy(box, other, space->slot_count);
}

void box_tidy(const Space *space, bool *box, RowSet own, Sums *sums) {
    sums->count = space->row_count;
    for (uint32_t row = 0; row < sums->count; row++) {
        sums->rows[row] = row;
        sums->terms[row] = (Tally){1, 0};
    }
    for (size_t i = 0; i < own.count; i++)
        sums->terms[own.rows[i]].sum = 1;
    bool *trial = box_new(space);
    edit_each(space, box, sums, drop_unwanted, trial);
    edit_each(space, box, sums, drop_needless, trial);
    restate(space, box, sums, trial);
    box_sift(space, box, sums);
}
