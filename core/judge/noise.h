// Connects rows to the noise model of core/stats/noise.h: reduces each row's runs to a Contrast, in
// which a positive change is worse.
#pragma once

#include "core/judge/samples.h"
#include "core/judge/timeline.h"

// Gives the group's rows room for their figures, in the arena. They have no interval yet.
void group_prepare_noise(Group *group, Arena *arena);
// Sets the row's contrast, its centres, its outliers, and its `damage`, which goes in the arena. It
// reads the sidecars of times that `samples`, which are the row's or NULL, have not read yet.
void row_measure_noise(Row *row, Samples *samples, Arena *arena);
// For a timeline: fills in the figures of each of the row's runs that has them, and returns their
// kind. `figures` is for the span of its series. It sets `damage` too.
NoiseKind row_measure_rounds(Row *row, bool with_samples, RoundFigures *figures, Arena *arena);

// Whether the level cannot be that of samples with these extremes, however they were rounded. An
// extreme that is NAN rules nothing out.
bool level_is_outside(double level, double min, double max);
