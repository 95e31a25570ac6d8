// What a cell says of its line, under the name of its column. Nothing here keeps a pointer.
#pragma once

#include "core/tabular/outcome_words.h"

// As "correct" and "tests_passed" are, which hold a flag or a count.
bool name_is_of_passes(const char *name);
// As "check" is, whose flag may be an outcome or an option.
bool name_is_of_check(const char *name);
// As "max_abs_error" is: how far a result is from the right one.
bool name_is_of_residual(const char *name);
// OUTCOME_UNKNOWN unless the name is that of an outcome, and the text is one.
Outcome outcome_of(const char *name, const char *text);
// A harness may check only its smaller results, and yet time them all.
bool is_check_left_out(const char *name, const char *text);
// What any cell means in a column that is known to hold outcomes. An unknown word is no success.
Outcome outcome_in_column(const char *name, const char *text);
// One that is not finite has failed, as in "-nan(ind)" or "tensor(inf)", or that names a fault. Any
// other word stands for one that was not computed.
Outcome outcome_of_residual(const char *text);

// As "", "N/A", "None" and "--" are. NaN and infinity are not.
bool text_is_placeholder(const char *text);

// The name of a symptom, as in State, for a cell that is no number; "" if it is none. It may be a
// word in place of an error or a loss, a remark that names a fault, a check that is false, or a
// pass that is not stated.
typedef Label SymptomTest(const char *column, const char *text);
// That of a cell that is absent or unchecked.
Label symptom_of_absence(const char *column);
// The same, unless the skip gives a fault as its reason.
Label symptom_of_skip(const char *column, const char *text);
// NULL for a column that has none.
SymptomTest *symptom_test_for(const char *name, bool has_numbers);

// The surer symptoms alone: a remark that names a fault, or an error that is not finite.
typedef bool FaultTest(const char *text);
// NULL for a column that has none.
FaultTest *fault_test_for(const char *name);
