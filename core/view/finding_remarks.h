// A finding's figures in words, as the report and the explorer both give them.
#pragma once

#include "core/view/selection.h"

// Its region, which under an axis filter is a part of the rows in view.
void finding_remark_region(const Selection *selection, const Finding *finding, Buf *out);
// "24 rows, 20 confirmed", or "24 rows, unconfirmed".
Label finding_remark_rows(const Finding *finding);
// "+11.8% to +12.4%", or "2.31x to 2.52x".
Label finding_remark_interval(const Finding *finding);
