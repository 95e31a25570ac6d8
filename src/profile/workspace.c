#include "src/profile/workspace.h"

#include "core/base/file.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// The folder itself stays, since it holds the lock.
bool workspace_clear(const Workspace *workspace, Error *error) {
    return disk_empty(workspace->folder, error);
}

char *workspace_set_aside(const Workspace *workspace, Error *error) {
    char *aside = string_printf("%s.kept-XXXXXX", workspace->folder);
    Strings names = disk_list(workspace->folder);
    bool moved = mkdtemp(aside) || fail(error, "%s: %s", aside, strerror(errno));
    for (size_t i = 0; i < names.count && moved; i++) {
        char *from = path_join(workspace->folder, names.items[i]);
        char *to = path_join(aside, names.items[i]);
        moved = disk_move(from, to, error);
        free(from);
        free(to);
    }
    strings_release(&names);
    if (!moved)
        free(aside);
    return moved ? aside : NULL;
}

bool workspace_exists(const char *parent, const char *name) {
    char *folder = string_printf("%s/" UNFINISHED_PREFIX "%s", parent, name);
    bool found = disk_has(folder);
    free(folder);
    return found;
}

// Some network file systems have no such locks, which is no reason to refuse.
bool workspace_open(Workspace *workspace, const char *parent, const char *name, Error *error) {
    char *absolute = realpath(parent, NULL);
    workspace->folder =
        string_printf("%s/" UNFINISHED_PREFIX "%s", absolute ? absolute : parent, name);
    workspace->stem = path_join(workspace->folder, "report");
    workspace->lock = -1;
    free(absolute);
    if (!disk_make_folder(workspace->folder, error))
        return false;
    int lock = open(workspace->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return fail(error, "%s: %s", workspace->folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return fail(error, "another nvtui is profiling it into %s", parent);
    }
    workspace->lock = lock;
    return true;
}

void workspace_close(Workspace *workspace, bool keep) {
    Error left_for_the_next_run;
    if (workspace->lock >= 0 && !keep)
        disk_remove(workspace->folder, &left_for_the_next_run);
    if (workspace->lock >= 0)
        close(workspace->lock);
    free(workspace->folder);
    free(workspace->stem);
}

static char *workspace_file(const Workspace *workspace, const char *suffix) {
    return string_printf("%s%s", workspace->stem, suffix);
}

bool workspace_has(const Workspace *workspace, const char *suffix) {
    char *path = workspace_file(workspace, suffix);
    struct stat info;
    bool found = stat(path, &info) == 0 && info.st_size;
    free(path);
    return found;
}

bool workspace_publish(const Workspace *workspace, const char *suffix, const char *stem,
                       Error *error) {
    char *from = workspace_file(workspace, suffix), *to = string_printf("%s%s", stem, suffix);
    bool moved = !workspace_has(workspace, suffix) || disk_move(from, to, error);
    free(from);
    free(to);
    return moved;
}
