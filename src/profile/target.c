#include "src/profile/target.h"

#include "core/base/text.h"
#include "core/kernels/overview.h"
#include "core/run/disk.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"
#include "core/run/subset.h"
#include "src/progress.h"
#include "src/status.h"

#include <zlib.h>

// Does not resolve a link in the last component, because one program may behave differently under
// different names.
static char *absolute_path(const char *path) {
    char *folder = path_folder(path), *resolved = realpath(folder, NULL);
    char *absolute = path_join(resolved ? resolved : folder, path_name(path));
    free(resolved);
    free(folder);
    return absolute;
}

// Whether the user's arguments for ncu say when profiling starts. ncu refuses --profile-from-start
// a second time, and with the replay modes "range" and "app-range".
static bool decides_start(const ProfileOptions *options) {
    for (size_t i = 0; i < options->ncu_arguments.count; i++) {
        const char *word = options->ncu_arguments.items[i];
        bool is_mode = text_starts_with(word, "--replay-mode=") ||
                       (i && text_equal(options->ncu_arguments.items[i - 1], "--replay-mode"));
        if (text_starts_with(word, "--profile-from-start") ||
            text_equal(word, "--disable-profiler-start-stop") ||
            (is_mode && text_ends_with(word, "range")))
            return true;
    }
    return false;
}

static Target target_for(const char *word, const ProfileOptions *options) {
    Target target = {.kind = options->kind};
    target.path = executable_find(word, &target.detail);
    target.absolute = absolute_path(target.path ? target.path : word);
    if (!target.path) {
        target.outcome = OUTCOME_FAILED;
        target.name = mem_string(word);
        return target;
    }
    target.contents = fingerprint_file(target.path, NULL);
    target.kind = options->has_kind ? options->kind : executable_kind(target.path);
    target.profiles_from_start = target.kind != KIND_NVBENCH || decides_start(options);
    return target;
}

static void target_release(Target *target) {
    free(target->path);
    free(target->absolute);
    free(target->name);
    free(target->shown_name);
    free(target->stem);
}

static size_t depth_of(const char *path) {
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

// Joins the last `parts` components of the path: two of /build/sort/bench give "sort-bench". If the
// path has too few, a number is appended.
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

// How many trailing path components distinguish the target from all the others. Executables of the
// same name all get longer names, so that their order does not matter.
static size_t parts_to_tell_apart(const Targets *targets, const Target *target) {
    size_t parts = 1;
    for (const Target *other = targets->items; other < vec_end(targets); other++) {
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

// Which executable the stored report of this name belongs to. If that one no longer exists, the
// name is free: it has probably been moved, and is the target.
static Owner owner_of(const char *folder, const char *name, const Target *target) {
    Origin origin;
    Owner owner = OWNER_NONE;
    bool has_origin = origin_read(&origin, path_in(folder, name).text);
    if (has_origin && text_equal(origin.executable, target->absolute))
        owner = OWNER_SELF;
    else if (has_origin && executable_is_runnable(origin.executable))
        owner = OWNER_OTHER;
    origin_release(&origin);
    return owner;
}

// The name that an earlier batch in this folder gave the target; or NULL.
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
        if (is_owned)
            print_warning(
                "in %s, the name %s belongs to another executable, so %s gets a longer one", folder,
                name, target->path);
        free(name);
    }
}

// Reports pair by name, and a batch without the other executable would use the short name.
static void warn_if_renamed(const Target *target) {
    if (!text_equal(target->name, path_name(target->absolute)))
        print_warning("%s is stored as %s, since another executable has its name; reports pair by "
                      "name, so give the folder to compare with the same executables, in one batch",
                      target->path, target->name);
}

// An executable that has gone, as after a failed build, may have a report from before.
static void find_earlier_files(Target *target, const char *folder, const Map *taken) {
    char *name = earlier_name(folder, target, taken);
    target->stem = name ? path_join(folder, name) : NULL;
    free(name);
}

// Targets keep their earlier names first, and then the rest get new ones.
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
    for (size_t i = 0; i < targets->count; i++)
        if (!targets->items[i].path)
            find_earlier_files(&targets->items[i], folder, &taken);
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
        print_warning("%s is listed twice, and runs once", target.path);
        target_release(&target);
    }
    map_release(&listed);
    give_names(&targets, options->out);
    for (size_t i = 0; i < targets.count; i++)
        targets.items[i].shown_name = text_printf_clean("%s", targets.items[i].name);
    return targets;
}

void targets_release(Targets *targets) {
    for (size_t i = 0; i < targets->count; i++)
        target_release(&targets->items[i]);
    vec_release(targets);
}

bool target_has_changed(const Target *target) {
    Origin origin;
    origin_read(&origin, target->stem);
    bool has_changed = origin.contents.size && target->contents.size &&
                       !fingerprint_matches(origin.contents, target->contents);
    origin_release(&origin);
    return has_changed;
}

bool target_is_reusable(const Target *target) {
    char *why_stale = stale_mark_read(target->stem);
    bool is_reusable = !why_stale && ncu_report_suffix(target->stem) && !target_has_changed(target);
    free(why_stale);
    return is_reusable;
}

// The counters to collect. The duration is always among them, because it is the time to compare.
static char *counter_list(const char *given) {
    Buf list = {0};
    if (!given) {
        roofline_default_counters(&list);
        roofline_optional_counters(&list);
        overview_counters(&list);
        return buf_take(&list);
    }
    char *fenced = string_printf(",%s,", given);
    bool has_duration = strstr(fenced, "," DURATION_COUNTER ",");
    free(fenced);
    return string_printf("%s%s", given, has_duration ? "" : "," DURATION_COUNTER);
}

// Escapes the path for ncu's --export, which expands macros such as %p.
static char *export_path(const char *stem) {
    Buf path = {0};
    buf_add(&path, *stem == '-' ? "./" : "");
    for (; *stem; stem++)
        buf_add_repeated(&path, *stem, *stem == '%' ? 2 : 1);
    return buf_take(&path);
}

// A benchmark framework may run itself again as a child, so ncu has to follow all processes.
static void add_profiler(Strings *words, const ProfileOptions *options, const char *ncu,
                         const char *stem) {
    words_add(words, ncu, "--target-processes", "all", "--nvtx", "--metrics");
    vec_push(words, counter_list(options->metrics));
    words_add(words, "--export");
    vec_push(words, export_path(stem));
    words_add_vec(words, &options->ncu_arguments);
}

static void add_program(Strings *words, const ProfileOptions *options, const char *path,
                        ExecutableKind kind, const char *stem) {
    words_add(words, path);
    if (kind == KIND_GOOGLE_BENCHMARK)
        add_output_options(TOOL_GOOGLE_BENCHMARK, path_with_suffix(stem, ".json").text, words);
    else if (kind == KIND_NVBENCH)
        words_add(words, "--profile");
    words_add_vec(words, &options->arguments);
}

// NVBench calls cudaProfilerStart and cudaProfilerStop around each measured launch. If profiling is
// on from the start, the kernels that set up the first state are profiled too.
Strings target_command(const ProfileOptions *options, const char *ncu, const Target *target,
                       const char *stem) {
    Strings words = {0};
    add_profiler(&words, options, ncu, stem);
    if (!target->profiles_from_start)
        words_add(&words, "--profile-from-start=off");
    add_program(&words, options, target->path, target->kind, stem);
    return words;
}

void target_describe_command(const ProfileOptions *options, const char *ncu, const Target *target,
                             Buf *out) {
    Strings words = target_command(options, ncu, target, target->stem);
    if (options->launcher) {
        char *launcher =
            text_printf_clean("%.*s ", launcher_length(options->launcher), options->launcher);
        buf_add(out, launcher);
        free(launcher);
    }
    buf_add(out, options->keep_aslr ? "" : "setarch -R ");
    for (size_t i = 0; i < words.count; i++) {
        buf_add(out, i ? " " : "");
        text_shell_quote(out, words.items[i]);
    }
    strings_release(&words);
}

uint32_t target_command_digest(const ProfileOptions *options, const Target *target) {
    // The roofline's counters stand for the default set, so that a stored report does not count as
    // made with other metrics merely because a later version collects more.
    Buf roofline = {0};
    roofline_default_counters(&roofline);
    ProfileOptions stable = *options;
    stable.metrics = options->metrics ? options->metrics : buf_text(&roofline);
    Strings words = {0};
    add_profiler(&words, &stable, "", "");
    buf_release(&roofline);
    add_program(&words, options, "", target->kind, "");
    uLong digest = 0;
    for (size_t i = 0; i < words.count; i++)
        digest = crc32(digest, (const Bytef *)words.items[i], (uInt)strlen(words.items[i]) + 1);
    strings_release(&words);
    return (uint32_t)digest;
}
