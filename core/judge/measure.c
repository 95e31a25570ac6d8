#include "core/judge/measure.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/judge/metric_choice.h"

// NULL if the row has no time that counts.
static const char *main_name(const Row *row) {
    const MetricInfo *info = metric_main(row->states);
    return info && (!row->group->is_literal || text_equal(info->short_name, "gpu")) ? info->name
                                                                                    : NULL;
}

static Choice choose(const Row *row, const State *state, const char *name, Arena *arena) {
    bool counts = name && state && (!state->skip_reason || row->group->is_literal);
    return counts ? metric_choose(state, name, arena) : (Choice){0};
}

// Rates of different amounts of work compare as the times that one amount would take.
static double scale_for(Row *row, Choice choice) {
    if (row->amount == 0)
        row->amount = choice.amount;
    double scale = choice.amount != 0 ? row->amount / choice.amount : 1;
    return fabs(scale - 1) < 1e-6 ? 1 : scale; // what rounding did to the recorded rate
}

// Opposite a plain number, a rate has to be one too.
static bool take(Row *row, Choice choice, Run *run, Arena *arena) {
    if (!choice.metric || (row->info && (row->amount == 0) != (choice.amount == 0)))
        return false;
    row->info = choice.info;
    run->scale = scale_for(row, choice);
    run->metric = run->scale == 1 ? choice.metric : metric_scaled(choice.metric, run->scale, arena);
    return true;
}

static SideRuns measure_side(Row *row, Side side, const RunUnion *all, const char *name, Run *runs,
                             Arena *arena) {
    SideRuns found = {runs, .possible = all->run_count};
    for (size_t i = 0; row->states[side] && i < all->run_count; i++) {
        const State *state =
            run_union_origin(all, row->group->benchmarks[side], row->states[side], i);
        runs[found.count].result = all->merged ? all->runs[i] : all->result;
        found.count += take(row, choose(row, state, name, arena), &runs[found.count], arena);
    }
    return found;
}

static void measure_once(Row *row, const RunUnion sides[SIDE_COUNT], const char *name,
                         Arena *arena) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Run run;
        if (!measure_side(row, side, &sides[side], name, &run, arena).count)
            continue;
        row->metrics[side] = run.metric;
        if (side == CMP)
            row->cmp_scale = run.scale;
    }
}

void row_measure(Row *row, const RunUnion sides[SIDE_COUNT], const char *name, Arena *arena) {
    name = metric_is_main(name) ? main_name(row) : name;
    row->cmp_scale = 1;
    if (!sides[REF].merged && !sides[CMP].merged) {
        measure_once(row, sides, name, arena);
        return;
    }
    RowRuns *runs = arena_zeroed(arena, 1, sizeof *runs);
    for (Side side = 0; side < SIDE_COUNT; side++)
        runs->sides[side] =
            measure_side(row, side, &sides[side], name,
                         arena_zeroed(arena, sides[side].run_count, sizeof(Run)), arena);
    row_runs_weigh(runs);
    row->runs = runs;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Run *middle = runs->sides[side].middle;
        row->metrics[side] = middle ? middle->metric : NULL;
        row->cmp_scale = middle && side == CMP ? middle->scale : row->cmp_scale;
    }
}
