#include "core/run/job_folder.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/origin.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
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
    Strings paths = disk_paths(path);
    bool is_empty = !paths.count && access(path, R_OK) == 0;
    strings_release(&paths);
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

bool job_folder_claim(JobFolder *folder, const char *path, Error *error) {
    *folder = (JobFolder){0};
    Path marker = path_in(path, MARKER_NAME);
    if (!make_folder(path, error))
        return false;
    if (is_foreign(path, marker.text))
        return fail(error, "%s holds files that are not nvtui against's; give a new or empty --out",
                    path);
    int fd = open(marker.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail(error, "%s: %s", marker.text, strerror(errno));
    if (lock(fd, path, error) && check_or_write_marker(fd, marker.text, error) &&
        disk_write_text(path, ".gitignore", "*\n", error)) {
        *folder = (JobFolder){realpath(path, NULL), fd};
        if (!folder->path)
            error_set(error, "%s: %s", path, strerror(errno));
    }
    if (!folder->path)
        close(fd);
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

// The folders that a link must not lead back into: those being read, and the copy.
typedef struct VisitedFolder {
    const struct VisitedFolder *outer;
    struct stat info;
} VisitedFolder;

static bool is_loop(const VisitedFolder *visit) {
    for (const VisitedFolder *outer = visit->outer; outer; outer = outer->outer)
        if (same_file(&outer->info, &visit->info))
            return true;
    return false;
}

static bool copy_link(const char *from, const char *to, Error *error) {
    char target[PATH_MAX + 1] = "";
    return (readlink(from, target, PATH_MAX) > 0 && symlink(target, to) == 0) ||
           fail(error, "cannot copy %s to %s: %s", from, to, strerror(errno));
}

static bool copy_entry(const char *from, const char *to, const VisitedFolder *outer, Error *error) {
    VisitedFolder visit = {.outer = outer};
    // Reports quote nvtui's records and stale marks, and a link could point to any file.
    bool is_link = disk_has_link(from);
    if (is_link && fnmatch("nvtui-*.txt", path_name(from), 0) == 0)
        return true;
    // A broken link stays, so that a comparison can name the result that is missing.
    if ((is_link && text_ends_with(from, STALE_SUFFIX)) || stat(from, &visit.info) != 0)
        return copy_link(from, to, error);
    if (S_ISREG(visit.info.st_mode))
        return disk_copy_file(from, to, error);
    if (!S_ISDIR(visit.info.st_mode) || is_loop(&visit))
        return true;
    if (access(from, R_OK | X_OK) != 0)
        return fail(error, "cannot copy %s: %s", from, strerror(errno));
    Strings paths = disk_paths(from);
    bool done = make_folder(to, error);
    for (size_t i = 0; done && i < paths.count; i++) {
        char *target = path_join(to, path_name(paths.items[i]));
        done = copy_entry(paths.items[i], target, &visit, error);
        free(target);
    }
    strings_release(&paths);
    return done;
}

// `to` must not exist. A link is replaced by a copy of its target, unless the target is missing or
// is a folder above it, or the link is named as one of nvtui's own records. Pipes and devices are
// left out.
static bool copy_folder(const char *from, const char *to, Error *error) {
    VisitedFolder copy = {0};
    return make_folder(to, error) &&
           (stat(to, &copy.info) == 0 || fail(error, "%s: %s", to, strerror(errno))) &&
           copy_entry(from, to, &copy, error);
}

static bool has_links(const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0)
        return false;
    if (!S_ISDIR(info.st_mode))
        return S_ISLNK(info.st_mode) || info.st_nlink > 1;
    Strings paths = disk_paths(path);
    bool found = false;
    for (size_t i = 0; !found && i < paths.count; i++)
        found = has_links(paths.items[i]);
    strings_release(&paths);
    return found;
}

bool copy_linked_files(const char *folder, Error *error) {
    if (!disk_has_folder(folder) || !has_links(folder))
        return true;
    Path copy = path_with_suffix(folder, ".copy");
    return copy_folder(folder, copy.text, error) && disk_remove(folder, error) &&
           disk_move(copy.text, folder, error);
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

static Path round_path(const Rounds *rounds, int number) {
    return path_printf("%s/" ROUND_PREFIX "%d", rounds->folder, number);
}

bool rounds_has(const Rounds *rounds, int number) {
    return rounds->is_current && disk_has_folder(round_path(rounds, number).text);
}

static int by_number(const void *a, const void *b) {
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    size_t left_length = strlen(left), right_length = strlen(right);
    if (left_length == right_length)
        return strcmp(left, right);
    return left_length < right_length ? -1 : 1;
}

// Anything else in the folder is the user's.
Strings rounds_list(const Rounds *rounds) {
    Strings all = disk_paths(rounds->folder), paths = {0};
    int64_t number;
    for (size_t i = 0; i < all.count; i++)
        if (text_starts_with(path_name(all.items[i]), ROUND_PREFIX) &&
            parse_integer(path_name(all.items[i]) + strlen(ROUND_PREFIX), &number))
            vec_push(&paths, mem_string(all.items[i]));
    strings_release(&all);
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
    return rounds->is_current = make_folder(rounds->folder, error) &&
                                (rounds->is_current || (discard(rounds, error) &&
                                                        file_write(rounds->record, rounds->recipe,
                                                                   strlen(rounds->recipe), error)));
}

bool rounds_add(Rounds *rounds, int number, const char *results, Error *error) {
    return disk_move(results, round_path(rounds, number).text, error);
}

// Copies under a temporary name, so that an interrupted copy is never taken for a round.
static bool copy_round(const char *from, const char *to, Error *error) {
    Path partial = path_with_suffix(to, ".partial");
    return disk_remove(partial.text, error) && copy_folder(from, partial.text, error) &&
           disk_move(partial.text, to, error);
}

static bool transfer(const Rounds *from, const Rounds *to,
                     bool (*move_or_copy)(const char *from, const char *to, Error *error),
                     Error *error) {
    Strings paths = rounds_list(from);
    bool done = true;
    for (size_t i = 0; done && i < paths.count; i++)
        done = move_or_copy(paths.items[i], path_in(to->folder, path_name(paths.items[i])).text,
                            error);
    strings_release(&paths);
    return done;
}

bool rounds_move(const Rounds *from, Rounds *to, Error *error) {
    return transfer(from, to, disk_move, error);
}

bool rounds_copy(const Rounds *from, Rounds *to, Error *error) {
    return transfer(from, to, copy_round, error);
}
