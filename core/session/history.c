#include "core/session/history.h"

#include "core/base/text.h"

#include <time.h>

static bool parse_range(char *text, RunRange *range) {
    int64_t first, last;
    if (!text || !parse_integer(strsep(&text, "-"), &first))
        return false;
    last = first;
    if ((text && !parse_integer(text, &last)) || first < 1 || last < first)
        return false;
    *range = (RunRange){(size_t)first - 1, (size_t)last};
    return true;
}

bool run_ranges_parse(RunRange ranges[SIDE_COUNT], const char *text, Error *error) {
    char *copy = mem_string(text), *rest = copy;
    bool valid = parse_range(strsep(&rest, ","), &ranges[REF]) && parse_range(rest, &ranges[CMP]);
    free(copy);
    if (!valid)
        return fail(error, "expected two runs or ranges, such as 1-16,17-32, not '%s'", text);
    return ranges[REF].end <= ranges[CMP].first || ranges[CMP].end <= ranges[REF].first ||
           fail(error, "the ranges of '%s' overlap", text);
}

Label run_range_describe(RunRange range) {
    return range.end == range.first + 1 ? label_printf("%zu", range.end)
                                        : label_printf("%zu-%zu", range.first + 1, range.end);
}

RunRange history_side(const Comparison *comparison, Side side) {
    size_t count = comparison->inputs->sources.count, latest = count ? count - 1 : 0;
    if (criteria_have_timelines(&comparison->criteria))
        return side == REF ? (RunRange){0, latest} : (RunRange){latest, count};
    RunRange range = comparison->criteria.history.ranges[side];
    return (RunRange){range.first, range.end < count ? range.end : count};
}

Results history_side_results(const Comparison *comparison, size_t set, Side side) {
    RunRange range = history_side(comparison, side);
    Results all = {0};
    for (size_t run = range.first; run < range.end; run++) {
        Results rounds = file_set_runs(&comparison->inputs->files.items[set], run);
        for (size_t i = 0; i < rounds.count; i++)
            vec_push(&all, rounds.items[i]);
        vec_release(&rounds);
    }
    return all;
}

const Result *history_side_result(const Comparison *comparison, size_t set, Side side) {
    RunRange range = history_side(comparison, side);
    const Result *result = NULL;
    for (size_t run = range.end; !result && run-- > range.first;)
        result = file_set_result(&comparison->inputs->files.items[set], run);
    return result;
}

size_t history_lost_runs(const Comparison *comparison, size_t set) {
    const FileSet *files = &comparison->inputs->files.items[set];
    RunRange range = history_side(comparison, CMP);
    size_t lost = 0;
    for (size_t run = range.first; run < range.end; run++)
        lost +=
            files->sources[run].count ? file_set_lost_rounds(comparison->inputs, files, run) : 1;
    return history_side_result(comparison, set, CMP) ? lost : 0;
}

bool history_is_ready(const Comparison *comparison, size_t set) {
    const Inputs *inputs = comparison->inputs;
    if (!inputs->unread_count)
        return history_side_result(comparison, set, CMP) ||
               history_side_result(comparison, set, REF);
    size_t count = inputs->sources.count;
    return criteria_have_timelines(&comparison->criteria) && count > 1 &&
           file_set_result(&inputs->files.items[set], count - 1) &&
           file_set_result(&inputs->files.items[set], count - 2);
}

size_t history_run_count(const Comparison *comparison) {
    return comparison->inputs->sources.count - (comparison->inputs->history.latest != NULL);
}

// Such as "run-017.json", which would add nothing to "run 17".
static bool is_just_number(const char *name, size_t number) {
    char *rest;
    name += text_starts_with(name, "run") ? strlen("run") + strspn(name + strlen("run"), "-_ ") : 0;
    return strtoull(name, &rest, 10) == number && (!*rest || text_equal(rest, ".json"));
}

void history_name_run(const Comparison *comparison, size_t run, Buf *out) {
    const Source *source = &comparison->inputs->sources.items[run];
    if (run == history_run_count(comparison))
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

void history_name_side(const Comparison *comparison, Side side, Buf *out) {
    RunRange range = history_side(comparison, side);
    if (side == REF)
        text_sanitize(out, comparison->paths[REF]);
    if (side == REF && criteria_have_timelines(&comparison->criteria))
        return;
    buf_add(out, side == REF ? ": " : "");
    if (range.end == range.first + 1)
        history_name_run(comparison, range.first, out);
    else if (range.end > range.first)
        buf_printf(out, "runs %s", run_range_describe(range).text);
}

static size_t count_readable(const Inputs *inputs, RunRange range) {
    size_t count = 0;
    for (size_t run = range.first; run < range.end; run++) {
        bool has_result = false;
        for (size_t set = 0; set < inputs->files.count && !has_result; set++)
            has_result = file_set_result(&inputs->files.items[set], run);
        count += has_result;
    }
    return count;
}

bool history_run_is_judged(const Comparison *comparison, size_t run) {
    RunRange ref = history_side(comparison, REF), cmp = history_side(comparison, CMP);
    return (run >= cmp.first && run < cmp.end) ||
           (!criteria_have_timelines(&comparison->criteria) && run >= ref.first && run < ref.end);
}

// An unreadable run is a gap only if it is in the folder, and there are runs that can be read.
static void add_unreadable(const Comparison *comparison, size_t run, const char *path,
                           const char *message, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    bool is_gap = run < history_run_count(comparison) &&
                  count_readable(inputs, (RunRange){0, inputs->sources.count});
    problems_add_error(
        problems, history_run_is_judged(comparison, run) ? PROBLEM_UNREADABLE : PROBLEM_WARNING,
        path, message, is_gap ? label_printf(" (so run %zu has a gap)", run + 1).text : "");
}

// A file that is not a result is passed over in a run that has results, unless other runs have a
// result of its name.
static void add_problems_of_run(const Comparison *comparison, size_t run, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    const Source *source = &inputs->sources.items[run];
    const Problems *of_folder = &source->tree.problems;
    size_t before = problems->count;
    for (size_t i = 0; i < of_folder->count; i++)
        add_unreadable(comparison, run, of_folder->items[i].path, of_folder->items[i].cause,
                       problems);
    for (const FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        const RunFiles *files = &set->sources[run];
        for (const RunFile *file = files->items; file < vec_end(files); file++)
            if (run_file_is_unreadable(inputs, set, run, file))
                add_unreadable(comparison, run, file->path, file->message, problems);
    }
    if (problems->count == before && !source->is_whole && !inputs->unread_count)
        add_unreadable(comparison, run, source->path, "it holds no result", problems);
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

void history_problems(const Comparison *comparison, Problems *problems) {
    bool has_timelines = criteria_have_timelines(&comparison->criteria);
    for (size_t run = 0; run < comparison->inputs->sources.count; run++)
        if (has_timelines || history_run_is_judged(comparison, run))
            add_problems_of_run(comparison, run, problems);
    if (!has_timelines)
        return;
    problems_add_all(problems, &comparison->inputs->history.problems);
    note_damage(comparison, problems);
}

bool history_check(const Comparison *comparison, Error *error) {
    size_t count = comparison->inputs->sources.count;
    size_t readable = count_readable(comparison->inputs, (RunRange){0, count});
    if (readable < 2)
        return fail(error, "a history needs two readable runs, and %s has %s",
                    comparison->paths[REF],
                    count_readable(comparison->inputs, (RunRange){0, history_run_count(comparison)})
                        ? "one"
                        : "none");
    for (Side side = 0; side < SIDE_COUNT && !criteria_have_timelines(&comparison->criteria);
         side++) {
        RunRange range = comparison->criteria.history.ranges[side];
        if (range.end > count)
            return fail(error, "--runs: there is no run %zu; the last is %zu", range.end, count);
        if (!count_readable(comparison->inputs, range))
            return fail(error, "--runs: no result could be read in %s",
                        run_range_describe(range).text);
    }
    return true;
}
