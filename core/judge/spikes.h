// Tells a slowdown in a history's latest run from a spike. Real series have far more spikes than a
// normal distribution would, so this goes by those that they have had, and by a second measurement.
#pragma once

#include "core/judge/timeline.h"

// Sets the machine's `spikes` and `past_count` from its runs before the latest. Returns the larger
// of `largest` and its own spike of one run.
float machine_find_spikes(MachineSeries *machine, size_t latest, float largest);

// For a measured row with a timeline, whose contrast is signed as `worsening`: sets its
// `may_be_spike` and `has_precedent`, and gives the contrast what the timeline knows of its noise.
void row_weigh_latest(Row *row, Contrast *contrast);
