#include "src/profile/summary.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/ncu.h"
#include "src/progress.h"

#include <string.h>

enum { WIDEST_NAME = 48 };

static const char *const outcome_words[OUTCOME_COUNT] = {
    [OUTCOME_NOT_RUN] = "not run",         [OUTCOME_PROFILED] = "profiled",
    [OUTCOME_REUSED] = "reused",           [OUTCOME_NO_KERNELS] = "no kernels",
    [OUTCOME_FAILED] = "failed",           [OUTCOME_TIMED_OUT] = "timed out",
    [OUTCOME_INTERRUPTED] = "interrupted",
};

static const struct {
    const char *signs[3]; // any of which is in the output; ends with NULL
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

const char *remedy_for(Outcome outcome, const char *output) {
    bool is_troubled = outcome != OUTCOME_PROFILED || strstr(output, "==ERROR==");
    for (size_t i = 0; i < COUNT_OF(known_errors) && is_troubled; i++)
        for (const char *const *sign = known_errors[i].signs; *sign; sign++)
            if (strstr(output, *sign))
                return known_errors[i].remedy;
    if (outcome == OUTCOME_TIMED_OUT)
        return "ncu replays every launch several times. Raise --timeout, or profile fewer "
               "launches\n"
               "with --ncu-arg=--launch-count=N or a filter after --.";
    return outcome == OUTCOME_NO_KERNELS
               ? "ncu sees only CUDA kernels, and none of OpenCL, Vulkan or the host's work."
               : NULL;
}

static void add_clean(Buf *out, const char *text, const char *suffix) {
    text_sanitize(out, text);
    buf_add(out, suffix);
}

static void describe_detail(const Target *target, Buf *out) {
    bool has_report = target->outcome == OUTCOME_PROFILED || target->outcome == OUTCOME_REUSED;
    if (has_report)
        add_clean(out, target->stem, NCU_REPORT_SUFFIX);
    if (*target->detail.text) {
        buf_separate(out, "; ");
        buf_add(out, target->detail.text);
    }
    if (has_report || target->seconds == 0)
        return;
    if (target_has_report(target)) {
        buf_separate(out, "; ");
        buf_add(out, "the old report is kept");
    }
    buf_separate(out, "; ");
    buf_add(out, "see ");
    add_clean(out, target->stem, ".log");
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

static void add_table(const Targets *targets, const Strings *names, Buf *out) {
    int width = text_width("Executable");
    for (size_t i = 0; i < names->count; i++)
        width = clamp_int(text_width(names->items[i]), width, WIDEST_NAME);
    add_row(out, "Executable", width, "Outcome", "Time", "Details");
    for (size_t i = 0; i < targets->count; i++) {
        const Target *target = &targets->items[i];
        Buf time = {0}, detail = {0};
        if (target->seconds > 0)
            progress_describe_time(target->seconds, &time);
        describe_detail(target, &detail);
        add_row(out, names->items[i], width, outcome_words[target->outcome], buf_text(&time),
                buf_text(&detail));
        buf_release(&time);
        buf_release(&detail);
    }
}

// Each remedy once, under the names of all that need it.
static void add_remedies(const Targets *targets, const Strings *names, Buf *out) {
    for (size_t i = 0; i < targets->count; i++) {
        const char *remedy = targets->items[i].remedy;
        bool is_due = remedy;
        for (size_t k = 0; k < i && is_due; k++)
            is_due = targets->items[k].remedy != remedy;
        for (size_t k = i; k < targets->count && is_due; k++)
            if (targets->items[k].remedy == remedy)
                buf_printf(out, "%s%s", k == i ? "\n" : ", ", names->items[k]);
        if (is_due)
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

void summary_write(const Targets *targets, const char *folder, Buf *out) {
    Strings names = {0};
    for (size_t i = 0; i < targets->count; i++)
        vec_push(&names, text_printf_clean("%s", targets->items[i].name));
    add_table(targets, &names, out);
    add_remedies(targets, &names, out);
    add_totals(targets, folder, out);
    strings_release(&names);
}
