#include "core/tabular/outcome_words.h"

#include "core/base/text.h"
#include "core/base/words.h"

#include <ctype.h>
#include <stdlib.h>

#define SUCCESS_WORDS " ok pass passed success "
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

Label faults_in(const char *text) {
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
