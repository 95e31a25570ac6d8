#include "core/read/quantity.h"

#include "core/base/text.h"
#include "core/read/local_number.h"

#include <ctype.h>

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

static void count_digits(Decimal written, Quantity *number) {
    number->decimals = -written.power;
    number->digits = number->last_zeros = 0;
    for (uint64_t least = 1; least <= written.digits && number->digits < 19; least *= 10)
        number->digits++;
    for (; number->last_zeros < written.fraction_length && written.digits % 10 == 0;
         written.digits /= 10)
        number->last_zeros++;
}

// As in "950 (us)". Any other note says nothing of the number.
static void take_noted_unit(const char *note, Quantity *number) {
    Heading noted = heading_parse(note);
    if (!noted.unit)
        return;
    number->unit = noted;
    number->has_own_unit = true;
}

// bc writes a half as ".5".
static bool read_number(const char *text, char mark, Quantity *number) {
    Label padded;
    if (*text == mark && strlen(text) < sizeof padded.text - 1) {
        padded = label_printf("0%s", text);
        text = padded.text;
    }
    Decimal written;
    if (!decimal_parse(text, mark, &written))
        return false;
    if (*written.note)
        take_noted_unit(written.note, number);
    number->written = decimal_value(written, 0);
    number->value =
        number->unit.power ? decimal_value(written, number->unit.power) : number->written;
    number->value *= number->unit.factor;
    count_digits(written, number);
    return isfinite(number->written) && isfinite(number->value);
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
    return is_relative || (spread.unit.unit && spread.unit.unit == number->unit.unit) ||
           heading_is_alike(&spread.unit, &number->unit);
}

bool quantity_read(const char *cell, char mark, const Heading *column, Quantity *number) {
    number->unit = *column;
    number->has_own_unit = false;
    number->spread = NAN;
    return read_number(cell, mark, number) ||
           (*cell && strchr("+-.,0123456789", *cell) && read_with_spread(cell, mark, number));
}
