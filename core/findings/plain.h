// Changes too plain to be scatter, gathered into regions. The search learns its noise from the
// rows, so many changes can hide each other from it. What it left is looked at here by each row's
// own noise. The parts live in the study's arena.
#pragma once

#include "core/findings/study.h"

enum { MOST_PLAIN_EACH_WAY = 6, MOST_PLAIN_PARTS = 2 * MOST_PLAIN_EACH_WAY };

// `named` has, by row, whether a finding in its direction holds it. Returns how many parts there
// are. Each has a row that the rule confirms, and the mean of its rows as its change.
size_t plain_parts(Study *study, const bool *named, Part parts[MOST_PLAIN_PARTS]);
