#include "core/base/number.h"

#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

double next_preset(const double *presets, size_t count, double value, int direction) {
    for (size_t i = 0; i < count; i++) {
        double preset = presets[direction > 0 ? i : count - 1 - i];
        if (direction > 0 ? preset > value : preset < value)
            return preset;
    }
    return value;
}

bool parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && !isspace((unsigned char)*text);
}

// Moving the exponent makes "0.7%" the very double that "0.007" is; dividing would not.
bool parse_fraction(const char *text, double *value) {
    char *fraction = text_ends_with(text, "%")
                         ? string_printf("%.*se-2", (int)strlen(text) - 1, text)
                         : mem_string(text);
    bool is_number = parse_real(fraction, value);
    free(fraction);
    return is_number;
}

bool parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && !errno && !isspace((unsigned char)*text);
}

Label label_printf(const char *format, ...) {
    Label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

Label describe_row_count(size_t count) {
    return label_printf("%zu row%s", count, plural(count));
}

Label format_exact(double value) {
    if (value == floor(value) && fabs(value) < 1e9)
        return label_printf("%.0f", value);
    for (int digits = 15; digits < 17; digits++) {
        Label label = label_printf("%.*g", digits, value);
        if (strtod(label.text, NULL) == value)
            return label;
    }
    return label_printf("%.17g", value);
}

UnitScale time_scale(double seconds, double whole) {
    if (fabs(seconds) >= 1e-3)
        return fabs(seconds) >= 1 ? (UnitScale){1, "s"} : (UnitScale){1e3, "ms"};
    return fabs(seconds) < 1e-6 && whole > 0 && whole < 1e-6 ? (UnitScale){1e9, "ns"}
                                                             : (UnitScale){1e6, "us"};
}

UnitScale cycle_scale(double cycles) {
    if (cycles >= 1e9)
        return (UnitScale){1e-9, "Gcyc"};
    return cycles >= 1e6 ? (UnitScale){1e-6, "Mcyc"} : (UnitScale){1e-3, "kcyc"};
}

Label format_time(double seconds) {
    return format_time_beside(seconds, fabs(seconds));
}

Label format_time_beside(double seconds, double whole) {
    if (!isfinite(seconds))
        return (Label){"n/a"};
    UnitScale unit = time_scale(seconds, whole);
    return label_printf(fabs(seconds) < HUGE_FIGURE ? "%.3f %s" : "%.3g %s", seconds * unit.scale,
                        unit.name);
}

Label format_percent(double fraction) {
    if (!isfinite(fraction))
        return isnan(fraction) ? (Label){"n/a"} : (Label){"inf"};
    return label_printf(fabs(fraction) < HUGE_FIGURE ? "%.2f%%" : "%.3g%%", fraction * 100);
}

int change_decimals(double fraction, int least) {
    enum { MOST_DECIMALS = 10 };
    double left = (1 + fraction) * 100;
    int decimals = least;
    while (left > 0 && left * pow(10, decimals) < 0.501 && decimals < MOST_DECIMALS)
        decimals++;
    return decimals;
}

Label format_change(double fraction) {
    if (isnan(fraction))
        return (Label){"n/a"};
    if (fabs(fraction) < 0.0005)
        return (Label){"0.0%"};
    if (fraction < 0.9995)
        return label_printf("%+.*f%%", change_decimals(fraction, 1), fraction * 100);
    return label_printf(fraction < HUGE_FIGURE ? "%+.0f%%" : "%+.2g%%", fraction * 100);
}
