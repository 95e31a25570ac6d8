#include "src/profile/step.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"
#include "src/interrupt.h"
#include "src/profile/command.h"
#include "src/profile/summary.h"
#include "src/profile/workspace.h"
#include "src/progress.h"
#include "src/status.h"

#include <stdio.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static Fingerprint fingerprint_of(const char *stem, const char *suffix) {
    char *path = string_printf("%s%s", stem, suffix);
    Fingerprint print = fingerprint_file(path, NULL);
    free(path);
    return print;
}

// Zero if there is no such file.
static double change_time(const char *stem, const char *suffix) {
    char *path = string_printf("%s%s", stem, suffix);
    struct stat info;
    bool found = stat(path, &info) == 0;
    free(path);
    return found ? (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec / 1e9 : 0;
}

// Writes the CSV beside the report that has this stem.
static bool export_report(const Batch *batch, const char *stem, Error *error) {
    char *report = string_printf("%s" NCU_REPORT_SUFFIX, stem),
         *path = string_printf("%s.csv", stem);
    Buf csv = {0};
    bool done = ncu_export(batch->ncu, report, false, interrupt_cancellation(), &csv, error) &&
                file_write(path, buf_text(&csv), csv.length, error);
    buf_release(&csv);
    free(path);
    free(report);
    return done;
}

// Records the files that have the stem `of` beside those that have the stem `beside`.
static bool record(const char *of, const char *beside, Origin origin, Error *error) {
    origin.report = fingerprint_of(of, NCU_REPORT_SUFFIX);
    origin.csv = fingerprint_of(of, ".csv");
    return origin_write(&origin, beside, error);
}

static Outcome failure(void) {
    return interrupt_has_come() ? OUTCOME_INTERRUPTED : OUTCOME_FAILED;
}

static void warn_of_age(Target *target, const char *why) {
    error_set(&target->detail, "%s%s%s", target->detail.text, *target->detail.text ? "; " : "",
              why);
    Error warning;
    error_set(&warning, "%s" NCU_REPORT_SUFFIX " is reused, but %s; --force profiles it again",
              target->stem, why);
    say_warning(warning.text);
}

// An export that the user made is left alone, unless it is older than the report.
static Outcome reuse(const Batch *batch, Target *target) {
    const char *stem = target->stem;
    Origin origin;
    origin_read(&origin, stem);
    bool is_recorded = fingerprint_matches(origin.report, fingerprint_of(stem, NCU_REPORT_SUFFIX));
    bool has_export = fingerprint_matches(origin.csv, fingerprint_of(stem, ".csv"))
                          ? is_recorded
                          : change_time(stem, ".csv") >= change_time(stem, NCU_REPORT_SUFFIX);
    Origin known = is_recorded ? origin : (Origin){.executable = target->absolute};
    if (!text_equal(known.executable, target->absolute)) {
        Error why;
        error_set(&why, "it is of another executable, %s", known.executable);
        warn_of_age(target, why.text);
    }
    if (change_time(target->path, "") > change_time(stem, NCU_REPORT_SUFFIX))
        warn_of_age(target, "the executable is newer");
    if (known.digest && known.digest != command_digest(batch->options, target))
        warn_of_age(target, "it was made with other metrics or arguments");
    bool is_whole = has_export || (export_report(batch, stem, &target->detail) &&
                                   record(stem, stem, known, &target->detail));
    origin_release(&origin);
    return is_whole ? OUTCOME_REUSED : failure();
}

// The report moves last, so that a crash on the way leaves the old one, and a record that tells.
static bool publish(Target *target, const Workspace *workspace, Origin origin) {
    static const char *const suffixes[] = {".csv", ".json", NCU_REPORT_SUFFIX};
    bool done = record(workspace->stem, target->stem, origin, &target->detail);
    for (size_t i = 0; i < COUNT_OF(suffixes) && done; i++)
        done = workspace_publish(workspace, suffixes[i], target->stem, &target->detail);
    return done;
}

static ProcessOutcome run_profiler(Batch *batch, Target *target, const Workspace *workspace,
                                   const char *label, Buf *output) {
    const ProfileOptions *options = batch->options;
    Strings words = command_words(options, batch->ncu, target, workspace->stem);
    char *log = target_file(target, ".log");
    Process process = {.argv = (const char *const *)words.items,
                       .timeout = options->timeout,
                       .without_aslr = !options->keep_aslr};
    ProcessOutcome outcome =
        progress_run(&(Progress){label, log, options->verbose, output}, process, &target->detail);
    if (outcome.kept_aslr && !batch->has_warned_of_aslr)
        say_warning("this system would not turn ASLR off, so Google Benchmark may start itself "
                    "again and hang ncu; --timeout guards against that");
    batch->has_warned_of_aslr |= outcome.kept_aslr;
    target->seconds = outcome.seconds;
    free(log);
    strings_release(&words);
    return outcome;
}

// ncu can exit with 0 after an error, as when it could profile only some of the launches.
static Outcome judge_run(Target *target, ProcessEnd end, bool has_report, const char *output) {
    Error complaint;
    bool has_complaint = ncu_first_error(output, &complaint);
    if (end == PROCESS_SUCCEEDED)
        error_set(&target->detail, "%s", has_complaint ? complaint.text : "");
    else if (has_complaint && end == PROCESS_FAILED)
        error_set(&target->detail, "%s: %s", target->detail.text, complaint.text);
    if (end == PROCESS_TIMED_OUT)
        return OUTCOME_TIMED_OUT;
    if (end != PROCESS_SUCCEEDED || (has_complaint && !has_report))
        return failure();
    return has_report ? OUTCOME_PROFILED : OUTCOME_NO_KERNELS;
}

static bool deliver(const Batch *batch, Target *target, const Workspace *workspace, Origin origin) {
    return (export_report(batch, workspace->stem, &target->detail) &&
            publish(target, workspace, origin)) ||
           fail(&target->detail,
                "%s; the new report is left in %s for the next run to export, or with --force to "
                "set aside",
                target->detail.text, workspace->folder);
}

// False if the workspace has a whole report that could not take its place. An origin beside it
// tells the next run that it is whole.
static bool conclude(const Batch *batch, Target *target, const Workspace *workspace) {
    Origin origin = {.digest = command_digest(batch->options, target),
                     .executable = target->absolute};
    bool has_only_context = target->outcome == OUTCOME_NO_KERNELS &&
                            workspace_has(workspace, ".json") && !target_has_report(target);
    if (has_only_context && !publish(target, workspace, origin))
        target->outcome = OUTCOME_FAILED;
    if (target->outcome != OUTCOME_PROFILED ||
        (origin_write(&origin, workspace->stem, &target->detail) &&
         deliver(batch, target, workspace, origin)))
        return true;
    target->outcome = failure();
    return false;
}

static void profile(Batch *batch, Target *target, const char *label) {
    Workspace workspace;
    Buf output = {0};
    bool is_spent = true;
    target->outcome = OUTCOME_FAILED;
    if (workspace_open(&workspace, batch->options->out, target->name, &target->detail) &&
        workspace_clear(&workspace, &target->detail)) {
        ProcessEnd end = run_profiler(batch, target, &workspace, label, &output).end;
        target->outcome =
            judge_run(target, end, workspace_has(&workspace, NCU_REPORT_SUFFIX), buf_text(&output));
        target->remedy = remedy_for(target->outcome, buf_text(&output));
        is_spent = conclude(batch, target, &workspace);
    }
    workspace_close(&workspace, !is_spent);
    buf_release(&output);
}

static bool set_aside(Target *target, const Workspace *workspace) {
    char *folder = workspace_set_aside(workspace, &target->detail);
    if (!folder)
        return false;
    error_set(&target->detail, "an earlier report that cannot be exported is now in %s", folder);
    say_warning(target->detail.text);
    target->detail = (Error){""};
    free(folder);
    return true;
}

// A whole report that an earlier run left may have cost hours. False if it is still in the way.
static bool recover(const Batch *batch, Target *target, const char *label) {
    if (!workspace_exists(batch->options->out, target->name))
        return true;
    Workspace workspace;
    Origin origin = {0};
    bool is_clear = workspace_open(&workspace, batch->options->out, target->name, &target->detail);
    if (is_clear && origin_read(&origin, workspace.stem) &&
        workspace_has(&workspace, NCU_REPORT_SUFFIX)) {
        fprintf(stderr, "%s: exporting the report that an earlier run left\n", label);
        is_clear =
            deliver(batch, target, &workspace, origin) ||
            (batch->options->force && !interrupt_has_come() && set_aside(target, &workspace));
    }
    workspace_close(&workspace, !is_clear);
    origin_release(&origin);
    return is_clear;
}

void batch_step(Batch *batch, Target *target, const char *label) {
    if (!target->path) {
        fprintf(stderr, "%s: cannot be run\n", label);
    } else if (!recover(batch, target, label)) {
        target->outcome = failure();
    } else if (target_has_report(target) && !batch->options->force) {
        fprintf(stderr, "%s: reusing its report\n", label);
        target->outcome = reuse(batch, target);
    } else {
        profile(batch, target, label);
    }
}
