#include "core/compare/config.h"
#include "src/compare.h"
#include "ui/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

_Noreturn void on_out_of_memory(void) {
    terminal_rescue();
    say("out of memory");
    _exit(EXIT_TROUBLE);
}

static int print_about(const Options *options) {
    Buf text = {0};
    if (options->request == PRINT_HELP)
        options_usage(&text);
    else if (options->request == PRINT_VERSION)
        buf_add(&text, "nvtui " NVTUI_VERSION "\n");
    else
        config_write(&options->view.criteria.thresholds, options->view.script, &text);
    bool done = print_text(&text);
    buf_release(&text);
    return done ? EXIT_DONE : trouble_status(options);
}

int main(int argc, char **argv) {
    terminal_set_locale();
    // A write that fails is reported where it is made.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Options options;
    Error error;
    int status;
    if (options_parse(&options, argc, argv, &error)) {
        status = options.request == COMPARE ? compare_main(&options) : print_about(&options);
    } else {
        say(error.text);
        fputs("Usage: nvtui [OPTIONS] REF CMP; nvtui --help lists the options.\n", stderr);
        status = trouble_status(&options);
    }
    options_release(&options);
    return status;
}
