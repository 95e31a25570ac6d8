// The command line. Each command has tables of options, from which the parser, the usage text and
// the shell completions are all derived.
#pragma once

#include "core/chart/plots.h"
#include "core/conclude/gate.h"
#include "core/config/config.h"
#include "core/report/format.h"
#include "core/run/executable.h"
#include "core/view/script.h"

typedef enum { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

enum { ROUNDS_AUTO = -1 };

// The options of `nvtui against`; zero means "not given". The strings point into argv, or into
// `strings`.
typedef struct {
    const char *revisions[2]; // with --programs, the two executables or folders
    size_t revision_count;
    const char *build, *run, *launcher, *env, *out;
    VEC(const char *) arguments; // for the programs; it owns the list
    ExecutableKind kind;         // of the programs; KIND_OTHER to recognise each
    int rounds, max_rounds;      // `rounds` may be ROUNDS_AUTO
    double budget;               // in seconds; infinite for none
    double timeout;              // in seconds; infinite for none
    Switch keep, verbose;
    bool force, bisect, programs;
    Arena strings;
} AgainstOptions;

#define DEFAULT_PROFILE_FOLDER "profiles"

// The options of `nvtui profile`. It owns the lists; the strings point into argv.
typedef struct {
    VEC(const char *) executables, arguments, ncu_arguments;
    const char *out;
    const char *ncu, *metrics, *launcher; // or NULL
    double timeout;                       // in seconds; 0 or infinite for none
    ExecutableKind kind;
    bool has_kind, force, verbose, keep_aslr, dry_run;
} ProfileOptions;

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef enum { RUN_COMMAND, PRINT_HELP, PRINT_VERSION, PRINT_CONFIG } Request;

typedef struct Command Command;

// Owns the view; the strings point into argv.
typedef struct {
    const Command *command;
    Request request;
    View view;
    const Script *script; // that --compat or the program's name chose; or NULL
    ConfigFile config;    // that --config names; its text is in the view
    const char *paths[MOST_PATHS];
    size_t path_count;
    const char *history;  // or NULL; in the end it is the first of the paths
    const Format *format; // or NULL
    const char *output;   // or NULL
    Plots plots;
    Gate fail_on;
    const char *accept_reason;    // or NULL
    const GateResult *other_gate; // borrowed; counts if it is graver than the paths' own; or NULL
    ColorChoice color;
    int jobs;
    bool mouse, is_brief, lists_metrics, watches;
    bool omits_usage;      // after an error that it would not help with
    bool has_syntax_error; // an unknown option, a missing value, or an invalid choice
    struct {               // on the command line; the first two also in the config file
        bool rule, preset, statuses, sort, display, percent_sign, along_template;
    } given;
    AgainstOptions against;
    ProfileOptions profile;
} Options;

typedef struct {
    const char *heading; // starts a part of the usage text; or NULL
    char letter;         // or 0
    const char *name;
    const char *argument; // NULL for a switch; "FILE" completes as a path
    const char *choices;  // to complete, with spaces between; or NULL
    const char *help;
    bool (*apply)(Options *options, const char *value, Error *error);
} Option;

// Defines an option's `apply` function. Most of them need only some of the parameters.
#define APPLY(name)                                                               \
    static bool name(Options *options, __attribute__((unused)) const char *value, \
                     __attribute__((unused)) Error *error)

// Defines one that only sets a member of the options, to a constant or to `value`.
#define SETS(name, member, to)  \
    APPLY(name) {               \
        options->member = (to); \
        return true;            \
    }

struct Command {
    const char *name; // NULL for the comparison, which has none
    const char *synopsis, *about;
    const char *epilogue;    // ends the usage text; or NULL
    const Option *tables[4]; // ends with NULL; each ends with an option that has no name
    bool (*take_word)(Options *options, const char *word, bool after_dashes, Error *error);
    // Checks what was given, once all of it is known. Not called for --help and its like.
    bool (*validate)(Options *options, Error *error);
    void (*release)(Options *options); // or NULL
};

extern const Option comparison_options[], general_options[];
extern const Command command_compare, command_against, command_profile;
// The commands that have a name. Ends with NULL.
extern const Command *const subcommands[];

// Release the options whether or not it succeeds.
bool options_parse(Options *options, int count, char **words, Error *error);
void options_release(Options *options);
void options_usage(const Command *command, Buf *out);

// For the options that `against` and `profile` share. A limit of 0 seconds is stored as infinite.
bool options_parse_seconds(double *limit, const char *text, Error *error);
// KIND_OTHER for any name but those of the frameworks.
ExecutableKind options_kind_named(const char *name);

// The last steps of options_parse: applying the options that depend on others, and checking the
// paths of a comparison.
bool options_resolve(Options *options, Error *error);
bool options_check_paths(Options *options, Error *error);
// The file that -o names; NULL for standard output.
const char *options_output_file(const Options *options);
// Puts the view's tolerance settings in force, and chooses the rule unless that was given.
void options_choose_rule(Options *options);

// Fills in the options of `against` that were not given, from the file of --config or else the
// .nvtui.toml in the folder `root`, and then the defaults. Afterwards only `out` may be NULL; an
// absent build, launcher or env is "".
bool against_options_complete(Options *all, const char *root, Error *error);
