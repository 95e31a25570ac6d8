#include "core/read/heading.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

// `words` has a space before and after each word.
static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strcspn(at + 1, " ") == length && strncasecmp(at + 1, word, length) == 0)
            return true;
    return false;
}

// Also a time for each operation, such as "ns/op".
static Heading time_unit(const char *word) {
    static const char *const spellings[] = {
        " s sec secs second seconds ",
        " ms msec msecs msecond millis milliseconds ",
        " us \u00b5s \u03bcs usec usecs usecond micros microseconds ",
        " ns nsec nsecs nsecond nanos nanoseconds ",
    };
    for (int i = 0; i < (int)COUNT_OF(spellings); i++)
        if (is_among(word, strcspn(word, "/"), spellings[i]))
            return (Heading){.unit = UNIT_SECONDS, .power = -3 * i, .factor = 1};
    return NO_UNIT;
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
    for (size_t i = 0; !named.unit && unit[i] && i + 1 < sizeof named.unknown_unit.text; i++)
        named.unknown_unit.text[i] = (char)tolower((unsigned char)unit[i]);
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

// Cells.

static size_t plus_minus_length(const char *text) {
    static const char *const signs[] = {"±", "+/-", "+-"};
    for (size_t i = 0; i < COUNT_OF(signs) && !isdigit((unsigned char)*text); i++)
        if (text_starts_with(text, signs[i]))
            return strlen(signs[i]);
    return 0;
}

static bool starts_unit(const char *text) {
    bool is_exponent = (*text == 'e' || *text == 'E') && text[1] && strchr("+-0123456789", text[1]);
    return (isalpha((unsigned char)*text) && !is_exponent) || *text == '%' ||
           text_starts_with(text, "\u00b5") || text_starts_with(text, "\u03bc");
}

static Label trimmed(const char *text, size_t length) {
    while (length && text[length - 1] == ' ')
        length--;
    return label_printf("%.*s", (int)length, text);
}

static size_t number_length(const char *cell) {
    size_t length = 0;
    while (cell[length] && !starts_unit(cell + length) && !plus_minus_length(cell + length))
        length++;
    return length;
}

Label quantity_number_part(const char *cell) {
    return trimmed(cell, strstr(cell, " (") ? strlen(cell) : number_length(cell));
}

static void count_digits(const char *text, char mark, Quantity *number) {
    int digits = 0, decimals = 0, zeros = 0;
    bool is_fraction = false;
    for (; *text && *text != 'e' && *text != 'E' && *text != '('; text++) {
        is_fraction |= *text == mark;
        if (*text < '0' || *text > '9')
            continue;
        digits += digits || *text != '0';
        decimals += is_fraction;
        zeros = is_fraction && *text == '0' ? zeros + 1 : 0;
    }
    long exponent = *text && *text != '(' ? strtol(text + 1, NULL, 10) : 0;
    number->digits = digits;
    number->decimals = decimals - (int)clamp((double)exponent, -999, 999);
    number->last_zeros = zeros;
}

// bc writes a half as ".5".
static bool read_number(const char *text, char mark, Quantity *number) {
    Label padded;
    if (*text == mark && strlen(text) < sizeof padded.text - 1) {
        padded = label_printf("0%s", text);
        text = padded.text;
    }
    if (!local_number_parse(text, mark, 0, &number->written))
        return false;
    number->value = number->written;
    if (number->unit.power && !local_number_parse(text, mark, number->unit.power, &number->value))
        return false;
    number->value *= number->unit.factor;
    count_digits(text, mark, number);
    return isfinite(number->value);
}

// The text is `length` bytes of a number and perhaps its unit. One that is not known must stand
// apart, so that "3x" is no number.
static bool read_with_unit(const char *text, size_t length, char mark, Quantity *number) {
    size_t digits = number_length(text);
    if (digits < length) {
        number->unit = heading_with_unit(NO_UNIT, trimmed(text + digits, length - digits).text);
        number->has_own_unit = true;
        if (!number->unit.unit && (!digits || text[digits - 1] != ' '))
            return false;
    }
    return length < sizeof(Label) && read_number(trimmed(text, digits).text, mark, number);
}

// In "1.25 ± 0.02 ms" the unit is that of both.
static bool read_with_spread(const char *cell, char mark, Quantity *number) {
    const char *sign = cell;
    while (*sign && !plus_minus_length(sign))
        sign++;
    bool is_number = read_with_unit(cell, (size_t)(sign - cell), mark, number);
    if (!is_number || !*sign)
        return is_number;
    const char *rest = text_skip_space(sign + plus_minus_length(sign));
    Quantity spread = *number;
    if (!read_with_unit(rest, strlen(rest), mark, &spread))
        return false;
    bool is_relative = spread.unit.unit == UNIT_FRACTION && number->unit.unit != UNIT_FRACTION;
    if (!is_relative && !number->has_own_unit) {
        *number = spread;
        read_with_unit(cell, (size_t)(sign - cell), mark, number);
    }
    number->spread = is_relative ? spread.value * number->value : spread.value;
    return is_relative || heading_is_alike(&spread.unit, &number->unit);
}

bool quantity_read(const char *cell, char mark, const Heading *column, Quantity *number) {
    number->unit = *column;
    number->has_own_unit = false;
    number->spread = NAN;
    return read_number(cell, mark, number) ||
           (*cell && strchr("+-.,0123456789", *cell) && read_with_spread(cell, mark, number));
}
