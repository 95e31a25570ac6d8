#include "core/judge/row.h"

#include "core/base/text.h"
#include "core/kernels/name.h"
#include "core/load/round_record.h"
#include "core/model/metric.h"

#include <limits.h>

size_t row_state_run(const Row *row, Side side) {
    size_t run = row_span(row, side).first;
    while (series_state(row->series, run) != row->states[side])
        run++;
    return run;
}

StateAsRead row_state_as_read(const Row *row, size_t run) {
    const Result *renamed = row->group->matches->runs[run], *result = result_as_read(renamed);
    const Benchmark *shown = matched_benchmark(row->group->matched, run);
    if (shown->kernel) // its launches may have been grouped into other states since
        return (StateAsRead){result, shown, series_state(row->series, run)};
    const Benchmark *benchmark = &result->benchmarks.items[shown - renamed->benchmarks.items];
    return (StateAsRead){result, benchmark,
                         &benchmark->states[series_state(row->series, run) - shown->states]};
}

bool row_is_kernel(const Row *row) {
    return row->group->benchmarks[row->group->benchmarks[CMP] ? CMP : REF]->bare_name;
}

// A full round must have the state in one of its shards, whichever that is. If it has it in none,
// its first result answers for that.
static bool is_expected_in_round(const Row *row, Side side, size_t run) {
    const Result *const *runs = row->group->matches->runs;
    size_t first = run;
    for (size_t i = group_first_run(row->group, side); i < group_end_run(row->group, side); i++) {
        if (runs[i]->round != runs[run]->round)
            continue;
        if (series_state(row->series, i))
            return runs[i]->shard == runs[run]->shard;
        first = i < first ? i : first;
    }
    return first == run;
}

static bool is_expected_in(const Row *row, Side side, size_t run) {
    const Result *const *runs = row->group->matches->runs;
    if (row->group->has_reruns && runs[run]->is_later_round)
        return false;
    if (row->group->matches->has_whole_runs)
        return true;
    if (!row->states[side])
        return runs[run]->shard == row->group->results[side]->shard;
    if (runs[run]->round && !runs[run]->is_partial)
        return is_expected_in_round(row, side, run);
    size_t own = row_state_run(row, side);
    if (runs[run]->shard != runs[own]->shard || !runs[run]->is_partial)
        return runs[run]->shard == runs[own]->shard;
    StateAsRead read = row_state_as_read(row, own);
    return run_was_asked_for(runs[run], read.result, read.benchmark, read.state);
}

size_t row_count_expected(const Row *row, Side side) {
    const Group *group = row->group;
    size_t first = group_first_run(group, side), end = group_end_run(group, side);
    if (group->matches->has_whole_runs && !group->has_reruns)
        return end - first;
    size_t count = 0;
    for (size_t run = first; run < end; run++)
        count += series_state(row->series, run) || is_expected_in(row, side, run);
    return count;
}

size_t group_round_count(const Group *group, Side side) {
    Map seen = {0};
    size_t count = 0;
    for (size_t run = group_first_run(group, side); run < group_end_run(group, side); run++) {
        uint64_t round = group->matches->runs[run]->round;
        count += !round || map_claim(&seen, label_printf("%jx", (uintmax_t)round).text);
    }
    map_release(&seen);
    return count;
}

const AxisValue *row_side_value(const Row *row, Side side, size_t axis) {
    return row->states[side] ? matched_value(&row->group->matched->axes[axis],
                                             row_state_run(row, side), row->states[side])
                             : NULL;
}

const AxisValue *row_value(const Row *row, size_t axis) {
    const AxisValue *value = row_side_value(row, CMP, axis);
    return value ? value : row_side_value(row, REF, axis);
}

const char *row_label(const Row *row) {
    const char *label = state_label(row->states[CMP]);
    return label ? label : state_label(row->states[REF]);
}

static double sample_count(const Metric *metric) {
    const SampleSource *times = metric_source(metric, SAMPLE_TIMES);
    return times && !metric_has(metric, STAT_SAMPLES) ? (double)times->count
                                                      : metric_stat(metric, STAT_SAMPLES);
}

double row_sample_count(const Row *row, Side side) {
    if (!runs_decide(row))
        return sample_count(row->metrics[side]);
    double count = 0;
    for (size_t i = 0; i < row->runs[side].count; i++)
        count += sample_count(row->runs[side].items[i].metric);
    return count;
}

const MetricInfo *row_metric(const Row *row) {
    return metric_or_time(row->info);
}

const char *metric_shortest_name(const MetricInfo *info) {
    return info->short_name ? info->short_name : info->name;
}

const char *row_metric_name(const Row *row) {
    return row->info ? metric_shortest_name(row->info) : NULL;
}

const Result *row_result(const Row *row, Side side) {
    const Run *middle = row->runs[side].middle;
    return middle ? middle->result : row->group->results[side];
}

double row_scale(const Row *row, Side side) {
    return row->runs[side].middle ? row->runs[side].middle->scale : 1;
}

// Inverting a rate works both ways, so only the factor differs.
static Interval converted(const Row *row, Interval of, double factor) {
    double amount = row->amount;
    if (amount != 0)
        return (Interval){amount / of.high, amount / of.center, amount / of.low};
    return (Interval){of.low * factor, of.center * factor, of.high * factor};
}

Interval row_as_shown(const Row *row, Interval judged) {
    return converted(row, judged, row->factor != 0 ? row->factor : 1);
}

Interval row_as_judged(const Row *row, Interval shown) {
    return converted(row, shown, row->factor != 0 ? 1 / row->factor : 1);
}

// A plain table may have dozens of columns that never change, which would bury those that do.
static void describe_values(const Row *row, int widest, Buf *out) {
    const char *space = "";
    const Result *result = row->group->results[row->group->benchmarks[CMP] ? CMP : REF];
    bool omits_constants = row->group->row_count > 1 && result->tool == TOOL_PLAIN_TABLE;
    for (size_t i = 0; i < row->group->axis_count; i++) {
        const char *name = row->group->axes[i].name;
        const AxisValue *value = row_value(row, i);
        if (value && !(omits_constants && row->group->axes[i].only_label)) {
            buf_printf(out, "%s%.*s=", space, (int)axis_bare_length(name), name);
            text_shorten(out, value->label, widest);
            space = " ";
        }
    }
    if (row->occurrence)
        buf_printf(out, "%s#%u", space, row->occurrence + 1);
}

void row_describe(const Row *row, Buf *out) {
    describe_values(row, INT_MAX, out);
}

void row_describe_within(const Row *row, int room, Buf *out) {
    enum { SHORTEST_VALUE = 12 };
    size_t start = out->length;
    describe_values(row, INT_MAX, out);
    for (int widest = room; text_width(buf_text(out) + start) > room && widest >= SHORTEST_VALUE;
         widest -= 1 + widest / 32) {
        buf_truncate(out, start);
        describe_values(row, widest, out);
    }
}

size_t axis_find(const Group *group, const char *typed) {
    AxisSearch search = axis_search(typed);
    for (size_t i = 0; i < group->axis_count; i++)
        axis_search_offer(&search, group->axes[i].name, i);
    return search.found;
}

// Each distinct value is tested only once.
void group_apply_filter(const Group *group, const AxisFilter *filter, bool *passes) {
    size_t index = axis_find(group, filter->name);
    if (index == SIZE_MAX) {
        memset(passes, false, group->row_count);
        return;
    }
    const GroupAxis *axis = &group->axes[index];
    bool *by_place = mem_zeroed(axis->place_count, sizeof *by_place);
    for (size_t place = 0; place < axis->place_count; place++)
        by_place[place] = axis_filter_passes(filter, axis->values[place]);
    const uint32_t *places = group_places(group, index);
    for (size_t i = 0; i < group->row_count; i++)
        passes[i] &= by_place[places[i]];
    free(by_place);
}

int group_device_id(const Group *group, Side side) {
    return group->devices[side] ? group->devices[side]->id : NO_DEVICE;
}

bool group_is_alone_in_file(const Group *group) {
    Side side = group->results[CMP] ? CMP : REF;
    size_t most = 0;
    for (size_t run = group_first_run(group, side); most < 2 && run < group_end_run(group, side);
         run++)
        if (group->matches->runs[run]->benchmarks.count > most)
            most = group->matches->runs[run]->benchmarks.count;
    return most == 1;
}

void group_describe(const Group *group, Buf *out) {
    buf_printf(out, "%s: %s", group->file, group->name);
}

static void describe_device(const Device *device, Buf *out) {
    if (device->id != NO_DEVICE)
        buf_printf(out, "[%d] ", device->id);
    buf_add(out, device->name);
}

void group_describe_devices(const Group *group, Buf *out) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    if (ref && cmp && (ref->id != cmp->id || !text_equal(ref->name, cmp->name))) {
        describe_device(ref, out);
        buf_add(out, " vs. ");
    }
    if (ref || cmp)
        describe_device(cmp ? cmp : ref, out);
}

static bool is_known(const Device *device) {
    return device && !text_equal(device->name, UNKNOWN_DEVICE);
}

void group_append_devices(const Group *group, const char *separator, Buf *out) {
    if (!is_known(group->devices[REF]) && !is_known(group->devices[CMP]))
        return;
    buf_add(out, separator);
    group_describe_devices(group, out);
}
