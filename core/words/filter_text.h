// What the filters left out, in words.
#pragma once

#include "core/view/selection.h"

// Says in a sentence which filter left the selection without rows.
void explain_empty_selection(const Selection *selection, Buf *out);
// Says how many rows each filter left out, and how many of those are slow or failed. Adds nothing
// if the user's filters leave every row.
void explain_filtered_selection(const Selection *selection, Buf *out);
