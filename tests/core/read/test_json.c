#include "core/base/text.h"
#include "core/read/json.h"
#include "tests/support/support.h"

#include <string.h>

static const char *error_for(const char *text, Error *error) {
    Json json;
    json_init(&json, text, strlen(text), error);
    if (json_enter(&json, '[', "it"))
        while (json_next_item(&json))
            json_value(&json);
    bool sound = json_finish(&json);
    json_release(&json);
    return sound ? "" : error->text;
}

Test(json, errors_give_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"[{\"a\": NaN},\n{\"b\": -Infinity}]", ""},
        {"[{\"a\": NaN,\n\"b\": oops,\n\"c\": 1}]",
         "line 2: malformed JSON: unexpected text at 'oops,'"},
        {"[1,\n2\n3]", "line 3: malformed JSON: expected ',' or ']' at '3]'"},
        {"[1]\njunk", "line 2: malformed JSON: more text after the end, at 'junk'"},
        {"{}", "line 1: it is not a list"},
    };
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(error_for(cases[i][0], &error), cases[i][1]);
}

Test(json, a_cut_at_any_byte_is_called_a_truncation) {
    const char *whole =
        "[\n {\"name\": \"a \\\"b\\\" \\u00e9\", \"n\": -1.5e-3,\n  \"list\": [true, null, {}],"
        " \"x\": {\"y\": [NaN]}},\n {\"z\": false}\n]";
    for (int length = 1; whole[length]; length++) {
        char *cut = string_printf("%.*s", length, whole);
        Error error;
        cr_expect(strstr(error_for(cut, &error), "truncated"), "%s: %s", cut, error.text);
        free(cut);
    }
}

static const char *pick(Random *random, const char *const *choices, size_t count) {
    return choices[random_real(random) < 0.9 ? 0 : random_below(random, count)];
}

// Mostly the same bytes each time, as consecutive states are; sometimes not even JSON.
static void add_near_twin(Random *random, Buf *text) {
    static const char *const scalars[] = {
        "\"x\"",     "\"\"", "\"xy\"", "\"x\\\"\"", "\"\\u0041\"",
        "\"{[,\"",   "1",    "12",     "007",       "1.5",
        "1e3",       "-1",   "null",   "true",      "[1]",
        "{\"v\":1}", "\"x",  "1 ",     "1x",        "12345678901234567890"};
    static const char *const numbers[] = {"1", "12", "0", "1.25", "\"1\"", "3000000000"};
    static const char *const keys[] = {"\"k\"", "\"kk\"", "\"\\\"\""};
    buf_printf(text, "{%s: %s,", pick(random, keys, COUNT_OF(keys)),
               pick(random, scalars, COUNT_OF(scalars)));
    buf_printf(text, "\"n\":%s,", pick(random, numbers, COUNT_OF(numbers)));
    buf_printf(text, "\n\"in\":[false,{\"v\":%s},", pick(random, scalars, COUNT_OF(scalars)));
    buf_printf(text, "%s]}", pick(random, numbers, COUNT_OF(numbers)));
}

static void assert_same_tree(const cJSON *got, const cJSON *wanted, const char *text) {
    for (; got && wanted; got = got->next, wanted = wanted->next) {
        cr_assert(got->type == wanted->type && got->valuedouble == wanted->valuedouble &&
                      got->valueint == wanted->valueint &&
                      text_equal(got->string, wanted->string) &&
                      text_equal(got->valuestring, wanted->valuestring),
                  "%s", text);
        assert_same_tree(got->child, wanted->child, text);
    }
    cr_assert(!got && !wanted, "%s", text);
}

Test(json, a_repeated_value_is_the_tree_that_cjson_builds) {
    Random random = {4};
    int cache_hits = 0;
    for (int round = 0; round < 3000; round++) {
        Buf text = {0};
        for (int i = 0; i < 6; i++)
            add_near_twin(&random, &text);
        Json json;
        Error error;
        json_init(&json, text.data, text.length, &error);
        while (!json.failed && json.at < json.end) {
            const char *start = json.at, *stop;
            cJSON *wanted = cJSON_ParseWithOpts(start, &stop, false);
            assert_same_tree(json_value(&json), wanted, start);
            cr_assert(!wanted || json.at == stop);
            cache_hits += wanted && json.cache.text != start;
            cJSON_Delete(wanted);
        }
        json_release(&json);
        buf_release(&text);
    }
    cr_expect_gt(cache_hits, 5000);
}
