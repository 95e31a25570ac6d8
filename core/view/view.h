// How a view gathers its rows, if it does. It borrows the names.
#pragma once

#include "core/judge/sheet.h"
#include "core/view/columns.h"
#include "core/view/filter.h"
#include "core/view/script.h"
#include "core/view/sort.h"

#include <stddef.h>

enum { MOST_GROUPING_AXES = 2 };

typedef enum { GROUPING_NONE, GROUPING_PIVOT, GROUPING_HEAT_MAP } GroupingKind;

typedef struct {
    GroupingKind kind;
    // As typed. A heat map has the first down its side, and the second across.
    const char *axes[MOST_GROUPING_AXES];
    size_t axis_count;
} Grouping;

// These group like axes, in benchmarks that have no axis of the name.
#define BENCHMARK_AXIS "Benchmark"
#define DEVICE_AXIS "Device"

// What the user is looking at, as one value. Flags build it, keys edit it, and the screen and
// every report render it. It owns what it points to, but for static data.

// A bit for each Status.
typedef unsigned StatusSet;

#define ALL_STATUSES ((1U << STATUS_COUNT) - 1)
#define DEFAULT_STATUSES (ALL_STATUSES & ~(1U << STATUS_SKIP))

enum { LEAST_MAX_BYTES = 64 };

// The node of the explorer's tree that the table shows.
typedef struct {
    char *benchmark; // "FILE:BENCHMARK"; NULL for all
    bool has_devices;
    int devices[SIDE_COUNT];
} Focus;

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
    const Display *display;
    size_t max_bytes;     // of the Markdown; 0 for no limit
    const Script *script; // that it stands in for; or NULL
    Criteria criteria;
    Arena texts; // the grouping's, and the criteria's, which a worker may read after they have
                 // changed
} View;

void view_init(View *view);
void view_release(View *view);

// These leave the view as it was if they fail.
// An empty pattern removes the filter.
bool view_set_pattern(View *view, const char *pattern, Error *error);
bool view_add_axis_filter(View *view, const char *spec, int scope, Error *error);
// "5" or "5%".
bool view_set_least_diff(View *view, const char *text, Error *error);
// "0,1": REF's id, then CMP's; "-" for a side without one.
bool view_set_focus_devices(View *view, const char *text, Error *error);

// "AXIS=A,B"; empty for none.
bool view_set_versus(View *view, const char *spec, Error *error);
void view_set_metric(View *view, const char *name);
// "AXIS" or "AXIS,AXIS".
bool view_set_grouping(View *view, GroupingKind kind, const char *axes, Error *error);

// "" if there is none.
const char *view_pattern(const View *view);
void view_remove_axis_filter(View *view, size_t index);
// A NULL group is all of them.
void view_focus_on(View *view, const Group *group, bool with_devices);
// Everything that hides rows, but the focus and the device lists.
void view_clear_filters(View *view);

// The two filters that hide a row, and leave it in the totals.
bool view_shows_status(const View *view, const Row *row);
bool view_shows_diff(const View *view, const Row *row);

// Whatever its devices.
bool focus_names_group(const Focus *focus, const Group *group);
bool focus_includes(const Focus *focus, const Group *group);

// "slow,fast", or "all".
bool status_set_parse(StatusSet *set, const char *text, Error *error);
void status_set_describe(StatusSet set, Buf *out);

static inline bool status_set_has(StatusSet set, Status status) {
    return set >> status & 1;
}

// The filters that go by what a row is, whatever its verdict: its benchmark's name and its axis
// values.

NameMatch view_match_pattern(const View *view, const Group *group);
// Whether it is among the view's benchmarks, if the view lists any.
bool view_lists_benchmark(const View *view, const Group *group);
// Both of those.
bool view_selects_benchmark(const View *view, const Group *group);

// Whether an axis filter has a say in a group.
bool view_filter_applies(const View *view, const AxisFilter *filter, const Group *group);
// For each row of a listed group, whether it passes the axis filters. The caller frees it.
bool *view_filter_rows(const View *view, const Group *group);
