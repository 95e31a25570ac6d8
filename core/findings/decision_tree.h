// Grows a decision tree over the states of one benchmark, whose leaves each choose a variant and
// cost its losses (CART, by Breiman and others). It is not pruned.
#pragma once

#include "core/config/axis_filter.h"
#include "core/judge/standing.h"

enum { MOST_LEAVES = 64 };

// The loss of a variant in a state that it has not measured. It outweighs any sum of real losses.
#define UNMEASURED 1e6

// An axis, with its values numbered: first the numbers, ascending, and then the texts.
typedef struct {
    const double *numbers;
    uint32_t number_count, value_count;
    const uint32_t *codes; // by state; `value_count` for a value that no test can name
} Feature;

// One state passes AXIS_IS if it has the code, and AXIS_AT_MOST if it has a number up to that one.
typedef struct {
    size_t feature;
    AxisTest test; // one of those, or AXIS_ABOVE
    uint32_t code;
    double threshold; // between that number and the next
} Condition;

typedef struct {
    const Standing *const *standings; // each has a best
    size_t count;
    const Feature *features;
    size_t feature_count;
} Examples;

double loss_of(const Examples *examples, uint32_t state, size_t variant);
bool condition_holds(const Examples *examples, const Condition *condition, uint32_t state);

typedef struct {
    uint32_t *items;
    size_t count;
} States;

typedef struct {
    size_t variant;
    double saving; // the sum of UNMEASURED less its loss, over some states
} Choice;

typedef struct Node {
    States states;
    Choice choice;
    bool is_final;
    Condition condition;
    struct Node *passing, *failing; // NULL in a leaf
} Node;

static inline double node_loss(const Node *node) {
    return UNMEASURED * (double)node->states.count - node->choice.saving;
}

// It borrows the examples, of which there must be one. The caller releases the arena.
typedef struct {
    const Examples *examples;
    // Each state's losses, packed, since a tree takes dozens of passes over them.
    struct Loss *losses;
    size_t *starts;  // by state, and one more
    double *savings; // by variant; zeros between uses
    uint32_t *spare; // room for all the states, which growing a tree overwrites
    Arena scratch;   // has those, and the trees
} Grower;

Grower grower_new(const Examples *examples);
// The variant that loses least over the states.
Choice grower_choose(Grower *grower, States states);
// The `favoured` feature is split first, wherever it can be. SIZE_MAX favours none.
const Node *grow_tree(Grower *grower, size_t favoured);
