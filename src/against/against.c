// `nvtui against`: resolves the revisions, measures or bisects them, and opens their comparison.
#include "core/base/text.h"
#include "core/run/snapshot.h"
#include "src/against/auto_rounds.h"
#include "src/against/bisect.h"
#include "src/against/outputs.h"
#include "src/against/programs.h"
#include "src/commands.h"
#include "src/interrupt.h"

#include <pthread.h>
#include <signal.h>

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
    if (same_file_at(".git", repository->git_dir))
        return mem_string(".git/nvtui-against");
    return path_relative(path_in(repository->git_dir, "nvtui-against").text);
}

static bool is_own_output(const void *options, const char *path) {
    bool found = outputs_include(options, path);
    if (found)
        print_line("%s is an output of this job, so its changes do not count", path);
    return found;
}

static bool take_working_tree(AgainstJob *job, ObjectId *commit, Error *error) {
    SnapshotRules rules = {is_own_output, job->options, &job->job_warnings};
    return snapshot_take(&job->repository->git, path_in(job->scratch.text, "index").text, commit,
                         &rules, error) ||
           fail(error, "cannot take the working tree: %s", error->text);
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

// Until the thread is joined, only it touches this, the rounds and the job.
typedef struct {
    AutoRounds *rounds;
    bool has_failed;
    Error error;
} Measurer;

// Requests wait for the full rounds, which measure every row anyway.
static bool take_step(AutoRounds *rounds, Error *error) {
    JobLink *link = rounds->job->link;
    Marks requests = {0};
    if (auto_is_past_full_rounds(rounds))
        requests = job_link_take_requests(link, rounds->is_finished);
    bool is_over = rounds->is_finished && !requests.count;
    *error = (Error){""};
    bool goes_on = !is_over && auto_step(rounds, &requests, error);
    vec_release(&requests);
    job_link_set_status(link, buf_text(&rounds->status));
    job_link_announce_rounds(link);
    return goes_on;
}

static void *keep_measuring(void *context) {
    Measurer *measurer = context;
    while (take_step(measurer->rounds, &measurer->error))
        continue;
    measurer->has_failed = *measurer->error.text && !is_cancelled(interrupt_cancellation());
    if (measurer->has_failed)
        job_link_fail(measurer->rounds->job->link, measurer->error.text);
    return NULL;
}

// The thread blocks the signals that the explorer handles, so that they wake the explorer's poll.
static bool start_thread(pthread_t *thread, Measurer *measurer, Error *error) {
    static const int numbers[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t blocked, before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&blocked, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int problem = pthread_create(thread, NULL, keep_measuring, measurer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !problem || fail(error, "cannot start a thread: %s", strerror(problem));
}

static bool explore_beside(Measurer *measurer, Options *options, Comparison **comparison,
                           Ending *ending, Error *error) {
    Preferences preferences = explorer_preferences(options);
    preferences.job = measurer->rounds->job->link;
    job_link_set_status(preferences.job, buf_text(&measurer->rounds->status));
    pthread_t thread;
    if (!start_thread(&thread, measurer, error))
        return false;
    *ending = explorer_run(comparison, &options->view, preferences);
    job_link_close(preferences.job);
    if (*ending != ENDED_UNOPENED)
        interrupt_cancel_children();
    pthread_join(thread, NULL);
    *error = measurer->error;
    return !measurer->has_failed;
}

// Shows the explorer while `--rounds auto` goes on measuring on a thread of its own. Quitting ends
// the run in progress, and is no failure. If the terminal cannot show the explorer, all the rounds
// are run.
static bool measure_under_explorer(AutoRounds *rounds, Options *options, Ending *ending,
                                   Error *error) {
    AgainstJob *job = rounds->job;
    job->link = job_link_new(interrupt_cancellation(), error);
    if (!job->link)
        return false;
    Comparison *comparison =
        comparison_open(options->paths, &options->view.criteria, options->jobs, NULL, error);
    bool done = comparison &&
                explore_beside(&(Measurer){.rounds = rounds}, options, &comparison, ending, error);
    comparison_free(comparison);
    job_link_free(job->link);
    job->link = NULL;
    return done;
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

static bool measure_by_bisection(AgainstJob *job, const CommitPair *pair, Error *error) {
    Buf result = {0};
    bool done = bisect(job, pair->commits, &result, error) &&
                pair_write_warnings(pair, NULL, error) &&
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
    bool done = job->settings->bisect ? measure_by_bisection(job, &pair, error)
                                      : pair_drop_cut_rounds(&pair, error);
    if (done && job->settings->rounds == ROUNDS_AUTO)
        done = measure_until_decided(job, &pair, options, ending, error);
    else if (done && !job->settings->bisect)
        done = pair_measure(&pair, pair_rounds_with_full(&pair, job->settings->rounds), error) ==
                   RUN_DONE &&
               pair_write_warnings(&pair, NULL, error);
    if (!done)
        job_print_warnings(job, &job->job_warnings);
    options->view.job_rounds = rounds_count(&pair.rounds[CMP]);
    pair_release(&pair);
    return done;
}

static bool find_sides(AgainstJob *job, Programs *programs, ObjectId commits[SIDE_COUNT],
                       Error *error) {
    if (job->repository)
        return (*commits[CMP].text || take_working_tree(job, &commits[CMP], error)) &&
               check_current_folder(job->repository, commits, error);
    job->programs = programs;
    job->runner = &programs_runner;
    words_add_vec(&job->job_warnings, &programs->warnings);
    return true;
}

// The folder stays locked while the comparison is open, because samples are read on demand. With
// --programs, `repository` is NULL.
static int run_job(Options *options, Repository *repository, Programs *programs,
                   ObjectId commits[SIDE_COUNT]) {
    AgainstJob job;
    Error error;
    Ending ending = ENDED_UNOPENED;
    char *folder = choose_folder(repository, &options->against);
    Path ref = path_in(folder, job_side_name(REF)), cmp = path_in(folder, job_side_name(CMP));
    options->paths[REF] = ref.text;
    options->paths[CMP] = cmp.text;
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
    int status = EXIT_TROUBLE;
    if (done)
        status = ending == ENDED_UNOPENED ? compare_main(options)
                                          : compare_after_explorer(options, ending);
    options->paths[REF] = options->paths[CMP] = NULL;
    options->other_gate = NULL;
    job_release(&job);
    free(folder);
    return status;
}

int against_main(Options *options) {
    Repository repository = {0};
    Programs programs = {0};
    ObjectId commits[SIDE_COUNT] = {{""}, {""}};
    Error error;
    bool in_git = !options->against.programs;
    bool is_ready = (!in_git || (repository_open(&repository, &error) &&
                                 resolve(&repository, &options->against, commits, &error))) &&
                    against_options_complete(options, in_git ? repository.root : ".", &error) &&
                    (in_git || programs_find(&programs, &options->against, &error)) &&
                    interrupt_defer(&error);
    if (!is_ready)
        say(error.text);
    repository.git.cancellation = interrupt_cancellation();
    int status =
        is_ready ? run_job(options, in_git ? &repository : NULL, &programs, commits) : EXIT_TROUBLE;
    programs_release(&programs);
    repository_release(&repository);
    return status;
}
