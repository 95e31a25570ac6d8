#include "src/profile/staging.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define STAGED_NAME "report"

char *staging_move_aside(const StagingFolder *staging, Error *error) {
    char *aside = string_printf("%s.kept-XXXXXX", staging->folder);
    Strings names = disk_list(staging->folder);
    bool moved = mkdtemp(aside) || fail(error, "%s: %s", aside, strerror(errno));
    for (size_t i = 0; i < names.count && moved; i++) {
        char *from = path_join(staging->folder, names.items[i]);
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

bool staging_exists(const char *parent, const char *name) {
    char *folder = string_printf("%s/" UNFINISHED_PREFIX "%s", parent, name);
    bool found = disk_has(folder);
    free(folder);
    return found;
}

// It goes on without a lock on file systems that lack flock, as some network ones do.
bool staging_open(StagingFolder *staging, const char *parent, const char *name, Error *error) {
    char *absolute = realpath(parent, NULL);
    staging->folder =
        string_printf("%s/" UNFINISHED_PREFIX "%s", absolute ? absolute : parent, name);
    staging->stem = path_join(staging->folder, STAGED_NAME);
    staging->lock = -1;
    free(absolute);
    if (!disk_make_folder(staging->folder, error))
        return false;
    int lock = open(staging->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return fail(error, "%s: %s", staging->folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return fail(error, "another nvtui is profiling it into %s", parent);
    }
    staging->lock = lock;
    return true;
}

void staging_close(StagingFolder *staging, bool keep) {
    Error left_for_the_next_run;
    if (staging->lock >= 0 && !keep)
        disk_remove(staging->folder, &left_for_the_next_run);
    if (staging->lock >= 0)
        close(staging->lock);
    free(staging->folder);
    free(staging->stem);
}

static char *staging_file(const StagingFolder *staging, const char *suffix) {
    return string_printf("%s%s", staging->stem, suffix);
}

bool staging_has(const StagingFolder *staging, const char *suffix) {
    char *path = staging_file(staging, suffix);
    struct stat info;
    bool found = stat(path, &info) == 0 && info.st_size;
    free(path);
    return found;
}

bool staging_publish(const StagingFolder *staging, const char *suffix, const char *stem,
                     Error *error) {
    char *from = staging_file(staging, suffix), *to = string_printf("%s%s", stem, suffix);
    bool moved = !staging_has(staging, suffix) || disk_move(from, to, error);
    free(from);
    free(to);
    return moved;
}

bool staging_has_other_than(const StagingFolder *staging, const char *suffix) {
    Strings names = disk_list(staging->folder);
    char *known = string_printf(STAGED_NAME "%s", suffix);
    bool found = false;
    for (size_t i = 0; i < names.count; i++)
        found |= text_starts_with(names.items[i], STAGED_NAME) &&
                 !text_starts_with(names.items[i], known) &&
                 staging_has(staging, names.items[i] + strlen(STAGED_NAME));
    free(known);
    strings_release(&names);
    return found;
}
