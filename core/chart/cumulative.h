// REF's and CMP's samples as cumulative distributions, over the range that their histograms have.
#pragma once

#include "core/chart/histogram.h"

// From line `top` to line `end`, which must be 6 apart.
void cumulative_draw(const Histogram *histogram, Canvas *canvas, int top, int end);
