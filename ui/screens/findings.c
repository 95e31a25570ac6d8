// Above the table: where the changes are.
#include "core/base/text.h"
#include "core/view/finding_text.h"
#include "ui/explorer.h"
#include "ui/screens/screen.h"

enum { GAP = 2, BRIEF_ROWS = 13 };

typedef enum { CHANGE, BENCHMARK, REGION, ROWS, INTERVAL, FIELD_COUNT } FindingField;

static void describe(const Selection *selection, const Finding *finding, FindingField field,
                     int room, Buf *out) {
    buf_truncate(out, 0);
    bool has_device = selection_has_several_devices(selection, finding->group);
    if (field == CHANGE)
        buf_printf(out, "%s %s", finding->status == STATUS_SLOW ? "▲" : "▼",
                   selection_change(selection, finding->ratio - 1).text);
    else if (field == BENCHMARK)
        benchmark_label(selection, finding->group, room - (has_device ? 4 : 0), out);
    else if (field == REGION)
        finding_describe_in_view(selection, finding, out);
    else if (field == INTERVAL)
        buf_add(out, finding_describe_interval(finding).text);
    else if (text_width(finding_describe_rows(finding).text) <= room)
        buf_add(out, finding_describe_rows(finding).text);
    else
        buf_printf(out, finding->confirmed ? "%zu/%zu conf." : "unconfirmed", finding->confirmed,
                   finding->row_count);
    if (field == BENCHMARK && has_device)
        buf_printf(out, " [%d]", group_device_id(finding->group, CMP));
}

static int excess(const int widths[FIELD_COUNT], int width) {
    for (FindingField field = 0; field < FIELD_COUNT; field++)
        width -= widths[field] ? widths[field] + GAP : 0;
    return -width - GAP;
}

// The region is the point of a finding, so the interval and then the benchmark's name give way.
static void measure_fields(const Selection *selection, const List *list, int width,
                           int widths[FIELD_COUNT]) {
    Buf text = {0};
    for (int i = list->top; i < list_end(list); i++) {
        for (FindingField field = 0; field < FIELD_COUNT; field++) {
            describe(selection, &selection->findings.list.items[i], field, INT_MAX, &text);
            widths[field] = max_int(widths[field], text_width(buf_text(&text)));
        }
    }
    buf_release(&text);
    if (excess(widths, width) > 0)
        widths[INTERVAL] = 0;
    if (excess(widths, width) > 0 && selection->comparison->groups.count == 1)
        widths[BENCHMARK] = 0;
    if (excess(widths, width) > 0)
        widths[ROWS] = min_int(widths[ROWS], BRIEF_ROWS);
    widths[BENCHMARK] = clamp_int(widths[BENCHMARK] - excess(widths, width),
                                  min_int(widths[BENCHMARK], width / 5), widths[BENCHMARK]);
    if (excess(widths, width) > widths[REGION] / 2)
        widths[ROWS] = 0;
    widths[REGION] -= clamp_int(excess(widths, width), 0, widths[REGION]);
}

static void draw_finding(const Selection *selection, const Finding *finding,
                         const int widths[FIELD_COUNT], Area line) {
    Style change = status_ink(finding->status) | (finding->confirmed ? BOLD : 0);
    const Style styles[FIELD_COUNT] = {change, INK_PLAIN, BOLD,
                                       finding->confirmed ? INK_PLAIN : INK_WARN, INK_DIM};
    Buf text = {0};
    for (FindingField field = 0; field < FIELD_COUNT; field++) {
        describe(selection, finding, field, widths[field], &text);
        put_name(area_cut_left(&line, widths[field]), styles[field],
                 widths[field] ? buf_text(&text) : "");
        area_cut_left(&line, widths[field] ? GAP : 0);
    }
    buf_release(&text);
}

// Returns the lines that it needs. It draws nothing on an area of no height.
static int put_shift(const Shift *shift, Area *area) {
    Buf sentence = {0};
    if (shift->alike)
        shift_describe(shift, &sentence);
    int lines = paragraph_height(buf_text(&sentence), area->width - 2);
    Area text = area_inset(area_cut_top(area, lines));
    put_paragraph(&text, INK_WARN | BOLD, buf_text(&sentence));
    buf_release(&sentence);
    return lines;
}

// While they are sought anew the pane keeps its size, so that the table does not jump.
int findings_natural_height(Explorer *explorer, int width) {
    const Findings *findings = &explorer->selection.findings;
    if (!explorer->findings_are_due)
        explorer->finding_lines =
            put_shift(&findings->shift, &(Area){.width = width}) + (int)findings->list.count;
    return explorer->finding_lines;
}

static Label title_of(const Explorer *explorer) {
    if (explorer->findings_are_due)
        return (Label){"Findings…"};
    Label rest = findings_describe_rest(&explorer->selection);
    return label_printf("Findings%s%s", *rest.text ? " · " : "", rest.text);
}

void findings_draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    List *list = &explorer->findings;
    Area heading = area_line(area, 0);
    put_heading(&area, title_of(explorer).text);
    put_shift(&selection->findings.shift, &area);
    list_place(list, area, (int)selection->findings.list.count);
    area_cut_right(&heading, 1);
    if (explorer->pane == PANE_FINDINGS)
        put_right(&heading, INK_PLAIN, label_printf(" %d/%d ", list->cursor + 1, list->count).text);
    else if (list->count)
        put_right(&heading, INK_DIM,
                  list->count > area.height
                      ? label_printf(" %d more (F) ", list->count - area.height).text
                      : " F ");
    int widths[FIELD_COUNT] = {0};
    measure_fields(selection, list, area.width - 2, widths);
    for (int i = list->top; i < list_end(list); i++)
        draw_finding(selection, &selection->findings.list.items[i], widths,
                     area_inset(list_line(list, i)));
    if (explorer->pane == PANE_FINDINGS)
        area_highlight(list_line(list, list->cursor));
}

// The search for findings. It goes on a little at a time between keys, so none waits for it, and
// it starts again whenever the selection does.

// Under a millisecond's worth. Most comparisons have fewer, and get their findings with their rows.
enum { ROWS_SEARCHED_AT_ONCE = 1000 };

void explorer_place_in_findings(Explorer *explorer) {
    List *list = &explorer->findings;
    list->count = (int)explorer->selection.findings.list.count;
    if (explorer->pane == PANE_FINDINGS && !list->count)
        explorer->pane = PANE_MAIN;
    list->cursor = explorer->pane == PANE_FINDINGS ? min_int(list->cursor, list->count - 1) : 0;
}

bool explorer_is_searching(const Explorer *explorer) {
    return explorer->findings_are_due && !comparison_is_busy(explorer->comparison);
}

static void search(Explorer *explorer, size_t effort) {
    if (explorer_is_searching(explorer))
        explorer->findings_are_due =
            !finder_work(explorer->finder, effort, &explorer->selection.findings);
    explorer_place_in_findings(explorer);
}

void explorer_search_briefly(Explorer *explorer) {
    search(explorer, ROWS_SEARCHED_AT_ONCE);
}

void explorer_finish_search(Explorer *explorer) {
    search(explorer, SIZE_MAX);
}

void explorer_start_search(Explorer *explorer) {
    explorer->findings_are_due = true;
    if (explorer_is_searching(explorer)) {
        explorer->finder = explorer->finder ? explorer->finder : finder_new(explorer->comparison);
        selection_start_search(&explorer->selection, explorer->finder);
    }
    explorer_search_briefly(explorer);
}

void explorer_forget_finder(Explorer *explorer) {
    finder_free(explorer->finder);
    explorer->finder = NULL;
}
