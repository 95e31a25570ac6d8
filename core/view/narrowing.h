// Makes a finding, or a cell of a pivot, the view's filter, and takes that back.
#pragma once

#include "core/findings/findings.h"
#include "core/view/pivot.h"

// What was added to the view, and what it replaced. It owns both.
typedef struct {
    Strings specs;
    Focus focus;
} Narrowing;

Narrowing view_narrow_to_finding(View *view, const Finding *finding);
// No filter selects the rows that lack an axis.
bool pivot_cell_is_selectable(const Pivot *pivot, const PivotCell *cell);
Narrowing view_narrow_to_cell(View *view, const Pivot *pivot, const PivotCell *cell);

// Each releases the narrowing. Filters that were added since stay.
void view_widen(View *view, Narrowing *narrowing);
void narrowing_release(Narrowing *narrowing);
