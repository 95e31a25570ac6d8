#include "src/against/auto_rounds.h"

#include "core/base/text.h"
#include "core/judge/judgement.h"
#include "core/load/round_record.h"
#include "core/run/subset.h"
#include "core/stats/noise.h"
#include "src/against/programs.h"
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

static bool measure_up_to(AutoRounds *rounds, int count, const RoundPlan *plan, Error *error) {
    rounds->pair->plan = plan;
    RunStatus status = pair_measure(rounds->pair, count, error);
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
           mark_as_sequential(&pair->rounds[CMP], error) &&
           pair_write_warnings(rounds->pair, &rounds->notes, error);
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
    Comparison *earlier = rounds->comparison;
    rounds->comparison = comparison_open(rounds->pair->folders, &job->view->criteria,
                                         job->options->jobs, earlier, error);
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

// Planning a round of only some rows.

// Consecutive rows of one file.
typedef struct {
    const Row *const *items;
    size_t count;
} RowSpan;

static RowSpan span_from(const RowList *rows, size_t start) {
    size_t end = start;
    while (end < rows->count &&
           rows->items[end]->group->matches == rows->items[start]->group->matches)
        end++;
    return (RowSpan){rows->items + start, end - start};
}

// The first full run that has all the rows, since only that says where their benchmarks stand in
// the program. SIZE_MAX if there is none.
static size_t full_run(RowSpan rows, Side side) {
    const Group *group = rows.items[0]->group;
    for (size_t run = group_first_run(group, side); run < group_end_run(group, side); run++) {
        size_t found = 0;
        while (found < rows.count && series_state(rows.items[found]->series, run))
            found++;
        if (found == rows.count && !group->matches->runs[run]->is_partial)
            return run;
    }
    return SIZE_MAX;
}

static bool has_repeated_states(const Group *group) {
    for (size_t i = 0; i < group->row_count; i++)
        if (group->rows[i].occurrence)
            return true;
    return false;
}

// NVBench cannot be told to run the second of two equal states, so such a benchmark runs whole.
// Where renames made the duplicates, the program knows nothing of them, and runs whole too.
static bool add_rows(Subset *subset, RowSpan rows, Side side) {
    size_t run = full_run(rows, side);
    if (run == SIZE_MAX || rows.items[0]->group->matches->runs[run]->has_new_duplicates)
        return false;
    subset->result = row_state_as_read(rows.items[0], run).result;
    bool runs_whole = false;
    for (size_t i = 0; i < rows.count; i++) {
        const Group *group = rows.items[i]->group;
        StateAsRead read = row_state_as_read(rows.items[i], run);
        if (!i || group != rows.items[i - 1]->group)
            runs_whole = !read.state->name && has_repeated_states(group);
        vec_push(&subset->items, (SubsetItem){read.benchmark, runs_whole ? NULL : read.state});
    }
    return true;
}

static void record_rows(RoundPlan *plan, const char *file, RowSpan rows) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < rows.count; i++) {
            const Row *row = rows.items[i];
            StateAsRead read = row_state_as_read(row, row_state_run(row, side));
            round_record_select(&plan->selections[side], file, read.result, read.benchmark,
                                read.state);
        }
    }
}

static void clear_options(PlannedRun *run) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        strings_release(&run->options[side]);
}

// With --programs, the options start from those that nvtui gave, never from those in a result.

static bool select_in_program(const Program *program, RowSpan rows, Side side, Strings *options) {
    Subset subset = {.options = (const char *const *)program->options.items,
                     .option_count = program->options.count};
    Error ignored;
    bool done = add_rows(&subset, rows, side) && subset.result->tool == program->tool &&
                subset_options(&subset, SUBSET_SAME_BUILD, options, &ignored);
    vec_release(&subset.items);
    return done;
}

// An alias, or the pairing of files by their contents, can give rows another file's name.
static bool are_of_file(RowSpan rows, const Program *program, Side side) {
    Path name = path_with_suffix(program->name, ".json");
    for (size_t i = 0; i < rows.count; i++) {
        const Row *row = rows.items[i];
        if (!text_equal(path_name(row->group->matches->runs[row_state_run(row, side)]->path),
                        name.text))
            return false;
    }
    return true;
}

static bool plan_program(RoundPlan *plan, const Programs *programs, RowSpan rows) {
    const char *file = rows.items[0]->group->file;
    const Program *pair[SIDE_COUNT] = {programs_by_file(programs, REF, file),
                                       programs_by_file(programs, CMP, file)};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!pair[side] || !are_of_file(rows, pair[side], side))
            return false;
    PlannedRun run = {.file = mem_string(file)};
    if (!select_in_program(pair[REF], rows, REF, &run.options[REF]) ||
        !select_in_program(pair[CMP], rows, CMP, &run.options[CMP])) {
        clear_options(&run);
        for (Side side = 0; side < SIDE_COUNT; side++)
            words_add_vec(&run.options[side], &pair[side]->options);
    }
    vec_push(&plan->runs, run);
    record_rows(plan, file, rows);
    return true;
}

// With --run, the same words reach every program of the command.

static bool has_rows_of(const RowList *rows, const Result *result, Side side) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->items[i]->group->matches->runs[row_state_run(rows->items[i], side)] == result)
            return true;
    return false;
}

// NVBench refuses the name of another program's benchmark. Google Benchmark does not, but it leaves
// an empty file if nothing matches, so each program keeps at least one state.
static bool suit_all_programs(Subset *subset, const Comparison *comparison, const RowList *rows,
                              Side side) {
    Results programs = inputs_first_runs(comparison->inputs, side);
    bool suits = true;
    for (size_t i = 0; suits && programs.count > 1 && i < programs.count; i++) {
        const Result *result = programs.items[i];
        const Benchmark *first = result->benchmarks.items;
        suits = result->tool == TOOL_GOOGLE_BENCHMARK && result->benchmarks.count;
        if (suits && !has_rows_of(rows, result, side))
            vec_push(&subset->items, (SubsetItem){first, first->states});
    }
    vec_release(&programs);
    return suits;
}

// A result's command line only says here whether -b has been given. No word of it is passed on.
static bool select_in_command(const Comparison *comparison, const RowList *rows, Side side,
                              Strings *options) {
    Subset subset = {0};
    Error ignored;
    bool done = true;
    for (size_t start = 0; done && start < rows->count; start += span_from(rows, start).count)
        done = add_rows(&subset, span_from(rows, start), side);
    if (done && subset.result && subset.result->argv.count) {
        subset.options = subset.result->argv.items + 1;
        subset.option_count = subset.result->argv.count - 1;
    }
    done = done && suit_all_programs(&subset, comparison, rows, side) &&
           subset_options(&subset, SUBSET_APPENDED, options, &ignored);
    vec_release(&subset.items);
    return done;
}

static bool plan_command(RoundPlan *plan, const Comparison *comparison, const RowList *rows) {
    vec_push(&plan->runs, (PlannedRun){.file = mem_string("")});
    record_rows(plan, "", (RowSpan){rows->items, rows->count});
    return select_in_command(comparison, rows, REF, &plan->runs.items->options[REF]) &&
           select_in_command(comparison, rows, CMP, &plan->runs.items->options[CMP]);
}

static void plan_release(RoundPlan *plan) {
    for (size_t i = 0; i < plan->runs.count; i++) {
        free(plan->runs.items[i].file);
        clear_options(&plan->runs.items[i]);
    }
    vec_release(&plan->runs);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&plan->selections[side]);
}

// The rows are of this comparison, in input order, and both sides have their states. Where a
// program cannot be told to leave states out, it runs all of them, on both sides. A plan with no
// runs asks for a full round.
static RoundPlan plan_round(const AgainstJob *job, const Comparison *comparison,
                            const RowList *rows) {
    RoundPlan plan = {0};
    bool done = job->programs || plan_command(&plan, comparison, rows);
    for (size_t start = 0; done && job->programs && start < rows->count;
         start += span_from(rows, start).count)
        done = plan_program(&plan, job->programs, span_from(rows, start));
    if (!done)
        plan_release(&plan);
    return plan;
}

// Running the next round.

// The plan needs the options that preparing the programs works out.
static bool run_partial_round(AutoRounds *rounds, const Look *look, Error *error) {
    size_t count = look->to_measure.count;
    buf_truncate(&rounds->status, 0);
    buf_printf(&rounds->status,
               look->requested ? "%zu of %zu rows again" : "%zu of %zu rows undecided", count,
               look->count);
    if (rounds->job->link)
        job_link_set_status(rounds->job->link, buf_text(&rounds->status));
    else
        print_line("%s", buf_text(&rounds->status));
    if (pair_build(rounds->pair, error) != RUN_DONE)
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
    return done && pair_write_warnings(rounds->pair, &rounds->notes, error);
}
