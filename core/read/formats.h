// The readers, one for each tool. Members may come in any order. A reader that answers
// READ_NOT_A_RESULT leaves the text to the next one.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"
#include "core/read/reader.h"

typedef ReadOutcome Reader(Json *json, Builder *builder);

Reader nvbench_read, gbench_read, pytest_read;
// Takes only the text and the error from the cursor, since its format is CSV.
Reader ncu_read;
