// Findings in words. All of it is ASCII, but for the names and values of axes.
#pragma once

#include "core/view/selection.h"

// "T=F64, Elements >= 2^24", "T in {I8, I16}", or "all rows".
void finding_describe_region(const Finding *finding, Buf *out);
// The same, where under an axis filter "all rows" are only those in view.
void finding_describe_in_view(const Selection *selection, const Finding *finding, Buf *out);
// "24 rows".
Label finding_describe_rows(const Finding *finding);
// The range of its rows' changes: "+11.1% to +123%", or for a fixed cost "+0.8 to 2.2 us".
Label finding_describe_change(const Finding *finding);
// "a fixed cost", "under the tolerance", both, or empty.
Label finding_describe_nature(const Finding *finding);
// "0,1": the ids of CMP's devices.
void finding_describe_devices(const MergedFinding *merged, Buf *out);
// "2 SLOW rows are in no finding"; empty if there are none, if a shift to slower speaks for them,
// or if the statuses are by one of NVBench's rules.
Label findings_describe_rest(const Selection *selection);

// One sentence, with its full stop.
void shift_describe(const Shift *shift, Buf *out);
