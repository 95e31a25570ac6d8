#include "core/session/history.h"

#include "core/base/text.h"
#include "core/load/history.h"
#include "core/session/input_check.h"

#include <time.h>

size_t history_run_count(const Comparison *comparison) {
    return comparison->inputs->sources.count - (comparison->inputs->history.latest != NULL);
}

// Such as "run-017.json", which would add nothing to "run 17".
static bool is_just_number(const char *name, size_t number) {
    char *rest;
    name += text_starts_with(name, "run") ? strlen("run") + strspn(name + strlen("run"), "-_ ") : 0;
    return strtoull(name, &rest, 10) == number && (!*rest || text_equal(rest, ".json"));
}

void history_name_run(const Inputs *inputs, size_t run, Buf *out) {
    const Source *source = &inputs->sources.items[run];
    if (source->is_new)
        buf_add(out, source->name);
    else if (source->commit)
        buf_printf(out, "run %zu, %.7s", run + 1, source->commit);
    else if (is_just_number(source->name, run + 1))
        buf_printf(out, "run %zu", run + 1);
    else
        buf_printf(out, "run %zu, %s", run + 1, source->name);
}

Label history_run_date(const Comparison *comparison, size_t run) {
    Label label = {""};
    struct tm fields;
    time_t date = (time_t)comparison->inputs->sources.items[run].date;
    if (date && gmtime_r(&date, &fields))
        strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return label;
}

static Inputs *open_history(const char *const *paths, size_t count, LoadRules rules,
                            const Inputs *earlier, Pool *pool, Error *error) {
    return history_open(paths[0], count > 1 ? paths[1] : NULL, rules, earlier, pool, error);
}

// The chosen range; else all the runs before the latest for REF, and the latest for CMP.
static RunRange runs_of_side(const Criteria *criteria, Side side, size_t count) {
    if (criteria_have_timelines(criteria))
        return side == REF ? (RunRange){0, count - 1} : (RunRange){count - 1, count};
    RunRange range = criteria->history.ranges[side];
    return (RunRange){range.first, range.end < count ? range.end : count};
}

static void find_sides(Variants *variants, const Inputs *inputs, Criteria *criteria) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        RunRange range = runs_of_side(criteria, side, inputs->sources.count);
        bool is_the_past = side == REF && criteria_have_timelines(criteria);
        Buf name = {0};
        text_sanitize(&name, side == REF ? inputs->history.path : "");
        buf_add(&name, side == REF && !is_the_past ? ": " : "");
        if (!is_the_past && range.end == range.first + 1)
            history_name_run(inputs, range.first, &name);
        else if (!is_the_past && range.end > range.first)
            buf_printf(&name, "runs %s", run_range_describe(range).text);
        variants->items[side] = (Variant){
            .name = arena_take(&variants->arena, buf_take(&name)),
            .path = side == CMP && inputs->history.latest ? inputs->history.latest
                                                          : inputs->history.path,
            .sources = range,
            .source = range.end ? range.end - 1 : 0,
            .tolerates_gaps = is_the_past,
        };
    }
}

// A suite of a data.js that did not run in the range chosen for CMP has not vanished.
static bool is_left_out(const Comparison *comparison, const FileSet *set) {
    return comparison->inputs->history.data_js && !criteria_have_timelines(&comparison->criteria) &&
           !file_set_last_result(set, comparison_side(comparison, CMP)->sources);
}

// Timelines are made twice: from the two latest runs, to show something at once, and when all are
// read.
static bool is_ready(const Comparison *comparison, size_t set) {
    const Inputs *inputs = comparison->inputs;
    const FileSet *files = &inputs->files.items[set];
    if (is_left_out(comparison, files))
        return false;
    if (!inputs->unread_count)
        return file_set_last_result(files, comparison_side(comparison, CMP)->sources) ||
               file_set_last_result(files, comparison_side(comparison, REF)->sources);
    size_t count = inputs->sources.count;
    return criteria_have_timelines(&comparison->criteria) && count > 1 &&
           file_set_result(files, count - 1) && file_set_result(files, count - 2);
}

// What one run calls its file of the set, which may be named by date or by commit; NULL if it has
// none. A suite of a data.js is no file, and shards keep their own names.
static const char *file_in_run(const Inputs *inputs, const FileSet *set, size_t run) {
    RunFiles files = file_set_files(set, run);
    if (!files.count)
        return NULL;
    const char *own = path_name(files.items->path);
    bool is_alike =
        inputs->history.data_js || set->merged_names.count || text_equal(own, path_name(set->name));
    return is_alike ? set->name : own;
}

// "a.json", or "a.json to c.json"; the set's name if none of the runs has the file.
static const char *name_files(const Inputs *inputs, const FileSet *set, RunRange range,
                              Arena *arena) {
    const char *first = NULL, *last = NULL;
    for (size_t run = range.first; run < range.end; run++) {
        const char *own = file_in_run(inputs, set, run);
        last = own ? own : last;
        first = first ? first : own;
    }
    if (!first)
        return set->name;
    return arena_take(arena, text_equal(first, last) ? text_printf_clean("%s", last)
                                                     : text_printf_clean("%s to %s", first, last));
}

// A set was named before the runs were in order. Filters and the rows' ids go by its name, so that
// must not depend on --runs, and one that an alias may have given is kept.
static const char *name_set(const Inputs *inputs, const FileSet *set, Arena *arena) {
    size_t latest = inputs->sources.count - 1;
    RunRange earlier = run_range_overlap(file_set_span(set), (RunRange){0, latest});
    for (size_t run = earlier.first; run < earlier.end && !inputs->rules.renames.count; run++)
        if (file_in_run(inputs, set, run) == set->name)
            return name_files(inputs, set, (RunRange){latest, latest + 1}, arena);
    return set->name;
}

// As HistoryRuns has it, for the runs before `latest`. A suite that still runs says nothing of its
// benchmarks in the runs that it took no part in.
static size_t find_confirming_end(const Inputs *inputs, const FileSet *set, size_t latest,
                                  bool is_live_suite) {
    size_t first = is_live_suite ? file_set_span(set).first : 0, whole = 0;
    for (size_t run = latest; run-- > first;) {
        whole += inputs->sources.items[run].is_whole &&
                 (!is_live_suite || file_set_files(set, run).count);
        if (whole == CONFIRMING_RUNS)
            return run + 1;
    }
    return 0;
}

// The timelines of a suite that still runs end with its own last entry.
static void gather_timelines(const Comparison *comparison, const FileSet *set, FileRuns *runs,
                             Arena *arena) {
    const Inputs *inputs = comparison->inputs;
    bool is_live_suite = inputs->history.data_js && !suite_has_stopped(inputs, set);
    RunRange span = file_set_span(set);
    size_t end = is_live_suite ? span.end : inputs->sources.count;
    size_t padding = is_live_suite && end == 1;
    *runs = (FileRuns){
        .sources = arena_alloc(arena, run_range_length(span) * sizeof(Results)),
        {padding + span.first, padding + span.end},
        padding + end,
        .history = {padding + end, find_confirming_end(inputs, set, end - 1, is_live_suite),
                    inputs->files.count, inputs->history.latest, inputs->unread_count, padding}};
    for (size_t run = span.first; run < span.end; run++)
        runs->sources[run - span.first] = file_set_runs(set, run);
}

// "gpu (run 10, 3fa9c21)", for a suite that is judged by an earlier run than the history's last.
static const char *name_entry(const Inputs *inputs, const FileSet *suite, Arena *arena) {
    Buf text = {0};
    buf_printf(&text, "%s (", suite->name);
    history_name_run(inputs, suite_last_run(suite), &text);
    buf_add(&text, ")");
    return arena_take(arena, buf_take(&text));
}

// By its folders, or by the results that were appended to the file; 0 for an unreadable run.
static size_t count_rounds(const Inputs *inputs, const FileSet *set, size_t run) {
    Results results = file_set_runs(set, run);
    size_t appended = 0, folders = inputs->sources.items[run].tree.round_count;
    for (size_t i = 0; i < results.count; i++)
        appended += results.items[i]->shard == results.items[0]->shard;
    vec_release(&results);
    size_t rounds = folders > appended ? folders : appended;
    return rounds ? rounds : inputs->sources.items[run].is_whole;
}

// Whether the job measures one round, unless it is in doubt. Most nights of a noisy suite may have
// two, so a few recent runs with one are enough. But one among many is a job that was cut short.
static bool has_reruns(const Inputs *inputs, const FileSet *set) {
    enum { RECENT = 16, MANY = 8 };
    size_t latest = inputs->sources.count - 1, seen = 0, with_one = 0, with_more_than_two = 0;
    for (size_t run = latest > RECENT ? latest - RECENT : 0; run < latest; run++) {
        size_t rounds = count_rounds(inputs, set, run);
        seen += rounds > 0;
        with_one += rounds == 1;
        with_more_than_two += rounds > 2;
    }
    return !seen || (with_one > with_more_than_two && (with_one > 1 || seen < MANY));
}

static void gather(const Comparison *comparison, size_t set, FileRuns *runs, Arena *arena) {
    const Inputs *inputs = comparison->inputs;
    const FileSet *files = &inputs->files.items[set];
    if (criteria_have_timelines(&comparison->criteria))
        gather_timelines(comparison, files, runs, arena);
    else
        comparison_gather_variants(comparison, set, runs, arena);
    bool lags = runs->history.count &&
                runs->history.count - runs->history.is_padded < inputs->sources.count;
    runs->has_reruns = has_reruns(inputs, files);
    runs->file = name_set(inputs, files, arena);
    runs->run_file =
        lags ? name_entry(inputs, files, arena)
             : name_files(inputs, files, comparison_side(comparison, CMP)->sources, arena);
}

// An unreadable run is a gap only if it is in the folder, and there are runs that can be read.
static void add_gap(const Comparison *comparison, size_t run, const char *path, const char *message,
                    Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    bool is_gap = !inputs->sources.items[run].is_new &&
                  inputs_count_readable(inputs, (RunRange){0, inputs->sources.count});
    problems_add_error(
        problems, inputs_judge_source(comparison, run) ? PROBLEM_UNREADABLE : PROBLEM_WARNING, path,
        message, is_gap ? label_printf(" (so run %zu has a gap)", run + 1).text : "");
}

// A file that is not a result is passed over in a run that has results, unless other runs have a
// result of its name.
static void add_problems_of_run(const Comparison *comparison, size_t run, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    const Source *source = &inputs->sources.items[run];
    const Problems *of_folder = &source->tree.problems;
    size_t before = problems->count;
    for (size_t i = 0; i < of_folder->count; i++)
        add_gap(comparison, run, of_folder->items[i].path, of_folder->items[i].cause, problems);
    for (FileSet **set = source->sets.items; set < vec_end(&source->sets); set++) {
        RunFiles files = file_set_files(*set, run);
        for (const RunFile *file = files.items; file < vec_end(&files); file++)
            if (run_file_is_unreadable(inputs, *set, file))
                add_gap(comparison, run, file->path, file->message, problems);
    }
    if (problems->count == before && !source->is_whole && !inputs->unread_count)
        add_gap(comparison, run, source->path, "it holds no result", problems);
}

static void note_damage(const Comparison *comparison, Problems *problems) {
    const char *first = NULL;
    size_t count = 0;
    for (size_t g = 0; g < comparison->rows->groups.count; g++) {
        const Group *group = comparison->rows->groups.items[g];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            first = first ? first : row->timeline->damage;
            count += row->timeline->damage != NULL;
        }
    }
    if (count)
        problems_add(problems, PROBLEM_WARNING, NULL,
                     "%s; damaged sidecars leave %zu row%s to be followed by summaries alone",
                     first, count, plural(count));
}

static void note_unjudged_suites(const Comparison *comparison, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    for (const FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        if (!file_set_has_result(set))
            continue;
        if (is_left_out(comparison, set))
            problems_add(problems, PROBLEM_WARNING, NULL,
                         "the suite %s has no entry among CMP's runs, so it is left out",
                         set->name);
        else if (criteria_have_timelines(&comparison->criteria) && suite_has_stopped(inputs, set))
            problems_add(problems, PROBLEM_WARNING, NULL,
                         "the suite %s stopped after run %zu, so it is no longer judged", set->name,
                         suite_last_run(set) + 1);
    }
}

// A run that is not judged only leaves a gap, which is a warning. What there is to say of the whole
// history follows its latest run.
static void add_unreadable(const Comparison *comparison, size_t run, Problems *problems) {
    bool has_timelines = criteria_have_timelines(&comparison->criteria);
    if (has_timelines || inputs_judge_source(comparison, run))
        add_problems_of_run(comparison, run, problems);
    if (comparison->inputs->history.data_js && run == 0)
        note_unjudged_suites(comparison, problems);
    if (has_timelines && run + 1 == comparison->inputs->sources.count) {
        problems_add_all(problems, &comparison->inputs->history.problems);
        note_damage(comparison, problems);
    }
}

static bool has_enough_runs(const Comparison *comparison, size_t side, Error *error) {
    const Inputs *inputs = comparison->inputs;
    if (inputs_count_readable(inputs, (RunRange){0, inputs->sources.count}) < 2)
        return fail(error, "a history needs two readable runs, and %s has %s", inputs->history.path,
                    inputs_count_readable(inputs, (RunRange){0, history_run_count(comparison)})
                        ? "one"
                        : "none");
    RunRange range = comparison->criteria.history.ranges[side];
    if (range.end > inputs->sources.count)
        return fail(error, "--runs: there is no run %zu; the last is %zu", range.end,
                    inputs->sources.count);
    return !range.end || inputs_count_readable(inputs, range) ||
           fail(error, "--runs: no result could be read in %s", run_range_describe(range).text);
}

static bool check_side(const Comparison *comparison, size_t side, Error *error) {
    size_t latest = comparison->inputs->sources.count - 1;
    return has_enough_runs(comparison, side, error) ||
           (!comparison->inputs->sources.items[latest].is_whole &&
            inputs_suggest_table(comparison, latest, "nvtui --history", error));
}

const Mode history_mode = {open_history, history_settle, find_sides, is_ready,
                           gather,       add_unreadable, check_side};
