// The reader of NVBench JSON 1.0.0. Members may come in any order.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"
#include "core/read/reader.h"

ReadOutcome nvbench_read(Json *json, Builder *builder);
