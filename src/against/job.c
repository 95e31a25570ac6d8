#include "src/against/job.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/run/worktree.h"
#include "src/interrupt.h"
#include "src/progress.h"

#include <unistd.h>

// Marks the worktrees as reusable. It is written only on a clean exit, so that a worktree whose
// build was killed halfway is never reused.
#define KEPT_MARK "work/kept"

const char *job_side_name(Side side) {
    return side == REF ? "ref" : "cmp";
}

void add_recipe_line(Buf *recipe, const char *name, const char *value) {
    buf_printf(recipe, "%s ", name);
    text_shell_quote(recipe, value);
    buf_add_char(recipe, '\n');
}

void job_add_warning(AgainstJob *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(&job->job_warnings, text_vprintf_clean(format, arguments));
    va_end(arguments);
}

void job_print_warnings(AgainstJob *job, const Strings *lines) {
    for (size_t i = 0; !job->link && i < lines->count; i++)
        if (map_claim(&job->printed_warnings, lines->items[i]))
            say_warning(lines->items[i]);
}

void print_lines(const char *first_prefix, const char *next_prefix, const char *text) {
    for (const char *prefix = first_prefix; *text; prefix = next_prefix) {
        Buf line = {0};
        for (; *text && *text != '\n'; text++)
            buf_add_bytes(&line, strchr("\t\r", *text) ? " " : text, 1);
        text += *text == '\n';
        print_line("%s%s", prefix, buf_text(&line));
        buf_release(&line);
    }
}

enum { TAIL_LINES = 20 };

static Label invocation_name(const Invocation *invocation) {
    const char *side = job_side_name(invocation->side);
    return invocation->round ? label_printf("%s-round-%d", side, invocation->round)
                             : label_printf("%s-build", side);
}

// The explorer keeps a label on the screen while it runs, so there the time would be out of date.
static Label progress_label(const AgainstJob *job, const Invocation *invocation,
                            const char *activity) {
    int seconds = (int)(clock_now() - job->start_time);
    Label round = invocation->round_count
                      ? label_printf("round %d of %d", invocation->round, invocation->round_count)
                      : label_printf("round %d", invocation->round);
    Label time = job->link ? (Label){""} : label_printf("[%d:%02d] ", seconds / 60, seconds % 60);
    return label_printf("%s%s %s", time.text, job_side_name(invocation->side),
                        invocation->round ? round.text : activity);
}

// $NVTUI_OUT includes our process id and the round. So a surviving child of a killed job cannot
// write into it, and an absolute sidecar path in one result never resolves to a later round's file.
static CommandOutput command_output_for(const AgainstJob *job, const Invocation *invocation) {
    return (CommandOutput){
        path_printf("%s/%ld-%s", job->scratch.text, (long)getpid(),
                    invocation_name(invocation).text),
        .log = path_printf("%s/%s.log", invocation->logs, invocation_name(invocation).text)};
}

const Strings *plan_options(const RoundPlan *plan, Side side, const char *file) {
    for (size_t i = 0; i < plan->runs.count; i++)
        if (text_equal(plan->runs.items[i].file, file))
            return &plan->runs.items[i].options[side];
    return NULL;
}

static Strings environment(const AgainstJob *job, const Invocation *invocation, const char *out) {
    const char *env = job->settings->env;
    Strings settings = {0};
    words_add(&settings, GIT_LOCATION_VARIABLES);
    vec_push(&settings, string_printf("NVTUI_OUT=%s", out));
    vec_push(&settings, string_printf("NVTUI_SIDE=%s", job_side_name(invocation->side)));
    vec_push(&settings, string_printf("NVTUI_ROUND=%d", invocation->round));
    vec_push(&settings, string_printf("NVTUI_COMMIT%s%s", job->repository ? "=" : "",
                                      invocation->commit->text));
    const Strings *options =
        invocation->plan ? plan_options(invocation->plan, invocation->side, "") : NULL;
    Buf arguments = {0};
    buf_add(&arguments, "NVTUI_ARGS=");
    for (size_t i = 0; options && i < options->count; i++)
        buf_printf(&arguments, "%s%s", i ? " " : "", options->items[i]);
    vec_push(&settings, buf_take(&arguments));
    vec_push(&settings, string_printf("NVTUI_ENV%s%s", *env ? "=" : "", env));
    return settings;
}

static ProcessEnd run_words(const AgainstJob *job, const Invocation *invocation, Process process,
                            const char *label, CommandOutput *output, Error *why) {
    Strings settings = environment(job, invocation, output->out.text);
    bool is_launched = *job->settings->launcher && (invocation->round || job->programs);
    process = (Process){process.argv, words_end(&settings), process.folder, output->printed,
                        .timeout = job->settings->timeout};
    Progress progress = {label,
                         output->log.text,
                         job->settings->verbose == SWITCH_ON && !job->link,
                         &output->tail,
                         .is_silent = job->link,
                         .is_transient = job->is_brief,
                         .launcher = is_launched ? job->settings->launcher : NULL};
    if (job->link)
        job_link_set_activity(job->link, label);
    ProcessEnd end = make_folder(invocation->logs, why) ? progress_run(&progress, process, why).end
                                                        : PROCESS_NOT_STARTED;
    strings_release(&settings);
    return is_cancelled(interrupt_cancellation()) ? PROCESS_CANCELLED : end;
}

ProcessEnd job_run_program(const AgainstJob *job, const Invocation *invocation, const char *name,
                           const char *const *argv, CommandOutput *output, Error *why) {
    char *label = text_printf_clean("%s: %s", progress_label(job, invocation, "list").text, name);
    output->log =
        path_printf("%s/%s-%s.log", invocation->logs, invocation_name(invocation).text, name);
    ProcessEnd end = run_words(job, invocation, (Process){.argv = argv}, label, output, why);
    free(label);
    return end;
}

// The launcher is given `sh -c COMMAND`, so that it applies to the whole of `a && b | c`.
static ProcessEnd run_in_worktree(const AgainstJob *job, const Invocation *invocation,
                                  CommandOutput *output, Error *why) {
    const char *command = invocation->round ? job->settings->run : job->settings->build;
    Path folder = path_in(job->worktrees[invocation->side].path.text, job->repository->prefix);
    if (!make_folder(folder.text, why))
        return PROCESS_NOT_STARTED;
    return run_words(job, invocation, (Process){WORDS("sh", "-c", command), .folder = folder.text},
                     progress_label(job, invocation, "build").text, output, why);
}

static ProcessEnd execute(const AgainstJob *job, const Invocation *invocation,
                          CommandOutput *output, Error *why) {
    if (!disk_remove(output->out.text, why) || !make_folder(output->out.text, why))
        return PROCESS_NOT_STARTED;
    return job->runner->run(job, invocation, output, why);
}

static void show_tail(const AgainstJob *job, const Buf *tail) {
    if (job->settings->verbose == SWITCH_ON || job->link || !tail->length)
        return;
    size_t start = tail->length - 1;
    for (int lines = 0; start && (tail->data[start - 1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    print_lines("  | ", "  | ", tail->data + start);
}

// On entry `error` says how the command ended; this makes it a whole sentence.
static RunStatus report_failure(const AgainstJob *job, const Invocation *invocation,
                                const CommandOutput *output, ProcessEnd end, Error *error) {
    Label what =
        invocation->round ? label_printf("round %d", invocation->round) : (Label){"the build"};
    bool has_run = end != PROCESS_NOT_STARTED && end != PROCESS_CANCELLED;
    if (has_run)
        show_tail(job, &output->tail);
    Label commit =
        job->repository ? label_printf(" (%.7s)", invocation->commit->text) : (Label){""};
    error_set(error, "%s of %s%s %s%s%s", what.text, job_side_name(invocation->side), commit.text,
              error->text, has_run ? "; its log is " : "", has_run ? output->log.text : "");
    return has_run ? RUN_FAILED : RUN_ABORTED;
}

// A clean build gets a new worktree, because the previous build may have written anywhere in the
// old.
static bool check_out(AgainstJob *job, const Invocation *invocation, Error *error) {
    const char *path = job->worktrees[invocation->side].path.text;
    Strings *warnings = &job->worktrees[invocation->side].warnings;
    strings_release(warnings);
    if (!job->link && !job->is_brief)
        print_line("%s", progress_label(job, invocation, "checkout").text);
    return ((invocation->is_incremental || worktree_remove(job->repository, path, error)) &&
            worktree_check_out(job->repository, path, invocation->commit, warnings, error)) ||
           fail(error, "cannot check out %.7s: %s", invocation->commit->text, error->text);
}

static RunStatus build_commit(AgainstJob *job, const Invocation *invocation, Error *error) {
    ObjectId *built = &job->worktrees[invocation->side].built;
    bool *is_clean = &job->worktrees[invocation->side].is_clean;
    if (text_equal(built->text, invocation->commit->text) &&
        (*is_clean || invocation->is_incremental))
        return RUN_DONE;
    *built = (ObjectId){""};
    *is_clean = !invocation->is_incremental;
    if (!check_out(job, invocation, error))
        return RUN_FAILED;
    CommandOutput output = command_output_for(job, invocation);
    ProcessEnd end =
        *job->settings->build ? execute(job, invocation, &output, error) : PROCESS_SUCCEEDED;
    RunStatus status =
        end == PROCESS_SUCCEEDED ? RUN_DONE : report_failure(job, invocation, &output, end, error);
    if (status == RUN_DONE)
        *built = *invocation->commit;
    buf_release(&output.tail);
    return status;
}

static void describe_commit(const AgainstJob *job, Side side, const ObjectId *commit, Buf *recipe) {
    (void)side;
    add_recipe_line(recipe, "commit", commit->text);
    add_recipe_line(recipe, "folder", job->repository->prefix);
    add_recipe_line(recipe, "build", job->settings->build);
    add_recipe_line(recipe, "run", job->settings->run);
}

static const Runner commit_runner = {describe_commit, build_commit, run_in_worktree};

// One readable result is enough, because the comparison will name the files that it cannot read.
static bool has_result(const char *folder, const TableRequest *tables, Error *why_not) {
    Tree tree;
    bool found = false;
    error_set(why_not, "$NVTUI_OUT has no file of a known format");
    tree_scan(&tree, folder, tables->values.count ? SCAN_WITH_TABLES : SCAN_RESULTS, why_not);
    if (tree.other_table)
        error_set(why_not, "%s; --value names the measurements of a table such as %s",
                  why_not->text, path_name(tree.other_table));
    for (size_t i = 0; !found && i < tree.files.count; i++) {
        const TreeFile *file = &tree.files.items[i];
        Result *result;
        if (result_file_load(file->path, &(ReadOptions){.tables = *tables}, NULL, &result,
                             why_not) == READ_DONE)
            found = result->benchmarks.count || result->cells ||
                    fail(why_not, "%s: no benchmarks", file->name);
        else if (text_starts_with(why_not->text, folder))
            error_set(why_not, "$NVTUI_OUT%s", why_not->text + strlen(folder));
        result_unref(result);
    }
    tree_release(&tree);
    return found;
}

RunStatus job_run_round(const AgainstJob *job, const Invocation *invocation, Path *results,
                        Strings *warnings, Error *error) {
    CommandOutput output = command_output_for(job, invocation);
    ProcessEnd end = execute(job, invocation, &output, error);
    RunStatus status = RUN_DONE;
    Error why_not;
    words_add_vec(warnings, &job->worktrees[invocation->side].warnings);
    *results = output.out;
    if (end == PROCESS_NOT_STARTED || end == PROCESS_CANCELLED) {
        status = report_failure(job, invocation, &output, end, error);
    } else if (!copy_linked_files(output.out.text, &why_not) ||
               !has_result(output.out.text, &job->options->view.criteria.tables, &why_not)) {
        error_set(error, "%s and wrote no results (%s)", error->text, why_not.text);
        status = report_failure(job, invocation, &output, end, error);
    } else if (end != PROCESS_SUCCEEDED) {
        char *log = path_relative(output.log.text); // reports show it
        vec_push(warnings,
                 text_printf_clean("round %d of %s %s" FAILED_ROUND_WORDS "; its log is %s",
                                   invocation->round, job_side_name(invocation->side), error->text,
                                   log));
        free(log);
    }
    buf_release(&output.tail);
    return status;
}

static bool remove_worktrees(const AgainstJob *job, Error *error) {
    if (!job->repository)
        return true;
    bool done = true;
    for (Side side = 0; side < SIDE_COUNT; side++)
        done &= worktree_remove(job->repository, job->worktrees[side].path.text, error);
    return done && disk_remove(path_in(job->folder.path, "work").text, error);
}

static bool clear_leftovers(const AgainstJob *job, Error *error) {
    Path mark = path_in(job->folder.path, KEPT_MARK);
    bool done = disk_has(mark.text) ? disk_remove(mark.text, error) : remove_worktrees(job, error);
    return done && disk_remove(job->scratch.text, error) && make_folder(job->scratch.text, error);
}

static bool is_inside(const char *path, const char *folder) {
    return text_starts_with(path, folder) && strchr("/", path[strlen(folder)]);
}

bool job_open(AgainstJob *job, const Options *options, const Repository *repository,
              const char *path, Error *error) {
    *job = (AgainstJob){options,
                        &options->against,
                        repository,
                        .runner = &commit_runner,
                        .view = view_copy(&options->view),
                        .start_time = clock_now()};
    if (!job_folder_claim(&job->folder, path, error))
        return false;
    if (repository && is_inside(repository->root, job->folder.path))
        return fail(error, "this checkout lies inside %s; give another --out", path);
    job->scratch = path_in(job->folder.path, "scratch");
    for (Side side = 0; side < SIDE_COUNT; side++)
        job->worktrees[side].path =
            path_printf("%s/work/%s", job->folder.path, job_side_name(side));
    return clear_leftovers(job, error);
}

static bool keep_worktrees(const AgainstJob *job, Error *error) {
    if (!disk_has(job->worktrees[REF].path.text) && !disk_has(job->worktrees[CMP].path.text))
        return true;
    print_line("The worktrees are kept in %s/work", job->folder.path);
    return disk_write_text(job->folder.path, KEPT_MARK, "", error);
}

void job_clean_up(AgainstJob *job) {
    Error error;
    if (!*job->scratch.text)
        return;
    if (!(job->settings->keep == SWITCH_ON ? keep_worktrees : remove_worktrees)(job, &error))
        say_warning(error.text);
    if (!disk_remove(job->scratch.text, &error))
        say_warning(error.text);
}

void job_release(AgainstJob *job) {
    job_folder_release(&job->folder);
    view_release(job->view);
    free(job->view);
    for (Side side = 0; side < SIDE_COUNT; side++)
        strings_release(&job->worktrees[side].warnings);
    strings_release(&job->job_warnings);
    map_release(&job->printed_warnings);
    gate_result_release(&job->gate_of_ends);
}
