#include "src/against/against.h"

#include "core/base/file.h"
#include "core/run/snapshot.h"
#include "src/against/bisect.h"
#include "src/against/outputs.h"
#include "src/against/pair.h"
#include "src/against/remarks.h"
#include "src/compare.h"
#include "src/interrupt.h"

// CMP's is left empty for the working tree.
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

// Inside the git folder it is out of the way of `git status`, `git clean` and the user's tools.
// The caller frees it.
static char *choose_folder(const Repository *repository, const AgainstOptions *settings) {
    if (settings->out)
        return mem_string(settings->out);
    struct stat here, there;
    bool is_here = stat(".git", &here) == 0 && stat(repository->git_dir, &there) == 0 &&
                   same_file(&here, &there);
    return path_join(is_here ? ".git" : repository->git_dir, "nvtui-against");
}

static bool take_working_tree(Job *job, ObjectId *commit, Error *error) {
    char *index = path_join(job->scratch, "index");
    bool done = snapshot_take(&job->repository->git, index, commit, &job->notes, error);
    free(index);
    return done || fail(error, "cannot take the working tree: %s", error->text);
}

// One that neither side has, such as an ignored build folder, is made.
static bool check_current_folder(const Repository *repository, const ObjectId commits[SIDE_COUNT],
                                 Error *error) {
    bool in_ref = repository_has_current_folder(repository, &commits[REF]);
    return in_ref == repository_has_current_folder(repository, &commits[CMP]) ||
           fail(error, "%.7s has no folder %s to run the commands in; start from one that it has",
                commits[in_ref ? CMP : REF].text, repository->prefix);
}

static void show_plan(const Job *job, const Pair *pair, const char *folder) {
    const AgainstOptions *settings = job->settings;
    const char *const lines[][2] = {
        {"ref", pair->titles[REF]},      {"cmp", pair->titles[CMP]},
        {"in", job->repository->prefix}, {"env", settings->env},
        {"build", settings->build},      {"launcher", settings->launcher},
        {"run", settings->run},          {"out", folder},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        job_quote(label_printf("%-10s", lines[i][0]).text, "          ", lines[i][1]);
}

static bool measure(Job *job, const ObjectId commits[SIDE_COUNT], const char *folder,
                    Error *error) {
    Pair pair;
    Side culprit;
    pair_init(&pair, job, job->folder.path, commits,
              (PairTerms){true, job->settings->force, job->settings->keep == SWITCH_ON});
    show_plan(job, &pair, folder);
    bool done = job->settings->bisect ? bisect(job, commits, error)
                                      : pair_measure(&pair, job, job->settings->rounds, &culprit,
                                                     error) == ATTEMPT_DONE;
    done = done && remarks_publish(&pair.rounds[REF], NULL, error) &&
           remarks_publish(&pair.rounds[CMP], &job->notes, error);
    if (!done)
        job_warn(job, &job->notes);
    pair_release(&pair);
    return done;
}

static int open_comparison(Options *options, const char *folder) {
    char *ref = path_join(folder, job_side_name(REF)), *cmp = path_join(folder, job_side_name(CMP));
    options->paths[REF] = ref;
    options->paths[CMP] = cmp;
    options->path_count = SIDE_COUNT;
    int status = compare_main(options);
    free(ref);
    free(cmp);
    return status;
}

// The folder stays locked while it is on show, since samples are read only when they are needed.
static int run_job(Options *options, Repository *repository, ObjectId commits[SIDE_COUNT]) {
    Job job;
    Error error;
    char *folder = choose_folder(repository, &options->against);
    repository->git.cancellation = interrupt_cancellation();
    bool done =
        job_open(&job, options, repository, folder, &error) && outputs_check(options, &error) &&
        (*commits[CMP].text || take_working_tree(&job, &commits[CMP], &error)) &&
        check_current_folder(repository, commits, &error) && measure(&job, commits, folder, &error);
    job_clean_up(&job);
    if (interrupt_has_come())
        say("interrupted; the finished rounds are kept for the next time");
    else if (!done)
        say(error.text);
    interrupt_resume();
    int status = done ? open_comparison(options, folder) : EXIT_TROUBLE;
    job_release(&job);
    free(folder);
    return status;
}

int against_main(Options *options) {
    Repository repository;
    ObjectId commits[SIDE_COUNT] = {{""}, {""}};
    Error error;
    bool is_ready = repository_open(&repository, &error) &&
                    resolve(&repository, &options->against, commits, &error) &&
                    against_options_complete(&options->against, repository.root, &error) &&
                    interrupt_defer(&error);
    if (!is_ready)
        say(error.text);
    int status = is_ready ? run_job(options, &repository, commits) : EXIT_TROUBLE;
    repository_release(&repository);
    return status;
}
