#include "src/options/options.h"

static bool take_revision(Options *options, const char *word, bool after_dashes, Error *error) {
    (void)after_dashes;
    AgainstOptions *against = &options->against;
    if (against->revision_count == SIDE_COUNT)
        return fail(error, "expected BASE and NEW, and '%s' is a third revision", word);
    against->revisions[against->revision_count++] = word;
    return true;
}

static bool settle(Options *options, Error *error) {
    return options->against.revision_count || fail(error, "expected a revision, BASE");
}

static const Option table[] = {{0}};

const Command command_against = {
    .name = "against",
    .synopsis = "against BASE [NEW] --run CMD [OPTIONS]",
    .about = "Benchmarks two git revisions, and compares them.\n",
    .tables = {table, comparison_options, general_options},
    .take_word = take_revision,
    .settle = settle,
};
