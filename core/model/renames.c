#include "core/model/renames.h"

#include "core/base/text.h"
#include "core/model/builder.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void renames_add(Renames *renames, Rename rename, Arena *arena) {
    Rename *items = arena_alloc(arena, (renames->count + 1) * sizeof *items);
    for (size_t i = 0; i < renames->count; i++)
        items[i] = renames->items[i];
    rename.from = text_keep_clean(arena, rename.from);
    rename.to = text_keep_clean(arena, rename.to);
    items[renames->count++] = rename;
    renames->items = items;
}

bool renames_drop_axis(const Renames *renames, const char *axis) {
    for (size_t i = renames->count; i-- > 0;)
        if (text_equal(renames->items[i].from, axis))
            return !renames->items[i].to;
    return false;
}

bool renames_add_alias(Renames *renames, const char *spec, Arena *arena, Error *error) {
    Buf from = {0};
    const char *at = spec;
    for (; *at && *at != '='; at++) {
        at += text_starts_with(at, "\\=");
        buf_add_char(&from, *at);
    }
    bool valid = from.length && *at && at[1];
    if (valid)
        renames_add(renames, (Rename){buf_text(&from), at + 1, false}, arena);
    buf_release(&from);
    return valid || fail(error, "expected OLD=NEW, not '%s'", spec);
}

void rename_describe(const Rename *rename, Buf *out) {
    Buf spec = {0};
    for (const char *at = rename->from; *at; at++)
        buf_printf(&spec, "%s%c", *at == '=' && rename->to ? "\\" : "", *at);
    if (rename->to)
        buf_printf(&spec, "=%s", rename->to);
    buf_add(out, rename->to ? "--alias " : "--ignore-axis ");
    text_shell_quote(out, buf_text(&spec));
    buf_release(&spec);
}

// Renames the whole name, or the part of it before a separator. The caller frees the result.
static char *rename_path(const Renames *renames, const char *name, const char *separator,
                         bool *applied) {
    for (size_t i = renames->count; i-- > 0;) {
        const Rename *rename = &renames->items[i];
        if (!rename->to || !text_starts_with(name, rename->from))
            continue;
        const char *rest = name + strlen(rename->from);
        if (!*rest || text_starts_with(rest, separator)) {
            applied[i] = true;
            return string_printf("%s%s", rename->to, rest);
        }
    }
    return mem_string(name);
}

char *renames_apply_to_file(const Renames *renames, const char *path, bool *applied) {
    return rename_path(renames, path, "/", applied);
}

// The builder interns the new axes and values, and the copy then takes over its memory.
typedef struct {
    const Renames *renames;
    bool *applied;
    Result *copy;
    Builder builder;
} Renamer;

// Whether the first bytes of the text are the name of the axis, with or without its tag.
static bool names_axis(const char *text, size_t length, const char *axis) {
    return (length == strlen(axis) || length == axis_bare_length(axis)) &&
           strncmp(text, axis, length) == 0;
}

static const Rename *find_for_axis(Renamer *renamer, const char *axis, bool drops) {
    for (size_t i = renamer->renames->count; i-- > 0;) {
        const Rename *rename = &renamer->renames->items[i];
        if (!rename->to == drops && names_axis(rename->from, strlen(rename->from), axis)) {
            renamer->applied[i] = true;
            return rename;
        }
    }
    return NULL;
}

// NULL if the axis is dropped, under either of its names.
static const char *new_axis_name(Renamer *renamer, const char *axis) {
    const Rename *rename = find_for_axis(renamer, axis, false);
    const char *name = rename ? rename->to : axis;
    return find_for_axis(renamer, axis, true) || find_for_axis(renamer, name, true) ? NULL : name;
}

// Two axes cannot become one, so if the renames ask for that, no axis gets a new name.
static void name_axes(Renamer *renamer, const Benchmark *benchmark, const char **names) {
    Map taken = {0};
    const char *twice = NULL;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        names[i] = new_axis_name(renamer, benchmark->axes[i].name);
        twice = names[i] && !map_claim(&taken, names[i]) ? names[i] : twice;
    }
    map_release(&taken);
    if (!twice)
        return;
    problems_add(&renamer->copy->problems, PROBLEM_WARNING, NULL,
                 "--alias would give %s two axes called %s, so its axes keep their names",
                 benchmark->name, twice);
    for (size_t i = 0; i < benchmark->axis_count; i++)
        names[i] = names[i] ? benchmark->axes[i].name : NULL;
}

static bool names_value(const char *text, const AxisValue *value) {
    return text_equal(text, value->text) || text_equal(text, value->label);
}

static bool names_value_of(const char *text, const char *axis, const AxisValue *value) {
    const char *colon = strchr(text, ':');
    return colon && names_axis(text, (size_t)(colon - text), axis) && names_value(colon + 1, value);
}

// NULL if the value keeps its text.
static const char *new_value_text(Renamer *renamer, const Axis *axis, const char *new_name,
                                  const AxisValue *value) {
    for (size_t i = renamer->renames->count; i-- > 0;) {
        const Rename *rename = &renamer->renames->items[i];
        if (rename->to &&
            (names_value(rename->from, value) || names_value_of(rename->from, axis->name, value) ||
             names_value_of(rename->from, new_name, value))) {
            renamer->applied[i] = true;
            return rename->to;
        }
    }
    return NULL;
}

// A typed value is a number if it looks like one, as 4096, 2^12 and 0.5 do.
static void set_typed_value(Builder *builder, const char *axis, const char *text) {
    int64_t number;
    if (text_starts_with(text, "2^") && parse_integer(text + 2, &number) && number >= 0 &&
        number < 63) {
        builder_axis(builder, axis)->is_power_of_two = true;
        builder_set_axis(builder, axis, VALUE_INTEGER,
                         label_printf("%" PRId64, (int64_t)1 << number).text);
    } else {
        bool is_numeric = isdigit((unsigned char)*text) || *text == '-';
        ValueKind kind = is_numeric ? VALUE_REAL : VALUE_TEXT;
        builder_set_axis(builder, axis, parse_integer(text, &number) ? VALUE_INTEGER : kind, text);
    }
}

static void set_value(Renamer *renamer, const Axis *axis, const char *name,
                      const AxisValue *value) {
    Builder *builder = &renamer->builder;
    const char *text = new_value_text(renamer, axis, name, value);
    if (text)
        set_typed_value(builder, name, text);
    else
        builder_set_axis(builder, name, value->kind, value->text);
    AxisDraft *draft = builder_axis(builder, name);
    draft->is_power_of_two |= value->kind == VALUE_INTEGER && text_starts_with(value->label, "2^");
    draft->is_descriptive |= axis->is_descriptive;
    draft->is_setting |= axis->is_setting;
}

// Returns a benchmark with the new axes, whose states have nothing but their values.
static const Benchmark *build_axes(Renamer *renamer, const Benchmark *benchmark) {
    const char *names[AXIS_LIMIT];
    name_axes(renamer, benchmark, names);
    for (size_t s = 0; s < benchmark->state_count; s++) {
        for (size_t i = 0; i < benchmark->axis_count; i++) {
            const AxisValue *value = state_value(&benchmark->states[s], i);
            if (value && names[i])
                set_value(renamer, &benchmark->axes[i], names[i], value);
        }
        builder_end_state(&renamer->builder, NO_DEVICE, NULL, false);
    }
    builder_end_benchmark(&renamer->builder, "");
    return vec_last(&renamer->builder.result->benchmarks);
}

// A test's name starts with its file and "::", and a kernel's with its namespace and "::".
static const char *new_benchmark_name(Renamer *renamer, const char *name) {
    return arena_take(&renamer->builder.result->arena,
                      rename_path(renamer->renames, name, "::", renamer->applied));
}

static void rename_benchmark(Renamer *renamer, Benchmark *benchmark) {
    const Benchmark *built = build_axes(renamer, benchmark);
    State *states = arena_copy(&renamer->builder.result->arena, benchmark->states,
                               benchmark->state_count, sizeof *states);
    for (size_t s = 0; s < benchmark->state_count; s++) {
        states[s].values = built->states[s].values;
        states[s].value_count = built->states[s].value_count;
    }
    benchmark->states = states;
    benchmark->axes = built->axes;
    benchmark->axis_count = built->axis_count;
    benchmark->name = new_benchmark_name(renamer, benchmark->name);
    if (benchmark->bare_name)
        benchmark->bare_name = new_benchmark_name(renamer, benchmark->bare_name);
}

static size_t count_distinct_states(const Benchmark *benchmark) {
    Map seen = {0};
    for (const State *state = benchmark->states; state < benchmark->states + benchmark->state_count;
         state++)
        map_claim(&seen, state_hash_key((uint64_t)state->device, benchmark, state).text);
    size_t count = seen.count;
    map_release(&seen);
    return count;
}

// Duplicates pair by their order, which need not be the same on both sides. Kernels have rules of
// their own.
static void warn_of_duplicates(Result *copy, const Benchmark *before) {
    Map old_names = {0};
    size_t warned = copy->problems.count;
    for (size_t i = 0; i < copy->benchmarks.count; i++) {
        const Benchmark *benchmark = &copy->benchmarks.items[i];
        bool shares_name =
            !text_equal(map_first(&old_names, benchmark->name, before[i].name), before[i].name);
        if (!benchmark->bare_name &&
            (shares_name || count_distinct_states(benchmark) < count_distinct_states(&before[i])))
            problems_add(&copy->problems, PROBLEM_WARNING, NULL,
                         "after --alias or --ignore-axis, several %s %s are alike, so they pair in "
                         "order of appearance",
                         shares_name ? "benchmarks called" : "states of", benchmark->name);
    }
    copy->has_new_duplicates = copy->problems.count > warned;
    map_release(&old_names);
}

static void rename_run(const Renames *renames, Result *copy) {
    Renamer renamer = {renames, .copy = copy};
    builder_init(&renamer.builder, "");
    copy->renames_applied = renamer.applied =
        arena_zeroed(&renamer.builder.result->arena, renames->count, sizeof(bool));
    for (size_t i = 0; i < copy->benchmarks.count; i++)
        rename_benchmark(&renamer, &copy->benchmarks.items[i]);
    warn_of_duplicates(copy, result_as_read(copy)->benchmarks.items);
    Result *built = builder_finish(&renamer.builder);
    copy->arena = built->arena; // a new copy's own is empty
    built->arena = (Arena){0};
    result_unref(built);
}

Result *renames_apply(const Renames *renames, const Result *result) {
    Result *first = result_copy(result);
    for (Result *run = first; run; run = run->next_run)
        rename_run(renames, run);
    return first;
}

Result *renames_replace(const Renames *renames, Result *result) {
    if (!renames->count)
        return result;
    Result *renamed = renames_apply(renames, result);
    result_unref(result);
    return renamed;
}
