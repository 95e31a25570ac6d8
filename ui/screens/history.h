// What the explorer shows differently when its rows have timelines.
#pragma once

#include "ui/navigation.h"
#include "ui/screens/screen.h"

// events.c: the history's events, which take the place of the findings in their pane.
// Draws the pane's heading and the list.
void events_draw(Explorer *explorer, List *list, Area area);
// Narrows the view to the event's region, and puts the series' cursor on its run.
void events_drill_into(Explorer *explorer, const HistoryEvent *event, Bookmark bookmark);

// series.c
extern const Screen series_screen;
// Opens the current row's series, with the cursor on its latest event.
void series_open(Explorer *explorer);
// The run that series_open is to start on instead, for any row that has an event there.
void series_prefer_run(Explorer *explorer, size_t run);
// Opens the runs before and after the event as an ordinary comparison of its benchmark.
void series_compare_around(Explorer *explorer, const HistoryEvent *event);
// Takes the place of the preview of samples under the table.
void series_draw_preview(Explorer *explorer, Area area);
// Appends the bisecting command that the series screen is offering. False if it offers none.
bool series_offered_command(Explorer *explorer, Buf *out);
