// The judged rows of one program's result files. Making them may read sidecars, so that is a
// worker's job; judging them again by other thresholds reads nothing.
#pragma once

#include "core/config/tolerance.h"
#include "core/judge/pair.h"
#include "core/judge/rule.h"
#include "core/judge/timeline.h"
#include "core/load/inputs.h"

#include <stdatomic.h>

// The runs of a history from `first` up to `end`.
typedef struct {
    size_t first, end;
} RunRange;

typedef struct {
    const char **items;
    size_t count;
} MetricNames;

// The part of a view that decides which rows there are and what is said of them. Its strings are
// borrowed, and must outlast any comparison that has seen them.
typedef struct {
    bool only_paired_files; // as in Inputs
    ValueColumns values;    // as in Inputs
    MatchRules matching;
    const char *labels[MOST_VARIANTS]; // the user's titles for the variants, in turn; or NULL
    const char *baseline;              // a variant's title; NULL for the first
    Conventions conventions;
    const char *metric;    // that is shown; NULL for each tool's main time
    MetricNames named;     // by --metric, all of which are gated
    Directions directions; // applied as the files are read, like the renames
    const Rule *rule;
    Thresholds thresholds;
    Tolerances tolerances;
    const char *config_file; // that some of these came from; or NULL
    bool without_intervals;  // for rows with single runs, which spares reading their sidecars
    struct {
        bool is_on; // the first path is a history, and the second is NEW or the same
        RunRange ranges[SIDE_COUNT]; // to compare as two ordinary sides; all zeros for none
    } history;
} Criteria;

// Reference-counted. It holds a reference to each of its results.
typedef struct {
    size_t references;
    Matches matches;
    Groups groups;
    Groups others; // of the other metrics; see other_metrics.h
    Arena arena;
    Criteria made_for;
    const Rule *judged_by;
    bool is_partial; // made from a history that was still being read
} FileRows;

// `runs` are those of each source that the criteria match. The noise is fitted to these rows alone.
// The caller owns the one reference. Gives up, and returns NULL, once `*abandoned` is true.
FileRows *file_rows_new(const char *file, const Results *runs, const Criteria *criteria,
                        const atomic_bool *abandoned);
// The same for rows with timelines.
FileRows *file_rows_of_history(const char *file, const HistoryRuns *runs, const Criteria *criteria,
                               const atomic_bool *abandoned);
// Both take NULL, and are for one thread at a time.
FileRows *file_rows_ref(FileRows *rows);
void file_rows_unref(FileRows *rows);

LoadRules criteria_load_rules(const Criteria *criteria);
// Whether a kernel is one row, whatever the shapes of its launches.
bool criteria_want_whole_kernels(const Criteria *criteria);
// Whether rows made for the first criteria have the matches and the evidence that the second need.
bool criteria_suffice(const Criteria *made_for, const Criteria *wanted);
// Gives the rows whose CMP is this variant their intervals, but for those of a further metric that
// is gated, which has a fit of its own. They must then be judged again.
void file_rows_apply_noise(FileRows *rows, size_t variant, NoiseModel *model);
// Fits the noise of each such metric among these groups, and gives its rows their intervals.
void groups_fit_gated_metrics(const Groups *others);
// Judges every row again. The criteria that the rows were made for must suffice for these.
void file_rows_judge(FileRows *rows, const Criteria *criteria);
