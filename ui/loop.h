// Runs the explorer on the terminal until it ends. It sleeps in poll() whenever nothing happens.
#pragma once

#include "ui/explorer.h"

typedef enum {
    ENDED_BY_USER,
    ENDED_BY_HANGUP,
    ENDED_EMPTY,    // the inputs turned out to hold nothing to compare
    ENDED_UNOPENED, // the terminal cannot show it
} Ending;

// Edits the view in place. A reload replaces *comparison, which stays the caller's to free.
Ending explorer_run(Comparison **comparison, View *view, Preferences preferences);
