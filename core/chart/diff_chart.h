// A bar of %Diff for each row of a selection, coloured by status and grouped by benchmark.
#pragma once

#include "core/chart/picture.h"
#include "core/view/selection.h"

// Owns its list; borrows the selection.
typedef struct {
    const Selection *selection;
    bool has_changes; // a lone result has none, so its bars are its values
    VEC(VisibleRow) bars;
    size_t left_out; // the smallest changes, if there are more rows than a picture has lines
    int label_width, lines;
} DiffChart;

void diff_chart_init(DiffChart *chart, const Selection *selection);
void diff_chart_release(DiffChart *chart);
Figure diff_chart_figure(const DiffChart *chart);
