// What the filters left out, in words, and which of them match nothing.
#pragma once

#include "core/view/selection.h"

// Adds a message for each filter that matches nothing, with suggestions, or that hides benchmarks
// because they lack its axis.
void warn_of_unmatched_filters(const Selection *selection, Strings *messages);

// Says in a sentence which filter left the selection without rows.
void explain_empty_selection(const Selection *selection, Buf *out);
// Says how many rows each filter left out, and how many of those are slow or failed. Adds nothing
// if the user's filters leave every row.
void explain_filtered_selection(const Selection *selection, Buf *out);
