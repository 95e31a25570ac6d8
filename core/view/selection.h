// A view applied to a comparison: the rows to show, in order, and the totals. It borrows the
// comparison's rows, so it must be made again whenever the comparison changes.
#pragma once

#include "core/findings/events.h"
#include "core/judge/ranking.h"
#include "core/model/metric.h"
#include "core/session/applications.h"
#include "core/view/gpu_time.h"
#include "core/view/pivot.h"

// A benchmark and device pair that has rows after the benchmark and axis filters.
typedef struct {
    const Group *group;
    Totals totals;
    size_t shown;
    bool in_focus;
    size_t bad_sidecars; // rows with a problem in a sidecar
} Section;

// The filters, in the order in which they are applied.
typedef enum {
    STAGE_INPUT,
    STAGE_PATTERN,
    STAGE_BENCHMARKS,
    STAGE_AXES,
    STAGE_FOCUS,
    STAGE_STATUS,
    STAGE_LEAST_DIFF,
    STAGE_COUNT,
} Stage;

enum { MOST_SHOWN = 16 };

typedef struct {
    const Comparison *comparison;
    const View *view;
    RowsRef *rows;         // a reference
    bool is_browsing;      // a lone result, with nothing to compare it with
    bool has_variants;     // three or more, so that each row here is the first of a state's pairs
    bool is_history;       // the rows have timelines
    bool may_have_labels;  // by their tool, which spares each frame a look at every row
    VEC(Section) sections; // in input order
    VEC(VisibleRow) visible;
    VEC(const Row *) bad_sidecars; // the rows in focus with a bad sidecar, in input order
    VEC(const Row *) counted;      // the rows that `totals` counts, in input order
    // The rows that the regex, the benchmarks and the axis filters leave, whatever the display
    // filters: the focus, the marks, the statuses and the least %Diff. In input order.
    VEC(const Row *) scope;
    // Of those, the ones in focus, if it has variants. Marks change no dispatch rule.
    RowList focused;
    VEC(const Row *) gated; // of those, the ones that no entry accepts; set when a search starts
    bool is_searching_scope, is_searched;
    Findings scope_findings;        // of `gated`, if `is_searching_scope`; else the next serve
    Findings findings;              // in the counted rows; none until all are judged
    HistoryEvents events;           // likewise, in a history
    Totals totals;                  // in focus
    Ranking ranking;                // of the counted rows, if it has variants
    const MetricInfo *metric;       // of the first row that has one, or that of a time
    Totals suite_totals;            // whatever the focus
    GpuTime gpu_time;               // of the counted rows
    Applications applications;      // of the scope; none while the comparison is busy
    Pivot pivot;                    // if the view has a grouping
    size_t ambiguous[REASON_COUNT]; // the AMBG rows in focus, by their reasons
    double largest_change;          // the largest |log ratio| of a visible FAST or SLOW row
    unsigned limits; // as in Rule: those that the view's rule, or any row in focus, is judged by
    size_t rows_after[STAGE_COUNT];
    size_t too_costly; // benchmarks that the pattern gave up on, which are shown
    // The variants that tables and charts show, by slot. If there are too many, those are the
    // baseline, the best few, and those that the view pins.
    size_t shown[MOST_SHOWN], shown_count;
    Arena arena; // the ranking's
} Selection;

void selection_init(Selection *selection, const Comparison *comparison, const View *view);
// The same without the findings, for a caller that cannot wait for them and has a finder.
void selection_init_rows(Selection *selection, const Comparison *comparison, const View *view);
void selection_start_search(Selection *selection, Finder *finder);
// Goes on with that search for about `effort` rows. Returns true once it has replaced the findings.
bool selection_search(Selection *selection, Finder *finder, size_t effort);
// Whether there is a REF and one CMP, and so findings and a conclusion.
static inline bool selection_compares_two(const Selection *selection) {
    return !selection->is_browsing && !selection->has_variants;
}
static inline bool selection_is_of_applications(const Selection *selection) {
    return selection->applications.list.count && !selection->applications.has_other_rows;
}
// Those that have the row, and what is accepted of it.
static inline const RowsRef *selection_rows_with(const Selection *selection, const Row *row) {
    return row->is_total ? selection->applications.totals : selection->rows;
}
// SIZE_MAX for a variant that is not shown.
size_t selection_slot_of(const Selection *selection, size_t variant);
static inline bool selection_hides_variants(const Selection *selection) {
    return selection->has_variants &&
           selection->shown_count < selection->comparison->variants.count;
}
// After a change to nothing but the view's grouping.
void selection_regroup(Selection *selection);
// Whether there are counted rows, and all of them are of one benchmark.
bool selection_is_one_benchmark(const Selection *selection);
void selection_release(Selection *selection);

// A copy of the visible rows, which the caller frees, sorted by importance for a report that has
// room for only some: FAST and SLOW, then those that look worse or lack a side or data, then the
// rest; large changes before small. Each entry's `order` is its index in `visible`.
VisibleRow *selection_rank(const Selection *selection);
// Whether an entry of that copy is not one of that rest.
bool rank_is_important(const VisibleRow *entry);

// "time", unless another metric was asked for.
const char *selection_metric_name(const Selection *selection);
// Whether there are two sides' total GPU times to compare.
bool selection_has_gpu_time(const Selection *selection);
// Whether the rows have a status worth a column. Those of a lone result seldom do.
bool selection_has_statuses(const Selection *selection);
// Against itself a state has only its lack of data to report.
bool selection_shows_status(const Selection *selection, const Row *row);
// Whether a name needs the device too, to tell the group from its benchmark's others.
bool selection_has_several_devices(const Selection *selection, const Group *group);
// The benchmark, after its file unless there is only one.
void selection_name_benchmark(const Selection *selection, const Group *group, Buf *out);
// A value of one of the pivot's axes, in at most `width` columns. Where there is only one file, a
// benchmark goes by its brief name.
void selection_name_pivot_value(const Selection *selection, size_t axis, size_t index, int width,
                                Buf *out);
