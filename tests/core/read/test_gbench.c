#include "core/base/text.h"
#include "tests/support/support.h"

#include <string.h>

// Two repetitions of one state, each with these further members.
static Result *read_repetitions(const char *first, const char *second) {
    char *text = string_printf("{\"benchmarks\": [{\"name\": \"f/label:7\", \"real_time\": 1%s},"
                               "{\"name\": \"f/label:7\", \"real_time\": 2%s}]}",
                               first, second);
    return result_from_text(text);
}

#define LABEL(value) ", \"label\": " value

Test(gbench, a_state_has_the_first_label_of_its_repetitions_and_no_axis_for_it) {
    static const struct {
        const char *first, *second, *label;
    } cases[] = {
        {"", "", NULL},
        {LABEL("\"a\""), LABEL("\"b\""), "a"},
        {"", LABEL("\"b\""), "b"},
        {LABEL("\"\""), LABEL("\"b\""), "b"},
        {LABEL("\"\""), LABEL("null"), NULL},
        {LABEL("3"), LABEL("4"), NULL}, // a counter
        {LABEL("\"\\u001b[2J\""), "", "\\x1b[2J"},
        {LABEL("\"a\"") ", \"error_occurred\": true", "", "a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Result *result = read_repetitions(cases[i].first, cases[i].second);
        const Benchmark *benchmark = result->benchmarks.items;
        cr_assert(benchmark->state_count == 1 && benchmark->axis_count == 1, "case %zu", i);
        cr_expect_str_eq(state_value(benchmark->states, 0)->text, "7");
        cr_expect(text_equal(state_label(benchmark->states), cases[i].label), "case %zu", i);
        result_unref(result);
    }
}
