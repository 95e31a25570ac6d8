// Which variants may win a state. One that failed may be fast because it did.
#pragma once

#include "core/judge/standing.h"

// Sets each entry's `failure`, for a standing whose entries have their pairs and its metric.
void standing_find_failures(Standing *standing);
