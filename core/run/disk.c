#include "core/run/disk.h"

#include "core/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Path path_printf(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

Path path_in(const char *folder, const char *name) {
    return path_printf("%s%s%s", folder, !*folder || text_ends_with(folder, "/") ? "" : "/", name);
}

Path path_with_suffix(const char *stem, const char *suffix) {
    return path_printf("%s%s", stem, suffix);
}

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

bool disk_has_data(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

Strings disk_paths(const char *folder) {
    Strings paths = {0};
    DIR *stream = opendir(folder);
    if (!stream)
        return paths;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            vec_push(&paths, path_join(folder, entry->d_name));
    closedir(stream);
    vec_sort(&paths, by_text);
    return paths;
}

char *disk_read_text(const char *path) {
    Bytes bytes;
    Error ignored;
    return file_read(path, &bytes, &ignored) ? bytes.data : mem_string("");
}

bool disk_write_text(const char *folder, const char *name, const char *text, Error *error) {
    return file_write(path_in(folder, name).text, text, strlen(text), error);
}

bool disk_move(const char *from, const char *to, Error *error) {
    return rename(from, to) == 0 ||
           fail(error, "cannot move %s to %s: %s", from, to, strerror(errno));
}

bool disk_empty(const char *folder, Error *error) {
    Strings paths = disk_paths(folder);
    bool done = true;
    for (size_t i = 0; i < paths.count; i++)
        done &= disk_remove(paths.items[i], error);
    strings_release(&paths);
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

static bool copy_bytes(int from, int to) {
    char bytes[1 << 16];
    ssize_t count;
    while ((count = fd_read(from, bytes, sizeof bytes)) > 0)
        if (!fd_write(to, bytes, (size_t)count))
            return false;
    return count == 0;
}

bool disk_copy_file(const char *from, const char *to, Error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int target = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int problem = target >= 0 && copy_bytes(source, target) ? 0 : errno;
    if (target >= 0 && close(target) != 0 && !problem)
        problem = errno;
    if (source >= 0)
        close(source);
    return !problem || fail(error, "cannot copy %s to %s: %s", from, to, strerror(problem));
}
