// The command-line options that affect only the explorer.
#pragma once

#include "core/chart/roofline_chart.h"

typedef struct {
    bool color, mouse;
    bool dark_pictures;  // exported pictures get a dark background
    bool watch;          // reload whenever the input files change
    Roofs roofs;         // the ceilings that the roofline starts with
    struct JobLink *job; // borrowed: the job that is still measuring; or NULL
} Preferences;
