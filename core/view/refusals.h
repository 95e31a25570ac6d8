// What the scripts refuse to compare, and nvtui therefore refuses when it stands in for one.
#pragma once

#include "core/view/selection.h"

// The selection's view must have a script.
bool refusals_check(const Selection *selection, Error *error);
