// Two results or trees, read and judged on worker threads. Everything visible here changes only
// inside comparison_collect, comparison_wait and comparison_set_criteria, on the calling thread;
// those may free rows, so a pointer to one does not outlive them.
#pragma once

#include "core/base/pool.h"
#include "core/base/wake_pipe.h"
#include "core/judge/file_pair.h"

typedef struct {
    const char *roots[SIDE_COUNT]; // borrowed; not safe to show
    bool is_lone;                  // one result, on both sides
    char *titles[SIDE_COUNT];      // what a folder says that it holds, such as a commit; or NULL
    Strings warnings[SIDE_COUNT];  // that a folder keeps about how it was measured
    Tree trees[SIDE_COUNT];
    FilePairs files;
    VEC(const Group *) groups; // of all the sheets, in input order
    Criteria criteria;
    Pool *pool;
    Cancellation cancellation; // of the files being read
    int jobs;
    size_t file_count, unread_count; // for a progress bar
    size_t building_count;
    size_t sheets_replaced; // while this stays the same, no row has been freed
} Comparison;

// Lists the files and starts reading them. Fails if a root cannot be read.
// The very same pointer for both roots opens one result, which is read once.
Comparison *comparison_open(const char *const roots[SIDE_COUNT], const Criteria *criteria, int jobs,
                            Error *error);
// The same, but of the files that `earlier` has read, it reads only those that have changed. If one
// of them now fails, as it does while it is being written, its earlier result stands in.
Comparison *comparison_reopen(const char *const roots[SIDE_COUNT], const Criteria *criteria,
                              int jobs, const Comparison *earlier, Error *error);
// Cancels the reading that is still going on.
void comparison_free(Comparison *comparison);

// Whether there is nothing to compare a lone result with, so that it is only shown.
bool comparison_is_browsing(const Comparison *comparison);
size_t comparison_row_count(const Comparison *comparison);
// What to call a side: its title, its value in a versus, or its path. Safe to show.
void comparison_name_side(const Comparison *comparison, Side side, Buf *out);

// Readable when comparison_collect has something to do.
int comparison_fd(const Comparison *comparison);
// Takes in what the workers have finished, without blocking. Returns whether there was any.
bool comparison_collect(Comparison *comparison);
// Collects until nothing is left to do, or for at most this long if it is not negative.
void comparison_wait(Comparison *comparison, int milliseconds);
// Whether rows are still to come, or to be judged by the current criteria.
bool comparison_is_busy(const Comparison *comparison);

// Takes effect at once where the evidence allows. Elsewhere the rows keep their verdicts until a
// worker has new ones; a later call supersedes an earlier one.
void comparison_set_criteria(Comparison *comparison, const Criteria *criteria);
