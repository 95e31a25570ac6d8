// The explorer's state, and the few ways in which it changes. Keys edit the view and call
// explorer_reselect or explorer_rejudge; screens draw from the result. Nothing here touches a
// terminal.
#pragma once

#include "core/chart/roofline_chart.h"
#include "core/judge/watch.h"
#include "core/view/drill_down.h"
#include "core/view/warnings.h"
#include "ui/inspection.h"
#include "ui/line_edit.h"
#include "ui/list.h"
#include "ui/screens/tree.h"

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

// A list to choose from. The panel takes over the strings.
typedef struct {
    const char *title; // static
    Strings choices;
    Strings details; // one for each choice, or none
    Errand *choose;
    bool takes_any; // text that matches no choice is chosen as it is
} Picker;

// What the open panel keeps between keys. It starts as all zeros.
typedef struct {
    List list;
    LineEdit edit;
    Error problem; // with what has been typed; empty if there is none
    char *undo;    // owned: text to go back to
    Thresholds undo_thresholds;
    Errand *write; // takes the file name that is being typed
    Picker picker;
    bool is_typing, has_draft;
} PanelState;

typedef enum {
    SCREEN_TABLE,
    SCREEN_PIVOT,
    SCREEN_HEAT_MAP,
    SCREEN_SCALING,
    SCREEN_ROOFLINE
} ScreenId;
typedef enum { PANE_MAIN, PANE_TREE, PANE_FINDINGS, PANE_COUNT } Pane;

// Those of the sample view. The plots come first, in SamplePlot's order.
typedef enum {
    PAGE_HISTOGRAMS,
    PAGE_CUMULATIVE,
    PAGE_RUN_ORDER,
    PAGE_NOTES,
    PAGE_METRICS,
    PAGE_COUNT
} Page;

// Where Enter on a finding or a group came from, for Esc to go back to.
typedef struct {
    DrillDownFilter narrowing;
    ScreenId screen;
    Pane pane;
    Grouping grouping;
    List findings, lines, columns;
} Detour;

struct Explorer {
    Comparison *comparison; // owned by the caller, and replaced by a reload
    Comparison *reloading;  // owned; or NULL
    View *view;             // borrowed
    bool dark_pictures, is_watching;
    bool is_outdated; // the last reload failed
    Watch watch;

    Selection selection;
    Warnings warnings;
    Outline outline;
    Inspector inspector;
    Finder *finder; // kept until the verdicts change; or NULL
    // Until the search is done, the findings are the last ones, or none with `finding_lines` kept.
    bool findings_are_due;
    int finding_lines;

    ScreenId screen;
    Pane pane;
    VEC(Detour) detours;
    List rows, tree, findings;
    List lines, columns; // of the pivot or the heat map
    const char *along;   // the axis chosen for the curves, kept in the view; or NULL
    Roofs roofs;
    RooflineChart roofline; // all zeros until it is drawn
    Marks marks;
    Anchor anchor;
    bool is_anchored; // not at first: the worst row so far stays on top while files load
    int sideways;     // axis columns scrolled out to the left

    bool shows_samples; // over the screen
    Page page;
    int moves_page;
    HistogramStyle histogram;
    int chart_width; // as last drawn

    const Panel *panel; // or NULL
    PanelState in_panel;
    VEC(WaitingErrand) errands;
    Buf message; // stays until the next key
    bool message_is_error;
    bool wants_quit;
};

void explorer_init(Explorer *explorer, Comparison *comparison, View *view);
void explorer_release(Explorer *explorer);

// After a change to the view's filters, focus or order.
void explorer_reselect(Explorer *explorer);
// After a change to just its grouping.
void explorer_regroup(Explorer *explorer);
// After a change to its criteria.
void explorer_rejudge(Explorer *explorer);
// Takes in the workers' results. Returns whether there were any.
bool explorer_collect(Explorer *explorer);
bool explorer_is_busy(const Explorer *explorer);

// search.c
void explorer_start_search(Explorer *explorer);
// Whether the findings are due, and all rows are judged.
bool explorer_is_searching(const Explorer *explorer);
// Goes on with that search for about a millisecond.
void explorer_search_briefly(Explorer *explorer);
// For a key that acts on the findings, and may have been typed ahead of them.
void explorer_finish_search(Explorer *explorer);
// Before the next start, if the rows or their verdicts have changed.
void explorer_forget_finder(Explorer *explorer);
// Keeps the cursor among the findings, or at their top while another pane has it.
void explorer_place_in_findings(Explorer *explorer);

// reload.c
void explorer_reload(Explorer *explorer);
// Reloads if the files have changed.
void explorer_watch(Explorer *explorer);
// For explorer_collect, once `reloading` is whole.
void explorer_finish_reload(Explorer *explorer);

// route.c
void explorer_show(Explorer *explorer, ScreenId screen);
// With the cursor on a finding, puts the focus on its benchmark and devices.
void explorer_follow_finding(Explorer *explorer);
// From that screen itself, goes to the table.
void explorer_toggle(Explorer *explorer, ScreenId screen);
// Shows the table of the view that has just been narrowed, and takes over the narrowing.
void explorer_take_detour(Explorer *explorer, DrillDownFilter narrowing);
void explorer_end_detour(Explorer *explorer);
void explorer_forget_detours(Explorer *explorer);

// NULL if the table is empty.
const Row *explorer_row(const Explorer *explorer);
// NULL too where the cursor is on a group or a finding instead.
const Row *explorer_row_in_sight(const Explorer *explorer);
// Does nothing if the table hides the row.
void explorer_go_to(Explorer *explorer, const Row *row);
// It may be pending.
const Inspection *explorer_inspect(Explorer *explorer);
// After the cursor of `rows` was moved.
void explorer_anchor(Explorer *explorer);

void explorer_open(Explorer *explorer, const Panel *panel);
void explorer_close_panel(Explorer *explorer);
// Runs it now, or once nothing is loading. The argument is copied.
void explorer_when_idle(Explorer *explorer, Errand *errand, const char *argument);

PRINTF_LIKE(2) void explorer_say(Explorer *explorer, const char *format, ...);
void explorer_complain(Explorer *explorer, const char *message);
