// The shell command that measures one state again.
#pragma once

#include "core/base/error.h"
#include "core/judge/row.h"

// CMP's recorded command line (else REF's), with its output, device, benchmark and axis options
// replaced, so that it never overwrites the results being viewed. Fails if none was recorded.
bool rerun_command(const Row *row, Buf *out, Error *error);
