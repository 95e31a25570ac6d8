// Which way a metric is better, where its tool does not say: what its name suggests, and what the
// user says of it.
#pragma once

#include "core/base/arena.h"
#include "core/model/result.h"

// Guesses from the name whatever the metric's unit leaves open: its direction, whether it counts
// something or is memory, and whether it was derived from the time.
void metric_guess_from_name(MetricInfo *info);

// The metric of a table's column. `unit` is what its heading states, if that is a known one.
MetricInfo metric_of_column(const char *name, const char *heading, Unit unit);

// "more" or "less".
const char *direction_word(Direction direction);
// Whether a gate may take a change for an improvement: the direction is from the user, the file, a
// unit, a name that leaves no doubt, or the metric's relation to the time.
bool direction_is_known(const MetricInfo *info);
// Why the direction is what it is, as in "a guess from its name"; NULL if it is no guess.
const char *direction_guess(const MetricInfo *info);

typedef struct {
    const char *metric; // named as for --metric
    Direction direction;
    bool may_be_idle; // no warning is due if no metric has the name, as for one from a config file
} DirectionOverride;

// All zeros is none. It borrows from an arena. Of two that name one metric, the later counts.
typedef struct {
    const DirectionOverride *items;
    size_t count;
} Directions;

// Whether it names the metric, or a column that the metric was read from.
bool override_applies(const DirectionOverride *override, const MetricInfo *info);
// Gives the metric the direction that the user has given it, if any.
void directions_apply_to_metric(const Directions *directions, MetricInfo *info);
// Copies the name into the arena.
void directions_add(Directions *directions, DirectionOverride override, Arena *arena);
// Changes a result, and the runs appended to it, that nobody shares yet.
void directions_apply(const Directions *directions, Result *result);
