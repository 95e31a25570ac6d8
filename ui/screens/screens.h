// Drawing. Each part of the screen is a file here, and draws into the area that it is given.
// Drawing changes nothing in the explorer but scroll positions and the inspection.
#pragma once

#include "ui/explorer.h"

// frame.c
void screen_draw(Explorer *explorer, Area screen);
// Cuts a line off the top, and draws on it a rule with a title.
void put_heading(Area *area, const char *title);

// header.c
void title_draw(const Explorer *explorer, Area line);
void totals_draw(const Explorer *explorer, Area line);

// footer.c
void filters_describe(const View *view, Buf *out);
void filters_draw(const Explorer *explorer, Area area, const char *filters);
void prompt_draw(const Explorer *explorer, Area line);

// tree.c
int tree_natural_width(const Explorer *explorer);
void tree_draw(Explorer *explorer, Area area);

// table.c
void table_draw(Explorer *explorer, Area area);

// preview.c
void preview_draw(Explorer *explorer, Area area);
// The benchmark and the axis values, then the devices if they fit in `room` too.
void row_title(const Explorer *explorer, const Row *row, int room, Buf *out);
// The verdict in a sentence, then any notes. Cuts what it uses off the area.
void put_verdict(Area *area, const Inspection *inspection);
int verdict_height(const Inspection *inspection, int width);

// evidence.c
enum { EVIDENCE_WIDTH = 36 };
void evidence_draw(const Explorer *explorer, const Inspection *inspection, Area area);

// figures.c
enum { FIGURES_HEIGHT = 3 };
void figures_draw(const Inspection *inspection, Scale scale, Area area);

// samples.c, with the keys that belong to it
void samples_draw(Explorer *explorer, Area area);
void fewer_bins(Explorer *explorer);
void more_bins(Explorer *explorer);
void toggle_log_counts(Explorer *explorer);
void zoom_in(Explorer *explorer);
void zoom_out(Explorer *explorer);
void pan_samples(Explorer *explorer, int step);
void toggle_cycles(Explorer *explorer);
