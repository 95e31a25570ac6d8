#include "core/words/history_text.h"

#include "core/base/text.h"
#include "core/session/history.h"
#include "core/view/drill_down.h"
#include "core/words/finding_text.h"

// The mean of some runs; but a spike among them, or the latest run, stands for them all.
static double cell_value(const Timeline *timeline, size_t first, size_t end) {
    const float *values = timeline->series.values;
    double sum = 0, count = 0;
    if (end == timeline->run_count)
        return values[end - 1];
    for (size_t run = first; run < end; run++) {
        const Outlier *outlier = series_outlier_at(&timeline->series, run);
        if (outlier && outlier->is_significant)
            return values[run];
        sum += isnan(values[run]) ? 0 : values[run];
        count += !isnan(values[run]);
    }
    return count > 0 ? sum / count : NAN;
}

// How far some runs are from the first level, as a logarithm; 0 if they differ only by noise. As
// in cell_value, a spike or the latest run stands for them all.
static double cell_change(const Row *row, size_t first, size_t end) {
    const TimeSeries *series = &row->timeline->series;
    if (!series->level_count)
        return 0;
    if (end == row->timeline->run_count && status_is_change(row->verdict.status))
        return row->verdict.diff;
    for (size_t run = first; run < end; run++) {
        const Outlier *outlier = series_outlier_at(series, run);
        if (outlier && outlier->is_significant)
            return series->values[run] - series->levels[0].mean;
    }
    return series->levels[series_level_at(series, end - 1)].mean - series->levels[0].mean;
}

// The scale has a least height, so that noise alone stays in the lowest blocks. The tallest blocks
// are not used, since they would join the line above.
void timeline_sparkline(const Row *row, Buf *out, uint32_t *worse, uint32_t *better) {
    enum { WIDEST = 16, BLOCKS = 6 };
    static const double LEAST_RANGE = 0.04, RANGE_IN_DEVIATIONS = 12;
    const Timeline *timeline = row->timeline;
    size_t runs = timeline->run_count, width = runs < WIDEST ? runs : WIDEST;
    double cells[WIDEST], low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < width; i++) {
        cells[i] = cell_value(timeline, i * runs / width, (i + 1) * runs / width);
        low = fmin(low, cells[i]);
        high = fmax(high, cells[i]);
    }
    double noise = timeline->series.level_count ? timeline->series.levels[0].deviation : 0;
    double range =
        greater(high - low, greater(LEAST_RANGE, RANGE_IN_DEVIATIONS * noise *
                                                     sqrt((double)width / (double)runs)));
    for (size_t i = 0; i < width; i++) {
        if (isnan(cells[i])) {
            utf8_add(out, U'·');
            continue;
        }
        utf8_add(out, U'▁' + (uint32_t)lround((cells[i] - low) / range * (BLOCKS - 1)));
        double change = cell_change(row, i * runs / width, (i + 1) * runs / width);
        if (fabs(change) > log1p(row->judgement.tolerance))
            *(change * row_shown_sign(row) > 0 ? worse : better) |= 1U << i;
    }
}

Label history_describe_runs(const Comparison *comparison) {
    size_t count = history_run_count(comparison);
    Label first = {""}, last = {""};
    for (size_t run = 0; run < count && !*first.text; run++)
        first = history_run_date(comparison, run);
    for (size_t run = count; *first.text && !*last.text && run-- > 0;)
        last = history_run_date(comparison, run);
    if (!*first.text)
        return label_printf("%zu run%s", count, plural(count));
    if (strncmp(first.text, last.text, strlen("2025-03-17")) == 0)
        return label_printf("%zu run%s on %.10s", count, plural(count), first.text);
    return label_printf("%zu run%s, %.10s to %.10s", count, plural(count), first.text, last.text);
}

Label history_describe_events(const HistoryEvents *events) {
    size_t changes = 0, spikes = 0;
    for (size_t i = 0; i < events->list.count; i++) {
        changes += event_is_change_point(&events->list.items[i]);
        spikes += events->list.items[i].kind == EVENT_SPIKE;
    }
    Label text = changes ? label_printf("%zu change point%s", changes, plural(changes))
                         : (Label){"no change point"};
    return spikes ? label_printf("%s, %zu spike%s", text.text, spikes, plural(spikes)) : text;
}

const char *event_kind_name(const HistoryEvent *event) {
    static const char *const names[] = {"step", "return", "creep", "spike", "latest", "machine"};
    return names[event->machine && event->kind == EVENT_STEP ? EVENT_MACHINE : event->kind];
}

void event_describe_when(const Comparison *comparison, const HistoryEvent *event, Buf *out) {
    if (event->kind == EVENT_CREEP && event->other_run > event->run)
        buf_printf(out, "runs %u to %u", event->run + 1, event->other_run + 1);
    else
        history_name_run(comparison->inputs, event->run, out);
}

Label event_describe_change(const HistoryEvent *event) {
    return format_change(event->ratio - 1);
}

Label event_describe_rows(const HistoryEvent *event, const Finding *region) {
    return region->row_count > event->row_count
               ? label_printf("%zu of %zu rows", event->row_count, region->row_count)
               : label_printf("%zu row%s", event->row_count, plural(event->row_count));
}

void event_describe_nature(const HistoryEvent *event, Buf *out) {
    if (event->kind == EVENT_CREEP && event->steps > 1)
        buf_printf(out, "a slow creep in %u steps", event->steps);
    else if (event->kind == EVENT_CREEP)
        buf_add(out, "a slow creep around this run");
    else if (event->kind == EVENT_RETURN)
        buf_printf(out, "a return to the level of run %u", event->other_run + 1);
    else if (event->kind == EVENT_SPIKE)
        buf_add(out, "a spike of one run");
    if (event->machine)
        buf_printf(out, "%s%s%.*s", event->kind == EVENT_STEP ? "" : ", ", "as the ",
                   (int)strcspn(event->machine, ":"), event->machine);
}

static void add_option(Buf *out, const char *name, const char *value) {
    buf_printf(out, " %s ", name);
    text_shell_quote(out, value);
}

// A data.js does not keep the names and axes by which the benchmark's own results are filtered.
static void add_filters(const Selection *selection, const HistoryEvent *event, Buf *out) {
    if (selection->comparison->inputs->history.data_js)
        return;
    Arena arena = {0};
    Strings specs = {0};
    Finding region = event_region(event, &arena);
    const View *view = selection->view;
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view_filter_applies(view, &view->axis_filters.items[i], region.group))
            vec_push(&specs, mem_string(view->axis_filters.items[i].spec));
    finding_axis_specs(&region, &specs);
    add_option(out, "-b", region.group->name);
    for (size_t i = 0; i < specs.count; i++)
        add_option(out, "-a", specs.items[i]);
    if (view->criteria.metric)
        add_option(out, "--metric", view->criteria.metric);
    strings_release(&specs);
    arena_release(&arena);
}

// If the run before was an outlier, it may already have had the change.
bool event_bisect_command(const Selection *selection, const HistoryEvent *event, Buf *out) {
    if (event->status != STATUS_SLOW || event->machine || event->kind == EVENT_SPIKE ||
        event->kind == EVENT_CREEP)
        return false;
    const Timeline *timeline = event->largest->timeline;
    const Source *runs = selection->comparison->inputs->sources.items;
    size_t before = event->kind == EVENT_LATEST ? timeline->baseline_end : event->run;
    while (before-- > 0 &&
           (isnan(timeline->series.values[before]) || series_outlier_at(&timeline->series, before)))
        continue;
    const char *good = before == SIZE_MAX ? NULL : runs[before].commit,
               *bad = runs[event->run].commit;
    if (!good || !bad || text_starts_with(good, bad) || text_starts_with(bad, good))
        return false;
    buf_printf(out, "nvtui against %.12s %.12s --bisect", good, bad);
    add_filters(selection, event, out);
    return true;
}
