// The series of a history's row, and the comparisons that it opens. series.c defines these.
#pragma once

#include "ui/screens/screen.h"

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
