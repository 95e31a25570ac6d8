// Shell commands for the user to copy: the one that reproduces a view, and the one that measures a
// row again. Both append to the caller's buffer.
#pragma once

#include "core/judge/row.h"
#include "core/view/view.h"

// The nvtui command that reproduces the view. Equal views give equal text.
void command_for_view(const View *view, const char *const *roots, size_t count, Buf *out);

// The benchmark command that measures one row again. It is CMP's recorded command line (else REF's)
// with the output, device, benchmark and axis options replaced, so that it never overwrites the
// results being viewed. Fails if no command line was recorded.
bool rerun_command(const Row *row, Buf *out, Error *error);
