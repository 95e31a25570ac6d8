// The sources, loaded, matched and judged on worker threads. Everything visible here changes only
// inside comparison_collect, comparison_wait and comparison_set_criteria, on the calling thread.
#pragma once

#include "core/accept/cover.h"
#include "core/session/variants.h"

// All the rows that a comparison has at one moment. It is reference-counted, and keeps its groups,
// rows and results alive, so whoever keeps a pointer to a row also holds one of these. The
// comparison makes a new one when rows come or go.
typedef struct {
    size_t references;
    size_t revision; // rises whenever the rows are judged again
    VEC(FileRows *) files;
    VEC(const Group *) groups; // of all the files, in input order
    size_t row_count;
    Groups others;  // of the metrics that are not shown
    Covering cover; // empty while the comparison is busy
} RowsRef;

// The caller owns the one reference, and adds the files before it shares them.
RowsRef *rows_new(void);
void rows_add(RowsRef *rows, FileRows *file);
// A new one, whose groups are the others of this metric.
RowsRef *rows_of_named_metric(const RowsRef *all, const char *metric);
// Both take NULL, and are for the comparison's thread.
RowsRef *rows_ref(RowsRef *rows);
void rows_unref(RowsRef *rows);

typedef struct Comparison Comparison;

// What differs between ordinary paths and a history.
typedef struct {
    Inputs *(*open)(const char *const *paths, size_t count, LoadRules rules, const Inputs *earlier,
                    Pool *pool, Error *error);
    // Once all is read. Returns whether any file or source moved.
    bool (*settle)(Inputs *inputs);
    FindVariants *find_variants;
    // Whether rows can be made of the file set, with what has been read so far.
    bool (*is_ready)(const Comparison *comparison, size_t set);
    // Fills in what they are made of, in the arena, but for the lists of results. The caller
    // releases those, which hold no references.
    void (*gather)(const Comparison *comparison, size_t set, FileRuns *runs, Arena *arena);
    void (*add_unreadable)(const Comparison *comparison, size_t source, Problems *problems);
    // Fails if the variant has nothing to compare.
    bool (*check)(const Comparison *comparison, size_t variant, Error *error);
} Mode;

// In paths.c and history.c.
extern const Mode paths_mode, history_mode;

struct Comparison {
    const Mode *mode;
    // Borrowed, and not safe to show. A lone source's is there twice, as REF's and as CMP's.
    const char *paths[MOST_PATHS];
    size_t path_count;
    bool is_lone; // one source stands on both sides
    Inputs *inputs;
    Criteria criteria; // as variants_resolve has completed them
    Variants variants;
    RowsRef *rows;
    struct FileSlot *slots; // by file set
    Pool *pool; // whose descriptor is readable when comparison_collect has something to do
    int jobs;
    size_t judging_count; // files whose rows a worker is making
    NoiseModel *noise;    // by the variant that is CMP; good while `fitted_rows` is not 0
    size_t fitted_rows;   // that `noise` was fitted to; 0 before the first fit
    bool needs_fit;       // rows have come since then
};

// Lists the files and starts reading them. Fails if a path cannot be read. The very same pointer
// for both paths opens one source, which is read once. `earlier` may be NULL; of its files, only
// those that have changed are read again.
Comparison *comparison_open(const char *const paths[SIDE_COUNT], const Criteria *criteria, int jobs,
                            const Comparison *earlier, Error *error);
// The same for one source, or for two to MOST_PATHS.
Comparison *comparison_open_paths(const char *const *paths, size_t count, const Criteria *criteria,
                                  int jobs, const Comparison *earlier, Error *error);
// The baseline and one other variant, just as if there were no others. The criteria come from
// criteria_for_pair. It borrows from `all`.
Comparison *comparison_open_pair(const Comparison *all, size_t variant, const Criteria *criteria,
                                 Error *error);
// Cancels the work that is under way. Takes NULL.
void comparison_free(Comparison *comparison);

static inline const char *comparison_variant_title(const Comparison *comparison, size_t variant) {
    return comparison->variants.items[variant].title;
}

// REF is the baseline, and CMP the first of the other variants.
static inline size_t comparison_variant(const Comparison *comparison, Side side) {
    size_t baseline = comparison->criteria.matching.baseline;
    return side == REF ? baseline : !baseline;
}

// Whether the rows can be of different files, so that a benchmark's name needs its file's.
static inline bool comparison_has_several_files(const Comparison *comparison) {
    return comparison->inputs->files.count > 1 && !comparison->variants.file;
}

static inline const Variant *comparison_side(const Comparison *comparison, Side side) {
    return &comparison->variants.items[comparison_variant(comparison, side)];
}

// Sets the runs of each variant, as a Mode's `gather` must, and names them after the file set.
void comparison_gather_variants(const Comparison *comparison, size_t set, FileRuns *runs,
                                Arena *arena);

// The index of the file set that has these matches. The comparison must not be busy.
size_t comparison_set_of(const Comparison *comparison, const Matches *matches);
// Applies the accepted entries to rows of its inputs.
void comparison_cover(const Comparison *comparison, RowsRef *rows);

// Takes in what the workers have finished, without blocking. Returns whether there was any.
bool comparison_collect(Comparison *comparison);
// Collects until nothing is left to do, or for at most this long if it is not negative.
void comparison_wait(Comparison *comparison, int milliseconds);
// Whether rows are still to come, or to be judged by the current criteria.
bool comparison_is_busy(const Comparison *comparison);

// Takes effect at once where the evidence allows. Elsewhere the rows keep their verdicts until a
// worker has new ones; a later call supersedes an earlier one.
void comparison_set_criteria(Comparison *comparison, const Criteria *criteria);
