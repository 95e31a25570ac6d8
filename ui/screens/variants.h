// What the screens for three or more variants share: the cursor among the variants, the keys that
// act on it, and the summary that leads the table.
#pragma once

#include "ui/screens/screen.h"

// They stand in for the table and the sample view.
extern const Screen variant_table, variant_samples;

// variant_table.c

size_t variant_cursor(Explorer *explorer);
void variant_cursor_set(Explorer *explorer, size_t variant);
// Returns false at the first or last variant.
bool variant_cursor_step(Explorer *explorer, int step);
// The current row's pair for the cursor's variant, with no CMP if that is the baseline. False if
// the variant lacks the state.
bool variant_cursor_row(Explorer *explorer, const Row *row, Row *pair);

// What b and o do.
void variants_choose_baseline(Explorer *explorer);
void variants_open_pair(Explorer *explorer);

// ranking.c

// Draws the ranking and where each variant wins, on at most `lines` lines that it cuts off the top.
void ranking_draw_summary(Explorer *explorer, Area *area, int lines);
