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

// One side's runs, for a contrast with a variant that is not the row's other side.
typedef struct {
    RunFigures *runs;
    uint32_t count; // 0 for an exact number
    NoiseKind kind;
    float rounding; // its part of that in a Contrast
} SideFigures;

// The side must have a metric, and `runs` must have room for its runs. May read sidecars.
void row_measure_side(const Row *row, Side side, SideFigures *figures);
// Of the sides' levels as they were measured, whichever way the metric points.
Contrast contrast_of_sides(const SideFigures *earlier, const SideFigures *later);
