// Drilling down: narrows a view to the rows of a finding or of a pivot cell, and undoes that later.
#pragma once

#include "core/view/selection.h"

// What a drill-down added to the view and what it replaced, so that it can be undone. It owns both.
typedef struct {
    Strings specs;
    Focus focus;
    bool has_marked; // no axis filter selects the rows that lack an axis, so those are listed
    Marks marked;
} DrillDownFilter;

DrillDownFilter view_drill_into_finding(View *view, const Finding *finding);
// Just its own rows, which for a branch of a dispatch rule no filter selects.
DrillDownFilter view_drill_into_rows(View *view, const Finding *finding);
DrillDownFilter view_drill_into_cell(View *view, const Selection *selection, const PivotCell *cell);

// Undoes the drill-down and releases it. Filters that the user has added since then stay.
void view_drill_up(View *view, DrillDownFilter *drill);
// Releases it, and leaves the view as it is.
void drill_down_filter_release(DrillDownFilter *drill);

// Adds the `--axis` specs that, within the finding's benchmark, select just its region.
void finding_axis_specs(const Finding *finding, Strings *specs);
