#include "core/read/local_number.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// digits * 10^power
typedef struct {
    uint64_t digits;
    int power;
} ScaledInteger;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static size_t read_digits(const char **text, ScaledInteger *number, bool is_fraction) {
    const char *start = *text;
    for (; is_digit(**text) && *text - start < 400; ++*text) {
        bool fits = number->digits < UINT64_MAX / 10 - 1;
        number->digits = fits ? number->digits * 10 + (uint64_t)(**text - '0') : number->digits;
        number->power += !fits - is_fraction;
    }
    return (size_t)(*text - start);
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
static bool read_whole_part(const char **text, char mark, ScaledInteger *number) {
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

static void read_exponent(const char **text, ScaledInteger *number) {
    const char *at = *text;
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        return;
    char *end;
    number->power += (int)fmax(-999, fmin((double)strtol(at + 1, &end, 10), 999));
    *text = end;
}

static double decimal_value(ScaledInteger number) {
    static const double tens[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number.digits >> 53 || abs(number.power) >= (int)COUNT_OF(tens)) // not exact as doubles
        return strtod(label_printf("%" PRIu64 "e%d", number.digits, number.power).text, NULL);
    return number.power < 0 ? (double)number.digits / tens[-number.power]
                            : (double)number.digits * tens[number.power];
}

bool local_number_parse(const char *text, char mark, int power, double *value) {
    ScaledInteger number = {0, power};
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    if (!read_whole_part(&text, mark, &number))
        return false;
    if (*text == mark && is_digit(text[1])) {
        text++;
        read_digits(&text, &number, true);
    }
    read_exponent(&text, &number);
    if (*text && !text_starts_with(text, " ("))
        return false;
    *value = is_negative && number.digits ? -decimal_value(number) : decimal_value(number);
    return isfinite(*value);
}

bool local_number_is_valid(const char *text) {
    double value;
    return local_number_parse(text, '.', 0, &value) || local_number_parse(text, ',', 0, &value);
}

void decimal_mark_vote(DecimalMarkVotes *votes, const char *text, bool is_whole) {
    double by_point, by_comma;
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
