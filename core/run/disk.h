// Lists, copies, moves and removes the files and folders that a job keeps. Every error names
// the path and the cause. Arguments are borrowed.
#pragma once

#include "core/base/file.h"
#include "core/base/vec.h"

#include <limits.h>

// A path that is returned by value, so `path_in(folder, name).text` can be passed on and needs no
// freeing. One that does not fit is cut to a length that every system call refuses, so it never
// names another file.
typedef struct {
    char text[PATH_MAX + 1];
} Path;

PRINTF_LIKE(1) Path path_printf(const char *format, ...);
// Joins them as path_join does.
Path path_in(const char *folder, const char *name);
Path path_with_suffix(const char *stem, const char *suffix);

bool disk_has(const char *path);
bool disk_has_folder(const char *path);
bool disk_has_link(const char *path);
// Whether it is a regular file that is not empty.
bool disk_has_data(const char *path);
// The sorted paths of what a folder holds, which the caller releases; none if it cannot be read.
Strings disk_paths(const char *folder);
// A small file's contents, which the caller frees; "" if it cannot be read.
char *disk_read_text(const char *path);

bool disk_write_text(const char *folder, const char *name, const char *text, Error *error);
bool disk_move(const char *from, const char *to, Error *error);
// With all that is in it, read-only folders too. Links are not followed. It need not exist.
bool disk_remove(const char *path, Error *error);
// The same, but the folder itself stays.
bool disk_empty(const char *folder, Error *error);
// `to` must not exist.
bool disk_copy_file(const char *from, const char *to, Error *error);
