// Sorts the files of a tree into results, each of which has a file for every run.
#pragma once

#include "core/base/arena.h"
#include "core/load/tree.h"

// Borrows the tree's files.
typedef struct {
    const char *name;           // without the round's folder
    char *key;                  // to pair by
    VEC(const TreeFile *) runs; // in the order of the rounds
} TreeResult;

typedef VEC(TreeResult) TreeResults;

// In the tree's order.
TreeResults tree_results(const Tree *tree);
void tree_results_release(TreeResults *results);
