#include "core/conclude/setup_problems.h"

#include "core/base/numbering.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/session/input_check.h"
#include "core/words/pairing_advice.h"

// Above this many bad sidecars in a benchmark, one warning stands for all. Results that were copied
// without their sidecars would otherwise give a warning for every row.
enum { ROWS_NAMED = 8 };

// A faster device can hide any slowdown. A history's processors change with its hosted runners, and
// its noise is measured across them.
static void check_devices(const Selection *selection, const Group *group, Problems *problems) {
    const View *view = selection->view;
    if (!group->device_warning || view->ignore_devices)
        return;
    const DeviceList *lists = view->criteria.matching.devices;
    bool is_meant = lists[REF].count || lists[CMP].count ||
                    (selection->is_history && group->devices[CMP]->id == NO_DEVICE);
    if (is_meant || !group->has_other_models) {
        add_pair_problem(selection, group->variant, PROBLEM_WARNING, group->device_warning,
                         problems);
        return;
    }
    char *cause = string_printf("%s; add --ignore-devices if that is meant", group->device_warning);
    add_pair_problem(selection, group->variant, PROBLEM_INCOMPARABLE, cause, problems);
    free(cause);
}

// "1,234" is a thousand times more with one decimal mark than with the other.
static void check_decimal_marks(const Group *group, Problems *problems) {
    const Result *ref = group->results[REF], *cmp = group->results[CMP];
    if (ref && cmp && (ref->table.is_mark_guessed || cmp->table.is_mark_guessed) &&
        ref->table.decimal_mark && cmp->table.decimal_mark &&
        ref->table.decimal_mark != cmp->table.decimal_mark)
        problems_add(problems, PROBLEM_INCOMPARABLE, NULL,
                     "%s: the sides are read with different decimal marks, of which one is a guess",
                     group->run_file);
}

// Nothing else about a table's column tells which way is worse.
static void warn_of_unknown_direction(const Group *group, Problems *problems) {
    const Row *row = group->rows;
    while (!row->info && row + 1 < group->rows + group->row_count)
        row++;
    const MetricInfo *info = row_metric(row);
    if (info->columns && info->basis == BASIS_NOTHING && !info->is_overridden)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "the column %s states no unit, so less is taken to be better; say which with "
                     "--less-is-better or --more-is-better and its name",
                     info->columns[0]);
}

static void add_group_problems(const Selection *selection, Problems *problems) {
    Numbering matches = {0};
    const Group *last = NULL;
    for (size_t i = 0, seen = 0; i < selection->scope.count;
         last = selection->scope.items[i++]->group) {
        const Group *first = selection->scope.items[i]->group;
        if (first == last ||
            numbering_add(&matches, hash_number(0, (uintptr_t)first->match)) < seen)
            continue;
        seen++;
        for (size_t pair = first->pair; pair < first->pair_count; pair++) {
            const Group *group = first->pairs[pair];
            add_pair_problem(selection, group->variant, PROBLEM_WARNING, group->axis_warning,
                             problems);
            add_pair_problem(selection, group->variant, PROBLEM_WARNING, group->pairing_warning,
                             problems);
            check_devices(selection, group, problems);
            check_decimal_marks(group, problems);
        }
        if (!selection->is_browsing)
            warn_of_unknown_direction(first, problems);
    }
    numbering_release(&matches);
}

static void warn_of_bad_sidecar(const Row *row, size_t others, Problems *problems) {
    Buf message = {0};
    buf_printf(&message, "%s: %s%s", row->group->run_file, row->group->name,
               row->group->axis_count ? " " : "");
    row_describe(row, &message);
    const char *separator = ": ";
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (row->evidence->sides[side].problem) {
            buf_printf(&message, "%s%s", separator, row->evidence->sides[side].problem);
            separator = "; ";
        }
    }
    if (others)
        buf_printf(&message, " (and %zu more rows of this benchmark have such trouble)", others);
    vec_push(problems, (Problem){PROBLEM_WARNING, .cause = buf_take(&message)});
}

static void warn_of_bad_sidecars(const Selection *selection, Problems *problems) {
    size_t first = 0;
    for (size_t i = 0; i < selection->sections.count; i++) {
        size_t count = selection->sections.items[i].bad_sidecars;
        size_t named = count <= ROWS_NAMED ? count : 1;
        for (size_t k = 0; k < named; k++)
            warn_of_bad_sidecar(selection->bad_sidecars.items[first + k], count - named, problems);
        first += count;
    }
}

// They are one problem, so that even the shortest report names them all, unless they are very many.
static void add_failed_variants(const Selection *selection, Problems *problems) {
    size_t count = selection->comparison->variants.count, failed = 0;
    size_t *failures = mem_zeroed(count, sizeof *failures);
    for (size_t i = 0; i < selection->counted.count; i++) {
        const Standing *standing = selection->counted.items[i]->standing;
        if (!standing || !(standing->has_failure || standing->all_lost_runs))
            continue;
        for (const Entry *each = standing->entries; each < standing->entries + standing->count;
             each++)
            failures[each->variant] +=
                each->failure || (standing->all_lost_runs && entry_is_measured(each));
    }
    size_t most_named = selection_hides_variants(selection) ? 2 : count;
    Buf cause = {0};
    for (size_t variant = 0; variant < count; variant++) {
        if (!failures[variant] || failed++ >= most_named)
            continue;
        buf_separate(&cause, "; ");
        buf_printf(&cause, "%s reported an error, or lacks some of its runs, in %s",
                   comparison_variant_title(selection->comparison, variant),
                   describe_row_count(failures[variant]).text);
    }
    if (failed > most_named)
        buf_printf(&cause, "; so did %zu more", failed - most_named);
    if (cause.length)
        vec_push(problems, (Problem){PROBLEM_FAILED, .cause = buf_take(&cause)});
    free(failures);
}

static void warn_of_thresholds(const View *view, Problems *problems) {
    for (Limit limit = 0; limit < LIMIT_COUNT && !view->compat.no_threshold_warning; limit++) {
        double value = threshold(&view->criteria.thresholds, limit);
        if (threshold_is_suspect(&view->criteria.thresholds, limit))
            problems_add(problems, PROBLEM_WARNING, NULL, "%s is %g%%; %g%% would be written %g",
                         limit_info(limit)->key, value * 100, value, value / 100);
    }
}

// These say how to mend a tolerance. A row that passes only by it is a problem of its own.
static void warn_of_tolerances(const Tolerances *tolerances, Problems *problems) {
    Tolerance given = tolerance_default(tolerances), meant = tolerance_as_meant(tolerances, given);
    if (meant.fraction != given.fraction)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "the tolerance is %g%%; in a file, %g%% is written %g", given.fraction * 100,
                     given.fraction, meant.fraction);
    if (meant.gpu_time != given.gpu_time)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     TOLERANCE_GPU_TIME_KEY " is %g seconds; 1 us is written 1e-6", given.gpu_time);
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        given.pattern = &tolerances->benchmarks[i];
        given.fraction = given.pattern->fraction;
        meant = tolerance_as_meant(tolerances, given);
        if (meant.fraction != given.fraction)
            problems_add(problems, PROBLEM_WARNING, NULL,
                         "the tolerance for '%s' is %g%%; %g%% is written %g",
                         name_filter_pattern(given.pattern->filter), given.fraction * 100,
                         given.fraction, meant.fraction);
    }
}

// An entry may be for the total of an application, which is not among the rows.
static void add_unused_entries(const Selection *selection, Problems *problems) {
    static const char *const states[] = {[ENTRY_EXPIRED] = "has expired",
                                         [ENTRY_UNMATCHED] = "matches no row",
                                         [ENTRY_SPENT] = "is spent"};
    const Covering *cover = &selection->rows->cover;
    const RowsRef *totals = selection->applications.totals;
    for (size_t i = 0; i < cover->entries.count; i++) {
        const EntryMatch *each = &cover->entries.items[i];
        if (totals && each->state == ENTRY_UNMATCHED)
            each = &totals->cover.entries.items[i];
        if (each->state != ENTRY_IN_FORCE)
            problems_add(problems, PROBLEM_UNUSED, NULL, "%s: '%s' %s (%s)", each->entry->source,
                         name_filter_pattern(each->entry->benchmark), states[each->state],
                         each->entry->reason);
    }
}

// Sides that have no kernel in common still ran on devices. A variant that crashed has the least
// total, and would rank first.
static void check_applications(const Selection *selection, Problems *problems) {
    const RowsRef *totals = selection->applications.totals;
    for (size_t i = 0; totals && i < totals->groups.count; i++) {
        const Group *group = totals->groups.items[i];
        if (!totals_matched(&selection->totals))
            check_devices(selection, group, problems);
        if (selection->has_variants && group->rows->is_cut_short)
            problems_add(problems, PROBLEM_FAILED, NULL,
                         "%s may have crashed: it lacks most of the baseline's work, and "
                         "has nothing in its place",
                         comparison_variant_title(selection->comparison, group->variant));
    }
}

// Filters that match nothing. One that decides the scope leaves the gate short of what was asked
// for, and one that only decides what is shown gets a warning.

// Adds the suggestions to the cause of the problem that was added last.
static void suggest(Problems *problems, const Suggestions *nearest) {
    Buf hint = {0};
    suggestions_describe(nearest, &hint);
    char *cause = vec_last(problems)->cause;
    vec_last(problems)->cause = text_printf_clean("%s%s", cause, buf_text(&hint));
    free(cause);
    buf_release(&hint);
}

// Says that `word` names no benchmark, and suggests similar names. If `may_have_file`, a word with
// a colon or a slash is compared with "FILE:BENCHMARK".
static void add_unknown_name(const Selection *selection, ProblemKind kind, const char *problem,
                             const char *word, bool may_have_file, Problems *problems) {
    Suggestions nearest = {.word = word};
    Strings names = {0};
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        vec_push(&names, may_have_file && strpbrk(word, ":/")
                             ? string_printf("%s:%s", group->file, group->name)
                             : mem_string(group->name));
        suggestions_offer(&nearest, *vec_last(&names));
    }
    problems_add(problems, kind, NULL, "%s '%s'", problem, word);
    suggest(problems, &nearest);
    strings_release(&names);
}

static bool has_benchmark(const Comparison *comparison, const char *name) {
    for (size_t i = 0; i < comparison->rows->groups.count; i++)
        if (text_equal(comparison->rows->groups.items[i]->name, name))
            return true;
    return false;
}

// The filters that choose rows or benchmarks by name, and the focus.
static void check_chosen_rows(const Selection *selection, Problems *problems) {
    const View *view = selection->view;
    if (view->marked.count && !selection->rows_after[STAGE_AXES])
        problems_add(problems, PROBLEM_WARNING, NULL, "no marked row is in view");
    if (view->focus.has_devices && !view->focus.benchmark && selection->rows_after[STAGE_AXES] &&
        !selection->rows_after[STAGE_FOCUS])
        problems_add(problems, PROBLEM_WARNING, NULL, "no row is on the device pair in focus");
    if (view->name_filter && !selection->rows_after[STAGE_PATTERN])
        add_unknown_name(selection, PROBLEM_UNCOVERED, "no benchmark matches the regex",
                         view_pattern(view), true, problems);
    if (view->has_lost_pattern)
        problems_add(problems, PROBLEM_UNCOVERED, NULL,
                     "only the last --filter counts; join the patterns with |");
    if (view->focus.benchmark && selection->rows_after[STAGE_AXES] &&
        !selection->rows_after[STAGE_FOCUS])
        add_unknown_name(selection, PROBLEM_WARNING, "no row is in the focus",
                         view->focus.benchmark, true, problems);
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (!has_benchmark(selection->comparison, view->benchmarks.items[i]))
            add_unknown_name(selection, PROBLEM_UNCOVERED, "no benchmark is named",
                             view->benchmarks.items[i], false, problems);
}

// What one axis filter matches in the benchmarks that it applies to.
typedef struct {
    const AxisFilter *filter;
    size_t having, lacking; // benchmarks, with and without the axis
    bool matched;
    Suggestions names, values;
} AxisScan;

static void scan_values(AxisScan *scan, const Axis *axis) {
    const AxisTerm *term = &scan->filter->terms.items[0];
    long double wanted = scan->filter->in_exponents ? exp2l(term->first) : term->first;
    for (size_t i = 0; axis && i < axis->value_count && !scan->matched; i++) {
        const AxisValue *value = axis->values[i];
        const char *shown = axis_value_spelling(value);
        long double distance = fabsl(axis_number(value->text) - wanted);
        scan->matched = axis_filter_passes(scan->filter, value);
        if (isnan(distance))
            suggestions_offer(&scan->values, shown);
        else
            suggestions_offer_at(&scan->values, shown, (double)distance);
    }
}

static void scan_group(AxisScan *scan, const Group *group) {
    size_t index = axis_find(group, scan->filter->name);
    if (index == SIZE_MAX) {
        scan->lacking++;
        for (size_t i = 0; i < group->axis_count; i++)
            suggestions_offer(&scan->names, group->axes[i].name);
        return;
    }
    scan->having++;
    for (Side side = 0; side < SIDE_COUNT; side++)
        scan_values(scan, group->axes[index].axes[side]);
}

static AxisScan scan_filter(const Selection *selection, const AxisFilter *filter) {
    AxisScan scan = {filter, .names.word = filter->name,
                     .values.word = filter->terms.items[0].text};
    const Group *previous = NULL;
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        bool is_new = !previous || previous->benchmark_id != group->benchmark_id;
        if (is_new && view_filter_applies(selection->view, filter, group) &&
            view_selects_benchmark(selection->view, group))
            scan_group(&scan, group);
        previous = group;
    }
    return scan;
}

// Each value of a list is looked for on its own, since one typing error would go unjudged.
static void check_listed_values(const Selection *selection, const AxisFilter *list,
                                Problems *problems) {
    for (size_t i = 0; i < list->terms.count; i++) {
        AxisFilter single = *list;
        single.terms.items += i;
        single.terms.count = 1;
        AxisScan scan = scan_filter(selection, &single);
        if (scan.matched)
            continue;
        problems_add(problems, PROBLEM_UNCOVERED, NULL,
                     "no row matches '%s' in the axis filter '%s'", single.terms.items[0].text,
                     list->spec);
        suggest(problems, &scan.values);
    }
}

static void add_unknown_axis(const Selection *selection, const AxisScan *scan, Problems *problems) {
    const char *name = scan->filter->name, *versus = selection->view->criteria.matching.versus.axis;
    if (versus && (axis_name_fits(name, versus) || axis_name_fits(versus, name)))
        problems_add(problems, PROBLEM_UNCOVERED, NULL,
                     "the rows have no axis '%s' left to filter: it tells the sides apart", name);
    else if (scan->names.count && axis_name_fits(name, scan->names.candidates[0]))
        problems_add(problems, PROBLEM_UNCOVERED, NULL, "more than one axis is called '%s'", name);
    else
        problems_add(problems, PROBLEM_UNCOVERED, NULL, "no benchmark has the axis '%s'", name);
    suggest(problems, &scan->names);
}

static void check_axis_filter(const Selection *selection, const AxisFilter *filter,
                              Problems *problems) {
    AxisScan scan = scan_filter(selection, filter);
    const char *text = filter->terms.items[0].text;
    if (scan.having && !scan.matched) {
        if (filter->terms.count == 1 && text[strcspn(text, ",<([{")] == ',')
            problems_add(problems, PROBLEM_UNCOVERED, NULL,
                         "no row matches the axis filter '%s' (a filter has one axis, and "
                         "several values are written %s=[A,B])",
                         filter->spec, filter->name);
        else
            problems_add(problems, PROBLEM_UNCOVERED, NULL, "no row matches the axis filter '%s'",
                         filter->spec);
        suggest(problems, &scan.values);
    } else if (scan.having && filter->test == AXIS_IS && filter->terms.count > 1) {
        check_listed_values(selection, filter, problems);
    }
    if (scan.lacking && scan.having)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "%zu benchmark%s without the axis '%s' %s hidden", scan.lacking,
                     plural(scan.lacking), filter->name, scan.lacking == 1 ? "is" : "are");
    else if (scan.lacking)
        add_unknown_axis(selection, &scan, problems);
}

static void check_grouping_axis(const Selection *selection, size_t axis, Problems *problems) {
    const PivotAxis *gathered = &selection->pivot.axes[axis];
    if (gathered->values.count != 1 || gathered->values.items[0].kind != PIVOT_NONE)
        return;
    Suggestions nearest = {.word = selection->view->grouping.axes[axis]};
    for (size_t i = 0; i < selection->sections.count; i++)
        for (size_t k = 0; k < selection->sections.items[i].group->axis_count; k++)
            suggestions_offer(&nearest, selection->sections.items[i].group->axes[k].name);
    problems_add(problems, PROBLEM_WARNING, NULL, "no row in view has the axis '%s' to group by",
                 nearest.word);
    suggest(problems, &nearest);
}

static void warn_of_hidden_benchmarks(const Selection *selection, Problems *problems) {
    const char *versus = selection->comparison->criteria.matching.versus.spec;
    size_t off_device = 0, off_versus = 0;
    for (size_t i = 0; i < selection->rows->files.count; i++) {
        off_device += selection->rows->files.items[i]->matches.off_device;
        off_versus += selection->rows->files.items[i]->matches.off_versus;
    }
    if (off_versus && versus)
        problems_add(problems, PROBLEM_WARNING, NULL, "%zu benchmark%s without %s of %s %s hidden",
                     off_versus, plural(off_versus), selection->has_variants ? "two" : "both",
                     versus, off_versus == 1 ? "is" : "are");
    if (off_device)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "%zu benchmark%s that ran on none of the listed devices %s hidden", off_device,
                     plural(off_device), off_device == 1 ? "is" : "are");
    if (selection->too_costly)
        problems_add(
            problems, PROBLEM_WARNING, NULL,
            "the regex hit its match limit on %zu name%s, which it therefore does not hide",
            selection->too_costly, plural(selection->too_costly));
}

void add_filter_problems(const Selection *selection, Problems *problems) {
    warn_of_hidden_benchmarks(selection, problems);
    if (!selection->rows_after[STAGE_INPUT])
        return;
    check_chosen_rows(selection, problems);
    for (size_t axis = 0; axis < selection->pivot.axis_count; axis++)
        check_grouping_axis(selection, axis, problems);
    for (size_t i = 0; i < selection->view->axis_filters.count; i++)
        check_axis_filter(selection, &selection->view->axis_filters.items[i], problems);
}

void add_setup_problems(const Selection *selection, Problems *problems) {
    if (selection->has_variants)
        add_failed_variants(selection, problems);
    advise_on_pairing(selection, problems);
    warn_of_thresholds(selection->view, problems);
    warn_of_tolerances(&selection->view->criteria.tolerances, problems);
    add_unused_entries(selection, problems);
    check_applications(selection, problems);
    add_filter_problems(selection, problems);
    if (totals_rows(&selection->totals) && !totals_matched(&selection->totals) &&
        !selection_is_of_applications(selection))
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "no state is on both sides, so nothing was compared");
    add_group_problems(selection, problems);
    warn_of_bad_sidecars(selection, problems);
    inputs_problems(selection->comparison, problems);
    problems_drop_repeats(problems);
}
