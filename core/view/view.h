// What the user is looking at, as one value: filters, order, grouping, columns and the criteria for
// judging. Flags build it, keys edit it, and the screen and every report render it. A View owns
// what it points to, except for static data.
#pragma once

#include "core/session/comparison.h"
#include "core/view/marks.h"
#include "core/view/sort.h"

// A pivot table or a heat map groups rows by their values on this many axes at most.
enum { MOST_GROUPING_AXES = 2 };

typedef enum { GROUPING_NONE, GROUPING_PIVOT, GROUPING_HEAT_MAP } GroupingKind;

typedef struct {
    GroupingKind kind;
    // The names as the user typed them, in View.texts. In a heat map, the first axis gives the
    // lines and the second the columns.
    const char *axes[MOST_GROUPING_AXES];
    size_t axis_count;
} Grouping;

// Which figures a table of rows shows.
typedef enum {
    DISPLAY_CLASSIC,
    DISPLAY_SIMPLE,
    DISPLAY_INTERVALS,
    DISPLAY_EXPLAIN,
    DISPLAY_COUNT,
} DisplayKind;

// A set of statuses, with bit `1 << status` for each.
typedef unsigned StatusSet;

#define ALL_STATUSES ((1U << STATUS_COUNT) - 1)
#define DEFAULT_STATUSES (ALL_STATUSES & ~(1U << STATUS_SKIP))

enum { MOST_PINNED = 10 };

// The smallest value that --max-bytes takes.
enum { LEAST_MAX_BYTES = 64 };

// The node of the explorer's tree that the table shows.
typedef struct {
    char *benchmark; // "FILE:BENCHMARK"; NULL for all
    bool has_devices;
    int devices[SIDE_COUNT];
} Focus;

// The ways in which --compat changes a view. All zeros is nvtui's own behaviour.
typedef struct {
    const char *option; // the value of --compat, for the command that reproduces the view; or NULL
    // Rows that are neither shown nor counted:
    bool drops_unpaired_benchmarks; // those of a benchmark that only one side has
    bool drops_unpaired_states;     // those of a state that only one side has
    bool drops_unusable;            // those that one side skipped, or has no centre for
    bool no_findings;
    bool no_threshold_warning;  // about a fraction that was probably meant as a percentage
    bool unescaped_cells;       // Markdown cells get no code spans, since programs parse them
    const char *ambiguous_word; // replaces AMBG in tables; or NULL
} ViewCompat;

typedef struct {
    NameFilter *name_filter; // or NULL
    Strings benchmarks;
    VEC(AxisFilter) axis_filters;
    Marks marked; // if there are any, only these rows
    Focus focus;
    StatusSet statuses;
    double least_diff; // in percent
    SortKey sort;
    bool reverse;
    Grouping grouping;
    bool ignore_devices;
    DisplayKind display;
    size_t pinned[MOST_PINNED], pinned_count; // variants to show beside the best, among very many
    size_t max_bytes;                         // of the Markdown; 0 for no limit
    ViewCompat compat;
    Criteria criteria;
    ToleranceSettings tolerance_settings; // as they were given; it owns the criteria's patterns
    Acceptances acceptances;              // the criteria point to these, or to the original's
    bool replaces_project_file;           // --config was given where there is a .nvtui.toml
    bool project_sets_tolerance;          // that file is in use, and changes the default
    // The command line gave a second -f or --status, which replaced the first.
    bool has_lost_pattern, has_lost_statuses;
    int job_rounds; // how many nvtui against has just measured; 0 outside that command
    Arena texts;    // the grouping's, and the criteria's, which a worker may read after they have
                    // changed
} View;

void view_init(View *view);
void view_release(View *view);
// A copy that can be edited on its own. It borrows the strings of the grouping and the criteria, so
// the original must outlive it. The caller releases and frees it.
View *view_copy(const View *view);
// A copy for comparison_open_pair: of the baseline and one other variant. It borrows from the
// comparison too.
View *view_copy_for_pair(const View *view, const Comparison *all, size_t variant);

// Each setter leaves the view unchanged if it fails. An empty pattern removes the name filter.
bool view_set_pattern(View *view, const char *pattern, Error *error);
bool view_add_axis_filter(View *view, const char *spec, int scope, Error *error);
// Hides rows whose |%Diff| is below a percentage, written "5" or "5%".
bool view_set_least_diff(View *view, const char *text, Error *error);
// Focuses on a device pair, written "0,1": REF's id, then CMP's, or "-" for a side without one.
bool view_set_focus_devices(View *view, const char *text, Error *error);

// Compares two values of an axis inside one result, written "AXIS=A,B". An empty spec ends that.
bool view_set_versus(View *view, const char *spec, Error *error);
// Drops the oldest if there is no room.
void view_pin_variant(View *view, size_t variant);
void view_set_metric(View *view, const char *name);
bool view_set_display(View *view, const char *name, Error *error);
const char *display_name(DisplayKind display);
// `axes` is "AXIS" or "AXIS,AXIS".
bool view_set_grouping(View *view, GroupingKind kind, const char *axes, Error *error);

// The name filter's pattern; "" if there is none.
const char *view_pattern(const View *view);
void view_remove_axis_filter(View *view, size_t index);
// Focuses on the group's benchmark, and on its device pair if asked. NULL focuses on everything.
void view_focus_on(View *view, const Group *group, bool with_devices);
// Removes every filter, except the focus and the device lists.
void view_clear_filters(View *view);

// The status and %Diff filters hide a row but, unlike the others, leave it in the totals. A state
// is shown if one of its pairs passes both.
bool view_shows_status(const View *view, const Row *row);
bool view_shows_diff(const View *view, const Row *row);

// Whether the group's benchmark and devices are in focus.
bool focus_includes(const Focus *focus, const Group *group);

// A status set is written "slow,fast", or "all".
bool status_set_parse(StatusSet *set, const char *text, Error *error);
void status_set_describe(StatusSet set, Buf *out);

static inline bool status_set_has(StatusSet set, Status status) {
    return set >> status & 1;
}

// The filters below depend on a row's benchmark and axis values, and never on its verdict.
NameMatch view_match_pattern(const View *view, const Group *group);
// Whether --benchmark named the group's benchmark, or was not given.
bool view_lists_benchmark(const View *view, const Group *group);
// Whether the group passes both the name filter and the list of benchmarks.
bool view_selects_benchmark(const View *view, const Group *group);

// Whether an axis filter applies to the group, given the filter's scope.
bool view_filter_applies(const View *view, const AxisFilter *filter, const Group *group);
// An array with a flag for each row of the group: whether it passes the axis filters. The caller
// frees it.
bool *view_filter_rows(const View *view, const Group *group);
