#include "src/against/programs.h"

#include "core/base/text.h"
#include "core/load/listing.h"
#include "core/run/subset.h"

#include <inttypes.h>

// Finding them.

static ExecutableKind kind_of(const char *path, const AgainstOptions *settings) {
    return settings->kind ? settings->kind : executable_kind(path);
}

static Program program_at(const char *path, const char *name, ExecutableKind kind) {
    Program program = {mem_string(path), mem_string(name), text_printf_clean("%s.json", name),
                       kind == KIND_NVBENCH ? TOOL_NVBENCH : TOOL_GOOGLE_BENCHMARK,
                       .stamp = file_stamp(path)};
    program.fingerprint = fingerprint_file(path, NULL);
    return program;
}

// Two single executables pair whatever their names, so both results take NEW's.
static bool add_executable(Programs *programs, Side side, const AgainstOptions *settings,
                           Error *error) {
    char *path = executable_find(settings->revisions[side], error);
    ExecutableKind kind = path ? kind_of(path, settings) : KIND_OTHER;
    if (kind)
        vec_push(&programs->sides[side],
                 program_at(path, path_name(settings->revisions[CMP]), kind));
    else if (path)
        error_set(error, "%s is not recognised as NVBench or Google Benchmark; --kind can say so",
                  path);
    free(path);
    return kind;
}

// A framework's own shared library is often executable, and has the marks of a program.
static bool is_library(const char *name) {
    return text_ends_with(name, ".so") || strstr(name, ".so.") || text_ends_with(name, ".dylib");
}

static bool add_folder(Programs *programs, Side side, const AgainstOptions *settings,
                       Error *error) {
    const char *folder = settings->revisions[side];
    Strings paths = disk_paths(path_in(*folder == '-' ? "." : "", folder).text);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_program = executable_is_runnable(path) && !is_library(path_name(path));
        ExecutableKind kind = is_program ? kind_of(path, settings) : KIND_OTHER;
        if (kind)
            vec_push(&programs->sides[side], program_at(path, path_name(path), kind));
        else if (is_program)
            vec_push(&programs->warnings,
                     text_printf_clean("%s is not run, since it is not recognised as "
                                       "NVBench or Google Benchmark",
                                       path));
    }
    strings_release(&paths);
    return programs->sides[side].count ||
           fail(error, "%s holds no program of NVBench or Google Benchmark%s", folder,
                programs->warnings.count ? " that is recognised; --kind can say which" : "");
}

const Program *programs_by_file(const Programs *programs, Side side, const char *file) {
    for (size_t i = 0; i < programs->sides[side].count; i++)
        if (text_equal(programs->sides[side].items[i].file, file))
            return &programs->sides[side].items[i];
    return NULL;
}

static bool any_pair(const Programs *programs) {
    for (size_t i = 0; i < programs->sides[CMP].count; i++)
        if (programs_by_file(programs, REF, programs->sides[CMP].items[i].file))
            return true;
    return false;
}

bool programs_find(Programs *programs, const AgainstOptions *settings, Error *error) {
    const char *const *paths = settings->revisions;
    *programs = (Programs){0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!(disk_has_folder(paths[side]) ? add_folder(programs, side, settings, error)
                                           : add_executable(programs, side, settings, error)))
            return false;
    if (disk_has_folder(paths[REF]) != disk_has_folder(paths[CMP]))
        return fail(error, "--programs takes two executables or two folders, not one of each");
    return any_pair(programs) ||
           fail(error, "%s and %s have no program of the same name", paths[REF], paths[CMP]);
}

void programs_release(Programs *programs) {
    strings_release(&programs->warnings);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < programs->sides[side].count; i++) {
            Program *program = &programs->sides[side].items[i];
            free(program->path);
            free(program->name);
            free(program->file);
            strings_release(&program->options);
        }
        vec_release(&programs->sides[side]);
    }
}

// What they are to run.

static void describe(const AgainstJob *job, Side side, const ObjectId *commit, Buf *recipe) {
    (void)commit;
    const View *view = job->view;
    for (size_t i = 0; i < job->programs->sides[side].count; i++) {
        const Program *program = &job->programs->sides[side].items[i];
        add_recipe_line(recipe, "program", program->name);
        add_recipe_line(recipe, "path", program->path);
        buf_printf(recipe, "contents %" PRIu64 " %08" PRIx32 "\n", program->fingerprint.size,
                   program->fingerprint.crc);
    }
    for (size_t i = 0; i < job->settings->arguments.count; i++)
        add_recipe_line(recipe, "argument", job->settings->arguments.items[i]);
    add_recipe_line(recipe, "filter", view_pattern(view));
    for (size_t i = 0; i < view->benchmarks.count; i++)
        add_recipe_line(recipe, "benchmark", view->benchmarks.items[i]);
    for (size_t i = 0; i < view->axis_filters.count; i++)
        add_recipe_line(recipe, label_printf("axis %d", view->axis_filters.items[i].scope).text,
                        view->axis_filters.items[i].spec);
}

// Google Benchmark obeys the last of two output options, so nvtui's come after the user's.
static ProcessEnd run_program(const AgainstJob *job, const Invocation *invocation,
                              const Program *program, const Strings *options, CommandOutput *output,
                              Error *why) {
    if (file_stamp(program->path) != program->stamp) {
        error_set(why, "was not run, since %s has changed during the job", program->path);
        return PROCESS_NOT_STARTED;
    }
    Strings words = {0};
    Path result = path_printf("%s/%s.json", output->out.text, program->name);
    words_add(&words, program->path);
    words_add_vec(&words, options);
    if (invocation->round)
        add_output_options(program->tool, result.text, &words);
    else
        words_add(&words, listing_option(program->tool));
    ProcessEnd end =
        job_run_program(job, invocation, program->name, words_end(&words), output, why);
    strings_release(&words);
    return end;
}

static void add_row(Subset *subset, StateAsRead read) {
    vec_push(&subset->items, (SubsetItem){read.benchmark, read.state});
}

// A benchmark that passes whole needs no axis options, and keeps its values as the program has
// them.
static void add_passing_states(const View *view, const Group *group, Subset *subset) {
    bool *passes = view_filter_rows(view, group);
    if (subset->result->tool == TOOL_NVBENCH && !memchr(passes, false, group->row_count))
        vec_push(&subset->items, (SubsetItem){row_state_as_read(group->rows, 0).benchmark, NULL});
    else
        for (size_t i = 0; i < group->row_count; i++)
            if (passes[i])
                add_row(subset, row_state_as_read(&group->rows[i], 0));
    free(passes);
}

// The listing is compared with itself, so that the filters mean just what they do in the view.
static bool narrow_options(const View *view, const Result *listing, Program *program,
                           Error *error) {
    const Result *renamed = renames_apply(&view->criteria.matching.renames, listing);
    Results runs = {.items = &renamed, .count = 1};
    atomic_bool abandoned = false;
    FileRows *rows = file_rows_new(program->file, (Results[]){runs, runs},
                                   &(Criteria){.rule = &rule_gap}, &abandoned);
    Subset subset = {listing, (const char *const *)program->options.items,
                     .option_count = program->options.count};
    for (size_t i = 0; i < rows->groups.count; i++)
        if (view_selects_benchmark(view, rows->groups.items[i]))
            add_passing_states(view, rows->groups.items[i], &subset);
    Strings narrowed = {0};
    program->is_left_out = !subset.items.count;
    bool done =
        program->is_left_out || subset_options(&subset, SUBSET_SAME_BUILD, &narrowed, error);
    strings_release(done ? &program->options : &narrowed);
    program->options = done ? narrowed : program->options;
    vec_release(&subset.items);
    file_rows_unref(rows);
    result_unref(renamed);
    return done;
}

// NVBench's list shows neither -b nor -a. A program that cannot be narrowed runs all that it has.
static ProcessEnd apply_filters(AgainstJob *job, const Invocation *invocation, Program *program,
                                Error *why) {
    if (program->tool == TOOL_NVBENCH &&
        nvbench_options_select(job->settings->arguments.items, job->settings->arguments.count))
        return PROCESS_SUCCEEDED;
    Buf text = {0};
    CommandOutput output = {job->scratch, .printed = &text};
    ProcessEnd end = run_program(job, invocation, program, &program->options, &output, why);
    Result *listing =
        end == PROCESS_SUCCEEDED ? listing_read(program->tool, buf_text(&text), why) : NULL;
    if (!listing || !narrow_options(job->view, listing, program, why))
        job_add_warning(job, "%s runs all its benchmarks, whatever the filters (%s)", program->path,
                        why->text);
    result_unref(listing);
    buf_release(&output.tail);
    buf_release(&text);
    return end;
}

// Works out the options of the side's full rounds.
static RunStatus prepare(AgainstJob *job, const Invocation *invocation, Error *error) {
    Programs *programs = job->programs;
    Side side = invocation->side;
    const View *view = job->view;
    bool has_filters = view->name_filter || view->benchmarks.count || view->axis_filters.count;
    bool runs_any = programs->is_prepared[side];
    for (size_t i = 0; !programs->is_prepared[side] && i < programs->sides[side].count; i++) {
        Program *program = &programs->sides[side].items[i];
        words_add_vec(&program->options, &job->settings->arguments);
        if (has_filters && apply_filters(job, invocation, program, error) == PROCESS_CANCELLED)
            return RUN_ABORTED;
        runs_any |= !program->is_left_out;
    }
    programs->is_prepared[side] = true;
    if (!runs_any)
        error_set(error, "the filters leave nothing of %s to run", job->settings->revisions[side]);
    return runs_any ? RUN_DONE : RUN_FAILED;
}

// One program's failure does not stop the others. The log that is named is the first failure's.
static ProcessEnd run_programs(const AgainstJob *job, const Invocation *invocation,
                               CommandOutput *output, Error *why) {
    ProcessEnd end = PROCESS_SUCCEEDED;
    Buf failures = {0};
    for (size_t i = 0; i < job->programs->sides[invocation->side].count; i++) {
        const Program *program = &job->programs->sides[invocation->side].items[i];
        const Strings *options =
            invocation->plan ? plan_options(invocation->plan, invocation->side, program->file)
                             : &program->options;
        if (!options || program->is_left_out)
            continue;
        CommandOutput own = {.out = output->out};
        ProcessEnd own_end = run_program(job, invocation, program, options, &own, why);
        if (own_end != PROCESS_SUCCEEDED) {
            buf_separate(&failures, ", and ");
            buf_printf(&failures, "%s in %s", why->text, program->path);
        }
        buf_release(end == PROCESS_SUCCEEDED ? &output->tail : &own.tail);
        if (end == PROCESS_SUCCEEDED) {
            *output = own;
            end = own_end;
        }
        if (own_end == PROCESS_CANCELLED || own_end == PROCESS_NOT_STARTED) {
            buf_release(&failures);
            return own_end;
        }
    }
    error_set(why, "%s", failures.length ? buf_text(&failures) : "exited with status 0");
    buf_release(&failures);
    return end;
}

const Runner programs_runner = {describe, prepare, run_programs};
