#include "core/base/decimal.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 Wide;

// 10^19 and 5^27 are the last to fit 64 bits.
enum { MOST_DIGITS = 19, MOST_PLACES = 27, MANTISSA_BITS = 53 };

static uint64_t power_of_five(int exponent) {
    uint64_t power = 1;
    for (uint64_t square = 5; exponent; exponent >>= 1, square *= square)
        power *= exponent & 1 ? square : 1;
    return power;
}

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << (MANTISSA_BITS - 1);
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// The quotient has over 60 bits, and its last says whether anything remained. So the one rounding,
// to a double, goes the way that the exact value's would.
static double divided_by_power_of_ten(uint64_t digits, int places) {
    uint64_t divisor = power_of_five(places);
    int shift = __builtin_clzll(digits) - __builtin_clzll(divisor) + 62;
    Wide dividend = (Wide)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (Wide)quotient * divisor != dividend;
    return (double)(int64_t)quotient * power_of_two(-shift - places);
}

static const char *read_digits(const char *text, uint64_t *number) {
    for (; *text >= '0' && *text <= '9'; text++)
        *number = *number * 10 + (uint64_t)(*text - '0');
    return text;
}

bool decimal_read(const char *text, double *value) {
    uint64_t digits = 0, exponent = 0;
    const char *point = read_digits(text, &digits), *end = point;
    if (*point == '.')
        end = read_digits(point + 1, &digits);
    long places = end > point ? end - point - 1 : 0, count = point - text + places;
    for (const char *at = text; count > MOST_DIGITS && (*at == '0' || *at == '.'); at++)
        count -= *at == '0';
    if (end[0] == 'e' && end[1] == '-' && end[2] && (!end[3] || !end[4]))
        end = read_digits(end + 2, &exponent);
    places += (long)exponent;
    if (*end || point == text || count > MOST_DIGITS || places > MOST_PLACES)
        return false;
    *value = digits && places ? divided_by_power_of_ten(digits, (int)places) : (double)digits;
    return true;
}

// Of a value under 2^30, a half going to the even neighbour.
static uint64_t rounded_multiple(double value, uint64_t factor) {
    int exponent;
    Wide scaled = (Wide)(uint64_t)(frexp(value, &exponent) * 0x1p53) * factor;
    int shift = MANTISSA_BITS - exponent;
    if (shift > 100)
        return 0;
    Wide half = (Wide)1 << (shift - 1);
    return (uint64_t)((scaled + half - 1 + (scaled >> shift & 1)) >> shift);
}

size_t decimal_write(char text[DECIMAL_ROOM], double value, int decimals) {
    static const uint64_t factors[] = {1, 10, 100, 1000};
    if (!(fabs(value) < 0x1p30) || decimals < 0 || decimals > 3)
        return 0;
    uint64_t number = rounded_multiple(fabs(value), factors[decimals]);
    char backwards[DECIMAL_ROOM];
    size_t length = 0;
    for (int place = 0; number || place <= decimals; place++, number /= 10) {
        if (decimals && place == decimals)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + number % 10);
    }
    if (signbit(value))
        backwards[length++] = '-';
    for (size_t i = 0; i < length; i++)
        text[i] = backwards[length - 1 - i];
    text[length] = '\0';
    return length;
}

#else

bool decimal_read(const char *text, double *value) {
    (void)text, (void)value;
    return false;
}

size_t decimal_write(char text[DECIMAL_ROOM], double value, int decimals) {
    (void)text, (void)value, (void)decimals;
    return 0;
}

#endif
