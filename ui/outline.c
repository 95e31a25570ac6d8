#include "ui/outline.h"

#include "core/base/text.h"

#include <string.h>

// The sections of one benchmark.
typedef struct {
    const Section *first;
    size_t count;
    Totals totals;
} Branch;

typedef VEC(Branch) Branches;

static Branches find_branches(const Selection *selection) {
    Branches branches = {0};
    for (size_t i = 0; i < selection->sections.count; i++) {
        const Section *section = &selection->sections.items[i];
        if (!i || section[-1].group->benchmark_id != section->group->benchmark_id)
            vec_push(&branches, (Branch){.first = section});
        vec_last(&branches)->count++;
        totals_add(&vec_last(&branches)->totals, &section->totals);
    }
    return branches;
}

static int by_triage(const void *a, const void *b) {
    const Branch *left = a, *right = b;
    for (Status status = STATUS_SLOW; status <= STATUS_FAST; status++)
        if (left->totals.counts[status] != right->totals.counts[status])
            return left->totals.counts[status] > right->totals.counts[status] ? -1 : 1;
    return (left->first > right->first) - (left->first < right->first);
}

static size_t find_toggled(const Outline *outline, const Group *group) {
    size_t at = 0;
    while (at < outline->toggled.count && outline->toggled.items[at] != group->benchmark_id)
        at++;
    return at;
}

static void add_node(Outline *outline, Node node, bool is_focused) {
    if (is_focused)
        outline->focused = outline->nodes.count;
    vec_push(&outline->nodes, node);
}

static void add_branch(Outline *outline, const Branch *branch, const Focus *focus) {
    const Group *group = branch->first->group;
    bool is_toggled = find_toggled(outline, group) < outline->toggled.count;
    bool is_open = (branch->count > 1) != is_toggled, is_focused = false;
    for (size_t i = 0; i < branch->count; i++)
        is_focused |= focus->benchmark && branch->first[i].in_focus;
    add_node(outline, (Node){NODE_BENCHMARK, group, branch->totals, is_open}, is_focused);
    for (size_t i = 0; is_open && i < branch->count; i++) {
        const Section *section = &branch->first[i];
        add_node(outline, (Node){NODE_DEVICES, section->group, section->totals, false},
                 is_focused && focus->has_devices && section->in_focus);
    }
}

void outline_build(Outline *outline, const Selection *selection) {
    Branches branches = find_branches(selection);
    if (selection->view->sort == SORT_TRIAGE)
        vec_sort(&branches, by_triage);
    outline->nodes.count = 0;
    add_node(outline, (Node){NODE_ALL, .totals = selection->suite_totals}, true);
    for (size_t i = 0; i < branches.count; i++)
        add_branch(outline, &branches.items[i], &selection->view->focus);
    vec_release(&branches);
}

void outline_toggle(Outline *outline, const Group *group) {
    size_t at = find_toggled(outline, group);
    if (at == outline->toggled.count)
        vec_push(&outline->toggled, group->benchmark_id);
    else
        outline->toggled.items[at] = outline->toggled.items[--outline->toggled.count];
}

void outline_release(Outline *outline) {
    vec_release(&outline->nodes);
    vec_release(&outline->toggled);
}

// A pytest name that is too wide loses its folders, and then its file.
static const char *without_path(const char *name, int room) {
    const char *test = strstr(name, ".py::");
    for (int width = text_width(name); test && name < test && width > room;) {
        const char *slash = strchr(name, '/');
        const char *rest = slash && slash < test ? slash + 1 : test + strlen(".py::");
        while (name < rest)
            width -= char_width(utf8_next(&name));
    }
    return name;
}

void benchmark_label(const Selection *selection, const Group *group, int room, Buf *out) {
    Buf name = {0};
    group_describe_briefly(group, &name);
    if (selection->comparison->files.count == 1) {
        buf_add(out, without_path(buf_text(&name), room));
    } else {
        size_t start = out->length;
        buf_add_bytes(out, group->file, file_stem_length(group->file));
        bool is_alone = group->results[group->results[CMP] ? CMP : REF]->benchmarks.count == 1;
        if (!is_alone ||
            text_width(buf_text(out) + start) + 2 + text_width(buf_text(&name)) <= room)
            buf_printf(out, ": %s", buf_text(&name));
    }
    buf_release(&name);
}
