// The options of `nvtui against`, beside those of a comparison.
#pragma once

#include "core/base/arena.h"
#include "core/base/error.h"

typedef enum { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

// Zero is "not given". The strings point into argv, or into `strings`.
typedef struct {
    const char *revisions[2];
    size_t revision_count;
    const char *build, *run, *launcher, *env, *out;
    int rounds;
    double timeout; // in seconds; infinite for none
    Switch keep, verbose;
    bool force, bisect;
    Arena strings;
} AgainstOptions;

// Fills in what was not given, from the .nvtui.toml in the folder `root`, and then the defaults.
// Afterwards only `out` may be NULL; it is "" that stands for no build, launcher or env.
bool against_options_complete(AgainstOptions *options, const char *root, Error *error);

// Shared by the command line and the file.
bool against_set_rounds(AgainstOptions *options, const char *text, Error *error);
bool against_set_timeout(AgainstOptions *options, const char *text, Error *error);
