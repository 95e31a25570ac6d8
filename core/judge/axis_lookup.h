// Finds the axis, or the number, that a person means by what they typed.
#pragma once

#include "core/judge/row.h"

// Whether a name as typed can mean the axis: `elements` can mean `Elements{io}`.
bool axis_name_fits(const char *typed, const char *axis);
// The index of the one axis of the group that the name fits best; SIZE_MAX if there is none.
size_t axis_find(const Group *group, const char *typed);

// NAN if the value is not a number. It may be a power such as 2^20.
long double axis_number(const char *text);
