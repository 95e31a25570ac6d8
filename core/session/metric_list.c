#include "core/session/metric_list.h"

#include "core/base/text.h"
#include "core/judge/measure.h"
#include "core/kernels/counter.h"
#include "core/model/metric.h"

enum { WIDEST_NAME = 100 };

typedef struct {
    VEC(ListedMetric *) in_order;
    Map by_name;
} MetricCounts;

static ListedMetric *entry_for(MetricCounts *counts, const MetricInfo *info) {
    ListedMetric *entry = map_object(&counts->by_name, metric_shortest_name(info), sizeof *entry);
    if (!entry->info.name) {
        entry->info = *info;
        vec_push(&counts->in_order, entry);
    }
    return entry;
}

static bool has_same_metrics(const State *a, const State *b) {
    for (size_t i = 0; i < a->metric_count && a->metric_count == b->metric_count; i++)
        if (a->metrics[i].info != b->metrics[i].info)
            return false;
    return a->metric_count == b->metric_count;
}

// Consecutive states nearly always record the same metrics, so they are counted together.
static void count_benchmark(MetricCounts *counts, const Benchmark *benchmark, Side side) {
    for (size_t start = 0, end = 0; start < benchmark->state_count; start = end) {
        const State *state = &benchmark->states[start];
        while (end < benchmark->state_count && has_same_metrics(state, &benchmark->states[end]))
            end++;
        for (size_t i = 0; i < state->metric_count; i++)
            entry_for(counts, state->metrics[i].info)->states[side] += end - start;
    }
}

static int rank_of(const MetricInfo *info) {
    return info->preference ? 0 : info->short_name ? 1 : 2;
}

MetricList metric_list(const Comparison *comparison) {
    MetricCounts counts = {0};
    for (size_t variant = 0; variant < comparison->variants.count; variant++) {
        Side side = variant == comparison_variant(comparison, REF) ? REF : CMP;
        if (comparison->is_lone && variant != comparison_variant(comparison, side)) // of one source
            continue;
        Benchmarks all = benchmarks_of(
            inputs_first_runs(comparison->inputs, comparison->variants.items[variant].source));
        for (size_t i = 0; i < all.count; i++)
            count_benchmark(&counts, all.items[i], side);
        vec_release(&all);
    }
    MetricList list = {0};
    for (int rank = 0; rank <= 2; rank++)
        for (size_t i = 0; i < counts.in_order.count; i++)
            if (rank_of(&counts.in_order.items[i]->info) == rank)
                vec_push(&list, *counts.in_order.items[i]);
    for (ListedMetric *each = list.items; each && each < vec_end(&list); each++)
        if (each->info.basis == BASIS_NOTHING)
            each->info = metric_after_vote(
                &each->info, derivation_by_vote(comparison->rows->groups.items,
                                                comparison->rows->groups.count, each->info.name));
    vec_release(&counts.in_order);
    map_release(&counts.by_name);
    return list;
}

static void write_line(Buf *out, int width, const char *const cells[6]) {
    buf_add(out, cells[0]);
    buf_add_repeated(out, ' ', (size_t)max_int(0, width - text_width(cells[0])));
    buf_printf(out, "  %-7s %-6s %7s %7s%s%s\n", cells[1], cells[2], cells[3], cells[4],
               *cells[5] ? "  " : "", cells[5]);
}

static void write_guesses(const MetricList *list, Buf *out) {
    const char *heading =
        "\nSome directions are guesses, which --more-is-better and --less-is-better correct:\n";
    for (size_t i = 0; i < list->count; i++) {
        const MetricInfo *info = &list->items[i].info;
        if (!direction_guess(info))
            continue;
        buf_printf(out, "%s  %s: %s, %s\n", heading, info->name, direction_word(info->direction),
                   direction_guess(info));
        heading = "";
    }
}

void metric_list_write(const MetricList *list, Buf *out) {
    int width = text_width("Metric");
    for (size_t i = 0; i < list->count; i++)
        width =
            clamp_int(text_width(metric_shortest_name(&list->items[i].info)), width, WIDEST_NAME);
    write_line(out, width,
               (const char *[]){"Metric", "Unit", "Better", "REF", "CMP", "Recorded as"});
    for (size_t i = 0; i < list->count; i++) {
        const ListedMetric *metric = &list->items[i];
        const char *name = metric_shortest_name(&metric->info),
                   *unit = quantity_scale(metric->info.unit, 1, 1).name;
        write_line(out, width,
                   (const char *[]){name, *unit ? unit : "-",
                                    direction_word(metric->info.direction),
                                    label_printf("%zu", metric->states[REF]).text,
                                    label_printf("%zu", metric->states[CMP]).text,
                                    text_equal(name, metric->info.name) ? "" : metric->info.name});
    }
    write_guesses(list, out);
}

static double center_of(const Metric *metric, const Metric *opposite) {
    bool medians =
        metric_has(metric, STAT_MEDIAN) && (!opposite || metric_has(opposite, STAT_MEDIAN));
    return medians ? metric_stat(metric, STAT_MEDIAN) : metric_mean_or_value(metric);
}

double move_diff(const Move *move) {
    double ref = move->values[REF], cmp = move->values[CMP];
    return is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
}

static double size_of(const Move *move) {
    double ref = move->values[REF], cmp = move->values[CMP];
    if (!islessgreater(ref, cmp))
        return -1;
    // A unit of the GPU that went from 0.01% busy to 2% has the largest ratio, and explains
    // nothing.
    double offset = move->info->unit == UNIT_FRACTION && strstr(move->info->name, "__") ? 0.1 : 0;
    return isnan(move_diff(move)) ? 0 : (fmax(ref, cmp) + offset) / (fmin(ref, cmp) + offset);
}

static int by_size(const void *a, const void *b) {
    const Move *left = a, *right = b;
    if (left->is_bookkeeping != right->is_bookkeeping)
        return left->is_bookkeeping - right->is_bookkeeping;
    if (size_of(left) != size_of(right))
        return size_of(left) > size_of(right) ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static void add(Moves *moves, const Metric *ref, const Metric *cmp) {
    const MetricInfo *info = (cmp ? cmp : ref)->info;
    Move move = {info,
                 {center_of(ref, cmp), center_of(cmp, ref)},
                 moves->count,
                 ncu_counter_is_bookkeeping(info->name)};
    if (!isnan(move.values[REF]) || !isnan(move.values[CMP]))
        vec_push(moves, move);
}

Moves moves_of(const Row *row) {
    const State *ref = row->states[REF], *cmp = row->states[CMP];
    Moves moves = {0};
    Map unpaired = {0};
    for (size_t i = 0; ref && i < ref->metric_count; i++)
        *map_slot(&unpaired, ref->metrics[i].info->name) = (void *)&ref->metrics[i];
    for (size_t i = 0; cmp && i < cmp->metric_count; i++) {
        void **partner = map_slot(&unpaired, cmp->metrics[i].info->name);
        add(&moves, *partner, &cmp->metrics[i]);
        *partner = NULL;
    }
    for (size_t i = 0; ref && i < ref->metric_count; i++)
        if (map_get(&unpaired, ref->metrics[i].info->name))
            add(&moves, &ref->metrics[i], NULL);
    map_release(&unpaired);
    vec_sort(&moves, by_size);
    return moves;
}
