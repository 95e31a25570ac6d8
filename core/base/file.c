#include "core/base/file.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With `waits`, each step first waits for input or for the cancellation.
static ssize_t read_in_steps(int fd, char *into, size_t size, bool waits,
                             const Cancellation *cancellation) {
    enum { STEP = 16 << 20 };
    struct pollfd fds[] = {{fd, POLLIN, 0}, {cancellation_fd(cancellation), POLLIN, 0}};
    size_t done = 0;
    while (done < size) {
        if (waits && poll(fds, COUNT_OF(fds), -1) < 0 && errno == EINTR)
            continue;
        if (is_cancelled(cancellation)) {
            errno = ECANCELED;
            return -1;
        }
        ssize_t got = read(fd, into + done, size - done < STEP ? size - done : STEP);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR && !(waits && errno == EAGAIN))
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return (ssize_t)done;
}

ssize_t fd_read(int fd, void *into, size_t size) {
    return read_in_steps(fd, into, size, false, NULL);
}

bool fd_write(int fd, const char *data, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t put = write(fd, data + done, length - done);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

// Returns an errno value. One byte more than expected is asked for, which is how the end shows.
static int read_to_end(int fd, size_t expected, const Cancellation *cancellation, Bytes *bytes) {
    for (;;) {
        if (expected > FILE_SIZE_LIMIT || bytes->length > FILE_SIZE_LIMIT)
            return EFBIG;
        char *grown = realloc(bytes->data, expected + 2);
        if (!grown)
            return ENOMEM;
        bytes->data = mem_prefer_large_pages(grown, expected);
        ssize_t got = read_in_steps(fd, grown + bytes->length, expected + 1 - bytes->length, true,
                                    cancellation);
        if (got < 0)
            return errno;
        bytes->length += (size_t)got;
        grown[bytes->length] = '\0';
        if (bytes->length <= expected)
            return 0;
        expected = expected < FILE_SIZE_LIMIT / 4 ? 2 * expected + 65536 : FILE_SIZE_LIMIT;
    }
}

bool file_read(const char *path, Bytes *bytes, Error *error) {
    return file_read_cancellable(path, NULL, bytes, error);
}

// Without O_NONBLOCK, opening a FIFO would wait for a writer, and that wait cannot be cancelled.
bool file_read_cancellable(const char *path, const Cancellation *cancellation, Bytes *bytes,
                           Error *error) {
    *bytes = (Bytes){0};
    int fd =
        text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail(error, "%s: %s", path, strerror(errno));
    struct stat info;
    int problem =
        fstat(fd, &info) ? errno : read_to_end(fd, (size_t)info.st_size, cancellation, bytes);
    close(fd);
    if (!problem)
        return true;
    free(bytes->data);
    *bytes = (Bytes){0};
    return fail(error, "%s: %s", path,
                problem == EFBIG ? "larger than the limit of " FILE_SIZE_LIMIT_NAME
                                 : strerror(problem));
}

// A device or a pipe cannot be replaced. A pipe that nobody reads fails instead of blocking.
static int write_through(const char *path, const char *data, size_t length) {
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    int problem = fcntl(fd, F_SETFL, 0) == 0 && fd_write(fd, data, length) ? 0 : errno;
    close(fd);
    return problem;
}

static int create_beside(const char *path, char **temporary) {
    char *folder = path_folder(path);
    int fd = -1;
    errno = EEXIST;
    for (int attempt = 0; fd < 0 && errno == EEXIST && attempt < 100; attempt++) {
        free(*temporary);
        *temporary = string_printf("%s/.nvtui-%ld-%d.tmp", folder, (long)getpid(), attempt);
        fd = open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    free(folder);
    return fd;
}

static int replace(const char *path, const struct stat *old, const char *data, size_t length) {
    char *temporary = NULL;
    int fd = create_beside(path, &temporary);
    int problem = fd < 0 ? errno : 0;
    if (fd >= 0) {
        if (old)
            fchmod(fd, old->st_mode & 0777);
        problem = fd_write(fd, data, length) && fsync(fd) == 0 ? 0 : errno;
        if (close(fd) != 0 && !problem)
            problem = errno;
        if (!problem && rename(temporary, path) != 0)
            problem = errno;
        if (problem)
            unlink(temporary);
    }
    free(temporary);
    return problem;
}

// The open descriptor that the path stands for, as /dev/stdout and /dev/fd/3 do; or -1. Replacing
// the file behind it would lose what others write to it, before and after.
static int descriptor_for(const char *path, const struct stat *file) {
    bool is_numbered =
        text_starts_with(path, "/dev/fd/") || text_starts_with(path, "/proc/self/fd/");
    int numbered = is_numbered ? (int)strtol(path_name(path), NULL, 10) : -1;
    const int candidates[] = {numbered, STDOUT_FILENO, STDERR_FILENO};
    struct stat info;
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] >= 0 && fstat(candidates[i], &info) == 0 && same_file(&info, file))
            return candidates[i];
    return -1;
}

static int write_file(const char *path, const char *data, size_t length) {
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace(path, NULL, data, length) : errno;
    int fd = descriptor_for(path, &old);
    if (fd >= 0)
        return fd_write(fd, data, length) || errno == EPIPE ? 0 : errno;
    if (!S_ISREG(old.st_mode))
        return write_through(path, data, length);
    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    int problem = target ? replace(target, &old, data, length) : errno;
    free(target);
    return problem;
}

bool file_write(const char *path, const char *data, size_t length, Error *error) {
    int problem = write_file(path, data, length);
    return !problem || fail(error, "cannot write %s: %s", path, strerror(problem));
}

bool make_folder(const char *path, Error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && S_ISDIR(info.st_mode))
        return true;
    char *parent = path_folder(path);
    bool has_parent = text_equal(parent, path) || make_folder(parent, error);
    free(parent);
    if (!has_parent)
        return false;
    int problem = mkdir(path, 0777) == 0 ? 0 : errno;
    return (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) ||
           fail(error, "cannot make the folder %s: %s", path, strerror(problem));
}

bool file_write_with_folders(const char *path, const char *data, size_t length, Error *error) {
    char *folder = path_folder(path);
    make_folder(folder, error); // a failure shows when the file is written
    free(folder);
    return file_write(path, data, length, error);
}

// Returns an errno value.
static int problem_with_folder_of(const char *path) {
    char *folder = path_folder(path);
    int problem = access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    if (problem == ENOENT && !text_equal(folder, path))
        problem = problem_with_folder_of(folder);
    free(folder);
    return problem;
}

// Returns an errno value. A file is replaced by a new one, so its folder must be writable too.
static int problem_with(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return errno == ENOENT ? problem_with_folder_of(path) : errno;
    if (S_ISDIR(info.st_mode))
        return EISDIR;
    if (descriptor_for(path, &info) >= 0)
        return 0;
    if (access(path, W_OK) != 0)
        return errno;
    char *target = S_ISREG(info.st_mode) ? realpath(path, NULL) : NULL;
    int problem = target ? problem_with_folder_of(target) : 0;
    free(target);
    return problem;
}

bool file_check_writable(const char *path, Error *error) {
    int problem = problem_with(path);
    return !problem || fail(error, "cannot write %s: %s", path, strerror(problem));
}

bool file_is_rereadable(const char *path) {
    struct stat info;
    return !text_equal(path, "-") &&
           (stat(path, &info) != 0 || S_ISDIR(info.st_mode) || S_ISREG(info.st_mode));
}

bool files_are_rereadable(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!file_is_rereadable(paths[i]))
            return false;
    return true;
}

uint64_t file_stamp(const char *path) {
    struct stat info = {0};
    stat(path, &info);
#ifdef __APPLE__
    struct timespec changed = info.st_ctimespec;
#else
    struct timespec changed = info.st_ctim;
#endif
    uint64_t stamp = hash_number(hash_text(info.st_ino, path), (uint64_t)info.st_size);
    return hash_number(hash_number(stamp, (uint64_t)changed.tv_sec), (uint64_t)changed.tv_nsec);
}

bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool same_file_at(const char *a, const char *b) {
    struct stat left, right;
    return a && b && stat(a, &left) == 0 && stat(b, &right) == 0 && same_file(&left, &right);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path) {
    int length = (int)(path_name(path) - path);
    return length ? string_printf("%.*s", length > 1 ? length - 1 : 1, path) : mem_string(".");
}

char *path_join(const char *folder, const char *name) {
    bool joined = !*folder || text_ends_with(folder, "/");
    return string_printf("%s%s%s", folder, joined ? "" : "/", name);
}

char *path_relative(const char *path) {
    char *current = *path == '/' ? realpath(".", NULL) : NULL;
    if (!current)
        return mem_string(path);
    char *here = path_join(current, "");
    size_t common = 0;
    for (size_t i = 0; here[i] && here[i] == path[i]; i++)
        common = here[i] == '/' ? i + 1 : common;
    Buf relative = {0};
    for (const char *at = here + common; *at; at++)
        buf_add(&relative, *at == '/' ? "../" : "");
    buf_add(&relative, path + common);
    free(here);
    free(current);
    return buf_take(&relative);
}
