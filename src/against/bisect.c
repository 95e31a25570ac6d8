#include "src/against/bisect.h"

#include "core/base/text.h"
#include "src/against/commit_pair.h"
#include "src/against/regression.h"

// Each step of the search compares one commit with BASE. BASE is measured again every time,
// alternating with the commit, because the machine drifts over a long search. The steps are stored
// in this subfolder, so that a search can be resumed.
#define STEPS_FOLDER "steps"

// While a step is inconclusive its rounds are doubled, up to this multiple of --rounds.
enum { MAX_ROUNDS_FACTOR = 4 };

typedef VEC(ObjectId) ObjectIds;

// The suspects are the ancestors of the earliest bad commit that are not ancestors of a good one.
// Unlike `git bisect`, the search writes no refs. It borrows the job and the result.
typedef struct {
    AgainstJob *job;
    ObjectId base, bad;
    Buf *result;
    Regression regression;
    ObjectIds good, skipped;
    ObjectIds suspects; // `bad` among them; those that halve the rest best come first
} Bisection;

static Path step_folder(const AgainstJob *job, const ObjectId commits[SIDE_COUNT]) {
    return path_printf("%s/" STEPS_FOLDER "/%.12s-%.12s", job->folder.path, commits[REF].text,
                       commits[CMP].text);
}

// Reuses the rounds in the job's own ref and cmp folders, if they are of the same pair.
static bool open_step_pair(CommitPair *pair, AgainstJob *job, const ObjectId commits[SIDE_COUNT],
                           Error *error) {
    pair_init(pair, job, step_folder(job, commits).text, commits,
              (PairFlags){.is_incremental = job->settings->keep == SWITCH_ON});
    return (job->settings->force || pair_copy_rounds(pair, job->folder.path, error)) &&
           pair_drop_cut_rounds(pair, error);
}

// Opens the pair in the job's own ref and cmp folders, reusing the rounds of a step. A bad commit
// is confirmed with clean builds, because stale files of an incremental build may be all that made
// it look bad.
static bool open_final_pair(CommitPair *pair, AgainstJob *job, const ObjectId commits[SIDE_COUNT],
                            bool confirms_commit, Error *error) {
    pair_init(pair, job, job->folder.path, commits,
              (PairFlags){true, job->settings->force,
                          job->settings->keep == SWITCH_ON && !confirms_commit});
    return pair_drop_cut_rounds(pair, error) &&
           pair_copy_rounds(pair, step_folder(job, commits).text, error) &&
           pair_drop_cut_rounds(pair, error);
}

static void print_inconclusive(const CommitPair *pair) {
    print_line("Not clear after %d round%s", pair->measured, plural((size_t)pair->measured));
}

// Measures the two ends and records their regression, adding rounds while the evidence is weak.
static bool find_regression(AgainstJob *job, const ObjectId ends[SIDE_COUNT],
                            Regression *regression, Error *error) {
    CommitPair pair;
    bool done = open_step_pair(&pair, job, ends, error);
    print_line("Measuring BASE and NEW");
    for (int factor = 1; done; factor *= 2) {
        int rounds = factor * job->settings->rounds;
        done = pair_measure(&pair, rounds, error) == RUN_DONE &&
               regression_find(regression, job->options, pair.folders, error);
        if (!done || factor == MAX_ROUNDS_FACTOR || !regression_is_weak(regression))
            break;
        print_inconclusive(&pair);
        regression_release(regression);
    }
    pair_release(&pair);
    return done;
}

static RunStatus measure_until_conclusive(CommitPair *pair, const Regression *regression,
                                          Reproduction *reproduction, CommitVerdict *verdict,
                                          Error *error) {
    for (int factor = 1;; factor *= 2) {
        RunStatus status = pair_measure(pair, factor * pair->job->settings->rounds, error);
        if (status != RUN_DONE || !regression->rows.count)
            return status;
        if (!regression_reproduce(regression, pair->job->options, pair->folders, reproduction,
                                  error))
            return RUN_ABORTED;
        *verdict = commit_verdict(reproduction, factor == MAX_ROUNDS_FACTOR);
        if (*verdict != COMMIT_INCONCLUSIVE || factor == MAX_ROUNDS_FACTOR)
            return RUN_DONE;
        print_inconclusive(pair);
    }
}

static void print_verdict(const CommitPair *pair, const Regression *regression,
                          const Reproduction *reproduction, CommitVerdict verdict) {
    const char *commit = pair->commits[CMP].text;
    if (verdict == COMMIT_GOOD)
        print_line("%.7s is good", commit);
    else if (verdict == COMMIT_BAD)
        print_line("%.7s is bad, in %zu of %zu row%s", commit, reproduction->row_count,
                   regression->rows.count, plural(regression->rows.count));
    else if (verdict == COMMIT_INCONCLUSIVE)
        print_line("%.7s is skipped: it is still inconclusive after %d rounds", commit,
                   pair->measured);
    else
        print_line("%.7s is skipped: its results lack rows of the regression", commit);
}

// Measures one commit against BASE and prints the verdict. A commit that cannot be built or run is
// untestable; this fails only if BASE cannot be measured, or the job is aborted.
static bool try_commit(const Bisection *bisection, const ObjectId *commit, CommitVerdict *verdict,
                       Error *error) {
    AgainstJob *job = bisection->job;
    const Regression *regression = &bisection->regression;
    const ObjectId commits[] = {bisection->base, *commit};
    CommitPair pair;
    Reproduction reproduction = {0};
    RunStatus status = RUN_FAILED;
    bool lacks_folder = repository_has_current_folder(job->repository, &commits[REF]) &&
                        !repository_has_current_folder(job->repository, &commits[CMP]);
    if (!open_step_pair(&pair, job, commits, error))
        status = RUN_ABORTED;
    else if (lacks_folder)
        error_set(error, "it has no folder %s", job->repository->prefix);
    else
        status = measure_until_conclusive(&pair, regression, &reproduction, verdict, error);
    bool is_skipped = status == RUN_FAILED && (lacks_folder || pair.failed_side == CMP);
    if (is_skipped) {
        *verdict = COMMIT_UNTESTABLE;
        print_line("%.7s is skipped: %s", commits[CMP].text, error->text);
    } else if (status == RUN_DONE) {
        print_verdict(&pair, regression, &reproduction, *verdict);
    }
    pair_release(&pair);
    return is_skipped || status == RUN_DONE;
}

// Measures the pair that the job ends by showing, and looks for the regression in it, if any.
static RunStatus measure_final_pair(const Bisection *bisection, const ObjectId commits[SIDE_COUNT],
                                    Reproduction *reproduction, Error *error) {
    const Regression *regression = &bisection->regression;
    CommitPair pair;
    CommitVerdict verdict = COMMIT_UNTESTABLE;
    RunStatus status =
        open_final_pair(&pair, bisection->job, commits, regression->rows.count, error)
            ? measure_until_conclusive(&pair, regression, reproduction, &verdict, error)
            : RUN_ABORTED;
    pair_release(&pair);
    return status;
}

#define GOLDEN_RATIO 1.618033988749895

static bool is_among(const ObjectIds *list, const ObjectId *commit) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].text, commit->text))
            return true;
    return false;
}

static bool suspects_update(Bisection *bisection, Error *error) {
    Strings words = {0};
    words_add(&words, "rev-list", "--bisect-all", bisection->bad.text, "--not");
    for (size_t i = 0; i < bisection->good.count; i++)
        words_add(&words, bisection->good.items[i].text);
    words_add(&words, "--");
    char *list = git_text(&bisection->job->repository->git, words_end(&words), error);
    bisection->suspects.count = 0;
    ObjectId commit;
    for (const char *line = list; line && object_id_parse(line, &commit);) {
        vec_push(&bisection->suspects, commit);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    bool listed = list;
    strings_release(&words);
    free(list);
    return listed;
}

// Commits that do not build tend to be adjacent, so after a skip a distant commit is tried. The
// choice is deterministic, so that a resumed search picks the same commits and reuses their rounds.
// False once there is none but `bad` and those that were skipped.
static bool suspects_pick(const Bisection *bisection, ObjectId *next) {
    ObjectIds untried = {0};
    size_t skips = 0;
    for (size_t i = 0; i < bisection->suspects.count; i++) {
        const ObjectId *commit = &bisection->suspects.items[i];
        if (is_among(&bisection->skipped, commit))
            skips++;
        else if (!text_equal(commit->text, bisection->bad.text))
            vec_push(&untried, *commit);
    }
    bool found = untried.count;
    double jump = fmod((double)skips * GOLDEN_RATIO, 1);
    if (found)
        *next = untried.items[(size_t)(jump * jump * (double)untried.count)];
    vec_release(&untried);
    return found;
}

// The nearest commit behind `bad`, by first parents, that is no suspect; empty if there is none.
static ObjectId suspects_last_good(const Bisection *bisection) {
    ObjectId commit = bisection->bad;
    Error ignored;
    do {
        char *parent = string_printf("%s^", commit.text);
        if (!repository_resolve(bisection->job->repository, parent, &commit, &ignored))
            commit = (ObjectId){""};
        free(parent);
    } while (is_among(&bisection->suspects, &commit));
    return commit;
}

// Warn if the first bad commit accounts for less than this share of the regression.
#define MIN_EXPLAINED_SHARE 0.7

static void print_commit(const Bisection *bisection, const char *lead, const ObjectId *commit) {
    char *title = repository_title(bisection->job->repository, commit);
    print_line("%s%s", lead, title);
    free(title);
}

// A branch that forked before BASE lacks the speedups that BASE has gained since, so its commits
// would look bad. If its fork point is bad too, the commit is passed over as good, and the search
// goes on to the branch's merge.
static bool check_fork(Bisection *bisection, const ObjectId *commit, CommitVerdict *verdict,
                       Error *error) {
    ObjectId fork;
    if (!git_id(&bisection->job->repository->git,
                WORDS("merge-base", bisection->base.text, commit->text), &fork, error) ||
        text_equal(fork.text, bisection->base.text))
        return true;
    CommitVerdict fork_verdict = COMMIT_UNTESTABLE;
    print_commit(bisection, "Its branch is older than BASE; trying the fork, ", &fork);
    if (!try_commit(bisection, &fork, &fork_verdict, error))
        return false;
    if (fork_verdict == COMMIT_BAD)
        job_add_warning(bisection->job,
                        "the search passed over %.7s, since its branch was bad from the start",
                        commit->text);
    if (fork_verdict != COMMIT_GOOD)
        *verdict = fork_verdict == COMMIT_BAD ? COMMIT_GOOD : COMMIT_UNTESTABLE;
    return true;
}

static bool narrow_candidates(Bisection *bisection, Error *error) {
    ObjectId commit;
    while (suspects_update(bisection, error)) {
        if (!suspects_pick(bisection, &commit))
            return true;
        CommitVerdict verdict = COMMIT_UNTESTABLE;
        print_commit(bisection,
                     label_printf("%zu commits left; trying ", bisection->suspects.count).text,
                     &commit);
        if (!try_commit(bisection, &commit, &verdict, error) ||
            (verdict == COMMIT_BAD && !check_fork(bisection, &commit, &verdict, error)))
            return false;
        if (verdict == COMMIT_BAD)
            bisection->bad = commit;
        else if (verdict == COMMIT_GOOD)
            vec_push(&bisection->good, commit);
        else
            vec_push(&bisection->skipped, commit);
    }
    return false;
}

static void warn_of_commits(AgainstJob *job, const char *lead, const ObjectIds *commits) {
    size_t count = commits->count;
    Buf list = {0};
    for (size_t i = 0; i < count; i++)
        buf_printf(&list, "%s%.7s", i ? ", " : "", commits->items[i].text);
    if (count)
        job_add_warning(job, "%s %zu commit%s: %s", lead, count, plural(count), buf_text(&list));
    buf_release(&list);
}

// The end of a long subject is cut, so that the conclusion still fits on the screen after it.
static void add_short_title(Buf *out, const char *title) {
    enum { LONGEST = 56 };
    bool is_cut = strlen(title) > LONGEST;
    size_t length = is_cut ? utf8_start(title, LONGEST) : strlen(title);
    while (length && strchr(" .", title[length - 1]))
        length--;
    buf_printf(out, "%.*s%s\n", (int)length, title, is_cut ? "…" : "");
}

static void report_result(const Bisection *bisection, bool is_confirmed) {
    const ObjectIds *suspects = &bisection->suspects;
    char *title = repository_title(bisection->job->repository, &bisection->bad);
    warn_of_commits(bisection->job, "the search skipped", &bisection->skipped);
    buf_printf(bisection->result, "First bad commit%s: ", is_confirmed ? "" : " (not reproduced)");
    if (suspects->count == 1) {
        print_line("%s %s",
                   is_confirmed ? "The first bad commit is" : "The search ended, unconfirmed, at",
                   title);
    } else {
        warn_of_commits(bisection->job, "the first bad commit could be any of", suspects);
        print_line("Skipped commits leave these %zu candidates:", suspects->count);
        for (size_t i = 0; i < suspects->count; i++)
            print_commit(bisection, "  ", &suspects->items[i]);
        buf_printf(bisection->result, "one of %zu, up to ", suspects->count);
    }
    add_short_title(bisection->result, title);
    free(title);
}

static void warn_if_unconfirmed(AgainstJob *job, const Reproduction *reproduction) {
    double share = reproduction->confirmed + reproduction->ambiguous;
    if (!reproduction->row_count && job->settings->keep == SWITCH_ON)
        job_add_warning(job,
                        "clean builds do not confirm the search's result: incremental builds may "
                        "have misled it, or noise; bisect again with --no-keep");
    else if (!reproduction->row_count)
        job_add_warning(job,
                        "this comparison does not confirm the search's result: the regression may "
                        "have come in small steps, or noise may have misled it; try more --rounds");
    else if (share < MIN_EXPLAINED_SHARE)
        job_add_warning(job,
                        "this comparison accounts for about %.0f%% of the regression; bisect again "
                        "from there, or with a narrower view, for the rest",
                        100 * share);
}

// Compares the first bad commit with the last good one. That one may fail to build, because it may
// never have been tested: every ancestor of a good commit counts as good.
static bool confirm_result(Bisection *bisection, Error *error) {
    ObjectId commits[SIDE_COUNT] = {suspects_last_good(bisection), bisection->bad};
    Reproduction reproduction = {0};
    RunStatus status = RUN_FAILED;
    error_set(error, "the commit has no parent");
    if (*commits[REF].text) {
        print_commit(bisection, "The search is over; measuring against the last good commit, ",
                     &commits[REF]);
        status = measure_final_pair(bisection, commits, &reproduction, error);
    }
    if (status == RUN_FAILED) {
        job_add_warning(bisection->job,
                        "this compares with BASE and not with the last good commit, since %s",
                        error->text);
        commits[REF] = bisection->base;
        status = measure_final_pair(bisection, commits, &reproduction, error);
    }
    bool is_confirmed = status == RUN_DONE && reproduction.row_count;
    report_result(bisection, is_confirmed);
    if (status == RUN_DONE)
        warn_if_unconfirmed(bisection->job, &reproduction);
    return status == RUN_DONE;
}

static bool check_ends(const AgainstJob *job, const ObjectId ends[SIDE_COUNT], Error *error) {
    if (text_equal(ends[REF].text, ends[CMP].text))
        return fail(error, "nothing to bisect: BASE and NEW are the same commit");
    return repository_is_ancestor(job->repository, &ends[REF], &ends[CMP]) ||
           fail(error,
                "--bisect needs a BASE that is an ancestor of NEW; BASE...NEW starts from their "
                "merge base%s",
                repository_shallow_hint(job->repository));
}

bool bisect(AgainstJob *job, const ObjectId ends[SIDE_COUNT], Buf *result, Error *error) {
    Bisection bisection = {job, ends[REF], ends[CMP], .result = result};
    const Regression *regression = &bisection.regression;
    vec_push(&bisection.good, bisection.base);
    job->is_brief = job->settings->verbose != SWITCH_ON;
    bool done = check_ends(job, ends, error) &&
                (!job->settings->force ||
                 disk_remove(path_in(job->folder.path, STEPS_FOLDER).text, error)) &&
                find_regression(job, ends, &bisection.regression, error);
    if (done && regression->rows.count) {
        print_line("The regression has %zu row%s", regression->rows.count,
                   plural(regression->rows.count));
        job->gate_of_ends = bisection.regression.gate;
        bisection.regression.gate = (GateResult){0};
        done = narrow_candidates(&bisection, error) && confirm_result(&bisection, error);
    } else if (done) {
        done = measure_final_pair(&bisection, ends, &(Reproduction){0}, error) == RUN_DONE;
        job_add_warning(job, "nothing to bisect: %s",
                        regression->has_visible_rows
                            ? "the view has no regression between BASE and NEW; if rows "
                              "are AMBG, more --rounds may show one"
                            : "no row is in the view; check its filters");
    }
    regression_release(&bisection.regression);
    vec_release(&bisection.good);
    vec_release(&bisection.skipped);
    vec_release(&bisection.suspects);
    return done;
}
