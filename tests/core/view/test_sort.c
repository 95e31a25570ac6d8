#include "core/view/sort.h"
#include "tests/support/support.h"

#include <math.h>

static bool comes_before(const VisibleRow *a, const VisibleRow *b) {
    if (a->rank != b->rank)
        return a->rank < b->rank;
    if (!isnan(a->size) != !isnan(b->size))
        return isnan(b->size);
    return islessgreater(a->size, b->size) ? a->size > b->size : a->order < b->order;
}

// Many are equal, or differ only in their last bits.
static double awkward_size(Random *random) {
    const double sizes[] = {NAN, 0.0, -0.0, INFINITY, -INFINITY, 0.05, -0.05, random_real(random)};
    return sizes[random_below(random, COUNT_OF(sizes))] *
           (1 + (double)random_below(random, 4) * 0x1p-50);
}

Test(sort, picks_come_by_rank_then_size_then_order) {
    enum { MOST = 300 };
    Random random = {1};
    for (size_t count = 0; count < MOST; count++) {
        VisibleRow entries[MOST];
        size_t ranks = (size_t)1 << random_below(&random, 20), sum = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t order = (uint32_t)(random_below(&random, 4) << 30 | i);
            entries[i] = (VisibleRow){.order = order,
                                      .rank = (int)random_below(&random, ranks) - (int)ranks / 2,
                                      .size = awkward_size(&random)};
            sum += order;
        }
        visible_rows_sort(entries, count);
        for (size_t i = 0; i < count; i++) {
            cr_assert(!i || comes_before(&entries[i - 1], &entries[i]), "%zu of %zu", i, count);
            sum -= entries[i].order;
        }
        cr_assert_eq(sum, 0);
    }
}
