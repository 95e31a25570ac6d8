#include "src/options/options.h"

static bool take_word(Options *options, const char *word, bool after_dashes, Error *error) {
    (void)error;
    if (after_dashes)
        vec_push(&options->profile.arguments, word);
    else
        vec_push(&options->profile.executables, word);
    return true;
}

static bool settle(Options *options, Error *error) {
    return options->profile.executables.count || fail(error, "expected an executable");
}

static void release(Options *options) {
    vec_release(&options->profile.executables);
    vec_release(&options->profile.arguments);
}

static const Option table[] = {{0}};

const Command command_profile = {
    .name = "profile",
    .synopsis = "profile [OPTIONS] EXECUTABLE... [-- ARGS]",
    .about = "Runs executables under Nsight Compute.\n",
    .tables = {table, general_options},
    .take_word = take_word,
    .settle = settle,
    .release = release,
};
