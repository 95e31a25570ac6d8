#include "src/options/options.h"

enum { MOST_ROUNDS = 1000 };

bool against_set_rounds(AgainstOptions *options, const char *text, Error *error) {
    int64_t rounds;
    if (!parse_integer(text, &rounds) || rounds < 1 || rounds > MOST_ROUNDS)
        return fail(error, "expected a number from 1 to %d, not '%s'", MOST_ROUNDS, text);
    options->rounds = (int)rounds;
    return true;
}

bool against_set_timeout(AgainstOptions *options, const char *text, Error *error) {
    double seconds;
    if (!parse_real(text, &seconds) || !(seconds >= 0))
        return fail(error, "expected a number of seconds, not '%s'", text);
    options->timeout = seconds > 0 ? seconds : INFINITY;
    return true;
}

APPLY(set_build) {
    options->against.build = value;
    return true;
}

APPLY(set_run) {
    options->against.run = value;
    return true;
}

APPLY(set_launcher) {
    options->against.launcher = value;
    return true;
}

APPLY(set_env) {
    options->against.env = value;
    return true;
}

APPLY(set_timeout) {
    return against_set_timeout(&options->against, value, error);
}

APPLY(set_rounds) {
    return against_set_rounds(&options->against, value, error);
}

APPLY(set_bisect) {
    return options->against.bisect = true;
}

APPLY(set_out) {
    options->against.out = value;
    return *value || fail(error, "the folder's name is empty");
}

APPLY(set_force) {
    return options->against.force = true;
}

APPLY(set_keep) {
    options->against.keep = SWITCH_ON;
    return true;
}

APPLY(set_no_keep) {
    options->against.keep = SWITCH_OFF;
    return true;
}

APPLY(set_verbose) {
    options->against.verbose = SWITCH_ON;
    return true;
}

APPLY(set_no_verbose) {
    options->against.verbose = SWITCH_OFF;
    return true;
}

static const Option table[] = {
    {"Commands", 0, "build", "CMD", NULL, "run once for each side, by sh -c", set_build},
    {NULL, 0, "run", "CMD", NULL, "run each round; writes results in $NVTUI_OUT", set_run},
    {NULL, 0, "launcher", "CMD", NULL, "prefix each run, as with 'taskset -c 2'", set_launcher},
    {NULL, 0, "env", "NAME", NULL, "passed to the commands as $NVTUI_ENV", set_env},
    {NULL, 0, "timeout", "SECONDS", NULL, "end a build or a run that takes longer", set_timeout},

    {"Measuring", 0, "rounds", "N", NULL, "runs of each side (default: 4)", set_rounds},
    {NULL, 0, "bisect", NULL, NULL, "find the commit that brought the regression", set_bisect},
    {NULL, 0, "out", "DIR", NULL, "for results (default: .git/nvtui-against)", set_out},
    {NULL, 0, "force", NULL, NULL, "do not reuse finished rounds", set_force},
    {NULL, 0, "keep", NULL, NULL, "keep the worktrees, for incremental builds", set_keep},
    {NULL, 0, "no-keep", NULL, NULL, "remove them, whatever .nvtui.toml says", set_no_keep},
    {NULL, 0, "verbose", NULL, NULL, "show the commands' output", set_verbose},
    {NULL, 0, "no-verbose", NULL, NULL, "only log it, whatever .nvtui.toml says", set_no_verbose},
    {0},
};

static bool take_revision(Options *options, const char *word, bool after_dashes, Error *error) {
    (void)after_dashes;
    AgainstOptions *against = &options->against;
    if (against->revision_count == COUNT_OF(against->revisions))
        return fail(error, "expected BASE and NEW, and '%s' is a third revision", word);
    against->revisions[against->revision_count++] = word;
    return true;
}

static bool settle(Options *options, Error *error) {
    if (options->view.script)
        return fail(error, "--compat cannot judge rounds, since the scripts read one run a side");
    if (options->watches)
        return fail(
            error, "--watch has nothing to wait for, since the job ends before the explorer opens");
    return options->against.revision_count || fail(error, "expected a revision, BASE");
}

static void release(Options *options) {
    arena_release(&options->against.strings);
}

const Command command_against = {
    .name = "against",
    .synopsis = "against BASE [NEW] [--build CMD] --run CMD [OPTIONS]",
    .about = "Benchmarks two git revisions in turn, each in a worktree of its own, and compares\n"
             "them. Without NEW it is the working tree as it stands; A...B starts from the merge\n"
             "base. Defaults are read from [against] in the repository's .nvtui.toml.\n",
    .tables = {table, comparison_options, general_options},
    .take_word = take_revision,
    .settle = settle,
    .release = release,
};
