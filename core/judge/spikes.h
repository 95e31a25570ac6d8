// Tells a slowdown in a history's latest run from a spike. Real series have far more spikes than a
// normal distribution would, so this goes by those that they have had, and by a second measurement.
#pragma once

#include "core/judge/timeline.h"

// Sets the timeline's `spikes`, and returns the larger of `largest` and its own of one run.
float timeline_find_spikes(Timeline *timeline, const Row *row, float largest);

// For a measured row with a timeline, whose contrast is signed as `worsening`: sets its
// `may_be_spike` and `has_precedent`, and gives the contrast what the timeline knows of its noise.
void row_weigh_latest(Row *row, Contrast *contrast);
