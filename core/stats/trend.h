// Trends: stretches of a series that follow a least-squares line. Segmentation takes a slope for a
// staircase or for noise, so the runs that a verdict rests on are searched for one apart from it.
//
// Both functions look back from the last of some runs, over windows of growing length. The series
// must have been segmented, and its values may go on past its own count.
#pragma once

#include "core/stats/time_series.h"

// The chance of taking noise for a slope, in any row of a history.
static const double SLOPE_ALPHA = 0.05;

// All zeros is none.
typedef struct {
    size_t start;             // the run from which the values follow it
    double slope;             // from one value to the next
    double variance, freedom; // of one run, without the slope
} Trend;

// The clearest slope that still goes on in the run before `end`, and that a single step does not
// explain as well. `alpha` is the chance of finding one in noise.
Trend trend_ongoing(const TimeSeries *series, size_t end, double alpha);

// If the runs hold a slope, the trend is that of the shortest window that
// shows one, but its start is that of the last runs, which stand for the level that it has reached.
Trend trend_ended(const TimeSeries *series, RunRange runs, double alpha);
