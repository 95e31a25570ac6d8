// Highlights on the screen: findings, a history's events and the regions that variants win all have
// the same columns, and open in the same way.
#pragma once

#include "core/words/highlight.h"
#include "ui/screens/screen.h"
#include "ui/table_view.h"

// For those from `first` up to `end`, fitted to the width. It borrows the highlights.
TableView highlight_table_view(const Highlights *highlights, int first, int end, int width);
// Appends its benchmark in about `room` columns, and the devices if there are several.
void highlight_name(const Selection *selection, const Highlight *highlight, int room, Buf *out);
// Narrows the view to its region, from the list that shows it. A highlight that the explorer caches
// is gone afterwards.
void highlight_drill_into(Explorer *explorer, const Highlight *highlight, List *list);
