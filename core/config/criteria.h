// Criteria: everything that a user can ask of how results are read, matched and judged. The options
// and the config file fill them in. The rules are static data.
#pragma once

#include "core/base/run_range.h"
#include "core/config/acceptance.h"
#include "core/config/thresholds.h"
#include "core/config/tolerance.h"
#include "core/match/rules.h"
#include "core/model/direction.h"
#include "core/tabular/request.h"

typedef enum {
    RULE_INTERVAL,
    RULE_ROBUST,
    RULE_GAP,
    RULE_NOISE,
    RULE_SINGLE,
    RULE_EXACT,
    RULE_RUNS
} RuleId;

// What fills the Status column. core/judge/rule.c applies it.
typedef struct Rule {
    RuleId id;
    const char *name, *character;
    unsigned limits;   // a bit for each Limit that it looks at
    bool uses_samples; // it needs all the Evidence, and not just the spreads
} Rule;

extern const Rule rule_interval, rule_robust, rule_gap, rule_noise;
// These replace any of NVBench's rules for a lone number, for an exact number, and for repeated
// runs.
extern const Rule rule_single, rule_exact, rule_runs;

// The rules that can be asked for.
enum { RULE_COUNT = 4 };
const Rule *rule_at(int index);
const Rule *rule_find(const char *name, Error *error);

// Where NVBench's scripts judge or show a row otherwise than nvtui does. All zeros is nvtui's way.
typedef struct {
    bool only_gpu_time;    // a state that has just a CPU time has no time
    bool judges_skipped;   // a skipped state shows its figures, and is ???? even if both sides skip
    bool needs_both_sides; // a state that one side lacks is not given figures of its own
    bool ignores_ticks;    // a change of one timer tick is not marked
    bool no_nanoseconds;   // the smallest unit of time is the microsecond
    bool rounds_large_falls; // %Diff has two decimals, even where that makes it -100.00%
} Conventions;

// The part of a view that decides which rows there are and what is said of them. Its strings are
// borrowed, and must outlast any comparison that has seen them.
typedef struct {
    bool only_paired_files; // as in Inputs
    TableRequest tables;    // as in Inputs
    MatchRules matching;
    const char *labels[MOST_PATHS]; // the user's titles for the variants, in turn; or NULL
    const char *baseline;           // a variant's title; NULL for the first
    Conventions conventions;
    const char *metric;    // that is shown; NULL for each tool's main time
    Names named;           // by --metric, all of which are gated
    Directions directions; // applied as the files are read, like the renames
    const Rule *rule;
    Thresholds thresholds;
    Tolerances tolerances;
    Acceptances *acceptances; // or NULL; only the comparison's own thread uses them
    const char *config_file;  // that some of these came from; or NULL
    bool without_intervals;   // for rows with single runs, which spares reading their sidecars
    struct {
        bool is_on; // the first path is a history, and the second is NEW or the same
        RunRange ranges[SIDE_COUNT]; // to compare as two ordinary sides; all zeros for none
    } history;
} Criteria;

// Whether the rows have timelines. If two ranges of runs were chosen, they are ordinary rows.
static inline bool criteria_have_timelines(const Criteria *criteria) {
    return criteria->history.is_on && !criteria->history.ranges[CMP].end;
}

// "1-16,17-32" or "16,17": REF's runs and then CMP's, numbered from 1.
bool run_ranges_parse(RunRange ranges[SIDE_COUNT], const char *text, Error *error);
Label run_range_describe(RunRange range);

// Whether a kernel is one row, whatever the shapes of its launches.
bool criteria_want_whole_kernels(const Criteria *criteria);
