// The text of --help, from the tables.
#include "src/options/options.h"

#include <string.h>

enum { HELP_COLUMN = 34 };

static void describe_option(const Option *option, Buf *out) {
    if (option->heading)
        buf_printf(out, "\n%s:\n", option->heading);
    Label letter = option->letter ? label_printf("-%c,", option->letter) : (Label){""};
    Label name = label_printf("  %-3s --%s %s", letter.text, option->name,
                              option->argument ? option->argument : "");
    buf_printf(out, "%-*s%s\n", HELP_COLUMN, name.text, option->help);
    if (option->choices && strchr(option->choices, ' '))
        buf_printf(out, "%*s(%s)\n", HELP_COLUMN - 4, "", option->choices);
}

void options_usage(const Command *command, Buf *out) {
    buf_printf(out, "Usage: nvtui %s\n", command->synopsis);
    for (size_t i = 0; !command->name && subcommands[i]; i++)
        buf_printf(out, "       nvtui %s\n", subcommands[i]->synopsis);
    buf_printf(out, "\n%s", command->about);
    for (const Option *const *table = command->tables; *table; table++) {
        if (command->name && *table == comparison_options)
            buf_add(out, "\nThe options of a comparison apply too; nvtui --help lists them.\n");
        else
            for (const Option *option = *table; option->name; option++)
                describe_option(option, out);
    }
    buf_printf(out, "\nSee nvtui%s%s(1).\n", command->name ? "-" : "",
               command->name ? command->name : "");
}
