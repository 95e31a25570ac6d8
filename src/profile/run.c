#include "src/profile/run.h"

#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"
#include "src/interrupt.h"
#include "src/progress.h"
#include "src/status.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define STAGED_NAME "report"

// A hidden folder beside the reports, in which a run's files stay until they are complete. It is
// locked while open.
typedef struct {
    Path folder; // absolute, because the profiled program may change directory
    Path stem;   // the path of the files in it, without their suffixes
    int lock;
} StagingFolder;

static Path staging_path(const char *parent, const char *name) {
    return path_printf("%s/" UNFINISHED_PREFIX "%s", parent, name);
}

// It goes on without a lock on file systems that lack flock, as some network ones do.
static bool staging_open(StagingFolder *staging, const char *parent, const char *name,
                         Error *error) {
    char *absolute = realpath(parent, NULL);
    staging->folder = staging_path(absolute ? absolute : parent, name);
    staging->stem = path_in(staging->folder.text, STAGED_NAME);
    free(absolute);
    if (!make_folder(staging->folder.text, error))
        return false;
    staging->lock = open(staging->folder.text, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (staging->lock < 0)
        return fail(error, "%s: %s", staging->folder.text, strerror(errno));
    if (flock(staging->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    close(staging->lock);
    return fail(error, "another nvtui is profiling it into %s", parent);
}

static void staging_close(const StagingFolder *staging, bool keep) {
    Error left_for_the_next_run;
    if (!keep)
        disk_remove(staging->folder.text, &left_for_the_next_run);
    close(staging->lock);
}

// Moves the staged files to a new hidden folder, whose path it puts in `aside`.
static bool staging_move_aside(const StagingFolder *staging, Path *aside, Error *error) {
    *aside = path_with_suffix(staging->folder.text, ".kept-XXXXXX");
    Strings paths = disk_paths(staging->folder.text);
    bool moved = mkdtemp(aside->text) || fail(error, "%s: %s", aside->text, strerror(errno));
    for (size_t i = 0; i < paths.count && moved; i++)
        moved =
            disk_move(paths.items[i], path_in(aside->text, path_name(paths.items[i])).text, error);
    strings_release(&paths);
    return moved;
}

// Unlike disk_has_data it counts a folder too, which must not be deleted unseen.
static bool is_filled(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && info.st_size;
}

static bool staging_has_other_than_json(const StagingFolder *staging) {
    Strings paths = disk_paths(staging->folder.text);
    bool found = false;
    for (size_t i = 0; i < paths.count; i++)
        found |= text_starts_with(path_name(paths.items[i]), STAGED_NAME) &&
                 !text_starts_with(path_name(paths.items[i]), STAGED_NAME ".json") &&
                 is_filled(paths.items[i]);
    strings_release(&paths);
    return found;
}

static Fingerprint fingerprint_of(const char *stem, const char *suffix) {
    return fingerprint_file(path_with_suffix(stem, suffix).text, NULL);
}

static double in_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The time of last modification; zero if there is no such file.
static double change_time(const char *stem, const char *suffix) {
    struct stat info;
    return stat(path_with_suffix(stem, suffix).text, &info) == 0 ? in_seconds(info.st_mtim) : 0;
}

// Copying or unpacking a file can keep an old time of modification, but not of status change.
static bool is_newer_than(const char *path, double time) {
    struct stat info;
    return stat(path, &info) == 0 &&
           fmax(in_seconds(info.st_mtim), in_seconds(info.st_ctim)) > time;
}

static const char *report_suffix(const char *stem) {
    const char *found = ncu_report_suffix(stem);
    return found ? found : NCU_REPORT_SUFFIX;
}

// Writes the CSV beside the report that has this stem.
static bool export_report(const ProfileBatch *batch, const char *stem, Error *error) {
    Path report = path_with_suffix(stem, report_suffix(stem));
    Buf csv = {0};
    bool done = ncu_export(batch->ncu, report.text, false, interrupt_cancellation(), &csv, error) &&
                file_write(path_with_suffix(stem, ".csv").text, buf_text(&csv), csv.length, error);
    buf_release(&csv);
    return done;
}

// Writes the .origin file at the stem `beside`, with checksums of the report and the CSV at the
// stem `of`.
static bool write_origin(const char *of, const char *beside, Origin origin, Error *error) {
    origin.report = fingerprint_of(of, report_suffix(of));
    origin.csv = fingerprint_of(of, ".csv");
    return origin_write(&origin, beside, error);
}

static Outcome failure_outcome(void) {
    return interrupt_is_pending() ? OUTCOME_INTERRUPTED : OUTCOME_FAILED;
}

static void warn_of_stale_report(Target *target, const char *why) {
    error_set(&target->detail, "%s%s%s", target->detail.text, *target->detail.text ? "; " : "",
              why);
    print_warning("%s%s is reused, but %s; --force profiles it again", target->stem,
                  report_suffix(target->stem), why);
}

// Keeps the stored report, warns if it looks stale, and exports it again if its CSV is missing or
// outdated. A CSV that the user made is kept unless it is older than the report.
static Outcome reuse(const ProfileBatch *batch, Target *target) {
    const char *stem = target->stem, *suffix = report_suffix(stem);
    Origin origin;
    origin_read(&origin, stem);
    bool is_recorded = fingerprint_matches(origin.report, fingerprint_of(stem, suffix));
    bool has_export = fingerprint_matches(origin.csv, fingerprint_of(stem, ".csv"))
                          ? is_recorded
                          : change_time(stem, ".csv") >= change_time(stem, suffix);
    Origin known = is_recorded ? origin : (Origin){.executable = target->absolute};
    if (!text_equal(known.executable, target->absolute)) {
        Error why;
        error_set(&why, "it is of another executable, %s", known.executable);
        warn_of_stale_report(target, why.text);
    }
    if (!known.contents.size && is_newer_than(target->path, change_time(stem, suffix)))
        warn_of_stale_report(target, "the executable is newer");
    if (known.digest && !known.contents.size && !target->profiles_from_start) // of version 1
        warn_of_stale_report(target, "it includes set-up kernels, which new profiles leave out");
    if (known.digest && known.digest != target_command_digest(batch->options, target))
        warn_of_stale_report(target, "it was made with other metrics or arguments");
    bool is_whole = has_export || (export_report(batch, stem, &target->detail) &&
                                   write_origin(stem, stem, known, &target->detail));
    origin_release(&origin);
    return is_whole ? OUTCOME_REUSED : failure_outcome();
}

// The report is moved last. A crash before that leaves the old report, and checksums in the .origin
// file that show the CSV not to belong to it.
static bool publish(Target *target, const StagingFolder *staging, Origin origin) {
    const char *report = report_suffix(staging->stem.text);
    const char *const suffixes[] = {".csv", ".json", report};
    bool done = write_origin(staging->stem.text, target->stem, origin, &target->detail);
    for (size_t i = 0; i < COUNT_OF(suffixes) && done; i++) {
        Path from = path_with_suffix(staging->stem.text, suffixes[i]);
        done =
            !is_filled(from.text) ||
            disk_move(from.text, path_with_suffix(target->stem, suffixes[i]).text, &target->detail);
    }
    // Another version of ncu may have given the old report the other suffix.
    const char *other =
        text_equal(report, NCU_REPORT_SUFFIX) ? NCU_COMPRESSED_SUFFIX : NCU_REPORT_SUFFIX;
    return done && disk_remove(path_with_suffix(target->stem, other).text, &target->detail) &&
           stale_mark_write(target->stem, NULL, &target->detail);
}

// Makes comparisons warn of the stored report or export, and the next batch profile it again.
static void mark_as_stale(const Target *target, const char *reason) {
    Error error;
    bool has_result =
        target->stem && (ncu_report_suffix(target->stem) || change_time(target->stem, ".csv") > 0);
    if (has_result && !stale_mark_write(target->stem, reason, &error))
        say_warning(error.text);
}

static ProcessOutcome run_profiler(ProfileBatch *batch, Target *target,
                                   const StagingFolder *staging, const char *label, Buf *output) {
    const ProfileOptions *options = batch->options;
    Strings words = target_command(options, batch->ncu, target, staging->stem.text);
    Path log = path_with_suffix(target->stem, ".log");
    Progress progress = {label, log.text, options->verbose, output, .launcher = options->launcher};
    Process process = {.argv = words_end(&words),
                       .timeout = options->timeout,
                       .without_aslr = !options->keep_aslr};
    ProcessOutcome outcome = progress_run(&progress, process, &target->detail);
    if (outcome.kept_aslr && !batch->has_warned_of_aslr)
        say_warning("this system would not turn ASLR off, so Google Benchmark may start itself "
                    "again and hang ncu; --timeout guards against that");
    batch->has_warned_of_aslr |= outcome.kept_aslr;
    target->seconds += outcome.seconds;
    strings_release(&words);
    return outcome;
}

static const char lacks_counter[] =
    "This GPU lacks a counter. ncu --query-metrics lists those that it has, for --metrics.";

// Advice for the errors that ncu and the benchmarks commonly print.
static const struct {
    const char *messages[3]; // any one of these in the output; ends with NULL
    const char *remedy;
} known_errors[] = {
    {{"ERR_NVGPUCTRPERM"},
     "Reading the GPU's counters needs rights. Run as root, or put\n"
     "  options nvidia NVreg_RestrictProfilingToAdminUsers=0\n"
     "in a file in /etc/modprobe.d and reboot."},
    {{"connect to the CUDA driver", "driver is not compatible"},
     "ncu found no NVIDIA driver that it can use. Check nvidia-smi, give a container the GPU,\n"
     "or reach a machine that has one with --launcher."},
    {{"InterprocessLockFailed", "nsight-compute-lock"},
     "ncu could not take its lock file. Wait for the other profiler, or set TMPDIR to a folder\n"
     "of your own."},
    {{"Failed to access the temporary directory"},
     "ncu needs a temporary folder. Set TMPDIR to one that exists and that you can write to."},
    {{"driver resource was unavailable"},
     "Another program holds the counters. If it is DCGM: dcgmi profile --pause"},
    {{"Failed to find metric", "Failed to access the following"}, lacks_counter},
    {{"not supported on device", "not supported on this device"},
     "This version of ncu does not support the GPU. Choose another with --ncu."},
    {{"unrecognised option"}, "ncu refused an option. Check each --ncu-arg against ncu --help."},
    {{"unrecognized command-line flag", "Unrecognized command-line argument"},
     "The executable refused an argument. Check those after --, or set --kind."},
    {{"Available Kernels:"},
     "ncu's filters left out every kernel. Check each --ncu-arg; the log lists the kernels."},
};

// Static advice for a run with this outcome and output; or NULL.
static const char *remedy_for(Outcome outcome, const char *output) {
    bool has_trouble = outcome != OUTCOME_PROFILED || strstr(output, "==ERROR==");
    for (size_t i = 0; i < COUNT_OF(known_errors) && has_trouble; i++)
        for (const char *const *message = known_errors[i].messages; *message; message++)
            if (strstr(output, *message))
                return known_errors[i].remedy;
    if (outcome == OUTCOME_TIMED_OUT)
        return "ncu replays every launch several times. Raise --timeout, or profile fewer "
               "launches\n"
               "with --ncu-arg=--launch-count=N or a filter after --.";
    return outcome == OUTCOME_NO_KERNELS
               ? "ncu sees only CUDA kernels, and none of OpenCL, Vulkan or the host's work."
               : NULL;
}

// ncu can exit with 0 after an error, as when it could profile only some of the launches.
static Outcome outcome_of_run(Target *target, ProcessEnd end, bool has_report, const char *output) {
    Error ncu_error;
    bool has_ncu_error = ncu_first_error(output, &ncu_error);
    if (has_ncu_error && text_ends_with(ncu_error.text, ".")) // more clauses may follow
        ncu_error.text[strlen(ncu_error.text) - 1] = '\0';
    if (end == PROCESS_SUCCEEDED)
        error_set(&target->detail, "%s", has_ncu_error ? ncu_error.text : "");
    else if (has_ncu_error && end == PROCESS_FAILED)
        error_set(&target->detail, "%s: %s", target->detail.text, ncu_error.text);
    if (end == PROCESS_TIMED_OUT)
        return OUTCOME_TIMED_OUT;
    if (end != PROCESS_SUCCEEDED || (has_ncu_error && !has_report))
        return failure_outcome();
    return has_report ? OUTCOME_PROFILED : OUTCOME_NO_KERNELS;
}

static bool export_and_publish(const ProfileBatch *batch, Target *target,
                               const StagingFolder *staging, Origin origin) {
    return (export_report(batch, staging->stem.text, &target->detail) &&
            publish(target, staging, origin)) ||
           fail(&target->detail,
                "%s; the new report is left in %s for the next run to export, or with --force to "
                "set aside",
                target->detail.text, staging->folder.text);
}

// Returns false if a complete report could not be moved into place, and so must stay staged. The
// .origin file written beside it tells the next run that it is complete.
static bool store_results(const ProfileBatch *batch, Target *target, const StagingFolder *staging) {
    Origin origin = {.contents = target->contents,
                     .digest = target_command_digest(batch->options, target),
                     .executable = target->absolute};
    bool has_only_context = target->outcome == OUTCOME_NO_KERNELS &&
                            is_filled(path_with_suffix(staging->stem.text, ".json").text) &&
                            !ncu_report_suffix(target->stem);
    if (has_only_context && !publish(target, staging, origin))
        target->outcome = OUTCOME_FAILED;
    if (target->outcome != OUTCOME_PROFILED ||
        (origin_write(&origin, staging->stem.text, &target->detail) &&
         export_and_publish(batch, target, staging, origin)))
        return true;
    target->outcome = failure_outcome();
    return false;
}

// A name without a suffix stands for several columns, such as NAME.sum and NAME.avg.
static bool has_counter_column(const char *csv, const char *name) {
    for (const char *at = csv; (at = strstr(at, name)); at++)
        if (at > csv && at[-1] == '"' && strspn(at + strlen(name), "\"."))
            return true;
    return false;
}

// ncu can leave out a counter that it does not know, and say nothing. An entry such as "regex:..."
// or "group:..." is not the name of a column, so it cannot be checked.
static void note_missing_counters(Target *target, const char *metrics) {
    Bytes csv;
    Error unread;
    if (!file_read(path_with_suffix(target->stem, ".csv").text, &csv, &unread))
        return;
    Buf missing = {0};
    for (const char *at = metrics; *(at += strspn(at, ", ")); at += strcspn(at, ",")) {
        char *name = string_printf("%.*s", (int)strcspn(at, ", "), at);
        if (!strpbrk(name, ":}") && !has_counter_column(csv.data, name)) {
            buf_separate(&missing, ", ");
            buf_add(&missing, name);
        }
        free(name);
    }
    if (missing.length) {
        error_set(&target->detail, "%s%sncu did not collect %s", target->detail.text,
                  *target->detail.text ? "; " : "", buf_text(&missing));
        target->remedy = target->remedy ? target->remedy : lacks_counter;
    }
    buf_release(&missing);
    free(csv.data);
}

// A file that ncu wrote under a suffix that is not known here may be a report, so it is kept.
static void keep_unknown_files(Target *target, const StagingFolder *staging) {
    if (target->outcome != OUTCOME_NO_KERNELS || !staging_has_other_than_json(staging))
        return;
    Path aside;
    if (staging_move_aside(staging, &aside, &target->detail))
        error_set(&target->detail, "ncu wrote a file of an unknown kind, which is now in %s",
                  aside.text);
    target->outcome = OUTCOME_FAILED;
}

static void run_once(ProfileBatch *batch, Target *target, const StagingFolder *staging,
                     const char *label) {
    Buf output = {0};
    ProcessEnd end = run_profiler(batch, target, staging, label, &output).end;
    target->outcome =
        outcome_of_run(target, end, ncu_report_suffix(staging->stem.text), buf_text(&output));
    keep_unknown_files(target, staging);
    target->remedy = remedy_for(target->outcome, buf_text(&output));
    buf_release(&output);
}

// Returns what store_results does. The first mark is for a run that is interrupted or killed.
static bool run_and_store(ProfileBatch *batch, Target *target, const StagingFolder *staging,
                          const char *label) {
    if (target_has_changed(target))
        mark_as_stale(target, "the executable has changed, and its run did not finish");
    run_once(batch, target, staging, label);
    if (target->outcome == OUTCOME_NO_KERNELS && !target->profiles_from_start) {
        print_line("%s: it never started the profiler, so all its launches are profiled", label);
        target->profiles_from_start = true;
        run_once(batch, target, staging, label);
    }
    bool is_stored = store_results(batch, target, staging);
    if (target->outcome == OUTCOME_PROFILED && batch->options->metrics)
        note_missing_counters(target, batch->options->metrics);
    if (target->outcome == OUTCOME_NO_KERNELS)
        mark_as_stale(target, "the run launched no kernels");
    else if (target->outcome == OUTCOME_FAILED || target->outcome == OUTCOME_TIMED_OUT)
        mark_as_stale(target,
                      target->outcome == OUTCOME_FAILED ? "the run failed" : "the run timed out");
    return is_stored;
}

static void profile(ProfileBatch *batch, Target *target, const char *label) {
    StagingFolder staging;
    target->outcome = OUTCOME_FAILED;
    if (!staging_open(&staging, batch->options->out, target->name, &target->detail))
        return;
    bool must_stay = disk_empty(staging.folder.text, &target->detail) &&
                     !run_and_store(batch, target, &staging, label);
    staging_close(&staging, must_stay);
}

static bool move_report_aside(Target *target, const StagingFolder *staging) {
    Path aside;
    if (!staging_move_aside(staging, &aside, &target->detail))
        return false;
    print_warning("an earlier report that cannot be exported is now in %s", aside.text);
    target->detail = (Error){""};
    return true;
}

// Publishes a complete report that an earlier run left staged, since it may have taken hours.
// Returns false if it is still there, where a new run would delete it.
static bool recover_report(const ProfileBatch *batch, Target *target, const char *label) {
    if (!disk_has(staging_path(batch->options->out, target->name).text))
        return true;
    StagingFolder staging;
    if (!staging_open(&staging, batch->options->out, target->name, &target->detail))
        return false;
    Origin origin;
    bool is_clear = true;
    if (origin_read(&origin, staging.stem.text) && ncu_report_suffix(staging.stem.text)) {
        print_line("%s: exporting the report that an earlier run left", label);
        is_clear = export_and_publish(batch, target, &staging, origin) ||
                   (batch->options->force && !interrupt_is_pending() &&
                    move_report_aside(target, &staging));
    }
    staging_close(&staging, !is_clear);
    origin_release(&origin);
    return is_clear;
}

void profile_target(ProfileBatch *batch, Target *target, const char *label) {
    if (!target->path) {
        print_line("%s: cannot be run", label);
        mark_as_stale(target, "the executable could not be run");
    } else if (!recover_report(batch, target, label)) {
        target->outcome = failure_outcome();
    } else if (!batch->options->force && target_is_reusable(target)) {
        print_line("%s: reusing its report", label);
        target->outcome = reuse(batch, target);
    } else {
        profile(batch, target, label);
    }
}
