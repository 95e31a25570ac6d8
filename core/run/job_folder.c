#include "core/run/job_folder.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define MARKER_NAME "nvtui-against.txt"
// A later version must still read this one's folders.
#define MARKER_TEXT "nvtui against folder, version 1\n"
// Version 2 adds the records of --rounds auto, and the result of a bisection. A reader of version 1
// would take a round that leaves states out for a full one, and leave that result beside new
// rounds.
#define UPGRADED_MARKER_TEXT "nvtui against folder, version 2\n"

// Whether the folder holds files that are not nvtui's. The marker is checked after the listing,
// since a job that starts at the same moment creates the marker before any other file.
static bool is_foreign(const char *path, const char *marker) {
    Strings names = disk_list(path);
    bool is_empty = !names.count && access(path, R_OK) == 0;
    strings_release(&names);
    return !is_empty && !disk_has(marker);
}

// The system drops the lock with the process, however that ends.
static bool lock(int fd, const char *path, Error *error) {
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return fail(error, "cannot lock %s: %s", path, strerror(errno));
    return fail(error, "%s is in use by another nvtui against; end that, or give another --out",
                path);
}

static bool check_or_write_marker(int fd, const char *marker, Error *error) {
    char text[sizeof MARKER_TEXT + 1] = "";
    ssize_t length = fd_read(fd, text, sizeof text - 1);
    if (length < 0 || (!length && !fd_write(fd, MARKER_TEXT, strlen(MARKER_TEXT))))
        return fail(error, "%s: %s", marker, strerror(errno));
    return !length || text_equal(text, MARKER_TEXT) || text_equal(text, UPGRADED_MARKER_TEXT) ||
           fail(error, "%s: the folder is of a version that this nvtui does not know", marker);
}

static int open_marker(const char *path, const char *marker, Error *error) {
    if (is_foreign(path, marker)) {
        error_set(error, "%s holds files that are not nvtui against's; give a new or empty --out",
                  path);
        return -1;
    }
    int fd = open(marker, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        error_set(error, "%s: %s", marker, strerror(errno));
    return fd;
}

bool job_folder_claim(JobFolder *folder, const char *path, Error *error) {
    *folder = (JobFolder){0};
    char *marker = path_join(path, MARKER_NAME);
    int fd = disk_make_folder(path, error) ? open_marker(path, marker, error) : -1;
    if (fd >= 0 && lock(fd, path, error) && check_or_write_marker(fd, marker, error) &&
        disk_write_text(path, ".gitignore", "*\n", error)) {
        *folder = (JobFolder){realpath(path, NULL), fd};
        if (!folder->path)
            error_set(error, "%s: %s", path, strerror(errno));
    }
    if (fd >= 0 && !folder->path)
        close(fd);
    free(marker);
    return folder->path;
}

// The marker is rewritten in place, since the lock is on that very file.
bool job_folder_upgrade(const JobFolder *folder, Error *error) {
    return (lseek(folder->lock, 0, SEEK_SET) == 0 &&
            fd_write(folder->lock, UPGRADED_MARKER_TEXT, strlen(UPGRADED_MARKER_TEXT))) ||
           fail(error, "%s/" MARKER_NAME ": %s", folder->path, strerror(errno));
}

void job_folder_release(JobFolder *folder) {
    if (folder->path)
        close(folder->lock);
    free(folder->path);
    folder->path = NULL;
}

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

bool rounds_truncate(const Rounds *rounds, size_t count, Error *error) {
    Strings paths = rounds_list(rounds);
    bool done = true;
    for (size_t end = paths.count; done && end > count; end--)
        done = disk_remove(paths.items[end - 1], error);
    strings_release(&paths);
    return done;
}

static bool discard(const Rounds *rounds, Error *error) {
    return disk_remove(rounds->record, error) && rounds_truncate(rounds, 0, error);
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

// Copies under a temporary name, so that an interrupted copy is never taken for a round.
static bool copy_round(const char *from, const char *to, Error *error) {
    char *partial = string_printf("%s.partial", to);
    bool done = disk_remove(partial, error) && copy_folder(from, partial, error) &&
                disk_move(partial, to, error);
    free(partial);
    return done;
}

static bool transfer(const Rounds *from, const Rounds *to,
                     bool (*move_or_copy)(const char *from, const char *to, Error *error),
                     Error *error) {
    Strings paths = rounds_list(from);
    bool done = true;
    for (size_t i = 0; done && i < paths.count; i++) {
        char *target = path_join(to->folder, path_name(paths.items[i]));
        done = move_or_copy(paths.items[i], target, error);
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
