// Finds out from the measurements whether a metric was derived from the time, when neither its tool
// nor its name says what it is.
#pragma once

#include "core/judge/row.h"

// The rows vote, by the named metric's repetitions and by its change between the sides. They need
// not have been measured.
Derivation derivation_by_vote(const Group *const *groups, size_t group_count, const char *metric);
Derivation derivation_in_row(const Row *row, const char *metric);
// The metric as such a vote shows it to be. A vote can bear out a guess from the name, and does not
// overrule one.
MetricInfo metric_after_vote(const MetricInfo *info, Derivation derivation);
