#include "core/words/pairing_advice.h"

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/kernels/totals.h"

#include <ctype.h>

// The explorer makes its warnings again after every key, so only so many names get a suggestion.
enum { MOST_REASONS = 3, MOST_OPTIONS = 16, MOST_SEARCHES = 32 };

typedef struct {
    Map seen;
    Buf reasons, options;
    size_t reason_count, option_count;
} Advice;

PRINTF_LIKE(2) static void add_reason(Advice *advice, const char *format, ...) {
    Buf reason = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&reason, format, arguments);
    va_end(arguments);
    if (map_claim(&advice->seen, buf_text(&reason)) && advice->reason_count++ < MOST_REASONS) {
        buf_separate(&advice->reasons, "; ");
        buf_add(&advice->reasons, buf_text(&reason));
    }
    buf_release(&reason);
}

// `to` is NULL for an axis to ignore.
static void add_option(Advice *advice, const char *from, const char *to) {
    Buf option = {0};
    rename_describe(&(Rename){.from = from, .to = to}, &option);
    if (map_claim(&advice->seen, buf_text(&option)) && advice->option_count++ < MOST_OPTIONS)
        buf_printf(&advice->options, " %s", buf_text(&option));
    buf_release(&option);
}

// A file, benchmark or value that only one side has.
typedef struct {
    const char *name;
    uint64_t contents; // a hash of what a mere renaming would leave unchanged
    bool is_taken;
} Leftover;

typedef VEC(Leftover) Leftovers;

static size_t count_alike(const Leftovers *leftovers, uint64_t contents) {
    size_t count = 0;
    for (size_t i = 0; i < leftovers->count; i++)
        count += leftovers->items[i].contents == contents;
    return count;
}

// The length of the longest end that two names share and that starts with the separator, if any.
static size_t common_tail(const char *from, const char *to, const char *separator) {
    const char *tail = separator ? strstr(from, separator) : NULL;
    while (tail && (tail == from || !text_ends_with(to, tail) || text_equal(to, tail)))
        tail = strstr(tail + 1, separator);
    return tail ? strlen(tail) : 0;
}

// The free leftover of CMP whose name is nearest, among those with the same contents if `strictly`.
// Unrelated things can have the same contents, as all benchmarks without axes do. So unless both
// sides have equally many of those, the names must end alike too.
static Leftover *take_partner(const Leftover *ref, Leftovers sides[SIDE_COUNT],
                              const char *separator, bool strictly) {
    Leftovers *others = &sides[CMP];
    bool is_even = count_alike(&sides[REF], ref->contents) == count_alike(others, ref->contents);
    Suggestions nearest = {.word = ref->name};
    for (const Leftover *cmp = others->items; cmp < vec_end(others); cmp++) {
        bool is_alike = cmp->contents == ref->contents &&
                        (is_even || common_tail(ref->name, cmp->name, separator));
        if (!cmp->is_taken && (!strictly || is_alike))
            suggestions_offer(&nearest, cmp->name);
    }
    for (size_t i = 0; nearest.count && i < others->count; i++) {
        if (others->items[i].name == nearest.candidates[0]) {
            others->items[i].is_taken = true;
            return &others->items[i];
        }
    }
    return NULL;
}

// One alias serves for all the names under a renamed folder, test file or namespace, so their
// common tail is left out.
static void add_alias(Advice *advice, const char *from, const char *to, const char *separator) {
    size_t cut = common_tail(from, to, separator);
    char *from_head = string_printf("%.*s", (int)(strlen(from) - cut), from);
    char *to_head = string_printf("%.*s", (int)(strlen(to) - cut), to);
    add_option(advice, from_head, to_head);
    free(from_head);
    free(to_head);
}

// Leftovers with the same contents pair first. With `guesses`, the rest then pair by name alone.
static void alias_leftovers(Advice *advice, Leftovers sides[SIDE_COUNT], const char *separator,
                            bool guesses) {
    for (int pass = 0; pass < 1 + guesses; pass++) {
        for (size_t i = 0; i < sides[REF].count && i < MOST_SEARCHES; i++) {
            Leftover *ref = &sides[REF].items[i];
            const Leftover *cmp = ref->is_taken ? NULL : take_partner(ref, sides, separator, !pass);
            ref->is_taken |= cmp != NULL;
            if (cmp && !text_equal(ref->name, cmp->name))
                add_alias(advice, ref->name, cmp->name, separator);
        }
    }
}

static void release_leftovers(Leftovers sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        vec_release(&sides[side]);
}

// `kind` is "file" or "benchmark". Releases the lists.
static void advise_on_names(Advice *advice, Leftovers sides[SIDE_COUNT], const char *kind,
                            const char *separator) {
    size_t ref = sides[REF].count, cmp = sides[CMP].count;
    if (ref == 1 && cmp == 1)
        add_reason(advice, "only REF has the %s %s, and only CMP has %s", kind,
                   sides[REF].items->name, sides[CMP].items->name);
    else if (ref && cmp)
        add_reason(advice, "%zu %s%s in REF and %zu in CMP have no partner by name", ref, kind,
                   plural(ref), cmp);
    alias_leftovers(advice, sides, separator, ref == 1 && cmp == 1);
    release_leftovers(sides);
}

// The digits of a type's name survive a change of spelling: float16 is F16.
static uint64_t hash_digits(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = isdigit((unsigned char)*text) ? hash_number(hash, (uint64_t)*text) : hash;
    return hash;
}

static Leftovers values_only_in(const Axis *axis, const Axis *other) {
    Map others = {0};
    for (size_t i = 0; i < other->value_count; i++)
        map_first(&others, other->values[i]->text, other);
    Leftovers values = {0};
    for (size_t i = 0; i < axis->value_count; i++) {
        const AxisValue *value = axis->values[i];
        if (!map_get(&others, value->text))
            vec_push(&values, (Leftover){value->label, hash_digits(value->label), false});
    }
    map_release(&others);
    return values;
}

static bool is_numeric(const Axis *axis) {
    return axis->values[0]->kind != VALUE_TEXT;
}

// Other numbers are other states, and no option should pair them, unless a side never varies them.
static void advise_on_values(Advice *advice, const Axis *ref, const Axis *cmp) {
    Leftovers sides[SIDE_COUNT] = {values_only_in(ref, cmp), values_only_in(cmp, ref)};
    if (sides[REF].count && sides[CMP].count) {
        add_reason(advice, "%s has other values (%s%s in REF, %s%s in CMP)", cmp->name,
                   sides[REF].items->name, sides[REF].count > 1 ? " and more" : "",
                   sides[CMP].items->name, sides[CMP].count > 1 ? " and more" : "");
        if (ref->value_count == 1 && cmp->value_count == 1)
            add_option(advice, cmp->name, NULL);
        else if (!is_numeric(ref) || !is_numeric(cmp))
            alias_leftovers(advice, sides, NULL, sides[REF].count == sides[CMP].count);
    }
    release_leftovers(sides);
}

// How much two axes of different names look like one; 0 for not at all.
static double likeness(const Axis *ref, const Axis *cmp) {
    Leftovers missing = values_only_in(ref, cmp);
    size_t common = ref->value_count - missing.count;
    vec_release(&missing);
    bool has_same_shape = ref->value_count == cmp->value_count && ref->value_count > 1 &&
                          is_numeric(ref) == is_numeric(cmp);
    return (double)common + (has_same_shape ? 0.5 : 0);
}

// The side's axis if the other side lacks it; else NULL.
static const Axis *axis_only_in(const Group *group, size_t index, Side side) {
    const GroupAxis *axis = &group->axes[index];
    bool counts = !axis->is_descriptive && !group->matched->axes[index].is_setting;
    return counts && !axis->axes[other_side(side)] ? axis->axes[side] : NULL;
}

// The index of the free axis that only CMP has and that is most like REF's; SIZE_MAX if none is.
static size_t find_renamed_axis(const Group *group, const Axis *ref, const bool *is_taken) {
    size_t found = SIZE_MAX;
    double best = 0;
    for (size_t i = 0; i < group->axis_count; i++) {
        const Axis *cmp = is_taken[i] ? NULL : axis_only_in(group, i, CMP);
        double score = cmp ? likeness(ref, cmp) : 0;
        found = score > best ? i : found;
        best = greater(score, best);
    }
    return found;
}

static void advise_on_renamed_axes(Advice *advice, const Group *group, bool *is_taken) {
    for (size_t i = 0; i < group->axis_count; i++) {
        const Axis *ref = axis_only_in(group, i, REF);
        size_t found = ref ? find_renamed_axis(group, ref, is_taken) : SIZE_MAX;
        if (found == SIZE_MAX)
            continue;
        const Axis *cmp = group->axes[found].axes[CMP];
        is_taken[i] = is_taken[found] = true;
        add_reason(advice, "REF has the axis %s where CMP has %s", ref->name, cmp->name);
        add_option(advice, ref->name, cmp->name);
        advise_on_values(advice, ref, cmp);
    }
}

static void advise_on_axes(Advice *advice, const Group *group) {
    bool *is_taken = mem_zeroed(group->axis_count, sizeof *is_taken);
    advise_on_renamed_axes(advice, group, is_taken);
    for (size_t i = 0; i < group->axis_count; i++) {
        const Axis *const *axes = group->axes[i].axes, *either = group_axis_either(&group->axes[i]);
        const MatchedAxis *matched = &group->matched->axes[i];
        if (is_taken[i] || !either || !matched->identifies || matched->is_setting)
            continue;
        if (axes[REF] && axes[CMP]) {
            advise_on_values(advice, axes[REF], axes[CMP]);
            continue;
        }
        add_reason(advice, "only %s has the axis %s, without which its states with %s would pair",
                   side_name(axes[REF] ? REF : CMP), either->name, either->values[0]->label);
        add_option(advice, either->name, NULL);
    }
    free(is_taken);
}

// The same for two benchmarks that have the same states. Kernels must also be launched equally
// often.
static uint64_t hash_states(const Benchmark *benchmark) {
    uint64_t hash = 0;
    for (const State *state = benchmark->states; state < benchmark->states + benchmark->state_count;
         state++)
        hash += hash_number(state_hash(benchmark, state),
                            (uint64_t)fmin(fmax(0, kernel_launch_count(state)), UINT32_MAX));
    return hash;
}

static bool has_unpaired_rows_of_both(const Group *group) {
    bool lacks[SIDE_COUNT] = {false, false};
    for (size_t i = 0; i < group->row_count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            lacks[side] |= !group->rows[i].states[side];
    return lacks[REF] && lacks[CMP];
}

static void advise_on_benchmarks(Advice *advice, const Groups *groups) {
    Leftovers sides[SIDE_COUNT] = {{0}, {0}};
    for (size_t i = 0; i < groups->count; i++) {
        const Group *group = groups->items[i];
        Side side = group->benchmarks[CMP] ? CMP : REF;
        const Benchmark *own = group->benchmarks[side];
        if (i && groups->items[i - 1]->matched == group->matched)
            continue;
        if (!group->benchmarks[other_side(side)])
            vec_push(&sides[side], (Leftover){own->bare_name ? own->bare_name : own->name,
                                              hash_states(own), false});
        else if (has_unpaired_rows_of_both(group))
            advise_on_axes(advice, group);
    }
    advise_on_names(advice, sides, "benchmark", "::");
}

// The same for two results that have the same benchmarks, with the same axes.
static uint64_t hash_benchmarks(const Result *result) {
    uint64_t hash = 0;
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        const Benchmark *benchmark = &result->benchmarks.items[b];
        for (size_t i = 0; i < benchmark->axis_count; i++)
            hash += hash_text(0, benchmark->axes[i].name);
        hash += hash_text(1, benchmark->name);
    }
    return hash;
}

static void advise_on_files(Advice *advice, const RowsRef *rows, size_t variant) {
    Leftovers sides[SIDE_COUNT] = {{0}, {0}};
    Groups groups = {0};
    for (size_t i = 0; i < rows->files.count; i++) {
        const Groups *all = &rows->files.items[i]->groups;
        groups.count = 0;
        for (size_t k = 0; k < all->count; k++)
            if (all->items[k]->variant == variant)
                vec_push(&groups, all->items[k]);
        if (!groups.count)
            continue;
        const Group *first = groups.items[0];
        Side side = first->results[CMP] ? CMP : REF;
        if (first->results[other_side(side)])
            advise_on_benchmarks(advice, &groups);
        else
            vec_push(&sides[side],
                     (Leftover){first->file, hash_benchmarks(first->results[side]), false});
    }
    vec_release(&groups);
    advise_on_names(advice, sides, "file", "/");
}

void add_pair_problem(const Selection *selection, size_t variant, ProblemKind kind,
                      const char *cause, Problems *problems) {
    if (cause && selection->has_variants)
        problems_add(problems, kind, NULL, "%s (REF) and %s (CMP): %s",
                     comparison_side(selection->comparison, REF)->title,
                     comparison_variant_title(selection->comparison, variant), cause);
    else if (cause)
        problems_add_copy(problems, &(Problem){kind, .cause = (char *)cause});
}

// The pair is the variant and the baseline.
static void advise_on_pair(const Selection *selection, size_t variant, const Totals *totals,
                           Problems *problems) {
    size_t added = totals->counts[STATUS_ADDED], removed = totals->counts[STATUS_REMOVED];
    if (!added || !removed || totals_matched(totals) >= added + removed)
        return;
    Advice advice = {0};
    advise_on_files(&advice, selection->rows, variant);
    Buf text = {0};
    buf_printf(&text, "%zu of %zu rows pair: %s", totals_matched(totals), totals_rows(totals),
               buf_text(&advice.reasons));
    if (advice.reason_count > MOST_REASONS)
        buf_printf(&text, "; and %zu more", advice.reason_count - MOST_REASONS);
    if (advice.option_count)
        buf_printf(&text, "; if they are the same, %s%s",
                   advice.option_count > MOST_OPTIONS ? "start with" : "add",
                   buf_text(&advice.options));
    if (advice.reason_count)
        add_pair_problem(selection, variant, PROBLEM_WARNING, text.data, problems);
    buf_release(&text);
    buf_release(&advice.reasons);
    buf_release(&advice.options);
    map_release(&advice.seen);
}

static void advise_on_variants(const Selection *selection, Problems *problems) {
    Totals totals[MOST_VARIANTS] = {0};
    for (size_t i = 0; i < selection->counted.count; i++) {
        Pairs pairs = row_pairs(selection->counted.items[i]);
        for (size_t k = 0; k < pairs.count; k++)
            totals_add_row(&totals[pairs.items[k]->group->variant], pairs.items[k]);
    }
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        advise_on_pair(selection, variant, &totals[variant], problems);
}

// A row that left a history long ago is no sign of a renaming in its latest run.
void advise_on_pairing(const Selection *selection, Problems *problems) {
    const MatchRules *rules = &selection->view->criteria.matching;
    if (rules->exact_axes || rules->versus.spec || comparison_is_busy(selection->comparison))
        return;
    Totals totals = selection->totals;
    for (size_t i = 0; selection->is_history && i < selection->counted.count; i++)
        totals.counts[STATUS_REMOVED] -= !selection->counted.items[i]->states[CMP] &&
                                         !selection->counted.items[i]->judgement.failure;
    if (!selection->has_variants)
        advise_on_pair(selection, CMP, &totals, problems);
    else if (selection->ranking.complete < selection->ranking.rows)
        advise_on_variants(selection, problems);
}
