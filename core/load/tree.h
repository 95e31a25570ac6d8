// Lists the files under a path that may be results, and groups repeated runs of the same result.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/model/problem.h"

typedef struct {
    const char *path; // for opening; not sanitised for display
    const char *name; // relative to the root; points into `path`
    const char *key;  // the name by which it is matched with another tree's file
    bool is_empty;    // a CSV with nothing in it
    bool is_profile;  // a report or an export of Nsight Compute
} TreeFile;

// Owns its strings.
typedef struct {
    Arena texts;
    bool is_folder;
    VEC(TreeFile) files;              // sorted by name
    Problems problems;                // one for each entry that could not be read
    size_t round_count;               // its folders round-1, round-2 and so on, empty ones included
    const char *other_table;          // the first CSV file that was left out; or NULL
    VEC(const char *) partial_rounds; // the paths of those that ran only some states
} Tree;

typedef enum {
    SCAN_RESULTS,     // the files of known formats, in all folders
    SCAN_WITH_TABLES, // and any other CSV file
    SCAN_FLAT,        // only the *.json files at the top that are not empty
} TreeScan;

// A root that is not a folder is a tree of one file. Fails only if the root cannot be read.
// An Nsight Compute report stands for the CSV and the Google Benchmark JSON beside it.
bool tree_scan(Tree *tree, const char *root, TreeScan scan, Error *error);
void tree_release(Tree *tree);
// Whether the name is that of a folder of NVBench's sidecars, or of what a job has not finished.
bool tree_skips_name(const char *name);

// The length of the file's path up to and including "round-N/"; 0 if it is in no round.
size_t tree_file_round_length(const TreeFile *file);

// One result of a tree, with a file for each of its runs. Repeated runs are kept in folders called
// round-1, round-2 and so on. It owns the list, and borrows the rest from the tree.
typedef struct {
    const char *name;           // without the round's folder
    const char *key;            // by which it is matched with another tree's result
    VEC(const TreeFile *) runs; // in the order of the rounds
} TreeResult;

typedef VEC(TreeResult) TreeResults;

// Groups the files into results, in the tree's order. The caller releases them.
TreeResults tree_results(const Tree *tree);
// Gives the result another name, and the key that goes with it.
void tree_result_rename(Tree *tree, TreeResult *result, const char *name);
void tree_results_release(TreeResults *results);
