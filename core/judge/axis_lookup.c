#include "core/judge/axis_lookup.h"

#include "core/base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// 3 for the very name, 2 for the name without its tag, 1 for either in another case, else 0.
static int fit(const char *typed, const char *axis) {
    size_t length = strlen(typed);
    if (length != strlen(axis) && length != axis_bare_length(axis))
        return 0;
    if (strncmp(typed, axis, length) == 0)
        return axis[length] ? 2 : 3;
    return strncasecmp(typed, axis, length) == 0;
}

bool axis_name_fits(const char *typed, const char *axis) {
    return fit(typed, axis) > 0;
}

size_t axis_find(const Group *group, const char *typed) {
    size_t found = SIZE_MAX;
    int best = 0;
    for (size_t i = 0; i < group->axis_count; i++) {
        int score = fit(typed, group->axes[i].name);
        if (score >= best)
            found = score > best ? i : SIZE_MAX;
        best = score > best ? score : best;
    }
    return found;
}

long double axis_number(const char *text) {
    bool is_power = text_starts_with(text, "2^");
    const char *digits = is_power ? text + 2 : text;
    char *end;
    long double number = strtold(digits, &end);
    if (end == digits || *end || isspace((unsigned char)*digits))
        return NAN;
    number = is_power ? exp2l(number) : number;
    return isfinite(number) ? number : NAN;
}
