// The screens: the different ways to show the view's rows. A screen's file holds its state, its
// keys and its drawing, and defines a Screen. To add one, write that file, declare its Screen
// below, and give it a row in the key table (keys.c).
//
// The tree, the findings pane and the sample view are Screens too, although they never occupy the
// main pane. Drawing changes nothing but scroll positions and the inspection.
#pragma once

#include "core/chart/picture.h"
#include "core/table/mode.h"
#include "ui/explorer.h"

// Receives a figure to export. What the figure borrows lives only until the call returns.
typedef void FigureSink(Explorer *explorer, Figure figure, const char *what, const char *path);

struct Screen {
    // The keys to suggest on the bottom line, as "key meaning" pairs separated by two spaces.
    // NULL if they vary, and come from `current_hints`.
    const char *hints;
    void (*draw)(Explorer *explorer, Area area);
    void (*move)(Explorer *explorer, Motion motion);
    void (*enter)(Explorer *explorer);

    // The members below are optional.
    size_t state_size;               // of the private state that screen_state returns
    void (*release)(void *state);    // frees what the state owns, after drop_cache
    void (*drop_cache)(void *state); // frees what the state derived from the outgoing selection
    GroupingKind grouping;           // how the view groups rows while this screen is shown
    const char *(*current_hints)(Explorer *explorer);
    // Replaces the default effect of the screen's key; see screen_open.
    void (*open)(Explorer *explorer, const Screen *screen);
    void (*close)(Explorer *explorer);   // called before the table takes the screen's place
    void (*refocus)(Explorer *explorer); // called after the tree has changed the view's focus
    void (*click)(Explorer *explorer, int x, int y);
    void (*choose_axis)(Explorer *explorer, size_t which); // 0 for the x key, 1 for X
    // Passes the screen's figure to `sink`, or returns false if there is nothing to draw. By
    // default an exported picture is the chart that --plot writes.
    bool (*picture)(Explorer *explorer, FigureSink *sink, const char *path);
    // Marks the rows that an exported report should hold. By default it holds the whole view.
    void (*mark_rows)(Explorer *explorer, Marks *marks);
};

// What differs in the explorer between the modes of core/table/mode.h. Static data, in modes.c.
struct ExplorerMode {
    const Screen *table, *samples; // drawn in the places of table_screen and sample_view
    // What Enter, F, b, o and v do.
    void (*open_row)(Explorer *explorer);
    void (*show_findings)(Explorer *explorer);
    void (*choose_baseline)(Explorer *explorer);
    void (*open_pair)(Explorer *explorer);
    void (*next_display)(Explorer *explorer);
    void (*put_sources)(Area line, const Selection *selection); // on the first line
    void (*put_totals)(Area line, const Selection *selection);  // after the number of rows
    const char *table_hints, *narrowed_table_hints;             // the second, where Esc leads back

    // The members below are NULL in a mode that has no such thing.
    void (*draw_preview)(Explorer *explorer, Area area);
    // For the footer. Each part ends in " · ".
    void (*describe_criteria)(const Selection *selection, Buf *out);
    const char *conclusion_subject;                    // leads the conclusion
    const char *kernel_table_hints;                    // on a kernel that ncu profiled
    const char *no_grouping, *no_roofline, *no_versus; // why those do not open
    // The findings pane: its lines, heading and hints, and what it says while it is empty.
    size_t (*count_findings)(const Selection *selection);
    void (*describe_findings)(Explorer *explorer, Buf *out);
    const char *findings_hints, *no_findings;
    bool lists_search;     // its lines come from the search for findings, as does a shift
    bool favours_findings; // see LayoutRequest

    bool totals_in_tree; // the tree counts the SLOW and FAST rows, and not just the rows
};

const ExplorerMode *explorer_mode_of(const Selection *selection);

extern const Screen table_screen, pivot_screen, heat_map_screen, scaling_screen, roofline_screen;
extern const Screen ranking_screen, series_screen, tree_pane, findings_pane, sample_view;
extern const Screen variant_table, variant_samples; // in the places of the table and sample_view

// screen.c
// The screen's private state, which the explorer owns. It is all zeros on first use.
void *screen_state(Explorer *explorer, const Screen *screen);
void screens_drop_caches(Explorer *explorer);
void screens_release(Explorer *explorer);
// The screen in the main pane, which for the table is the mode's own.
const Screen *main_screen(const Explorer *explorer);
// The screen or pane that gets the keys when no panel is open.
const Screen *screen_in_focus(const Explorer *explorer);
// Like explorer_row, but also NULL while the visible cursor is on a group or a finding instead.
const Row *explorer_highlighted_row(const Explorer *explorer);
// Puts a screen in the main pane and gives it the focus. Call explorer_reselect or explorer_regroup
// afterwards.
void screen_set(Explorer *explorer, const Screen *screen);
// screen_set, then explorer_regroup.
void screen_show(Explorer *explorer, const Screen *screen);
// Handles the screen's key: shows the screen, or returns to the table if it is already shown.
void screen_open(Explorer *explorer, const Screen *screen);
// Shows the table after the view has been narrowed to a finding or a group, and records the way
// back, with the cursors in the screen's state. Takes ownership of the filter. `columns` may be
// NULL.
void drill_down(Explorer *explorer, DrillDownFilter filter, List *lines, List *columns);
void undo_drill_down(Explorer *explorer);
void history_clear(Explorer *explorer);
void move_row_cursor(Explorer *explorer, Motion motion);
// Drawn instead of the rows when there are none: why not, and which key to press.
void screen_draw_empty(const Explorer *explorer, Area area);
// Appends the benchmark's name, after its file's if there are several files. If that is wider than
// `room`, a file that holds only this benchmark is named alone.
void benchmark_label(const Selection *selection, const Group *group, int room, Buf *out);
// "3/41", at the right of the line: where the row cursor is.
void put_row_position(const Explorer *explorer, Area *line);
// That, and the current row's title.
void put_row_title(const Explorer *explorer, Area line);
// Cuts a line off the top for a rule with the current row's title.
void put_row_heading(const Explorer *explorer, Area *area);

// table.c
void table_reset_scroll(Explorer *explorer);
// The width that the essential figures need.
int table_figures_width(const Selection *selection);

// tree.c
void tree_rebuild(Explorer *explorer);
int tree_natural_width(Explorer *explorer);
bool tree_contains(Explorer *explorer, int x, int y);
// Returns whether the click was on a node.
bool tree_click(Explorer *explorer, int x, int y);

// findings.c. The search for findings runs in short slices between keys, so that no key waits for
// it, and it restarts whenever the selection changes.
void findings_start_search(Explorer *explorer);
// Whether a search is unfinished and can proceed, which needs all rows to be judged.
bool findings_are_searching(Explorer *explorer);
// Continues the search for about a millisecond.
void findings_search_briefly(Explorer *explorer);
// For a key that acts on the findings, since it may have been typed before they were ready.
void findings_finish_search(Explorer *explorer);

// Keeps the pane's cursor on a finding, or on the first while another pane has the focus.
void findings_clamp_cursor(Explorer *explorer);
// If the pane has the focus, focuses the view on the current finding's benchmark and devices.
void findings_focus_on_current(Explorer *explorer);
// In a history: opens the runs before and after the change point under the cursor.
void findings_compare_around_current(Explorer *explorer);
// The one under the cursor, or none if the list is empty. The caller releases it.
Highlights findings_current(Explorer *explorer);
// The number of lines that the pane lists.
size_t findings_count(const Explorer *explorer);
// The pane's heading for a pair.
void findings_describe(Explorer *explorer, Buf *out);
void findings_toggle_focus(Explorer *explorer);
int findings_natural_height(Explorer *explorer, int width);
// Returns whether the click was on a finding.
bool findings_click(Explorer *explorer, int x, int y);

// variants.c
// Until the cursor is moved, it is on the first variant that is not the baseline.
size_t variant_cursor(const Explorer *explorer);
// Its place among those that are shown, which outside the ranking it always has.
size_t variant_cursor_slot(const Explorer *explorer);
// Moves the cursor to the variant, and brings that in if it is not shown.
void variants_show(Explorer *explorer, size_t variant);
void variants_bring_in(Explorer *explorer);
// Returns false at the first or last variant.
bool variant_cursor_step(Explorer *explorer, int step);
// The current row's pair for the cursor's variant, with no CMP if that is the baseline. False if
// the variant lacks the state.
bool variant_cursor_row(const Explorer *explorer, const Row *row, Row *pair);
// What b and o do.
void variants_choose_baseline(Explorer *explorer);
void variants_open_pair(Explorer *explorer);

// ranking.c
// Draws the ranking and the dispatch rules, on at most `lines` lines that it cuts off the top.
void ranking_draw_summary(Explorer *explorer, Area *area, int lines);
void ranking_search(Explorer *explorer);

// series.c
// Opens the current row's series, with the cursor on its latest event.
void series_open(Explorer *explorer);
// The run that series_open is to start on instead, for any row that has an event there.
void series_prefer_run(Explorer *explorer, size_t run);
// Opens the runs before and after the event as an ordinary comparison of its benchmark.
void series_compare_around(Explorer *explorer, const HistoryEvent *event);
// Takes the place of the preview of samples under the table.
void series_draw_preview(Explorer *explorer, Area area);
// Appends the bisecting command that the series screen is offering. False if it offers none.
bool series_offered_command(Explorer *explorer, Buf *out);

// samples.c
// Searches the metrics while their page is shown, and the benchmarks elsewhere.
void search_here(Explorer *explorer);
void samples_open(Explorer *explorer);
HistogramStyle samples_style(Explorer *explorer);
// The end of a legend: ", log, 4x", and a gap.
void put_histogram_style(Area *line, HistogramStyle style);
void samples_reset_scroll(Explorer *explorer);
void samples_next_page(Explorer *explorer);
void samples_step_bins(Explorer *explorer, int direction);
void samples_step_zoom(Explorer *explorer, int direction);
void samples_toggle_log_counts(Explorer *explorer);
void samples_toggle_cycles(Explorer *explorer);
