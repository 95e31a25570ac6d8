#include "core/load/round_record.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"

#include <string.h>

// The first line. Each further line is a file and a state's key, with a tab between.
#define FULL_ROUND "sequential, full\n"
#define PARTIAL_ROUND "sequential, partial\n"

// Sanitised text has no tabs, so they can keep the parts apart.
static void add_key(Buf *key, const Result *result, const Benchmark *benchmark,
                    const State *state) {
    if (state->name) {
        text_sanitize(key, state->name);
        return;
    }
    size_t namesakes = 0;
    for (const Benchmark *other = result->benchmarks.items; other < benchmark; other++)
        namesakes += text_equal(other->name, benchmark->name);
    buf_printf(key, "%s\t%zu\t%d", benchmark->name, namesakes, state->device);
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (state_value(state, i))
            buf_printf(key, "\t%s=%s", benchmark->axes[i].name, state_value(state, i)->text);
}

void round_record_select(Buf *selection, const char *file, const Result *result,
                         const Benchmark *benchmark, const State *state) {
    buf_printf(selection, "%s\t", file);
    add_key(selection, result, benchmark, state);
    buf_add_char(selection, '\n');
}

bool round_record_write(const char *round_folder, const char *selection, Error *error) {
    char *text = string_printf("%s%s", *selection ? PARTIAL_ROUND : FULL_ROUND, selection);
    bool done = disk_write_text(round_folder, ROUND_RECORD_FILE, text, error);
    free(text);
    return done;
}

typedef enum { RECORD_ABSENT, RECORD_FULL, RECORD_PARTIAL } RecordKind;

// Adds the keys that the record selects from one file, unless `keys` is NULL. A partial record that
// selects nothing is damaged. It then counts as full, so that no gate passes because of the damage.
static RecordKind read_record(const char *round_folder, const char *file, Map *keys) {
    char *path = path_join(round_folder, ROUND_RECORD_FILE);
    char *text = file_is_rereadable(path) ? disk_read_text(path) : mem_string("");
    RecordKind kind = *text ? RECORD_FULL : RECORD_ABSENT;
    if (text_starts_with(text, PARTIAL_ROUND) && strchr(text, '\t'))
        kind = RECORD_PARTIAL;
    for (char *rest = text; rest && keys;) {
        char *key = strsep(&rest, "\n");
        const char *of_file = strsep(&key, "\t");
        if (key && (!*of_file || text_equal(of_file, file)))
            *map_slot(keys, key) = keys;
    }
    free(text);
    free(path);
    return kind;
}

bool round_is_partial(const char *round_folder) {
    return read_record(round_folder, NULL, NULL) == RECORD_PARTIAL;
}

bool round_expects_file(const char *round_folder, const char *file) {
    Map keys = {0};
    bool expects = read_record(round_folder, file, &keys) != RECORD_PARTIAL || keys.count;
    map_release(&keys);
    return expects;
}

void round_record_apply(Result *result, size_t folder_length) {
    char *folder = string_printf("%.*s", (int)folder_length, result->path);
    char *file = text_printf_clean("%s", result->path + folder_length);
    for (Result *run = result; run; run = run->next_run) {
        RecordKind kind = read_record(folder, file, &run->selected);
        run->round = hash_text(0, folder) | 1;
        run->is_later_round = strtol(strrchr(folder, '-') + 1, NULL, 10) > 1;
        run->is_sequential = kind != RECORD_ABSENT;
        run->is_partial = kind == RECORD_PARTIAL;
    }
    free(file);
    free(folder);
}

bool run_was_asked_for(const Result *run, const Result *other, const Benchmark *benchmark,
                       const State *state) {
    if (!run->is_partial)
        return true;
    Buf key = {0};
    add_key(&key, other, benchmark, state);
    bool is_selected = map_get(&run->selected, buf_text(&key));
    buf_release(&key);
    return is_selected;
}
