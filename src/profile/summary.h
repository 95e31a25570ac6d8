// The table of outcomes that ends a batch, and what to do about the known errors.
#pragma once

#include "core/base/buf.h"
#include "src/profile/target.h"

// For a run that ended so, with this output. Static text; or NULL.
const char *remedy_for(Outcome outcome, const char *output);

void summary_write(const Targets *targets, const char *folder, Buf *out);
