// The manual lists exactly the options, keys, thresholds and reasons that the tables have.
// Its list of keys is generated: `REWRITE_MANUAL=1 build/tests/unit` writes it.
#include "core/base/file.h"
#include "core/base/text.h"
#include "src/options/options.h"
#include "tests/support/support.h"
#include "ui/keys.h"

#include <stdlib.h>
#include <string.h>

static char *page_text(const char *page) {
    Bytes text;
    Error error;
    char *path = path_join(SOURCE_DIR "/man", page);
    cr_assert(file_read(path, &text, &error), "%s", error.text);
    free(path);
    return text.data;
}

// The words of a line, without its quotes and escapes.
static char *plain_line(const char *line) {
    Buf words = {0};
    for (; *line != '\n'; line++) {
        if (text_starts_with(line, "\\f"))
            line += 2;
        else if (!strchr("\\\"&", *line))
            buf_add_char(&words, *line);
    }
    return buf_take(&words);
}

// The tags of one section's lists, without their macros.
static Strings tags_in(const char *page, const char *section) {
    char *text = page_text(page);
    const char *at = strstr(text, label_printf("\n.SH %s\n", section).text);
    cr_assert(at, "%s has no section %s", page, section);
    Strings tags = {0};
    for (const char *end = strstr(at + 1, "\n.SH "); at < end; at = strchr(at + 1, '\n'))
        if (text_starts_with(at, "\n.TP\n") || text_starts_with(at, "\n.TQ\n"))
            vec_push(&tags, plain_line(strchr(at, ' ') + 1));
    free(text);
    return tags;
}

static void cross_off(Strings *tags, const char *wanted) {
    for (size_t i = 0; i < tags->count; i++) {
        if (text_equal(tags->items[i], wanted)) {
            free(tags->items[i]);
            tags->items[i] = tags->items[--tags->count];
            return;
        }
    }
    cr_expect_fail("the manual lacks '%s'", wanted);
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
                               option->argument ? option->argument : "")
                      .text);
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

static void add_key(Buf *table, const char *separator, Key key) {
    buf_printf(table, "%s\\fB%s\\fR", separator, key == '-' ? "\\-" : key_name(key).text);
}

// A row of tbl(1) for each line of the help.
static void add_key_table(Buf *table) {
    buf_add(table, ".TS\nl l.\n");
    for (const Binding *binding = key_table; binding->help;) {
        const Binding *first = binding;
        if (first->heading)
            buf_printf(table, "\\fI%s\\fR\n", first->heading);
        do {
            add_key(table, binding == first ? "\\ \\ " : ", ", binding->keys[0]);
            if (binding->keys[1])
                add_key(table, " or ", binding->keys[1]);
        } while ((++binding)->help && !*binding->help);
        buf_printf(table, "\t%s\n", first->help);
    }
    buf_add(table, ".TE\n");
}

Test(manual, keys) {
    char *text = page_text("nvtui.1");
    const char *start = strstr(text, "\n.\\\" Generated from key_table.");
    const char *end = strstr(text, "\n.\\\" End of the generated text.");
    cr_assert(start && end, "nvtui.1 lacks the comments around its list of keys");
    Buf page = {0};
    buf_add_bytes(&page, text, (size_t)(strchr(start + 1, '\n') + 1 - text));
    add_key_table(&page);
    buf_add(&page, end + 1);
    Error error;
    if (getenv("REWRITE_MANUAL"))
        cr_expect(file_write(SOURCE_DIR "/man/nvtui.1", buf_text(&page), page.length, &error));
    else
        cr_expect(text_equal(text, buf_text(&page)),
                  "KEYS differs from key_table; run `REWRITE_MANUAL=1 build/tests/unit`");
    buf_release(&page);
    free(text);
}

Test(manual, thresholds) {
    Strings tags = tags_in("nvtui-verdicts.7", "THRESHOLDS");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const LimitInfo *info = limit_info(limit);
        char *tag = string_printf("%s (%g, %g, %g)", info->key, info->presets[PRESET_DEFAULT],
                                  info->presets[PRESET_STRICT], info->presets[PRESET_PERMISSIVE]);
        cross_off(&tags, tag);
        free(tag);
    }
    expect_none_left(&tags);
}

Test(manual, reasons) {
    char *text = page_text("nvtui-verdicts.7");
    const char *section = strstr(text, "\n.SH REASONS\n");
    cr_assert(section);
    Strings codes = {0};
    for (const char *at = strstr(section, "\n_\n"); at && !text_starts_with(at, "\n.TE");
         at = strchr(at + 1, '\n')) {
        char *row = plain_line(at + 1), *status = strrchr(row, '\t');
        if (status)
            vec_push(&codes, string_printf("%.*s", (int)(status - row), row));
        free(row);
    }
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        cross_off(&codes,
                  label_printf("%s\t%s", reason_info(reason)->code, reason_info(reason)->short_code)
                      .text);
    expect_none_left(&codes);
    free(text);
}
