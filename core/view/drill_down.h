// Makes a finding, or a cell of a pivot, the view's filter, and takes that back.
#pragma once

#include "core/view/selection.h"

// What was added to the view, and what it replaced. It owns all of that.
typedef struct {
    Strings specs;
    Focus focus;
    bool has_marked; // no axis filter selects the rows that lack an axis, so those are listed
    Marks marked;
} DrillDownFilter;

DrillDownFilter view_drill_into_finding(View *view, const Finding *finding);
DrillDownFilter view_drill_into_cell(View *view, const Selection *selection, const PivotCell *cell);

// Each releases the narrowing. Filters that were added since stay.
void view_drill_up(View *view, DrillDownFilter *narrowing);
void drill_down_filter_release(DrillDownFilter *narrowing);
