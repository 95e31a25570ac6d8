// The filters that go by what a row is, whatever its verdict: its benchmark's name and its axis
// values.
#pragma once

#include "core/view/view.h"

NameMatch sieve_match_pattern(const View *view, const Group *group);
// Whether it is among the view's benchmarks, if the view lists any.
bool sieve_is_listed(const View *view, const Group *group);
// Both of those.
bool sieve_names_group(const View *view, const Group *group);

// Whether an axis filter has a say in a group.
bool sieve_filter_reaches(const View *view, const AxisFilter *filter, const Group *group);
// For each row of a listed group, whether it passes the axis filters. The caller frees it.
bool *sieve_rows(const View *view, const Group *group);
