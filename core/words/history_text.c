#include "core/words/history_text.h"

#include "core/base/text.h"
#include "core/session/history.h"

// The mean of some runs; but a spike among them, or the latest run, stands for them all.
static double cell_value(const Timeline *timeline, size_t first, size_t end) {
    const TimeSeries *series = &timeline->series;
    double sum = 0, count = 0;
    if (end == timeline->run_count)
        return series_value(series, end - 1);
    RunRange runs = run_range_overlap(series->span, (RunRange){first, end});
    for (size_t run = runs.first; run < runs.end; run++) {
        double value = series_value(series, run);
        if (series_has_spike_at(series, run))
            return value;
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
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
    RunRange runs = run_range_overlap(series->span, (RunRange){first, end});
    for (size_t run = runs.first; run < runs.end; run++) {
        if (series_has_spike_at(series, run))
            return series_value(series, run) - series->levels[0].mean;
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
