#include "core/view/view.h"
#include "tests/support/support.h"

#include <ctype.h>
#include <string.h>

static bool passes(const char *spec, const char *text) {
    AxisFilter filter;
    Error error;
    cr_assert(axis_filter_parse(&filter, spec, &error), "%s", error.text);
    bool passed = axis_filter_passes(
        &filter,
        &(AxisValue){text, text, .kind = isdigit((unsigned char)*text) ? VALUE_REAL : VALUE_TEXT});
    axis_filter_release(&filter);
    return passed;
}

Test(axis_filter, each_form_lets_one_value_through_and_not_another) {
    static const char *const cases[][3] = {
        {"T=F64", "F64", "F32"},
        {" T = [ I8 , F64 ] ", "F64", "I16"},
        {"Op=x, y", "x, y", "x"},
        {"Op=[x\\, y,z]", "x, y", "y"},
        {"Op=[cub::Sum<int>,a:b]", "cub::Sum<int>", "a"},
        {"Op=a>=b", "a>=b", "a"},
        {"N=1.0", "1", "10"},
        {"N=2^20", "1048576", "20"},
        {"N[pow2]=20", "1048576", "20"},
        {"N[pow2]=[16:28:4]", "16777216", "4194304"},
        {"N[pow2]=[16:18]", "131072", "524288"},
        {"N=[1:9:4]", "9", "13"},
        {"N>=2^4", "16", "15"},
        {"N<=-3", "-3", "text"},
        {"N>4", "5", "4"},
        {"N[pow2]<4", "15", "16"},
        {"N!=[1,2]", "3", "2"},
        {"R=0.3", "0.30000000000000004", "0.3001"},
        {"N=9007199254740993", "9007199254740993", "9007199254740992"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect(passes(cases[i][0], cases[i][1]) && !passes(cases[i][0], cases[i][2]), "%s",
                  cases[i][0]);
}

Test(axis_filter, a_bad_spec_is_refused_with_its_fault) {
    static const char *const cases[][2] = {
        {"T", "NAME=VALUE"},        {"=1", "name is missing"},
        {"T=", "value is missing"}, {"T=[a", "']'"},
        {"T=[ ]", "empty"},         {"N>=big", "only numbers"},
        {"N[pow2]=x", "exponents"}, {"N=[9:1]", "must rise"},
        {"N>=[1,2]", "list"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AxisFilter filter;
        Error error;
        cr_assert(!axis_filter_parse(&filter, cases[i][0], &error), "%s", cases[i][0]);
        cr_expect(strstr(error.text, cases[i][1]), "%s", error.text);
    }
}

Test(axis_filter, a_bare_name_finds_its_axis_only_when_that_is_unambiguous) {
    GroupAxis axes[] = {{.name = "N{io}"}, {.name = "T{ct}"}, {.name = "T{io}"}, {.name = "n"}};
    Group group = {.axes = axes, .axis_count = COUNT_OF(axes)};
    cr_expect_eq(axis_find(&group, "N"), 0);
    cr_expect_eq(axis_find(&group, "n"), 3);
    cr_expect_eq(axis_find(&group, "T{io}"), 2);
    cr_expect_eq(axis_find(&group, "T"), SIZE_MAX);
}

static NameMatch match(const char *pattern, const char *benchmark) {
    Error error;
    NameFilter *filter = name_filter_new(pattern, &error);
    cr_assert(filter, "%s", error.text);
    NameMatch outcome = name_filter_match(filter, "scan/x.json", benchmark);
    name_filter_free(filter);
    return outcome;
}

Test(name_filter, smart_case_inversion_and_both_names) {
    cr_expect_eq(match("^sum$", "Sum"), NAME_SHOWN);
    cr_expect_eq(match("^Sum$", "sum"), NAME_HIDDEN);
    cr_expect_eq(match("\\Dum", "SUM"), NAME_SHOWN);
    cr_expect_eq(match("^scan/x.json:sum$", "sum"), NAME_SHOWN);
    cr_expect_eq(match("!scan", "sum"), NAME_HIDDEN);
    cr_expect_eq(match("!^max$", "sum"), NAME_SHOWN);
    cr_expect_eq(match("(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"), NAME_TOO_COSTLY);
}
