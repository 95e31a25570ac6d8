// Says which filters match nothing, and what was probably meant.
#pragma once

#include "core/view/selection.h"

// One message for each filter that matches nothing, or that hides benchmarks for lack of an axis.
void warn_of_unmatched_filters(const Selection *selection, Strings *messages);

// The filter that emptied a selection, in a sentence.
void explain_empty_selection(const Selection *selection, Buf *out);

// Everything that a reader of a selection should be told besides its rows.

// Owns its messages, which are safe to show.
typedef struct {
    Strings messages;  // the gravest first
    size_t unreadable; // how many of the first are about files that could not be read
} Warnings;

void warnings_init(Warnings *warnings, const Selection *selection);
void warnings_release(Warnings *warnings);
