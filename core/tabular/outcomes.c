#include "core/tabular/outcomes.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"
#include "core/read/quantity.h"
#include "core/tabular/column_names.h"

#include <ctype.h>
#include <stdlib.h>

#define SUCCESS_WORDS " ok pass passed success "
#define RESIDUAL_WORDS " max abs rel "
#define FAULT_WORDS                                                                              \
    " fail failed failure incorrect wrong mismatch invalid timeout oom crash crashed exception " \
    "killed aborted exceeded "

// As in "3/5 passed" and "3 out of 5 passed", but not in "PASS (0.0/0.01)".
static bool has_partial_count(const char *text) {
    static const char *const separators[] = {"/", " / ", " of ", " out of "};
    for (const char *at = text; *(at += strcspn(at, DIGITS));) {
        char *rest;
        double count = strtod(at, &rest);
        for (size_t i = 0; i < COUNT_OF(separators) && count == floor(count); i++) {
            if (!text_starts_with(rest, separators[i]))
                continue;
            double all = strtod(rest + strlen(separators[i]), NULL);
            return count != all && all == floor(all);
        }
        at = rest;
    }
    return false;
}

// As in "0 passed", "60% passed" and "passed=false".
static bool denies_success(const char *text) {
    char *rest;
    double count = strtod(text, &rest);
    if (isdigit((unsigned char)*text) && *rest == '%')
        return count != 100;
    if (isdigit((unsigned char)*text)) // "0 (successful)" is a code and its message
        return count == 0 && !strchr("(-:", *text_skip_space(rest)) &&
               name_has_word(rest, " passed succeeded successful ");
    name_next_word(&text);
    return text_is_one_of(text + strspn(text, "=: "), " 0 false ");
}

// A tolerance or a residual may follow in brackets. "The forward pass" is no success.
static bool ends_with_success(const char *text) {
    const char *remark = text + strcspn(text, "("), *first = remark;
    bool has_residual = word_is_in(RESIDUAL_WORDS "tol tolerance ", name_next_word(&first).text);
    char *head = mem_string(text);
    if (has_residual && remark > text)
        head[remark - text - (remark[-1] == ' ')] = '\0';
    const char *sign = strpbrk(head, "=:");
    bool is_noun = name_ends_with_word(head, " pass ") && !text_ends_with(head, " PASS") &&
                   !(sign && text_is_one_of(text_skip_space(sign + 1), " pass "));
    bool ends_well = name_ends_with_word(head, SUCCESS_WORDS "successful succeeded ") &&
                     !name_has_word(head, " none error ");
    free(head);
    return ends_well && !is_noun;
}

// As in "9 passed, 0 failed" and "errors: 0 of 8", but not in "rank 0 failed" or "failed: 0 of 8".
// The word ends at `end`, and the one before it at `start`.
static bool is_counted_as_zero(const char *text, const char *start, const char *end) {
    const char *zero = start + strspn(start, ",;( ");
    if (text_starts_with(zero, "0 ") && (zero == text || *start != ' '))
        return true;
    zero = end + strspn(end, ":= ");
    return *zero == '0' && strchr(end[-1] == 's' || *end == '=' ? ",;) /" : ",;)", zero[1]);
}

// Whether the word keeps the first one of `rest` from naming a fault.
static bool excuses_next(const char *word, const char *rest) {
    if (word_is_in(RESIDUAL_WORDS "absolute relative mean ", word))
        return word_is_in(" error ", name_next_word(&rest).text);
    return word_is_in(" no without avoid ", word) ||
           (word_is_in(" found with ", word) && text_starts_with(rest, " 0 "));
}

// The words that name faults. "No NaN or errors" and "max error 1e-5" name none, and a bare NaN is
// an empty cell.
static Label faults_in(const char *text) {
    Label faults = {""};
    if (word_is_in(" fix fixed fixes ", name_next_word(&(const char *){text}).text) ||
        text_is_one_of(text, " nan "))
        return faults;
    if (strcasestr(text, "out of memory") || strcasestr(text, "timed out"))
        return strcasestr(text, "timed out") ? (Label){"timeout "} : (Label){"oom "};
    bool is_excused = false, was_excused = false;
    const char *start = text, *end = text;
    for (Label word; *(word = name_next_word(&end)).text; start = end) {
        if (!is_excused && !is_counted_as_zero(text, start, end) &&
            word_is_in(FAULT_WORDS "error segfault segv sigsegv fault illegal abort assertion "
                                   "traceback hang hung diverged nan mismatches crashes ",
                       word.text))
            faults = label_printf("%s%s ", faults.text, word.text);
        bool excuses = excuses_next(word.text, end) || (was_excused && text_equal(word.text, "or"));
        was_excused = is_excused;
        is_excused = excuses;
    }
    return faults;
}

static Outcome outcome_of_head(const char *text) {
    if (text_is_one_of(text,
                       " ok okay correct valid verified not_verified unverified done complete "
                       "completed finished no_error no_errors 0_errors none _ "))
        return OUTCOME_PASSED;
    if (text_is_one_of(text, " not_run not_supported invalid_problem misaligned_operand "))
        return OUTCOME_SKIPPED;
    Label first = name_next_word(&(const char *){text});
    bool is_success = word_is_in(SUCCESS_WORDS, first.text) || ends_with_success(text);
    bool has_residual = is_success && name_has_word(text, RESIDUAL_WORDS); // "PASS (max error 0)"
    if (name_has_word(text, FAULT_WORDS) || (name_has_word(text, " error ") && !has_residual))
        return OUTCOME_FAILED;
    if (word_is_in(" skip skipped unsupported ", first.text))
        return OUTCOME_SKIPPED;
    return is_success && !denies_success(text) && !has_partial_count(text) &&
                   !name_has_word(text, " no not partial partially ")
               ? OUTCOME_PASSED
               : OUTCOME_UNKNOWN;
}

Outcome outcome_of_word(const char *text) {
    static const char *const tails[] = {" (0 errors)", " (no errors)", ", 0 errors", ", 0 failed"};
    char *head = mem_string(text);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        if (text_ends_with(head, tails[i]))
            head[strlen(head) - strlen(tails[i])] = '\0';
    Outcome outcome = outcome_of_head(head);
    free(head);
    return outcome;
}

bool text_mentions_success(const char *text) {
    return name_has_word(text, SUCCESS_WORDS);
}

bool text_is_verdict(const char *text) {
    return text_is_one_of(text, " pass passed fail failed ");
}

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

// A harness may check only its smaller results, and yet time them all.
static bool is_check_left_out(const char *name, const char *text) {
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
        return of_pass(column, text);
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
    if (text_is_one_of(name, " check verification validation "))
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
