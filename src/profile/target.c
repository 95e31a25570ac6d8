#include "src/profile/target.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"
#include "src/status.h"

#include <string.h>

// The last link is kept, since one program may do different things under different names.
static char *absolute_path(const char *path) {
    char *folder = path_folder(path), *resolved = realpath(folder, NULL);
    char *absolute = path_join(resolved ? resolved : folder, path_name(path));
    free(resolved);
    free(folder);
    return absolute;
}

static Target target_for(const char *word, const ProfileOptions *options) {
    Target target = {.kind = options->kind};
    target.path = executable_find(word, &target.detail);
    if (!target.path) {
        target.outcome = OUTCOME_FAILED;
        target.name = mem_string(word);
        return target;
    }
    target.absolute = absolute_path(target.path);
    target.kind = options->has_kind ? options->kind : executable_kind(target.path);
    return target;
}

static void target_release(Target *target) {
    free(target->path);
    free(target->absolute);
    free(target->name);
    free(target->stem);
}

static size_t depth_of(const char *path) {
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

// The last `parts` of the path: "sort-bench" for two of /build/sort/bench. Past the root, a number.
static char *name_of(const char *path, size_t parts) {
    size_t depth = depth_of(path);
    const char *start = path;
    for (size_t passed = 0; passed + parts <= depth || !passed; passed++)
        start = strchr(start, '/') ? strchr(start, '/') + 1 : start;
    char *name =
        parts > depth ? string_printf("%s-%zu", start, parts - depth + 1) : mem_string(start);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    return name;
}

// Each of two namesakes takes the longer name, so that their order does not matter.
static size_t parts_to_tell_apart(const Targets *targets, const Target *target) {
    size_t parts = 1;
    for (const Target *other = targets->items; other < targets->items + targets->count; other++) {
        size_t mine = strlen(target->absolute), theirs = other->path ? strlen(other->absolute) : 0;
        size_t shared = 1;
        while (other != target && mine && theirs &&
               target->absolute[--mine] == other->absolute[--theirs])
            shared += target->absolute[mine] == '/';
        parts = shared > parts ? shared : parts;
    }
    return parts;
}

typedef enum { OWNER_NONE, OWNER_SELF, OWNER_OTHER } Owner;

// A report whose executable is gone is taken to be of the same one, since moved.
static Owner owner_of(const char *folder, const char *name, const Target *target) {
    char *stem = path_join(folder, name);
    Origin origin;
    Owner owner = OWNER_NONE;
    if (origin_read(&origin, stem))
        owner = text_equal(origin.executable, target->absolute) ? OWNER_SELF
                : executable_is_runnable(origin.executable)     ? OWNER_OTHER
                                                                : OWNER_NONE;
    origin_release(&origin);
    free(stem);
    return owner;
}

// The name that an earlier batch gave it; or NULL.
static char *earlier_name(const char *folder, const Target *target, const Map *taken) {
    for (size_t parts = 1; parts <= depth_of(target->absolute) + 1; parts++) {
        char *name = name_of(target->absolute, parts);
        if (!map_get(taken, name) && owner_of(folder, name, target) == OWNER_SELF)
            return name;
        free(name);
    }
    return NULL;
}

static char *new_name(const char *folder, const Targets *targets, const Target *target,
                      const Map *taken) {
    for (size_t parts = parts_to_tell_apart(targets, target);; parts++) {
        char *name = name_of(target->absolute, parts);
        bool is_owned = owner_of(folder, name, target) == OWNER_OTHER;
        if (!is_owned && !map_get(taken, name))
            return name;
        Error warning;
        error_set(&warning,
                  "in %s, the name %s belongs to another executable, so %s gets a longer one",
                  folder, name, target->path);
        if (is_owned)
            say_warning(warning.text);
        free(name);
    }
}

// No rule could give it the same name in a batch that lacks its namesake.
static void warn_if_renamed(const Target *target) {
    Error warning;
    error_set(&warning,
              "%s is stored as %s, to tell it from a namesake; reports pair by name, so give the "
              "folder to compare with the same executables, in one batch",
              target->path, target->name);
    if (!text_equal(target->name, path_name(target->absolute)))
        say_warning(warning.text);
}

static void give_names(Targets *targets, const char *folder) {
    Map taken = {0};
    for (int is_new = 0; is_new <= 1; is_new++) {
        for (size_t i = 0; i < targets->count; i++) {
            Target *target = &targets->items[i];
            if (target->name)
                continue;
            target->name = is_new ? new_name(folder, targets, target, &taken)
                                  : earlier_name(folder, target, &taken);
            if (target->name) {
                warn_if_renamed(target);
                *map_slot(&taken, target->name) = target;
                target->stem = path_join(folder, target->name);
            }
        }
    }
    map_release(&taken);
}

Targets targets_new(const ProfileOptions *options) {
    Targets targets = {0};
    Map listed = {0};
    for (size_t i = 0; i < options->executables.count; i++) {
        Target target = target_for(options->executables.items[i], options);
        if (!target.path || map_claim(&listed, target.absolute)) {
            vec_push(&targets, target);
            continue;
        }
        error_set(&target.detail, "%s is listed twice, and runs once", target.path);
        say_warning(target.detail.text);
        target_release(&target);
    }
    map_release(&listed);
    give_names(&targets, options->out);
    return targets;
}

void targets_release(Targets *targets) {
    for (size_t i = 0; i < targets->count; i++)
        target_release(&targets->items[i]);
    vec_release(targets);
}

char *target_file(const Target *target, const char *suffix) {
    return string_printf("%s%s", target->stem, suffix);
}

bool target_has_report(const Target *target) {
    char *report = target_file(target, NCU_REPORT_SUFFIX);
    struct stat info;
    bool found = stat(report, &info) == 0 && S_ISREG(info.st_mode) && info.st_size;
    free(report);
    return found;
}
