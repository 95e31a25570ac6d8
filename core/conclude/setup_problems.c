// The problems that no row's judgement is needed for: of the inputs, the options and the devices.
#include "core/base/text.h"
#include "core/conclude/internal.h"
#include "core/session/input_check.h"
#include "core/words/pairing_advice.h"
#include "core/words/variant_text.h"

// Above this many bad sidecars in a benchmark, one warning stands for all. Results that were copied
// without their sidecars would otherwise give a warning for every row.
enum { ROWS_NAMED = 8 };

// Among variants, it says which two REF and CMP are. `cause` may be NULL.
static void add_for_pair(const Selection *selection, const Group *group, ProblemKind kind,
                         const char *cause, Problems *problems) {
    if (cause && selection->has_variants)
        problems_add(problems, kind, NULL, "%s (REF) and %s (CMP): %s",
                     variant_title(selection, group->sources[REF]),
                     variant_title(selection, group->sources[CMP]), cause);
    else if (cause)
        problems_add_copy(problems, &(Problem){kind, .cause = (char *)cause});
}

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
        add_for_pair(selection, group, PROBLEM_WARNING, group->device_warning, problems);
        return;
    }
    char *cause = string_printf("%s; add --ignore-devices if that is meant", group->device_warning);
    add_for_pair(selection, group, PROBLEM_INCOMPARABLE, cause, problems);
    free(cause);
}

// "1,234" is a thousand times more with one decimal mark than with the other.
static void check_decimal_marks(const Group *group, Problems *problems) {
    const Result *ref = group->results[REF], *cmp = group->results[CMP];
    if (ref && cmp && (ref->is_mark_guessed || cmp->is_mark_guessed) && ref->decimal_mark &&
        cmp->decimal_mark && ref->decimal_mark != cmp->decimal_mark)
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
    const Group *last = NULL;
    for (size_t i = 0; i < selection->scope.count; last = selection->scope.items[i++]->group) {
        const Group *first = selection->scope.items[i]->group;
        for (size_t pair = first->pair; pair < first->pair_count && first != last; pair++) {
            const Group *group = first->pairs[pair];
            add_for_pair(selection, group, PROBLEM_WARNING, group->axis_warning, problems);
            add_for_pair(selection, group, PROBLEM_WARNING, group->pairing_warning, problems);
            check_devices(selection, group, problems);
            check_decimal_marks(group, problems);
            if (!selection->is_browsing)
                warn_of_unknown_direction(group, problems);
        }
    }
}

static void warn_of_bad_sidecar(const Row *row, size_t others, Problems *problems) {
    Buf message = {0};
    buf_printf(&message, "%s: %s%s", row->group->run_file, row->group->name,
               row->group->axis_count ? " " : "");
    row_describe(row, &message);
    const char *separator = ": ";
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (row->evidence.sides[side].problem) {
            buf_printf(&message, "%s%s", separator, row->evidence.sides[side].problem);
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

// Whether the side reported an error, or measured the state in only some of its runs.
static bool side_failed(const Row *pair, Side side) {
    const RunList *runs = &pair->runs[side];
    if (side == CMP && pair->group->lost_rounds)
        return true;
    return runs->count ? runs->count < runs->total
                       : pair->states[side] && pair->states[side]->has_error;
}

// A variant that works in only some of its runs can still win. They are one problem, so that even
// the shortest report names them all.
static void add_failed_variants(const Selection *selection, Problems *problems) {
    size_t failures[MOST_VARIANTS] = {0};
    for (size_t i = 0; i < selection->counted.count; i++) {
        const Row *row = selection->counted.items[i];
        failures[row->group->sources[REF]] += side_failed(row, REF);
        Pairs pairs = row_pairs(row);
        for (size_t k = 0; k < pairs.count; k++)
            failures[pairs.items[k]->group->variant] += side_failed(pairs.items[k], CMP);
    }
    Buf cause = {0};
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++) {
        if (!failures[variant])
            continue;
        buf_separate(&cause, "; ");
        buf_printf(&cause, "%s reported an error, or lacks some of its runs, in %zu row%s",
                   variant_title(selection, variant), failures[variant], plural(failures[variant]));
    }
    if (cause.length)
        vec_push(problems, (Problem){PROBLEM_FAILED, .cause = buf_take(&cause)});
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

void add_setup_problems(const Selection *selection, Problems *problems) {
    if (selection->has_variants)
        add_failed_variants(selection, problems);
    advise_on_pairing(selection, problems);
    warn_of_thresholds(selection->view, problems);
    warn_of_tolerances(&selection->view->criteria.tolerances, problems);
    add_filter_problems(selection, problems);
    if (totals_rows(&selection->totals) && !totals_matched(&selection->totals))
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "no state is on both sides, so nothing was compared");
    add_group_problems(selection, problems);
    warn_of_bad_sidecars(selection, problems);
    inputs_problems(selection->comparison, problems);
    problems_drop_repeats(problems);
}
