// A row's value in each run of a history, with its levels and their bands of noise. The charts
// borrow the selection and its rows.
#pragma once

#include "core/chart/picture.h"
#include "core/view/selection.h"

#define NO_CURSOR SIZE_MAX

// Draws between two lines of the canvas. With an axis, the last two of them are the runs' numbers.
// The row must have a timeline, and `cursor` is a run.
void series_draw(const Row *row, size_t cursor, bool with_axis, Canvas *canvas, int top, int end);

enum { MOST_SERIES_PANELS = 8 };

// A picture of some rows' series, one above the other.
typedef struct {
    const Selection *selection;
    const Row *rows[MOST_SERIES_PANELS];
    size_t count;
} SeriesChart;

// Takes the row that moved most in each event, and then the first rows in view.
SeriesChart series_chart_of_view(const Selection *selection);
Figure series_chart_figure(const SeriesChart *chart);
