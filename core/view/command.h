// A view as the shell command that reproduces it.
#pragma once

#include "core/base/error.h"
#include "core/judge/row.h"
#include "core/view/view.h"

// Equal views give equal text, however they were arrived at.
void command_for_view(const View *view, const char *const roots[SIDE_COUNT], Buf *out);

// The shell command that measures one state again.

// CMP's recorded command line (else REF's), with its output, device, benchmark and axis options
// replaced, so that it never overwrites the results being viewed. Fails if none was recorded.
bool rerun_command(const Row *row, Buf *out, Error *error);
