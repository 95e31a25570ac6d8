#include "core/judge/metric_list.h"

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/model/quantity.h"

enum { WIDEST_NAME = 100 };

typedef struct {
    VEC(ListedMetric *) in_order;
    Map by_name;
} Census;

static ListedMetric *entry_for(Census *census, const MetricInfo *info) {
    void **slot = map_slot(&census->by_name, info->short_name ? info->short_name : info->name);
    if (!*slot) {
        *slot = arena_copy(&census->by_name.keys, &(ListedMetric){.info = info}, 1,
                           sizeof(ListedMetric));
        vec_push(&census->in_order, *slot);
    }
    return *slot;
}

static bool has_same_metrics(const State *a, const State *b) {
    for (size_t i = 0; i < a->metric_count && a->metric_count == b->metric_count; i++)
        if (a->metrics[i].info != b->metrics[i].info)
            return false;
    return a->metric_count == b->metric_count;
}

// Neighbours nearly always record the same metrics, so they are counted together.
static void count_benchmark(Census *census, const Benchmark *benchmark, Side side) {
    for (size_t start = 0, end = 0; start < benchmark->state_count; start = end) {
        const State *state = &benchmark->states[start];
        while (end < benchmark->state_count && has_same_metrics(state, &benchmark->states[end]))
            end++;
        for (size_t i = 0; i < state->metric_count; i++)
            entry_for(census, state->metrics[i].info)->states[side] += end - start;
    }
}

static int rank_of(const MetricInfo *info) {
    return info->preference ? 0 : info->short_name ? 1 : 2;
}

MetricList metric_list(const Comparison *comparison) {
    Census census = {0};
    for (size_t i = 0; i < comparison->files.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const Result *result = file_pair_result(&comparison->files.items[i], side);
            for (size_t b = 0; result && b < result->benchmarks.count; b++)
                count_benchmark(&census, &result->benchmarks.items[b], side);
        }
    }
    MetricList list = {0};
    for (int rank = 0; rank <= 2; rank++)
        for (size_t i = 0; i < census.in_order.count; i++)
            if (rank_of(census.in_order.items[i]->info) == rank)
                vec_push(&list, *census.in_order.items[i]);
    vec_release(&census.in_order);
    map_release(&census.by_name);
    return list;
}

const char *listed_metric_name(const ListedMetric *metric) {
    return metric->info->short_name ? metric->info->short_name : metric->info->name;
}

static void write_line(Buf *out, int width, const char *const cells[6]) {
    buf_add(out, cells[0]);
    buf_add_repeated(out, ' ', (size_t)max_int(0, width - text_width(cells[0])));
    buf_printf(out, "  %-7s %-6s %7s %7s%s%s\n", cells[1], cells[2], cells[3], cells[4],
               *cells[5] ? "  " : "", cells[5]);
}

void metric_list_write(const MetricList *list, Buf *out) {
    int width = text_width("Metric");
    for (size_t i = 0; i < list->count; i++)
        width = clamp_int(text_width(listed_metric_name(&list->items[i])), width, WIDEST_NAME);
    write_line(out, width,
               (const char *[]){"Metric", "Unit", "Better", "REF", "CMP", "Recorded as"});
    for (size_t i = 0; i < list->count; i++) {
        const ListedMetric *metric = &list->items[i];
        const char *name = listed_metric_name(metric),
                   *unit = quantity_scale(metric->info->unit, 1, 1).name;
        write_line(
            out, width,
            (const char *[]){name, *unit ? unit : "-",
                             metric->info->direction == MORE_IS_BETTER ? "more" : "less",
                             label_printf("%zu", metric->states[REF]).text,
                             label_printf("%zu", metric->states[CMP]).text,
                             text_equal(name, metric->info->name) ? "" : metric->info->name});
    }
}
