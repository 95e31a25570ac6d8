// The search for findings, which can be done a little at a time so that no key waits for it.
//
// One finder serves many searches of a comparison, as filters change. It keeps what does not depend
// on them, so it must be freed before the comparison's rows or verdicts change. Findings outlive
// it.
#pragma once

#include "core/findings/findings.h"

typedef struct Finder Finder;

Finder *finder_new(const Comparison *comparison);
// Takes NULL.
void finder_free(Finder *finder);

// Drops a search that is under way. It borrows `rows`: some of the comparison's, in its order.
void finder_start(Finder *finder, const Row *const *rows, size_t row_count);
// Goes on until it has looked at so many rows, and to the end of their group. Once the search is
// done it replaces `findings`, and returns true.
bool finder_work(Finder *finder, size_t effort, Findings *findings);
