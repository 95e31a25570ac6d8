#include "core/words/variant_text.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/words/finding_text.h"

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
    return variant == standing->best                  ? MARK_BEST
           : variant_set_has(standing->ties, variant) ? MARK_TIE
                                                      : "";
}

static const State *state_of(const Standing *standing, size_t variant) {
    const Row *pair = standing->pairs[variant];
    return pair ? pair->states[standing_side(standing, variant)] : NULL;
}

Label standing_value(const Standing *standing, size_t variant) {
    const State *state = state_of(standing, variant);
    if (!isnan(standing->centers[variant]))
        return quantity_format(standing->metric->unit, standing->centers[variant]);
    return label_printf("%s", !state               ? "absent"
                              : state->has_error   ? "FAILED"
                              : state->skip_reason ? "skipped"
                                                   : "n/a");
}

Label standing_change(const Standing *standing, size_t variant) {
    double diff = standing_diff(standing, variant);
    return isnan(diff) || variant == standing->baseline ? (Label){""} : format_change(diff);
}

static void describe_place(const Selection *selection, const Standing *standing, size_t variant,
                           Buf *out) {
    double behind = standing->centers[variant] / standing->centers[standing->best] - 1;
    const char *best = variant_title(selection, standing->best);
    if (variant == standing->best)
        buf_add(out, standing->ties ? "; the best, but tied" : "; the best");
    else if (variant_set_has(standing->ties, variant))
        buf_printf(out, "; tied with %s", best);
    else if (isfinite(behind))
        buf_printf(out, "; %s against %s", format_change(behind).text, best);
}

void standing_describe(const Selection *selection, const Standing *standing, size_t variant,
                       Buf *out) {
    const State *state = state_of(standing, variant);
    buf_add(out, standing_value(standing, variant).text);
    if (state && state->skip_reason && *state->skip_reason)
        buf_printf(out, ": %s", state->skip_reason);
    if (isnan(standing->centers[variant]))
        return;
    Label change = standing_change(standing, variant);
    if (variant == standing->baseline)
        buf_add(out, ", the baseline");
    else
        buf_printf(out, ", %s%s%s", change.text, *change.text ? " " : "",
                   status_word(standing_status(standing, variant)));
    describe_place(selection, standing, variant, out);
}

static Label change_cell(const Ranking *ranking, size_t variant, double ratio) {
    return format_change(variant_set_has(ranking->present, variant) ? ratio - 1 : NAN);
}

static Label geomean_cell(const Ranking *ranking, size_t variant) {
    return variant == ranking->baseline
               ? (Label){"baseline"}
               : change_cell(ranking, variant, ranking_ratio(ranking, variant, ranking->baseline));
}

static Label worst_cell(const Ranking *ranking, size_t variant) {
    return variant == ranking->baseline
               ? (Label){"baseline"}
               : change_cell(ranking, variant, ranking_worst(ranking, variant));
}

static Label worst_to_best_cell(const Ranking *ranking, size_t variant) {
    return change_cell(ranking, variant, ranking_worst_to_best(ranking, variant));
}

static Label wins_cell(const Ranking *ranking, size_t variant) {
    return label_printf("%zu", ranking->scores[variant].wins);
}

static Label ties_cell(const Ranking *ranking, size_t variant) {
    return label_printf("%zu", ranking->scores[variant].ties);
}

const RankingColumn ranking_columns[RANKING_COLUMN_COUNT] = {
    {"Geomean", geomean_cell},
    {"Worst", worst_cell},
    {"Wins", wins_cell},
    {"Ties", ties_cell},
    {"Worst vs best", worst_to_best_cell},
};

Label ranking_describe_rows(const Ranking *ranking) {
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
    if (!lost)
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

enum { PIVOT_ROWS, PIVOT_WINNER, PIVOT_FIRST_VARIANT, WIDEST_WINNER = 14 };

size_t variant_pivot_column_count(const Selection *selection) {
    return PIVOT_FIRST_VARIANT + selection->comparison->variants.count;
}

const char *variant_pivot_header(const Selection *selection, size_t column) {
    return column == PIVOT_ROWS     ? "Rows"
           : column == PIVOT_WINNER ? "Best"
                                    : variant_title(selection, column - PIVOT_FIRST_VARIANT);
}

Label variant_pivot_cell(const Selection *selection, const Ranking *ranking, size_t column) {
    if (column == PIVOT_ROWS)
        return label_printf("%zu", ranking->rows);
    if (column != PIVOT_WINNER) {
        size_t variant = column - PIVOT_FIRST_VARIANT;
        return variant == ranking->baseline
                   ? (Label){"baseline"}
                   : format_change(ranking_ratio(ranking, variant, ranking->baseline) - 1);
    }
    Buf title = {0};
    if (ranking->rows)
        variant_title_within(selection, ranking_winner(ranking), WIDEST_WINNER, &title);
    else
        buf_add(&title, "n/a");
    Label cell = label_printf("%s%s", buf_text(&title), ranking_winner_mark(ranking));
    buf_release(&title);
    return cell;
}

Label winners_describe_rest(const Winners *winners) {
    const char *rows = winners->win_count ? "the rest" : "all rows";
    return winners->exceptions ? label_printf("%s, except %zu row%s", rows, winners->exceptions,
                                              plural(winners->exceptions))
                               : label_printf("%s", rows);
}

void winners_describe(const Selection *selection, const Winners *winners, Buf *out) {
    if (winners->rest == NO_VARIANT)
        buf_add(out, "nothing was measured");
    for (const Win *win = winners->wins; win < winners->wins + winners->win_count; win++) {
        bool is_first = win == winners->wins,
             follows = !is_first && win[-1].variant == win->variant;
        bool is_followed =
            win + 1 < winners->wins + winners->win_count && win[1].variant == win->variant;
        bool is_bracketed = (follows || is_followed) && win->region.restriction_count > 1;
        if (follows)
            buf_add(out, " or ");
        else
            buf_printf(out, "%s%s: ", is_first ? "" : "; ", variant_title(selection, win->variant));
        buf_add(out, is_bracketed ? "(" : "");
        finding_describe_region(&win->region, out);
        buf_add(out, is_bracketed ? ")" : "");
    }
    if (winners->rest_rows)
        buf_printf(out, "%s%s: %s", winners->win_count ? "; " : "",
                   variant_title(selection, winners->rest), winners_describe_rest(winners).text);
}
