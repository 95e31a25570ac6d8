// Shares a line among a plan's measured parts: a pure function of their widths.
#pragma once

#include "ui/screens/table_plan.h"

// Sets each part's width, and the plan's gap, `sideways` and `has_more`.
void table_fit(TablePlan *plan, int width, int sideways);
