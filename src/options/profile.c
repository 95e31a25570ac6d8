// The options of `nvtui profile`.
#include "core/base/text.h"
#include "src/options/options.h"

static bool set_text(const char **setting, const char *value, Error *error) {
    *setting = value;
    return value[strspn(value, " \t\n")] || fail(error, "the value is empty");
}

APPLY(set_out) {
    return set_text(&options->profile.out, value, error);
}

APPLY(set_ncu) {
    return set_text(&options->profile.ncu, value, error);
}

APPLY(set_metrics) {
    return set_text(&options->profile.metrics, value, error);
}

// An empty launcher means none, so that a script can pass a variable that may be unset.
APPLY(set_launcher) {
    options->profile.launcher = value[strspn(value, " \t\n")] ? value : NULL;
    return true;
}

APPLY(set_timeout) {
    return options_parse_seconds(&options->profile.timeout, value, error);
}

APPLY(set_kind) {
    ProfileOptions *profile = &options->profile;
    profile->has_kind = !text_is_keyword(value, "auto");
    profile->kind = options_kind_named(value);
    return !profile->has_kind || profile->kind || text_is_keyword(value, "other") ||
           fail(error, "unknown kind '%s'; use auto, gbench, nvbench or other", value);
}

APPLY(add_ncu_argument) {
    vec_push(&options->profile.ncu_arguments, value);
    return !(text_equal(value, "-o") || text_equal(value, "--export") ||
             text_starts_with(value, "--export=")) ||
           fail(error, "%s would move the report; --out chooses its folder", value);
}

SETS(set_force, profile.force, true)
SETS(set_verbose, profile.verbose, true)
SETS(set_keep_aslr, profile.keep_aslr, true)
SETS(set_dry_run, profile.dry_run, true)

static const Option table[] = {
    {"The batch", 0, "out", "DIR", NULL, "reports folder (default: " DEFAULT_PROFILE_FOLDER ")",
     set_out},
    {NULL, 0, "force", NULL, NULL, "profile again even if a report exists", set_force},
    {NULL, 0, "timeout", "SECONDS", NULL, "stop a run that takes longer, and go on", set_timeout},
    {NULL, 0, "verbose", NULL, NULL, "show the output, besides logging it", set_verbose},
    {NULL, 0, "dry-run", NULL, NULL, "print the commands, and run nothing", set_dry_run},

    {"Each run", 0, "ncu", "PATH", NULL, "the profiler (default: search for it)", set_ncu},
    {NULL, 0, "metrics", "LIST", NULL, "counters to collect, in place of the defaults",
     set_metrics},
    {NULL, 0, "ncu-arg", "ARG", NULL, "pass an argument to ncu (repeatable)", add_ncu_argument},
    {NULL, 0, "kind", "KIND", "auto gbench nvbench other", "the executables' framework", set_kind},
    {NULL, 0, "launcher", "CMD", NULL, "prefix each run, as with 'srun --gpus=1'", set_launcher},
    {NULL, 0, "keep-aslr", NULL, NULL, "leave address randomisation on", set_keep_aslr},
    {0},
};

static bool take_word(Options *options, const char *word, bool after_dashes, Error *error) {
    (void)error;
    if (after_dashes)
        vec_push(&options->profile.arguments, word);
    else
        vec_push(&options->profile.executables, word);
    return true;
}

static bool validate(Options *options, Error *error) {
    const ProfileOptions *profile = &options->profile;
    return profile->executables.count ||
           fail(error, "expected an executable%s", profile->arguments.count ? " before --" : "");
}

static void release(Options *options) {
    vec_release(&options->profile.executables);
    vec_release(&options->profile.arguments);
    vec_release(&options->profile.ncu_arguments);
}

const Command command_profile = {
    .name = "profile",
    .synopsis = "profile [OPTIONS] EXECUTABLE... [-- ARGS]",
    .about = "Runs each executable under Nsight Compute, with ARGS, and keeps its report and\n"
             "a CSV export in a folder. Give nvtui two such folders to compare their kernels.\n",
    .tables = {table, general_options},
    .take_word = take_word,
    .validate = validate,
    .release = release,
};
