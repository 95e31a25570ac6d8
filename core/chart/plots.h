// Pictures as files. None is ever written over an input.
#pragma once

#include "core/chart/roofline_chart.h"

// Borrows its strings.
typedef struct {
    bool diff;
    const char *diff_path;
    const char *along_axis; // or NULL
    const char *along_template;
    const char *roofline_path; // or NULL
    Roofs roofs;
    bool dark;
} Plots;

#define DEFAULT_DIFF_PATH "nvbench_compare.png"
#define DEFAULT_ALONG_TEMPLATE "nvbench_compare-{benchmark}-{device}-{axis}.png"

// Fails on a name that is not a picture's, or an unknown {field} in the template.
bool plots_check(const Plots *plots, Error *error);
// Adds a line to `news` for each file written, and for anything left out of one.
bool plots_write(const Plots *plots, const Selection *selection, Strings *news, Error *error);

// Creates the folders of the path too.
bool plots_write_figure(const Selection *selection, Figure figure, const char *path, bool dark,
                        Error *error);
