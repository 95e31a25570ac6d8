// The explorer's state, and the few ways in which it changes. Keys edit the view and call
// explorer_reselect or explorer_rejudge; screens draw from the result. Nothing here touches a
// terminal.
#pragma once

#include "core/view/warnings.h"
#include "ui/inspection.h"
#include "ui/line_edit.h"
#include "ui/list.h"
#include "ui/outline.h"

typedef struct Explorer Explorer;

// Something opened over a screen, which gets the keys first. Every member may be left out.
typedef struct {
    const char *prompt; // shows the line being typed, after this text
    const char *hints;  // keys and their meanings, with two spaces between pairs
    bool covers_screen;
    int (*height)(const Explorer *explorer);
    void (*draw)(Explorer *explorer, Area area);
    // False for a key that it has no use for. Then Esc, q and Enter close it.
    bool (*key)(Explorer *explorer, Event event);
} Panel;

// Which row the cursor is on, in terms that outlast the row's memory.
typedef struct {
    uint64_t id;
    int devices[SIDE_COUNT];
} Anchor;

// Something to do with a piece of text, such as a file name.
typedef void Errand(Explorer *explorer, const char *argument);

typedef struct {
    Errand *run;
    char *argument; // owned
} WaitingErrand;

// What the open panel keeps between keys. It starts as all zeros.
typedef struct {
    List list;
    LineEdit edit;
    Error problem; // with what has been typed; empty if there is none
    char *undo;    // owned: text to go back to
    Thresholds undo_thresholds;
    Errand *write; // takes the file name that is being typed
    bool is_typing, has_draft;
} PanelState;

struct Explorer {
    Comparison *comparison; // owned by the caller, and replaced by a reload
    Comparison *reloading;  // owned; or NULL
    View *view;             // borrowed
    int jobs;
    bool dark_pictures;

    Selection selection;
    Warnings warnings;
    Outline outline;
    Inspection inspection;

    List rows, tree;
    Anchor anchor;
    bool is_anchored; // not at first: the worst row so far stays on top while files load
    int sideways;     // axis columns scrolled out to the left
    bool tree_has_focus, shows_samples;
    HistogramStyle histogram;
    int chart_width; // as last drawn

    const Panel *panel; // or NULL
    PanelState in_panel;
    VEC(WaitingErrand) errands;
    Buf message; // stays until the next key
    bool message_is_error;
    bool wants_quit;
};

void explorer_init(Explorer *explorer, Comparison *comparison, View *view, int jobs);
void explorer_release(Explorer *explorer);

// After a change to the view's filters, focus or order.
void explorer_reselect(Explorer *explorer);
// After a change to its criteria.
void explorer_rejudge(Explorer *explorer);
// Takes in the workers' results. Returns whether there were any.
bool explorer_collect(Explorer *explorer);
void explorer_reload(Explorer *explorer);
bool explorer_is_busy(const Explorer *explorer);

// NULL if the table is empty.
const Row *explorer_row(const Explorer *explorer);
const Inspection *explorer_inspect(Explorer *explorer, Gathering gathering);
// After the cursor of `rows` was moved.
void explorer_anchor(Explorer *explorer);

void explorer_open(Explorer *explorer, const Panel *panel);
void explorer_close_panel(Explorer *explorer);
// Runs it now, or once nothing is loading. The argument is copied.
void explorer_when_idle(Explorer *explorer, Errand *errand, const char *argument);

PRINTF_LIKE(2) void explorer_say(Explorer *explorer, const char *format, ...);
void explorer_complain(Explorer *explorer, const char *message);
