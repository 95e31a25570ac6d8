#include "src/against/round_plan.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/load/round_record.h"
#include "core/run/subset.h"
#include "src/against/programs.h"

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
        while (found < rows.count && rows.items[found]->series->states[run])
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
    char *name = string_printf("%s.json", program->name);
    size_t found = 0;
    while (found < rows.count) {
        const Row *row = rows.items[found];
        if (!text_equal(path_name(row->group->matches->runs[row_state_run(row, side)]->path), name))
            break;
        found++;
    }
    free(name);
    return found == rows.count;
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
            for (size_t i = 0; i < pair[side]->options.count; i++)
                vec_push(&run.options[side], mem_string(pair[side]->options.items[i]));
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

RoundPlan plan_round(const AgainstJob *job, const Comparison *comparison, const RowList *rows) {
    RoundPlan plan = {0};
    bool done = job->programs || plan_command(&plan, comparison, rows);
    for (size_t start = 0; done && job->programs && start < rows->count;
         start += span_from(rows, start).count)
        done = plan_program(&plan, job->programs, span_from(rows, start));
    if (!done)
        plan_release(&plan);
    return plan;
}

void plan_release(RoundPlan *plan) {
    for (size_t i = 0; i < plan->runs.count; i++) {
        free(plan->runs.items[i].file);
        clear_options(&plan->runs.items[i]);
    }
    vec_release(&plan->runs);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&plan->selections[side]);
}

const Strings *plan_options(const RoundPlan *plan, Side side, const char *file) {
    for (size_t i = 0; i < plan->runs.count; i++)
        if (text_equal(plan->runs.items[i].file, file))
            return &plan->runs.items[i].options[side];
    return NULL;
}

char *plan_variable(const RoundPlan *plan, Side side) {
    const Strings *options = plan ? plan_options(plan, side, "") : NULL;
    Buf setting = {0};
    buf_add(&setting, "NVTUI_ARGS=");
    for (size_t i = 0; options && i < options->count; i++)
        buf_printf(&setting, "%s%s", i ? " " : "", options->items[i]);
    return buf_take(&setting);
}
