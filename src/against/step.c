#include "src/against/step.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/load/result_file.h"
#include "core/run/copy.h"
#include "core/run/disk.h"
#include "core/run/worktree.h"
#include "src/interrupt.h"
#include "src/progress.h"
#include "src/status.h"

#include <string.h>
#include <unistd.h>

enum { TAIL_LINES = 20 };

// What a command leaves. Owns all of it.
typedef struct {
    char *out, *log;
    Buf tail;
} Traces;

static Label step_name(const Step *step) {
    const char *side = job_side_name(step->side);
    return step->round ? label_printf("%s-round-%d", side, step->round)
                       : label_printf("%s-build", side);
}

static Label step_label(const Job *job, const Step *step, const char *activity) {
    int seconds = (int)(clock_now() - job->start_time);
    Label round = label_printf("round %d of %d", step->round, step->round_count);
    return label_printf("[%d:%02d] %s %s", seconds / 60, seconds % 60, job_side_name(step->side),
                        step->round ? round.text : activity);
}

// With our process id in it, no straggler of a killed job can write into $NVTUI_OUT, and a sidecar
// that a result names by its full path is never found in a later round's place.
static Traces traces_for(const Job *job, const Step *step) {
    return (Traces){string_printf("%s/%ld-%s", job->scratch, (long)getpid(), step_name(step).text),
                    .log = string_printf("%s/%s.log", step->logs, step_name(step).text)};
}

static void traces_release(Traces *traces) {
    free(traces->out);
    free(traces->log);
    buf_release(&traces->tail);
}

static Strings environment(const Job *job, const Step *step, const char *out) {
    static const char *const unset[] = {GIT_LOCATION_VARIABLES};
    const char *env = job->settings->env;
    Strings settings = {0};
    for (size_t i = 0; i < COUNT_OF(unset); i++)
        vec_push(&settings, mem_string(unset[i]));
    vec_push(&settings, string_printf("NVTUI_OUT=%s", out));
    vec_push(&settings, string_printf("NVTUI_SIDE=%s", job_side_name(step->side)));
    vec_push(&settings, string_printf("NVTUI_ROUND=%d", step->round));
    vec_push(&settings, string_printf("NVTUI_COMMIT=%s", step->commit->text));
    vec_push(&settings, string_printf("NVTUI_ENV%s%s", *env ? "=" : "", env));
    vec_push(&settings, NULL);
    return settings;
}

// The launcher gets a shell of its own to start, so that it covers all of `a && b | c`.
static ProcessEnd execute(const Job *job, const Step *step, Traces *traces, Error *why) {
    const AgainstOptions *options = job->settings;
    const char *command = step->round ? options->run : options->build;
    char *launch = string_printf("%s \"$@\"", options->launcher);
    char *folder = path_join(job->worktrees[step->side].path, job->repository->prefix);
    Strings settings = environment(job, step, traces->out);
    Label label = step_label(job, step, "build");
    Progress progress = {label.text, traces->log, options->verbose == SWITCH_ON, &traces->tail};
    Process process = {step->round && *options->launcher
                           ? WORDS("sh", "-c", launch, "sh", "sh", "-c", command)
                           : WORDS("sh", "-c", command),
                       (const char *const *)settings.items, folder, .timeout = options->timeout};
    bool is_ready = disk_remove(traces->out, why) && disk_make_folder(traces->out, why) &&
                    disk_make_folder(step->logs, why) && disk_make_folder(folder, why);
    ProcessEnd end = is_ready ? progress_run(&progress, process, why).end : PROCESS_NOT_STARTED;
    strings_release(&settings);
    free(launch);
    free(folder);
    return interrupt_has_come() ? PROCESS_CANCELLED : end;
}

static void show_tail(const Job *job, const Buf *tail) {
    if (job->settings->verbose == SWITCH_ON || !tail->length)
        return;
    size_t start = tail->length - 1;
    for (int lines = 0; start && (tail->data[start - 1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    job_quote("  | ", "  | ", tail->data + start);
}

// `error` holds the end of the sentence.
static Attempt give_up(const Job *job, const Step *step, const Traces *traces, ProcessEnd end,
                       Error *error) {
    Label what = step->round ? label_printf("round %d", step->round) : (Label){"the build"};
    bool has_run = end != PROCESS_NOT_STARTED && end != PROCESS_CANCELLED;
    if (has_run)
        show_tail(job, &traces->tail);
    error_set(error, "%s of %s (%.7s) %s%s%s", what.text, job_side_name(step->side),
              step->commit->text, error->text, has_run ? "; its log is " : "",
              has_run ? traces->log : "");
    return has_run ? ATTEMPT_FAILED : ATTEMPT_STOPPED;
}

// A new worktree is the one sure way to be rid of a build, which may have written anywhere in it.
static bool check_out(Job *job, const Step *step, Error *error) {
    const char *path = job->worktrees[step->side].path;
    Strings *remarks = &job->worktrees[step->side].remarks;
    strings_release(remarks);
    job_tell("%s", step_label(job, step, "checkout").text);
    return ((step->is_incremental || worktree_remove(job->repository, path, error)) &&
            worktree_check_out(job->repository, path, step->commit, remarks, error)) ||
           fail(error, "cannot check out %.7s: %s", step->commit->text, error->text);
}

Attempt step_build(Job *job, const Step *step, Error *error) {
    ObjectId *built = &job->worktrees[step->side].built;
    bool *is_clean = &job->worktrees[step->side].is_clean;
    if (text_equal(built->text, step->commit->text) && (*is_clean || step->is_incremental))
        return ATTEMPT_DONE;
    *built = (ObjectId){""};
    *is_clean = !step->is_incremental;
    if (!check_out(job, step, error))
        return ATTEMPT_FAILED;
    Traces traces = traces_for(job, step);
    ProcessEnd end = *job->settings->build ? execute(job, step, &traces, error) : PROCESS_SUCCEEDED;
    Attempt attempt =
        end == PROCESS_SUCCEEDED ? ATTEMPT_DONE : give_up(job, step, &traces, end, error);
    if (attempt == ATTEMPT_DONE)
        *built = *step->commit;
    traces_release(&traces);
    return attempt;
}

// One is enough, since the comparison names the files that it cannot read.
static bool has_result(const char *folder, Error *why_not) {
    Tree tree;
    bool found = false;
    error_set(why_not, "$NVTUI_OUT has no file of a known format");
    tree_scan(&tree, folder, false, why_not);
    for (size_t i = 0; !found && i < tree.files.count; i++) {
        const TreeFile *file = &tree.files.items[i];
        Result *result;
        if (result_file_load(file->path, NULL, &result, why_not) == READ_DONE)
            found = result->benchmarks.count || fail(why_not, "%s: no benchmarks", file->name);
        else if (text_starts_with(why_not->text, folder))
            error_set(why_not, "$NVTUI_OUT%s", why_not->text + strlen(folder));
        result_free(result);
    }
    tree_release(&tree);
    return found;
}

Attempt step_run(const Job *job, const Step *step, char **results, Strings *remarks, Error *error) {
    Traces traces = traces_for(job, step);
    ProcessEnd end = execute(job, step, &traces, error);
    Attempt attempt = ATTEMPT_DONE;
    Error why_not;
    const Strings *of_checkout = &job->worktrees[step->side].remarks;
    for (size_t i = 0; i < of_checkout->count; i++)
        vec_push(remarks, mem_string(of_checkout->items[i]));
    *results = mem_string(traces.out);
    if (end == PROCESS_NOT_STARTED || end == PROCESS_CANCELLED) {
        attempt = give_up(job, step, &traces, end, error);
    } else if (!copy_linked_files(traces.out, &why_not) || !has_result(traces.out, &why_not)) {
        error_set(error, "%s and wrote no results (%s)", error->text, why_not.text);
        attempt = give_up(job, step, &traces, end, error);
    } else if (end != PROCESS_SUCCEEDED) {
        vec_push(remarks, text_printf_clean(
                              "round %d of %s %s, but wrote results, which count; its log is %s",
                              step->round, job_side_name(step->side), error->text, traces.log));
    }
    traces_release(&traces);
    return attempt;
}
