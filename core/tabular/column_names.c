#include "core/tabular/column_names.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/model/direction.h"
#include "core/read/local_number.h"

#include <ctype.h>
#include <strings.h>

// The whole text, in any letter case, and with a space or a hyphen for an underscore.
static bool is_one_of(const char *text, const char *words) {
    Label word = label_printf(" %s ", text);
    for (char *at = word.text + 1; at[1]; at++)
        *at = (char)(*at == ' ' || *at == '-' ? '_' : tolower((unsigned char)*at));
    return strstr(words, word.text);
}

bool name_is_of_record(const char *name) {
    return name_ends_with_word(name, " commit sha timestamp date datetime uuid pid revision ") ||
           (name_has_word(name, " build job pipeline commit git ") &&
            name_ends_with_word(name, " id number hash url "));
}

bool name_is_of_platform(const char *name) {
    return name_ends_with_word(name, " version driver branch build rev hostname ") ||
           is_one_of(name, " host ");
}

bool name_is_of_run(const char *name) {
    return name_ends_with_word(name, " seed checksum ") || is_one_of(name, " ts round ") ||
           (name_has_word(name, " run ") && name_ends_with_word(name, " id "));
}

bool name_is_of_remark(const char *name) {
    return name_ends_with_word(name, " note comment preview message ") ||
           is_one_of(name, " samples ") || name_has_word(name, " repro ");
}

bool name_is_of_iterations(const char *name) {
    static const char runs[] = " iteration iter repetition rep sample loop round run trial ";
    return name_ends_with_word(name, " count ")
               ? name_has_word(name, runs)
               : name_ends_with_word(name, runs) && name[strlen(name) - 1] == 's';
}

// A time may also be a parameter, as "timeout_ms" is.
bool name_is_of_measurement(const char *name, Heading heading) {
    if (name_has_word(name,
                      " timeout sleep delay interval limit period budget window target warmup "))
        return false;
    if (heading.unit == UNIT_SECONDS || heading.unit == UNIT_BYTES_PER_SECOND ||
        heading.unit == UNIT_FLOPS_PER_SECOND)
        return true;
    MetricInfo guess = {.name = name};
    metric_guess_from_name(&guess);
    return guess.is_memory || (guess.derivation == DERIVED_INVERSELY && !guess.is_unsure) ||
           name_ends_with_word(
               name, " time latency duration elapsed runtime cycle call instance "
                     "launches invocation ncall speedup percentage total mean avg average median "
                     "error rmse mhz ") ||
           name_has_word(name,
                         " register regs watt joule energy celsius temp power clock generated ") ||
           (name_ends_with_word(name, " util utilization utilisation ") &&
            !name_has_word(name, " memory ")) || // which is an option of vLLM
           text_is_keyword(name, "count") ||
           (name_ends_with_word(name, " count ") &&
            name_has_word(name, " call launch invocation "));
}

bool name_is_of_size(const char *name) {
    return (isalpha((unsigned char)name[0]) && !name[1]) ||
           name_ends_with_word(name,
                               " size nnz batch len length dim row col element width height ");
}

bool name_is_of_unit(const char *name) {
    return name_ends_with_word(name, " unit ");
}

static const char *const spread_words[] = {
    [SPREAD_STDEV] = " std stdev stddev sd deviation sigma jitter ",
    [SPREAD_VARIANCE] = " var variance ",
    [SPREAD_RELATIVE] = " cv rsd noise ",
    [SPREAD_IQR] = " iqr ",
    [SPREAD_ERROR] = " sem stderr ci ",
    [SPREAD_QUANTILE] = " quantile percentile pct th ",
    [SPREAD_MIN] = " min minimum ",
    [SPREAD_MAX] = " max maximum ",
};

// The 20 of "p20", "y_value_20" or "20th", and the 25 of "q1"; else 0.
static int percentile_in(const char *name) {
    const char *digits = name + strcspn(name, DIGITS);
    char *end;
    long number = strtol(digits, &end, 10);
    int before = digits > name ? tolower((unsigned char)digits[-1]) : '_';
    bool starts_word = digits <= name + 1 || !isalpha((unsigned char)digits[-2]);
    if (before == 'q' && starts_word && (number == 1 || number == 3))
        return 25 * (int)number;
    bool is_marked = (before == 'p' || before == 'q') && starts_word;
    bool is_apart = !isalpha(before) && (!*end || *end == '%' || text_starts_with(end, "th"));
    return (is_marked || is_apart) && end - digits <= 2 && number >= 5 ? (int)number : 0;
}

bool name_is_of_percentage(const char *name) {
    return strchr(name, '%') || name_has_word(name, " pct percent ");
}

SpreadKind name_spread_kind(const char *name, int *percentile) {
    for (SpreadKind kind = SPREAD_STDEV; kind < COUNT_OF(spread_words); kind++) {
        if (kind == SPREAD_QUANTILE || !name_has_word(name, spread_words[kind]))
            continue;
        bool is_relative = name_is_of_percentage(name) || name_has_word(name, " rel relative ");
        return kind == SPREAD_STDEV && is_relative ? SPREAD_RELATIVE : kind;
    }
    *percentile = percentile_in(name);
    if (*percentile && *percentile != 50)
        return SPREAD_QUANTILE;
    return strcasestr(name, "stddev") || strcasestr(name, "stdev") || strstr(name, "±") ||
                   strstr(name, "+/-")
               ? SPREAD_STDEV
               : SPREAD_NONE;
}

static bool is_statistic(const char *word) {
    for (SpreadKind kind = SPREAD_STDEV; kind < COUNT_OF(spread_words); kind++)
        if (word_is_in(spread_words[kind], word))
            return true;
    return word_is_in(" avg average mean median med standard dev rel relative percent unit ", word);
}

Label name_subject(const char *name) {
    Label bare = label_printf("%.*s", (int)heading_parse(name).name_length, name), subject = {""};
    const char *at = bare.text;
    for (Label word; *(word = name_next_word(&at)).text;) {
        bool marks_quantile =
            !word.text[1] && strchr("pq", *word.text) && isdigit((unsigned char)*at);
        if (!is_statistic(word.text) && !marks_quantile &&
            !word_is_in(" s sec ms us ns ", word.text))
            subject = label_printf("%s%s ", *subject.text ? subject.text : " ", word.text);
    }
    return subject;
}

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

#define RESIDUAL_WORDS " max abs rel "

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
    return is_one_of(text + strspn(text, "=: "), " 0 false ");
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
                   !(sign && is_one_of(text_skip_space(sign + 1), " pass "));
    bool ends_well = name_ends_with_word(head, SUCCESS_WORDS "successful succeeded ") &&
                     !name_has_word(head, " none error ");
    free(head);
    return ends_well && !is_noun;
}

Outcome outcome_of_word(const char *text) {
    if (is_one_of(text, " ok okay correct valid verified not_verified unverified done complete "
                        "completed finished no_error none _ "))
        return OUTCOME_PASSED;
    if (is_one_of(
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

bool text_is_verdict(const char *text) {
    return is_one_of(text, " pass passed fail failed ");
}

// 1 for true, 0 for false, and -1 for any other text.
static int flag_in(const char *text) {
    if (is_one_of(text, " true yes y 1 1.0 "))
        return 1;
    return is_one_of(text, " false no n none 0 0.0 ") ? 0 : -1;
}

bool name_is_of_outcome(const char *name) {
    return name_ends_with_word(name, " status disposition result outcome verdict correctness "
                                     "correct passed ");
}

// A number in "error" is more often a residual than a flag.
Outcome outcome_of(const char *name, const char *text) {
    bool is_number = local_number_is_valid(text);
    int flag = flag_in(text);
    if (is_one_of(name, " exit rc errors failures mismatches ") ||
        name_has_word(name, " returncode exitcode retcode ") ||
        (name_has_word(name, " exit return ") && name_ends_with_word(name, " code status ")))
        return !is_number ? outcome_of_word(text) : flag == 0 ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (flag >= 0 && name_ends_with_word(name, " failed oom occurred "))
        return flag ? OUTCOME_FAILED : OUTCOME_PASSED;
    if (flag >= 0 &&
        name_ends_with_word(name, " passed correct correctness valid success ok verified "))
        return flag ? OUTCOME_PASSED : OUTCOME_FAILED;
    if (flag >= 0 && !is_number && name_ends_with_word(name, " status ") &&
        !is_one_of(text, " none "))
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
