#include "core/match/versus.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/judge/axis_lookup.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

// The one comma that is outside all brackets, so that `pair<int, int>` is one value; or NULL.
static char *dividing_comma(char *values) {
    char *found = NULL;
    for (int depth = 0; *values; values++) {
        depth += (strchr("<([{", *values) != NULL) - (depth && strchr(">)]}", *values));
        if (*values == ',' && !depth && found)
            return NULL;
        found = *values == ',' && !depth ? values : found;
    }
    return found;
}

static char *without_brackets(char *values) {
    if (*values != '[' || !text_ends_with(values, "]") || dividing_comma(values))
        return values;
    values[strlen(values) - 1] = '\0';
    return values + 1;
}

static const char *as_power(Arena *arena, const char *exponent) {
    return arena_string(arena, label_printf("2^%s", exponent).text);
}

static bool is_value(const AxisValue *value, const char *wanted) {
    return text_equal(value->text, wanted) ||
           (value->kind != VALUE_TEXT && axis_number(value->text) == axis_number(wanted));
}

bool versus_parse(Versus *versus, const char *spec, Arena *arena, Error *error) {
    char *values = arena_string(arena, spec), *name = text_trim(strsep(&values, "="));
    char *comma = values ? dividing_comma(values = without_brackets(text_trim(values))) : NULL;
    if (!comma || !*name)
        return fail(error, "expected an axis and two of its values, as in T=F32,F64, not '%s'",
                    spec);
    *comma = '\0';
    Versus parsed = {arena_string(arena, spec), name, {text_trim(values), text_trim(comma + 1)}};
    if (text_ends_with(name, "[pow2]")) {
        *strrchr(name, '[') = '\0';
        for (Side side = 0; side < SIDE_COUNT; side++)
            parsed.values[side] = as_power(arena, parsed.values[side]);
    }
    if (is_value(&(AxisValue){parsed.values[CMP], "", .kind = VALUE_REAL}, parsed.values[REF]))
        return fail(error, "the two values of '%s' are the same", spec);
    *versus = parsed;
    return true;
}

bool versus_devices(const Versus *versus, int ids[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        int64_t id;
        if (strcasecmp(versus->axis, "device") != 0 || !parse_integer(versus->values[side], &id) ||
            id < 0 || id > INT_MAX)
            return false;
        ids[side] = (int)id;
    }
    return true;
}

const AxisValue *versus_value(const Versus *versus, Side side, const Axis *axis) {
    for (size_t i = 0; axis && i < axis->value_count; i++)
        if (is_value(axis->values[i], versus->values[side]))
            return axis->values[i];
    for (size_t i = 0; axis && i < axis->value_count; i++) // as a table rounds it
        if (text_equal(axis->values[i]->label, versus->values[side]))
            return axis->values[i];
    return NULL;
}
