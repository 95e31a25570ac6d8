#include "core/base/pool.h"

#include <criterion/criterion.h>

enum { COUNT = 1000 };

static void visit(void *visits, size_t index) {
    ((int *)visits)[index]++;
}

Test(parallel, each_index_is_visited_once_for_any_jobs) {
    for (int jobs = 0; jobs < 20; jobs++) {
        int visits[COUNT + 1] = {0};
        parallel_for(COUNT, jobs, visit, visits);
        for (size_t i = 0; i <= COUNT; i++)
            cr_assert_eq(visits[i], i < COUNT, "index %zu with %d jobs", i, jobs);
    }
}
