#include "core/base/number.h"
#include "core/stats/distribution.h"
#include "tests/support/support.h"

Test(number, times_take_their_unit_from_their_size) {
    cr_expect_str_eq(format_time(2.5).text, "2.500 s");
    cr_expect_str_eq(format_time(-0.0012).text, "-1.200 ms");
    cr_expect_str_eq(format_time(3.2e-8).text, "32.000 ns");
    cr_expect_str_eq(format_time_beside(3.2e-8, 5e-6).text, "0.032 us");
    cr_expect_str_eq(format_time(NAN).text, "n/a");
}

Test(number, a_change_is_a_percentage_with_its_sign) {
    cr_expect_str_eq(format_change(0.121).text, "+12.1%");
    cr_expect_str_eq(format_change(-1e-5).text, "0.0%");
    cr_expect_str_eq(format_change(1.4).text, "+140%");
    cr_expect_str_eq(format_change(-0.75).text, "-75.0%");
}

Test(number, only_a_fall_to_zero_is_a_hundred_percent) {
    cr_expect_str_eq(format_change(1e-3 - 1).text, "-99.9%");
    cr_expect_str_eq(format_change(5e-4 - 1).text, "-99.95%");
    cr_expect_str_eq(format_change(1e-9 - 1).text, "-99.9999999%");
    cr_expect_str_eq(format_change(-1).text, "-100.0%");
}

Test(number, exact_text_reads_back_as_the_same_double) {
    Random random = {2};
    cr_expect_str_eq(format_exact(0.1).text, "0.1");
    for (int round = 0; round < 5000; round++) {
        double value = ldexp(random_real(&random), (int)random_below(&random, 200) - 100), read;
        cr_assert(parse_real(format_exact(value).text, &read) && read == value, "%a", value);
    }
}

Test(number, parsing_takes_the_whole_text) {
    double real;
    int64_t integer;
    cr_expect(!parse_real("1,5", &real) && !parse_real("", &real) && !parse_real("1 ", &real));
    cr_expect(parse_integer("9007199254740993", &integer) && integer == 9007199254740993);
    cr_expect(!parse_integer("99999999999999999999", &integer));
}

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

// Clusters within clusters share their rough keys, and so take several rounds.
Test(sort_positive, agrees_with_qsort) {
    enum { MOST = 3000 };
    static const size_t varieties[] = {1, 2, 40, 1000000};
    Random random = {3};
    for (size_t trial = 0; trial < 400; trial++) {
        double values[MOST], expected[MOST];
        size_t count = trial < 100 ? trial : random_below(&random, MOST);
        size_t scales = 1 + random_below(&random, 70), variety = varieties[trial % 4];
        for (size_t i = 0; i < count; i++) {
            int power = (int)random_below(&random, scales) - 52;
            values[i] = expected[i] = 1 + ldexp((double)random_below(&random, variety), power);
        }
        if (count && trial % 3 == 0)
            values[0] = expected[0] = trial % 2 ? INFINITY : 5e-324;
        sort_positive(values, count);
        qsort(expected, count, sizeof *expected, by_value);
        for (size_t i = 0; i < count; i++)
            cr_assert(values[i] == expected[i], "trial %zu, value %zu", trial, i);
    }
}
