#include "core/tabular/outcomes.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"

#include <ctype.h>
#include <stdlib.h>

#define SUCCESS_WORDS " ok pass passed success "
#define RESIDUAL_WORDS " max abs rel "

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

Outcome outcome_of_word(const char *text) {
    if (text_is_one_of(text,
                       " ok okay correct valid verified not_verified unverified done complete "
                       "completed finished no_error none _ "))
        return OUTCOME_PASSED;
    if (text_is_one_of(
            text,
            " skip skipped not_run not_supported unsupported invalid_problem misaligned_operand "))
        return OUTCOME_SKIPPED;
    bool is_success = word_is_in(SUCCESS_WORDS, name_next_word(&(const char *){text}).text) ||
                      ends_with_success(text);
    bool has_residual = is_success && name_has_word(text, RESIDUAL_WORDS); // "PASS (max error 0)"
    if (name_has_word(text, " fail failed failure incorrect wrong mismatch invalid timeout oom "
                            "crash crashed exception killed aborted exceeded ") ||
        (name_has_word(text, " error ") && !has_residual))
        return OUTCOME_FAILED;
    return is_success && !denies_success(text) && !has_partial_count(text) &&
                   !name_has_word(text, " no not partial partially ")
               ? OUTCOME_PASSED
               : OUTCOME_UNKNOWN;
}

bool text_mentions_success(const char *text) {
    return name_has_word(text, SUCCESS_WORDS);
}

bool text_is_verdict(const char *text) {
    return text_is_one_of(text, " pass passed fail failed ");
}

// 1 for true, 0 for false, and -1 for any other text.
static int flag_in(const char *text) {
    if (text_is_one_of(text, " true yes y 1 1.0 "))
        return 1;
    return text_is_one_of(text, " false no n none 0 0.0 ") ? 0 : -1;
}

bool name_is_of_outcome(const char *name) {
    return name_ends_with_word(name, " status disposition result outcome verdict correctness "
                                     "correct passed ");
}

// A number in "error" is more often a residual than a flag.
Outcome outcome_of(const char *name, const char *text) {
    bool is_number = local_number_is_valid(text);
    int flag = flag_in(text);
    if (text_is_one_of(name, " exit rc errors failures mismatches ") ||
        name_has_word(name, " returncode exitcode retcode ") ||
        (name_has_word(name, " exit return ") && name_ends_with_word(name, " code status ")))
        return !is_number ? outcome_of_word(text) : flag == 0 ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (flag >= 0 && name_ends_with_word(name, " failed oom occurred "))
        return flag ? OUTCOME_FAILED : OUTCOME_PASSED;
    if (flag >= 0 &&
        name_ends_with_word(name, " passed correct correctness valid success ok verified "))
        return flag ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (flag >= 0 && !is_number && name_ends_with_word(name, " status ") &&
        !text_is_one_of(text, " none "))
        return flag ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (name_has_word(name, " error exception failure ") && !name_has_word(name, " on ") &&
        name_ends_with_word(name, " error exception failure message msg reason ")) {
        if (is_number || local_number_is_absent(text))
            return OUTCOME_UNKNOWN;
        return flag == 0               ? OUTCOME_PASSED
               : outcome_of_word(text) ? outcome_of_word(text)
                                       : OUTCOME_FAILED;
    }
    return name_is_of_outcome(name) ? outcome_of_word(text) : OUTCOME_UNKNOWN;
}
