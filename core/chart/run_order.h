// Each side's samples in the order in which they were taken, with the SM clock beneath. The sides
// stand beside each other, on the same scales.
#pragma once

#include "core/chart/histogram.h"

// From line `top` to line `end`, which must be 6 apart. Samples out of range lie on its edge.
void run_order_draw(const Histogram *histogram, Canvas *canvas, int top, int end);
