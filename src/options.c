// Not getopt_long: it accepts abbreviations, and a script that used one would break on the day
// that a new option made it ambiguous.
#include "src/options.h"

#include "core/base/file.h"
#include "core/base/nearest.h"
#include "core/base/text.h"

#include <string.h>

enum { HELP_COLUMN = 34 };

// Sets *value to a value that is joined to the option, as in `--sort=name` or `-fsum`.
static const Option *find_option(const char *word, const char **value, Error *error) {
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    *value = word[length] ? word + length + is_long : NULL;
    Label name = label_printf("%.*s", (int)length, word);
    Nearest nearest = {.word = name.text + 1 + is_long};
    for (const Option *option = option_table; option->name; option++) {
        if (is_long ? text_equal(nearest.word, option->name) : word[1] == option->letter)
            return option;
        nearest_offer(&nearest, option->name);
    }
    if (is_long)
        error_set(error, "unknown option %s; nearest: --%s", name.text, nearest.candidates[0]);
    else
        error_set(error, "unknown option %s", word);
    return NULL;
}

// Advances *at past the option's value, if that is a word of its own.
static const Option *take_option(int count, char **words, int *at, const char **value,
                                 Error *error) {
    const Option *option = find_option(words[*at], value, error);
    if (!option)
        return NULL;
    if (option->argument && !*value && *at + 1 < count)
        *value = words[++*at];
    if (!option->argument == !*value)
        return option;
    if (*value)
        error_set(error, "--%s takes no value", option->name);
    else
        error_set(error, "--%s needs a value: %s", option->name, option->argument);
    return NULL;
}

static bool parse_option(Options *options, int count, char **words, int *at, Error *error) {
    const char *value;
    const Option *option = take_option(count, words, at, &value, error);
    if (option && option->apply(options, value, error))
        return true;
    options->is_garbled |= !option || (option->choices && strchr(option->choices, ' '));
    return option && fail(error, "--%s: %s", option->name, error->text);
}

static bool add_path(Options *options, const char *path, Error *error) {
    if (options->path_count == SIDE_COUNT)
        return fail(error, "expected two paths, REF and CMP, and '%s' is a third", path);
    options->paths[options->path_count++] = path;
    return true;
}

// It stands on both sides. A gate would then always pass, as it must not when a script's variable
// for the other path was empty.
static bool take_lone_path(Options *options, Error *error) {
    const char *path = options->paths[REF];
    if (options->fail_on || options->view.script)
        return fail(error, "%s needs two paths, REF and CMP",
                    options->fail_on ? "--fail-on" : "--compat");
    if (!file_is_rereadable(path))
        return fail(error, "%s is a pipe; save it to a file to open it alone", path);
    options->paths[CMP] = path;
    return true;
}

static bool check_paths_and_devices(Options *options, Error *error) {
    const DeviceList *lists = options->view.criteria.matching.devices;
    if (options->request != COMPARE)
        return true;
    if (!options->path_count)
        return fail(error, "expected two paths, REF and CMP: two results, or two folders of them");
    if (options->path_count == 1 && !take_lone_path(options, error))
        return false;
    if (text_equal(options->paths[REF], "-") && text_equal(options->paths[CMP], "-"))
        return fail(error, "only one side can come from standard input");
    if (lists[REF].count && lists[CMP].count && lists[REF].count != lists[CMP].count)
        return fail(error,
                    "--reference-devices lists %zu and --compare-devices %zu, but they pair "
                    "by position",
                    lists[REF].count, lists[CMP].count);
    return true;
}

bool options_parse(Options *options, int count, char **words, Error *error) {
    *options = (Options){
        .jobs = pool_default_workers(),
        .plots = {.diff_path = DEFAULT_DIFF_PATH, .along_template = DEFAULT_ALONG_TEMPLATE},
    };
    view_init(&options->view);
    options->view.script = count ? script_for_program(path_name(words[0])) : NULL;
    // It reads on after a fault, since a later --compat decides the exit status.
    bool only_paths = false, valid = true;
    for (int at = 1; at < count; at++) {
        Error later, *problem = valid ? error : &later;
        const char *word = words[at];
        if (only_paths || word[0] != '-' || !word[1])
            valid &= add_path(options, word, problem);
        else if (text_equal(word, "--"))
            only_paths = true;
        else
            valid &= parse_option(options, count, words, &at, problem);
    }
    return valid && options_settle(options, error) && check_paths_and_devices(options, error);
}

void options_release(Options *options) {
    view_release(&options->view);
}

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

void options_usage(Buf *out) {
    buf_add(out, "Usage: nvtui [OPTIONS] REF CMP\n       nvtui [OPTIONS] RESULT\n\n"
                 "Compares two results of NVBench, Google Benchmark or pytest-benchmark, or two\n"
                 "folders of them. On a terminal it opens the explorer, where ? lists the keys.\n"
                 "Otherwise it prints a report.\n");
    for (const Option *option = option_table; option->name; option++)
        describe_option(option, out);
    buf_add(out, "\nExit status: 0 done, 1 --fail-on was met, 2 trouble. See nvtui(1).\n");
}
