#include "core/match/rules.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

static bool parse_device_id(const char *text, int *id) {
    int64_t number;
    if (!parse_integer(text, &number) || number < 0 || number > INT_MAX)
        return false;
    *id = (int)number;
    return true;
}

bool device_list_parse(DeviceList *list, const char *text, Error *error) {
    DeviceList parsed = {0};
    char *copy = mem_string(text), *rest = text_trim(copy);
    bool valid = true;
    if (!text_is_keyword(rest, "all"))
        while (valid && rest)
            valid = parsed.count < DEVICE_LIST_LIMIT &&
                    parse_device_id(text_trim(strsep(&rest, ",")), &parsed.ids[parsed.count++]);
    free(copy);
    if (!valid)
        return fail(error, "expected 'all' or up to %d device ids such as 0,1, not '%s'",
                    DEVICE_LIST_LIMIT, text);
    *list = parsed;
    return true;
}

void device_list_describe(const DeviceList *list, Buf *out) {
    if (!list->count)
        buf_add(out, "all");
    for (size_t i = 0; i < list->count; i++)
        buf_printf(out, "%s%d", i ? "," : "", list->ids[i]);
}

bool device_list_equal(const DeviceList *a, const DeviceList *b) {
    return a->count == b->count && memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0;
}

const char *device_field_text(const Device *device, const char *name) {
    for (size_t i = 0; i < device->field_count; i++)
        if (text_equal(device->fields[i].name, name))
            return device->fields[i].text;
    return NULL;
}

static void describe_field(const char *name, const char *ref, const char *cmp, Buf *out) {
    buf_separate(out, ", ");
    buf_printf(out, "%s (%s vs. %s)", name, ref ? ref : "absent", cmp ? cmp : "absent");
}

// A spreadsheet may respell a number. The driver keeps a part of the memory, so the size of the
// rest varies with its version.
static bool is_same_value(const char *name, const char *ref, const char *cmp) {
    double allowed = text_equal(name, "global_memory_size") ? 0.01 : 0;
    return text_equal(ref, cmp) || fabsl(axis_number(cmp) / axis_number(ref) - 1) <= allowed;
}

void devices_describe_differences(const Device *ref, const Device *cmp, bool exactly, Buf *out) {
    for (size_t i = 0; i < cmp->field_count; i++) {
        const char *other = device_field_text(ref, cmp->fields[i].name);
        if (other && !text_equal(other, cmp->fields[i].text) &&
            (exactly || !is_same_value(cmp->fields[i].name, other, cmp->fields[i].text)))
            describe_field(cmp->fields[i].name, other, cmp->fields[i].text, out);
    }
}

static const char *const model_fields[] = {"name",
                                           "sm_version",
                                           "compute_capability",
                                           "number_of_sms",
                                           "global_memory_bus_width",
                                           "cpu",
                                           "machine",
                                           "num_cpus",
                                           NULL};

bool devices_are_different_models(const Device *ref, const Device *cmp) {
    for (const char *const *name = model_fields; *name; name++) {
        const char *before = device_field_text(ref, *name), *after = device_field_text(cmp, *name);
        if (before && after && !is_same_value(*name, before, after))
            return true;
    }
    return false;
}

bool device_field_is_of_machine(const char *name) {
    static const char *const setup_fields[] = {"sm_default_clock_rate",
                                               "global_memory_bus_peak_clock_rate",
                                               "ecc_state",
                                               "cpu_scaling_enabled",
                                               "system",
                                               "release",
                                               NULL};
    return text_is_among(name, model_fields) || text_is_among(name, setup_fields);
}

void devices_describe_absences(const Device *ref, const Device *cmp, Buf *out) {
    for (size_t i = 0; i < cmp->field_count; i++)
        if (!device_field_text(ref, cmp->fields[i].name))
            describe_field(cmp->fields[i].name, NULL, cmp->fields[i].text, out);
    for (size_t i = 0; i < ref->field_count; i++)
        if (!device_field_text(cmp, ref->fields[i].name))
            describe_field(ref->fields[i].name, ref->fields[i].text, NULL, out);
}

// The first comma that is outside all brackets, so that `pair<int, int>` is one value; or NULL.
static char *dividing_comma(char *values) {
    for (int depth = 0; *values; values++) {
        depth += (strchr("<([{", *values) != NULL) - (depth && strchr(">)]}", *values));
        if (*values == ',' && !depth)
            return values;
    }
    return NULL;
}

static char *without_brackets(char *values) {
    if (*values != '[' || !text_ends_with(values, "]") || dividing_comma(values))
        return values;
    values[strlen(values) - 1] = '\0';
    return values + 1;
}

// 2^10 and 1024 are one value.
static bool claim_value(Map *seen, const char *text) {
    long double number = axis_number(text);
    return map_claim(seen, isnan(number) ? text : label_printf("%La", number).text);
}

static bool add_versus_values(Versus *versus, char *rest, bool as_powers, Arena *arena,
                              Error *error) {
    VEC(const char *) values = {0};
    Map seen = {0};
    bool are_distinct = true;
    while (rest) {
        char *value = rest, *comma = dividing_comma(rest);
        rest = comma ? comma + 1 : NULL;
        if (comma)
            *comma = '\0';
        value = text_trim(value);
        vec_push(&values, as_powers ? arena_take(arena, string_printf("2^%s", value)) : value);
        are_distinct &= claim_value(&seen, *vec_last(&values));
    }
    versus->values = arena_copy(arena, values.items, values.count, sizeof *values.items);
    versus->value_count = values.count;
    vec_release(&values);
    map_release(&seen);
    if (versus->value_count > MOST_VARIANTS)
        return fail(error, "at most %d values can be compared", MOST_VARIANTS);
    return are_distinct || fail(error, "two values of '%s' are the same", versus->spec);
}

bool versus_parse(Versus *versus, const char *spec, Arena *arena, Error *error) {
    char *values = arena_string(arena, spec), *name = text_trim(strsep(&values, "="));
    bool as_powers = text_ends_with(name, "[pow2]");
    if (as_powers)
        *strrchr(name, '[') = '\0';
    Versus parsed = {arena_string(arena, spec), .axis = name};
    if (values &&
        !add_versus_values(&parsed, without_brackets(text_trim(values)), as_powers, arena, error))
        return false;
    if (!*name || parsed.value_count == 1)
        return fail(error,
                    "expected an axis, alone or with two or more of its values as in T=F32,F64, "
                    "not '%s'",
                    spec);
    *versus = parsed;
    return true;
}

void versus_add_name(Buf *names, const char *name, size_t index) {
    if (index <= MOST_PATHS)
        buf_printf(names, "%s%s", index ? " vs. " : "", index < MOST_PATHS ? name : "...");
}

bool versus_names_benchmark(const char *value, const Benchmark *benchmark) {
    return text_equal(value, benchmark->name) || text_equal(value, benchmark->bare_name);
}

bool versus_device(const char *axis, const char *value, int *id) {
    return text_is_keyword(axis, DEVICE_AXIS) && parse_device_id(value, id);
}

const AxisValue *axis_value_named(const Axis *axis, const char *typed, size_t guess) {
    for (size_t i = 0; i < axis->value_count; i++)
        if (text_equal(axis->values[(guess + i) % axis->value_count]->text, typed))
            return axis->values[(guess + i) % axis->value_count];
    long double number = axis_number(typed);
    for (size_t i = 0; i < axis->value_count && !isnan(number); i++) {
        const AxisValue *value = axis->values[(guess + i) % axis->value_count];
        if (value->kind != VALUE_TEXT && axis_number(value->text) == number)
            return value;
    }
    for (size_t i = 0; i < axis->value_count; i++) // as a table rounds it
        if (text_equal(axis->values[i]->label, typed))
            return axis->values[i];
    return NULL;
}

// 3 for the exact name, 2 for the name without its tag, 1 for either in another letter case; else
// 0.
static int fit(const char *typed, const char *axis) {
    size_t length = strlen(typed);
    if (length != strlen(axis) && length != axis_bare_length(axis))
        return 0;
    if (strncmp(typed, axis, length) == 0)
        return axis[length] ? 2 : 3;
    return strncasecmp(typed, axis, length) == 0;
}

bool axis_name_fits(const char *typed, const char *name) {
    return fit(typed, name) > 0;
}

void axis_search_offer(AxisSearch *search, const char *name, size_t index) {
    int score = fit(search->typed, name);
    if (score >= search->best_fit)
        search->found = score > search->best_fit ? index : SIZE_MAX;
    search->best_fit = max_int(score, search->best_fit);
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

size_t file_stem_length(const char *file) {
    static const char *const extensions[] = {".json", ".json.gz", ".ncu-rep", ".ncu-repz", ".csv"};
    size_t length = strlen(file);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        length -= text_ends_with(file, extensions[i]) ? strlen(extensions[i]) : 0;
    return length;
}
