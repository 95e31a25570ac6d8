// Whole files in and out. Every error names the path and the cause.
#pragma once

#include "core/base/wake_pipe.h"

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

// The owner frees `data`, which has a NUL after its `length` bytes.
typedef struct {
    char *data;
    size_t length;
} Bytes;

#define FILE_SIZE_LIMIT ((size_t)2 << 30)
#define FILE_SIZE_LIMIT_NAME "2 GiB"

// Reads a file or a pipe to its end. "-" is standard input.
bool file_read(const char *path, Bytes *bytes, Error *error);
// The same, but it fails soon after a cancellation, even while it waits for a pipe's writer.
bool file_read_cancellable(const char *path, const Cancellation *cancellation, Bytes *bytes,
                           Error *error);

// Reads until `size` bytes or the end, and returns how many; -1 with errno set on failure.
ssize_t fd_read(int fd, void *into, size_t size);
// Sets errno on failure.
bool fd_write(int fd, const char *data, size_t length);

// Replaces the file only once the new contents are whole on disk. Keeps its mode, and a link to it.
// A path that stands for an open descriptor, such as /dev/stdout, is written to and not replaced.
bool file_write(const char *path, const char *data, size_t length, Error *error);
// The same, but it first makes the folders of the path.
bool file_write_with_folders(const char *path, const char *data, size_t length, Error *error);
// Fails as that would, if it is plain by now, and changes nothing.
bool file_check_writable(const char *path, Error *error);

// With its parents. It may exist.
bool make_folder(const char *path, Error *error);

// False for standard input, a pipe or a device.
bool file_is_rereadable(const char *path);
bool files_are_rereadable(const char *const *paths, size_t count);
// Changes whenever the path, or the file at it, does.
uint64_t file_stamp(const char *path);
bool same_file(const struct stat *a, const struct stat *b);
// False if either path is NULL or names no file.
bool same_file_at(const char *a, const char *b);

// The part after the last slash; points into `path`.
const char *path_name(const char *path);
// The caller frees these three.
char *path_folder(const char *path);
char *path_join(const char *folder, const char *name);
// An absolute path, as it is reached from the current folder.
char *path_relative(const char *path);
