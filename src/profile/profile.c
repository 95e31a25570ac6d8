#include "src/profile/profile.h"

#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"
#include "src/interrupt.h"
#include "src/profile/command.h"
#include "src/profile/step.h"
#include "src/profile/summary.h"
#include "src/status.h"

static bool went_well(const Targets *targets) {
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].outcome == OUTCOME_FAILED ||
            targets->items[i].outcome == OUTCOME_TIMED_OUT)
            return false;
    return true;
}

static bool print_commands(const ProfileOptions *options, const char *ncu, const Targets *targets) {
    Buf text = {0};
    for (size_t i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        if (!target->path) {
            say(target->detail.text);
            continue;
        }
        if (target_has_report(target) && !options->force)
            buf_add(&text, "# reused without --force: ");
        command_describe(options, ncu, target, &text);
        buf_add_char(&text, '\n');
    }
    bool printed = print_text(&text);
    buf_release(&text);
    return printed;
}

static bool run_batch(const ProfileOptions *options, const char *ncu, Targets *targets) {
    Error error;
    if (!disk_make_folder(options->out, &error) || !interrupt_defer(&error))
        return complain(error.text);
    Batch batch = {options, .ncu = ncu};
    for (size_t i = 0; i < targets->count && !interrupt_has_come(); i++) {
        char *label =
            text_printf_clean("[%zu/%zu] %s", i + 1, targets->count, targets->items[i].name);
        batch_step(&batch, &targets->items[i], label);
        free(label);
    }
    Buf text = {0};
    summary_write(targets, options->out, &text);
    bool printed = print_text(&text);
    buf_release(&text);
    interrupt_resume();
    return printed;
}

// The commands can be printed on a machine that could not run them.
int profile_main(Options *options) {
    const ProfileOptions *profile = &options->profile;
    Error error;
    char *ncu = ncu_find(profile->ncu, &error);
    if (!ncu && !profile->dry_run) {
        say(error.text);
        return EXIT_TROUBLE;
    }
    if (!ncu) {
        say_warning(error.text);
        ncu = mem_string(profile->ncu ? profile->ncu : "ncu");
    }
    Targets targets = targets_new(profile);
    bool done = profile->dry_run ? print_commands(profile, ncu, &targets)
                                 : run_batch(profile, ncu, &targets);
    done = done && went_well(&targets);
    targets_release(&targets);
    free(ncu);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
