// Writes entries [[accept]] for the regressions of a conclusion, to the file that is in use.
#pragma once

#include "core/conclude/conclusion.h"

// Which regressions to accept. It borrows the rows.
typedef struct {
    const Row *const *rows; // of the shown metric; each stands for its other metrics too
    size_t row_count;
    bool of_latest; // the slowdowns and removals of CMP, or of a history's latest run
    RunRange runs;  // a history's open slowdowns that started in these runs
    // The user picked these very rows, so those that are inconclusive count too. Otherwise they do
    // only in a benchmark that has a regression, so that no chance spike gets an entry.
    bool is_by_hand;
} AcceptRequest;

// Fails if the conclusion does not rest on whole inputs, or is not that of two sides.
bool accept_is_possible(const Conclusion *conclusion, Error *error);
// How many rows would get an entry.
size_t accept_count_rows(const Conclusion *conclusion, AcceptRequest request);

// Adds the entries to the file, to the list in the criteria and to `written`, and counts them. The
// comparison must then be given its criteria again. If it fails, nothing has changed.
bool accept_regressions(const Conclusion *conclusion, AcceptRequest request, const char *reason,
                        Buf *written, size_t *count, Error *error);
