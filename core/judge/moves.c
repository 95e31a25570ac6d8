#include "core/judge/moves.h"

#include "core/base/map.h"
#include "core/base/number.h"

static double center_of(const Metric *metric, const Metric *opposite) {
    bool medians =
        metric_has(metric, STAT_MEDIAN) && (!opposite || metric_has(opposite, STAT_MEDIAN));
    return metric_stat(metric, medians                         ? STAT_MEDIAN
                               : metric_has(metric, STAT_MEAN) ? STAT_MEAN
                                                               : STAT_VALUE);
}

double move_diff(const Move *move) {
    double ref = move->values[REF], cmp = move->values[CMP];
    return is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
}

static double size_of(const Move *move) {
    double ref = move->values[REF], cmp = move->values[CMP];
    if (!islessgreater(ref, cmp))
        return -1;
    return isnan(move_diff(move)) ? 0 : fmax(ref, cmp) / fmin(ref, cmp);
}

static int by_size(const void *a, const void *b) {
    const Move *left = a, *right = b;
    if (size_of(left) != size_of(right))
        return size_of(left) > size_of(right) ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static void add(Moves *moves, const Metric *ref, const Metric *cmp) {
    Move move = {(cmp ? cmp : ref)->info, {center_of(ref, cmp), center_of(cmp, ref)}, moves->count};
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
