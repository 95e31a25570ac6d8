// Charts through cairo. Text is set in a fixed-width font, so a chart's layout in cells holds here
// as it does on a terminal.
#pragma once

#include "core/chart/cairo_api.h"
#include "core/chart/picture.h"

// In cairo's units. A figure has a margin of two cells at the sides, and a line above and below.
enum { CELL_WIDTH = 8, CELL_HEIGHT = 18, MARGIN_X = 2 * CELL_WIDTH, MARGIN_Y = CELL_HEIGHT };

void cairo_draw_figure(const CairoApi *api, cairo_t *context, const Figure *figure, bool dark);
