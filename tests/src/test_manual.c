// The manual lists exactly the options, keys, thresholds and reasons that the tables have.
#include "core/base/file.h"
#include "core/base/text.h"
#include "src/options/options.h"
#include "tests/support/support.h"
#include "ui/keys.h"

#include <string.h>

// The words of a tag line, without its macro, quotes and escapes.
static char *plain_tag(const char *line) {
    Buf tag = {0};
    for (line += strcspn(line, " ") + 1; *line != '\n'; line++) {
        if (text_starts_with(line, "\\f"))
            line += 2;
        else if (!strchr("\\\"&", *line))
            buf_add_char(&tag, *line);
    }
    return buf_take(&tag);
}

// Every .TP tag of one section.
static Strings tags_in(const char *page, const char *section) {
    Bytes text;
    Error error;
    char *path = path_join(SOURCE_DIR "/man", page);
    cr_assert(file_read(path, &text, &error), "%s", error.text);
    const char *at = strstr(text.data, label_printf("\n.SH %s\n", section).text);
    cr_assert(at, "%s has no section %s", page, section);
    const char *end = strstr(at + 1, "\n.SH ");
    Strings tags = {0};
    while ((at = strstr(at + 1, "\n.TP\n")) && at < end)
        vec_push(&tags, plain_tag(at + strlen("\n.TP\n")));
    free(text.data);
    free(path);
    return tags;
}

static void cross_off(Strings *tags, Label wanted) {
    for (size_t i = 0; i < tags->count; i++) {
        if (text_equal(tags->items[i], wanted.text)) {
            free(tags->items[i]);
            tags->items[i] = tags->items[--tags->count];
            return;
        }
    }
    cr_expect_fail("the manual lacks '%s'", wanted.text);
}

static void expect_none_left(Strings *tags) {
    for (size_t i = 0; i < tags->count; i++)
        cr_expect_fail("the program lacks '%s'", tags->items[i]);
    strings_release(tags);
}

static void cross_off_options(Strings *tags, const Option *table) {
    for (const Option *option = table; option->name; option++)
        cross_off(tags,
                  label_printf("%s--%s%s%s",
                               option->letter ? label_printf("-%c, ", option->letter).text : "",
                               option->name, option->argument ? " " : "",
                               option->argument ? option->argument : ""));
}

Test(manual, options) {
    Strings tags = tags_in("nvtui.1", "OPTIONS");
    cross_off_options(&tags, comparison_options);
    cross_off_options(&tags, general_options);
    expect_none_left(&tags);
}

Test(manual, options_of_subcommands) {
    for (const Command *const *command = subcommands; *command; command++) {
        Strings tags = tags_in(label_printf("nvtui-%s.1", (*command)->name).text, "OPTIONS");
        cross_off_options(&tags, (*command)->tables[0]);
        expect_none_left(&tags);
    }
}

Test(manual, keys) {
    Strings tags = tags_in("nvtui.1", "KEYS");
    for (const Binding *binding = key_table; binding->help; binding++) {
        Label first = key_name(binding->keys[0]);
        cross_off(&tags, binding->keys[1]
                             ? label_printf("%s, %s", first.text, key_name(binding->keys[1]).text)
                             : first);
    }
    expect_none_left(&tags);
}

Test(manual, thresholds) {
    Strings tags = tags_in("nvtui-verdicts.7", "THRESHOLDS");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        cross_off(&tags, label_printf("%s", limit_info(limit)->key));
    expect_none_left(&tags);
}

Test(manual, reasons) {
    Strings tags = tags_in("nvtui-verdicts.7", "REASONS");
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        cross_off(&tags, label_printf("%s (%s)", reason_info(reason)->code,
                                      reason_info(reason)->short_code));
    expect_none_left(&tags);
}
