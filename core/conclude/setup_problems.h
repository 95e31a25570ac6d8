// The problems that no row's judgement is needed for: of the inputs, the options and the devices.
#pragma once

#include "core/view/selection.h"

void add_setup_problems(const Selection *selection, Problems *problems);
// Adds just those that are about filters which match nothing, or hide more than
// they name. Each has a cause and no path.
void add_filter_problems(const Selection *selection, Problems *problems);
