// The reader of Nsight Compute's CSV exports. A kernel becomes a benchmark, its launches of one
// shape become a state, and every counter becomes a metric.
#pragma once

#include "core/read/reader.h"

// Its format is CSV, so it takes only the text, the error and the cancellation from the cursor.
Reader ncu_read;
