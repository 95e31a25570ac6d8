// The steps of a conclusion, for the files of this folder.
#pragma once

#include "core/conclude/conclusion.h"

// setup_problems.c: those of the inputs, the options and the devices, which need no findings.
void add_setup_problems(const Selection *selection, Problems *problems);
// row_problems.c: gives each row in the scope its outcome, by every metric, and counts the rows.
void add_row_problems(Conclusion *conclusion);
// conclusion_text.c: the sentence for a conclusion that has its answer. The caller frees it.
char *conclusion_sentence(const Conclusion *conclusion);
