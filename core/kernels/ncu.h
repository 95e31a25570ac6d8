// The reader of Nsight Compute's CSV exports. An export has one of two layouts, which ncu calls
// pages: the raw page has a row for each launch, and the details page a row for each launch and
// metric. Nothing here keeps a pointer.
#pragma once

#include "core/read/reader.h"

// Its format is CSV, so it takes only the text, the error and the cancellation from the cursor.
Reader ncu_read;

// Whether the text has the header of a table of launches. It may be cut off after that.
bool ncu_table_is_in(const char *text);
// For text with no such header: if it is other output of ncu, a static message that says what it
// lacks. Otherwise NULL.
const char *ncu_table_why_absent(const char *text);
