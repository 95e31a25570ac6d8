#include "core/judge/inputs.h"

#include "core/base/map.h"
#include "core/base/text.h"

static char *describe_unreadable(const Comparison *comparison, const FilePair *pair, Side side,
                                 const InputFile *file) {
    Side other = other_side(side);
    if (file->result)
        return string_printf("%s (so what it held before is shown)", file->message);
    if (file_pair_result(pair, side))
        return string_printf("%s (so this run is left out)", file->message);
    if (!file_pair_result(pair, other) || !comparison->trees[side].is_folder)
        return mem_string(file->message);
    return string_printf("%s (so %s's rows for this file are left out)", file->message,
                         side_name(other));
}

// A file that was asked for by name must be a result. One in a tree need not be, except for the
// scripts.
static bool is_unreadable(const Comparison *comparison, const FilePair *pair, Side side,
                          const InputFile *file) {
    return file_pair_has_failed(pair, file) ||
           (file->outcome == READ_NOT_A_RESULT &&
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
            for (size_t k = 0; k < pair->sides[side].files.count; k++) {
                const InputFile *file = &pair->sides[side].files.items[k];
                if (is_unreadable(comparison, pair, side, file))
                    vec_push(messages, describe_unreadable(comparison, pair, side, file));
            }
        }
    }
    return messages->count - before;
}

static void add_notes(const Comparison *comparison, const FilePair *pair, Side side, Map *seen,
                      Strings *messages) {
    for (size_t k = 0; k < pair->sides[side].files.count; k++) {
        const InputFile *file = &pair->sides[side].files.items[k];
        if (file->message && !is_unreadable(comparison, pair, side, file))
            vec_push(messages, string_printf("%s; passed over", file->message));
        for (size_t w = 0; file->result && w < file->result->warnings.count; w++) {
            const char *warning = file->result->warnings.items[w];
            if (map_claim(seen, warning))
                vec_push(messages, mem_string(warning));
        }
    }
}

void inputs_notes(const Comparison *comparison, Strings *messages) {
    Map seen = {0}; // some advice is the same for every file
    for (size_t i = 0; i < comparison->files.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            add_notes(comparison, &comparison->files.items[i], side, &seen, messages);
    map_release(&seen);
}

bool devices_include(const Devices *devices, int id) {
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
                    !devices_include(&devices, benchmark->devices[d]))
                    vec_push(&devices, result_device(result, benchmark->devices[d]));
        }
    }
    vec_sort(&devices, by_id);
    return devices;
}

static bool is_sidecar_of(const Result *result, const Metric *metric, const char *name,
                          const struct stat *file) {
    bool found = false;
    for (SampleKind series = 0; series < SAMPLE_KIND_COUNT && !found; series++) {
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

static bool is_at(const char *path, const struct stat *file) {
    struct stat info;
    return stat(path, &info) == 0 && same_file(&info, file);
}

// A profiler's report may have been read through the export beside it.
static bool is_input(const FileSide *side, const char *name, const struct stat *file) {
    for (size_t i = 0; i < side->files.count; i++) {
        const InputFile *input = &side->files.items[i];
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
    for (size_t i = 0; target && i < comparison->files.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            refused |= is_input(&comparison->files.items[i].sides[side], path_name(target), &file);
    free(target);
    if (refused)
        return fail(error, "will not write %s: it is one of the inputs", path);
    return file_write(path, buf_text(contents), contents->length, error);
}
