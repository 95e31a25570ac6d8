#include "core/words/variant_text.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/judge/symptoms.h"

void variants_describe(const Selection *selection, Buf *out) {
    for (size_t i = 0; i < selection->comparison->variants.count; i++)
        buf_printf(out, "%s%s", i ? ", " : "", variant_title(selection, i));
}

static const char *title_at(const void *selection, size_t variant) {
    return variant_title(selection, variant);
}

void variant_title_within(const Selection *selection, size_t variant, int width, Buf *out) {
    abbreviate_in_list(out, (NameList){selection, selection->comparison->variants.count, title_at},
                       variant, width);
}

int variants_widest_title(const Selection *selection) {
    int widest = 0;
    for (size_t i = 0; i < selection->comparison->variants.count; i++)
        widest = max_int(widest, text_width(variant_title(selection, i)));
    return widest;
}

const char *standing_mark(const Standing *standing, size_t variant) {
    if (variant == standing->best)
        return MARK_BEST;
    return variant_set_has(standing->ties, variant) ? MARK_TIE : "";
}

static const State *state_of(const Standing *standing, size_t variant) {
    const Row *pair = standing->pairs[variant];
    return pair ? pair->states[standing_side(standing, variant)] : NULL;
}

static const char *symptom_of(const Standing *standing, size_t variant) {
    const Row *pair = standing->pairs[variant];
    return pair ? row_first_symptom(pair, standing_side(standing, variant)) : NULL;
}

Label standing_value(const Standing *standing, size_t variant) {
    const State *state = state_of(standing, variant);
    if (!isnan(standing->centers[variant]))
        return quantity_format(standing->metric->unit, standing->centers[variant]);
    if (!state)
        return (Label){"absent"};
    if (state->has_error || symptom_of(standing, variant))
        return (Label){"FAILED"};
    return state->skip_reason ? (Label){"skipped"} : (Label){"n/a"};
}

Label standing_change(const Standing *standing, size_t variant) {
    double diff = standing_diff(standing, variant);
    return isnan(diff) || variant == standing->baseline ? (Label){""} : format_change(diff);
}

void standing_describe(const Selection *selection, const Standing *standing, size_t variant,
                       Buf *out) {
    const State *state = state_of(standing, variant);
    buf_add(out, standing_value(standing, variant).text);
    const char *reason =
        state && state->skip_reason ? state->skip_reason : symptom_of(standing, variant);
    if (reason && *reason)
        buf_printf(out, ": %s", reason);
    else if (state &&
             row_does_less_work(standing->pairs[variant], standing_side(standing, variant)))
        buf_add(out, ": it did less work");
    if (isnan(standing->centers[variant]))
        return;
    Label change = standing_change(standing, variant);
    if (variant == standing->baseline)
        buf_add(out, ", the baseline");
    else
        buf_printf(out, ", %s%s%s", change.text, *change.text ? " " : "",
                   status_word(standing_status(standing, variant)));
    double behind = standing->centers[variant] / standing->centers[standing->best] - 1;
    const char *best = variant_title(selection, standing->best);
    if (variant == standing->best)
        buf_add(out, standing->ties ? "; the best, but tied" : "; the best");
    else if (variant_set_has(standing->ties, variant))
        buf_printf(out, "; tied with %s", best);
    else if (isfinite(behind))
        buf_printf(out, "; %s against %s", format_change(behind).text, best);
}

Label ranking_describe_rows(const Ranking *ranking) {
    if (ranking->is_by_totals && ranking->common == ranking->rows)
        return ranking->rows == 1
                   ? (Label){"by total GPU time"}
                   : label_printf("over the total GPU times of %zu files", ranking->rows);
    if (ranking->common == ranking->rows)
        return label_printf("over %zu row%s", ranking->rows, plural(ranking->rows));
    if (!ranking->common)
        return label_printf("by wins, since no row has all variants%s",
                            ranking->complete ? " above zero" : "");
    return label_printf("over the %zu of %zu rows that all have%s", ranking->common, ranking->rows,
                        ranking->complete > ranking->common ? " above zero" : "");
}

void ranking_describe_gain(const Selection *selection, const Ranking *ranking, Buf *out) {
    size_t winner = ranking_winner(ranking);
    if (winner == NO_VARIANT) {
        buf_add(out, "Nothing was measured");
        return;
    }
    const char *title = variant_title(selection, winner);
    size_t lost = ranking_rows_lost(ranking, winner), beaten = ranking->scores[winner].beaten;
    double gain = ranking_gain(ranking) - 1;
    if (!lost && ranking->is_by_totals)
        buf_printf(out, "%s has the least total GPU time%s", title,
                   *ranking_winner_mark(ranking) ? ", but is tied" : "");
    else if (!lost)
        buf_printf(out, "%s is the best or tied in every row", title);
    else if (!ranking->common)
        buf_printf(out, "No overall best: no row has all variants%s",
                   ranking->complete ? " above zero" : "");
    else if (!beaten)
        buf_printf(out, "%s leads every ranked row, but not %zu other row%s", title, lost,
                   plural(lost));
    else
        buf_printf(out, "%s is best overall; choosing for each row would gain %s", title,
                   fabs(gain) < 0.0005 ? "under 0.1%"
                                       : label_printf("%.1f%%", fabs(gain) * 100).text);
}

const char *ranking_winner_mark(const Ranking *ranking) {
    size_t winner = ranking_winner(ranking);
    if (winner == NO_VARIANT || ranking_rows_lost(ranking, winner))
        return winner == NO_VARIANT ? "" : MARK_MIXED;
    for (size_t i = 0; i < ranking->count; i++)
        if (i != winner && !ranking_rows_lost(ranking, i))
            return MARK_TIE;
    return "";
}

void ranking_describe_winner(const Selection *selection, const Ranking *ranking, Buf *out) {
    if (!ranking->rows) {
        buf_add(out, "nothing was measured");
        return;
    }
    RankOrder order = ranking_order(ranking);
    size_t winner = order.variants[0], next = order.variants[1];
    size_t lost = ranking_rows_lost(ranking, winner);
    buf_printf(out, "%s wins", variant_title(selection, winner));
    if (ranking->rows > 1)
        buf_printf(out, " over %zu rows", ranking->rows);
    if (lost)
        buf_printf(out, ", but loses %zu", lost);
    double ratio = ranking_ratio(ranking, next, winner);
    if (!isnan(ratio))
        buf_printf(out, "; next is %s, %s%s", variant_title(selection, next),
                   format_change(ratio - 1).text, ranking_rows_lost(ranking, next) ? "" : ", tied");
}
