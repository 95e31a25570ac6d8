#include "core/findings/decision_tree.h"

static const Standing *standing_at(const Grower *grower, uint32_t state) {
    return grower->examples->standings[state];
}

double loss_of(const Examples *examples, uint32_t state, size_t variant) {
    const Entry *entry = standing_entry(examples->standings[state], variant);
    return entry_is_measured(entry) ? entry->loss : UNMEASURED;
}

typedef struct Loss {
    uint32_t variant;
    float loss;
} Loss;

// Savings only grow, so `best` stays the best for all the states that have been added.
static void add_savings(Grower *grower, uint32_t state, Choice *best) {
    Choice own = *best;
    double *savings = grower->savings;
    const Loss *end = grower->losses + grower->starts[state + 1];
    for (const Loss *each = grower->losses + grower->starts[state]; each < end; each++) {
        double saving = savings[each->variant] += UNMEASURED - each->loss;
        if (saving > own.saving)
            own = (Choice){each->variant, saving};
    }
    *best = own;
}

static size_t variant_count(const Grower *grower) {
    return standing_at(grower, 0)->first->group->matches->source_count;
}

static void clear_savings(Grower *grower) {
    memset(grower->savings, 0, variant_count(grower) * sizeof *grower->savings);
}

Choice grower_choose(Grower *grower, States states) {
    Choice best = {0};
    for (size_t i = 0; i < states.count; i++)
        add_savings(grower, states.items[i], &best);
    clear_savings(grower);
    return best;
}

bool condition_holds(const Examples *examples, const Condition *condition, uint32_t state) {
    const Feature *feature = &examples->features[condition->feature];
    uint32_t code = feature->codes[state];
    if (condition->test == AXIS_IS)
        return code == condition->code;
    return code < feature->number_count &&
           (code <= condition->code) == (condition->test == AXIS_AT_MOST);
}

// Splitting a node.

// Sums over the states on one side of a split.
typedef struct {
    double count, tolerance;
    double kept; // the saving of the node's variant
    double best; // that of the side's own
} Part;

typedef struct {
    Condition condition;
    uint32_t next; // the least code of the node's that is above the condition's
    double gain, separation;
} Split;

static void add_to_part(const Grower *grower, const Node *node, uint32_t state, Part *part) {
    part->count++;
    part->tolerance += log1p(standing_at(grower, state)->tolerance);
    part->kept += UNMEASURED - loss_of(grower->examples, state, node->choice.variant);
}

// Gains under the tolerance are mostly noise, and would cut the states at random.
static double gain_of(const Part *part) {
    return part->best - part->kept >= part->tolerance ? part->best - part->kept : 0;
}

// Where no split gains, as around a small region of exceptions, the best is that of a regression
// tree on the losses of the node's variant.
static void offer_split(Split *best, Split split, const Part parts[2]) {
    if (parts[0].count == 0 || parts[1].count == 0)
        return;
    split.gain = gain_of(&parts[0]) + gain_of(&parts[1]);
    split.separation = square(parts[0].kept / parts[0].count - parts[1].kept / parts[1].count) /
                       (1 / parts[0].count + 1 / parts[1].count);
    double more = split.gain - best->gain;
    if (fabs(more) > 1e-4 ? more > 0 : split.separation > best->separation)
        *best = split;
}

// A counting sort into the spare list.
static States sort_by_code(const Grower *grower, States states, const Feature *feature) {
    size_t *starts = mem_zeroed(feature->value_count + 2, sizeof *starts);
    for (size_t i = 0; i < states.count; i++)
        starts[feature->codes[states.items[i]] + 1]++;
    for (size_t code = 0; code < feature->value_count; code++)
        starts[code + 1] += starts[code];
    for (size_t i = 0; i < states.count; i++)
        grower->spare[starts[feature->codes[states.items[i]]]++] = states.items[i];
    free(starts);
    return (States){grower->spare, states.count};
}

static void try_thresholds(Grower *grower, const Node *node, States sorted, size_t index,
                           Split *best) {
    const Feature *feature = &grower->examples->features[index];
    Part *above = mem_zeroed(sorted.count, sizeof *above), part = {0};
    Choice choice = {0};
    for (size_t i = sorted.count; i-- > 1;) {
        add_to_part(grower, node, sorted.items[i], &part);
        add_savings(grower, sorted.items[i], &choice);
        part.best = choice.saving;
        above[i] = part;
    }
    clear_savings(grower);
    part = (Part){0};
    choice = (Choice){0};
    for (size_t i = 1; i < sorted.count; i++) {
        uint32_t code = feature->codes[sorted.items[i - 1]], next = feature->codes[sorted.items[i]];
        add_to_part(grower, node, sorted.items[i - 1], &part);
        add_savings(grower, sorted.items[i - 1], &choice);
        part.best = choice.saving;
        if (code != next && code < feature->number_count)
            offer_split(best, (Split){{index, AXIS_AT_MOST, .code = code}, .next = next},
                        (Part[]){part, above[i]});
    }
    clear_savings(grower);
    free(above);
}

// Each text against all the others.
static void try_texts(Grower *grower, const Node *node, States sorted, size_t index, Split *best) {
    const Feature *feature = &grower->examples->features[index];
    size_t variants = variant_count(grower);
    Part whole = {0};
    for (size_t i = 0; i < sorted.count; i++) {
        add_to_part(grower, node, sorted.items[i], &whole);
        add_savings(grower, sorted.items[i], &(Choice){0});
    }
    double *totals = memcpy(mem_resize(NULL, variants, sizeof *totals), grower->savings,
                            variants * sizeof *totals);
    clear_savings(grower);
    for (size_t start = 0, end = 0; start < sorted.count; start = end) {
        uint32_t code = feature->codes[sorted.items[start]];
        Part own = {0};
        Choice choice = {0};
        for (; end < sorted.count && feature->codes[sorted.items[end]] == code; end++) {
            add_to_part(grower, node, sorted.items[end], &own);
            add_savings(grower, sorted.items[end], &choice);
        }
        own.best = choice.saving;
        Part rest = {whole.count - own.count, whole.tolerance - own.tolerance,
                     .kept = whole.kept - own.kept};
        for (size_t variant = 0; variant < variants; variant++)
            rest.best = greater(totals[variant] - grower->savings[variant], rest.best);
        clear_savings(grower);
        if (code >= feature->number_count && code < feature->value_count)
            offer_split(best, (Split){.condition = {index, AXIS_IS, .code = code}},
                        (Part[]){own, rest});
    }
    free(totals);
}

// The roundest number from `low` up to their geometric mean, so that a shape that was not measured
// goes with the nearer of the two. It is a power of two if they are.
static double threshold_between(double low, double high) {
    int exponents[2];
    if (low <= 0)
        return low;
    if (frexp(low, &exponents[0]) == 0.5 && frexp(high, &exponents[1]) == 0.5)
        return ldexp(low, (exponents[1] - exponents[0]) / 2);
    double middle = sqrt(low) * sqrt(high);
    for (int digits = 1; digits <= 6; digits++) {
        double step = pow(10, floor(log10(middle) + 1e-9) + 1 - digits);
        double round = strtod(label_printf("%.6e", floor(middle / step + 1e-9) * step).text, NULL);
        if (round >= low && round < high)
            return round;
    }
    return low;
}

// Other states may have numbers between the node's two, and must go as the threshold says.
static Condition condition_of(const Grower *grower, Split split) {
    Condition condition = split.condition;
    const Feature *feature = &grower->examples->features[condition.feature];
    if (condition.test == AXIS_IS)
        return condition;
    condition.threshold = feature->numbers[condition.code];
    if (split.next < feature->number_count)
        condition.threshold = threshold_between(condition.threshold, feature->numbers[split.next]);
    while (condition.code + 1 < feature->number_count &&
           feature->numbers[condition.code + 1] <= condition.threshold)
        condition.code++;
    return condition;
}

// A node keeps its parent's variant unless another gains the tolerance. So a gain in a few of its
// states is split off, and is not pruned together with the rest. It needs no split if its variant
// is within the tolerance in every state.
static Node *node_new(Grower *grower, States states, const Node *parent) {
    Node node = {states, grower_choose(grower, states), .is_final = true};
    Part part = {.best = node.choice.saving};
    for (size_t i = 0; parent && i < states.count; i++)
        add_to_part(grower, parent, states.items[i], &part);
    if (parent && gain_of(&part) == 0)
        node.choice = (Choice){parent->choice.variant, part.kept};
    for (size_t i = 0; i < states.count && node.is_final; i++)
        node.is_final = loss_of(grower->examples, states.items[i], node.choice.variant) <=
                        lesser(log1p(standing_at(grower, states.items[i])->tolerance) * 0.999, 1e3);
    return arena_copy(&grower->scratch, &node, 1, sizeof node);
}

static void try_feature(Grower *grower, const Node *node, size_t index, Split *best) {
    const Feature *feature = &grower->examples->features[index];
    States sorted = sort_by_code(grower, node->states, feature);
    if (feature->codes[sorted.items[0]] == feature->codes[sorted.items[sorted.count - 1]])
        return;
    if (feature->number_count)
        try_thresholds(grower, node, sorted, index, best);
    if (feature->value_count > feature->number_count)
        try_texts(grower, node, sorted, index, best);
}

static bool split_node(Grower *grower, Node *node, size_t favoured) {
    Split best = {.gain = -1};
    if (favoured != SIZE_MAX)
        try_feature(grower, node, favoured, &best);
    bool is_settled = best.gain >= 0;
    for (size_t i = 0; i < grower->examples->feature_count && !is_settled; i++)
        try_feature(grower, node, i, &best);
    node->is_final = true;
    if (best.gain < 0)
        return false;
    node->condition = condition_of(grower, best);
    uint32_t *states = node->states.items;
    size_t passing = 0;
    for (size_t i = 0; i < node->states.count; i++) {
        uint32_t state = states[i];
        if (condition_holds(grower->examples, &node->condition, state)) {
            states[i] = states[passing];
            states[passing++] = state;
        }
    }
    node->passing = node_new(grower, (States){states, passing}, node);
    node->failing =
        node_new(grower, (States){states + passing, node->states.count - passing}, node);
    return true;
}

// Best first: the leaf that loses most is split next.
const Node *grow_tree(Grower *grower, size_t favoured) {
    States all = {arena_alloc(&grower->scratch, grower->examples->count * sizeof(uint32_t)),
                  grower->examples->count};
    for (uint32_t state = 0; state < all.count; state++)
        all.items[state] = state;
    Node *root = node_new(grower, all, NULL);
    Node *leaves[MOST_LEAVES] = {root};
    for (size_t count = 1; count < MOST_LEAVES;) {
        Node **worst = NULL;
        for (Node **leaf = leaves; leaf < leaves + count; leaf++)
            if (!(*leaf)->is_final && (!worst || node_loss(*leaf) > node_loss(*worst)))
                worst = leaf;
        if (!worst)
            break;
        if (split_node(grower, *worst, favoured)) {
            leaves[count++] = (*worst)->failing;
            *worst = (*worst)->passing;
        }
    }
    return root;
}

Grower grower_new(const Examples *examples) {
    Grower grower = {.examples = examples};
    grower.savings = arena_zeroed(&grower.scratch, variant_count(&grower), sizeof(double));
    grower.spare = arena_alloc(&grower.scratch, examples->count * sizeof(uint32_t));
    grower.starts = arena_zeroed(&grower.scratch, examples->count + 1, sizeof(size_t));
    for (size_t i = 0; i < examples->count; i++)
        grower.starts[i + 1] = grower.starts[i] + examples->standings[i]->measured;
    Loss *next = grower.losses =
        arena_alloc(&grower.scratch, grower.starts[examples->count] * sizeof(Loss));
    for (size_t i = 0; i < examples->count; i++) {
        const Standing *standing = examples->standings[i];
        for (const Entry *each = standing->entries; each < standing->entries + standing->count;
             each++)
            if (entry_is_measured(each))
                *next++ = (Loss){each->variant, (float)each->loss};
    }
    return grower;
}
