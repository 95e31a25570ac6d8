// `nvtui profile`: profiles each executable in turn, and prints a table of the outcomes.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"
#include "src/commands.h"
#include "src/interrupt.h"
#include "src/profile/run.h"
#include "src/profile/target.h"
#include "src/progress.h"
#include "src/status.h"

#include <string.h>

enum { WIDEST_NAME = 48 };

static const char *const outcome_words[OUTCOME_COUNT] = {
    [OUTCOME_NOT_RUN] = "not run",         [OUTCOME_PROFILED] = "profiled",
    [OUTCOME_REUSED] = "reused",           [OUTCOME_NO_KERNELS] = "no kernels",
    [OUTCOME_FAILED] = "failed",           [OUTCOME_TIMED_OUT] = "timed out",
    [OUTCOME_INTERRUPTED] = "interrupted",
};

static void describe_detail(const Target *target, Buf *out) {
    bool has_report = target->outcome == OUTCOME_PROFILED || target->outcome == OUTCOME_REUSED;
    const char *suffix = target->stem ? ncu_report_suffix(target->stem) : NULL;
    if (has_report && suffix)
        text_sanitize(out, path_with_suffix(target->stem, suffix).text);
    if (*target->detail.text) {
        buf_separate(out, "; ");
        buf_add(out, target->detail.text);
    }
    if (has_report || target->seconds == 0)
        return;
    if (suffix) {
        buf_separate(out, "; ");
        buf_add(out, "the old report is kept");
    }
    buf_separate(out, "; ");
    buf_add(out, "see ");
    text_sanitize(out, path_with_suffix(target->stem, ".log").text);
}

static void add_row(Buf *out, const char *name, int width, const char *outcome, const char *time,
                    const char *detail) {
    size_t start = out->length;
    text_shorten(out, name, width);
    buf_add_repeated(out, ' ', (size_t)max_int(0, width - text_width(buf_text(out) + start)));
    buf_printf(out, "  %-11s", outcome);
    if (*time || *detail)
        buf_printf(out, "  %11s  %s", time, detail);
    buf_add_char(out, '\n');
}

static void add_table(const Targets *targets, Buf *out) {
    int width = text_width("Executable");
    for (size_t i = 0; i < targets->count; i++)
        width = clamp_int(text_width(targets->items[i].shown_name), width, WIDEST_NAME);
    add_row(out, "Executable", width, "Outcome", "Time", "Details");
    for (size_t i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        Buf time = {0}, detail = {0};
        if (target->seconds > 0)
            progress_describe_time(target->seconds, &time);
        describe_detail(target, &detail);
        add_row(out, target->shown_name, width, outcome_words[target->outcome], buf_text(&time),
                buf_text(&detail));
        buf_release(&time);
        buf_release(&detail);
    }
}

// Writes each piece of advice once, under the names of all the executables that need it.
static void add_remedies(const Targets *targets, Buf *out) {
    for (size_t i = 0; i < targets->count; i++) {
        const char *remedy = targets->items[i].remedy;
        bool is_first = remedy;
        for (size_t k = 0; k < i && is_first; k++)
            is_first = targets->items[k].remedy != remedy;
        for (size_t k = i; k < targets->count && is_first; k++)
            if (targets->items[k].remedy == remedy)
                buf_printf(out, "%s%s", k == i ? "\n" : ", ", targets->items[k].shown_name);
        if (is_first)
            buf_printf(out, ":\n%s\n", remedy);
    }
}

static void add_totals(const Targets *targets, const char *folder, Buf *out) {
    size_t counts[OUTCOME_COUNT] = {0};
    for (size_t i = 0; i < targets->count; i++)
        counts[targets->items[i].outcome]++;
    const char *separator = "\n";
    for (Outcome step = 1; step <= OUTCOME_COUNT; step++) {
        Outcome outcome = step % OUTCOME_COUNT; // those not run come last
        if (counts[outcome]) {
            buf_printf(out, "%s%zu %s%s", separator, counts[outcome],
                       outcome == OUTCOME_NO_KERNELS ? "with " : "", outcome_words[outcome]);
            separator = ", ";
        }
    }
    if (counts[OUTCOME_PROFILED] + counts[OUTCOME_REUSED]) {
        buf_add(out, ". To look at the kernels: nvtui ");
        text_shell_quote(out, folder);
    }
    buf_add_char(out, '\n');
}

static bool none_failed(const Targets *targets) {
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
        if (!options->force && target_is_reusable(target))
            buf_add(&text, "# reused without --force: ");
        target_describe_command(options, ncu, target, &text);
        buf_add_char(&text, '\n');
    }
    bool printed = print_text(&text);
    buf_release(&text);
    return printed;
}

static bool run_batch(const ProfileOptions *options, const char *ncu, Targets *targets) {
    Error error;
    if (!make_folder(options->out, &error) || !interrupt_defer(&error))
        return complain(error.text);
    ProfileBatch batch = {options, .ncu = ncu};
    for (size_t i = 0; i < targets->count && !interrupt_is_pending(); i++) {
        char *label =
            text_printf_clean("[%zu/%zu] %s", i + 1, targets->count, targets->items[i].name);
        profile_target(&batch, &targets->items[i], label);
        free(label);
    }
    Buf text = {0};
    add_table(targets, &text);
    add_remedies(targets, &text);
    add_totals(targets, options->out, &text);
    bool printed = print_text(&text);
    buf_release(&text);
    interrupt_resume();
    return printed;
}

// --dry-run works without ncu, so that the commands can be printed on another machine.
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
    done = done && none_failed(&targets);
    targets_release(&targets);
    free(ncu);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
