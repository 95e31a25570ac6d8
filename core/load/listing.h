// Asks what a benchmark program would run, without running it: the option that makes it print its
// benchmarks, and a reader for what it prints.
#pragma once

#include "core/base/error.h"
#include "core/model/result.h"

// The tool is NVBench or Google Benchmark.
const char *listing_option(Tool tool);
// A result that has the listed states, of which the measurements mean nothing. The caller owns it.
// NULL with an error.
Result *listing_read(Tool tool, const char *text, Error *error);
