// The readers of JSON results, one for each tool. A reader takes text through a cursor and fills a
// builder, both of which it borrows; it opens no file and starts no process.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"

typedef enum {
    READ_DONE,
    READ_NOT_A_RESULT, // a valid file of another kind, such as a manifest or another tool's result
    READ_FAILED,
} ReadOutcome;

// The members of a JSON object may come in any order. A failure sets the cursor's error.
typedef ReadOutcome Reader(Json *json, Builder *builder);

Reader nvbench_read, gbench_read, pytest_read;
