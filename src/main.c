#include "src/compare.h"
#include "ui/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

_Noreturn void on_out_of_memory(void) {
    terminal_rescue();
    _exit((int)say_error("out of memory"));
}

static ExitStatus print_about(const Options *options) {
    Buf text = {0};
    if (options->wants_help)
        options_usage(&text);
    else
        buf_add(&text, "nvtui " NVTUI_VERSION "\n");
    ExitStatus status = print_text(&text);
    buf_release(&text);
    return status;
}

int main(int argc, char **argv) {
    terminal_set_locale();
    // A write that fails is reported where it is made.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Options options;
    Error error;
    ExitStatus status;
    if (!options_parse(&options, argc, argv, &error)) {
        status = say_error(error.text);
        fputs("Usage: nvtui [OPTIONS] REF CMP; nvtui --help lists the options.\n", stderr);
    } else if (options.wants_help || options.wants_version) {
        status = print_about(&options);
    } else {
        status = compare_main(&options);
    }
    options_release(&options);
    return (int)status;
}
