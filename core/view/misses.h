// Says which filters match nothing, and what was probably meant.
#pragma once

#include "core/view/selection.h"

// One message for each filter that matches nothing, or that hides benchmarks for lack of an axis.
void misses_find(const Selection *selection, Strings *messages);

// The filter that emptied a selection, in a sentence.
void misses_explain_empty(const Selection *selection, Buf *out);
