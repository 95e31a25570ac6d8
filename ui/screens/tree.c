// The tree of benchmarks and device pairs, each with its changes and its geometric mean.
#include "core/base/text.h"
#include "ui/screens/parts.h"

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
