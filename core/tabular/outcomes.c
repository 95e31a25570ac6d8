#include "core/tabular/outcomes.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"
#include "core/read/quantity.h"
#include "core/tabular/column_names.h"

// A number, 1 for true, 0 for false, and NAN for any other text.
static double number_in(const char *text) {
    double number;
    if (local_number_parse(text, '.', 0, &number) || local_number_parse(text, ',', 0, &number))
        return number;
    if (text_is_one_of(text, " true yes y "))
        return 1;
    return text_is_one_of(text, " false no n none ") ? 0 : NAN;
}

// Whether any word in such a column may be an outcome.
static bool name_is_of_outcome(const char *name) {
    return name_ends_with_word(name, " status disposition result outcome verdict correctness "
                                     "correct passed ");
}

bool name_is_of_passes(const char *name) {
    return name_ends_with_word(name,
                               " passed correct correctness valid success ok verified allclose ");
}

bool name_is_of_check(const char *name) {
    return text_is_one_of(name, " check verify verification validation ");
}

// A code or a count, as "rc" and "num_errors" are. "max_errors" is an option.
static bool name_is_of_failures(const char *name) {
#define FAILURES " error errno fail failed failure mismatch mismatches oom wrong incorrect "
    return text_is_one_of(name, " exit rc ") ||
           name_has_word(name, " returncode exitcode retcode ") ||
           (name_has_word(name, " exit return ") && name_ends_with_word(name, " code status ")) ||
           (name_ends_with_word(name, " failed oom occurred ") &&
            !name_has_word(name, " max on ")) ||
           (name_has_word(name, FAILURES) && !text_is_one_of(name, " error ") &&
            name_has_only_words(name, FAILURES "n num number total count code test request cuda "
                                               "hip has had is "));
}

// Also a bare "error", which may as well hold codes or messages.
bool name_is_of_residual(const char *name) {
    return (name_has_word(name, " error err residual ") ||
            (name_has_word(name, " diff ") && name_has_word(name, " max "))) &&
           name_has_only_words(name, RESIDUAL_WORDS "error err residual diff absolute relative l "
                                                    "mean avg median rms squared norm ulp ");
}

static bool name_is_of_message(const char *name) {
    if (name_is_of_residual(name))
        return text_is_one_of(name, " error errors ");
    return name_has_word(name, " error exception failure ") && !name_has_word(name, " on ") &&
           name_ends_with_word(name, " error exception failure message msg reason ");
}

static bool is_not_finite(const char *text) {
    return text_is_one_of(text + (*text == '-'), " nan inf infinity ");
}

// What Python, R, SQL and JSON write for no value, or a list of empty texts. That is NaN only where
// a message would stand.
static bool is_unstated(const char *name, const char *text) {
    if (is_not_finite(text))
        return name_is_of_message(name) && text_is_one_of(text, " nan ");
    return local_number_is_absent(text) || text_is_one_of(text, " null nil na {} ") ||
           (*text == '[' && !text[strspn(text, "[]\"', ")]) ||
           (name_is_of_passes(name) && text_is_one_of(text, " none "));
}

static Outcome passed_if(bool has_passed) {
    return has_passed ? OUTCOME_PASSED : OUTCOME_FAILED;
}

// A number in "error" is more often a residual than a code, unless some are 0.
Outcome outcome_of(const char *name, const char *text) {
    double number = number_in(text);
    bool is_flag = !isnan(number) && !text_has_digit(text);
    if (is_unstated(name, text))
        return OUTCOME_UNKNOWN;
    if (!isnan(number) && name_is_of_failures(name))
        return passed_if(number == 0);
    if (!isnan(number) && name_is_of_passes(name))
        return passed_if(number > 0);
    if (is_flag && !text_is_one_of(text, " none ") &&
        (name_ends_with_word(name, " status ") || text_is_one_of(name, " pass match result ")))
        return passed_if(number > 0);
    if (!name_is_of_message(name))
        return name_is_of_outcome(name) || name_is_of_passes(name) || name_is_of_failures(name)
                   ? outcome_of_word(text)
                   : OUTCOME_UNKNOWN;
    if (is_flag || (number == 0 && text_is_one_of(name, " error ")))
        return passed_if(number == 0);
    bool is_bound = text_has_digit(text) && !text[strspn(text, DIGITS "<.e-% ")]; // as "<0.1%" is
    if (!isnan(number) || is_bound)
        return OUTCOME_UNKNOWN;
    Outcome word = outcome_of_word(text);
    return word ? word : OUTCOME_FAILED;
}

bool is_check_left_out(const char *name, const char *text) {
    bool is_check =
        name_is_of_passes(name) ||
        name_has_word(name, " check verify verification validation correctness accuracy match ");
    bool is_skip = word_is_in(" skip skipped ", name_next_word(&(const char *){text}).text) &&
                   !*faults_in(text).text;
    return is_check &&
           (is_skip ||
            text_is_one_of(text,
                           " not_run unchecked not_checked disabled off no_ref ref baseline — "));
}

Outcome outcome_in_column(const char *name, const char *text) {
    if (is_check_left_out(name, text))
        return OUTCOME_UNCHECKED;
    Outcome outcome = is_unstated(name, text) ? OUTCOME_PASSED : outcome_of(name, text);
    if (!outcome && local_number_is_valid(text))
        return passed_if(number_in(text) == 0);
    return outcome ? outcome : outcome_of_word(text);
}

Outcome outcome_of_residual(const char *text) {
    if (local_number_is_valid(text)) // which may have a remark in brackets
        return passed_if(!*faults_in(text + strcspn(text, "(")).text);
    Outcome word = outcome_of_word(text);
    if (word)
        return passed_if(word != OUTCOME_FAILED);
    return passed_if(!name_has_word(text, " nan inf infinity timed memory illegal differ "));
}

// Symptoms.

bool text_is_placeholder(const char *text) {
    return !text[strspn(text, "-?")] ||
           text_is_one_of(text, " n/a no_data none null nil na <na> [] {} ");
}

static Label symptom_if(bool is_one, const char *kind, const char *column) {
    return is_one ? label_printf("%s %s", kind, column) : (Label){""};
}

Label symptom_of_absence(const char *column) {
    return symptom_if(true, "", column);
}

Label symptom_of_skip(const char *column, const char *text) {
    Label faults = faults_in(text);
    return *faults.text ? faults : symptom_of_absence(column);
}

static Label of_pass(const char *column, const char *text) {
    return text_is_placeholder(text) ? symptom_of_absence(column) : (Label){""};
}

static Label of_check(const char *column, const char *text) {
    return symptom_if(number_in(text) == 0 && !text_is_placeholder(text), "false", column);
}

// A number with a unit is none, nor is a bound such as "<1e-6".
static Label of_residual(const char *column, const char *text) {
    Outcome word = outcome_of_word(text);
    if (!word && (quantity_read(text, '.', &NO_UNIT, &(Quantity){0}) ||
                  quantity_read(text, ',', &NO_UNIT, &(Quantity){0})))
        return (Label){""};
    if (text_is_placeholder(text))
        return symptom_of_absence(column);
    bool is_word =
        word ? word == OUTCOME_FAILED : !name_has_only_words(text, " e ref reference baseline ");
    return symptom_if(is_word, name_next_word(&text).text, column);
}

// It is the same symptom in any column.
static Label of_remark(const char *column, const char *text) {
    (void)column;
    return faults_in(text);
}

static bool name_may_tell_of_fault(const char *name) {
    return name_ends_with_word(name,
                               " note comment remark message msg reason detail info stderr ") &&
           !name_has_word(name, " commit git ");
}

#define ERROR_WORDS " error err residual diff rmse mse mae loss cos cosine "

// JMH's "Score Error" and a standard error are spreads, which one sample does not have.
SymptomTest *symptom_test_for(const char *name, bool has_numbers) {
    if (name_is_of_passes(name))
        return of_pass;
    if (name_is_of_check(name))
        return of_check;
    if (name_may_tell_of_fault(name))
        return of_remark;
    bool is_residual =
        name_has_word(name, ERROR_WORDS) && !name_has_word(name, " score std standard code count ");
    return has_numbers && is_residual && !name_is_of_failures(name) ? of_residual : NULL;
}

static bool names_fault(const char *text) {
    return *faults_in(text).text;
}

static bool is_failed_residual(const char *text) {
    return outcome_of_residual(text) == OUTCOME_FAILED;
}

// "error_bound" and "loss_scale" are parameters.
FaultTest *fault_test_for(const char *name) {
    if (name_may_tell_of_fault(name))
        return names_fault;
    if (name_is_of_residual(name))
        return is_failed_residual;
    return name_ends_with_word(name, ERROR_WORDS) && !name_is_of_spread(name) ? is_not_finite
                                                                              : NULL;
}
