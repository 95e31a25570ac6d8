// What the keys do, outside the panels and the sample view's own.
#pragma once

#include "ui/explorer.h"

// navigate.c
void move_cursor(Explorer *explorer, Motion motion);
void use_mouse(Explorer *explorer, Event event);
void next_change(Explorer *explorer);
void previous_change(Explorer *explorer);
void switch_pane(Explorer *explorer);
void enter(Explorer *explorer);
void go_back(Explorer *explorer);
void close_or_quit(Explorer *explorer);

// edit_view.c
void raise_least_diff(Explorer *explorer);
void lower_least_diff(Explorer *explorer);
void clear_filters(Explorer *explorer);
void next_display(Explorer *explorer);
void next_sort(Explorer *explorer);
void reverse_sort(Explorer *explorer);

// share.c
// A report by the extension; or a picture, of the samples if they are open and else of the table.
void export_view(Explorer *explorer, const char *path);
void save_thresholds(Explorer *explorer, const char *path);
void copy_view(Explorer *explorer);
void copy_rerun(Explorer *explorer);
