// Parses the command line and writes the text of --help, both from the option tables. It does not
// use getopt_long, which accepts abbreviations: a script that used one would break when a new
// option made it ambiguous.
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "src/options/options.h"

const Command *const subcommands[] = {&command_against, &command_profile, NULL};

// Sets *value if the word includes the option's value, as `--sort=name` and `-fsum` do.
static const Option *find_option(const Command *command, const char *word, const char **value,
                                 Error *error) {
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    *value = word[length] ? word + length + is_long : NULL;
    Label name = label_printf("%.*s", (int)length, word);
    Suggestions nearest = {.word = name.text + 1 + is_long};
    for (const Option *const *table = command->tables; *table; table++)
        for (const Option *option = *table; option->name; option++) {
            if (is_long ? text_equal(nearest.word, option->name) : word[1] == option->letter)
                return option;
            suggestions_offer(&nearest, option->name);
        }
    if (is_long)
        error_set(error, "unknown option %s; nearest: --%s", name.text, nearest.candidates[0]);
    else
        error_set(error, "unknown option %s", word);
    return NULL;
}

// Advances *at past the option's value, if that is a word of its own.
static bool parse_option(Options *options, int count, char **words, int *at, Error *error) {
    const char *value;
    const Option *option = find_option(options->command, words[*at], &value, error);
    if (option && option->argument && !value && *at + 1 < count)
        value = words[++*at];
    if (!option || !option->argument != !value) {
        options->has_syntax_error = true;
        if (option && value)
            return fail(error, "--%s takes no value", option->name);
        return option && fail(error, "--%s needs a value: %s", option->name, option->argument);
    }
    if (option->apply(options, value, error))
        return true;
    options->has_syntax_error |= option->choices && strchr(option->choices, ' ');
    return fail(error, "--%s: %s", option->name, error->text);
}

// Handles a word that is not an option. The first such word may name a subcommand.
static bool take_word(Options *options, const char *word, bool after_dashes, Error *error) {
    bool may_name =
        !options->command->name && !options->path_count && !after_dashes && !options->script;
    for (size_t i = 0; may_name && subcommands[i]; i++) {
        if (text_equal(word, subcommands[i]->name)) {
            options->command = subcommands[i];
            return true;
        }
    }
    return options->command->take_word(options, word, after_dashes, error);
}

bool options_parse(Options *options, int count, char **words, Error *error) {
    *options = (Options){
        .command = &command_compare,
        .jobs = pool_default_workers(),
        .plots = {.diff_path = DEFAULT_DIFF_PATH,
                  .along_template = DEFAULT_ALONG_TEMPLATE,
                  .roofs = DEFAULT_ROOFS},
        .profile.out = DEFAULT_PROFILE_FOLDER,
    };
    view_init(&options->view);
    options->script = count ? script_for_program(path_name(words[0])) : NULL;
    // Parsing continues after an error, because a later --compat decides the exit status.
    bool after_dashes = false, valid = true;
    for (int at = 1; at < count; at++) {
        Error later, *problem = valid ? error : &later;
        const char *word = words[at];
        if (after_dashes || word[0] != '-' || !word[1])
            valid &= take_word(options, word, after_dashes, problem);
        else if (text_equal(word, "--"))
            after_dashes = true;
        else
            valid &= parse_option(options, count, words, &at, problem);
    }
    return valid && options_resolve(options, error);
}

void options_release(Options *options) {
    if (options->command->release)
        options->command->release(options);
    view_release(&options->view);
}

bool options_parse_seconds(double *limit, const char *text, Error *error) {
    double seconds;
    if (!parse_real(text, &seconds) || !(seconds >= 0))
        return fail(error, "expected a number of seconds, not '%s'", text);
    *limit = seconds > 0 ? seconds : INFINITY;
    return true;
}

ExecutableKind options_kind_named(const char *name) {
    if (text_is_keyword(name, "nvbench"))
        return KIND_NVBENCH;
    return text_is_keyword(name, "gbench") ? KIND_GOOGLE_BENCHMARK : KIND_OTHER;
}

enum { HELP_COLUMN = 32, HELP_WIDTH = 80 };

// The words in parentheses, on as many lines as they need.
static void describe_choices(const char *choices, Buf *out) {
    const int room = HELP_WIDTH - HELP_COLUMN - (int)strlen("()");
    for (const char *rest = choices; *rest; rest += *rest == ' ') {
        int length = min_int((int)strlen(rest), room);
        while (rest[length] && rest[length] != ' ')
            length--;
        buf_printf(out, "%*s%c%.*s%s\n", HELP_COLUMN, "", rest == choices ? '(' : ' ', length, rest,
                   rest[length] ? "" : ")");
        rest += length;
    }
}

static void describe_option(const Option *option, Buf *out) {
    if (option->heading)
        buf_printf(out, "\n%s:\n", option->heading);
    Label letter = option->letter ? label_printf("-%c,", option->letter) : (Label){""};
    Label name = label_printf("  %-3s --%s %s", letter.text, option->name,
                              option->argument ? option->argument : "");
    buf_printf(out, "%-*s%s\n", HELP_COLUMN, name.text, option->help);
    if (option->choices && strchr(option->choices, ' '))
        describe_choices(option->choices, out);
}

void options_usage(const Command *command, Buf *out) {
    buf_printf(out, "Usage: nvtui %s\n\n%s", command->synopsis, command->about);
    for (const Option *const *table = command->tables; *table; table++) {
        if (command->name && *table == comparison_options)
            buf_add(out, "\nThe options of a comparison apply too; nvtui --help lists them.\n");
        else
            for (const Option *option = *table; option->name; option++)
                describe_option(option, out);
    }
    for (size_t i = 0; !command->name && subcommands[i]; i++)
        buf_printf(out, "%s  nvtui %s\n", i ? "" : "\nCommands, each with its own --help:\n",
                   subcommands[i]->synopsis);
    if (command->epilogue)
        buf_printf(out, "\n%s", command->epilogue);
    buf_printf(out, "\nSee nvtui%s%s(1).\n", command->name ? "-" : "",
               command->name ? command->name : "");
}
