// What holds for every option in the tables.
#include "core/base/text.h"
#include "src/options/options.h"
#include "tests/support/support.h"

#include <ctype.h>
#include <string.h>

static const Command *const commands[] = {&command_compare, &command_against, &command_profile};

static void expect_accepted(const Command *command, const Option *option, char *word) {
    Label flag = label_printf("--%s", option->name);
    char *words[] = {"nvtui", (char *)(command->name ? command->name : "--help"), flag.text, word,
                     "--help"};
    Options options;
    Error error;
    cr_expect(options_parse(&options, COUNT_OF(words), words, &error), "%s", error.text);
    options_release(&options);
}

static void try_choices_in_capitals(const Command *command, const Option *option) {
    char *choices = mem_string(option->choices);
    for (char *letter = choices; *letter; letter++)
        *letter = (char)toupper(*letter);
    for (char *rest = choices; rest;)
        expect_accepted(command, option, strsep(&rest, " "));
    free(choices);
}

Test(options, a_word_from_a_fixed_set_may_be_in_capitals) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        for (const Option *option = commands[i]->tables[0]; option->name; option++)
            if (option->choices)
                try_choices_in_capitals(commands[i], option);
    expect_accepted(&command_against, &(Option){.name = "rounds"}, "AUTO");
}

Test(options, the_help_is_80_columns_wide) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Buf text = {0};
        options_usage(commands[i], &text);
        for (char *rest = text.data; rest;) {
            const char *line = strsep(&rest, "\n");
            cr_expect_leq(strlen(line), 80, "%s", line);
        }
        buf_release(&text);
    }
}

Test(options, the_first_screen_of_help_has_the_five_jobs_and_the_common_options) {
    static const char *const parts[] = {"Review a change",  "Gate CI",          "Choose a variant",
                                        "Follow a history", "Explain a kernel", "--filter",
                                        "--output",         "--fail-on LIST",   "skip all)"};
    Buf text = {0};
    options_usage(&command_compare, &text);
    char *end = text.data;
    for (int line = 0; line < 24; line++)
        end = strchr(end, '\n') + 1;
    *end = '\0';
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        cr_expect(strstr(text.data, parts[i]), "%s", parts[i]);
    buf_release(&text);
}
