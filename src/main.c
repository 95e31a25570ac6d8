// Parses the command line, and runs the command that it names.
#include "core/report/listings.h"
#include "src/commands.h"
#include "ui/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

_Noreturn void on_out_of_memory(void) {
    terminal_restore();
    say("out of memory");
    _exit(EXIT_TROUBLE);
}

// The paths on the command line are not read, but they are not overwritten either.
static bool write_config_file(const Options *options, const char *path, const Buf *text) {
    Error error;
    bool done = true;
    for (size_t i = 0; done && i < options->path_count; i++)
        done = !same_file_at(path, options->paths[i]) ||
               fail(&error, "will not write %s: it is one of the inputs", path);
    return (done && file_write_with_folders(path, buf_text(text), text->length, &error)) ||
           complain(error.text);
}

// For --help, --version and --dump-config. `path` is NULL for standard output.
static bool print_request(const Options *options, const char *path) {
    Buf text = {0};
    if (options->request == PRINT_HELP)
        options_usage(options->command, &text);
    else if (options->request == PRINT_VERSION)
        buf_add(&text, "nvtui " NVTUI_VERSION "\n");
    else // a script's config has only the keys that NVBench knows
        dump_config_as(options->format, &options->view.criteria, options->script != NULL, &text);
    bool done = path ? write_config_file(options, path, &text) : print_text(&text);
    buf_release(&text);
    return done;
}

static int run(Options *options) {
    bool is_about = options->request == PRINT_HELP || options->request == PRINT_VERSION;
    const char *output = is_about ? NULL : options_output_file(options);
    Error error;
    // Checked first, since a job may measure for hours before it writes.
    if (output && !config_check_output(options->view.criteria.config_file, output, &error)) {
        say(error.text);
        return trouble_status(options);
    }
    if (options->request != RUN_COMMAND)
        return print_request(options, output) ? EXIT_DONE : trouble_status(options);
    if (options->command == &command_against)
        return against_main(options);
    return options->command == &command_profile ? profile_main(options) : compare_main(options);
}

static void point_to_help(const Command *command) {
    if (command->name)
        fprintf(stderr, "Usage: nvtui %s; nvtui %s --help lists the options.\n", command->synopsis,
                command->name);
    else
        fputs("Usage: nvtui [OPTIONS] REF CMP; nvtui --help lists the options.\n", stderr);
}

int main(int argc, char **argv) {
    terminal_set_locale();
    terminal_find_description();
    // Let a failed write return an error, which its caller reports, and not end the process.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Options options;
    Error error;
    int status;
    if (options_parse(&options, argc, argv, &error)) {
        status = run(&options);
    } else {
        say(error.text);
        if (!options.omits_usage)
            point_to_help(options.command);
        status = trouble_status(&options);
    }
    options_release(&options);
    return status;
}
