#include "core/load/watch.h"

#include "core/load/history.h"

static uint64_t stamp_as_read(const Inputs *inputs) {
    uint64_t stamp = inputs->history.dropped_stamp;
    for (size_t set = 0; set < inputs->files.count; set++) {
        const RunFiles *files = &inputs->files.items[set].files;
        for (const RunFile *file = files->items; file < vec_end(files); file++)
            stamp += file->stamp;
    }
    return stamp;
}

static uint64_t stamp_on_disk(const Inputs *inputs) {
    if (inputs->history.path)
        return history_stamp_on_disk(inputs);
    uint64_t stamp = 0;
    for (size_t source = 0; source < inputs->sources.count; source++)
        stamp += source_stamp_on_disk(inputs, inputs->sources.items[source].path);
    return stamp;
}

// It waits for the files to stop changing, but not for ever.
bool watch_poll(Watch *watch, const Inputs *inputs) {
    enum { MOST_UNSETTLED_POLLS = 6 };
    uint64_t now = stamp_on_disk(inputs);
    bool is_settled = now == watch->seen;
    watch->seen = now;
    if (now == (watch->tried ? watch->tried : stamp_as_read(inputs)))
        return false;
    if (!is_settled && ++watch->unsettled_polls < MOST_UNSETTLED_POLLS)
        return false;
    *watch = (Watch){now, now, 0};
    return true;
}
