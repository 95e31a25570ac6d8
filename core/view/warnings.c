#include "core/view/warnings.h"

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/judge/inputs.h"
#include "core/view/misses.h"

// Results copied without their sidecars would otherwise bring a warning for every row.
enum { ROWS_NAMED = 8 };

static void add_once(Strings *messages, Map *seen, const char *message) {
    if (message && map_claim(seen, message))
        vec_push(messages, mem_string(message));
}

// The first row, if none was.
static const Row *first_measured(const Group *group) {
    for (size_t i = 0; i < group->row_count; i++)
        if (group->rows[i].metrics[REF] && group->rows[i].metrics[CMP])
            return &group->rows[i];
    return group->rows;
}

static const char *drift_warning(const Row *row) {
    const RowRuns *runs = row->runs;
    if (runs && (runs->sides[REF].possible == 1 || runs->sides[CMP].possible == 1))
        return "one side has repeated runs and the other just one, which is compared with the "
               "middle run; "
               "drift between runs shows only with two or more on each side";
    bool is_cpu_time = text_equal(row_metric_name(row), "cpu") ||
                       (row->info && row->group->devices[CMP] &&
                        row->group->devices[CMP]->id == NO_DEVICE && !row_is_exact(row));
    return is_cpu_time && !runs
               ? "these are CPU times from one process a side, which cannot show drift between "
                 "processes; on a busy machine, unchanged code can come out FAST or SLOW"
               : NULL;
}

static void add_group_warnings(const Selection *selection, Strings *messages) {
    Map seen = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        const Section *section = &selection->sections.items[i];
        if (!section->in_focus)
            continue;
        add_once(messages, &seen, section->group->axis_warning);
        add_once(messages, &seen, section->group->pairing_warning);
        if (!selection->is_browsing)
            add_once(messages, &seen, drift_warning(first_measured(section->group)));
        for (Side side = 0; side < SIDE_COUNT && !runs_decide(first_measured(section->group)->runs);
             side++)
            if (section->group->results[side])
                add_once(messages, &seen, section->group->results[side]->lone_advice);
        if (!selection->view->ignore_devices)
            add_once(messages, &seen, section->group->device_warning);
    }
    map_release(&seen);
}

static char *describe_trouble(const Row *row, size_t others) {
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
        size_t count = selection->sections.items[i].troubled;
        size_t named = count <= ROWS_NAMED ? count : 1;
        for (size_t k = 0; k < named; k++)
            vec_push(messages,
                     describe_trouble(selection->troubled.items[first + k], count - named));
        first += count;
    }
}

static void add_filter_warnings(const Selection *selection, Strings *messages) {
    const Comparison *comparison = selection->comparison;
    size_t off_device = 0, off_versus = 0;
    for (size_t i = 0; i < comparison->files.count; i++) {
        const Sheet *sheet = comparison->files.items[i].sheet;
        off_device += sheet ? sheet->matches.off_device : 0;
        off_versus += sheet ? sheet->matches.off_versus : 0;
    }
    if (off_versus && comparison->criteria.matching.versus.spec)
        vec_push(messages,
                 text_printf_clean("%zu benchmark%s without both of %s %s hidden", off_versus,
                                   plural(off_versus), comparison->criteria.matching.versus.spec,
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
    misses_find(selection, messages);
    if (totals_rows(&selection->totals) && !totals_matched(&selection->totals))
        vec_push(messages, mem_string("no state is on both sides, so nothing was compared"));
}

// Such a gap lets every regression through a gate.
static void add_threshold_warnings(const View *view, Strings *messages) {
    for (Limit limit = 0; limit < LIMIT_COUNT && !view->script; limit++) {
        double value = threshold(&view->criteria.thresholds, limit);
        if (limit_info(limit)->most > 1 && value >= 1 && isfinite(value))
            vec_push(messages,
                     string_printf("%s is %g%%; %g%% would be written %g", limit_info(limit)->key,
                                   value * 100, value, value / 100));
    }
}

static void add_folder_warnings(const Comparison *comparison, Strings *messages) {
    Map seen = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparison->warnings[side].count; i++)
            add_once(messages, &seen, comparison->warnings[side].items[i]);
    map_release(&seen);
}

void warnings_init(Warnings *warnings, const Selection *selection) {
    *warnings = (Warnings){0};
    warnings->unreadable = inputs_unreadable(selection->comparison, &warnings->messages);
    add_folder_warnings(selection->comparison, &warnings->messages);
    add_threshold_warnings(selection->view, &warnings->messages);
    add_filter_warnings(selection, &warnings->messages);
    add_group_warnings(selection, &warnings->messages);
    add_sidecar_warnings(selection, &warnings->messages);
    inputs_notes(selection->comparison, &warnings->messages);
}

void warnings_release(Warnings *warnings) {
    strings_release(&warnings->messages);
}
