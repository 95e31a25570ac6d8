// The mode of a history, in which each source is a run and each side a range of them; and what the
// runs are called. Texts are appended to the caller's buffer, and are safe to show.
#pragma once

#include "core/session/comparison.h"

// The number of runs, without one that was given as NEW.
size_t history_run_count(const Comparison *comparison);
// "run 17, 3fa9c21", with the run's name if it has no commit; or NEW's path.
void history_name_run(const Inputs *inputs, size_t run, Buf *out);
// "2025-03-17T18:40:25Z"; empty if the run has no date.
Label history_run_date(const Comparison *comparison, size_t run);
