// Panels and prompts. One opens over the screen and gets every key until it closes. Most edit the
// view as the keys arrive, so that the table behind them follows.
#pragma once

#include "ui/event.h"
#include "ui/explorer.h"

// Only `key` is required. Its cursor and its typed text are in explorer->input.
struct Panel {
    // Returns false for a key that the panel does not use. Esc, q and Enter then close it.
    bool (*key)(Explorer *explorer, Event event);
    const char *hints;            // as in a Screen
    const char *prompt;           // if set, the bottom line shows it before the typed text
    size_t state_size;            // of the private state in explorer->panel_state
    void (*release)(void *state); // frees what the state owns
    bool covers_screen;
    int (*height)(const Explorer *explorer);
    void (*draw)(Explorer *explorer, Area area);
};

// panel.c
// Replaces any open panel. Returns the new one's state, all zeros, which lives until it closes.
void *panel_open(Explorer *explorer, const Panel *panel);
void panel_close(Explorer *explorer);
void panel_handle(Explorer *explorer, Event event);

// A list of tick boxes. Moves the cursor, or calls `toggle` on Space or a click. Returns false for
// any other key.
bool checklist_key(Explorer *explorer, Event event, void (*toggle)(Explorer *explorer, int index));
// Draws a heading and a line for each item. `draw_item` fills a line and returns whether its item
// is ticked.
void checklist_draw(Explorer *explorer, Area area, const char *title, int count,
                    bool (*draw_item)(const void *context, int index, Area line),
                    const void *context);

// picker.c
typedef struct {
    const char *title; // static
    Strings choices;
    Strings details; // one for each choice, or none
    TextAction *choose;
    bool takes_any; // text that matches no choice is passed to `choose` as typed
} Picker;

// Takes ownership of the picker's strings. The cursor starts on `current`, which may be NULL.
void open_picker(Explorer *explorer, Picker picker, const char *current);
void open_metric_picker(Explorer *explorer);
void open_versus_picker(Explorer *explorer);

// filters.c
void open_regex_prompt(Explorer *explorer);
void open_status_panel(Explorer *explorer);
void open_axis_panel(Explorer *explorer);

// devices.c, thresholds.c and help.c
void open_device_panel(Explorer *explorer);
void open_threshold_panel(Explorer *explorer);
void open_help(Explorer *explorer);
void open_warnings(Explorer *explorer);

// These two are the only panels that write files.
extern const Panel accept_prompt, save_prompt;

// accept.c
void open_accept_prompt(Explorer *explorer);

// export.c
void open_export_prompt(Explorer *explorer);
void open_config_prompt(Explorer *explorer);
void copy_view(Explorer *explorer);
void copy_rerun(Explorer *explorer);
void copy_inconclusive_reruns(Explorer *explorer);
