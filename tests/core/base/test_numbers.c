#include "core/base/number.h"
#include "core/base/sort_positive.h"
#include "tests/support/support.h"

Test(number, times_take_their_unit_from_their_size) {
    cr_expect_str_eq(format_time(2.5).text, "2.500 s");
    cr_expect_str_eq(format_time(-0.0012).text, "-1.200 ms");
    cr_expect_str_eq(format_time(3.2e-8).text, "32.000 ns");
    cr_expect_str_eq(format_time_beside(3.2e-8, 5e-6).text, "0.032 us");
    cr_expect_str_eq(format_time(NAN).text, "n/a");
}

Test(number, a_change_past_a_factor_of_two_is_a_factor) {
    cr_expect_str_eq(format_change(0.121).text, "+12.1%");
    cr_expect_str_eq(format_change(-1e-5).text, "0.0%");
    cr_expect_str_eq(format_change(1.4).text, "2.4x slower");
    cr_expect_str_eq(format_change(-0.75).text, "4.0x faster");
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

// Few distinct values are counted, and many go through the radix sort.
Test(sort_positive, orders_and_keeps_every_value) {
    enum { COUNT = 3000 };
    static const size_t varieties[] = {1, 40, 512, 1024, 1200, 1000000};
    Random random = {3};
    for (size_t v = 0; v < COUNT_OF(varieties); v++) {
        double values[COUNT];
        uint64_t checksum = 0;
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = (double)(1 + random_below(&random, varieties[v])) * 1.7;
            checksum += hash_number(0, (uint64_t)(values[i] * 10));
        }
        sort_positive(values, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            cr_assert(!i || values[i - 1] <= values[i]);
            checksum -= hash_number(0, (uint64_t)(values[i] * 10));
        }
        cr_expect_eq(checksum, 0);
    }
}
