// What the keys do, outside the panels.
#pragma once

#include "ui/explorer.h"

// navigate.c
void move_cursor(Explorer *explorer, Motion motion);
void move_among_rows(Explorer *explorer, Motion motion);
void use_mouse(Explorer *explorer, Event event);
void next_change(Explorer *explorer);
void previous_change(Explorer *explorer);
void switch_pane(Explorer *explorer);
void go_to_findings(Explorer *explorer);
void open_samples(Explorer *explorer);
void enter(Explorer *explorer);
void choose_first_axis(Explorer *explorer);
void choose_second_axis(Explorer *explorer);
void toggle_mark(Explorer *explorer);
void clear_marks(Explorer *explorer);
void go_back(Explorer *explorer);
void close_or_quit(Explorer *explorer);

// Each in its screen's file.
void open_pivot(Explorer *explorer);
void open_heat_map(Explorer *explorer);
void open_scaling(Explorer *explorer);
void open_roofline(Explorer *explorer);

// sample_keys.c
void next_page(Explorer *explorer);
void fewer_bins(Explorer *explorer);
void more_bins(Explorer *explorer);
void toggle_log_counts(Explorer *explorer);
void zoom_in(Explorer *explorer);
void zoom_out(Explorer *explorer);
void pan_samples(Explorer *explorer, int step);
void toggle_cycles(Explorer *explorer);

// edit_view.c
void raise_least_diff(Explorer *explorer);
void lower_least_diff(Explorer *explorer);
void clear_filters(Explorer *explorer);
void next_display(Explorer *explorer);
void next_sort(Explorer *explorer);
void reverse_sort(Explorer *explorer);

// share.c
// A report by the extension; or a picture, of what is on the screen.
void export_view(Explorer *explorer, const char *path);
void export_marked(Explorer *explorer, const char *path);
void save_thresholds(Explorer *explorer, const char *path);
void copy_view(Explorer *explorer);
void copy_rerun(Explorer *explorer);
