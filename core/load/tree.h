// Lists the files under a path that may be results.
#pragma once

#include "core/base/error.h"
#include "core/base/vec.h"

typedef struct {
    char *path;       // for opening, so not safe to show
    const char *name; // relative to the root; points into `path`
    char *key;        // the name that it pairs by
} TreeFile;

// Owns its strings.
typedef struct {
    bool is_folder;
    VEC(TreeFile) files; // sorted by name
    Strings problems;    // what could not be looked into
} Tree;

// A root that is not a folder is a tree of one file. Fails only if the root cannot be read.
// An Nsight Compute report stands for the CSV and the Google Benchmark JSON beside it.
// A flat scan takes only the *.json files at the top that are not empty.
bool tree_scan(Tree *tree, const char *root, bool is_flat, Error *error);
void tree_release(Tree *tree);
