#include "core/tabular/column_names.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/model/direction.h"

#include <ctype.h>
#include <strings.h>

bool name_is_of_record(const char *name) {
    return name_ends_with_word(name, " commit sha timestamp date datetime uuid pid revision ") ||
           (name_has_word(name, " build job pipeline commit git ") &&
            name_ends_with_word(name, " id number hash url "));
}

bool name_is_of_platform(const char *name) {
    return name_ends_with_word(name, " version driver branch build rev hostname ") ||
           text_is_one_of(name, " host ");
}

bool name_is_of_run(const char *name) {
    return name_ends_with_word(name, " seed checksum ") || text_is_one_of(name, " ts round ") ||
           (name_has_word(name, " run ") && name_ends_with_word(name, " id "));
}

bool name_is_of_remark(const char *name) {
    return name_ends_with_word(name, " note comment preview message ") ||
           text_is_one_of(name, " samples ") || name_has_word(name, " repro ");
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

bool name_is_of_work_for(const char *name, const char *value) {
    bool is_time = heading_parse(value).unit == UNIT_SECONDS || name_has_word(value, TIME_WORDS);
    bool is_of_one_token =
        name_has_word(value, " token ") && !name_has_word(value, " last total gen generation ");
    if (!is_time || is_of_one_token ||
        name_has_word(value, " per tpot itl ttft first prefill prompt load ") ||
        name_has_word(name, " per warmup warm "))
        return false;
    return name_has_word(name, " generated ") ||
           (name_has_word(name, " sim simulated ") && name_has_word(name, " time ")) ||
           (name_is_of_iterations(name) && name_has_word(value, " total sum "));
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
