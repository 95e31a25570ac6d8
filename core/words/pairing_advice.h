// Lists what is unmatched, where few rows have both sides.
#pragma once

#include "core/view/selection.h"

// Adds a warning if both sides have rows that lack the other, and those are most rows, or a
// table's.
void advise_on_pairing(const Selection *selection, Problems *problems);
// Among variants, it says which two REF and CMP are. `cause` may be NULL, for no problem.
void add_pair_problem(const Selection *selection, size_t variant, ProblemKind kind,
                      const char *cause, Problems *problems);
