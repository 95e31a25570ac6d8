// Draws one whole frame: the lines at the top, the panes, any open panel and the footer.
#pragma once

#include "ui/explorer.h"

void frame_draw(Explorer *explorer, Area screen);
