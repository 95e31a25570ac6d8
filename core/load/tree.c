#include "core/load/tree.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/load/format.h"
#include "core/load/result_file.h"
#include "core/run/ncu.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

// The chain of folders down to this one, by which a loop of links is seen.
typedef struct Folder {
    const struct Folder *parent;
    const char *path;
    struct stat info;
    size_t root_length;
    bool is_flat;
} Folder;

// Sidecars outnumber results a thousand to one.
static bool is_sidecar(const struct dirent *entry) {
    const char *name = entry->d_name;
    return text_ends_with(name, ".json-bin") || text_ends_with(name, ".json-freqs-bin") ||
           (text_ends_with(name, ".bin") && entry->d_type == DT_REG);
}

static void add_problem(Tree *tree, const char *path, const char *cause) {
    vec_push(&tree->problems, text_printf_clean("%s: %s", path, cause));
}

// A report and its export have one key, and so have a file and its gzipped form.
static void add_file(Tree *tree, const char *path, size_t name_offset, Contents contents) {
    const char *name = path + name_offset;
    size_t length = contents == HOLDS_KERNELS
                        ? ncu_stem_length(name)
                        : strlen(name) - (text_ends_with(name, ".gz") ? 3 : 0);
    char *copy = mem_string(path);
    char *key = string_printf("%.*s%s", (int)length, name,
                              contents == HOLDS_KERNELS ? NCU_REPORT_SUFFIX : "");
    vec_push(&tree->files, (TreeFile){copy, copy + name_offset, key});
}

static bool is_loop(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (same_file(&above->info, &folder->info))
            return true;
    return false;
}

static int scan_folder(Tree *tree, const Folder *folder);

static void scan_entry(Tree *tree, const Folder *parent, const char *path) {
    Folder entry = {parent, path, .root_length = parent->root_length};
    bool exists = stat(path, &entry.info) == 0;
    if (parent->is_flat) {
        if (exists && S_ISREG(entry.info.st_mode) && entry.info.st_size &&
            text_ends_with(path, ".json"))
            add_file(tree, path, parent->root_length, HOLDS_JSON);
    } else if (!exists) {
        if (is_named_json(path) || path[ncu_report_stem_length(path)] || errno == EACCES)
            add_problem(tree, path, strerror(errno));
    } else if (S_ISDIR(entry.info.st_mode)) {
        int problem = is_loop(&entry) ? 0 : scan_folder(tree, &entry);
        if (problem)
            add_problem(tree, path, strerror(problem));
    } else if (!S_ISREG(entry.info.st_mode)) {
        if (is_named_json(path))
            add_problem(tree, path, "not a regular file");
    } else {
        Contents contents = contents_of(path);
        if (contents != HOLDS_NOTHING)
            add_file(tree, path, parent->root_length, contents);
    }
}

// Returns an errno value.
static int scan_folder(Tree *tree, const Folder *folder) {
    struct dirent **entries;
    int count = scandir(folder->path, &entries, NULL, alphasort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!text_equal(name, ".") && !text_equal(name, "..") && !text_equal(name, ".git") &&
            !text_starts_with(name, UNFINISHED_PREFIX) && !is_sidecar(entries[i])) {
            char *path = path_join(folder->path, name);
            scan_entry(tree, folder, path);
            free(path);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return 0;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const TreeFile *)a)->name, ((const TreeFile *)b)->name);
}

static void file_release(TreeFile *file) {
    free(file->path);
    free(file->key);
}

static bool is_report(const TreeFile *file) {
    return file->name[ncu_report_stem_length(file->name)];
}

// Whether it is one of the files that come with a report, and no result of its own.
static bool is_companion(const TreeFile *file, const Map *kernels) {
    if (text_ends_with(file->key, NCU_REPORT_SUFFIX) && is_named_csv(file->name))
        return is_report(map_get(kernels, file->key));
    bool is_log = text_ends_with(file->name, ".log");
    if (!is_log && !text_ends_with(file->name, ".json"))
        return false;
    int stem_length = (int)(strrchr(file->name, '.') - file->name);
    char *key = string_printf("%.*s" NCU_REPORT_SUFFIX, stem_length, file->name);
    bool has_profile = map_get(kernels, key);
    free(key);
    return is_log ? has_profile : is_profile_context(file->path, has_profile);
}

static void drop_companions(Tree *tree) {
    Map kernels = {0}; // by key: the report, else the export
    for (size_t i = 0; i < tree->files.count; i++) {
        TreeFile *file = &tree->files.items[i];
        if (is_report(file) || !map_get(&kernels, file->key))
            *map_slot(&kernels, file->key) = file;
    }
    bool *is_dropped = mem_zeroed(tree->files.count + 1, sizeof *is_dropped);
    for (size_t i = 0; i < tree->files.count; i++)
        is_dropped[i] = is_companion(&tree->files.items[i], &kernels);
    size_t kept = 0;
    for (size_t i = 0; i < tree->files.count; i++) {
        if (is_dropped[i])
            file_release(&tree->files.items[i]);
        else
            tree->files.items[kept++] = tree->files.items[i];
    }
    tree->files.count = kept;
    free(is_dropped);
    map_release(&kernels);
}

bool tree_scan(Tree *tree, const char *root, bool is_flat, Error *error) {
    *tree = (Tree){0};
    Folder folder = {
        .path = root, .is_flat = is_flat, .root_length = strlen(root) + !text_ends_with(root, "/")};
    if (!text_equal(root, "-") && stat(root, &folder.info) != 0)
        return fail(error, "%s: %s", root, strerror(errno));
    tree->is_folder = S_ISDIR(folder.info.st_mode);
    if (!tree->is_folder) {
        add_file(tree, root, (size_t)(path_name(root) - root),
                 file_is_rereadable(root) ? contents_of(root) : HOLDS_JSON);
        return true;
    }
    int problem = scan_folder(tree, &folder);
    vec_sort(&tree->files, by_name);
    if (!is_flat)
        drop_companions(tree);
    return !problem || fail(error, "%s: %s", root, strerror(problem));
}

void tree_release(Tree *tree) {
    for (size_t i = 0; i < tree->files.count; i++)
        file_release(&tree->files.items[i]);
    vec_release(&tree->files);
    strings_release(&tree->problems);
}
