#include "core/read/tree.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/read/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// The chain of folders down to this one, by which a loop of links is seen.
typedef struct Folder {
    const struct Folder *parent;
    const char *path;
    struct stat info;
    size_t root_length;
    bool is_flat;
} Folder;

static bool has_extension(const char *name, const char *extension) {
    size_t length = strlen(name), wanted = strlen(extension);
    return length >= wanted && strcasecmp(name + length - wanted, extension) == 0;
}

static bool is_named_json(const char *name) {
    return has_extension(name, ".json") || has_extension(name, ".json.gz");
}

// Sidecars outnumber results a thousand to one.
static bool is_sidecar(const char *name) {
    return text_ends_with(name, ".json-bin") || text_ends_with(name, ".json-freqs-bin") ||
           text_ends_with(name, ".bin");
}

static bool starts_like_result(const char *path) {
    char head[4096] = "";
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    fd_read(fd, head, sizeof head - 1);
    close(fd);
    return looks_like_result(head);
}

static void add_problem(Tree *tree, const char *path, const char *cause) {
    vec_push(&tree->problems, text_printf_clean("%s: %s", path, cause));
}

static void add_file(Tree *tree, const char *path, size_t name_offset) {
    char *copy = mem_string(path);
    vec_push(&tree->files, (TreeFile){copy, copy + name_offset});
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
            add_file(tree, path, parent->root_length);
    } else if (!exists) {
        if (is_named_json(path) || errno == EACCES)
            add_problem(tree, path, strerror(errno));
    } else if (S_ISDIR(entry.info.st_mode)) {
        int problem = is_loop(&entry) ? 0 : scan_folder(tree, &entry);
        if (problem)
            add_problem(tree, path, strerror(problem));
    } else if (!S_ISREG(entry.info.st_mode)) {
        if (is_named_json(path))
            add_problem(tree, path, "not a regular file");
    } else if (is_named_json(path) || starts_like_result(path)) {
        add_file(tree, path, parent->root_length);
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
            !is_sidecar(name)) {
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

bool tree_scan(Tree *tree, const char *root, bool is_flat, Error *error) {
    *tree = (Tree){0};
    Folder folder = {
        .path = root, .is_flat = is_flat, .root_length = strlen(root) + !text_ends_with(root, "/")};
    if (!text_equal(root, "-") && stat(root, &folder.info) != 0)
        return fail(error, "%s: %s", root, strerror(errno));
    tree->is_folder = S_ISDIR(folder.info.st_mode);
    if (!tree->is_folder) {
        add_file(tree, root, (size_t)(path_name(root) - root));
        return true;
    }
    int problem = scan_folder(tree, &folder);
    vec_sort(&tree->files, by_name);
    return !problem || fail(error, "%s: %s", root, strerror(problem));
}

void tree_release(Tree *tree) {
    for (size_t i = 0; i < tree->files.count; i++)
        free(tree->files.items[i].path);
    vec_release(&tree->files);
    strings_release(&tree->problems);
}
