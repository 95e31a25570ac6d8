// The plainest box for some rows that have been found.
#pragma once

#include "core/findings/box.h"
#include "core/findings/level.h"

// The box holds `own`, and perhaps other rows too. It comes to leave those out where that is simple
// to say, and to say no more than it must. The sums are left with every row, sifted by it.
void box_tidy(const Space *space, bool *box, RowSet own, Sums *sums);
