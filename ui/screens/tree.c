// The tree pane, left of the table: "All", each benchmark, and under an expanded benchmark its
// device pairs. Moving the cursor focuses the view on that node.
#include "core/base/text.h"
#include "ui/screens/screen.h"

#include <limits.h>

enum { CHANGE_WIDTH = 7, TOTALS_WIDTH = 6 + CHANGE_WIDTH, INDENT = 3, NODES_MEASURED = 500 };

typedef enum { NODE_ALL, NODE_BENCHMARK, NODE_DEVICES } NodeKind;

typedef struct {
    NodeKind kind;
    const Group *group; // borrowed from the selection: a benchmark's first; NULL for "All"
    Totals totals;
    bool is_open;
} Node;

typedef struct {
    VEC(Node) nodes;       // the visible ones, in order
    VEC(uint64_t) toggled; // the ids of benchmarks that the user has expanded or collapsed
    List list;
} TreePane;

static TreePane *state_of(Explorer *explorer) {
    return screen_state(explorer, &tree_pane);
}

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

int tree_natural_width(Explorer *explorer) {
    const TreePane *tree = state_of(explorer);
    int widest = 0;
    Buf label = {0};
    for (size_t i = 0; i < tree->nodes.count && i < NODES_MEASURED; i++) {
        const Node *node = &tree->nodes.items[i];
        node_label(explorer, node, INT_MAX, &label);
        widest = max_int(widest, node_indent(node) + text_width(buf_text(&label)));
    }
    buf_release(&label);
    return widest + TOTALS_WIDTH + 1;
}

static void put_totals(Area *line, const Totals *totals) {
    double change = totals_geomean(totals) - 1;
    Label label = isnan(change) ? (Label){""} : format_change(change);
    put_right(line, INK_DIM, label_printf("%*s ", CHANGE_WIDTH, label.text).text);
    if (totals->counts[STATUS_FAST])
        put_right(line, INK_FAST, label_printf(" ▼%zu", totals->counts[STATUS_FAST]).text);
    if (totals->counts[STATUS_SLOW])
        put_right(line, INK_SLOW, label_printf(" ▲%zu", totals->counts[STATUS_SLOW]).text);
    if (!totals_matched(totals) && totals_rows(totals))
        put_right(line, INK_ACCENT, totals->counts[STATUS_REMOVED] ? " removed" : " added");
}

static void draw_node(const Explorer *explorer, const TreePane *tree, int index, Area line) {
    const Node *node = &tree->nodes.items[index];
    bool is_current = index == tree->list.cursor;
    Area rest = line, margin = area_cut_left(&rest, node_indent(node));
    if (node->kind == NODE_BENCHMARK)
        area_put(margin, 1, 0, node->is_open ? U'▾' : U'▸', INK_DIM);
    if (!explorer->mode->totals_in_tree)
        put_right(&rest, INK_DIM, label_printf(" %zu ", totals_rows(&node->totals)).text);
    else
        put_totals(&rest, &node->totals);
    Buf label = {0};
    node_label(explorer, node, rest.width, &label);
    put_name(rest, is_current ? INK_ACCENT | BOLD | UNDERLINE : INK_PLAIN, buf_text(&label));
    buf_release(&label);
    if (is_current && explorer->pane == PANE_TREE)
        area_highlight(line);
}

static void draw(Explorer *explorer, Area area) {
    TreePane *tree = state_of(explorer);
    Area title = area_cut_top(&area, area.height > 3);
    put_text(&title, BOLD, " Benchmarks");
    List *list = &tree->list;
    list_place(list, area, (int)tree->nodes.count);
    for (int i = list->top; area.width && i < list_end(list); i++)
        draw_node(explorer, tree, i, list_line(list, i));
}

// The consecutive sections of the selection that belong to one benchmark, one for each device pair.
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

// The benchmark's index in `toggled`, or that list's length if it is not there.
static size_t find_toggled(const TreePane *tree, const Group *group) {
    size_t at = 0;
    while (at < tree->toggled.count && tree->toggled.items[at] != group->benchmark_id)
        at++;
    return at;
}

static void add_node(TreePane *tree, Node node, bool is_focused) {
    if (is_focused)
        tree->list.cursor = (int)tree->nodes.count;
    vec_push(&tree->nodes, node);
}

// A benchmark starts expanded if it has more than one device pair.
static void add_branch(TreePane *tree, const Branch *branch, const Focus *focus) {
    const Group *group = branch->first->group;
    bool is_toggled = find_toggled(tree, group) < tree->toggled.count;
    bool is_open = (branch->count > 1) != is_toggled, is_focused = false;
    for (size_t i = 0; i < branch->count; i++)
        is_focused |= focus->benchmark && branch->first[i].in_focus;
    add_node(tree, (Node){NODE_BENCHMARK, group, branch->totals, is_open}, is_focused);
    for (size_t i = 0; is_open && i < branch->count; i++) {
        const Section *section = &branch->first[i];
        add_node(tree, (Node){NODE_DEVICES, section->group, section->totals, false},
                 is_focused && focus->has_devices && section->in_focus);
    }
}

// Under the triage sort, the benchmarks with the most SLOW rows come first, then those with FAST
// ones.
void tree_rebuild(Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    TreePane *tree = state_of(explorer);
    Branches branches = find_branches(selection);
    if (selection->view->sort == SORT_TRIAGE && !selection->has_variants)
        vec_sort(&branches, by_triage);
    tree->nodes.count = 0;
    add_node(tree, (Node){NODE_ALL, .totals = selection->suite_totals}, true);
    for (size_t i = 0; i < branches.count; i++)
        add_branch(tree, &branches.items[i], &selection->view->focus);
    tree->list.count = (int)tree->nodes.count;
    vec_release(&branches);
}

// The table starts again from its first row, so that the node's worst rows are visible.
static void focus_on_node(Explorer *explorer, int index) {
    TreePane *tree = state_of(explorer);
    const Node *node = &tree->nodes.items[index];
    view_focus_on(explorer->view, node->group, node->kind == NODE_DEVICES);
    explorer_untrack_row(explorer);
    table_reset_scroll(explorer);
    explorer_reselect(explorer);
    if (explorer->screen->refocus)
        explorer->screen->refocus(explorer);
    // The focus cannot tell two benchmarks of one name apart, but the cursor must pass them both.
    tree->list.cursor = min_int(index, tree->list.count - 1);
}

static void toggle_node(Explorer *explorer, const Node *node) {
    TreePane *tree = state_of(explorer);
    size_t at = find_toggled(tree, node->group);
    if (at == tree->toggled.count)
        vec_push(&tree->toggled, node->group->benchmark_id);
    else
        tree->toggled.items[at] = tree->toggled.items[--tree->toggled.count];
    explorer_reselect(explorer);
}

static void enter(Explorer *explorer) {
    explorer->pane = PANE_MAIN;
}

// Left collapses a benchmark or goes up to it. Right expands one or goes on to the main pane.
static void move(Explorer *explorer, Motion motion) {
    TreePane *tree = state_of(explorer);
    int from = tree->list.cursor;
    const Node *node = &tree->nodes.items[from];
    if (node->kind == NODE_BENCHMARK && motion == (node->is_open ? MOVE_LEFT : MOVE_RIGHT)) {
        toggle_node(explorer, node);
    } else if (motion == MOVE_RIGHT) {
        enter(explorer);
    } else {
        list_move(&tree->list, motion);
        while (motion == MOVE_LEFT && tree->nodes.items[tree->list.cursor].kind == NODE_DEVICES)
            tree->list.cursor--;
        if (tree->list.cursor != from)
            focus_on_node(explorer, tree->list.cursor);
    }
}

bool tree_contains(Explorer *explorer, int x, int y) {
    return area_contains(state_of(explorer)->list.area, x, y);
}

bool tree_click(Explorer *explorer, int x, int y) {
    const TreePane *tree = state_of(explorer);
    int index = list_item_at(&tree->list, x, y);
    if (index < 0)
        return false;
    if (index == tree->list.cursor && tree->nodes.items[index].kind == NODE_BENCHMARK)
        toggle_node(explorer, &tree->nodes.items[index]);
    else
        focus_on_node(explorer, index);
    return true;
}

static void release(void *state) {
    TreePane *tree = state;
    vec_release(&tree->nodes);
    vec_release(&tree->toggled);
}

const Screen tree_pane = {"j/k choose  h/l fold  Enter its rows  / regex  e export  q quit  ? help",
                          draw,
                          move,
                          enter,
                          sizeof(TreePane),
                          .release = release};
