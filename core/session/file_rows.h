// The judged rows of one program's result files. Making them may read sidecars, so that is a
// worker's job; judging them again by other thresholds reads nothing.
#pragma once

#include "core/judge/rule.h"
#include "core/judge/standing.h"
#include "core/judge/timeline.h"
#include "core/load/inputs.h"
#include "core/timeline/drafts.h"

#include <stdatomic.h>

// One program's results, from which rows are made. Whoever fills it in owns what it points to.
typedef struct {
    const char *file, *run_file; // as in Group
    Results *sources;            // by variant; or by run, for rows with timelines
    RunRange span;               // the sources that are in that list; the others have no results
    size_t source_count;
    HistoryRuns history; // all zeros unless the rows are to have timelines
    int jobs;            // the threads that may share the work
    bool has_reruns;     // as in Group
} FileRuns;

// Releases the lists of results, and a reference to each result.
void file_runs_release(FileRuns *runs);

// Reference-counted. It holds a reference to each of its results.
typedef struct {
    size_t references;
    Matches matches;
    Groups groups;
    Groups others;       // of the other metrics; see MetricRole
    Standings standings; // none unless there are three variants or more
    Arena arena;
    Criteria made_for;
    const Rule *judged_by;
    bool is_partial; // made from a history that was still being read
} FileRows;

// The noise is fitted to these rows alone. The caller owns the one reference. Gives up, and returns
// NULL, once `*abandoned` is true.
FileRows *file_rows_of(const FileRuns *runs, const Criteria *criteria,
                       const atomic_bool *abandoned);
// The same for REF's runs and CMP's.
FileRows *file_rows_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                        const atomic_bool *abandoned);
// Both take NULL, and are for one thread at a time.
FileRows *file_rows_ref(FileRows *rows);
void file_rows_unref(FileRows *rows);

// Whether rows made for the first criteria have the matches and the evidence that the second need.
bool criteria_suffice(const Criteria *made_for, const Criteria *wanted);
// Gives the rows their intervals, but for those of a further metric that is gated, which has a fit
// of its own. They must then be judged again. `models` is by the variant that is CMP.
void file_rows_apply_noise(FileRows *rows, const NoiseModel *models);
// The same with models that are fitted to these rows alone. Their standings are measured anew.
void file_rows_fit_noise(FileRows *rows, int jobs);
// A model for each of so many variants, fitted to its own groups, so that each pair is judged as it
// is without the others. The caller frees them.
NoiseModel *groups_fit_noise(const Group *const *groups, size_t count, size_t variants, int jobs);
// Fits the noise of each such metric among these groups, and gives its rows their intervals.
void groups_fit_gated_metrics(const Groups *others);
// Judges every row again. The criteria that the rows were made for must suffice for these.
void file_rows_judge(FileRows *rows, const Criteria *criteria);
