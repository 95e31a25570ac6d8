// Draws one whole frame: the two header lines, the panes, any open panel and the footer.
#pragma once

#include "ui/explorer.h"
#include "ui/line_edit.h"

void frame_draw(Explorer *explorer, Area screen);

// For a panel's draw_prompt: the label and the text being typed, then the problem with that text
// or, if `problem` is "", the key hints.
void put_prompt(Area line, const char *label, const LineEdit *edit, const char *problem,
                const char *hints);
