#include "core/judge/symptoms.h"

#include "core/base/text.h"

static bool has_symptom(const State *state, const Field *symptom) {
    for (size_t i = 0; i < state->text_count; i++)
        if (text_equal(state->texts[i].name, symptom->name))
            return true;
    return false;
}

const char *row_new_symptom(const Row *row, Side side, size_t run) {
    const State *state = series_state(row->series, run);
    const RunList *others = &row->runs[other_side(side)];
    if (!state->text_count || row->group->matches->runs[run]->tool != TOOL_PLAIN_TABLE)
        return NULL;
    for (const Field *each = state->texts; each < state->texts + state->text_count; each++) {
        size_t lacking = 0;
        bool last_lacks = false;
        for (const Run *other = others->items; other < vec_end(others); other++) {
            last_lacks = !has_symptom(series_state(row->series, other->number), each);
            lacking += last_lacks;
        }
        if (2 * lacking > others->count ||
            (last_lacks && group_side_is_past(row->group, other_side(side))))
            return each->text;
    }
    return NULL;
}

double row_work(const Row *row, Side side) {
    const Run *run = row->runs[side].middle;
    if (!run || !run->metric->info->work)
        return NAN;
    const State *state = series_state(row->series, run->number);
    return metric_mean_or_value(state_metric(state, run->metric->info->work));
}

bool work_is_less(double work, double other) {
    static const double CLEARLY_LESS = 0.75;
    return work < CLEARLY_LESS * other;
}
