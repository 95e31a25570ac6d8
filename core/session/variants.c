#include "core/session/variants.h"

#include "core/base/file.h"
#include "core/base/text.h"

typedef VEC(const char *) Titles;

Benchmarks benchmarks_of(Results results) {
    Benchmarks all = {0};
    for (size_t i = 0; i < results.count; i++)
        for (size_t b = 0; b < results.items[i]->benchmarks.count; b++)
            vec_push(&all, &results.items[i]->benchmarks.items[b]);
    vec_release(&results);
    return all;
}

// The values that a versus could take, in order of appearance.
typedef struct {
    Titles names;
    Map seen;
} Choices;

static void offer(Choices *choices, const char *key, const char *name) {
    if (map_claim(&choices->seen, key))
        vec_push(&choices->names, name);
}

static void offer_axis_values(Choices *choices, const Benchmark *benchmark, const char *typed) {
    AxisSearch search = axis_search(typed);
    for (size_t i = 0; i < benchmark->axis_count; i++)
        axis_search_offer(&search, benchmark->axes[i].name, i);
    const Axis *axis = search.found == SIZE_MAX ? NULL : &benchmark->axes[search.found];
    for (size_t i = 0; axis && i < axis->value_count && choices->names.count <= MOST_VARIANTS;
         i++) {
        const AxisValue *value = axis->values[i];
        bool is_exact = axis_number(value->label) == axis_number(value->text);
        offer(choices, value->text, is_exact ? value->label : value->text);
    }
}

static void offer_devices(Choices *choices, const Benchmark *benchmark, Arena *arena) {
    for (size_t i = 0; i < benchmark->device_count; i++) {
        Label id = label_printf("%d", benchmark->devices[i]);
        if (benchmark->devices[i] != NO_DEVICE && !map_get(&choices->seen, id.text))
            offer(choices, id.text, arena_string(arena, id.text));
    }
}

// With `as_axis`, the values of the axis that the versus names. Without, those of what else the
// name can mean.
static Titles list_choices(const Inputs *inputs, const Versus *versus, bool as_axis, Arena *arena) {
    Choices choices = {0};
    for (const FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        if (!as_axis && versus->kind == VERSUS_FILE && file_set_result(set, 0))
            offer(&choices, set->name, set->name);
        Benchmarks all = benchmarks_of(file_set_runs(set, 0));
        for (size_t i = 0; i < all.count; i++) {
            if (as_axis)
                offer_axis_values(&choices, all.items[i], versus->axis);
            else if (versus->kind == VERSUS_BENCHMARK)
                offer(&choices, all.items[i]->name, all.items[i]->name);
            else if (text_is_keyword(versus->axis, DEVICE_AXIS))
                offer_devices(&choices, all.items[i], arena);
        }
        vec_release(&all);
    }
    map_release(&choices.seen);
    return choices.names;
}

static VersusKind kind_named(const char *axis) {
    if (text_is_keyword(axis, BENCHMARK_AXIS))
        return VERSUS_BENCHMARK;
    return text_is_keyword(axis, FILE_AXIS) ? VERSUS_FILE : VERSUS_AXIS;
}

static bool take_all_values(Versus *versus, const Titles *choices, Arena *arena, Error *error) {
    if (choices->count > MOST_VARIANTS)
        return fail(error, "%s has more than %d values; list those to compare, as in %s=%s,%s",
                    versus->axis, MOST_VARIANTS, versus->axis, choices->items[0],
                    choices->items[1]);
    if (choices->count == 1)
        return fail(error, "%s has only the value %s", versus->axis, choices->items[0]);
    versus->values = arena_copy(arena, choices->items, choices->count, sizeof *choices->items);
    versus->value_count = choices->count;
    return true;
}

// A file may be named without its extension, or without its folders too.
static bool names_file(const char *typed, const char *file) {
    for (int without_folders = 0; without_folders < 2; without_folders++) {
        const char *name = without_folders ? path_name(file) : file;
        if (text_equal(typed, name) ||
            (strlen(typed) == file_stem_length(name) && text_starts_with(name, typed)))
            return true;
    }
    return false;
}

static bool set_has_value(const FileSet *set, VersusKind kind, const char *value) {
    if (kind == VERSUS_FILE)
        return file_set_result(set, 0) && names_file(value, set->name);
    Benchmarks all = benchmarks_of(file_set_runs(set, 0));
    bool has = false;
    for (size_t i = 0; i < all.count; i++)
        has |= versus_names_benchmark(value, all.items[i]);
    vec_release(&all);
    return has;
}

bool fail_with_nearest(Error *error, const Suggestions *nearest) {
    Buf hint = {0};
    suggestions_describe(nearest, &hint);
    error_set(error, "%s%s", error->text, buf_text(&hint));
    buf_release(&hint);
    return false;
}

static bool fail_for_absent(const Versus *versus, const char *value, const Titles *choices,
                            Error *error) {
    Suggestions nearest = {.word = value};
    for (size_t i = 0; i < choices->count; i++)
        suggestions_offer(&nearest, choices->items[i]);
    error_set(error, "no %s is named '%s'", versus->kind == VERSUS_FILE ? "result" : "benchmark",
              value);
    return fail_with_nearest(error, &nearest);
}

// Returns how many file sets have the value, and sets *found to one of them. A file's whole name
// means that file, whatever others it would fit.
static size_t find_sets(const Inputs *inputs, VersusKind kind, const char *value, size_t *found) {
    size_t count = 0;
    for (size_t set = 0; set < inputs->files.count; set++) {
        if (!set_has_value(&inputs->files.items[set], kind, value))
            continue;
        *found = set;
        if (kind == VERSUS_FILE && text_equal(inputs->files.items[set].name, value))
            return 1;
        count++;
    }
    return count;
}

// Makes room for this many, which are all zeros if they are new.
static void reserve(Variants *variants, size_t count) {
    if (count <= variants->capacity)
        return;
    free(variants->items);
    variants->items = mem_zeroed(count, sizeof *variants->items);
    variants->capacity = count;
}

// Files are file sets of their own, and so are benchmarks that are each in just one file. Other
// benchmarks are compared inside every file that has them.
static bool place_values(Variants *variants, const Inputs *inputs, const Versus *versus,
                         const Titles *choices) {
    reserve(variants, versus->value_count);
    Variant *all = variants->items;
    bool are_unique = true, differ = false;
    for (size_t i = 0; i < versus->value_count; i++) {
        size_t count = find_sets(inputs, versus->kind, versus->values[i], &all[i].set);
        if (!count)
            return fail_for_absent(versus, versus->values[i], choices, &variants->problem);
        if (count > 1 && versus->kind == VERSUS_FILE)
            return fail(&variants->problem, "more than one result is named '%s'; add its folder",
                        versus->values[i]);
        for (size_t k = 0; k < i && versus->kind == VERSUS_FILE; k++)
            if (all[k].set == all[i].set)
                return fail(&variants->problem, "'%s' and '%s' are the same result",
                            versus->values[k], versus->values[i]);
        are_unique &= count == 1;
        differ |= all[i].set != all[0].set;
    }
    Buf name = {0};
    for (size_t i = 0; are_unique && differ && i < versus->value_count; i++)
        versus_add_name(&name, inputs->files.items[all[i].set].name, i);
    variants->file = name.length ? arena_take(&variants->arena, buf_take(&name)) : NULL;
    return true;
}

// An axis of the benchmarks' own comes before any other meaning of its name.
static bool resolve_versus(Variants *variants, const Inputs *inputs, Versus *versus) {
    if (versus->value_count && kind_named(versus->axis) == VERSUS_AXIS)
        return true;
    if (inputs->unread_count)
        return false;
    Titles choices = list_choices(inputs, versus, true, &variants->arena);
    if (!choices.count) {
        versus->kind = kind_named(versus->axis);
        choices = list_choices(inputs, versus, false, &variants->arena);
    }
    bool valid = (versus->value_count ||
                  take_all_values(versus, &choices, &variants->arena, &variants->problem)) &&
                 (versus->kind == VERSUS_AXIS || place_values(variants, inputs, versus, &choices));
    vec_release(&choices);
    if (!valid)
        error_set(&variants->problem, "--versus: %s", variants->problem.text);
    return valid && versus->value_count;
}

// A path's components, without empty ones and ".". They are in the arena.
static Titles split_path(const char *path, Arena *arena) {
    Titles parts = {0};
    for (char *rest = arena_string(arena, path); rest;) {
        const char *part = strsep(&rest, "/");
        if (*part && !text_equal(part, "."))
            vec_push(&parts, part);
    }
    return parts;
}

// Up to `length` components of the path, which end `skipped` before its last.
static void join_parts(const Titles *parts, size_t skipped, size_t length, Buf *out) {
    size_t end = parts->count > skipped ? parts->count - skipped : 0;
    buf_truncate(out, 0);
    for (size_t i = end > length ? end - length : 0; i < end; i++) {
        buf_separate(out, "/");
        buf_add(out, parts->items[i]);
    }
    buf_add(out, out->length ? "" : ".");
}

// Returns how many different titles that gives.
static size_t join_all(const Titles *paths, size_t count, size_t skipped, size_t length,
                       Buf *titles) {
    Map seen = {0};
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        join_parts(&paths[i], skipped, length, &titles[i]);
        distinct += map_claim(&seen, buf_text(&titles[i]));
    }
    map_release(&seen);
    return distinct;
}

// The fewest consecutive components, as near the end as may be, that tell the paths apart.
static void shorten_paths(const char *const *paths, size_t count, Buf *titles, Arena *arena) {
    Titles *parts = arena_alloc(arena, count * sizeof *parts);
    size_t deepest = 1;
    for (size_t i = 0; i < count; i++) {
        parts[i] = split_path(paths[i], arena);
        deepest = parts[i].count > deepest ? parts[i].count : deepest;
    }
    size_t wanted = join_all(parts, count, 0, deepest, titles);
    bool is_found = false;
    for (size_t length = 1; !is_found; length++)
        for (size_t skipped = 0; skipped + length <= deepest && !is_found; skipped++)
            is_found = join_all(parts, count, skipped, length, titles) == wanted;
    for (size_t i = 0; i < count; i++)
        vec_release(&parts[i]);
}

static void drop_shared_extension(Buf *titles, size_t count) {
    const char *first = buf_text(&titles[0]), *extension = first + file_stem_length(first);
    size_t length = strlen(extension);
    for (size_t i = 0; i < count; i++)
        if (titles[i].length <= length || !text_ends_with(buf_text(&titles[i]), extension))
            return;
    for (size_t i = 0; i < count; i++)
        buf_truncate(&titles[i], titles[i].length - length);
}

static void default_titles(Variants *variants, const Versus *versus, Buf *titles) {
    const char **names = arena_alloc(&variants->arena, variants->count * sizeof *names);
    for (size_t i = 0; i < variants->count; i++) {
        const char *value = i < versus->value_count ? versus->values[i] : "?";
        names[i] = versus->spec ? value : variants->items[i].path;
        buf_add(&titles[i], names[i]);
    }
    if (versus->spec && versus->kind != VERSUS_FILE)
        return;
    shorten_paths(names, variants->count, titles, &variants->arena);
    drop_shared_extension(titles, variants->count);
}

static const char *label_of(const Criteria *criteria, size_t variant) {
    return variant < MOST_PATHS ? criteria->labels[variant] : NULL;
}

// Only two variants have room for their full names.
static void set_titles(Variants *variants, const Criteria *criteria) {
    Buf *titles = mem_zeroed(variants->count, sizeof *titles), clean = {0};
    Map seen = {0};
    default_titles(variants, &criteria->matching.versus, titles);
    for (size_t i = 0; i < variants->count; i++) {
        buf_truncate(&clean, 0);
        const char *label = label_of(criteria, i);
        text_sanitize(&clean, label ? label : buf_text(&titles[i]));
        while (!map_claim(&seen, buf_text(&clean)))
            buf_printf(&clean, " #%zu", i + 1);
        variants->items[i].title = arena_string(&variants->arena, buf_text(&clean));
        if (label || variants->count > SIDE_COUNT)
            variants->items[i].name = variants->items[i].title;
        buf_release(&titles[i]);
    }
    free(titles);
    map_release(&seen);
    buf_release(&clean);
}

static bool find_baseline(Variants *variants, const char *name, size_t *baseline) {
    if (variants->count == SIDE_COUNT)
        return fail(&variants->problem,
                    "--baseline is for three variants or more; of two, the first is the baseline");
    Buf titles = {0};
    for (size_t i = 0; i < variants->count; i++) {
        if (text_equal(name, variants->items[i].title)) {
            buf_release(&titles);
            *baseline = i;
            return true;
        }
        buf_printf(&titles, "%s%s", i ? ", " : "", variants->items[i].title);
    }
    error_set(&variants->problem, "--baseline: no variant is called '%s'; they are %s", name,
              buf_text(&titles));
    buf_release(&titles);
    return false;
}

static bool check_labels(Variants *variants, const Criteria *criteria) {
    return !label_of(criteria, variants->count) ||
           fail(&variants->problem, "--label is given more often than the %zu sides need",
                variants->count);
}

// In a versus both have the one path, which only the first needs to say.
static const char *name_in_full(const Variant *variant, size_t index, const Versus *versus,
                                Arena *arena) {
    Buf name = {0};
    if (!versus->spec || index == REF)
        text_sanitize(&name, variant->own_title ? variant->own_title : variant->path);
    if (versus->spec) {
        buf_add(&name, index == REF ? ": " : "");
        text_sanitize(&name, versus->axis);
        buf_add(&name, "=");
        text_sanitize(&name, versus->value_count ? versus->values[index] : "…");
    }
    return arena_take(arena, buf_take(&name));
}

void variants_of_paths(Variants *variants, const Inputs *inputs, Criteria *criteria) {
    Versus *versus = &criteria->matching.versus;
    variants->is_known = !versus->spec || resolve_versus(variants, inputs, versus);
    variants->is_browsing =
        inputs->sources.count == 1 && !versus->spec &&
        device_list_equal(&criteria->matching.devices[REF], &criteria->matching.devices[CMP]);
    size_t count = versus->spec ? versus->value_count : inputs->sources.count;
    if (variants->is_known && count > SIDE_COUNT)
        reserve(variants, variants->count = count);
    for (size_t i = 0; i < variants->count; i++) {
        Variant *variant = &variants->items[i];
        variant->source = inputs->sources.count > 1 ? i : 0;
        variant->sources = (RunRange){variant->source, variant->source + 1};
        variant->path = inputs->sources.items[variant->source].path;
        variant->own_title = inputs->sources.items[variant->source].notes.title;
        if (variants->count == SIDE_COUNT)
            variant->name = name_in_full(variant, i, versus, &variants->arena);
    }
}

void variants_resolve(Variants *variants, FindVariants *find, const Inputs *inputs,
                      Criteria *criteria) {
    MatchRules *rules = &criteria->matching;
    free(variants->items);
    *variants = (Variants){.count = SIDE_COUNT, .is_known = true, .arena = variants->arena};
    reserve(variants, SIDE_COUNT);
    find(variants, inputs, criteria);
    set_titles(variants, criteria);
    if (variants->is_browsing) // so that one --label is enough
        variants->items[CMP].name = variants->items[REF].name;
    rules->baseline = 0;
    variants->is_known =
        variants->is_known && check_labels(variants, criteria) &&
        (!criteria->baseline || find_baseline(variants, criteria->baseline, &rules->baseline));
}

void variants_release(Variants *variants) {
    free(variants->items);
    arena_release(&variants->arena);
}

Criteria criteria_for_pair(const Criteria *resolved, size_t variant, Arena *arena) {
    const size_t chosen[SIDE_COUNT] = {resolved->matching.baseline, variant};
    Criteria pair = *resolved;
    pair.baseline = NULL;
    pair.matching.baseline = 0;
    memset((void *)pair.labels, 0, sizeof pair.labels);
    for (Side side = 0; side < SIDE_COUNT; side++)
        pair.labels[side] = label_of(resolved, chosen[side]);
    const Versus *all = &resolved->matching.versus;
    if (all->spec) {
        const char *ref = all->values[chosen[REF]], *cmp = all->values[chosen[CMP]];
        pair.matching.versus =
            (Versus){arena_take(arena, string_printf("%s=%s,%s", all->axis, ref, cmp)), all->axis,
                     arena_copy(arena, (const char *[]){ref, cmp}, SIDE_COUNT, sizeof ref),
                     .value_count = SIDE_COUNT};
    }
    return pair;
}
