// Lists, makes, copies, moves and removes the files and folders that a job keeps. Every error names
// the path and the cause. Arguments are borrowed.
#pragma once

#include "core/base/error.h"
#include "core/base/vec.h"

bool disk_has(const char *path);
bool disk_has_folder(const char *path);
bool disk_has_link(const char *path);
// The names in a folder, which the caller releases; none if it cannot be read.
Strings disk_list(const char *folder);
// A small file's contents, which the caller frees; "" if it cannot be read.
char *disk_read_text(const char *path);

bool disk_write_text(const char *folder, const char *name, const char *text, Error *error);
// With its parents. It may exist.
bool disk_make_folder(const char *path, Error *error);
bool disk_move(const char *from, const char *to, Error *error);
// With all that is in it, read-only folders too. Links are not followed. It need not exist.
bool disk_remove(const char *path, Error *error);
// The same, but the folder itself stays.
bool disk_empty(const char *folder, Error *error);

// Copies a file. `to` must not exist.
bool copy_file(const char *from, const char *to, Error *error);

// Copies a folder to `to`, which must not exist. A link is replaced by a copy of its target, unless
// the target is missing or is a folder above it, or the link is named as one of nvtui's own
// records. Pipes and devices are left out.
bool copy_folder(const char *from, const char *to, Error *error);

// Replaces the symbolic and hard links in a folder in the same way, so that nothing that happens
// elsewhere changes it. The name of the folder with ".copy" added must be free.
bool copy_linked_files(const char *folder, Error *error);
