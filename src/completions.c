// A build tool: writes a shell's completions from the option table. Usage: SHELL FILE
#include "core/base/file.h"
#include "core/base/text.h"
#include "src/options.h"

#include <stdio.h>
#include <string.h>

_Noreturn void on_out_of_memory(void) {
    abort();
}

static bool takes_file(const Option *option) {
    return text_equal(option->argument, "FILE");
}

static void write_bash(Buf *out) {
    buf_add(out,
            "# shellcheck shell=bash\n"
            "_nvtui() {\n"
            "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words\n"
            "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
            "    [[ $word == = ]] && word=\n"
            "    case $option in\n");
    for (const Option *option = option_table; option->name; option++) {
        if (!option->argument || takes_file(option))
            continue;
        buf_printf(out, "    %s--%s) words='%s' ;;\n",
                   option->letter ? label_printf("-%c | ", option->letter).text : "", option->name,
                   option->choices ? option->choices : "");
    }
    buf_add(out, "    *) [[ $word == -* ]] && words='");
    for (const Option *option = option_table; option->name; option++)
        buf_printf(out, " --%s", option->name);
    buf_add(out, "' ;;\n"
                 "    esac\n"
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

static void write_zsh(Buf *out) {
    buf_add(out, "#compdef nvtui\n_arguments \\\n");
    for (const Option *option = option_table; option->name; option++) {
        if (option->letter)
            write_zsh_spec(option, label_printf("-%c", option->letter).text, out);
        write_zsh_spec(option,
                       label_printf("--%s%s", option->name, option->argument ? "=" : "").text, out);
    }
    buf_add(out, "    '*:result:_files'\n");
}

static void write_fish(Buf *out) {
    for (const Option *option = option_table; option->name; option++) {
        buf_printf(out, "complete -c nvtui -l %s", option->name);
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
