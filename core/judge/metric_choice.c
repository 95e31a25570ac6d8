#include "core/judge/metric_choice.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <string.h>

#define BIT(stat) (1U << (stat))
#define RELATIVE_STATS (BIT(STAT_STDEV_RELATIVE) | BIT(STAT_IQR_RELATIVE))
#define SPREAD_STATS (BIT(STAT_STDEV) | BIT(STAT_IQR) | RELATIVE_STATS)
#define QUARTILE_STATS \
    (BIT(STAT_Q1) | BIT(STAT_MEDIAN) | BIT(STAT_Q3) | BIT(STAT_IQR) | BIT(STAT_IQR_RELATIVE))

bool metric_is_main(const char *name) {
    return !name || text_equal(name, "gpu");
}

// For NVBench that is GPU time, or CPU time where neither side has any.
const MetricInfo *metric_main(const State *const states[SIDE_COUNT]) {
    const MetricInfo *best = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; states[side] && i < states[side]->metric_count; i++)
            if (states[side]->metrics[i].info->preference > (best ? best->preference : 0))
                best = states[side]->metrics[i].info;
    return best;
}

static Metric *copy_with(const Metric *metric, unsigned kept, double factor, Arena *arena) {
    double stats[STAT_COUNT];
    size_t count = 0;
    for (Stat stat = 0; stat < STAT_COUNT; stat++) {
        bool scales = stat < STAT_CLOCK && !(BIT(stat) & RELATIVE_STATS);
        if (metric_has(metric, stat) && (kept & BIT(stat)))
            stats[count++] = metric_stat(metric, stat) * (scales ? factor : 1);
    }
    Metric *copy = arena_copy(arena, metric, 1, sizeof *copy);
    copy->recorded &= (uint16_t)kept;
    copy->stats = arena_copy(arena, stats, count, sizeof *stats);
    return copy;
}

const Metric *metric_scaled(const Metric *metric, double factor, Arena *arena) {
    return copy_with(metric, ~0U, factor, arena);
}

static const Metric *lone(const MetricInfo *info, double value, Arena *arena) {
    Metric metric = {info, arena_copy(arena, &value, 1, sizeof value), .recorded = BIT(STAT_VALUE)};
    return arena_copy(arena, &metric, 1, sizeof metric);
}

static double only_number(const Metric *metric) {
    return metric_stat(metric, metric_has(metric, STAT_MEAN) ? STAT_MEAN : STAT_VALUE);
}

static Choice as_recorded(const State *state, const Metric *metric, Arena *arena) {
    const MetricInfo *info = metric->info;
    if ((metric->recorded & SPREAD_STATS) || metric->sources || info->preference)
        return (Choice){info, metric, 0};
    const Metric *timing = info->timing ? state_metric(state, info->timing) : NULL;
    double amount = only_number(metric) * only_number(timing);
    if (is_good(amount))
        return (Choice){info, timing, amount};
    bool is_bare_mean = metric_has(metric, STAT_MEAN) && !metric_has(metric, STAT_MEDIAN);
    return (Choice){info, is_bare_mean ? lone(info, only_number(metric), arena) : metric, 0};
}

// A centre keeps the spread that goes with it; any other statistic is a number of its own.
static Choice one_statistic(const State *state, const Metric *metric, Stat stat, const char *tag,
                            Arena *arena) {
    MetricInfo named = {arena_string(arena, tag), .unit = metric->info->unit,
                        .direction = metric->info->direction};
    if (stat_is_dispersion(stat))
        named.direction = LESS_IS_BETTER;
    if (BIT(stat) & RELATIVE_STATS)
        named.unit = UNIT_FRACTION;
    const MetricInfo *info = arena_copy(arena, &named, 1, sizeof named);
    if (stat == STAT_MEDIAN)
        return (Choice){info, metric, 0};
    if (stat != STAT_MEAN)
        return (Choice){info, lone(info, metric_stat(metric, stat), arena), 0};
    Metric *mean = copy_with(metric, ~QUARTILE_STATS, 1, arena);
    mean->sources = NULL;
    Choice choice = as_recorded(state, mean, arena);
    return (Choice){info, choice.metric, choice.amount};
}

static const Metric *find_named(const State *state, const char *name, size_t length) {
    const Metric *by_short_name = NULL, *by_last_part = NULL;
    size_t last_parts = 0;
    for (size_t i = 0; i < state->metric_count; i++) {
        const MetricInfo *info = state->metrics[i].info;
        if (strncmp(info->name, name, length) == 0 && !info->name[length])
            return &state->metrics[i];
        if (!by_short_name && text_equal(info->short_name, name))
            by_short_name = &state->metrics[i];
        const char *slash = strrchr(info->name, '/');
        if (slash && text_equal(slash + 1, name) && last_parts++ == 0)
            by_last_part = &state->metrics[i];
    }
    return by_short_name ? by_short_name : last_parts == 1 ? by_last_part : NULL;
}

Choice metric_choose(const State *state, const char *name, Arena *arena) {
    const Metric *metric = state ? find_named(state, name, strlen(name)) : NULL;
    if (metric)
        return as_recorded(state, metric, arena);
    TagParts parts = tag_split(name);
    metric = state ? find_named(state, name, parts.name_length) : NULL;
    const MetricInfo *timing = metric ? NULL : metric_main((const State *[]){state, NULL});
    if (timing && (parts = tag_split(label_printf("/%s", name).text)).name_length == 0)
        metric = state_metric(state, timing->name); // "min" alone is that of the main time
    return metric_has(metric, parts.stat) ? one_statistic(state, metric, parts.stat, name, arena)
                                          : (Choice){0};
}
