// The panels and prompts, one to a file. Each edits the view as its keys arrive.
#pragma once

#include "ui/explorer.h"

void open_regex_prompt(Explorer *explorer);
void open_export_prompt(Explorer *explorer);
void open_config_prompt(Explorer *explorer);
void open_axis_panel(Explorer *explorer);
void open_status_panel(Explorer *explorer);
void open_device_panel(Explorer *explorer);
void open_threshold_panel(Explorer *explorer);
void open_metric_picker(Explorer *explorer);
void open_versus_picker(Explorer *explorer);
// Starts on the choice that `current` names, which may be NULL.
void open_picker(Explorer *explorer, Picker picker, const char *current);
void open_help(Explorer *explorer);
void open_warnings(Explorer *explorer);

// checklist.c: what the panels with tick boxes share.
// Moves the panel's cursor, or on Space or a click calls `toggle`. False for any other key.
bool checklist_key(Explorer *explorer, Event event, void (*toggle)(Explorer *explorer, int index));
// Draws a heading, then a line for each item; `draw_item` fills the line and says if it is ticked.
void checklist_draw(Explorer *explorer, Area area, const char *title, int count,
                    bool (*draw_item)(const void *context, int index, Area line),
                    const void *context);
