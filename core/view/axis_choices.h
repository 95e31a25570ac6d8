// The axis values that a person can tick, and the filters that their ticks stand for.
#pragma once

#include "core/view/selection.h"

// Borrows from the comparison.
typedef struct {
    const char *axis;
    const AxisValue *value;
} AxisChoice;

typedef VEC(AxisChoice) AxisChoices;

// Axis by axis, every value in the benchmarks that the view names and has in focus, whatever its
// axis filters. The caller releases the list.
AxisChoices axis_choices(const Selection *selection);

// An axis with no filter has nothing ticked, and shows everything.
bool axis_choice_is_ticked(const View *view, const AxisChoice *choice);
// Replaces the filters on the choice's axis with one for the values ticked now.
void axis_choice_toggle(View *view, const AxisChoices *choices, size_t index);

// The names that the rows in focus can be grouped by, those of `first` first if it is not NULL. The
// axes of its finding lead, since they show the change. The caller releases the list.
Strings grouping_choices(const Selection *selection, const Group *first);
