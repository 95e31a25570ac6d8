// Findings in words, and as filters. All of it is ASCII, but for the names and values of axes.
#pragma once

#include "core/findings/findings.h"

// "T=F64, Elements >= 2^24", "T in {I8, I16}", or "all rows".
void finding_describe_region(const Finding *finding, Buf *out);
// Adds the `--axis` specs that, within the finding's benchmark, select just its region.
void finding_axis_specs(const Finding *finding, Strings *specs);

// One sentence, with its full stop.
void shift_describe(const Shift *shift, Buf *out);
