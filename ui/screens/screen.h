// The ways to show the view's rows. Each is a file that fills in one of these, and has the main
// pane while it is chosen.
#pragma once

#include "core/chart/picture.h"
#include "ui/explorer.h"

// Takes a figure while what it borrows is alive.
typedef void FigureSink(Explorer *explorer, Figure figure, const char *what, const char *path);

typedef struct {
    const char *hints;
    void (*draw)(Explorer *explorer, Area area);
    void (*move)(Explorer *explorer, Motion motion);
    void (*enter)(Explorer *explorer);
    // The members below may be left out.
    void (*click)(Explorer *explorer, int x, int y);
    void (*choose_axis)(Explorer *explorer, size_t which); // 0 for x, 1 for X
    // False if there is nothing to draw. Without it, the picture is that of --plot.
    bool (*picture)(Explorer *explorer, FigureSink *sink, const char *path);
    // Marks the rows that it draws, for a report of them. Without it, a report is of the view.
    void (*mark_rows)(const Explorer *explorer, Marks *marks);
} Screen;

extern const Screen table_screen, pivot_screen, heat_map_screen, scaling_screen, roofline_screen;

const Screen *screen_of(const Explorer *explorer);

// What the pivot and the heat map share, in grouped.c.
// Whether there are groups to draw; if not, it draws why.
bool grouped_is_ready(const Explorer *explorer, Area area);
void grouped_draw_title(const Explorer *explorer, Area line, const char *name,
                        const char *at_right);
void grouped_enter(Explorer *explorer, const PivotCell *cell);
void grouped_choose_axis(Explorer *explorer, size_t which);
bool grouped_picture(Explorer *explorer, FigureSink *sink, const char *path);

// Drawing. Each part of the screen is a file here, and draws into the area that it is given.
// Drawing changes nothing in the explorer but scroll positions and the inspection.

// frame.c
void screen_draw(Explorer *explorer, Area screen);

// header.c
void title_draw(const Explorer *explorer, Area line);
void totals_draw(const Explorer *explorer, Area line);

// footer.c
void filters_describe(const Explorer *explorer, Buf *out);
void filters_draw(const Explorer *explorer, Area area, const char *filters);
void prompt_draw(const Explorer *explorer, Area line);

// tree.c
int tree_natural_width(const Explorer *explorer);
void tree_draw(Explorer *explorer, Area area);

// empty.c
void empty_draw(const Explorer *explorer, Area area);

// findings.c
int findings_natural_height(Explorer *explorer, int width);
void findings_draw(Explorer *explorer, Area area);

// preview.c
void preview_draw(Explorer *explorer, Area area);
// The benchmark and the axis values, then the devices if they fit in `room` too.
void row_title(const Explorer *explorer, const Row *row, int room, Buf *out);

// verdict_words.c
typedef enum { WORDS_PREVIEW, WORDS_OF_SHAPE, WORDS_USUAL, WORDS_ALL } Wording;
// The verdict in a sentence, then what there is to add. Cuts what it uses off the area.
void put_verdict(Area *area, const Inspection *inspection, Wording wording, int most_lines);
// What each rule says, at the right of the line, if it fits.
void put_rules(Area *line, const Inspection *inspection);

// moves.c
void moves_draw(Explorer *explorer, const Inspection *inspection, Area area);

// evidence.c
enum { EVIDENCE_WIDTH = 36 };
void evidence_draw(const Inspection *inspection, Area area);

// figures.c
enum { FIGURES_HEIGHT = 3 };
void figures_draw(const Inspection *inspection, Scale scale, Area area);

// samples.c
void samples_draw(Explorer *explorer, Area area);
