#include "src/against/remarks.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/load/remarks_file.h"
#include "core/run/disk.h"

static void add_lines(Buf *text, const Strings *lines) {
    for (size_t i = 0; lines && i < lines->count; i++)
        buf_printf(text, "%s\n", lines->items[i]);
}

static bool write_lines(const char *folder, const Strings *first, const Strings *second,
                        Error *error) {
    Buf text = {0};
    add_lines(&text, first);
    add_lines(&text, second);
    char *path = path_join(folder, WARNINGS_FILE);
    bool done =
        text.length ? file_write(path, text.data, text.length, error) : disk_remove(path, error);
    free(path);
    buf_release(&text);
    return done;
}

bool remarks_add(const char *results, const Strings *lines, Error *error) {
    Strings earlier = remarks_file_read(results, WARNINGS_FILE);
    bool done = !lines->count || write_lines(results, &earlier, lines, error);
    strings_release(&earlier);
    return done;
}

Strings remarks_of(const Rounds *rounds) {
    Strings paths = rounds_list(rounds), all = {0};
    Map seen = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Strings lines = remarks_file_read(paths.items[i], WARNINGS_FILE);
        for (size_t k = 0; k < lines.count; k++)
            if (map_claim(&seen, lines.items[k]))
                vec_push(&all, mem_string(lines.items[k]));
        strings_release(&lines);
    }
    map_release(&seen);
    strings_release(&paths);
    return all;
}

bool remarks_publish(const Rounds *rounds, const Strings *notes, Error *error) {
    Strings remarks = remarks_of(rounds);
    bool done = write_lines(rounds->folder, notes, &remarks, error);
    strings_release(&remarks);
    return done;
}
