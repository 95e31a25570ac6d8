#include "src/against/round_warnings.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/load/folder_notes.h"
#include "core/run/disk.h"

static void add_lines(Buf *text, const Strings *lines) {
    for (size_t i = 0; lines && i < lines->count; i++)
        buf_printf(text, "%s\n", lines->items[i]);
}

static bool write_lines(const char *folder, const char *name, const Strings *first,
                        const Strings *second, Error *error) {
    Buf text = {0};
    add_lines(&text, first);
    add_lines(&text, second);
    char *path = path_join(folder, name);
    bool done =
        text.length ? file_write(path, text.data, text.length, error) : disk_remove(path, error);
    free(path);
    buf_release(&text);
    return done;
}

bool add_round_warnings(const char *results, const Strings *lines, Error *error) {
    Strings earlier = folder_file_lines(results, WARNINGS_FILE);
    bool done = !lines->count || write_lines(results, WARNINGS_FILE, &earlier, lines, error);
    strings_release(&earlier);
    return done;
}

Strings collect_warnings(const Rounds *rounds) {
    Strings paths = rounds_list(rounds), all = {0};
    Map seen = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Strings lines = folder_file_lines(paths.items[i], WARNINGS_FILE);
        for (size_t k = 0; k < lines.count; k++)
            if (map_claim(&seen, lines.items[k]))
                vec_push(&all, mem_string(lines.items[k]));
        strings_release(&lines);
    }
    map_release(&seen);
    strings_release(&paths);
    return all;
}

bool write_side_warnings(const Rounds *rounds, const Strings *job_warnings, Error *error) {
    Strings warnings = collect_warnings(rounds);
    bool done = write_lines(rounds->folder, WARNINGS_FILE, job_warnings, &warnings, error) &&
                write_lines(rounds->folder, BISECTION_FILE, NULL, NULL, error);
    strings_release(&warnings);
    return done;
}

// The warning has rounded the limit to six digits.
static bool was_cut_short(const char *round, double timeout) {
    FolderNotes notes = folder_notes_read(round);
    bool was_cut = notes.timeout > 0 && notes.timeout * (1 + 1e-5) < timeout;
    folder_notes_release(&notes);
    return was_cut;
}

size_t first_round_cut_short(const Rounds *rounds, double timeout) {
    Strings paths = rounds_list(rounds);
    size_t first = SIZE_MAX;
    for (size_t i = 0; rounds->is_current && i < paths.count && first == SIZE_MAX; i++)
        first = was_cut_short(paths.items[i], timeout) ? i : first;
    strings_release(&paths);
    return first;
}
