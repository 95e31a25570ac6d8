#include "core/session/input_check.h"

#include "core/base/text.h"
#include "core/config/config.h"
#include "core/judge/measure.h"
#include "core/load/format.h"
#include "core/session/metric_list.h"

// In a history, what is wrong with an old run does not keep the latest from passing.
bool inputs_judge_source(const Comparison *comparison, size_t source) {
    const Variants *variants = &comparison->variants;
    for (const Variant *each = variants->items; each < vec_end(variants); each++)
        if (!each->tolerates_gaps && run_range_has(each->sources, source))
            return true;
    return false;
}

static void add_problems_of_files(const Comparison *comparison, const FileSet *set,
                                  Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    for (const RunFile *file = set->files.items; file < vec_end(&set->files); file++) {
        bool counts = inputs_judge_source(comparison, file->source);
        if (file->message && !run_file_is_unreadable(inputs, set, file))
            problems_add_error(problems, PROBLEM_WARNING, file->path, file->message,
                               "; passed over");
        for (const Result *result = file->result; result; result = result->next_run) {
            for (size_t i = 0; i < result->problems.count; i++) {
                Problem *copy = problems_add_copy(problems, &result->problems.items[i]);
                copy->kind = counts ? copy->kind : PROBLEM_WARNING;
            }
        }
    }
}

// A round that failed in REF is no failure, so that the change that mends it can pass. In CMP
// nothing says which benchmarks it lost, so it counts whatever the filters.
static void add_folder_notes(const Comparison *comparison, size_t source, Problems *problems) {
    const Problems *notes = &comparison->inputs->sources.items[source].notes.problems;
    bool is_cmp = comparison->variants.count == SIDE_COUNT &&
                  run_range_has(comparison_side(comparison, CMP)->sources, source);
    for (size_t i = 0; i < notes->count; i++)
        if (is_cmp || notes->items[i].kind != PROBLEM_FAILED)
            problems_add_copy(problems, &notes->items[i]);
}

static void note_merged_files(const Strings *names, Problems *problems) {
    enum { MOST_NAMES = 6 };
    Buf text = {0};
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++)
        buf_printf(&text, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_NAMES)
        buf_printf(&text, " and %zu more", names->count - MOST_NAMES);
    if (names->count)
        problems_add(problems, PROBLEM_WARNING, NULL, "%s are paired by the benchmarks in them",
                     buf_text(&text));
    buf_release(&text);
}

static void note_idle_renames(const Inputs *inputs, Problems *problems) {
    for (size_t i = 0; i < inputs->rules.renames.count && !inputs->unread_count; i++) {
        const Rename *rename = &inputs->rules.renames.items[i];
        if (inputs->renames_applied[i] || rename->may_be_idle)
            continue;
        Buf text = {0};
        rename_describe(rename, &text);
        problems_add(problems, PROBLEM_WARNING, NULL, "%s changes nothing: no %s is called %s",
                     buf_text(&text), rename->to ? "file, benchmark, axis or value" : "axis",
                     rename->from);
        buf_release(&text);
    }
}

static bool has_metric(const Inputs *inputs, const DirectionOverride *override) {
    bool found = false;
    for (size_t source = 0; source < inputs->sources.count && !found; source++) {
        Results results = inputs_first_runs(inputs, source);
        for (size_t i = 0; i < results.count && !found; i++)
            for (size_t m = 0; m < results.items[i]->metric_count; m++)
                found |= override_applies(override, results.items[i]->metrics[m]);
        vec_release(&results);
    }
    return found;
}

// The metric that was meant is then judged the wrong way round.
static void note_idle_directions(const Inputs *inputs, Problems *problems) {
    for (size_t i = 0; i < inputs->rules.directions.count && !inputs->unread_count; i++) {
        const DirectionOverride *override = &inputs->rules.directions.items[i];
        if (!override->may_be_idle && !has_metric(inputs, override))
            problems_add(problems, PROBLEM_UNCOVERED, NULL,
                         "--%s-is-better changes nothing: no metric is called %s",
                         direction_word(override->direction), override->metric);
    }
}

void inputs_problems(const Comparison *comparison, Problems *problems) {
    const Inputs *inputs = comparison->inputs;
    for (size_t source = 0; source < inputs->sources.count; source++) {
        comparison->mode->add_unreadable(comparison, source, problems);
        add_folder_notes(comparison, source, problems);
    }
    note_idle_renames(inputs, problems);
    note_idle_directions(inputs, problems);
    for (const FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        note_merged_files(&set->merged_names, problems);
        add_problems_of_files(comparison, set, problems);
    }
}

bool inputs_are_readable(const Comparison *comparison, Error *error) {
    Problems problems = {0};
    inputs_problems(comparison, &problems);
    bool valid = true;
    for (const Problem *each = problems.items; each < vec_end(&problems) && valid; each++)
        valid = each->kind != PROBLEM_UNREADABLE || fail(error, "%s: %s", each->path, each->cause);
    problems_release(&problems);
    return valid;
}

static bool devices_include(const Devices *devices, int id) {
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i]->id == id)
            return true;
    return false;
}

static int by_id(const void *a, const void *b) {
    int left = (*(const Device *const *)a)->id, right = (*(const Device *const *)b)->id;
    return (left > right) - (left < right);
}

Devices inputs_devices(const Comparison *comparison, size_t source) {
    Devices devices = {0};
    Results results = inputs_first_runs(comparison->inputs, source);
    for (size_t i = 0; i < results.count; i++) {
        const Result *result = results.items[i];
        for (size_t b = 0; b < result->benchmarks.count; b++) {
            const Benchmark *benchmark = &result->benchmarks.items[b];
            for (size_t d = 0; d < benchmark->device_count; d++)
                if (benchmark->devices[d] != NO_DEVICE &&
                    !devices_include(&devices, benchmark->devices[d]))
                    vec_push(&devices, result_device(result, benchmark->devices[d]));
        }
    }
    vec_release(&results);
    vec_sort(&devices, by_id);
    return devices;
}

static bool is_sidecar_of(const Result *result, const Metric *metric, const char *name,
                          const struct stat *file) {
    bool found = false;
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT && !found; kind++) {
        const SampleSource *source = metric_source(metric, kind);
        if (!source || !source->file || !text_ends_with(source->file, name))
            continue;
        Sidecar sidecar;
        Error ignored;
        sidecar_find(&sidecar, result->path, source, &ignored);
        found = same_file(&sidecar.file, file);
        sidecar_release(&sidecar);
    }
    return found;
}

static bool has_sidecar(const Result *result, const char *name, const struct stat *file) {
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        const Benchmark *benchmark = &result->benchmarks.items[b];
        for (size_t s = 0; s < benchmark->state_count; s++)
            for (size_t m = 0; m < benchmark->states[s].metric_count; m++)
                if (is_sidecar_of(result, &benchmark->states[s].metrics[m], name, file))
                    return true;
    }
    return false;
}

static bool is_at(const char *path, const struct stat *file) {
    struct stat info;
    return stat(path, &info) == 0 && same_file(&info, file);
}

// A profiler's report may have been read through the export beside it.
static bool is_input(const RunFiles *runs, const char *name, const struct stat *file) {
    for (size_t i = 0; i < runs->count; i++) {
        const RunFile *input = &runs->items[i];
        if ((input->outcome != READ_NOT_A_RESULT && is_at(input->path, file)) ||
            (input->result &&
             (is_at(input->result->path, file) || has_sidecar(input->result, name, file))))
            return true;
    }
    return false;
}

bool inputs_write_other(const Comparison *comparison, const char *path, const Buf *contents,
                        Error *error) {
    struct stat file;
    char *target = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? realpath(path, NULL) : NULL;
    bool refused = false;
    for (size_t i = 0; target && i < comparison->inputs->files.count; i++)
        refused |= is_input(&comparison->inputs->files.items[i].files, path_name(target), &file);
    free(target);
    if (refused)
        return fail(error, "will not write %s: it is one of the inputs", path);
    return config_check_output(comparison->criteria.config_file, path, error) &&
           file_write_with_folders(path, buf_text(contents), contents->length, error);
}

static bool check_devices(const Comparison *comparison, size_t source, const DeviceList *list,
                          Error *error) {
    Devices devices = inputs_devices(comparison, source);
    Buf known = {0};
    for (size_t i = 0; i < devices.count; i++)
        buf_printf(&known, "%s[%d] %s", i ? ", " : "", devices.items[i]->id,
                   devices.items[i]->name);
    bool valid = true;
    for (size_t i = 0; i < list->count && valid; i++)
        valid = devices_include(&devices, list->ids[i]) ||
                fail(error, "nothing in %s ran on device %d; it ran on %s",
                     comparison->inputs->sources.items[source].path, list->ids[i],
                     known.length ? buf_text(&known) : "no GPU");
    buf_release(&known);
    vec_release(&devices);
    return valid;
}

size_t inputs_count_readable(const Inputs *inputs, RunRange range) {
    size_t count = 0;
    for (size_t run = range.first; run < range.end; run++) {
        bool has_result = false;
        const Source *source = &inputs->sources.items[run];
        for (size_t i = 0; i < source->sets.count && !has_result; i++)
            has_result = file_set_result(source->sets.items[i], run);
        count += has_result;
    }
    return count;
}

bool inputs_suggest_table(const Comparison *comparison, size_t source, const char *program,
                          Error *error) {
    const Source *input = &comparison->inputs->sources.items[source];
    const Tree *tree = &input->tree;
    const char *path = tree->is_folder ? tree->other_table : input->path;
    Buf columns = {0}, options = {0}, command = {0};
    if (path && !comparison->criteria.tables.values.count &&
        !comparison->criteria.only_paired_files &&
        describe_table_file(path, !tree->is_folder, &columns, &options)) {
        for (size_t each = 0; each < comparison->path_count; each++) {
            buf_add_char(&command, ' ');
            text_shell_quote(&command, comparison->paths[each]);
        }
        if (tree->is_folder)
            error_set(error, "%s; %s is a table with the columns %s", error->text, path,
                      buf_text(&columns));
        error_set(error, "%s; try: %s%s%s", error->text, program, buf_text(&command),
                  buf_text(&options));
    }
    buf_release(&columns);
    buf_release(&options);
    buf_release(&command);
    return false;
}

static bool check_names(const Names *names, uint64_t found, const char *option, bool has_table,
                        Error *error) {
    for (size_t i = 0; i < names->count; i++)
        if (!(found >> i & 1))
            return fail(error, "%s: no table has the column '%s'%s", option, names->items[i],
                        has_table ? "" : "; files of a known format are not read as tables");
    return true;
}

// Tables may have different columns, but a name that none has is a mistake that would go unjudged.
static bool check_columns(const Comparison *comparison, Error *error) {
    const TableRequest *request = &comparison->criteria.tables;
    TableFacts found = {0};
    for (size_t set = 0; set < comparison->inputs->files.count; set++) {
        const RunFiles *files = &comparison->inputs->files.items[set].files;
        for (const RunFile *file = files->items; file < vec_end(files); file++) {
            TableFacts own = file->result ? file->result->table : (TableFacts){0};
            found.values |= own.values;
            found.keys |= own.keys;
            found.role_count += own.role_count;
        }
    }
    return check_names(&request->values, found.values, "--value", found.role_count, error) &&
           check_names(&request->keys, found.keys, "--key", found.role_count, error);
}

static bool check_variant(const Comparison *comparison, size_t variant, Error *error) {
    const MatchRules *rules = &comparison->criteria.matching;
    size_t source = comparison->variants.items[variant].source;
    return comparison->mode->check(comparison, variant, error) &&
           (!inputs_count_readable(comparison->inputs, (RunRange){source, source + 1}) ||
            check_devices(comparison, source,
                          &rules->devices[variant == rules->baseline ? REF : CMP], error));
}

typedef VEC(const Axis *) Axes;

// Those that the versus names. The others are offered as suggestions.
static Axes find_versus_axes(const Comparison *comparison, Suggestions *nearest) {
    Axes found = {0};
    Benchmarks all = benchmarks_of(
        inputs_first_runs(comparison->inputs, comparison_side(comparison, CMP)->source));
    for (size_t i = 0; i < all.count; i++) {
        for (size_t a = 0; a < all.items[i]->axis_count; a++) {
            const Axis *axis = &all.items[i]->axes[a];
            suggestions_offer(nearest, axis->name);
            if (axis_name_fits(nearest->word, axis->name))
                vec_push(&found, axis);
        }
    }
    vec_release(&all);
    return found;
}

static bool check_versus_value(const Versus *versus, size_t index, const Axes *axes, Error *error) {
    Suggestions nearest = {.word = versus->values[index]};
    for (size_t a = 0; a < axes->count; a++)
        if (axis_value_named(axes->items[a], nearest.word, index))
            return true;
    for (size_t a = 0; a < axes->count; a++)
        for (size_t i = 0; i < axes->items[a]->value_count; i++)
            suggestions_offer(&nearest, axes->items[a]->values[i]->label);
    error_set(error, "no state has %s=%s", versus->axis, nearest.word);
    return fail_with_nearest(error, &nearest);
}

static bool versus_devices(const Versus *versus, DeviceList *devices) {
    for (devices->count = 0; devices->count < versus->value_count; devices->count++)
        if (devices->count == DEVICE_LIST_LIMIT ||
            !versus_device(versus->axis, versus->values[devices->count],
                           &devices->ids[devices->count]))
            return false;
    return devices->count;
}

static bool check_versus_axis(const Comparison *comparison, Error *error) {
    const Versus *versus = &comparison->criteria.matching.versus;
    Suggestions nearest = {.word = versus->axis};
    Axes axes = find_versus_axes(comparison, &nearest);
    DeviceList devices;
    if (!axes.count && versus_devices(versus, &devices))
        return check_devices(comparison, 0, &devices, error);
    if (!axes.count)
        return fail(error, "no benchmark has the axis '%s'", versus->axis) ||
               fail_with_nearest(error, &nearest);
    bool valid = true;
    for (size_t i = 0; valid && i < versus->value_count; i++)
        valid = check_versus_value(versus, i, &axes, error);
    vec_release(&axes);
    return valid;
}

static bool check_versus(const Comparison *comparison, Error *error) {
    const Versus *versus = &comparison->criteria.matching.versus;
    if (versus->kind == VERSUS_AXIS && !check_versus_axis(comparison, error))
        return false;
    return comparison->rows->groups.count ||
           fail(error, "no %s has %s values of %s",
                versus->kind == VERSUS_BENCHMARK ? "file" : "benchmark",
                versus->value_count == SIDE_COUNT ? "both" : "two", versus->spec);
}

static bool is_recorded(const Comparison *comparison, const char *metric) {
    Arena arena = {0};
    bool found = false;
    for (size_t g = 0; g < comparison->rows->groups.count && !found; g++)
        for (size_t r = 0; r < comparison->rows->groups.items[g]->row_count && !found; r++)
            found = row_find_metric(&comparison->rows->groups.items[g]->rows[r], metric, &arena);
    arena_release(&arena);
    return found;
}

static bool check_metric(const Comparison *comparison, const char *metric, Error *error) {
    if (metric_is_main(metric) || is_recorded(comparison, metric))
        return true;
    MetricList list = metric_list(comparison);
    Suggestions nearest = {.word = metric};
    for (size_t i = 0; i < list.count; i++)
        suggestions_offer(&nearest, metric_shortest_name(&list.items[i].info));
    error_set(error, "no state records the metric '%s' (--list-metrics shows those that are)",
              nearest.word);
    vec_release(&list);
    return fail_with_nearest(error, &nearest);
}

bool inputs_check(const Comparison *comparison, Error *error) {
    if (comparison->criteria.only_paired_files && !comparison->inputs->files.count)
        return fail(
            error,
            "nothing to compare: %s and %s have no JSON files of the same name that are not empty",
            comparison->paths[REF], comparison->paths[CMP]);
    for (size_t variant = 0; variant < comparison->variants.count; variant++)
        if (!check_variant(comparison, variant, error))
            return false;
    if (!check_columns(comparison, error))
        return false;
    if (*comparison->variants.problem.text)
        return fail(error, "%s", comparison->variants.problem.text);
    if (comparison->criteria.matching.versus.spec && !check_versus(comparison, error))
        return fail(error, "--versus: %s", error->text);
    if (!comparison->rows->groups.count)
        return fail(error, "nothing to compare: no states could be read on both sides");
    for (size_t i = 0; i < comparison->criteria.named.count; i++)
        if (!check_metric(comparison, comparison->criteria.named.items[i], error))
            return false;
    return check_metric(comparison, comparison->criteria.metric, error);
}
