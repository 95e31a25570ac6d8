#include "core/run/disk.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/origin.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool disk_has(const char *path) {
    return access(path, F_OK) == 0;
}

bool disk_has_link(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
}

bool disk_has_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

Strings disk_list(const char *folder) {
    Strings names = {0};
    DIR *stream = opendir(folder);
    if (!stream)
        return names;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            vec_push(&names, mem_string(entry->d_name));
    closedir(stream);
    return names;
}

char *disk_read_text(const char *path) {
    Bytes bytes;
    Error ignored;
    return file_read(path, &bytes, &ignored) ? bytes.data : mem_string("");
}

bool disk_write_text(const char *folder, const char *name, const char *text, Error *error) {
    char *path = path_join(folder, name);
    bool done = file_write(path, text, strlen(text), error);
    free(path);
    return done;
}

bool disk_make_folder(const char *path, Error *error) {
    if (disk_has_folder(path))
        return true;
    char *parent = path_folder(path);
    bool has_parent = text_equal(parent, path) || disk_make_folder(parent, error);
    free(parent);
    if (!has_parent)
        return false;
    int problem = mkdir(path, 0777) == 0 ? 0 : errno;
    return disk_has_folder(path) ||
           fail(error, "cannot make the folder %s: %s", path, strerror(problem));
}

bool disk_move(const char *from, const char *to, Error *error) {
    return rename(from, to) == 0 ||
           fail(error, "cannot move %s to %s: %s", from, to, strerror(errno));
}

bool disk_empty(const char *folder, Error *error) {
    Strings names = disk_list(folder);
    bool done = true;
    for (size_t i = 0; i < names.count; i++) {
        char *path = path_join(folder, names.items[i]);
        done &= disk_remove(path, error);
        free(path);
    }
    strings_release(&names);
    return done;
}

bool disk_remove(const char *path, Error *error) {
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        if ((info.st_mode & S_IRWXU) != S_IRWXU)
            chmod(path, S_IRWXU);
        if (!disk_empty(path, error))
            return false;
    }
    return remove(path) == 0 || errno == ENOENT ||
           fail(error, "cannot remove %s: %s", path, strerror(errno));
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

static bool copy_bytes(int from, int to) {
    char bytes[1 << 16];
    ssize_t count;
    while ((count = fd_read(from, bytes, sizeof bytes)) > 0)
        if (!fd_write(to, bytes, (size_t)count))
            return false;
    return count == 0;
}

bool copy_file(const char *from, const char *to, Error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int target = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int problem = target >= 0 && copy_bytes(source, target) ? 0 : errno;
    if (target >= 0 && close(target) != 0 && !problem)
        problem = errno;
    if (source >= 0)
        close(source);
    return !problem || fail(error, "cannot copy %s to %s: %s", from, to, strerror(problem));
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
        return copy_file(from, to, error);
    if (!S_ISDIR(visit.info.st_mode) || is_loop(&visit))
        return true;
    if (access(from, R_OK | X_OK) != 0)
        return fail(error, "cannot copy %s: %s", from, strerror(errno));
    Strings names = disk_list(from);
    bool done = disk_make_folder(to, error);
    for (size_t i = 0; done && i < names.count; i++) {
        char *source = path_join(from, names.items[i]), *target = path_join(to, names.items[i]);
        done = copy_entry(source, target, &visit, error);
        free(source);
        free(target);
    }
    strings_release(&names);
    return done;
}

bool copy_folder(const char *from, const char *to, Error *error) {
    VisitedFolder copy = {0};
    return disk_make_folder(to, error) &&
           (stat(to, &copy.info) == 0 || fail(error, "%s: %s", to, strerror(errno))) &&
           copy_entry(from, to, &copy, error);
}

static bool has_links(const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0)
        return false;
    if (!S_ISDIR(info.st_mode))
        return S_ISLNK(info.st_mode) || info.st_nlink > 1;
    Strings names = disk_list(path);
    bool found = false;
    for (size_t i = 0; !found && i < names.count; i++) {
        char *inner = path_join(path, names.items[i]);
        found = has_links(inner);
        free(inner);
    }
    strings_release(&names);
    return found;
}

bool copy_linked_files(const char *folder, Error *error) {
    if (!disk_has_folder(folder) || !has_links(folder))
        return true;
    char *copy = string_printf("%s.copy", folder);
    bool done = copy_folder(folder, copy, error) && disk_remove(folder, error) &&
                disk_move(copy, folder, error);
    free(copy);
    return done;
}
