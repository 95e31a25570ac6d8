// Everything that the reader of a selection should be told besides its rows: unreadable inputs,
// doubtful comparisons, and filters that match nothing. The caller owns the messages.
#pragma once

#include "core/view/selection.h"

// Owns its messages, which are safe to show.
typedef struct {
    Strings messages;       // the gravest first
    size_t unreadable;      // how many of the first are about files that could not be read
    size_t worse_metrics;   // how many of the next are about exact metrics that got worse
    size_t failed_variants; // how many of the next are about a variant that failed in some rows
} Warnings;

void warnings_init(Warnings *warnings, const Selection *selection);
void warnings_release(Warnings *warnings);
