// Everything that the reader of a selection should be told besides its rows: unreadable inputs,
// doubtful comparisons, and filters that match nothing. The caller owns the messages.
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

// Everything that a reader of a selection should be told besides its rows.

// Owns its messages, which are safe to show.
typedef struct {
    Strings messages;       // the gravest first
    size_t unreadable;      // how many of the first are about files that could not be read
    size_t worse_metrics;   // how many of the next are about exact metrics that got worse
    size_t failed_variants; // how many of the next are about a variant that failed in some rows
} Warnings;

void warnings_init(Warnings *warnings, const Selection *selection);
void warnings_release(Warnings *warnings);
