// Finds the first commit at which the view's regression appears.
#pragma once

#include "src/against/job.h"

// Says what it found, and leaves the comparison to end with in the job's ref and cmp: that of the
// commit and its parent, or of the two ends if there is no regression between them.
bool bisect(Job *job, const ObjectId ends[SIDE_COUNT], Error *error);
