#include "core/findings/decision_list.h"

#include "core/judge/pooling.h"

// Besides those that keep states from variants that have not measured them.
enum { MOST_BRANCHES = 12 };

typedef struct {
    const Examples *examples;
    Grower grower;
    Criticals criticals;
    VEC(Branch) branches;
    uint64_t *matches; // by state: a bit for each branch whose conditions it meets
    uint64_t kept;     // the branches that have not been pruned
    Arena *arena;
} Learner;

// From the tree to a list.

// By feature, with a lower bound before an upper one.
static size_t place_of(const Condition *condition) {
    return 2 * condition->feature + (condition->test == AXIS_AT_MOST);
}

// A tighter bound replaces one in the same direction.
static Branch with_condition(Branch branch, Condition added, Arena *arena) {
    Condition *conditions = arena_alloc(arena, (branch.condition_count + 1) * sizeof added);
    size_t count = 0, i = 0;
    for (; i < branch.condition_count && place_of(&branch.conditions[i]) < place_of(&added); i++)
        conditions[count++] = branch.conditions[i];
    conditions[count++] = added;
    for (; i < branch.condition_count; i++)
        if (place_of(&branch.conditions[i]) > place_of(&added))
            conditions[count++] = branch.conditions[i];
    return (Branch){conditions, .condition_count = count};
}

// Exceptions come first, so that the leaves which keep the node's variant can merge into one rule.
// Only a test of numbers has an opposite.
static bool lists_failing_first(const Learner *learner, const Node *node) {
    Condition opposite = node->condition;
    opposite.test = AXIS_ABOVE;
    if (node->condition.test == AXIS_IS)
        return false;
    for (size_t i = 0; i < node->failing->states.count; i++)
        if (!condition_holds(learner->examples, &opposite, node->failing->states.items[i]))
            return false;
    if (node->passing->choice.variant != node->failing->choice.variant)
        return node->passing->choice.variant == node->choice.variant;
    return node_loss(node->failing) > node_loss(node->passing);
}

// A child that comes second needs no condition, since the first has taken the other states.
static void list_leaves(Learner *learner, const Node *root) {
    struct {
        const Node *node;
        Branch branch;
    } pending[MOST_LEAVES] = {{.node = root}};
    for (size_t count = 1; count > 0;) {
        const Node *node = pending[--count].node;
        Branch branch = pending[count].branch;
        if (!node->passing) {
            branch.variant = node->choice.variant;
            vec_push(&learner->branches, branch);
            continue;
        }
        bool is_turned = lists_failing_first(learner, node);
        Condition condition = node->condition;
        condition.test = is_turned ? AXIS_ABOVE : condition.test;
        pending[count++].node = is_turned ? node->passing : node->failing;
        pending[count].node = is_turned ? node->failing : node->passing;
        pending[count++].branch = with_condition(branch, condition, learner->arena);
    }
}

static uint64_t bit(size_t branch) {
    return (uint64_t)1 << branch;
}

// But for the condition `skipped`, which may be SIZE_MAX.
static bool meets(const Learner *learner, const Branch *branch, size_t skipped, uint32_t state) {
    for (size_t i = 0; i < branch->condition_count; i++)
        if (i != skipped && !condition_holds(learner->examples, &branch->conditions[i], state))
            return false;
    return true;
}

static void match_states(Learner *learner, size_t index) {
    learner->kept |= bit(index);
    for (uint32_t state = 0; state < learner->examples->count; state++)
        if (meets(learner, &learner->branches.items[index], SIZE_MAX, state))
            learner->matches[state] |= bit(index);
}

// Pruning.

// The last branch matches every state, and is always kept.
static size_t first_match(const Learner *learner, uint32_t state, uint64_t kept) {
    return (size_t)__builtin_ctzll(learner->matches[state] & kept);
}

static States states_of(const Learner *learner, size_t branch) {
    States states = {learner->grower.spare, 0};
    for (uint32_t state = 0; state < learner->examples->count; state++)
        if (first_match(learner, state, learner->kept) == branch)
            states.items[states.count++] = state;
    return states;
}

// What some states gain by their own variant over others.
typedef struct {
    Difference difference;
    double covered; // how many more of them it has measured
} Gain;

static void add_gain(const Learner *learner, uint32_t state, size_t own, size_t other, Gain *gain) {
    const Standing *standing = learner->examples->standings[state];
    const Entry *entries[2] = {standing_entry(standing, own), standing_entry(standing, other)};
    gain->covered += entry_is_measured(entries[0]) - entry_is_measured(entries[1]);
    if (!entry_is_measured(entries[0]) || !entry_is_measured(entries[1]))
        return;
    gain->difference.count++;
    gain->difference.tolerance += standing->tolerance;
    gain->difference.gain += entries[1]->net_loss - entries[0]->net_loss;
    for (size_t i = 0; i < 2 && own != other; i++)
        pooled_add(&gain->difference.noise[i], NULL, &entries[i]->noise);
}

// Of two, the lesser is pruned first.
typedef struct {
    bool is_clear;
    double sum;
} Worth;

static Worth worth_of(const Learner *learner, const Gain *gain) {
    if (gain->covered != 0)
        return (Worth){gain->covered > 0, gain->covered * UNMEASURED};
    return (Worth){difference_is_clear(&gain->difference, &learner->criticals),
                   gain->difference.gain};
}

static bool is_less(Worth a, Worth b) {
    return a.is_clear != b.is_clear ? b.is_clear : a.sum < b.sum;
}

// A branch must gain over the later ones that would take its states. If that is just one, that one
// must also gain over the branch's variant, or the two could be one. Sets the branch's gain.
static Worth weigh_branch(Learner *learner, size_t index) {
    Branch *branches = learner->branches.items;
    States states = states_of(learner, index);
    Gain gain = {0}, converse = {0};
    uint64_t heirs = 0;
    for (size_t i = 0; i < states.count; i++) {
        size_t heir = first_match(learner, states.items[i], learner->kept & ~bit(index));
        heirs |= bit(heir);
        add_gain(learner, states.items[i], branches[index].variant, branches[heir].variant, &gain);
    }
    branches[index].gain =
        gain.covered > 0 ? INFINITY : gain.difference.gain / gain.difference.count;
    Worth worth = worth_of(learner, &gain);
    if (__builtin_popcountll(heirs) != 1)
        return worth;
    size_t heir = (size_t)__builtin_ctzll(heirs);
    states = states_of(learner, heir);
    for (size_t i = 0; i < states.count; i++)
        add_gain(learner, states.items[i], branches[heir].variant, branches[index].variant,
                 &converse);
    return is_less(worth_of(learner, &converse), worth) ? worth_of(learner, &converse) : worth;
}

// The branches that take over its states choose their variants anew.
static void remove_branch(Learner *learner, size_t index) {
    States states = states_of(learner, index);
    uint64_t heirs = 0;
    learner->kept &= ~bit(index);
    for (size_t i = 0; i < states.count; i++)
        heirs |= bit(first_match(learner, states.items[i], learner->kept));
    for (size_t heir = 0; heir < learner->branches.count; heir++)
        if (heirs & bit(heir))
            learner->branches.items[heir].variant =
                grower_choose(&learner->grower, states_of(learner, heir)).variant;
}

static void prune(Learner *learner) {
    for (;;) {
        size_t weakest = SIZE_MAX, optional = 1;
        Worth least = {true, INFINITY};
        for (size_t i = 0; i + 1 < learner->branches.count; i++) {
            if (!(learner->kept & bit(i)))
                continue;
            Worth worth = weigh_branch(learner, i);
            optional += worth.sum < UNMEASURED;
            if (is_less(worth, least)) {
                weakest = i;
                least = worth;
            }
        }
        if (weakest == SIZE_MAX || (least.is_clear && optional <= MOST_BRANCHES))
            return;
        remove_branch(learner, weakest);
    }
}

// Whether, without the condition, the branch would take all the states of a later one, and give no
// state another variant.
static bool would_absorb(const Learner *learner, size_t index, size_t condition) {
    const Branch *branches = learner->branches.items;
    uint64_t used = 0;
    for (uint32_t state = 0; state < learner->examples->count; state++) {
        size_t own = first_match(learner, state, learner->kept);
        if (own <= index || !meets(learner, &branches[index], condition, state))
            used |= bit(own);
        else if (branches[own].variant != branches[index].variant)
            return false;
    }
    return used != learner->kept;
}

// A condition is dropped only to save a branch, since it may matter to shapes that were not
// measured.
static bool widen_a_branch(Learner *learner) {
    for (size_t index = 0; index < learner->branches.count; index++) {
        Branch *branch = &learner->branches.items[index];
        for (size_t i = 0; learner->kept & bit(index) && i < branch->condition_count; i++) {
            if (branch->condition_count == 1 || !would_absorb(learner, index, i))
                continue;
            Condition *own = arena_copy(learner->arena, branch->conditions, branch->condition_count,
                                        sizeof *own);
            memmove(own + i, own + i + 1, (--branch->condition_count - i) * sizeof *own);
            branch->conditions = own;
            match_states(learner, index);
            return true;
        }
    }
    return false;
}

static DecisionList list_kept(const Learner *learner, size_t single) {
    Branch *branches = arena_alloc(learner->arena, learner->branches.count * sizeof *branches);
    uint8_t *taken = arena_alloc(learner->arena, learner->examples->count);
    size_t count = 0;
    for (size_t i = 0; i < learner->branches.count; i++)
        if (learner->kept & bit(i))
            branches[count++] = learner->branches.items[i];
    branches[count - 1].gain = NAN;
    for (uint32_t state = 0; state < learner->examples->count; state++)
        taken[state] = (uint8_t)__builtin_popcountll(
            learner->kept & (bit(first_match(learner, state, learner->kept)) - 1));
    return (DecisionList){branches, count, taken, single};
}

static DecisionList learn_list(Learner *learner, size_t favoured) {
    const Examples *examples = learner->examples;
    memset(learner->matches, 0, examples->count * sizeof *learner->matches);
    learner->branches.count = learner->kept = 0;
    const Node *root = grow_tree(&learner->grower, favoured);
    list_leaves(learner, root);
    for (size_t i = 0; i < learner->branches.count; i++)
        match_states(learner, i);
    if (root->passing && favoured == SIZE_MAX)
        learner->criticals =
            criticals_for(examples->standings, examples->count, examples->standings[0]->benchmarks);
    prune(learner);
    while (widen_a_branch(learner))
        prune(learner);
    return list_kept(learner, root->choice.variant);
}

// The mean loss, and a price for each branch.
static double cost_of(const Learner *learner, const DecisionList *list) {
    static const double PRICE = 0.001;
    double loss = 0;
    for (uint32_t state = 0; state < learner->examples->count; state++)
        loss += loss_of(learner->examples, state, list->branches[list->taken[state]].variant);
    return loss / (double)learner->examples->count + PRICE * (double)list->count;
}

// A greedy tree can cut across a region that another order of the axes keeps whole.
static bool is_worth_other_trees(const Examples *examples, const DecisionList *first) {
    enum { MOST_WORK = 20000 };
    size_t entries = 0;
    for (size_t i = 0; i < examples->count; i++)
        entries += examples->standings[i]->count;
    return first->count > 2 && examples->feature_count > 1 &&
           entries * examples->feature_count <= MOST_WORK;
}

DecisionList decision_list_learn(const Examples *examples, Arena *arena) {
    Learner learner = {examples, grower_new(examples), .arena = arena};
    learner.matches = arena_alloc(&learner.grower.scratch, examples->count * sizeof(uint64_t));
    DecisionList best = learn_list(&learner, SIZE_MAX);
    size_t others = is_worth_other_trees(examples, &best) ? examples->feature_count : 0;
    for (size_t favoured = 0; favoured < others; favoured++) {
        DecisionList other = learn_list(&learner, favoured);
        if (cost_of(&learner, &other) < cost_of(&learner, &best))
            best = other;
    }
    vec_release(&learner.branches);
    arena_release(&learner.grower.scratch);
    return best;
}
