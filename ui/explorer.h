// The state that all of the explorer's screens and panels share. A key edits the view and then
// calls explorer_reselect or explorer_rejudge; screens draw from the selection that results.
// Whatever only one screen or panel needs is private to its file. Nothing here touches a terminal.
#pragma once

#include "core/chart/roofline_chart.h"
#include "core/conclude/conclusion.h"
#include "core/load/inputs.h"
#include "core/load/watch.h"
#include "core/view/drill_down.h"
#include "ui/inspection.h"
#include "ui/line_edit.h"
#include "ui/list.h"

typedef struct Explorer Explorer;
typedef struct Screen Screen;                 // screens/screen.h
typedef struct ExplorerMode ExplorerMode;     // screens/screen.h
typedef struct ScreenState ScreenState;       // screens/screen.c
typedef struct Panel Panel;                   // panels/panel.h
typedef struct HistoryEntry HistoryEntry;     // screens/screen.c
typedef struct DeferredAction DeferredAction; // refresh.c

// The command-line options that affect only the explorer.
typedef struct {
    bool color, mouse;
    bool dark_pictures;  // exported pictures get a dark background
    bool watch;          // reload whenever the input files change
    Roofs roofs;         // the ceilings that the roofline starts with
    struct JobLink *job; // borrowed: the job that is still measuring; or NULL
} Preferences;

// An action that takes a piece of text, such as a file name. It borrows the text.
typedef void TextAction(Explorer *explorer, const char *argument);

// The part of the screen that has the keyboard focus.
typedef enum { PANE_MAIN, PANE_TREE, PANE_FINDINGS, PANE_COUNT } Pane;

// The identity of the row that the cursor follows through sorts, filters and reloads.
typedef struct {
    bool is_set; // false at first, so that the cursor stays on the worst row while files load
    uint64_t id;
    int devices[SIDE_COUNT];
} TrackedRow;

// Reading the files again. The old rows stay on screen until the new ones are complete.
typedef struct {
    Comparison *pending; // owned; NULL unless a reload is in progress
    bool has_failed;     // the last reload did, so the rows on screen may be stale
    Watch watch;
    size_t job_revision; // of the job's rounds, at the last reload that they caused
} Reload;

// The cursor and the typed text of the open panel.
typedef struct {
    List list;
    LineEdit edit;
    Error problem;              // with the typed text; empty if there is none
    const char *prompt, *hints; // static; at first, those of the Panel
} PanelInput;

struct Explorer {
    Comparison *comparison; // owned by the caller, and replaced by a reload
    View *view;             // borrowed
    Preferences preferences;
    Reload reload;

    Selection selection;      // the comparison's rows as the view filters and orders them
    const ExplorerMode *mode; // of the selection
    Conclusion conclusion;
    struct {
        char *text; // owned; or NULL
        Answer answer;
    } last_conclusion; // which stays on screen until the search for the next is done
    List rows;         // the cursor among the selection's rows
    TrackedRow tracked;
    size_t variant; // under the cursor, or SIZE_MAX at first; read it with variant_cursor
    Roofs roofs;    // the ceilings of the roofline
    Inspector inspector;
    Marks marks;

    const Screen *screen; // shown in the main pane
    Pane pane;
    bool shows_samples; // the sample view covers all the panes
    const Panel *panel; // open over the screen; or NULL
    PanelInput input;
    void *panel_state; // owned
    VEC(ScreenState) screen_states;
    VEC(HistoryEntry) history;

    VEC(DeferredAction) deferred;
    Buf message; // shown on the bottom line until the next key
    bool message_is_error;
    bool wants_quit; // for a child, to return to its parent

    Explorer *child;        // owned; open over this one, which waits meanwhile; or NULL
    const Explorer *parent; // or NULL
};

// refresh.c

void explorer_init(Explorer *explorer, Comparison *comparison, View *view, Preferences preferences);
void explorer_release(Explorer *explorer);

// Opens another explorer over this one, until Esc or q returns. It takes ownership of the
// comparison, and of the view, which comes from view_copy. If the comparison is NULL, it shows
// the error instead and returns false.
bool explorer_open_child(Explorer *explorer, Comparison *comparison, View *view,
                         const Error *error);
// The innermost explorer, which is drawn and gets the keys. Frees any child that has ended.
Explorer *explorer_active(Explorer *root);

// Call after a change to the view's filters, focus or order.
void explorer_reselect(Explorer *explorer);
// Call after a change to only the view's grouping.
void explorer_regroup(Explorer *explorer);
// Call after a change to the view's criteria.
void explorer_rejudge(Explorer *explorer);

// Takes in what the worker threads have finished, without blocking. Returns whether there was any.
bool explorer_collect(Explorer *explorer);
// Runs the action once the explorer is not busy, which may be at once. Copies the argument.
void explorer_defer(Explorer *explorer, TextAction *action, const char *argument);

void explorer_reload(Explorer *explorer);
// Starts a reload if the input files have changed.
void explorer_watch(Explorer *explorer);

// explorer.c

// Whether files are still being loaded or judged.
bool explorer_is_busy(const Explorer *explorer);
// The row under the row cursor; NULL if the selection is empty.
const Row *explorer_row(const Explorer *explorer);
// Moves the row cursor to the row, unless the view hides it.
void explorer_go_to(Explorer *explorer, const Row *row);
// Makes the cursor follow the row that it is now on. Call after moving it.
void explorer_track_row(Explorer *explorer);
// Makes the next explorer_reselect put the cursor on the first row.
void explorer_untrack_row(Explorer *explorer);
// The inspection of the current row, which may be pending; NULL if the selection is empty.
const Inspection *explorer_inspect(Explorer *explorer);

PRINTF_LIKE(2) void explorer_message(Explorer *explorer, const char *format, ...);
void explorer_error(Explorer *explorer, const char *message);
