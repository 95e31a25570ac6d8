#include "core/load/tree.h"

#include "core/base/file.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/load/format.h"
#include "core/load/result_file.h"
#include "core/load/round_record.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

// A folder being scanned. The chain of its parents reveals a loop of symbolic links.
typedef struct ScannedFolder {
    const struct ScannedFolder *parent;
    const char *path;
    struct stat info;
    size_t root_length;
    TreeScan scan;
} ScannedFolder;

// Sidecars outnumber results a thousand to one, so they are skipped by name, without a stat.
bool tree_skips_name(const char *name) {
    return text_ends_with(name, ".json-bin") || text_ends_with(name, ".json-freqs-bin") ||
           text_starts_with(name, UNFINISHED_PREFIX);
}

static void add_problem(Tree *tree, const char *path, const char *cause) {
    problems_add(&tree->problems, PROBLEM_UNREADABLE, path, "%s", cause);
}

// A report and its export have one key, and so have a file and its gzipped form. Any other CSV is
// keyed as an export is, so that one that a failed run left still meets its partner.
static char *key_of(const char *name, Contents contents) {
    if (contents == HOLDS_KERNELS || (contents != HOLDS_JSON && is_named_csv(name)))
        return string_printf("%.*s" NCU_REPORT_SUFFIX, (int)ncu_stem_length(name), name);
    return string_printf("%.*s", (int)strlen(name) - (text_ends_with(name, ".gz") ? 3 : 0), name);
}

static void add_file(Tree *tree, const char *path, size_t name_offset, Contents contents) {
    const char *copy = arena_string(&tree->texts, path), *name = copy + name_offset;
    vec_push(&tree->files, (TreeFile){copy, name, arena_take(&tree->texts, key_of(name, contents)),
                                      contents == HOLDS_EMPTY_TABLE, contents == HOLDS_KERNELS});
}

static bool is_loop(const ScannedFolder *folder) {
    for (const ScannedFolder *above = folder->parent; above; above = above->parent)
        if (same_file(&above->info, &folder->info))
            return true;
    return false;
}

// The length of "round-N" and the character `after` at the start of the name; else 0.
static size_t round_prefix(const char *name, char after) {
    static const char lead[] = "round-";
    size_t digits = text_starts_with(name, lead) ? strspn(name + strlen(lead), DIGITS) : 0;
    return digits && name[strlen(lead) + digits] == after ? strlen(lead) + digits + 1 : 0;
}

static void add_round(Tree *tree, const char *path) {
    tree->round_count++;
    if (round_is_partial(path))
        vec_push(&tree->partial_rounds, arena_string(&tree->texts, path));
}

static int scan_folder(Tree *tree, const ScannedFolder *folder);

static void scan_entry(Tree *tree, const ScannedFolder *parent, const char *path) {
    ScannedFolder entry = {parent, path, .root_length = parent->root_length, .scan = parent->scan};
    bool exists = stat(path, &entry.info) == 0;
    if (parent->scan == SCAN_FLAT) {
        if (exists && S_ISREG(entry.info.st_mode) && entry.info.st_size &&
            text_ends_with(path, ".json"))
            add_file(tree, path, parent->root_length, HOLDS_JSON);
    } else if (!exists) {
        if (is_named_json(path) || path[ncu_report_stem_length(path)] || errno == EACCES)
            add_problem(tree, path, strerror(errno));
    } else if (S_ISDIR(entry.info.st_mode)) {
        if (round_prefix(path + parent->root_length, '\0'))
            add_round(tree, path);
        int problem = is_loop(&entry) ? 0 : scan_folder(tree, &entry);
        if (problem)
            add_problem(tree, path, strerror(problem));
    } else if (!S_ISREG(entry.info.st_mode)) {
        if (is_named_json(path))
            add_problem(tree, path, "not a regular file");
    } else {
        Contents contents = contents_of(path);
        if (contents == HOLDS_OTHER_TABLE && parent->scan != SCAN_WITH_TABLES)
            tree->other_table =
                tree->other_table ? tree->other_table : arena_string(&tree->texts, path);
        else if (contents != HOLDS_NOTHING)
            add_file(tree, path, parent->root_length, contents);
    }
}

// Returns an errno value.
static int scan_folder(Tree *tree, const ScannedFolder *folder) {
    struct dirent **entries;
    int count = scandir(folder->path, &entries, NULL, alphasort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        bool is_sidecar = text_ends_with(name, ".bin") && entries[i]->d_type == DT_REG;
        if (!is_sidecar && !tree_skips_name(name) &&
            !text_is_among(name, (const char *[]){".", "..", ".git", NULL})) {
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

// Whether the file accompanies an Nsight Compute report, as its export, log or context, and so is
// not a result of its own.
static bool is_companion(const TreeFile *file, const Map *reports, const Map *profiles) {
    if ((file->is_profile || file->is_empty) && is_named_csv(file->name))
        return map_get(reports, file->key);
    bool is_log = text_ends_with(file->name, ".log");
    if (!is_log && !text_ends_with(file->name, ".json"))
        return false;
    int stem_length = (int)(strrchr(file->name, '.') - file->name);
    char *key = string_printf("%.*s" NCU_REPORT_SUFFIX, stem_length, file->name);
    bool has_profile = map_get(profiles, key);
    free(key);
    return is_log ? has_profile : is_profile_context(file->path, has_profile);
}

static void drop_companions(Tree *tree) {
    Map reports = {0}, profiles = {0}; // sets of keys; a profile is a report or an export
    for (const TreeFile *file = tree->files.items; file < vec_end(&tree->files); file++) {
        if (file->is_profile)
            map_first(&profiles, file->key, file->key);
        if (file->is_profile && file->name[ncu_report_stem_length(file->name)])
            map_first(&reports, file->key, file->key);
    }
    size_t kept = 0;
    for (const TreeFile *file = tree->files.items; file < vec_end(&tree->files); file++)
        if (!is_companion(file, &reports, &profiles))
            tree->files.items[kept++] = *file;
    tree->files.count = kept;
    map_release(&reports);
    map_release(&profiles);
}

// A stale report is still shown. What it stands in for could not be read, so no gate passes.
static void add_stale_reports(Tree *tree) {
    for (size_t i = 0; i < tree->files.count; i++) {
        const TreeFile *file = &tree->files.items[i];
        char *stem = string_printf("%.*s", (int)ncu_stem_length(file->path), file->path);
        char *reason = file->is_profile ? stale_mark_read(stem) : NULL;
        if (reason)
            problems_add(&tree->problems, PROBLEM_UNREADABLE, stem,
                         "its latest profile: %s; the stale report of an earlier run is shown in "
                         "its place",
                         reason);
        free(reason);
        free(stem);
    }
}

bool tree_scan(Tree *tree, const char *root, TreeScan scan, Error *error) {
    *tree = (Tree){0};
    ScannedFolder folder = {
        .path = root, .scan = scan, .root_length = strlen(root) + !text_ends_with(root, "/")};
    if (!text_equal(root, "-") && stat(root, &folder.info) != 0)
        return fail(error, "%s: %s", root, strerror(errno));
    tree->is_folder = S_ISDIR(folder.info.st_mode);
    if (!tree->is_folder) {
        add_file(tree, root, (size_t)(path_name(root) - root),
                 file_is_rereadable(root) ? contents_of(root) : HOLDS_JSON);
        add_stale_reports(tree);
        return true;
    }
    int problem = scan_folder(tree, &folder);
    vec_sort(&tree->files, by_name);
    if (scan != SCAN_FLAT)
        drop_companions(tree);
    add_stale_reports(tree);
    return !problem || fail(error, "%s: %s", root, strerror(problem));
}

void tree_release(Tree *tree) {
    vec_release(&tree->files);
    vec_release(&tree->partial_rounds);
    problems_release(&tree->problems);
    arena_release(&tree->texts);
}

size_t tree_file_round_length(const TreeFile *file) {
    size_t length = round_prefix(file->name, '/');
    return length ? (size_t)(file->name - file->path) + length : 0;
}

// Some tools put the date or a counter in a file's name. If no round has more than one file, the
// files are runs of one result whatever their names.
static bool has_one_file_a_round(const Tree *tree) {
    for (size_t i = 0; i < tree->files.count; i++) {
        const char *name = tree->files.items[i].name;
        size_t length = round_prefix(name, '/');
        if (!length || (i && strncmp(tree->files.items[i - 1].name, name, length) == 0))
            return false;
    }
    return true;
}

static int by_round(const void *a, const void *b) {
    const char *left = (*(const TreeFile *const *)a)->name,
               *right = (*(const TreeFile *const *)b)->name;
    size_t left_length = round_prefix(left, '/'), right_length = round_prefix(right, '/');
    if (left_length == right_length)
        return strcmp(left, right);
    return left_length < right_length ? -1 : 1;
}

// Whether the result already has a run from the round of this file. A round that holds a file both
// gzipped and not has not run it twice.
static bool has_round(const TreeResult *result, const TreeFile *file) {
    return strncmp((*vec_last(&result->runs))->name, file->name, round_prefix(file->name, '/')) ==
           0;
}

TreeResults tree_results(const Tree *tree) {
    TreeResults results = {0};
    Map repeated = {0};
    bool ignores_names = has_one_file_a_round(tree);
    for (size_t i = 0; i < tree->files.count; i++) {
        const TreeFile *file = &tree->files.items[i];
        size_t skipped = round_prefix(file->name, '/');
        void **slot =
            skipped ? map_slot(&repeated, ignores_names ? "" : file->key + skipped) : NULL;
        size_t index = slot && *slot ? *(size_t *)*slot : results.count;
        if (index >= results.count || has_round(&results.items[index], file)) {
            index = results.count;
            vec_push(&results, (TreeResult){file->name + skipped, .key = file->key + skipped});
        }
        if (slot && !*slot)
            *slot = arena_copy(&repeated.keys, &index, 1, sizeof index);
        vec_push(&results.items[index].runs, file);
    }
    for (size_t i = 0; i < results.count; i++)
        vec_sort(&results.items[i].runs, by_round);
    map_release(&repeated);
    return results;
}

void tree_result_rename(Tree *tree, TreeResult *result, const char *name) {
    if (text_equal(name, result->name))
        return;
    bool has_kernels = text_ends_with(result->key, NCU_REPORT_SUFFIX);
    result->name = arena_string(&tree->texts, name);
    result->key = arena_take(&tree->texts, key_of(name, has_kernels ? HOLDS_KERNELS : HOLDS_JSON));
}

void tree_results_release(TreeResults *results) {
    for (size_t i = 0; i < results->count; i++)
        vec_release(&results->items[i].runs);
    vec_release(results);
}
