// `nvtui against`: resolves the revisions, measures or bisects them, and opens their comparison.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/snapshot.h"
#include "src/against/bisect.h"
#include "src/against/live.h"
#include "src/against/outputs.h"
#include "src/against/programs.h"
#include "src/commands.h"
#include "src/interrupt.h"
#include "src/options/options.h"

// Leaves commits[CMP] empty if CMP is the working tree.
static bool resolve(const Repository *repository, const AgainstOptions *settings,
                    ObjectId commits[SIDE_COUNT], Error *error) {
    if (settings->revision_count == 1 && revision_is_range(settings->revisions[REF]))
        return repository_resolve_range(repository, settings->revisions[REF], commits, error);
    for (size_t i = 0; i < settings->revision_count; i++) {
        if (revision_is_range(settings->revisions[i]))
            return fail(error, "'%s' names both sides, so it must stand alone",
                        settings->revisions[i]);
        if (!repository_resolve(repository, settings->revisions[i], &commits[i], error))
            return false;
    }
    return true;
}

// The default is inside .git, where `git status`, `git clean` and the user's tools do not see it.
// Reports show the path, so that is relative. The caller frees it.
static char *choose_folder(const Repository *repository, const AgainstOptions *settings) {
    if (settings->out)
        return mem_string(settings->out);
    if (!repository)
        return mem_string("nvtui-against");
    char *whole = path_join(repository->git_dir, "nvtui-against");
    char *relative = same_file_at(".git", repository->git_dir) ? mem_string(".git/nvtui-against")
                                                               : path_relative(whole);
    free(whole);
    return relative;
}

static bool is_own_output(const void *options, const char *path) {
    bool found = outputs_include(options, path);
    if (found)
        print_line("%s is an output of this job, so its changes do not count", path);
    return found;
}

static bool take_working_tree(AgainstJob *job, ObjectId *commit, Error *error) {
    char *index = path_join(job->scratch, "index");
    SnapshotRules rules = {is_own_output, job->options, &job->job_warnings};
    bool done = snapshot_take(&job->repository->git, index, commit, &rules, error);
    free(index);
    return done || fail(error, "cannot take the working tree: %s", error->text);
}

// The commands run in the user's current subfolder, so both commits must have it, or neither: one
// that neither has, such as an ignored build folder, is created.
static bool check_current_folder(const Repository *repository, const ObjectId commits[SIDE_COUNT],
                                 Error *error) {
    bool in_ref = repository_has_current_folder(repository, &commits[REF]);
    return in_ref == repository_has_current_folder(repository, &commits[CMP]) ||
           fail(error, "%.7s has no folder %s to run the commands in; start from one that it has",
                commits[in_ref ? CMP : REF].text, repository->prefix);
}

static void show_plan(const AgainstJob *job, const CommitPair *pair, const char *folder) {
    const AgainstOptions *settings = job->settings;
    Buf arguments = {0};
    for (size_t i = 0; i < settings->arguments.count; i++) {
        buf_separate(&arguments, " ");
        text_shell_quote(&arguments, settings->arguments.items[i]);
    }
    bool in_git = job->repository;
    const char *const lines[][2] = {
        {"ref", pair->titles[REF]},
        {"cmp", pair->titles[CMP]},
        {"in", in_git ? job->repository->prefix : ""},
        {"env", settings->env},
        {"build", in_git ? settings->build : ""},
        {"launcher", settings->launcher},
        {"run", in_git ? settings->run : ""},
        {"arguments", buf_text(&arguments)},
        {"out", folder},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        print_lines(label_printf("%-10s", lines[i][0]).text, "          ", lines[i][1]);
    buf_release(&arguments);
}

// Sets *ending if the explorer was opened meanwhile.
static bool measure_until_decided(AgainstJob *job, CommitPair *pair, Options *options,
                                  Ending *ending, Error *error) {
    AutoRounds rounds = {job, .pair = pair};
    bool done = auto_begin(&rounds, error);
    if (done && wants_explorer(options) && !options->lists_metrics)
        done = measure_under_explorer(&rounds, options, ending, error);
    while (done && *ending == ENDED_UNOPENED && !rounds.is_finished)
        done = auto_step(&rounds, NULL, error);
    if (done && rounds.is_finished)
        print_line("%s", buf_text(&rounds.status));
    else if (done && !interrupt_is_pending())
        print_line("Stopped early; the same command resumes from the finished rounds");
    auto_release(&rounds);
    return done;
}

static bool write_warnings(const AgainstJob *job, const CommitPair *pair, Error *error) {
    return write_side_warnings(&pair->rounds[REF], NULL, error) &&
           write_side_warnings(&pair->rounds[CMP], &job->job_warnings, error);
}

static bool measure_fixed(AgainstJob *job, CommitPair *pair, Error *error) {
    Side failed_side;
    int count = pair_rounds_with_full(pair, job->settings->rounds);
    return pair_measure(pair, job, count, &failed_side, error) == RUN_DONE &&
           write_warnings(job, pair, error);
}

static bool measure_by_bisection(AgainstJob *job, const CommitPair *pair, Error *error) {
    Buf result = {0};
    bool done = bisect(job, pair->commits, &result, error) && write_warnings(job, pair, error) &&
                (!result.length ||
                 (job_folder_upgrade(&job->folder, error) &&
                  disk_write_text(pair->rounds[CMP].folder, BISECTION_FILE, result.data, error)));
    buf_release(&result);
    return done;
}

static bool measure(AgainstJob *job, Options *options, const ObjectId commits[SIDE_COUNT],
                    const char *folder, Ending *ending, Error *error) {
    CommitPair pair;
    pair_init(&pair, job, job->folder.path, commits,
              (PairFlags){true, job->settings->force,
                          job->repository && job->settings->keep == SWITCH_ON});
    show_plan(job, &pair, folder);
    bool done = job->settings->bisect                      ? measure_by_bisection(job, &pair, error)
                : !pair_drop_cut_rounds(&pair, job, error) ? false
                : job->settings->rounds == ROUNDS_AUTO
                    ? measure_until_decided(job, &pair, options, ending, error)
                    : measure_fixed(job, &pair, error);
    if (!done)
        job_print_warnings(job, &job->job_warnings);
    options->view.job_rounds = rounds_count(&pair.rounds[CMP]);
    pair_release(&pair);
    return done;
}

static bool find_sides(AgainstJob *job, Programs *programs, ObjectId commits[SIDE_COUNT],
                       Error *error) {
    if (programs) {
        job->programs = programs;
        for (size_t i = 0; i < programs->warnings.count; i++)
            job_add_warning(job, "%s", programs->warnings.items[i]);
        return true;
    }
    return (*commits[CMP].text || take_working_tree(job, &commits[CMP], error)) &&
           check_current_folder(job->repository, commits, error);
}

// The folder stays locked while the comparison is open, because samples are read on demand. One of
// `repository` and `programs` is NULL.
static int run_job(Options *options, Repository *repository, Programs *programs,
                   ObjectId commits[SIDE_COUNT]) {
    AgainstJob job;
    Error error;
    Ending ending = ENDED_UNOPENED;
    char *folder = choose_folder(repository, &options->against);
    char *ref = path_join(folder, job_side_name(REF)), *cmp = path_join(folder, job_side_name(CMP));
    options->paths[REF] = ref;
    options->paths[CMP] = cmp;
    options->path_count = SIDE_COUNT;
    options->other_gate = &job.gate_of_ends;
    bool done = job_open(&job, options, repository, folder, &error) &&
                outputs_check(options, &error) && find_sides(&job, programs, commits, &error) &&
                measure(&job, options, commits, folder, &ending, &error);
    job_clean_up(&job);
    if (interrupt_is_pending())
        say("interrupted; the finished rounds are kept for the next time");
    else if (!done)
        say(error.text);
    interrupt_resume();
    int status = !done                      ? EXIT_TROUBLE
                 : ending == ENDED_UNOPENED ? compare_main(options)
                                            : compare_after_explorer(options, ending);
    options->other_gate = NULL;
    job_release(&job);
    free(ref);
    free(cmp);
    free(folder);
    return status;
}

static int against_programs(Options *options) {
    Programs programs = {0};
    Error error;
    bool is_ready = against_options_complete(options, ".", &error) &&
                    programs_find(&programs, &options->against, &error) && interrupt_defer(&error);
    if (!is_ready)
        say(error.text);
    int status =
        is_ready ? run_job(options, NULL, &programs, (ObjectId[]){{""}, {""}}) : EXIT_TROUBLE;
    programs_release(&programs);
    return status;
}

int against_main(Options *options) {
    if (options->against.programs)
        return against_programs(options);
    Repository repository;
    ObjectId commits[SIDE_COUNT] = {{""}, {""}};
    Error error;
    bool is_ready = repository_open(&repository, &error) &&
                    resolve(&repository, &options->against, commits, &error) &&
                    against_options_complete(options, repository.root, &error) &&
                    interrupt_defer(&error);
    if (!is_ready)
        say(error.text);
    repository.git.cancellation = interrupt_cancellation();
    int status = is_ready ? run_job(options, &repository, NULL, commits) : EXIT_TROUBLE;
    repository_release(&repository);
    return status;
}
