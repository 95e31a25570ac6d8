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
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

// A hidden folder beside the reports, in which a run's files stay until they are complete. It is
// locked while open, and owns its strings.
typedef struct {
    char *folder; // absolute, because the profiled program may change directory
    char *stem;   // the path of the files in it, without their suffixes
    int lock;
} StagingFolder;

// Moves the staged files to a new hidden folder. Returns its path, which the caller frees; or NULL.
static char *staging_move_aside(const StagingFolder *staging, Error *error) {
    char *aside = string_printf("%s.kept-XXXXXX", staging->folder);
    Strings names = disk_list(staging->folder);
    bool moved = mkdtemp(aside) || fail(error, "%s: %s", aside, strerror(errno));
    for (size_t i = 0; i < names.count && moved; i++) {
        char *from = path_join(staging->folder, names.items[i]);
        char *to = path_join(aside, names.items[i]);
        moved = disk_move(from, to, error);
        free(from);
        free(to);
    }
    strings_release(&names);
    if (!moved)
        free(aside);
    return moved ? aside : NULL;
}

// Whether an earlier run left a staging folder.
static bool staging_exists(const char *parent, const char *name) {
    char *folder = string_printf("%s/" UNFINISHED_PREFIX "%s", parent, name);
    bool found = disk_has(folder);
    free(folder);
    return found;
}

// Close the folder whether or not this succeeds. It goes on without a lock on file systems that
// lack flock, as some network ones do.
static bool staging_open(StagingFolder *staging, const char *parent, const char *name,
                         Error *error) {
    char *absolute = realpath(parent, NULL);
    staging->folder =
        string_printf("%s/" UNFINISHED_PREFIX "%s", absolute ? absolute : parent, name);
    staging->stem = path_join(staging->folder, "report");
    staging->lock = -1;
    free(absolute);
    if (!disk_make_folder(staging->folder, error))
        return false;
    int lock = open(staging->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return fail(error, "%s: %s", staging->folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return fail(error, "another nvtui is profiling it into %s", parent);
    }
    staging->lock = lock;
    return true;
}

static void staging_close(StagingFolder *staging, bool keep) {
    Error left_for_the_next_run;
    if (staging->lock >= 0 && !keep)
        disk_remove(staging->folder, &left_for_the_next_run);
    if (staging->lock >= 0)
        close(staging->lock);
    free(staging->folder);
    free(staging->stem);
}

static char *staging_file(const StagingFolder *staging, const char *suffix) {
    return string_printf("%s%s", staging->stem, suffix);
}

static bool staging_has(const StagingFolder *staging, const char *suffix) {
    char *path = staging_file(staging, suffix);
    struct stat info;
    bool found = stat(path, &info) == 0 && info.st_size;
    free(path);
    return found;
}

// Renames a staged file to `stem` plus the same suffix. A missing file is not an error.
static bool staging_publish(const StagingFolder *staging, const char *suffix, const char *stem,
                            Error *error) {
    char *from = staging_file(staging, suffix), *to = string_printf("%s%s", stem, suffix);
    bool moved = !staging_has(staging, suffix) || disk_move(from, to, error);
    free(from);
    free(to);
    return moved;
}

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static Fingerprint fingerprint_of(const char *stem, const char *suffix) {
    char *path = string_printf("%s%s", stem, suffix);
    Fingerprint print = fingerprint_file(path, NULL);
    free(path);
    return print;
}

// The time of last modification; zero if there is no such file.
static double change_time(const char *stem, const char *suffix) {
    char *path = string_printf("%s%s", stem, suffix);
    struct stat info;
    bool found = stat(path, &info) == 0;
    free(path);
    return found ? (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec / 1e9 : 0;
}

// Writes the CSV beside the report that has this stem.
static bool export_report(const ProfileBatch *batch, const char *stem, Error *error) {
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

// Writes the .origin file at the stem `beside`, with checksums of the report and the CSV at the
// stem `of`.
static bool write_origin(const char *of, const char *beside, Origin origin, Error *error) {
    origin.report = fingerprint_of(of, NCU_REPORT_SUFFIX);
    origin.csv = fingerprint_of(of, ".csv");
    return origin_write(&origin, beside, error);
}

static Outcome failure_outcome(void) {
    return interrupt_is_pending() ? OUTCOME_INTERRUPTED : OUTCOME_FAILED;
}

static void warn_of_stale_report(Target *target, const char *why) {
    error_set(&target->detail, "%s%s%s", target->detail.text, *target->detail.text ? "; " : "",
              why);
    Error warning;
    error_set(&warning, "%s" NCU_REPORT_SUFFIX " is reused, but %s; --force profiles it again",
              target->stem, why);
    say_warning(warning.text);
}

// Keeps the stored report, warns if it looks stale, and exports it again if its CSV is missing or
// outdated. A CSV that the user made is kept unless it is older than the report.
static Outcome reuse(const ProfileBatch *batch, Target *target) {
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
        warn_of_stale_report(target, why.text);
    }
    if (change_time(target->path, "") > change_time(stem, NCU_REPORT_SUFFIX))
        warn_of_stale_report(target, "the executable is newer");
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
    static const char *const suffixes[] = {".csv", ".json", NCU_REPORT_SUFFIX};
    bool done = write_origin(staging->stem, target->stem, origin, &target->detail);
    for (size_t i = 0; i < COUNT_OF(suffixes) && done; i++)
        done = staging_publish(staging, suffixes[i], target->stem, &target->detail);
    return done;
}

static ProcessOutcome run_profiler(ProfileBatch *batch, Target *target,
                                   const StagingFolder *staging, const char *label, Buf *output) {
    const ProfileOptions *options = batch->options;
    Strings words = target_command(options, batch->ncu, target, staging->stem);
    char *log = target_file(target, ".log");
    Process process = {.argv = (const char *const *)words.items,
                       .timeout = options->timeout,
                       .without_aslr = !options->keep_aslr};
    ProcessOutcome outcome = progress_run(&(Progress){label, log, options->verbose, .tail = output},
                                          process, &target->detail);
    if (outcome.kept_aslr && !batch->has_warned_of_aslr)
        say_warning("this system would not turn ASLR off, so Google Benchmark may start itself "
                    "again and hang ncu; --timeout guards against that");
    batch->has_warned_of_aslr |= outcome.kept_aslr;
    target->seconds = outcome.seconds;
    free(log);
    strings_release(&words);
    return outcome;
}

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
    {{"driver resource was unavailable"},
     "Another program holds the counters. If it is DCGM: dcgmi profile --pause"},
    {{"Failed to find metric", "Failed to access the following"},
     "This GPU lacks a counter. ncu --query-metrics lists those that it has, for --metrics."},
    {{"not supported on device", "not supported on this device"},
     "This version of ncu does not support the GPU. Choose another with --ncu."},
    {{"unrecognised option"}, "ncu refused an option. Check each --ncu-arg against ncu --help."},
    {{"unrecognized command-line flag", "Unrecognized command-line argument"},
     "The executable refused an argument. Check those after --, or set --kind."},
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
    return (export_report(batch, staging->stem, &target->detail) &&
            publish(target, staging, origin)) ||
           fail(&target->detail,
                "%s; the new report is left in %s for the next run to export, or with --force to "
                "set aside",
                target->detail.text, staging->folder);
}

// Returns false if a complete report could not be moved into place, and so must stay staged. The
// .origin file written beside it tells the next run that it is complete.
static bool store_results(const ProfileBatch *batch, Target *target, const StagingFolder *staging) {
    Origin origin = {.digest = target_command_digest(batch->options, target),
                     .executable = target->absolute};
    bool has_only_context = target->outcome == OUTCOME_NO_KERNELS &&
                            staging_has(staging, ".json") && !target_has_report(target);
    if (has_only_context && !publish(target, staging, origin))
        target->outcome = OUTCOME_FAILED;
    if (target->outcome != OUTCOME_PROFILED ||
        (origin_write(&origin, staging->stem, &target->detail) &&
         export_and_publish(batch, target, staging, origin)))
        return true;
    target->outcome = failure_outcome();
    return false;
}

static void profile(ProfileBatch *batch, Target *target, const char *label) {
    StagingFolder staging;
    Buf output = {0};
    bool is_stored = true;
    target->outcome = OUTCOME_FAILED;
    if (staging_open(&staging, batch->options->out, target->name, &target->detail) &&
        disk_empty(staging.folder, &target->detail)) {
        ProcessEnd end = run_profiler(batch, target, &staging, label, &output).end;
        target->outcome = outcome_of_run(target, end, staging_has(&staging, NCU_REPORT_SUFFIX),
                                         buf_text(&output));
        target->remedy = remedy_for(target->outcome, buf_text(&output));
        is_stored = store_results(batch, target, &staging);
    }
    staging_close(&staging, !is_stored);
    buf_release(&output);
}

static bool move_report_aside(Target *target, const StagingFolder *staging) {
    char *folder = staging_move_aside(staging, &target->detail);
    if (!folder)
        return false;
    error_set(&target->detail, "an earlier report that cannot be exported is now in %s", folder);
    say_warning(target->detail.text);
    target->detail = (Error){""};
    free(folder);
    return true;
}

// Publishes a complete report that an earlier run left staged, since it may have taken hours.
// Returns false if it is still there, where a new run would delete it.
static bool recover_report(const ProfileBatch *batch, Target *target, const char *label) {
    if (!staging_exists(batch->options->out, target->name))
        return true;
    StagingFolder staging;
    Origin origin = {0};
    bool is_clear = staging_open(&staging, batch->options->out, target->name, &target->detail);
    if (is_clear && origin_read(&origin, staging.stem) &&
        staging_has(&staging, NCU_REPORT_SUFFIX)) {
        fprintf(stderr, "%s: exporting the report that an earlier run left\n", label);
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
        fprintf(stderr, "%s: cannot be run\n", label);
    } else if (!recover_report(batch, target, label)) {
        target->outcome = failure_outcome();
    } else if (target_has_report(target) && !batch->options->force) {
        fprintf(stderr, "%s: reusing its report\n", label);
        target->outcome = reuse(batch, target);
    } else {
        profile(batch, target, label);
    }
}
