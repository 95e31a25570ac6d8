// Connects rows to the noise model of core/stats/noise.h: reduces each row's runs to a Contrast,
// and turns the model's Changes into the rows' intervals.
#pragma once

#include "core/judge/samples.h"
#include "core/judge/timeline.h"
#include "core/judge/tolerance.h"

// Gives the group's rows room for their figures, in the arena. They have no interval yet.
void group_prepare_noise(Group *group, Arena *arena);
// Sets the row's contrast and its `damage`, which goes in the arena. It reads the sidecars of
// times that `samples`, which are the row's, have not read yet.
void row_measure_noise(Row *row, Samples *samples, Arena *arena);
// For a timeline: fills in the figures of each of the row's runs that has them, by its number, and
// returns their kind. It sets `damage` too.
NoiseKind row_measure_rounds(Row *row, bool with_samples, RoundFigures *by_number, Arena *arena);
// Sets each row's `change`, and what its `noise` points to. It reads no file.
void group_apply_noise(Group *group, NoiseModel *model);

// Sets each row's `tolerance` and `by_interval`, unless they are up to date. A GPU time's tolerance
// is the larger of the fraction and the time.
void group_apply_tolerance(Group *group, double fraction, double gpu_time);
