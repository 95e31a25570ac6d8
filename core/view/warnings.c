#include "core/view/warnings.h"

#include "core/base/text.h"
#include "core/judge/input_check.h"
#include "core/view/filter_text.h"
#include "core/view/pairing_advice.h"
#include "core/view/variant_text.h"
#include "core/view/worse_metrics.h"

// Above this many bad sidecars in a benchmark, one warning stands for all. Results that were copied
// without their sidecars would otherwise give a warning for every row.
enum { ROWS_NAMED = 8 };

static void add_once(Strings *messages, Map *seen, const char *message) {
    if (message && map_claim(seen, message))
        vec_push(messages, mem_string(message));
}

// The first row that both sides measured; else the first row.
static const Row *first_measured(const Group *group) {
    for (size_t i = 0; i < group->row_count; i++)
        if (group->rows[i].metrics[REF] && group->rows[i].metrics[CMP])
            return &group->rows[i];
    return group->rows;
}

static const char *drift_warning(const Row *row) {
    if (group_is_plain_table(row->group))
        return NULL; // its rows may each come from a process of their own
    bool is_cpu_time = text_equal(row_metric_name(row), "cpu") ||
                       (row->info && row->group->devices[CMP] &&
                        row->group->devices[CMP]->id == NO_DEVICE && !row_is_exact(row));
    return is_cpu_time && !row_has_repeats(row)
               ? "these are CPU times from one process a side, which cannot show drift between "
                 "processes; on a busy machine, unchanged code can come out FAST or SLOW"
               : NULL;
}

// Among variants, it says which two REF and CMP are.
static void add_for_pair(const Selection *selection, const Group *group, const char *message,
                         Map *seen, Strings *messages) {
    if (!message || !selection->has_variants) {
        add_once(messages, seen, message);
        return;
    }
    char *named = string_printf(
        "%s (REF) and %s (CMP): %s",
        comparison_variant_title(selection->comparison, group->sources[REF]),
        comparison_variant_title(selection->comparison, group->sources[CMP]), message);
    add_once(messages, seen, named);
    free(named);
}

static void add_warnings_of(const Selection *selection, const Group *group, Map *seen,
                            Strings *messages) {
    add_for_pair(selection, group, group->axis_warning, seen, messages);
    add_for_pair(selection, group, group->pairing_warning, seen, messages);
    if (!selection->is_browsing)
        add_once(messages, seen, drift_warning(first_measured(group)));
    for (Side side = 0; side < SIDE_COUNT && !runs_decide(first_measured(group)); side++)
        if (group->rows->runs[side].total == 1)
            add_once(messages, seen, group->results[side]->lone_advice);
    if (!selection->view->ignore_devices)
        add_for_pair(selection, group, group->device_warning, seen, messages);
}

static void add_group_warnings(const Selection *selection, Strings *messages) {
    Map seen = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        const Section *section = &selection->sections.items[i];
        for (const Group *group = section->group; group && section->in_focus;
             group = group->next_pair)
            add_warnings_of(selection, group, &seen, messages);
    }
    map_release(&seen);
}

static char *describe_bad_sidecar(const Row *row, size_t others) {
    Buf message = {0};
    group_describe(row->group, &message);
    buf_add(&message, row->group->axis_count ? " " : "");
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
    return buf_take(&message);
}

static void add_sidecar_warnings(const Selection *selection, Strings *messages) {
    size_t first = 0;
    for (size_t i = 0; i < selection->sections.count; i++) {
        size_t count = selection->sections.items[i].bad_sidecars;
        size_t named = count <= ROWS_NAMED ? count : 1;
        for (size_t k = 0; k < named; k++)
            vec_push(messages,
                     describe_bad_sidecar(selection->bad_sidecars.items[first + k], count - named));
        first += count;
    }
}

static void add_filter_warnings(const Selection *selection, Strings *messages) {
    const Comparison *comparison = selection->comparison;
    size_t off_device = 0, off_versus = 0;
    for (size_t i = 0; i < selection->rows->files.count; i++) {
        off_device += selection->rows->files.items[i]->matches.off_device;
        off_versus += selection->rows->files.items[i]->matches.off_versus;
    }
    if (off_versus && comparison->criteria.matching.versus.spec)
        vec_push(messages,
                 text_printf_clean("%zu benchmark%s without %s of %s %s hidden", off_versus,
                                   plural(off_versus), selection->has_variants ? "two" : "both",
                                   comparison->criteria.matching.versus.spec,
                                   off_versus == 1 ? "is" : "are"));
    if (off_device)
        vec_push(messages,
                 string_printf("%zu benchmark%s that ran on none of the listed devices %s "
                               "hidden",
                               off_device, plural(off_device), off_device == 1 ? "is" : "are"));
    if (selection->too_costly)
        vec_push(messages, string_printf("the regex hit its match limit on %zu name%s, which it "
                                         "therefore does not hide",
                                         selection->too_costly, plural(selection->too_costly)));
    warn_of_unmatched_filters(selection, messages);
    if (totals_rows(&selection->totals) && !totals_matched(&selection->totals))
        vec_push(messages, mem_string("no state is on both sides, so nothing was compared"));
}

// Thresholds are fractions. A user who writes 5 for 5% would let every regression pass a gate.
static void add_threshold_warnings(const View *view, Strings *messages) {
    for (Limit limit = 0; limit < LIMIT_COUNT && !view->compat.no_threshold_warning; limit++) {
        double value = threshold(&view->criteria.thresholds, limit);
        if (limit_info(limit)->most > 1 && value >= 1 && isfinite(value))
            vec_push(messages,
                     string_printf("%s is %g%%; %g%% would be written %g", limit_info(limit)->key,
                                   value * 100, value, value / 100));
    }
}

// A tolerance in the wrong unit would let every regression through a gate.
static void add_tolerance_warnings(const Tolerances *tolerances, Strings *messages) {
    static const double LONG_GPU_TIME = 1e-3;
    if (tolerances->fraction >= 1)
        vec_push(messages, string_printf("the tolerance is %g%%; in a file, %g%% is written %g",
                                         tolerances->fraction * 100, tolerances->fraction,
                                         tolerances->fraction / 100));
    if (tolerances->gpu_time >= LONG_GPU_TIME)
        vec_push(messages,
                 string_printf(TOLERANCE_GPU_TIME_KEY " is %g seconds; 1 us is written 1e-6",
                               tolerances->gpu_time));
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        double fraction = tolerances->benchmarks[i].fraction;
        if (fraction >= 2 && isfinite(fraction))
            vec_push(messages,
                     text_printf_clean("the tolerance for '%s' is %g%%; %g%% is written %g",
                                       name_filter_pattern(tolerances->benchmarks[i].filter),
                                       fraction * 100, fraction, fraction / 100));
    }
}

// Nothing else about a table's column tells a gate which way is worse.
static void warn_of_unknown_direction(const Selection *selection, Strings *messages) {
    Map seen = {0};
    for (size_t i = 0; i < selection->sections.count && !selection->is_browsing; i++) {
        const MetricInfo *info = row_metric(first_measured(selection->sections.items[i].group));
        if (info->columns && info->basis == BASIS_NOTHING && !info->is_overridden &&
            map_claim(&seen, info->columns[0]))
            vec_push(messages, string_printf("the column %s states no unit, so less is taken to be "
                                             "better; say which with --less-is-better or "
                                             "--more-is-better and its name",
                                             info->columns[0]));
    }
    map_release(&seen);
}

static void add_folder_warnings(const Comparison *comparison, Strings *messages) {
    Map seen = {0};
    for (size_t source = 0; source < comparison->inputs->sources.count; source++) {
        const Strings *warnings = &comparison->inputs->sources.items[source].warnings;
        for (size_t i = 0; i < warnings->count; i++)
            add_once(messages, &seen, warnings->items[i]);
    }
    map_release(&seen);
}

void warnings_init(Warnings *warnings, const Selection *selection) {
    *warnings = (Warnings){0};
    warnings->unreadable = inputs_unreadable(selection->comparison, &warnings->messages);
    describe_worse_metrics(selection, &warnings->messages);
    warnings->worse_metrics = warnings->messages.count - warnings->unreadable;
    if (selection->has_variants)
        warn_of_failed_variants(selection, &warnings->messages);
    warnings->failed_variants =
        warnings->messages.count - warnings->unreadable - warnings->worse_metrics;
    advise_on_pairing(selection, &warnings->messages);
    warn_of_unknown_direction(selection, &warnings->messages);
    add_folder_warnings(selection->comparison, &warnings->messages);
    for (size_t i = 0; i < selection->view->option_warnings.count; i++)
        vec_push(&warnings->messages, mem_string(selection->view->option_warnings.items[i]));
    add_threshold_warnings(selection->view, &warnings->messages);
    add_tolerance_warnings(&selection->view->criteria.tolerances, &warnings->messages);
    add_filter_warnings(selection, &warnings->messages);
    add_group_warnings(selection, &warnings->messages);
    add_sidecar_warnings(selection, &warnings->messages);
    inputs_notes(selection->comparison, &warnings->messages);
}

void warnings_release(Warnings *warnings) {
    strings_release(&warnings->messages);
}
