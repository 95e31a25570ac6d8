// The tree of benchmarks and device pairs, each with its changes and its geometric mean.
#include "ui/screens/tree.h"

#include "core/base/text.h"
#include "ui/screens/screen.h"

#include <string.h>

enum { CHANGE_WIDTH = 7, FIGURES_WIDTH = 6 + CHANGE_WIDTH, INDENT = 3, NODES_MEASURED = 500 };

static void node_label(const Explorer *explorer, const Node *node, int room, Buf *out) {
    buf_truncate(out, 0);
    if (node->kind == NODE_ALL)
        buf_add(out, "All");
    else if (node->kind == NODE_BENCHMARK)
        benchmark_label(&explorer->selection, node->group, room, out);
    else
        group_describe_devices(node->group, out);
}

static int node_indent(const Node *node) {
    return INDENT + (node->kind == NODE_DEVICES ? 2 : 0);
}

int tree_natural_width(const Explorer *explorer) {
    int widest = 0;
    Buf label = {0};
    for (size_t i = 0; i < explorer->outline.nodes.count && i < NODES_MEASURED; i++) {
        const Node *node = &explorer->outline.nodes.items[i];
        node_label(explorer, node, INT_MAX, &label);
        widest = max_int(widest, node_indent(node) + text_width(buf_text(&label)));
    }
    buf_release(&label);
    return widest + FIGURES_WIDTH + 1;
}

static void put_figures(Area *line, const Totals *totals) {
    double change = totals_geomean(totals) - 1;
    Label label = isnan(change)        ? (Label){""}
                  : fabs(change) < 0.5 ? format_change(change)
                  : change < 9         ? label_printf("%+.0f%%", change * 100)
                                       : label_printf("%.3gx", change + 1);
    put_right(line, INK_DIM, label_printf("%*s ", CHANGE_WIDTH, label.text).text);
    if (totals->counts[STATUS_FAST])
        put_right(line, INK_FAST, label_printf(" ▼%zu", totals->counts[STATUS_FAST]).text);
    if (totals->counts[STATUS_SLOW])
        put_right(line, INK_SLOW, label_printf(" ▲%zu", totals->counts[STATUS_SLOW]).text);
    if (!totals_matched(totals) && totals_rows(totals))
        put_right(line, INK_ACCENT, totals->counts[STATUS_REMOVED] ? " removed" : " added");
}

static void draw_node(const Explorer *explorer, int index, Area line) {
    const Node *node = &explorer->outline.nodes.items[index];
    bool is_current = index == explorer->tree.cursor;
    Area rest = line, margin = area_cut_left(&rest, node_indent(node));
    if (node->kind == NODE_BENCHMARK)
        area_put(margin, 1, 0, node->is_open ? U'▾' : U'▸', INK_DIM);
    if (comparison_is_browsing(explorer->comparison))
        put_right(&rest, INK_DIM, label_printf(" %zu ", totals_rows(&node->totals)).text);
    else
        put_figures(&rest, &node->totals);
    Buf label = {0};
    node_label(explorer, node, rest.width, &label);
    put_name(rest, is_current ? INK_ACCENT | BOLD | UNDERLINE : INK_PLAIN, buf_text(&label));
    buf_release(&label);
    if (is_current && explorer->pane == PANE_TREE)
        area_highlight(line);
}

void tree_draw(Explorer *explorer, Area area) {
    Area title = area_cut_top(&area, area.height > 3);
    put_text(&title, BOLD, " Benchmarks");
    List *list = &explorer->tree;
    list_place(list, area, (int)explorer->outline.nodes.count);
    for (int i = list->top; area.width && i < list_end(list); i++)
        draw_node(explorer, i, list_line(list, i));
}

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
