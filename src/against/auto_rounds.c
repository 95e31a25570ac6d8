#include "src/against/auto_rounds.h"

#include "core/base/text.h"
#include "core/judge/judgement.h"
#include "core/load/round_record.h"
#include "core/stats/futility.h"
#include "src/against/round_plan.h"
#include "src/interrupt.h"

enum {
    FULL_ROUNDS = 2,
    // With fewer, a single bad run can make a quiet row look hopeless.
    LEAST_RUNS_TO_GIVE_UP = 4,
    NAMED_ROWS = 5,
};

// A row is given up if the rounds that remain have less than this chance to decide it.
static const double LEAST_POWER = 0.1;

void auto_release(AutoRounds *rounds) {
    comparison_free(rounds->comparison);
    buf_release(&rounds->status);
    strings_release(&rounds->notes);
}

static int stored_rounds(const AutoRounds *rounds) {
    return rounds_count(&rounds->pair->rounds[CMP]);
}

// A comparison of the folder shows these, whenever it is opened.
static bool store_warnings(const AutoRounds *rounds, Error *error) {
    VEC(char *) all = {0};
    for (size_t i = 0; i < rounds->job->job_warnings.count; i++)
        vec_push(&all, rounds->job->job_warnings.items[i]);
    for (size_t i = 0; i < rounds->notes.count; i++)
        vec_push(&all, rounds->notes.items[i]);
    bool done = write_side_warnings(&rounds->pair->rounds[CMP],
                                    &(Strings){.items = all.items, .count = all.count}, error);
    vec_release(&all);
    return done;
}

static bool measure_up_to(AutoRounds *rounds, int count, const RoundPlan *plan, Error *error) {
    Side failed_side;
    rounds->pair->plan = plan;
    RunStatus status = pair_measure(rounds->pair, rounds->job, count, &failed_side, error);
    rounds->pair->plan = NULL;
    return status == RUN_DONE;
}

// Rounds that a job with a fixed number left are now part of a sequential test too.
static bool mark_as_sequential(const Rounds *stored, Error *error) {
    Strings paths = rounds_list(stored);
    bool done = true;
    for (size_t i = 0; done && i < paths.count; i++)
        done = round_is_partial(paths.items[i]) || round_record_write(paths.items[i], "", error);
    strings_release(&paths);
    return done;
}

bool auto_begin(AutoRounds *rounds, Error *error) {
    CommitPair *pair = rounds->pair;
    buf_add(&rounds->status, "measuring all rows");
    return job_folder_upgrade(&rounds->job->folder, error) &&
           measure_up_to(rounds, max_int(pair_rounds_begun(pair), 1), NULL, error) &&
           mark_as_sequential(&pair->rounds[REF], error) &&
           mark_as_sequential(&pair->rounds[CMP], error) && store_warnings(rounds, error);
}

// Looking at the rounds so far.

// The rows that the filters leave, by what is to become of them.
typedef struct {
    RowList to_measure, given_up;
    size_t count;     // of all of them
    size_t requested; // of those to measure
} Look;

static bool load_rounds(AutoRounds *rounds, Error *error) {
    const AgainstJob *job = rounds->job;
    const char *const paths[] = {rounds->pair->rounds[REF].folder,
                                 rounds->pair->rounds[CMP].folder};
    Comparison *earlier = rounds->comparison;
    rounds->comparison =
        comparison_open(paths, &job->view->criteria, job->options->jobs, earlier, error);
    comparison_free(earlier);
    while (rounds->comparison && comparison_is_busy(rounds->comparison)) {
        if (is_cancelled(interrupt_cancellation()))
            return fail(error, "the job was interrupted");
        comparison_wait(rounds->comparison, 100);
    }
    return rounds->comparison;
}

// The most further rounds that one row can get, if it is the only one to run.
static double affordable_rounds(const AutoRounds *rounds) {
    const AgainstOptions *settings = rounds->job->settings;
    double seconds = settings->budget - rounds->pair->seconds;
    double by_budget =
        rounds->seconds_per_row > 0 ? ceil(seconds / rounds->seconds_per_row) : INFINITY;
    return seconds > 0 ? fmin(settings->max_rounds - stored_rounds(rounds), by_budget) : 0;
}

// A row that looks worse keeps the gate from passing, so it is never given up.
static bool is_futile(const AutoRounds *rounds, const Row *row, double added) {
    if (row->runs[REF].usable < LEAST_RUNS_TO_GIVE_UP ||
        row->runs[CMP].usable < LEAST_RUNS_TO_GIVE_UP || row->judgement.doubt)
        return false;
    const Contrast *contrast = &row->group->noise.contrasts[row - row->group->rows];
    return predictive_power(&rounds->comparison->noise[CMP], contrast, row->log_change,
                            row->judgement.tolerance, row_allowance(row), added) < LEAST_POWER;
}

// The state's first row that is undecided by a metric that a gate covers; or NULL. No further round
// can mend a row that has failed.
static const Row *undecided_row(const Row *row) {
    for (; row; row = row->next_metric)
        if (row->judgement.status == STATUS_AMBG && !row->judgement.failure &&
            row->group->role != METRIC_WATCHED)
            return row;
    return NULL;
}

static void look_at_group(const AutoRounds *rounds, const Group *group, const Marks *requested,
                          Look *look) {
    const View *view = rounds->job->view;
    bool *passes = view_filter_rows(view, group), is_selected = view_selects_benchmark(view, group);
    double added = affordable_rounds(rounds);
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        bool counts = is_selected && passes[row - group->rows];
        const Row *undecided = counts ? undecided_row(row) : NULL;
        bool is_requested =
            requested && marks_include(requested, row) && row->states[REF] && row->states[CMP];
        look->count += counts;
        look->requested += is_requested;
        if (is_requested || (undecided && added > 0 && !is_futile(rounds, undecided, added)))
            vec_push(&look->to_measure, row);
        else if (undecided)
            vec_push(&look->given_up, row);
    }
    free(passes);
}

static void name_rows(const RowList *rows, Buf *out) {
    for (size_t i = 0; i < rows->count && i < NAMED_ROWS; i++) {
        buf_add(out, i ? "; " : ": ");
        buf_add(out, rows->items[i]->group->brief_name);
        buf_add(out, rows->items[i]->group->axis_count ? " " : "");
        row_describe(rows->items[i], out);
    }
    if (rows->count > NAMED_ROWS)
        buf_printf(out, "; and %zu more", rows->count - NAMED_ROWS);
}

static Label reason_to_stop(const AutoRounds *rounds) {
    const AgainstOptions *settings = rounds->job->settings;
    if (stored_rounds(rounds) >= settings->max_rounds)
        return label_printf("--max-rounds %d is spent", settings->max_rounds);
    if (rounds->pair->seconds >= settings->budget)
        return label_printf("--budget %g is spent", settings->budget);
    return label_printf("%.0f more rounds are unlikely to decide", affordable_rounds(rounds));
}

static void finish(AutoRounds *rounds, const Look *look) {
    size_t left = look->given_up.count;
    rounds->is_finished = true;
    buf_truncate(&rounds->status, 0);
    if (!left) {
        buf_printf(&rounds->status, "No row is undecided after %d rounds", stored_rounds(rounds));
        return;
    }
    buf_printf(&rounds->status, "%zu row%s undecided after %d rounds", left, plural(left),
               stored_rounds(rounds));
    Buf note = {0};
    buf_printf(&note, "%zu row%s undecided after %d rounds, ", left, left == 1 ? " is" : "s are",
               stored_rounds(rounds));
    if (affordable_rounds(rounds) > 0)
        buf_printf(&note, "and given up early, since %s %s", reason_to_stop(rounds).text,
                   left == 1 ? "it" : "them");
    else
        buf_printf(&note, "and %s", reason_to_stop(rounds).text);
    name_rows(&look->given_up, &note);
    vec_push(&rounds->notes, buf_take(&note));
}

// Running the next round.

// The plan needs the options that preparing the programs works out.
static bool run_partial_round(AutoRounds *rounds, const Look *look, Error *error) {
    size_t count = look->to_measure.count;
    buf_truncate(&rounds->status, 0);
    buf_printf(&rounds->status,
               look->requested ? "%zu of %zu rows again" : "%zu of %zu rows undecided", count,
               look->count);
    job_report_status(rounds->job, buf_text(&rounds->status));
    if (pair_build(rounds->pair, rounds->job, error) != RUN_DONE)
        return false;
    RoundPlan plan = plan_round(rounds->job, rounds->comparison, &look->to_measure);
    double before = rounds->pair->seconds;
    bool done =
        measure_up_to(rounds, stored_rounds(rounds) + 1, plan.runs.count ? &plan : NULL, error);
    rounds->seconds_per_row = (rounds->pair->seconds - before) / (double)count;
    plan_release(&plan);
    return done;
}

static bool look_and_measure(AutoRounds *rounds, const Marks *requested, Error *error) {
    if (!load_rounds(rounds, error))
        return false;
    Look look = {0};
    for (size_t i = 0; i < rounds->comparison->rows->groups.count; i++)
        look_at_group(rounds, rounds->comparison->rows->groups.items[i], requested, &look);
    bool done = !look.to_measure.count || run_partial_round(rounds, &look, error);
    if (!look.to_measure.count)
        finish(rounds, &look);
    vec_release(&look.to_measure);
    vec_release(&look.given_up);
    return done;
}

bool auto_is_past_full_rounds(const AutoRounds *rounds) {
    return stored_rounds(rounds) >= FULL_ROUNDS;
}

bool auto_step(AutoRounds *rounds, const Marks *requested, Error *error) {
    rounds->is_finished = false;
    strings_release(&rounds->notes);
    bool done = auto_is_past_full_rounds(rounds) ? look_and_measure(rounds, requested, error)
                                                 : measure_up_to(rounds, FULL_ROUNDS, NULL, error);
    return done && store_warnings(rounds, error);
}
