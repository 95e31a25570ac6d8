#include "core/compare/inputs.h"

#include "core/base/map.h"
#include "core/base/text.h"

static char *describe_unreadable(const FilePair *pair, Side side) {
    Side other = other_side(side);
    if (!file_pair_result(pair, other))
        return mem_string(pair->sides[side].message);
    return string_printf("%s (so %s's rows for this file are left out)", pair->sides[side].message,
                         side_name(other));
}

// A file that was asked for by name must be a result. One in a tree need not be, except for the
// scripts.
static bool is_unreadable(const Comparison *comparison, const FilePair *pair, Side side) {
    ReadOutcome outcome = pair->sides[side].outcome;
    return file_pair_has_failed(pair, side) ||
           (outcome == READ_NOT_A_RESULT &&
            (!comparison->trees[side].is_folder || comparison->criteria.matching.is_literal));
}

size_t inputs_unreadable(const Comparison *comparison, Strings *messages) {
    size_t before = messages->count;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Strings *problems = &comparison->trees[side].problems;
        for (size_t i = 0; i < problems->count; i++)
            vec_push(messages, mem_string(problems->items[i]));
        for (size_t i = 0; i < comparison->files.count; i++) {
            const FilePair *pair = &comparison->files.items[i];
            if (is_unreadable(comparison, pair, side))
                vec_push(messages, comparison->trees[side].is_folder
                                       ? describe_unreadable(pair, side)
                                       : mem_string(pair->sides[side].message));
        }
    }
    return messages->count - before;
}

void inputs_notes(const Comparison *comparison, Strings *messages) {
    Map seen = {0}; // some advice is the same for every file
    for (size_t i = 0; i < comparison->files.count; i++) {
        const FilePair *pair = &comparison->files.items[i];
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (pair->sides[side].message && !is_unreadable(comparison, pair, side))
                vec_push(messages, string_printf("%s; passed over", pair->sides[side].message));
            const Result *result = file_pair_result(pair, side);
            for (size_t w = 0; result && w < result->warnings.count; w++)
                if (map_claim(&seen, result->warnings.items[w]))
                    vec_push(messages, mem_string(result->warnings.items[w]));
        }
    }
    map_release(&seen);
}

static bool has_device(const Devices *devices, int id) {
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i]->id == id)
            return true;
    return false;
}

static int by_id(const void *a, const void *b) {
    int left = (*(const Device *const *)a)->id, right = (*(const Device *const *)b)->id;
    return (left > right) - (left < right);
}

Devices inputs_devices(const Comparison *comparison, Side side) {
    Devices devices = {0};
    for (size_t i = 0; i < comparison->files.count; i++) {
        const Result *result = file_pair_result(&comparison->files.items[i], side);
        for (size_t b = 0; result && b < result->benchmarks.count; b++) {
            const Benchmark *benchmark = &result->benchmarks.items[b];
            for (size_t d = 0; d < benchmark->device_count; d++)
                if (benchmark->devices[d] != NO_DEVICE &&
                    !has_device(&devices, benchmark->devices[d]))
                    vec_push(&devices, result_device(result, benchmark->devices[d]));
        }
    }
    vec_sort(&devices, by_id);
    return devices;
}

static bool check_devices(const Comparison *comparison, Side side, Error *error) {
    const DeviceList *list = &comparison->criteria.matching.devices[side];
    Devices devices = inputs_devices(comparison, side);
    Buf known = {0};
    for (size_t i = 0; i < devices.count; i++)
        buf_printf(&known, "%s[%d] %s", i ? ", " : "", devices.items[i]->id,
                   devices.items[i]->name);
    bool valid = true;
    for (size_t i = 0; i < list->count && valid; i++)
        valid = has_device(&devices, list->ids[i]) ||
                fail(error, "nothing in %s ran on device %d; it ran on %s", comparison->roots[side],
                     list->ids[i], known.length ? buf_text(&known) : "no GPU");
    buf_release(&known);
    vec_release(&devices);
    return valid;
}

static bool check_side(const Comparison *comparison, Side side, Error *error) {
    for (size_t i = 0; i < comparison->files.count; i++)
        if (file_pair_result(&comparison->files.items[i], side))
            return check_devices(comparison, side, error);
    return fail(error, "nothing to compare: no readable result in %s", comparison->roots[side]);
}

bool inputs_check(const Comparison *comparison, Error *error) {
    if (comparison->criteria.matching.is_literal && !comparison->files.count)
        return fail(
            error,
            "nothing to compare: %s and %s have no JSON files of the same name that are not empty",
            comparison->roots[REF], comparison->roots[CMP]);
    if (!check_side(comparison, REF, error) || !check_side(comparison, CMP, error))
        return false;
    return comparison->groups.count ||
           fail(error, "nothing to compare: no states could be read on both sides");
}

static bool is_sidecar_of(const Result *result, const Metric *metric, const char *name,
                          const struct stat *file) {
    bool found = false;
    for (Series series = 0; series < SERIES_COUNT && !found; series++) {
        const SampleSource *source = metric_source(metric, series);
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

static bool is_input(const FileSide *input, const char *name, const struct stat *file) {
    struct stat info;
    if (input->path && input->outcome != READ_NOT_A_RESULT && stat(input->path, &info) == 0 &&
        same_file(&info, file))
        return true;
    for (size_t i = 0; i < input->runs.count; i++)
        if (has_sidecar(input->runs.items[i], name, file))
            return true;
    return false;
}

bool inputs_write_other(const Comparison *comparison, const char *path, const Buf *contents,
                        Error *error) {
    struct stat file;
    char *target = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? realpath(path, NULL) : NULL;
    bool refused = false;
    for (size_t i = 0; target && i < comparison->files.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            refused |= is_input(&comparison->files.items[i].sides[side], path_name(target), &file);
    free(target);
    if (refused)
        return fail(error, "will not write %s: it is one of the inputs", path);
    return file_write(path, buf_text(contents), contents->length, error);
}
