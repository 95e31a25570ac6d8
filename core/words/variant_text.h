// Three or more variants in words, for the screens and the reports alike. All of it
// is ASCII, but for titles and axis values. The functions append to the caller's buffer.
#pragma once

#include "core/view/selection.h"

#define MARK_BEST "*"
#define MARK_TIE "="
#define MARK_MIXED "~"
#define MARK_BEATEN "!"

static inline const char *variant_title(const Selection *selection, size_t variant) {
    return comparison_variant_title(selection->comparison, variant);
}

// The title in at most `width` columns, cut where it is like the other variants'.
void variant_title_within(const Selection *selection, size_t variant, int width, Buf *out);

// The letter that stands for a shown variant in a chart.
static inline Label variant_letter(size_t slot) {
    return label_printf("%c", 'A' + (int)slot);
}

// "a, b, c", or for very many "121 variants".
void variants_describe(const Selection *selection, Buf *out);
// Of those that are shown.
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

// How far a ratio is from 1, either way: "5.9%".
Label format_size_of(double ratio);

// "over 53 rows", or "over the 40 of 53 rows that have rivals".
Label ranking_describe_rows(const Ranking *ranking);
// Which variant is best or which tie, and what choosing for each row would gain, in a sentence
// without its full stop. Each title takes at most `width` columns.
void ranking_describe(const Selection *selection, int width, Buf *out);

// For the rows of a pivot's cell. The winner's mark is MARK_MIXED if it loses one of them, MARK_TIE
// if another variant loses none either, and otherwise "".
const char *ranking_winner_mark(const Ranking *ranking);

// A heat map's tile names the variant that the rule gives its rows, or without a rule their winner.
// NO_VARIANT if none was measured.
size_t tile_variant(const PivotCell *cell);
const char *tile_mark(const PivotCell *cell);
// "b wins over 4 rows, but loses 1; next is c, +3.1%", or "the rule gives b; c is clearly better".
void tile_describe(const Selection *selection, const PivotCell *cell, Buf *out);
