// The search for the box whose rows stand out most from zero, for how simple it is. It changes one
// axis at a time, always the one that gains most, so it never lists the boxes.
#pragma once

#include "core/findings/box.h"

// Improves the box in place, and returns its score: the chi-square by which its rows are nearer to
// the level than to zero, less a part of its cost. With a level of 0, each box has its own mean.
double box_climb(const Space *space, bool *box, Sums *sums, double level);
