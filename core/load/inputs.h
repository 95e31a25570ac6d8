// Loads any number of sources on worker threads. A source is a tree, a file or a pipe, and has one
// or more runs of each program: the files of one name in its folders round-1, round-2 and so on.
// Everything here is for the one thread that owns the pool.
#pragma once

#include "core/base/pool.h"
#include "core/base/run_range.h"
#include "core/load/folder_notes.h"
#include "core/load/result_file.h"
#include "core/load/tree.h"
#include "core/model/direction.h"
#include "core/model/renames.h"

typedef struct {
    const char *path; // borrowed; not safe to show
    FolderNotes notes;
    Tree tree;
    VEC(struct FileSet *) sets; // that have its files, in their order
    // For a run of a history. All but the name are known once every file has been read.
    const char *name;
    const char *commit; // or NULL
    double date;        // as in Result
    bool is_new;        // it was given apart from the folder, as the latest
    bool is_whole;      // it has a result, and nothing that could not be read
} Source;

// The file of one run, and what became of reading it.
typedef struct {
    const char *path; // not safe to show
    size_t source;
    size_t order;        // only for sorting
    size_t round_length; // as tree_file_round_length gives it
    ReadOutcome outcome;
    const char *message;  // why the outcome is not READ_DONE
    uint64_t stamp;       // from just before it was read
    const Result *result; // a reference, or NULL. After a failure, what the file held earlier.
    const Result *unmade; // a reference to a table's cells while it waits, or if it is a pipe
    bool is_waiting;      // its table is read, and its result is yet to be made
    Result *as_shard;     // a copy that stands in for `result` in a merged set; or NULL
} RunFile;

typedef VEC(RunFile) RunFiles;

// The files that hold one program's results, matched across the sources by their relative path.
typedef struct FileSet {
    const char *name; // that path, without the round's folder
    RunFiles files;   // in the order of their sources
    size_t unread;
    Strings merged_names; // of the sets that were merged into it, its own first; or none
} FileSet;

// Which files are read, and what is changed in their results. It borrows its lists.
typedef struct {
    // As NVBench's scripts do: only the top-level JSON files that every source has, each of which
    // must be a result.
    bool only_paired;
    Renames renames;
    Directions directions;
    ReadOptions reading;
    int jobs; // that may make the results of tables
} LoadRules;

// Owns everything that it points to, but for the pool.
typedef struct {
    VEC(Source) sources;
    VEC(FileSet) files; // in the last source's order, then those that only earlier ones have
    LoadRules rules;
    bool *renames_applied; // by rename: whether it has changed anything so far
    Pool *pool;
    Cancellation cancellation;
    size_t file_count, unread_count; // for a progress bar
    size_t waiting_count;            // of those, the tables that wait for the others
    VEC(Task *) deferred;            // the unread files that the pool has not been given yet
    struct {
        const char *path;    // borrowed; NULL unless the sources are the runs of a history
        const char *latest;  // borrowed; the path of the last source if it was given apart; or NULL
        const char *data_js; // the file that all the runs are from; or NULL
        Problems problems;   // on what was passed over, and on the order
        uint64_t dropped_stamp; // the sum for the files of entries that turned out not to be runs
    } history;
    Arena arena; // for the strings of its sources, sets and files
} Inputs;

typedef VEC(const Result *) Results;

// Lists the files and starts reading them. Fails if a path cannot be read. `earlier` may be NULL;
// files that it has read are read again only if they have changed, and if one of those now fails,
// as it does while it is being written, its earlier result stands in. It must have the same
// rules.
Inputs *inputs_open(const char *const *paths, size_t path_count, LoadRules rules,
                    const Inputs *earlier, Pool *pool, Error *error);
// The steps of inputs_open. A source that fails is still added, with no files.
Inputs *inputs_new(LoadRules rules, Pool *pool, Error *error);
bool inputs_add_source(Inputs *inputs, const char *path, Error *error);
void inputs_start(Inputs *inputs, const Inputs *earlier);
// Records which of the renames changed a result that was not read through inputs_start.
void inputs_note_renames(Inputs *inputs, const Result *result);
// After files were added to sets or changed their sources: sorts them, and lists each source's
// sets.
void inputs_index_files(Inputs *inputs);
// Once all is read: keeps just the sources with these indices, in this order.
void inputs_reorder(Inputs *inputs, const size_t *order, size_t count);

// Makes the reads that are under way give up, and ends their child processes.
void inputs_cancel(Inputs *inputs);
// The pool must have been freed first. Takes NULL.
void inputs_free(Inputs *inputs);

// The last step of inputs_start.
void inputs_start_reading(Inputs *inputs, const Inputs *earlier);
// Starts on a history's earlier runs, if its latest have been read, and then on the results of its
// tables. Call it after opening, and after each inputs_accept, once any more urgent task has been
// submitted.
void inputs_start_deferred(Inputs *inputs);
// Takes in one of its own finished tasks, and returns the index of the file set that it was for.
size_t inputs_accept(Inputs *inputs, Task *task);
// Once all is read. Profiles of the same launches in one folder become one result. Then, if each
// source holds just one result, they are the same program's whatever their names, and are put in
// one set. Otherwise the sets that hold the same benchmarks are merged: matching takes such shards
// like runs, and Result.shard tells the two apart. Returns whether any file moved or left its set.
bool inputs_match_by_contents(Inputs *inputs);

// The part of the set's own list that is of one source.
RunFiles file_set_files(const FileSet *set, size_t source);
// The sources from the first that has the file to the last.
RunRange file_set_span(const FileSet *set);
// A source's runs that have been read. The caller releases the list, which holds no references.
Results file_set_runs(const FileSet *set, size_t source);
// The same, but with only the first run of each shard, for all of a source's sets.
Results inputs_first_runs(const Inputs *inputs, size_t source);
// The first of a set's runs; NULL if there is none.
const Result *file_set_result(const FileSet *set, size_t source);
// How many of the source's rounds lack a file that others of them have, and that they were
// meant to write.
size_t file_set_lost_rounds(const Inputs *inputs, const FileSet *set, size_t source);
bool file_set_has_result(const FileSet *set);
// A file that was given by its own path must be a result. One in a tree need not be, unless another
// file of its set is, as after a run that crashed.
bool run_file_is_unreadable(const Inputs *inputs, const FileSet *set, const RunFile *file);
// All its files are read, some hold results, and no source has only files that failed. Opposite
// such a source, calling a state ADDED or REMOVED would be a guess.
bool file_set_is_comparable(const FileSet *set);

// The sum of the stamps of the files that a source now has.
uint64_t source_stamp_on_disk(const Inputs *inputs, const char *path);
