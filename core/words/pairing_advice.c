#include "core/words/pairing_advice.h"

#include "core/base/text.h"
#include "core/words/table_text.h"

#include <ctype.h>

enum { MOST_REASONS = 3, MOST_NAMES = 3, MOST_OPTIONS = 16 };

typedef struct {
    Map seen;
    Buf reasons, options;
    size_t reason_count, option_count;
} Advice;

// The files, benchmarks, axes or values that only one side has.
typedef VEC(const char *) Unmatched;

// Without letter case, and without the separators before words.
static char *plain_spelling(const char *name) {
    Buf plain = {0};
    for (; *name; name++)
        if (!strchr("_- ", *name) || !isalpha((unsigned char)name[1]) || !plain.length)
            buf_add_char(&plain, (char)tolower((unsigned char)*name));
    return buf_take(&plain);
}

static bool has_both_cases(const char *name) {
    bool has_lower = false, has_upper = false;
    for (; *name; name++) {
        has_lower |= islower((unsigned char)*name) != 0;
        has_upper |= isupper((unsigned char)*name) != 0;
    }
    return has_lower && has_upper;
}

// Any other guess could pair things that differ, and so give a wrong answer. One letter may well
// have two meanings, as "n" and "N" do, and "MBit" is not "Mbit".
static void suggest_spellings(Advice *advice, const Unmatched sides[SIDE_COUNT]) {
    enum { SHORTEST = 3 };
    Map by_spelling = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            char *plain = plain_spelling(sides[side].items[i]);
            const char *ref = side == REF ? map_first(&by_spelling, plain, sides[REF].items[i])
                                          : map_get(&by_spelling, plain);
            Buf option = {0};
            if (side == CMP && ref && strlen(plain) >= SHORTEST && isalpha((unsigned char)*plain) &&
                !(has_both_cases(ref) && has_both_cases(sides[CMP].items[i])))
                rename_describe(&(Rename){.from = ref, .to = sides[CMP].items[i]}, &option);
            if (option.length && map_claim(&advice->seen, option.data) &&
                advice->option_count++ < MOST_OPTIONS)
                buf_printf(&advice->options, " %s", option.data);
            buf_release(&option);
            free(plain);
        }
    }
    map_release(&by_spelling);
}

static void list_side(const Unmatched *names, Side side, Buf *out) {
    enum { WIDEST = 60 };
    buf_printf(out, "%s has ", side_name(side));
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++) {
        buf_add(out, i ? ", " : "");
        text_shorten(out, names->items[i], WIDEST);
    }
    if (names->count > MOST_NAMES)
        buf_printf(out, " and %zu more", names->count - MOST_NAMES);
}

// "of the unmatched axes, REF has n, and CMP has size". Releases the lists.
static void add_reason(Advice *advice, const char *what, Unmatched sides[SIDE_COUNT]) {
    Buf reason = {0};
    suggest_spellings(advice, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (sides[side].count && reason.length)
            buf_add(&reason, ", and ");
        else if (sides[side].count)
            buf_printf(&reason, "of the unmatched %s, ", what);
        if (sides[side].count)
            list_side(&sides[side], side, &reason);
        vec_release(&sides[side]);
    }
    if (reason.length && map_claim(&advice->seen, reason.data) &&
        advice->reason_count++ < MOST_REASONS) {
        buf_separate(&advice->reasons, "; ");
        buf_add(&advice->reasons, reason.data);
    }
    buf_release(&reason);
}

// The values of the side's rows that lack the other side.
static Unmatched values_of_unpaired(const Group *group, size_t axis, Side side) {
    const uint32_t *places = group_places(group, axis);
    bool *is_listed = mem_zeroed(group->axes[axis].place_count, sizeof *is_listed);
    Unmatched values = {0};
    for (size_t i = 0; i < group->row_count; i++) {
        if (!places[i] || is_listed[places[i]] || group->rows[i].states[other_side(side)])
            continue;
        is_listed[places[i]] = true;
        vec_push(&values, group->axes[axis].values[places[i]]->label);
    }
    free(is_listed);
    return values;
}

static void drop_common(Unmatched sides[SIDE_COUNT]) {
    Map has[SIDE_COUNT] = {{0}, {0}};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            map_first(&has[side], sides[side].items[i], has);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        size_t kept = 0;
        for (size_t i = 0; i < sides[side].count; i++)
            if (!map_get(&has[other_side(side)], sides[side].items[i]))
                sides[side].items[kept++] = sides[side].items[i];
        sides[side].count = kept;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        map_release(&has[side]);
}

static void list_rows(Advice *advice, const Group *group) {
    Unmatched rows[SIDE_COUNT] = {{0}, {0}};
    Arena arena = {0};
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (row->states[REF] && row->states[CMP])
            continue;
        Buf name = {0};
        row_describe(row, &name);
        vec_push(&rows[row->states[CMP] ? CMP : REF], arena_take(&arena, buf_take(&name)));
    }
    add_reason(advice, "rows", rows);
    arena_release(&arena);
}

// Or else the rows, which then combine the same values in other ways.
static void list_axes(Advice *advice, const Group *group) {
    Unmatched names[SIDE_COUNT] = {{0}, {0}};
    size_t listed = 0;
    for (size_t i = 0; i < group->axis_count; i++) {
        const Axis *const *axes = group->axes[i].axes;
        if (!group->matched->axes[i].identifies || group->matched->axes[i].is_setting)
            continue;
        if (!axes[REF] || !axes[CMP]) {
            vec_push(&names[axes[CMP] ? CMP : REF], group->axes[i].name);
            continue;
        }
        Unmatched values[SIDE_COUNT] = {values_of_unpaired(group, i, REF),
                                        values_of_unpaired(group, i, CMP)};
        drop_common(values);
        listed += values[REF].count + values[CMP].count;
        add_reason(advice, label_printf("values of %s", axes[CMP]->name).text, values);
    }
    if (!listed && !names[REF].count && !names[CMP].count)
        list_rows(advice, group);
    add_reason(advice, "axes", names);
}

static bool has_unpaired_rows_of_both(const Group *group) {
    bool lacks[SIDE_COUNT] = {false, false};
    for (size_t i = 0; i < group->row_count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            lacks[side] |= !group->rows[i].states[side];
    return lacks[REF] && lacks[CMP];
}

// An application's kernels need no partners.
static void list_unmatched(Advice *advice, const RowsRef *rows, size_t variant) {
    Unmatched files[SIDE_COUNT] = {{0}, {0}}, benchmarks[SIDE_COUNT] = {{0}, {0}};
    const Group *last = NULL;
    for (size_t i = 0; i < rows->groups.count; i++) {
        const Group *group = rows->groups.items[i];
        if (group->variant != variant || (last && last->matched == group->matched))
            continue;
        Side side = group->benchmarks[CMP] ? CMP : REF;
        if (!group->results[other_side(side)]) {
            if (!last || last->matches != group->matches)
                vec_push(&files[side], group->file);
        } else if (group->matches->is_application) {
            continue;
        } else if (!group->benchmarks[other_side(side)]) {
            vec_push(&benchmarks[side], group->brief_name);
        } else if (has_unpaired_rows_of_both(group)) {
            list_axes(advice, group);
        }
        last = group;
    }
    add_reason(advice, "benchmarks", benchmarks);
    add_reason(advice, "files", files);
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

// The pair is the variant and the baseline. In a table, any unpaired rows may be due to a wrong
// key.
static void advise_on_pair(const Selection *selection, size_t variant, const Totals *totals,
                           Problems *problems) {
    size_t added = totals->counts[STATUS_ADDED], removed = totals->counts[STATUS_REMOVED];
    if (!added || !removed)
        return;
    TablesInView tables = tables_in_view(selection);
    bool is_notable = tables.count || totals_matched(totals) < added + removed;
    vec_release(&tables);
    if (!is_notable)
        return;
    Advice advice = {0};
    list_unmatched(&advice, selection->rows, variant);
    Buf text = {0};
    buf_printf(&text, "%zu of %zu rows pair: %s", totals_matched(totals), totals_rows(totals),
               buf_text(&advice.reasons));
    if (advice.reason_count > MOST_REASONS)
        buf_printf(&text, "; and %zu more", advice.reason_count - MOST_REASONS);
    if (advice.option_count)
        buf_printf(&text, "; for names that differ only in spelling, %s%s",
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
    Totals totals[MOST_PATHS] = {0};
    for (size_t i = 0; i < selection->counted.count; i++) {
        for (size_t k = 0; k < row_pair_count(selection->counted.items[i]); k++)
            totals_add_row(&totals[row_pair(selection->counted.items[i], k)->group->variant],
                           row_pair(selection->counted.items[i], k));
    }
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        advise_on_pair(selection, variant, &totals[variant], problems);
}

static void advise_on_versus(const Selection *selection, Problems *problems) {
    const Ranking *ranking = &selection->ranking;
    TablesInView tables = tables_in_view(selection);
    if (tables.count && 2 * ranking->contests < ranking->rows &&
        !selection->view->criteria.tables.keys.count)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "%zu of %zu rows have just one variant; if some keys only describe the "
                     "variant, name the others with --key",
                     ranking->rows - ranking->contests, ranking->rows);
    vec_release(&tables);
}

// A row that left a history long ago is no sign of a renaming in its latest run.
void advise_on_pairing(const Selection *selection, Problems *problems) {
    const MatchRules *rules = &selection->view->criteria.matching;
    if (rules->exact_axes || comparison_is_busy(selection->comparison))
        return;
    if (rules->versus.spec) {
        advise_on_versus(selection, problems);
        return;
    }
    Totals totals = selection->totals;
    for (size_t i = 0; selection->is_history && i < selection->counted.count; i++)
        totals.counts[STATUS_REMOVED] -= !selection->counted.items[i]->states[CMP] &&
                                         !selection->counted.items[i]->judgement.failure;
    if (!selection->has_variants)
        advise_on_pair(selection, CMP, &totals, problems);
    else if (selection->ranking.complete < selection->ranking.rows)
        advise_on_variants(selection, problems);
}
