// The command line. One table yields the parser, the usage text and the shell completions.
#pragma once

#include "core/chart/plots.h"
#include "core/report/report.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef enum { COMPARE, PRINT_HELP, PRINT_VERSION, PRINT_CONFIG } Request;

// Owns the view; the strings point into argv.
typedef struct {
    Request request;
    View view;
    const char *paths[SIDE_COUNT];
    size_t path_count;
    const Format *format; // or NULL
    const char *output;   // or NULL
    const char *config;   // or NULL
    Plots plots;
    StatusSet fail_on;
    ColorChoice color;
    int jobs;
    bool mouse;
    bool is_garbled; // an option is unknown, lacks its value, or has none of its choices
    struct {
        bool rule, preset, sort, display, percent_sign, along_template;
    } given;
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

// Ends with an option that has no name.
extern const Option option_table[];

// Release the options whether or not it succeeds.
bool options_parse(Options *options, int count, char **words, Error *error);
// The last step of options_parse.
bool options_settle(Options *options, Error *error);
void options_release(Options *options);
void options_usage(Buf *out);
