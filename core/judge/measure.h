// Gives a paired row what is to be compared: the chosen metric of each of its runs, in the form
// that the rules judge.
#pragma once

#include "core/judge/row.h"

// Whether a metric's name, which may be NULL, asks for each tool's main time.
bool metric_is_main(const char *name);

// Whether a metric was derived from the time, when neither its tool nor its name says what it is.
// The rows vote, by its repetitions and by its change between the sides. They need not have been
// measured.
Derivation derivation_by_vote(const Group *const *groups, size_t group_count, const char *metric);
Derivation derivation_in_row(const Row *row, const char *metric);
// The metric as such a vote shows it to be. A vote can bear out a guess from the name, and does not
// overrule one.
MetricInfo metric_after_vote(const MetricInfo *info, Derivation derivation);

// `name` is a metric's name or short name, a summary's tag, or NULL. What the row does not borrow
// from its results is put in the arena. With repeated runs this may read sidecars.
void row_measure(Row *row, const char *name, Arena *arena);

// What row_measure would take by that name, without measuring it; NULL if neither side has it.
const MetricInfo *row_find_metric(const Row *row, const char *name, Arena *arena);

// NAN unless the metric is a lone number, or the same in every sample.
double exact_value(const Metric *metric);

// The rest are for a row that has been measured.

// Whether it is judged by its tool's main time, as a rate that was derived from that is.
bool row_has_main_metric(const Row *row);
// Whether the metric is a count or a size, and the same in every sample and run of each side.
bool row_is_exact(const Row *row);
// Whether zero is a value like any other. For most times and rates it is a failed measurement.
bool row_may_be_zero(const Row *row);
// Whether a side lacks the state, skipped it or recorded nothing; if so, the decision says which.
// NVBench's rules do not accept the warm-up time of a state that was skipped as too fast.
bool row_lacks_data(const Row *row, bool accepts_warm_ups, Decision *decision);
