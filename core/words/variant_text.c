#include "core/words/variant_text.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"

void variants_describe(const Selection *selection, Buf *out) {
    size_t count = selection->comparison->variants.count;
    if (count > MOST_SHOWN)
        buf_printf(out, "%zu variants", count);
    for (size_t i = 0; i < count && count <= MOST_SHOWN; i++)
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
    for (size_t i = 0; i < selection->shown_count; i++)
        widest = max_int(widest, text_width(variant_title(selection, selection->shown[i])));
    return widest;
}

const char *standing_mark(const Standing *standing, size_t variant) {
    if (variant == standing_best(standing))
        return standing_is_contested(standing) ? MARK_BEST : "";
    return standing_is_tie(standing, variant) ? MARK_TIE : "";
}

static const State *state_of(const Entry *entry) {
    return entry ? entry->pair->states[entry_side(entry)] : NULL;
}

Label standing_value(const Standing *standing, size_t variant) {
    const Entry *entry = standing_entry(standing, variant);
    if (entry_is_measured(entry))
        return quantity_format(standing->metric->unit, entry->center);
    if (!state_of(entry))
        return (Label){"absent"};
    if (entry->failure)
        return (Label){"FAILED"};
    return state_of(entry)->skip_reason ? (Label){"skipped"} : (Label){"n/a"};
}

Label standing_change(const Standing *standing, size_t variant) {
    double diff = standing_diff(standing, variant);
    return isnan(diff) || variant == standing->baseline->variant ? (Label){""}
                                                                 : format_change(diff);
}

void standing_describe(const Selection *selection, const Standing *standing, size_t variant,
                       Buf *out) {
    const Entry *entry = standing_entry(standing, variant);
    buf_add(out, standing_value(standing, variant).text);
    const char *reason = NULL;
    if (state_of(entry))
        reason = entry->failure ? entry->failure : state_of(entry)->skip_reason;
    if (reason && *reason)
        buf_printf(out, ": %s", reason);
    if (!entry_is_measured(entry))
        return;
    Label change = standing_change(standing, variant);
    if (entry == standing->baseline)
        buf_add(out, ", the baseline");
    else
        buf_printf(out, ", %s%s%s", change.text, *change.text ? " " : "",
                   status_word(standing_status(standing, variant)));
    double behind = entry->center / standing->best->center - 1;
    const char *best = variant_title(selection, standing->best->variant);
    if (!standing_is_contested(standing))
        buf_add(out, "; it has no rival");
    else if (entry == standing->best)
        buf_add(out,
                standing->beaten + 1 < standing->measured ? "; the best, but tied" : "; the best");
    else if (!entry->is_beaten)
        buf_printf(out, "; tied with %s", best);
    else if (isfinite(behind))
        buf_printf(out, "; %s against %s", format_change(behind).text, best);
}

Label ranking_describe_rows(const Ranking *ranking) {
    if (ranking->is_by_totals && ranking->contests == ranking->rows)
        return ranking->rows == 1
                   ? (Label){"by total GPU time"}
                   : label_printf("over the total GPU times of %zu files", ranking->rows);
    if (ranking->contests == ranking->rows)
        return label_printf("over %zu row%s", ranking->rows, plural(ranking->rows));
    return label_printf("over the %zu of %zu rows that have rivals", ranking->contests,
                        ranking->rows);
}

Label format_size_of(double ratio) {
    double percent = fabs(ratio - 1) * 100;
    if (percent > 0 && percent < 0.05)
        return (Label){"under 0.1%"};
    return label_printf(percent == 0 || percent >= 100 ? "%.0f%%" : "%.1f%%", percent);
}

static void describe_tie(const Selection *selection, int width, Buf *out) {
    enum { MOST_NAMED = 3 };
    const Ranking *ranking = &selection->ranking;
    size_t named = ranking->leaders <= MOST_NAMED ? ranking->leaders : 1;
    if (ranking->leaders == ranking->variants) {
        buf_printf(out, "All %zu variants", ranking->variants);
    } else {
        for (size_t i = 0; i < named; i++) {
            if (i)
                buf_add(out, i + 1 < named ? ", " : " and ");
            variant_title_within(selection, ranking->order[i]->variant, width, out);
        }
        if (named < ranking->leaders)
            buf_printf(out, " and %zu others", ranking->leaders - named);
    }
    buf_printf(out, " tie%s", ranking->leaders < ranking->variants ? " for first" : "");
    if (ranking->tied_within > 0)
        buf_printf(out, ", within %s", format_size_of(1 + fmax(ranking->tied_within, 0.001)).text);
}

static const char *praise_of(const Ranking *ranking) {
    if (ranking->first->contests < ranking->contests)
        return "ranks first";
    if (ranking->is_by_totals)
        return "has the least total GPU time";
    for (const Score *each = ranking->scores; each < ranking->scores + ranking->count; each++)
        if (each->contests && each->loss / each->contests < ranking->first->cost * (1 - 1e-9))
            return "is the best that has every contested row";
    return ranking->first->rows < ranking->rows ? "is best where it has rivals" : "is best overall";
}

void ranking_describe(const Selection *selection, int width, Buf *out) {
    const Ranking *ranking = &selection->ranking;
    if (!ranking->contests) {
        buf_add(out, ranking->rows ? "No row has two variants to compare" : "Nothing was measured");
        return;
    }
    if (ranking->leaders > 1) {
        describe_tie(selection, width, out);
    } else {
        variant_title_within(selection, ranking_winner(ranking), width, out);
        buf_printf(out, " %s", praise_of(ranking));
    }
    if (ranking->first->contests < ranking->contests)
        buf_printf(out, ", but %s %zu of %zu contested rows",
                   ranking->leaders > 1 ? "the first lacks" : "lacks",
                   ranking->contests - ranking->first->contests, ranking->contests);
    if (fabs(ranking_gain(ranking) - 1) >= 0.001)
        buf_printf(out, "; choosing for each row would gain %s",
                   format_size_of(ranking_gain(ranking)).text);
}

const char *ranking_winner_mark(const Ranking *ranking) {
    if (!ranking->contests)
        return "";
    if (ranking_rows_lost(ranking, ranking->first))
        return MARK_MIXED;
    for (const Score *score = ranking->scores; score < ranking->scores + ranking->count; score++)
        if (score != ranking->first && !ranking_rows_lost(ranking, score))
            return MARK_TIE;
    return "";
}

size_t tile_variant(const PivotCell *cell) {
    return cell->choice ? cell->choice->variant : ranking_winner(cell->ranking);
}

const char *tile_mark(const PivotCell *cell) {
    if (!cell->choice)
        return ranking_winner_mark(cell->ranking);
    if (cell->choice->exceptions)
        return MARK_BEATEN;
    return cell->choice->is_mixed ? MARK_MIXED : "";
}

static void add_title(const Selection *selection, const char *before, size_t variant, Buf *out) {
    enum { WIDEST = 24 };
    buf_add(out, before);
    variant_title_within(selection, variant, WIDEST, out);
}

static void describe_winner(const Selection *selection, const Ranking *ranking, Buf *out) {
    const Score *next = ranking_next(ranking);
    size_t lost = ranking_rows_lost(ranking, ranking->first);
    add_title(selection, "", ranking_winner(ranking), out);
    if (!ranking->contests) {
        buf_add(out, " has no rival");
        return;
    }
    buf_add(out, text_equal(ranking_winner_mark(ranking), MARK_TIE) ? " leads a tie" : " wins");
    if (ranking->contests > 1)
        buf_printf(out, " over %zu rows", ranking->contests);
    if (lost)
        buf_printf(out, ", but loses %zu", lost);
    if (!next)
        return;
    add_title(selection, "; next is ", next->variant, out);
    if (next->contests == ranking->contests && ranking->first->contests == ranking->contests)
        buf_printf(
            out, ", %s",
            format_change(ratio_of_loss(ranking->metric, next->cost - ranking->first->cost) - 1)
                .text);
}

void tile_describe(const Selection *selection, const PivotCell *cell, Buf *out) {
    const CellChoice *choice = cell->choice;
    if (!cell->ranking->rows) {
        buf_add(out, "nothing was measured");
        return;
    }
    if (choice) {
        add_title(selection, "the rule gives ", choice->variant, out);
        buf_add(out, choice->is_mixed ? " and others; " : "; ");
    }
    if (!choice || !choice->worst) {
        describe_winner(selection, cell->ranking, out);
        return;
    }
    add_title(selection, "", choice->worst->best->variant, out);
    buf_add(out, " is clearly better");
    if (isfinite(choice->most_loss))
        buf_printf(out, ", by %s",
                   format_size_of(ratio_of_loss(choice->worst->metric, -choice->most_loss)).text);
    if (cell->ranking->rows > 1)
        buf_printf(out, "; the rule loses %zu of %zu rows", choice->exceptions,
                   cell->ranking->rows);
}
