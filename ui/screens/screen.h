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
