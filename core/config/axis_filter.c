#include "core/config/axis_filter.h"

#include "core/base/text.h"
#include "core/match/rules.h"

static const struct {
    const char *symbol;
    AxisTest test;
} operators[] = {
    {"!=", AXIS_IS_NOT}, {">=", AXIS_AT_LEAST}, {"<=", AXIS_AT_MOST}, {"==", AXIS_IS},
    {"=", AXIS_IS},      {">", AXIS_ABOVE},     {"<", AXIS_BELOW},
};

// Parses the range "16:28" or "16:28:4". Other text with a colon, such as `cub::Sum`, is not a
// range.
static bool parse_range(const char *text, AxisTerm *term) {
    long double parts[3] = {NAN, NAN, 1};
    char *copy = mem_string(text), *rest = copy;
    for (size_t i = 0; i < COUNT_OF(parts) && rest; i++)
        parts[i] = axis_number(text_trim(strsep(&rest, ":")));
    bool is_range = !rest && !isnan(parts[0] + parts[1] + parts[2]);
    free(copy);
    if (is_range)
        *term = (AxisTerm){term->text, parts[0], parts[1], parts[2]};
    return is_range;
}

static bool add_term(AxisFilter *filter, const char *text, bool in_list, Error *error) {
    long double number = axis_number(text);
    vec_push(&filter->terms, (AxisTerm){mem_string(text), number, number, 0});
    AxisTerm *term = vec_last(&filter->terms);
    if (in_list && parse_range(text, term) && (term->step <= 0 || term->last < term->first))
        return fail(error, "the range %s must rise, by a step above 0", text);
    if (filter->in_exponents && !(term->first == floorl(term->first)))
        return fail(error, "[pow2] takes whole exponents, not '%s'", text);
    if (filter->test > AXIS_IS_NOT && isnan(term->first))
        return fail(error, "only numbers have an order, and '%s' is not one", text);
    return true;
}

// Parses a comma-separated list of values, in which `\,` is a literal comma.
static bool add_list(AxisFilter *filter, const char *list, Error *error) {
    Buf item = {0};
    bool valid = true;
    for (const char *at = list; valid; at++) {
        if (*at && *at != ',') {
            at += *at == '\\' && at[1] == ',';
            buf_add_char(&item, *at);
            continue;
        }
        const char *text = item.length ? text_trim(item.data) : "";
        valid = !*text || add_term(filter, text, true, error);
        buf_truncate(&item, 0);
        if (!*at)
            break;
    }
    buf_release(&item);
    return valid && (filter->terms.count || fail(error, "the list is empty"));
}

static bool parse_values(AxisFilter *filter, char *values, Error *error) {
    if (!*values)
        return fail(error, "the value is missing");
    if (*values != '[')
        return add_term(filter, values, false, error);
    if (!text_ends_with(values, "]"))
        return fail(error, "the list lacks its ']'");
    if (filter->test > AXIS_IS_NOT)
        return fail(error, "a list goes with = or != only");
    values[strlen(values) - 1] = '\0';
    return add_list(filter, values + 1, error);
}

// Cuts the text at its operator, and returns what follows it; NULL if there is none.
static char *split(char *text, AxisTest *test) {
    char *at = strchr(text, '=');
    if (at && at > text && strchr("!<>", at[-1]))
        at--;
    at = at ? at : strpbrk(text, "<>");
    for (size_t i = 0; at && i < COUNT_OF(operators); i++) {
        if (text_starts_with(at, operators[i].symbol)) {
            *test = operators[i].test;
            *at = '\0';
            return at + strlen(operators[i].symbol);
        }
    }
    return NULL;
}

static bool parse_parts(AxisFilter *filter, char *text, Error *error) {
    char *values = split(text, &filter->test), *name = text_trim(text);
    if (!values)
        return fail(error, "expected NAME=VALUE, NAME=[A,B], NAME>=VALUE or the like");
    filter->in_exponents = text_ends_with(name, "[pow2]");
    if (filter->in_exponents)
        name[strlen(name) - strlen("[pow2]")] = '\0';
    filter->name = mem_string(text_trim(name));
    return *filter->name ? parse_values(filter, text_trim(values), error)
                         : fail(error, "the axis name is missing");
}

bool axis_filter_parse(AxisFilter *filter, const char *spec, Error *error) {
    *filter = (AxisFilter){.spec = mem_string(spec), .scope = EVERY_BENCHMARK};
    char *text = mem_string(spec);
    bool valid = parse_parts(filter, text, error);
    free(text);
    if (!valid)
        axis_filter_release(filter);
    return valid;
}

void axis_filter_release(AxisFilter *filter) {
    for (size_t i = 0; i < filter->terms.count; i++)
        free(filter->terms.items[i].text);
    vec_release(&filter->terms);
    free(filter->spec);
    free(filter->name);
    *filter = (AxisFilter){0};
}

const char *axis_value_spelling(const AxisValue *value) {
    return value->kind == VALUE_REAL ? value->text : value->label;
}

char *axis_filter_spell(const char *name, const AxisValue *const *values, size_t count) {
    if (count == 1 && values[0]->text[0] != '[')
        return string_printf("%s=%s", name, axis_value_spelling(values[0]));
    Buf list = {0};
    buf_printf(&list, "%s=[", name);
    for (size_t i = 0; i < count; i++) {
        for (const char *at = axis_value_spelling(values[i]); *at; at++)
            buf_printf(&list, *at == ',' ? "\\%c" : "%c", *at);
        buf_add(&list, i + 1 < count ? "," : "]");
    }
    return buf_take(&list);
}

// Compares with a relative tolerance, so that the filter value 0.3 matches 0.30000000000000004.
static int compare_numbers(long double a, long double b) {
    bool both_whole = a == floorl(a) && b == floorl(b);
    if (!both_whole && fabsl(a - b) <= 1e-12L * fmaxl(fabsl(a), fabsl(b)))
        return 0;
    return (a > b) - (a < b);
}

static bool is_among(const AxisFilter *filter, const AxisTerm *term, long double number) {
    long double wanted = term->first, position = filter->in_exponents ? log2l(number) : number;
    if (term->step > 0) {
        wanted += term->step * fmaxl(0, roundl((position - term->first) / term->step));
        if (compare_numbers(wanted, term->last) > 0)
            return false;
    }
    return compare_numbers(number, filter->in_exponents ? exp2l(wanted) : wanted) == 0;
}

static bool is_listed(const AxisFilter *filter, const AxisValue *value, long double number) {
    for (size_t i = 0; i < filter->terms.count; i++) {
        const AxisTerm *term = &filter->terms.items[i];
        if ((!filter->in_exponents && text_equal(term->text, value->text)) ||
            (!isnan(number) && !isnan(term->first) && is_among(filter, term, number)))
            return true;
    }
    return false;
}

bool axis_filter_passes(const AxisFilter *filter, const AxisValue *value) {
    if (!value)
        return false;
    long double number = axis_number(value->text), bound = filter->terms.items[0].first;
    bool is_version = value->kind == VALUE_TEXT && strchr(value->text, '.'); // 3.10 is not 3.1
    if (filter->test <= AXIS_IS_NOT)
        return is_listed(filter, value,
                         is_version && filter->terms.items[0].step == 0 ? NAN : number) ==
               (filter->test == AXIS_IS);
    if (isnan(number))
        return false;
    int order = compare_numbers(number, filter->in_exponents ? exp2l(bound) : bound);
    if (order == 0)
        return filter->test == AXIS_AT_LEAST || filter->test == AXIS_AT_MOST;
    return (order > 0) == (filter->test == AXIS_AT_LEAST || filter->test == AXIS_ABOVE);
}
