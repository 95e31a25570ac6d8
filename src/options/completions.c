// A build tool: writes a shell's completions from the option table. Usage: SHELL FILE
#include "core/base/text.h"
#include "src/options/options.h"

#include <stdio.h>

_Noreturn void on_out_of_memory(void) {
    abort();
}

// The command's option of that index, counted through all its tables; NULL after the last.
static const Option *option_at(const Command *command, size_t index) {
    for (const Option *const *table = command->tables; *table; table++)
        for (const Option *option = *table; option->name; option++)
            if (!index--)
                return option;
    return NULL;
}

static bool takes_file(const Option *option) {
    return text_equal(option->argument, "FILE") || text_equal(option->argument, "DIR") ||
           text_equal(option->argument, "PATH");
}

static void write_bash_case(const Command *command, Buf *out) {
    const Option *option;
    buf_printf(out, "    %s)\n        case $option in\n", command->name ? command->name : "*");
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        if (option->argument && !takes_file(option))
            buf_printf(out, "        %s--%s) words='%s' ;;\n",
                       option->letter ? label_printf("-%c | ", option->letter).text : "",
                       option->name, option->choices ? option->choices : "");
    }
    buf_add(out, "        *) [[ $word == -* ]] && words='");
    for (size_t i = 0; (option = option_at(command, i)); i++)
        buf_printf(out, " --%s", option->name);
    buf_add(out, "' ;;\n        esac\n        ;;\n");
}

static void write_bash(Buf *out) {
    buf_add(out,
            "# shellcheck shell=bash\n"
            "_nvtui() {\n"
            "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words\n"
            "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
            "    [[ $word == = ]] && word=\n"
            "    case ${COMP_WORDS[1]} in\n");
    for (const Command *const *command = subcommands; *command; command++)
        write_bash_case(*command, out);
    write_bash_case(&command_compare, out);
    buf_add(out,
            "    esac\n"
            "    # A command is offered only where no file starts so: files are the usual case.\n"
            "    ((COMP_CWORD == 1)) && ! compgen -f -- \"$word\" >/dev/null && words+='");
    for (const Command *const *command = subcommands; *command; command++)
        buf_printf(out, " %s", (*command)->name);
    buf_add(out, "'\n"
                 "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                 "}\n"
                 "complete -o default -F _nvtui nvtui\n");
}

static void write_zsh_spec(const Option *option, const char *flag, Buf *out) {
    Buf spec = {0};
    buf_printf(&spec, "*%s[", flag);
    for (const char *at = option->help; *at; at++)
        buf_printf(&spec, strchr("[]:", *at) ? "\\%c" : "%c", *at);
    buf_add(&spec, "]");
    if (option->choices)
        buf_printf(&spec, ":value:(%s)", option->choices);
    else if (option->argument)
        buf_add(&spec, takes_file(option) ? ":file:_files" : ":value: ");
    buf_add(out, "    ");
    text_shell_quote(out, buf_text(&spec));
    buf_add(out, " \\\n");
    buf_release(&spec);
}

static void write_zsh_case(const Command *command, Buf *out) {
    const Option *option;
    buf_printf(out, "%s) _arguments \\\n", command->name ? command->name : "*");
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        if (option->letter)
            write_zsh_spec(option, label_printf("-%c", option->letter).text, out);
        write_zsh_spec(option,
                       label_printf("--%s%s", option->name, option->argument ? "=" : "").text, out);
    }
    if (!command->name) {
        buf_add(out, "    '1:result:{_files; compadd");
        for (const Command *const *named = subcommands; *named; named++)
            buf_printf(out, " %s", (*named)->name);
        buf_add(out, "}' \\\n");
    }
    buf_add(out, "    '*:file:_files' ;;\n");
}

static void write_zsh(Buf *out) {
    buf_add(out, "#compdef nvtui\ncase $words[2] in\n");
    for (const Command *const *command = subcommands; *command; command++)
        write_zsh_case(*command, out);
    write_zsh_case(&command_compare, out);
    buf_add(out, "esac\n");
}

static void write_fish_options(const Command *command, const char *condition, Buf *out) {
    const Option *option;
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        buf_printf(out, "complete -c nvtui -n '%s' -l %s", condition, option->name);
        if (option->letter)
            buf_printf(out, " -s %c", option->letter);
        if (option->argument)
            buf_add(out, takes_file(option) ? " -r" : " -x");
        if (option->choices)
            buf_printf(out, " -a '%s'", option->choices);
        buf_add(out, " -d ");
        text_shell_quote(out, option->help);
        buf_add(out, "\n");
    }
}

static void write_fish(Buf *out) {
    Buf none = {0};
    buf_add(&none, "not __fish_seen_subcommand_from");
    for (const Command *const *command = subcommands; *command; command++) {
        const char *name = (*command)->name;
        buf_printf(out, "complete -c nvtui -n __fish_use_subcommand -a %s\n", name);
        write_fish_options(*command, label_printf("__fish_seen_subcommand_from %s", name).text,
                           out);
        buf_printf(&none, " %s", name);
    }
    write_fish_options(&command_compare, buf_text(&none), out);
    buf_release(&none);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(Buf *out);
    } shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    Buf text = {0};
    for (size_t i = 0; i < COUNT_OF(shells) && argc == 3; i++)
        if (text_equal(argv[1], shells[i].name))
            shells[i].write(&text);
    Error error = {"usage: completions bash|zsh|fish FILE"};
    bool written = text.length && file_write(argv[2], buf_text(&text), text.length, &error);
    if (!written)
        fprintf(stderr, "%s\n", error.text);
    buf_release(&text);
    return !written;
}
