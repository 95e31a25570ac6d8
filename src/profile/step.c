#include "src/profile/step.h"

#include "core/base/file.h"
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
    Fingerprint print = fingerprint_file(path);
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
    bool done =
        ncu_export(batch->ncu, report, (Overseer){.cancel_fd = interrupt_fd()}, &csv, error) &&
        file_write(path, buf_text(&csv), csv.length, error);
    buf_release(&csv);
    free(path);
    free(report);
    return done;
}

// Records the files that have this stem as the target's.
static bool record(const Target *target, const char *stem, uint32_t digest, Error *error) {
    Origin origin = {fingerprint_of(stem, NCU_REPORT_SUFFIX), fingerprint_of(stem, ".csv"), digest,
                     target->absolute};
    return origin_write(&origin, target->stem, error);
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
    uint32_t digest = is_recorded ? origin.digest : 0;
    origin_release(&origin);
    if (change_time(target->path, "") > change_time(stem, NCU_REPORT_SUFFIX))
        warn_of_age(target, "the executable is newer");
    if (digest && digest != command_digest(batch->options, target))
        warn_of_age(target, "it was made with other metrics or arguments");
    bool is_whole = has_export || (export_report(batch, stem, &target->detail) &&
                                   record(target, stem, digest, &target->detail));
    return is_whole ? OUTCOME_REUSED : failure();
}

// The report moves last, so that a crash on the way leaves the old one, and a record that tells.
static bool publish(const Batch *batch, Target *target, const Workspace *workspace) {
    static const char *const suffixes[] = {".csv", ".json", NCU_REPORT_SUFFIX};
    bool done =
        record(target, workspace->stem, command_digest(batch->options, target), &target->detail);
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
    for (size_t i = 0; i < output->length; i++) // so that all of it can be searched
        output->data[i] = (char)(output->data[i] ? output->data[i] : ' ');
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

// False if the workspace has a whole report that could not take its place.
static bool conclude(const Batch *batch, Target *target, const Workspace *workspace) {
    bool has_only_context = target->outcome == OUTCOME_NO_KERNELS &&
                            workspace_has(workspace, ".json") && !target_has_report(target);
    if (has_only_context && !publish(batch, target, workspace))
        target->outcome = OUTCOME_FAILED;
    if (target->outcome != OUTCOME_PROFILED ||
        (export_report(batch, workspace->stem, &target->detail) &&
         publish(batch, target, workspace)))
        return true;
    target->outcome = failure();
    error_set(&target->detail, "%s; the new report is left in %s", target->detail.text,
              workspace->folder);
    return false;
}

static void profile(Batch *batch, Target *target, const char *label) {
    Workspace workspace;
    Buf output = {0};
    bool is_spent = true;
    target->outcome = OUTCOME_FAILED;
    if (workspace_open(&workspace, batch->options->out, target->name, &target->detail)) {
        ProcessEnd end = run_profiler(batch, target, &workspace, label, &output).end;
        target->outcome =
            judge_run(target, end, workspace_has(&workspace, NCU_REPORT_SUFFIX), buf_text(&output));
        target->remedy = remedy_for(target->outcome, buf_text(&output));
        is_spent = conclude(batch, target, &workspace);
    }
    workspace_close(&workspace, !is_spent);
    buf_release(&output);
}

void batch_step(Batch *batch, Target *target, const char *label) {
    if (!target->path) {
        fprintf(stderr, "%s: cannot be run\n", label);
    } else if (target_has_report(target) && !batch->options->force) {
        fprintf(stderr, "%s: reusing its report\n", label);
        target->outcome = reuse(batch, target);
    } else {
        profile(batch, target, label);
    }
}
