#include "src/against/round_warnings.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/load/tree.h"
#include "core/run/disk.h"
#include "core/run/process.h"

#include <string.h>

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
    Strings earlier = metadata_file_read(results, WARNINGS_FILE);
    bool done = !lines->count || write_lines(results, WARNINGS_FILE, &earlier, lines, error);
    strings_release(&earlier);
    return done;
}

Strings collect_warnings(const Rounds *rounds) {
    Strings paths = rounds_list(rounds), all = {0};
    Map seen = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Strings lines = metadata_file_read(paths.items[i], WARNINGS_FILE);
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
static bool tells_of_lower_timeout(const char *warning, double timeout) {
    const char *words =
        strstr(warning, FAILED_ROUND_WORDS) ? strstr(warning, TIMED_OUT_WORDS) : NULL;
    return words && strtod(words + strlen(TIMED_OUT_WORDS), NULL) * (1 + 1e-5) < timeout;
}

static bool was_cut_short(const char *round, double timeout) {
    Strings warnings = metadata_file_read(round, WARNINGS_FILE);
    bool found = false;
    for (size_t i = 0; i < warnings.count; i++)
        found |= tells_of_lower_timeout(warnings.items[i], timeout);
    strings_release(&warnings);
    return found;
}

size_t first_round_cut_short(const Rounds *rounds, double timeout) {
    Strings paths = rounds_list(rounds);
    size_t first = SIZE_MAX;
    for (size_t i = 0; rounds->is_current && i < paths.count && first == SIZE_MAX; i++)
        first = was_cut_short(paths.items[i], timeout) ? i : first;
    strings_release(&paths);
    return first;
}
