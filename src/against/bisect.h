// `nvtui against --bisect`: finds the first commit that has the regression.
#pragma once

#include "src/against/job.h"

// Prints the result, and leaves in the job's ref and cmp folders the rounds to show: those of the
// first bad commit and its parent, or those of the two ends if there is no regression.
// If there is a regression, it appends a line that names the commit to `result`, and sets the job's
// `gate_of_ends`.
bool bisect(AgainstJob *job, const ObjectId ends[SIDE_COUNT], Buf *result, Error *error);
