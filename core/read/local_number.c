#include "core/read/local_number.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static size_t read_digits(const char **text, Decimal *number, bool is_fraction) {
    const char *start = *text, *at = start;
    uint64_t digits = number->digits;
    for (; is_digit(*at) && digits < UINT64_MAX / 10 - 1 && at - start < 400; at++)
        digits = digits * 10 + (uint64_t)(*at - '0');
    number->digits = digits;
    number->power -= is_fraction ? (int)(at - start) : 0;
    for (; is_digit(*at) && at - start < 400; at++)
        number->power += !is_fraction;
    *text = at;
    return (size_t)(at - start);
}

// The length of the separator of thousands that the text starts with, or 0.
static size_t separator_length(const char *text, char mark) {
    static const char *const others[] = {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    if (!*text || *text == '.' || *text == ',')
        return *text && *text != mark && is_digit(text[1]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_starts_with(text, others[i]) && is_digit(text[strlen(others[i])]))
            return strlen(others[i]);
    return 0;
}

// Groups have three digits, but in India all before the last have two.
static bool read_whole_part(const char **text, char mark, Decimal *number) {
    size_t count = read_digits(text, number, false), length = separator_length(*text, mark);
    if (!length)
        return count > 0;
    if (count > 3 || !number->digits)
        return false;
    for (int groups = 0; length && groups < 10; length = separator_length(*text, mark), groups++) {
        *text += length;
        count = read_digits(text, number, false);
        if (count != 2 && count != 3)
            return false;
    }
    return count == 3;
}

static void read_exponent(const char **text, Decimal *number) {
    const char *at = *text;
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        return;
    char *end;
    number->power += (int)fmax(-999, fmin((double)strtol(at + 1, &end, 10), 999));
    *text = end;
}

static double magnitude_of(Decimal number) {
    static const double tens[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number.digits >> 53 || abs(number.power) >= (int)COUNT_OF(tens)) // not exact as doubles
        return strtod(label_printf("%" PRIu64 "e%d", number.digits, number.power).text, NULL);
    return number.power < 0 ? (double)number.digits / tens[-number.power]
                            : (double)number.digits * tens[number.power];
}

double decimal_value(Decimal number, int power) {
    number.power += power;
    return number.is_negative && number.digits ? -magnitude_of(number) : magnitude_of(number);
}

bool decimal_parse(const char *text, char mark, Decimal *number) {
    *number = (Decimal){.is_negative = *text == '-'};
    text += number->is_negative || *text == '+';
    if (!read_whole_part(&text, mark, number))
        return false;
    if (*text == mark && is_digit(text[1])) {
        text++;
        number->fraction_length = (int)read_digits(&text, number, true);
    }
    read_exponent(&text, number);
    number->note = text;
    return !*text || text_starts_with(text, " (");
}

bool local_number_parse(const char *text, char mark, int power, double *value) {
    Decimal number;
    if (!decimal_parse(text, mark, &number))
        return false;
    *value = decimal_value(number, power);
    return isfinite(*value);
}

bool local_number_is_valid(const char *text) {
    double value;
    return local_number_parse(text, '.', 0, &value) || local_number_parse(text, ',', 0, &value);
}

void decimal_mark_vote(DecimalMarkVotes *votes, const char *text, bool is_whole) {
    double by_point = 0, by_comma = 0;
    bool fits_point = local_number_parse(text, '.', 0, &by_point);
    bool fits_comma = local_number_parse(text, ',', 0, &by_comma);
    if (fits_point != fits_comma)
        votes->certain[fits_comma]++;
    else if (fits_point && by_point != by_comma)
        votes->likely[(fabs(by_comma) > fabs(by_point)) == is_whole]++;
}

char decimal_mark_by_majority(const DecimalMarkVotes *votes) {
    const size_t *counts = votes->certain[0] != votes->certain[1] ? votes->certain : votes->likely;
    return counts[1] > counts[0] ? ',' : '.';
}

bool local_number_is_absent(const char *cell) {
    static const char *const words[] = {"", "nan", "-nan", "inf", "-inf", "n/a", "no data"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return text_ends_with(cell, " n/a") || text_ends_with(cell, " nan");
}
