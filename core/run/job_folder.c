#include "core/run/job_folder.h"

#include "core/base/file.h"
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

// The marker is looked for last, since a job that starts at the same moment makes it first.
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

static bool stamp(int fd, const char *marker, Error *error) {
    char text[sizeof MARKER_TEXT + 1] = "";
    ssize_t length = fd_read(fd, text, sizeof text - 1);
    if (length < 0 || (!length && !fd_write(fd, MARKER_TEXT, strlen(MARKER_TEXT))))
        return fail(error, "%s: %s", marker, strerror(errno));
    return !length || text_equal(text, MARKER_TEXT) ||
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
    if (fd >= 0 && lock(fd, path, error) && stamp(fd, marker, error) &&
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

void job_folder_release(JobFolder *folder) {
    if (folder->path)
        close(folder->lock);
    free(folder->path);
    folder->path = NULL;
}
