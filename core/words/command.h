// Shell commands for the user to copy. Each is appended to the caller's buffer.
#pragma once

#include "core/view/selection.h"

// The nvtui command that reproduces a view. Equal views give equal text.
void command_for_view(const View *view, const char *const *roots, size_t count, Buf *out);

// The `nvtui against --bisect` command that looks for a slowdown between the commits of its run and
// the run before. False, with nothing added, if there are not two such commits.
bool event_bisect_command(const Selection *selection, const HistoryEvent *event, Buf *out);

// Measures rows again: the command line that CMP recorded (else REF), with its output, device,
// benchmark and axis options replaced, so that it never overwrites the results being viewed. The
// rows are of one result, in its order. Fails if the result records no command line.
bool rerun_command(const Row *const *rows, size_t count, Buf *out, Error *error);
// The same for a report. It has no absolute path, and never fails: what the result does not record
// is a word in capitals.
void rerun_command_in_public(const Row *const *rows, size_t count, Buf *out);
// The result that such a command is made from.
const Result *rerun_result(const Row *row);
