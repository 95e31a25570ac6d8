// The command that measures some rows again, for the user to copy.
#pragma once

#include "core/judge/row.h"

// Appends the command line that CMP recorded (else REF), with its output, device, benchmark and
// axis options replaced, so that it never overwrites the results being viewed. The rows are of one
// result, in its order. Fails if the result records no command line.
bool rerun_command(const Row *const *rows, size_t count, Buf *out, Error *error);
// The same for a report. It has no absolute path, and never fails: what the result does not record
// is a word in capitals.
void rerun_command_in_public(const Row *const *rows, size_t count, Buf *out);

// The result that such a command is made from.
const Result *rerun_result(const Row *row);
