#include "core/findings/dispatch.h"

#include "core/base/numbering.h"
#include "core/base/text.h"
#include "core/findings/decision_list.h"

enum { MOST_FOLDS = 5 };

// A search in which no two variants meet has a key too many, and more variants than branches.
static bool can_have_rule(const RowList *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (standing_is_contested(rows->items[i]->standing))
            return true;
    return rows->items[0]->group->matches->source_count <= MOST_LEAVES;
}

// Where the baseline lacks rows, those of one benchmark come from several groups.
DispatchQueue dispatch_queue(const Row *const *rows, size_t count) {
    Numbering matches = {0};
    VEC(RowList) lists = {0};
    for (size_t i = 0; i < count; i++) {
        if (!rows[i]->standing->best || rows[i]->group->matches->is_application)
            continue;
        size_t number = numbering_add(&matches, hash_number(0, (uintptr_t)rows[i]->group->match));
        if (number >= lists.count)
            vec_push(&lists, (RowList){0});
        vec_push(&lists.items[number], rows[i]);
    }
    DispatchQueue queue = {0};
    for (RowList *list = lists.items; list < vec_end(&lists); list++) {
        for (size_t i = 0, kept = can_have_rule(list) ? list->count : 0; i < kept; i++)
            vec_push(&queue.rows, list->items[i]);
        vec_release(list);
    }
    vec_release(&lists);
    numbering_release(&matches);
    return queue;
}

// From axes to features.

typedef struct {
    const AxisValue *value;
    double number; // NAN for a text
    uint32_t code;
    size_t order; // of appearance
} Level;

typedef struct {
    size_t axis;
    const AxisValue **values; // by code
} FeatureAxis;

typedef struct {
    const Row *const *rows;
    Examples examples;
    FeatureAxis *axes; // by feature
    Arena scratch;
} Training;

// As in an axis filter, a version such as 3.10 is no number.
static double number_of(const AxisValue *value) {
    return value->kind == VALUE_TEXT && strchr(value->text, '.') ? NAN
                                                                 : (double)axis_number(value->text);
}

// A filter trims its values.
static bool can_be_spelled(const char *text) {
    return *text && *text != ' ' && !text_ends_with(text, " ");
}

static int by_number_or_order(const void *a, const void *b) {
    const Level *left = *(const Level *const *)a, *right = *(const Level *const *)b;
    if (isnan(left->number) != isnan(right->number))
        return isnan(left->number) ? 1 : -1;
    if (islessgreater(left->number, right->number))
        return left->number < right->number ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static Feature feature_of(Training *training, FeatureAxis *axis) {
    size_t count = training->examples.count;
    Map by_text = {0};
    VEC(Level *) levels = {0};
    const Level **by_row = mem_zeroed(count, sizeof(Level *));
    for (size_t i = 0; i < count; i++) {
        const AxisValue *value = row_value(training->rows[i], axis->axis);
        if (!value || !can_be_spelled(value->text))
            continue;
        void **slot = map_slot(&by_text, value->text);
        if (!*slot) {
            Level level = {value, number_of(value), .order = levels.count};
            *slot = arena_copy(&training->scratch, &level, 1, sizeof level);
            vec_push(&levels, *slot);
        }
        by_row[i] = *slot;
    }
    vec_sort(&levels, by_number_or_order);
    double *numbers = arena_alloc(&training->scratch, levels.count * sizeof *numbers);
    uint32_t *codes = arena_alloc(&training->scratch, count * sizeof *codes);
    Feature feature = {numbers, .codes = codes};
    axis->values = arena_alloc(&training->scratch, levels.count * sizeof(AxisValue *));
    for (size_t i = 0; i < levels.count; i++) {
        Level *level = levels.items[i];
        if (!i || level->number != levels.items[i - 1]->number) {
            numbers[feature.value_count] = level->number;
            axis->values[feature.value_count++] = level->value;
            feature.number_count += isnan(level->number) ? 0 : 1;
        }
        level->code = feature.value_count - 1;
    }
    for (size_t i = 0; i < count; i++)
        codes[i] = by_row[i] ? by_row[i]->code : feature.value_count;
    free(by_row);
    vec_release(&levels);
    map_release(&by_text);
    return feature;
}

// A rule tests only the axes that tell states apart, and whose names a filter can spell.
static void training_init(Training *training, const Row *const *rows, size_t count) {
    const MatchedBenchmark *matched = rows[0]->group->matched;
    *training = (Training){rows, .examples.count = count};
    const Standing **standings = arena_alloc(&training->scratch, count * sizeof(Standing *));
    for (size_t i = 0; i < count; i++)
        standings[i] = rows[i]->standing;
    Feature *features = arena_alloc(&training->scratch, matched->axis_count * sizeof *features);
    training->axes = arena_alloc(&training->scratch, matched->axis_count * sizeof(FeatureAxis));
    size_t found = 0;
    for (size_t axis = 0; axis < matched->axis_count; axis++) {
        if (!matched->axes[axis].identifies || strpbrk(matched->axes[axis].name, "=<>"))
            continue;
        training->axes[found].axis = axis;
        features[found] = feature_of(training, &training->axes[found]);
        found++;
    }
    training->examples = (Examples){standings, count, features, found};
}

// From the list to branches.

// Without its tag, as in T{ct}, unless that tells it from another axis.
static const char *axis_name(const Group *group, size_t axis, Arena *arena) {
    const char *name = group->axes[axis].name;
    char *bare = arena_take(arena, string_printf("%.*s", (int)axis_bare_length(name), name));
    return axis_find(group, bare) == axis ? bare : name;
}

static DispatchTest test_of(const Training *training, const Condition *condition, Arena *arena) {
    const FeatureAxis *axis = &training->axes[condition->feature];
    const AxisValue *value = axis->values[condition->code];
    double threshold = condition->threshold;
    DispatchTest test = {axis->axis, axis_name(training->rows[0]->group, axis->axis, arena),
                         condition->test, value->text, .threshold = threshold};
    if (test.test == AXIS_IS) {
        test.spec = arena_take(arena, axis_filter_spell(test.name, &value, 1));
        return test;
    }
    if (threshold == floor(threshold) && fabs(threshold) < 1e15)
        test.value = arena_take(arena, string_printf("%.0f", threshold));
    else if (threshold != number_of(value)) // which keeps any digits that a double lacks
        test.value = arena_string(arena, format_exact(threshold).text);
    test.spec = arena_take(
        arena, string_printf("%s%s%s", test.name, dispatch_test_sign(&test), test.value));
    return test;
}

// The values that the branch's rows have. Those that no test can name pass none.
static Restriction restriction_of(const Training *training, const DecisionList *list, size_t branch,
                                  size_t index, Arena *arena) {
    const Feature *feature = &training->examples.features[index];
    bool *is_used = mem_zeroed(feature->value_count + 1, sizeof *is_used);
    for (size_t i = 0; i < training->examples.count; i++)
        is_used[feature->codes[i]] |= list->taken[i] == branch;
    Restriction restriction = {training->axes[index].axis, SPAN_LISTED,
                               .values = arena_alloc(arena, feature->value_count * sizeof(void *))};
    for (uint32_t code = 0; code < feature->value_count; code++)
        if (is_used[code])
            restriction.values[restriction.value_count++] = training->axes[index].values[code];
    if (restriction.value_count > 1)
        restriction.span = SPAN_BETWEEN;
    free(is_used);
    return restriction;
}

static DispatchBranch branch_of(const Training *training, const DecisionList *list, size_t index,
                                Arena *arena) {
    const Branch *learnt = &list->branches[index];
    DispatchTest *tests = arena_alloc(arena, learnt->condition_count * sizeof *tests);
    Restriction *restrictions = arena_alloc(arena, learnt->condition_count * sizeof *restrictions);
    DispatchBranch branch = {tests, learnt->condition_count, learnt->variant,
                             .region = {training->rows[0]->group, .restrictions = restrictions}};
    for (size_t i = 0; i < learnt->condition_count; i++) {
        size_t feature = learnt->conditions[i].feature;
        tests[i] = test_of(training, &learnt->conditions[i], arena);
        if (!i || feature != learnt->conditions[i - 1].feature)
            restrictions[branch.region.restriction_count++] =
                restriction_of(training, list, index, feature, arena);
    }
    RowList rows = {0};
    for (size_t i = 0; i < training->examples.count; i++) {
        if (list->taken[i] != index)
            continue;
        vec_push(&rows, training->rows[i]);
        branch.exceptions +=
            !entry_leads(standing_entry(training->rows[i]->standing, branch.variant));
    }
    branch.region.rows = arena_copy(arena, rows.items, rows.count, sizeof(Row *));
    branch.region.row_count = rows.count;
    branch.ratio = isfinite(learnt->gain)
                       ? ratio_of_loss(training->rows[0]->standing->metric, -learnt->gain)
                       : NAN;
    vec_release(&rows);
    return branch;
}

static bool test_holds(const DispatchTest *test, const AxisValue *value) {
    if (test->test == AXIS_IS)
        return text_equal(test->value, value->text);
    double number = number_of(value);
    return test->test == AXIS_ABOVE ? number > test->threshold : number <= test->threshold;
}

size_t dispatch_variant_for(const Dispatch *dispatch, const AxisValue *const *shape) {
    for (const DispatchBranch *branch = dispatch->branches;; branch++) {
        bool may_hold = true, is_known = true;
        for (size_t i = 0; i < branch->test_count; i++) {
            const AxisValue *value = shape[branch->tests[i].axis];
            is_known &= value != NULL;
            may_hold &= !value || test_holds(&branch->tests[i], value);
        }
        if (may_hold)
            return is_known ? branch->variant : NO_VARIANT;
    }
}

// What the rule loses.

typedef struct {
    double mean, most; // over the contested states; NAN if there are none
    size_t unmeasured;
} Losses;

static Losses losses_of(const DecisionList *list, const Standing *const *standings, size_t count) {
    Losses losses = {.most = NAN};
    double contests = 0;
    for (size_t i = 0; i < count; i++) {
        size_t variant = list->branches[list->taken ? list->taken[i] : 0].variant;
        const Entry *entry = standing_entry(standings[i], variant);
        losses.unmeasured += !entry_is_measured(entry);
        if (!entry_is_measured(entry) || !standing_is_contested(standings[i]))
            continue;
        contests++;
        losses.mean += entry->loss;
        losses.most = fmax(losses.most, entry->loss);
    }
    losses.mean /= contests;
    return losses;
}

// As many as the fewest runs that any variant has of a state. Exact numbers need none.
static size_t count_folds(const Examples *examples) {
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < examples->count && fewest > 1; i++) {
        const Standing *standing = examples->standings[i];
        for (size_t k = 0; k < standing->count; k++) {
            size_t runs = standing->entries[k].figures.count;
            if (entry_is_measured(&standing->entries[k]) && runs && runs < fewest)
                fewest = runs;
        }
    }
    if (fewest == SIZE_MAX)
        return 0;
    return fewest < MOST_FOLDS ? fewest : MOST_FOLDS;
}

static Examples examples_of_fold(Examples all, size_t fold, size_t folds, bool is_held_out,
                                 Arena *arena) {
    const Standing **standings = arena_alloc(arena, all.count * sizeof(Standing *));
    for (size_t i = 0; i < all.count; i++)
        standings[i] = standing_of_fold(all.standings[i], fold, folds, is_held_out, arena);
    all.standings = standings;
    return all;
}

// Cross-validation over the rounds. NAN unless there are two.
static double held_out_loss(const Examples *all) {
    size_t folds = count_folds(all);
    double sum = 0;
    for (size_t fold = 0; folds > 1 && fold < folds; fold++) {
        Arena arena = {0};
        Examples others = examples_of_fold(*all, fold, folds, false, &arena);
        DecisionList list = decision_list_learn(&others, &arena);
        Examples trial = examples_of_fold(*all, fold, folds, true, &arena);
        sum += losses_of(&list, trial.standings, trial.count).mean;
        arena_release(&arena);
    }
    return folds > 1 ? sum / (double)folds : NAN;
}

static size_t count_equals(const Examples *examples, size_t variant) {
    const Standing *first = examples->standings[0];
    size_t equals = 0;
    for (const Entry *other = first->entries; other < first->entries + first->count; other++) {
        size_t led = 0;
        while (led < examples->count &&
               entry_leads(standing_entry(examples->standings[led], other->variant)))
            led++;
        equals += led == examples->count && other->variant != variant;
    }
    return equals;
}

static Dispatch dispatch_of(const Training *training, bool validates, Arena *arena) {
    const Examples *examples = &training->examples;
    const MetricInfo *metric = examples->standings[0]->metric;
    Arena scratch = {0};
    DecisionList list = decision_list_learn(examples, &scratch);
    DispatchBranch *branches = arena_alloc(arena, list.count * sizeof *branches);
    for (size_t i = 0; i < list.count; i++)
        branches[i] = branch_of(training, &list, i, arena);
    Losses own = losses_of(&list, examples->standings, examples->count);
    Losses single = losses_of(&(DecisionList){&(Branch){.variant = list.single}, .count = 1},
                              examples->standings, examples->count);
    arena_release(&scratch);
    return (Dispatch){training->rows[0]->group,
                      branches,
                      list.count,
                      single.unmeasured ? NO_VARIANT : list.single,
                      single.unmeasured ? NAN : ratio_of_loss(metric, own.mean - single.mean),
                      ratio_of_loss(metric, own.mean),
                      ratio_of_loss(metric, own.most),
                      validates ? ratio_of_loss(metric, held_out_loss(examples)) : NAN,
                      list.count == 1 ? count_equals(examples, branches->variant) : 0,
                      own.unmeasured};
}

bool dispatch_next(DispatchQueue *queue, bool validates, Dispatch *dispatch, Arena *arena) {
    if (queue->done == queue->rows.count)
        return false;
    const Row *const *rows = queue->rows.items + queue->done;
    size_t count = 1;
    while (queue->done + count < queue->rows.count &&
           rows[count]->group->match == rows[0]->group->match)
        count++;
    queue->done += count;
    Training training;
    training_init(&training, rows, count);
    *dispatch = dispatch_of(&training, validates, arena);
    arena_release(&training.scratch);
    return true;
}
