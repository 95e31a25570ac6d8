#include "core/judge/watch.h"

// Files that never hold still are read all the same.
enum { MOST_UNSETTLED_LOOKS = 6 };

static uint64_t stamp_as_read(const Comparison *comparison) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < comparison->files.count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const FileSide *from = &comparison->files.items[i].sides[side];
            for (size_t k = 0; k < from->files.count; k++)
                stamp += from->files.items[k].stamp;
        }
    }
    return stamp;
}

static uint64_t stamp_on_disk(const Comparison *comparison) {
    uint64_t stamp = 0;
    for (Side side = comparison->is_lone ? CMP : REF; side < SIDE_COUNT; side++) {
        Tree tree;
        Error ignored; // a root that has gone has no files
        tree_scan(&tree, comparison->roots[side], false, &ignored);
        for (size_t i = 0; i < tree.files.count; i++)
            stamp += stamp_with_sidecars(tree.files.items[i].path);
        tree_release(&tree);
    }
    return stamp;
}

bool watch_look(Watch *watch, const Comparison *comparison) {
    uint64_t now = stamp_on_disk(comparison);
    bool is_settled = now == watch->seen;
    watch->seen = now;
    if (now == (watch->tried ? watch->tried : stamp_as_read(comparison)))
        return false;
    if (!is_settled && ++watch->unsettled_looks < MOST_UNSETTLED_LOOKS)
        return false;
    *watch = (Watch){now, now, 0};
    return true;
}
