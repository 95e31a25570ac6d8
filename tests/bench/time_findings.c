// Prints the CPU time that the search for findings takes on one pair of results.
#include "core/stats/distribution.h"
#include "core/view/selection.h"

#include <stdio.h>
#include <time.h>

enum { ROUNDS = 21 };

_Noreturn void on_out_of_memory(void) {
    abort();
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// With a finder that is kept, as between keys; with NULL, from nothing.
static void time_search(const char *what, const Selection *selection, Finder *kept, size_t count) {
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double start = cpu_seconds();
        Finder *finder = kept ? kept : finder_new();
        Findings findings = {0};
        finder_start(finder, selection->comparison->rows,
                     &selection->comparison->criteria.thresholds, selection->counted.items, count);
        finder_work(finder, SIZE_MAX, &findings);
        findings_release(&findings);
        finder_free(kept ? NULL : finder);
        times[i] = cpu_seconds() - start;
    }
    sort_positive(times, ROUNDS);
    printf("%8.2f ms  %s\n", times[ROUNDS / 2] * 1e3, what);
}

static void time_searches(Selection *selection) {
    size_t count = selection->counted.count;
    printf("%zu findings in %zu rows; CPU time, the median of %d:\n",
           selection->findings.list.count, count, ROUNDS);
    time_search("from nothing", selection, NULL, count);
    Finder *finder = finder_new();
    time_search("again, or with other benchmarks", selection, finder, count);
    for (size_t i = 0; i < count / 2; i++)
        selection->counted.items[i] = selection->counted.items[2 * i];
    time_search("again, with half of each benchmark's rows", selection, finder, count / 2);
    finder_free(finder);
}

int main(int count, char **words) {
    if (count != 3) {
        fprintf(stderr, "usage: time-findings REF CMP\n");
        return 2;
    }
    View view;
    view_init(&view);
    Error error;
    Comparison *comparison =
        comparison_open((const char *[]){words[1], words[2]}, &view.criteria, 2, NULL, &error);
    if (!comparison) {
        fprintf(stderr, "%s\n", error.text);
        return 2;
    }
    comparison_wait(comparison, -1);
    Selection selection;
    selection_init(&selection, comparison, &view);
    time_searches(&selection);
    selection_release(&selection);
    comparison_free(comparison);
    view_release(&view);
    return 0;
}
