#include "core/base/error.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "tests/support/support.h"

#include <string.h>

static void expect_output(void (*write)(Buf *, const char *), const char *text,
                          const char *wanted) {
    Buf out = {0};
    write(&out, text);
    cr_expect_str_eq(buf_text(&out), wanted);
    buf_release(&out);
}

Test(text, sanitising_spells_out_what_a_terminal_would_obey) {
    expect_output(text_sanitize, "größe 日本", "größe 日本");
    expect_output(text_sanitize, "a\033[2Jb\n", "a\\x1b[2Jb\\x0a");
    expect_output(text_sanitize, "\xc2\x9b", "\\xc2\\x9b");
    expect_output(text_sanitize, "\xff\xc0\x80\xed\xa0\x80", "\\xff\\xc0\\x80\\xed\\xa0\\x80");
    expect_output(text_sanitize, "cut \xe6\x97", "cut \\xe6\\x97");
}

Test(text, any_bytes_sanitise_to_clean_text) {
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        char bytes[12] = "";
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)random_below(&random, 256);
        Buf out = {0};
        text_sanitize(&out, bytes);
        cr_assert(text_is_clean(buf_text(&out)), "round %d", round);
        buf_release(&out);
    }
}

Test(text, shell_words_are_quoted_only_if_they_need_it) {
    expect_output(text_shell_quote, "results/a.json", "results/a.json");
    expect_output(text_shell_quote, "", "''");
    expect_output(text_shell_quote, "it's $HOME", "'it'\\''s $HOME'");
    expect_output(text_shell_quote, "a\n'b", "$'a\\012\\'b'");
}

Test(text, a_long_error_keeps_its_file_and_its_cause) {
    Error error;
    error_set(&error, "first.json%5000s: the cause", "");
    cr_expect(text_starts_with(error.text, "first.json"));
    cr_expect(text_ends_with(error.text, ": the cause"));
}

Test(text, the_nearest_names_come_first_and_once) {
    static const char *const names[] = {"scan", "reduce_sum", "sort", "reduce", "sort", "x", "y"};
    Suggestions nearest = {.word = "Redcue"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        suggestions_offer(&nearest, names[i]);
    cr_expect_eq(nearest.count, MAX_SUGGESTIONS);
    cr_expect_str_eq(nearest.candidates[0], "reduce");
    cr_expect_str_eq(nearest.candidates[1], "reduce_sum");
}
