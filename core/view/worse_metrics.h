// Tells of the exact metrics, such as peak memory, that got worse in rows whose time is not SLOW,
// and of kernels that take longer in all because they are launched more often.
#pragma once

#include "core/view/selection.h"

// Adds a message, which is safe to show, for each of the first few such metrics.
void describe_worse_metrics(const Selection *selection, Strings *messages);
