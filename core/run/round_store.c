#include "core/run/round_store.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/copy.h"
#include "core/run/disk.h"

#include <string.h>

#define ROUND_PREFIX "round-"

void rounds_init(Rounds *rounds, const char *place, const char *side, const char *recipe) {
    *rounds = (Rounds){path_join(place, side), string_printf("%s/%s.txt", place, side),
                       .recipe = mem_string(recipe)};
    char *stored = disk_read_text(rounds->record);
    rounds->is_current = text_equal(stored, rounds->recipe);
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

static int by_number(const void *a, const void *b) {
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    size_t left_length = strlen(left), right_length = strlen(right);
    return left_length == right_length ? strcmp(left, right) : left_length < right_length ? -1 : 1;
}

// Anything else in the folder is the user's.
Strings rounds_list(const Rounds *rounds) {
    Strings names = disk_list(rounds->folder), paths = {0};
    int64_t number;
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], ROUND_PREFIX) &&
            parse_integer(names.items[i] + strlen(ROUND_PREFIX), &number))
            vec_push(&paths, path_join(rounds->folder, names.items[i]));
    strings_release(&names);
    vec_sort(&paths, by_number);
    return paths;
}

int rounds_count(const Rounds *rounds) {
    Strings paths = rounds_list(rounds);
    int count = rounds->is_current ? (int)paths.count : 0;
    strings_release(&paths);
    return count;
}

static bool discard(const Rounds *rounds, Error *error) {
    Strings paths = rounds_list(rounds);
    bool done = disk_remove(rounds->record, error);
    for (size_t i = 0; done && i < paths.count; i++)
        done = disk_remove(paths.items[i], error);
    strings_release(&paths);
    return done;
}

bool rounds_begin(Rounds *rounds, Error *error) {
    return rounds->is_current = disk_make_folder(rounds->folder, error) &&
                                (rounds->is_current || (discard(rounds, error) &&
                                                        file_write(rounds->record, rounds->recipe,
                                                                   strlen(rounds->recipe), error)));
}

bool rounds_add(Rounds *rounds, int number, const char *results, Error *error) {
    char *path = round_path(rounds, number);
    bool done = disk_move(results, path, error);
    free(path);
    return done;
}

// A round has its name only once it is whole.
static bool copy_round(const char *from, const char *to, Error *error) {
    char *partial = string_printf("%s.partial", to);
    bool done = disk_remove(partial, error) && copy_folder(from, partial, error) &&
                disk_move(partial, to, error);
    free(partial);
    return done;
}

static bool transfer(const Rounds *from, const Rounds *to,
                     bool (*carry)(const char *from, const char *to, Error *error), Error *error) {
    Strings paths = rounds_list(from);
    bool done = true;
    for (size_t i = 0; done && i < paths.count; i++) {
        char *target = path_join(to->folder, path_name(paths.items[i]));
        done = carry(paths.items[i], target, error);
        free(target);
    }
    strings_release(&paths);
    return done;
}

bool rounds_move(const Rounds *from, Rounds *to, Error *error) {
    return transfer(from, to, disk_move, error);
}

bool rounds_copy(const Rounds *from, Rounds *to, Error *error) {
    return transfer(from, to, copy_round, error);
}
