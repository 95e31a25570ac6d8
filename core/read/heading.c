#include "core/read/heading.h"

#include "core/base/text.h"
#include "core/base/words.h"

#include <ctype.h>
#include <strings.h>

// `words` has a space before and after each word.
static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strcspn(at + 1, " ") == length && strncasecmp(at + 1, word, length) == 0)
            return true;
    return false;
}

// Also a time for each item. "ns/op" is just the time of one run, unlike "ms/token".
static Heading time_unit(const char *word) {
    static const char *const spellings[] = {
        " s sec secs second seconds ",
        " ms msec msecs msecond millis milliseconds ",
        " us \u00b5s \u03bcs usec usecs usecond micros microseconds ",
        " ns nsec nsecs nsecond nanos nanoseconds ",
    };
    const char *item = word + strcspn(word, "/");
    Heading heading = NO_UNIT;
    for (int i = 0; i < (int)COUNT_OF(spellings) && !heading.unit; i++)
        if (is_among(word, (size_t)(item - word), spellings[i]))
            heading = (Heading){.unit = UNIT_SECONDS, .power = -3 * i, .factor = 1};
    if (heading.unit && *item && !name_ends_with_word(item, " op it iter iteration call run loop "))
        heading.unknown_unit = label_printf("/%s", name_next_word(&(const char *){item + 1}).text);
    return heading;
}

// A unit with a decimal or binary prefix. "Gb" and "Gbps" are bits, and a bare "Flops" is as often
// a count as a rate, so those stay plain numbers.
static Heading prefixed_unit(const char *word) {
    static const char prefixes[] = "kmgtp";
    const char *prefix = *word ? strchr(prefixes, tolower((unsigned char)*word)) : NULL;
    int steps = prefix ? (int)(prefix - prefixes) + 1 : 0;
    bool is_binary = prefix && word[1] == 'i';
    const char *base = word + !!prefix + is_binary;
    Heading heading = {.power = is_binary ? 0 : 3 * steps,
                       .factor = is_binary ? ldexp(1, 10 * steps) : 1};
    bool is_bits = prefix && *base == 'b' && (isupper((unsigned char)*word) || base[1] == 'p');
    if (is_among(base, strlen(base), " flop/s ") || (prefix && strcasecmp(base, "flops") == 0))
        heading.unit = UNIT_FLOPS_PER_SECOND;
    else if (!is_bits && is_among(base, strlen(base), " b/s b/sec bps byte/s bytes/s "))
        heading.unit = UNIT_BYTES_PER_SECOND;
    else if (!is_bits && is_among(base, strlen(base), " b byte bytes "))
        heading.unit = UNIT_BYTES;
    return heading.unit == UNIT_NONE ? NO_UNIT : heading;
}

static Heading unit_named(const char *word) {
    if (text_equal(word, "%"))
        return (Heading){.unit = UNIT_FRACTION, .power = -2, .factor = 1};
    Heading time = time_unit(word);
    return time.unit == UNIT_SECONDS ? time : prefixed_unit(word);
}

#define WORD_BREAKS " _-.:"

// Without brackets the last word may only look like a unit: "tokens_s" and "ops_per_ms" are rates,
// and "b" is a parameter.
static Heading trailing_unit(const char *text) {
    const char *word = text + strlen(text);
    while (word > text && !strchr(WORD_BREAKS, word[-1]))
        word--;
    Heading heading = unit_named(word);
    const char *capital = word + strlen(word);
    while (capital > word && !isupper((unsigned char)*capital))
        capital--;
    if (!heading.unit && capital > word + 1 && islower((unsigned char)capital[-1]))
        heading = time_unit(capital); // as in "AverageNs"
    bool is_plain_seconds = heading.unit == UNIT_SECONDS && !heading.power;
    if (is_plain_seconds && strcasecmp(text, "seconds") != 0 &&
        !name_has_word(text, " time runtime latency duration elapsed wall "))
        return NO_UNIT;
    return (name_has_word(text, " per ") && !strchr(word, '/')) || strcasecmp(word, "b") == 0
               ? NO_UNIT
               : heading;
}

Heading heading_with_unit(Heading heading, const char *unit) {
    Heading named = unit_named(unit);
    named.name_length = heading.name_length;
    bool keeps_case = tolower((unsigned char)*unit) == 'm' && isupper((unsigned char)unit[1]) &&
                      !isalpha((unsigned char)unit[2]); // mJ is not MJ
    for (size_t i = 0; !named.unit && unit[i] && i + 1 < sizeof named.unknown_unit.text; i++)
        named.unknown_unit.text[i] = (char)(keeps_case ? unit[i] : tolower((unsigned char)unit[i]));
    return named;
}

Heading heading_parse(const char *text) {
    size_t length = strlen(text);
    const char *open = text_ends_with(text, ")")   ? strrchr(text, '(')
                       : text_ends_with(text, "]") ? strrchr(text, '[')
                                                   : NULL;
    Heading heading =
        open
            ? heading_with_unit(NO_UNIT, label_printf("%.*s", (int)strlen(open) - 2, open + 1).text)
            : trailing_unit(text);
    heading.name_length = open ? (size_t)(open - text) : length;
    while (heading.name_length && text[heading.name_length - 1] == ' ')
        heading.name_length--;
    return heading;
}

bool heading_has_name(const char *text, const char *name) {
    size_t length = strlen(name);
    return strncasecmp(text, name, length) == 0 &&
           (!text[length] || heading_parse(text).name_length == length);
}

bool heading_is_alike(const Heading *a, const Heading *b) {
    return a->unit == b->unit && strcmp(a->unknown_unit.text, b->unknown_unit.text) == 0;
}
