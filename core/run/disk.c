#include "core/run/disk.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool disk_has(const char *path) {
    return access(path, F_OK) == 0;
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
