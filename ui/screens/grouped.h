// What the pivot and the heat map share: both group rows by the values of one or two axes, and in
// both Enter drills down to a group's rows.
#pragma once

#include "core/chart/heat_chart.h"
#include "ui/screens/screen.h"

// The state of either screen.
typedef struct {
    List lines, columns; // the pivot uses only `lines`
    bool has_set_focus;  // opening the heat map narrowed the view to one benchmark
    HeatLayout layout;   // as last drawn
    Area tiles;          // likewise
} GroupedScreen;

// Of whichever of the two screens is shown.
GroupedScreen *grouped_state(Explorer *explorer);
bool groups_by_benchmark(const Grouping *grouping);

// The first step in opening either screen. False, with a message, if it cannot be opened. Otherwise
// `has_set_focus` is that of the other screen, if that one is shown.
bool grouped_prepare(Explorer *explorer, bool *has_set_focus);
// Keeps the grouping's axes as far as the selection still has them, and adds axes of the current
// row's benchmark until there are `wanted`.
void grouped_choose_default_axes(Explorer *explorer, size_t wanted);
// If there are none, draws the explanation instead.
bool grouped_has_cells(const Explorer *explorer, Area area);
void grouped_draw_title(const Explorer *explorer, Area line, const char *name,
                        const char *at_right);
// Shows the cell's rows in the table. The cell may be NULL.
void grouped_drill_into(Explorer *explorer, const PivotCell *cell);

// Members of both Screens.

// Undoes the focus that the heat map set, so that the table comes back as it was.
void grouped_close(Explorer *explorer);
// Replaces the axes that the benchmark picked in the tree lacks.
void grouped_refocus(Explorer *explorer);
void grouped_choose_axis(Explorer *explorer, size_t which);
// Both screens export a heat map.
bool grouped_picture(Explorer *explorer, FigureSink *sink, const char *path);
