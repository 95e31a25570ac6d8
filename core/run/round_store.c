#include "core/run/round_store.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/disk.h"

#include <string.h>

#define ROUND_PREFIX "round-"

void rounds_init(Rounds *rounds, const char *place, const char *side, const char *recipe) {
    *rounds = (Rounds){path_join(place, side), string_printf("%s/%s.txt", place, side),
                       .recipe = string_printf("%s\n", recipe)};
    char *stored = disk_read_text(rounds->record);
    rounds->is_current = text_starts_with(stored, rounds->recipe);
    free(stored);
}

void rounds_release(Rounds *rounds) {
    free(rounds->folder);
    free(rounds->record);
    free(rounds->recipe);
}

static char *round_path(const Rounds *rounds, int number) {
    return string_printf("%s/" ROUND_PREFIX "%d", rounds->folder, number);
}

bool rounds_has(const Rounds *rounds, int number) {
    char *path = round_path(rounds, number);
    bool found = rounds->is_current && disk_has_folder(path);
    free(path);
    return found;
}

// Whatever made them. Anything else in the folder is the user's.
static Strings list_rounds(const Rounds *rounds) {
    Strings names = disk_list(rounds->folder), paths = {0};
    int64_t number;
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], ROUND_PREFIX) &&
            parse_integer(names.items[i] + strlen(ROUND_PREFIX), &number))
            vec_push(&paths, path_join(rounds->folder, names.items[i]));
    strings_release(&names);
    return paths;
}

int rounds_count(const Rounds *rounds) {
    Strings paths = list_rounds(rounds);
    int count = rounds->is_current ? (int)paths.count : 0;
    strings_release(&paths);
    return count;
}

char *rounds_remarks(const Rounds *rounds) {
    char *stored = disk_read_text(rounds->record);
    bool is_ours = rounds->is_current && text_starts_with(stored, rounds->recipe);
    char *remarks = mem_string(is_ours ? stored + strlen(rounds->recipe) : "");
    free(stored);
    return remarks;
}

static bool discard(const Rounds *rounds, Error *error) {
    Strings paths = list_rounds(rounds);
    bool done = disk_remove(rounds->record, error);
    for (size_t i = 0; done && i < paths.count; i++)
        done = disk_remove(paths.items[i], error);
    strings_release(&paths);
    return done;
}

bool rounds_begin(Rounds *rounds, const char *title, Error *error) {
    char *line = string_printf("%s\n", title);
    bool done = disk_make_folder(rounds->folder, error) &&
                (rounds->is_current ||
                 (discard(rounds, error) &&
                  file_write(rounds->record, rounds->recipe, strlen(rounds->recipe), error))) &&
                disk_write_text(rounds->folder, "nvtui-title.txt", line, error);
    free(line);
    return rounds->is_current = done;
}

static bool add_remark(const Rounds *rounds, const char *remark, Error *error) {
    char *stored = disk_read_text(rounds->record), *text = string_printf("%s%s\n", stored, remark);
    bool done = file_write(rounds->record, text, strlen(text), error);
    free(stored);
    free(text);
    return done;
}

bool rounds_add(Rounds *rounds, int number, const char *results, const char *remark, Error *error) {
    char *path = round_path(rounds, number);
    bool done = (!remark || add_remark(rounds, remark, error)) && disk_move(results, path, error);
    free(path);
    return done;
}

bool rounds_move(Rounds *from, Rounds *to, const char *title, Error *error) {
    Strings paths = list_rounds(from);
    to->is_current = from->is_current = false;
    bool done = rounds_begin(to, title, error) && disk_move(from->record, to->record, error);
    for (size_t i = 0; done && i < paths.count; i++) {
        char *target = path_join(to->folder, path_name(paths.items[i]));
        done = disk_move(paths.items[i], target, error);
        free(target);
    }
    strings_release(&paths);
    return done;
}
