// Everything that a reader of a selection should be told besides its rows.
#pragma once

#include "core/view/selection.h"

// Owns its messages, which are safe to show.
typedef struct {
    Strings messages;  // the gravest first
    size_t unreadable; // how many of the first are about files that could not be read
} Warnings;

void warnings_init(Warnings *warnings, const Selection *selection);
void warnings_release(Warnings *warnings);
