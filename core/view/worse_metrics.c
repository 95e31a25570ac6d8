#include "core/view/worse_metrics.h"

#include "core/base/text.h"
#include "core/judge/exact_changes.h"
#include "core/judge/measure.h"

enum { MOST_METRICS = 5 };

// One metric's rows, and the one in which it changed most.
typedef struct {
    size_t count;
    const Row *row;
    const ExactChange *largest;
} WorseMetric;

typedef struct {
    Map by_name;
    VEC(WorseMetric *) in_order;
} WorseMetrics;

static void count_change(WorseMetrics *all, const Row *row, const ExactChange *change) {
    void **slot = map_slot(&all->by_name, change->info->name);
    if (!*slot) {
        *slot = arena_zeroed(&all->by_name.keys, 1, sizeof(WorseMetric));
        vec_push(&all->in_order, *slot);
    }
    WorseMetric *metric = *slot;
    if (!metric->count++ || exact_change_size(change) > exact_change_size(metric->largest))
        *metric = (WorseMetric){metric->count, row, change};
}

static char *describe(const Selection *selection, const WorseMetric *metric) {
    const MetricInfo *info = metric->largest->info;
    const double *values = metric->largest->values;
    Buf text = {0};
    buf_printf(&text, "%s is worse in %zu row%s whose time is not SLOW%s ", info->name,
               metric->count, plural(metric->count), metric->count > 1 ? ", most in" : ":");
    selection_name_benchmark(selection, metric->row->group, &text);
    buf_add(&text, metric->row->group->axis_count ? " " : "");
    row_describe(metric->row, &text);
    buf_printf(&text, ", from %s to %s; --metric ", quantity_format(info->unit, values[REF]).text,
               quantity_format(info->unit, values[CMP]).text);
    text_shell_quote(&text, info->name);
    buf_add(&text, " compares it");
    return buf_take(&text);
}

// The kernels are in the order of their changes, so the first is the worst.
static void describe_more_launches(const Selection *selection, Strings *messages) {
    const GpuTime *time = &selection->gpu_time;
    const KernelTime *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < time->named; i++) {
        const KernelTime *kernel = &time->kernels.items[i];
        const LaunchTotals *totals = &kernel->totals;
        if (totals->launches[REF] > 0 && totals->launches[CMP] > totals->launches[REF] &&
            totals->seconds[CMP] > totals->seconds[REF] * (1 + kernel->row->tolerance) && !count++)
            worst = kernel;
    }
    if (!worst)
        return;
    Buf text = {0};
    buf_add(&text, worst->row->group->brief_name);
    buf_add(&text, " is launched more often and takes longer in total: ");
    launch_totals_describe(&worst->totals, &text);
    if (count > 1)
        buf_printf(&text, "; the same holds for %zu other kernel%s", count - 1, plural(count - 1));
    buf_add(&text,
            "; a verdict is about the time per launch, and --metric total compares the total");
    vec_push(messages, buf_take(&text));
}

void describe_worse_metrics(const Selection *selection, Strings *messages) {
    if (metric_is_main(selection->view->criteria.metric))
        describe_more_launches(selection, messages);
    double least = threshold(&selection->view->criteria.thresholds, LIMIT_GAP);
    WorseMetrics all = {0};
    for (size_t i = 0; i < selection->counted.count; i++) {
        const Row *row = selection->counted.items[i];
        for (const ExactChange *change = row->worsened; change; change = change->next)
            if (row->verdict.status != STATUS_SLOW && exact_change_size(change) >= least)
                count_change(&all, row, change);
    }
    for (size_t i = 0; i < all.in_order.count && i < MOST_METRICS; i++)
        vec_push(messages, describe(selection, all.in_order.items[i]));
    if (all.in_order.count > MOST_METRICS)
        vec_push(messages, string_printf("other exact metrics are worse too (%zu)",
                                         all.in_order.count - MOST_METRICS));
    vec_release(&all.in_order);
    map_release(&all.by_name);
}
