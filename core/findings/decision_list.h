// Which variant to use for which states of one benchmark, as an ordered list of branches. It writes
// a decision tree's leaves as a list, and prunes that branch by branch, as Quinlan's C4.5 does.
#pragma once

#include "core/findings/decision_tree.h"

typedef struct {
    const Condition *conditions; // all must hold; none in the last rule
    size_t condition_count;
    size_t variant;
    // The mean loss that its states would have more without it. It is infinite if some would go to
    // a variant that has not measured them, and NAN for the last rule.
    double gain;
} Branch;

typedef struct {
    const Branch *branches;
    size_t count;
    const uint8_t *taken; // by state: the first branch that it matches
    size_t single;        // the best variant for all the states together
} DecisionList;

// There must be a state. The list is put in the arena.
DecisionList decision_list_learn(const Examples *examples, Arena *arena);
