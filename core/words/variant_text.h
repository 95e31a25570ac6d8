// Three or more variants in words, for the screens and the reports alike. All of it
// is ASCII, but for titles and axis values. The functions append to the caller's buffer.
#pragma once

#include "core/view/selection.h"

#define MARK_BEST "*"
#define MARK_TIE "="
#define MARK_MIXED "~"

static inline const char *variant_title(const Selection *selection, size_t variant) {
    return comparison_variant_title(selection->comparison, variant);
}

// The title in at most `width` columns, cut where it is like the other variants'.
void variant_title_within(const Selection *selection, size_t variant, int width, Buf *out);

// The letter that stands for a variant in a chart.
static inline Label variant_letter(size_t variant) {
    return label_printf("%c", 'A' + (int)variant);
}

// "a, b, c".
void variants_describe(const Selection *selection, Buf *out);
int variants_widest_title(const Selection *selection);

// MARK_BEST, MARK_TIE or "".
const char *standing_mark(const Standing *standing, size_t variant);
// The variant's centre, or why it has none.
Label standing_value(const Standing *standing, size_t variant);
// Its change from the baseline, in at most 7 columns; empty if it has none or is the baseline.
Label standing_change(const Standing *standing, size_t variant);
// "4.480 us, -25.9% FAST; tied with b".
void standing_describe(const Selection *selection, const Standing *standing, size_t variant,
                       Buf *out);

// "over 53 rows", or "over the 40 of 53 rows that all have".
Label ranking_describe_rows(const Ranking *ranking);
// What choosing the best for each row would gain, in a sentence without its full stop.
void ranking_describe_gain(const Selection *selection, const Ranking *ranking, Buf *out);

// For the rows of a pivot's cell. The winner's mark is MARK_MIXED if it loses one of them, MARK_TIE
// if another variant loses none either, and otherwise "".
const char *ranking_winner_mark(const Ranking *ranking);
// "b wins over 4 rows, but loses 1; next is c, +3.1%".
void ranking_describe_winner(const Selection *selection, const Ranking *ranking, Buf *out);
