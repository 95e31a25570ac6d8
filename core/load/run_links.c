#include "core/load/run_links.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <limits.h>
#include <unistd.h>

// From the weakest claim to name a run to the strongest.
typedef enum { ENTRY_LINK_TO_ENTRY, ENTRY_OTHER_LINK, ENTRY_REAL } EntryKind;

typedef struct {
    const Source *source;
    size_t index;
    EntryKind kind;
    bool has_digit; // as the name of one in a series of runs does, and "latest" does not
} Entry;

static EntryKind kind_of(const char *folder, const char *path) {
    char target[PATH_MAX] = "";
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0)
        return ENTRY_REAL;
    while (length > 1 && target[length - 1] == '/')
        target[--length] = '\0';
    char *reached = *target == '/' ? mem_string(target) : path_join(folder, target);
    char *parent = path_folder(reached);
    bool is_entry = same_file_at(parent, folder);
    free(parent);
    free(reached);
    return is_entry ? ENTRY_LINK_TO_ENTRY : ENTRY_OTHER_LINK;
}

// Among equals the later name wins, so that the latest run stays the latest.
static int by_claim(const void *a, const void *b) {
    const Entry *left = a, *right = b;
    if (left->source->is_new != right->source->is_new)
        return right->source->is_new - left->source->is_new;
    if (left->has_digit != right->has_digit)
        return right->has_digit - left->has_digit;
    if (left->kind != right->kind)
        return (int)right->kind - (int)left->kind;
    return (right->index > left->index) - (right->index < left->index);
}

// Claims the file for the source unless another has. Returns that other; or NULL.
static const Source *claim_file(Map *owners, const char *path, const Source *source) {
    struct stat info;
    if (stat(path, &info) != 0)
        return NULL;
    Label key = label_printf("%jx %jx", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
    const Source *owner = map_first(owners, key.text, source);
    return owner == source ? NULL : owner;
}

// Claims the entry's files, and returns whether other entries had them all. A real folder must
// have all of another's, since a failed job leaves only the files that the runs share.
static bool repeats_another(Map *owners, const Entry *entry) {
    const Tree *tree = &entry->source->tree;
    if (!tree->files.count)
        return claim_file(owners, entry->source->path, entry->source);
    bool may_be_part = !tree->is_folder || entry->kind != ENTRY_REAL, repeats = true;
    for (const TreeFile *file = tree->files.items; file < vec_end(&tree->files); file++) {
        const Source *owner = claim_file(owners, file->path, entry->source);
        repeats &= owner && (may_be_part || owner->tree.files.count == tree->files.count);
    }
    return repeats;
}

// Results that are kept elsewhere have no names in the series but those of the links to them.
static bool names_outside_run(const char *folder, const Entry *entry) {
    if (!entry->has_digit || entry->kind == ENTRY_LINK_TO_ENTRY)
        return false;
    const Tree *tree = &entry->source->tree;
    char *root = realpath(folder, NULL), *inside = root ? path_join(root, "") : NULL;
    char *file = realpath(tree->files.count ? tree->files.items->path : entry->source->path, NULL);
    bool is_outside = inside && file && !text_starts_with(file, inside);
    free(file);
    free(inside);
    free(root);
    return is_outside;
}

void history_drop_links(Inputs *inputs) {
    const char *folder = inputs->history.path;
    size_t count = inputs->sources.count, kept = 0;
    Entry *entries = mem_zeroed(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const Source *source = &inputs->sources.items[i];
        entries[i] =
            (Entry){source, i, kind_of(folder, source->path), text_has_digit(source->name)};
    }
    qsort(entries, count, sizeof *entries, by_claim);
    Map owners = {0};
    bool *is_run = mem_zeroed(count, sizeof *is_run);
    for (const Entry *entry = entries; entry < entries + count; entry++)
        is_run[entry->index] = !repeats_another(&owners, entry) || names_outside_run(folder, entry);
    size_t *order = mem_zeroed(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        if (is_run[i])
            order[kept++] = i;
        else
            inputs->history.dropped_stamp +=
                source_stamp_on_disk(inputs, inputs->sources.items[i].path);
    }
    inputs_reorder(inputs, order, kept);
    map_release(&owners);
    free(order);
    free(is_run);
    free(entries);
}
