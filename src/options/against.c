// The options of `nvtui against`, from the command line and from the [against] table of the
// repository's .nvtui.toml.
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "src/options/options.h"

enum { MOST_ROUNDS = 1000 };

APPLY(set_rounds) {
    int64_t rounds = ROUNDS_AUTO;
    if (!text_is_keyword(value, "auto") &&
        (!parse_integer(value, &rounds) || rounds < 1 || rounds > MOST_ROUNDS))
        return fail(error, "expected a number from 1 to %d, or auto, not '%s'", MOST_ROUNDS, value);
    options->against.rounds = (int)rounds;
    return true;
}

APPLY(set_max_rounds) {
    int64_t rounds;
    if (!parse_integer(value, &rounds) || rounds < 2 || rounds > MOST_ROUNDS)
        return fail(error, "expected a number from 2 to %d, not '%s'", MOST_ROUNDS, value);
    options->against.max_rounds = (int)rounds;
    return true;
}

SETS(set_build, against.build, value)
SETS(set_run, against.run, value)
SETS(set_launcher, against.launcher, value)
SETS(set_env, against.env, value)

APPLY(set_timeout) {
    return options_parse_seconds(&options->against.timeout, value, error);
}

APPLY(set_budget) {
    return options_parse_seconds(&options->against.budget, value, error);
}

APPLY(set_kind) {
    options->against.kind = options_kind_named(value);
    return options->against.kind || text_is_keyword(value, "auto") ||
           fail(error, "unknown kind '%s'; use auto, gbench or nvbench", value);
}

SETS(set_programs, against.programs, true)
SETS(set_bisect, against.bisect, true)

APPLY(set_out) {
    options->against.out = value;
    return *value || fail(error, "the folder's name is empty");
}

SETS(set_force, against.force, true)
SETS(set_keep, against.keep, SWITCH_ON)
SETS(set_no_keep, against.keep, SWITCH_OFF)
SETS(set_verbose, against.verbose, SWITCH_ON)
SETS(set_no_verbose, against.verbose, SWITCH_OFF)

static const Option table[] = {
    {"Commands", 0, "build", "CMD", NULL, "build each side with this shell command", set_build},
    {NULL, 0, "run", "CMD", NULL, "run the benchmarks, writing to $NVTUI_OUT", set_run},
    {NULL, 0, "launcher", "CMD", NULL, "prefix each run, as with 'taskset -c 2'", set_launcher},
    {NULL, 0, "env", "NAME", NULL, "passed to the commands as $NVTUI_ENV", set_env},
    {NULL, 0, "timeout", "SECONDS", NULL, "stop a build or a run that takes longer", set_timeout},

    {"Programs", 0, "programs", NULL, NULL, "compare executables, or folders of them",
     set_programs},
    {NULL, 0, "kind", "KIND", "auto gbench nvbench", "the executables' framework", set_kind},

    {"Measuring", 0, "rounds", "N", NULL, "runs of each side (default: 4), or auto", set_rounds},
    {NULL, 0, "max-rounds", "N", NULL, "the limit on auto's rounds (default: 20)", set_max_rounds},
    {NULL, 0, "budget", "SECONDS", NULL, "the time after which auto starts no round", set_budget},
    {NULL, 0, "bisect", NULL, NULL, "find the commit that caused the regression", set_bisect},
    {NULL, 0, "out", "DIR", NULL, "results folder (default: .git/nvtui-against)", set_out},
    {NULL, 0, "force", NULL, NULL, "do not reuse finished rounds", set_force},
    {NULL, 0, "keep", NULL, NULL, "keep the worktrees, for incremental builds", set_keep},
    {NULL, 0, "no-keep", NULL, NULL, "remove the worktrees; overrides .nvtui.toml", set_no_keep},
    {NULL, 0, "verbose", NULL, NULL, "show the commands' output", set_verbose},
    {NULL, 0, "no-verbose", NULL, NULL, "only log the output; overrides .nvtui.toml",
     set_no_verbose},
    {0},
};

static bool take_revision(Options *options, const char *word, bool after_dashes, Error *error) {
    AgainstOptions *against = &options->against;
    if (against->programs && after_dashes) {
        vec_push(&against->arguments, word);
        return true;
    }
    if (against->programs && against->revision_count == COUNT_OF(against->revisions))
        return fail(
            error, "expected OLD and NEW, and '%s' is a third; the programs' arguments go after --",
            word);
    if (against->revision_count == COUNT_OF(against->revisions))
        return fail(error, "expected BASE and NEW, and '%s' is a third revision", word);
    against->revisions[against->revision_count++] = word;
    return true;
}

static bool validate_programs(const AgainstOptions *against, Error *error) {
    if (!against->programs)
        return !against->kind || fail(error, "--kind is for --programs");
    if (against->build || against->run || against->bisect || against->keep)
        return fail(
            error,
            "--programs has no revisions, so it takes no --build, --run, --bisect or --keep");
    return against->revision_count == 2 ||
           fail(error, "--programs expects OLD and NEW: two executables, or two folders of them");
}

// A limit on the rounds of auto asks for auto.
static bool validate_rounds(AgainstOptions *against, Error *error) {
    bool has_limit = against->max_rounds || against->budget > 0;
    if (has_limit && against->rounds > 0)
        return fail(error, "--budget and --max-rounds are for --rounds auto");
    against->rounds = has_limit ? ROUNDS_AUTO : against->rounds;
    return !against->bisect || against->rounds != ROUNDS_AUTO ||
           fail(error, "--bisect adds rounds by its own rule, so it takes a number of --rounds");
}

static bool validate(Options *options, Error *error) {
    if (options->script)
        return fail(error, "--compat cannot judge rounds, since the scripts read one run a side");
    if (options->watches)
        return fail(
            error, "--watch has nothing to wait for, since the job ends before the explorer opens");
    if (options->against.bisect && options->fail_on.kinds & PROBLEM_BIT(UNDECIDED))
        return fail(error, "--bisect follows a regression, and --fail-on undecided names none");
    if (!validate_programs(&options->against, error) || !validate_rounds(&options->against, error))
        return false;
    return options->against.revision_count || fail(error, "expected a revision, BASE");
}

static void release(Options *options) {
    arena_release(&options->against.strings);
    vec_release(&options->against.arguments);
}

const Command command_against = {
    .name = "against",
    .synopsis = "against BASE [NEW] [--build CMD] --run CMD [OPTIONS]",
    .about = "Benchmarks two git revisions in turn, each in a worktree of its own, and\n"
             "compares them. Without NEW it is the working tree as it stands; A...B starts\n"
             "from the merge base. Defaults come from [against] in the project's .nvtui.toml.\n"
             "\n"
             "       nvtui against --programs OLD NEW [OPTIONS] [-- ARGS]\n"
             "\n"
             "Compares two builds of NVBench or Google Benchmark programs, with no git. It\n"
             "reruns the undecided rows until they are decided, as --rounds auto does.\n",
    .tables = {table, comparison_options, general_options},
    .take_word = take_revision,
    .validate = validate,
    .release = release,
};

#define TABLE "against"

enum { DEFAULT_ROUNDS = 4, DEFAULT_MAX_ROUNDS = 20 };

// A key of the [against] table. Exactly one of `text`, `flag` and `set_number` is set.
typedef struct {
    const char *name;
    const char **text;
    Switch *flag;
    bool (*set_number)(Options *options, const char *text, Error *error);
} ProjectKey;

static bool assign_key(Options *file, const ProjectKey *key, const TomlEntry *entry, Error *error) {
    if (key->text) {
        *key->text = arena_string(&file->against.strings, entry->string);
        return entry->kind == TOML_STRING || fail(error, "%s must be a string", entry->key);
    }
    if (key->flag) {
        *key->flag = entry->number > 0 ? SWITCH_ON : SWITCH_OFF;
        return entry->kind == TOML_BOOLEAN || fail(error, "%s must be true or false", entry->key);
    }
    bool is_auto = entry->kind == TOML_STRING && text_is_keyword(entry->string, "auto");
    if (key->set_number && (toml_is_number(entry) || is_auto))
        return key->set_number(file, entry->string, error) ||
               fail(error, "%s: %s", entry->key, error->text);
    return fail(error, "%s must be a number", entry->key);
}

static bool read_entry(void *context, const TomlEntry *entry, Error *error) {
    Options *file = context;
    AgainstOptions *values = &file->against;
    const ProjectKey keys[] = {
        {TABLE ".build", .text = &values->build},
        {TABLE ".run", .text = &values->run},
        {TABLE ".launcher", .text = &values->launcher},
        {TABLE ".env", .text = &values->env},
        {TABLE ".out", .text = &values->out},
        {TABLE ".keep", .flag = &values->keep},
        {TABLE ".verbose", .flag = &values->verbose},
        {TABLE ".rounds", .set_number = set_rounds},
        {TABLE ".max_rounds", .set_number = set_max_rounds},
        {TABLE ".budget", .set_number = set_budget},
        {TABLE ".timeout", .set_number = set_timeout},
    };
    Suggestions nearest = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(entry->key, keys[i].name))
            return assign_key(file, &keys[i], entry, error);
        suggestions_offer(&nearest, keys[i].name);
    }
    return fail(error, "unknown key %s; nearest: %s", entry->key, nearest.candidates[0]);
}

// Prefers the command line's value. Drops the newline that ends a multi-line TOML string, so that a
// command compares equal wherever it was given.
static char *choose_text(Arena *strings, const char *given, const char *from_file) {
    const char *chosen = given ? given : from_file;
    char *text = arena_string(strings, chosen ? chosen : "");
    for (size_t length = strlen(text); length && strchr("\r\n", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

// The run command is appended to the launcher. After a trailing newline the shell would take it for
// a separate command, and it would be measured without the launcher.
static char *without_blank_last_lines(char *text) {
    for (char *at = text + strlen(text); at > text && strchr(" \t\r\n", at[-1]); at--)
        if (strchr("\r\n", at[-1]))
            at[-1] = '\0';
    return text;
}

static void merge_settings(AgainstOptions *options, const AgainstOptions *file, const char *root) {
    Arena *strings = &options->strings;
    options->build = choose_text(strings, options->build, file->build);
    options->run = choose_text(strings, options->run, file->run);
    options->launcher =
        without_blank_last_lines(choose_text(strings, options->launcher, file->launcher));
    options->env = choose_text(strings, options->env, file->env);
    options->rounds = options->rounds ? options->rounds : file->rounds;
    if (options->rounds == ROUNDS_AUTO && options->bisect)
        options->rounds = DEFAULT_ROUNDS;
    options->max_rounds = options->max_rounds ? options->max_rounds : file->max_rounds;
    options->budget = options->budget > 0 ? options->budget : file->budget;
    options->timeout = options->timeout > 0 ? options->timeout : file->timeout;
    options->keep = options->keep ? options->keep : file->keep;
    options->verbose = options->verbose ? options->verbose : file->verbose;
    if (!options->out && file->out && *file->out) // relative, since reports show it
        options->out = *file->out == '/'
                           ? arena_string(strings, file->out)
                           : arena_take(strings, path_relative(path_in(root, file->out).text));
}

// New entries go to the root's file, unless the current folder has one of its own.
static void take_acceptances(View *view, Acceptances *of_root, const char *path) {
    acceptances_take(&view->acceptances, of_root, of_root->list.count);
    if (!disk_has(PROJECT_FILE))
        view->acceptances.path = arena_take(&view->texts, path_relative(path));
}

bool against_options_complete(Options *all, const char *root, Error *error) {
    AgainstOptions *options = &all->against;
    Options file = {.against = {.rounds = options->programs ? ROUNDS_AUTO : DEFAULT_ROUNDS,
                                .max_rounds = DEFAULT_MAX_ROUNDS,
                                .budget = INFINITY,
                                .timeout = INFINITY}};
    char *path = path_join(root, PROJECT_FILE);
    ConfigFile source = all->config;
    if (!all->view.criteria.config_file)
        source = (ConfigFile){path, .is_project = true};
    source.visit_against = read_entry;
    source.context = &file;
    Config config = {0};
    bool valid = !source.is_project || !disk_has(path) ||
                 config_file_load(&source, &options->strings, error);
    valid = valid && (!source.text || config_parse(&source, &config, error));
    tolerance_settings_inherit(&all->view.tolerance_settings, &config.tolerances);
    if (source.is_project && !same_file_at(path, PROJECT_FILE))
        take_acceptances(&all->view, &config.acceptances, path);
    config_release(&config);
    options_choose_rule(all);
    if (valid)
        merge_settings(options, &file.against, root);
    release(&file);
    valid = valid &&
            (*options->run || options->programs ||
             fail(error, "nothing to run: give --run, or run in [against] of %s", source.path));
    free(path);
    return valid;
}
