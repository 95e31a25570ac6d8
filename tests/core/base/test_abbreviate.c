#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "tests/support/support.h"

static Label among(const char *name, const char *const *others, size_t count, int width) {
    Buf text = {0};
    abbreviate(&text, name, others, count, width);
    Label label = label_printf("%s", buf_text(&text));
    buf_release(&text);
    return label;
}

Test(abbreviate, what_is_shared_goes_first) {
    const char *names[] = {"scan: exclusive_sum", "scan: reduce_max", "sort: radix_keys", NULL};
    cr_expect_str_eq(among(names[0], names, 4, 19).text, "scan: exclusive_sum");
    cr_expect_str_eq(among(names[0], names, 4, 18).text, "…exclusive_sum");
}

Test(abbreviate, a_name_alone_loses_its_middle) {
    cr_expect_str_eq(among("abcdefghijklmnop", NULL, 0, 9).text, "abcd…mnop");
}

Test(abbreviate, names_that_differ_anywhere_stay_apart) {
    Strings names = {0};
    for (int i = 0; i < 12; i++)
        vec_push(&names, string_printf("cub::detail::%s::policy_hub<tuple<%s, long>, %d, true>",
                                       i % 2 ? "scan" : "sort", i % 4 < 2 ? "float" : "double",
                                       128 << i / 4));
    const char *const *all = (const char *const *)names.items;
    for (int width = 22; width < 60; width++) {
        for (size_t i = 0; i < names.count; i++) {
            Label own = among(all[i], all, names.count, width);
            cr_assert_leq(text_width(own.text), width);
            for (size_t k = 0; k < i; k++)
                cr_assert_str_neq(own.text, among(all[k], all, names.count, width).text);
        }
    }
    strings_release(&names);
}
