// The command line. Each command's tables yield the parser, the usage text and the shell
// completions.
#pragma once

#include "core/chart/plots.h"
#include "core/report/report.h"
#include "src/options/against.h"
#include "src/options/gate.h"
#include "src/options/profile.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef enum { RUN_COMMAND, PRINT_HELP, PRINT_VERSION, PRINT_CONFIG } Request;

typedef struct Command Command;

// Owns the view; the strings point into argv.
typedef struct {
    const Command *command;
    Request request;
    View view;
    const char *paths[SIDE_COUNT];
    size_t path_count;
    const Format *format; // or NULL
    const char *output;   // or NULL
    const char *config;   // or NULL
    Plots plots;
    Gate fail_on;
    ColorChoice color;
    int jobs;
    bool mouse, lists_metrics, watches;
    bool is_garbled; // an option is unknown, lacks its value, or has none of its choices
    struct {
        bool rule, preset, sort, display, percent_sign, along_template;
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

// Defines an option's `apply`; most use only a part of the signature.
#define APPLY(name)                                                               \
    static bool name(Options *options, __attribute__((unused)) const char *value, \
                     __attribute__((unused)) Error *error)

struct Command {
    const char *name; // NULL for the comparison, which has none
    const char *synopsis, *about;
    const Option *tables[4]; // ends with NULL; each ends with an option that has no name
    bool (*take_word)(Options *options, const char *word, bool after_dashes, Error *error);
    // Checks what was given, once all of it is known. Not called for --help and its like.
    bool (*settle)(Options *options, Error *error);
    void (*release)(Options *options); // or NULL
};

extern const Option comparison_options[], general_options[];
extern const Command command_compare, command_against, command_profile;
// Those that have a name. Ends with NULL.
extern const Command *const subcommands[];

// Release the options whether or not it succeeds.
bool options_parse(Options *options, int count, char **words, Error *error);
void options_release(Options *options);
void options_usage(const Command *command, Buf *out);

// Steps of options_parse: what the options of a comparison do to each other, and its paths.
bool options_settle(Options *options, Error *error);
bool options_check_paths(Options *options, Error *error);
