// Divides the screen. A pure function of the size and of the room that each part requests; a part
// that gets none has no width or no height.
#pragma once

#include "ui/grid.h"

typedef struct {
    int filter_lines;
    int panel_lines;   // 0 if no panel is open
    int tree_width;    // that the tree's names would fill
    int finding_lines; // 0 if there are none to show
    bool tree_has_focus, findings_have_focus, has_preview;
    int numbers_width; // that the table's numbers need
    int conclusion_lines;
    int gpu_time_lines;    // 0 unless kernels are compared
    bool favours_findings; // they get more room, and the preview needs a tall screen
} LayoutRequest;

typedef struct {
    Area title, conclusion, totals;
    Area body; // holds the next six; the sample view takes it whole
    Area gpu_time, findings, tree, divider, table, preview;
    Area panel, filters, prompt;
} Layout;

Layout layout_screen(Area screen, LayoutRequest request);
