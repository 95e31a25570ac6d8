// The findings pane, above the table: the regions of the axes where rows changed together, and the
// incremental search for them.
#include "core/base/text.h"
#include "core/words/finding_text.h"
#include "ui/navigation.h"
#include "ui/screens/history.h"
#include "ui/screens/screen.h"
#include "ui/screens/variants.h"

#include <limits.h>

enum { GAP = 2 };

typedef enum { CHANGE, BENCHMARK, REGION, ROWS, NATURE, FIELD_COUNT } FindingField;

typedef struct {
    List list;
    Finder *finder; // owned; NULL until the first search
    bool is_stale;  // the selection still has the previous findings, or none
    int height;     // the lines that the last complete findings needed
} FindingsPane;

static FindingsPane *state_of(Explorer *explorer) {
    return screen_state(explorer, &findings_pane);
}

// In a history the pane lists its events.
size_t findings_count(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection->is_history ? selection->events.list.count : selection->findings.merged_count;
}

static void describe_benchmark(const Selection *selection, const MergedFinding *merged, int room,
                               Buf *out) {
    Buf devices = {0};
    if (selection_has_several_devices(selection, merged->all.group)) {
        buf_add(&devices, " [");
        finding_describe_devices(merged, &devices);
        buf_add(&devices, "]");
    }
    benchmark_label(selection, merged->all.group, room - (int)devices.length, out);
    buf_add(out, buf_text(&devices));
    buf_release(&devices);
}

static void describe(const Selection *selection, const MergedFinding *merged, FindingField field,
                     int room, Buf *out) {
    const Finding *finding = &merged->all;
    buf_truncate(out, 0);
    if (field == CHANGE)
        buf_printf(out, "%s %s", finding->status == STATUS_SLOW ? "▲" : "▼",
                   finding_describe_change(finding).text);
    else if (field == BENCHMARK)
        describe_benchmark(selection, merged, room, out);
    else if (field == REGION)
        finding_describe_in_view(selection, finding, out);
    else if (field == ROWS)
        buf_add(out, finding_describe_rows(finding).text);
    else
        buf_add(out, finding_describe_nature(finding).text);
}

// By how many columns the fields overflow `width`; negative if there is room to spare.
static int excess(const int widths[FIELD_COUNT], int width) {
    for (FindingField field = 0; field < FIELD_COUNT; field++)
        width -= widths[field] ? widths[field] + GAP : 0;
    return -width - GAP;
}

// Chooses each field's width. The region matters most, so the nature of the change and the number
// of rows are dropped first, and then the benchmark's name is shortened.
static void measure_fields(const Selection *selection, const List *list, int width,
                           int widths[FIELD_COUNT]) {
    Buf text = {0};
    for (int i = list->top; i < list_end(list); i++) {
        const MergedFinding *merged = &selection->findings.merged[i];
        for (FindingField field = 0; field < FIELD_COUNT; field++) {
            describe(selection, merged, field, INT_MAX, &text);
            widths[field] = max_int(widths[field], text_width(buf_text(&text)));
        }
    }
    buf_release(&text);
    if (excess(widths, width) > 0)
        widths[NATURE] = 0;
    if (excess(widths, width) > 0 && selection->comparison->rows->groups.count == 1)
        widths[BENCHMARK] = 0;
    if (excess(widths, width) > 0)
        widths[ROWS] = 0;
    widths[BENCHMARK] = clamp_int(widths[BENCHMARK] - excess(widths, width),
                                  min_int(widths[BENCHMARK], width / 5), widths[BENCHMARK]);
    widths[REGION] -= clamp_int(excess(widths, width), 0, widths[REGION]);
}

static void draw_finding(const Selection *selection, const MergedFinding *merged,
                         const int widths[FIELD_COUNT], Area line) {
    const Finding *finding = &merged->all;
    Style change = finding->is_beyond_tolerance ? status_ink(finding->status) | BOLD : INK_DIM;
    const Style styles[FIELD_COUNT] = {change, INK_PLAIN, BOLD, INK_PLAIN, INK_DIM};
    Buf text = {0};
    for (FindingField field = 0; field < FIELD_COUNT; field++) {
        describe(selection, merged, field, widths[field], &text);
        put_name(area_cut_left(&line, widths[field]), styles[field],
                 widths[field] ? buf_text(&text) : "");
        area_cut_left(&line, widths[field] ? GAP : 0);
    }
    buf_release(&text);
}

// Describes a shift that most rows share, if there is one, and returns the number of lines that
// this needs. Given an area of no height, it only measures.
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

// During a new search the pane keeps its height, so that the table does not jump.
int findings_natural_height(Explorer *explorer, int width) {
    FindingsPane *pane = state_of(explorer);
    const Findings *findings = &explorer->selection.findings;
    if (explorer->selection.is_history)
        return max_int((int)findings_count(explorer), 1);
    if (!pane->is_stale)
        pane->height =
            put_shift(&findings->shift, &(Area){.width = width}) + (int)findings->merged_count;
    return pane->height;
}

static Label title_of(Explorer *explorer) {
    if (state_of(explorer)->is_stale)
        return (Label){"Findings…"};
    Label rest = findings_describe_rest(&explorer->selection);
    return label_printf("Findings%s%s", *rest.text ? " · " : "", rest.text);
}

static void draw_findings(Explorer *explorer, List *list, Area area) {
    const Selection *selection = &explorer->selection;
    put_heading(&area, title_of(explorer).text);
    put_shift(&selection->findings.shift, &area);
    list_place(list, area, (int)selection->findings.merged_count);
    int widths[FIELD_COUNT] = {0};
    measure_fields(selection, list, area.width - 2, widths);
    for (int i = list->top; i < list_end(list); i++)
        draw_finding(selection, &selection->findings.merged[i], widths,
                     area_inset(list_line(list, i)));
}

static void draw(Explorer *explorer, Area area) {
    List *list = &state_of(explorer)->list;
    Area heading = area_line(area, 0);
    (explorer->selection.is_history ? events_draw : draw_findings)(explorer, list, area);
    area_cut_right(&heading, 1);
    if (explorer->pane == PANE_FINDINGS)
        put_right(&heading, INK_PLAIN, label_printf(" %d/%d ", list->cursor + 1, list->count).text);
    else if (list->count)
        put_right(&heading, INK_DIM,
                  list->count > list->area.height
                      ? label_printf(" %d more (F) ", list->count - list->area.height).text
                      : " F ");
    if (explorer->pane == PANE_FINDINGS)
        area_highlight(list_line(list, list->cursor));
}

// One slice of the search, under a millisecond. Most comparisons have fewer rows than this, so
// their findings appear in the same frame as their rows.
enum { ROWS_SEARCHED_AT_ONCE = 1000 };

void findings_clamp_cursor(Explorer *explorer) {
    List *list = &state_of(explorer)->list;
    list->count = (int)findings_count(explorer);
    if (explorer->pane == PANE_FINDINGS && !list->count)
        explorer->pane = PANE_MAIN;
    list->cursor = explorer->pane == PANE_FINDINGS ? min_int(list->cursor, list->count - 1) : 0;
}

bool findings_are_searching(Explorer *explorer) {
    return state_of(explorer)->is_stale && !comparison_is_busy(explorer->comparison);
}

static void search(Explorer *explorer, size_t effort) {
    FindingsPane *pane = state_of(explorer);
    if (findings_are_searching(explorer))
        pane->is_stale = !selection_search(&explorer->selection, pane->finder, effort);
    conclusion_update(&explorer->conclusion);
    findings_clamp_cursor(explorer);
}

void findings_search_briefly(Explorer *explorer) {
    search(explorer, ROWS_SEARCHED_AT_ONCE);
}

void findings_finish_search(Explorer *explorer) {
    search(explorer, SIZE_MAX);
}

void findings_start_search(Explorer *explorer) {
    FindingsPane *pane = state_of(explorer);
    pane->is_stale = true;
    if (!pane->finder)
        pane->finder = finder_new();
    if (findings_are_searching(explorer))
        selection_start_search(&explorer->selection, pane->finder);
    findings_search_briefly(explorer);
}

void findings_focus_on_current(Explorer *explorer) {
    if (explorer->pane == PANE_FINDINGS)
        findings_finish_search(explorer); // takes the focus away if it finds nothing
    if (explorer->pane != PANE_FINDINGS)
        return;
    const Selection *selection = &explorer->selection;
    int cursor = state_of(explorer)->list.cursor;
    view_focus_on(explorer->view,
                  selection->is_history ? selection->events.list.items[cursor].largest->group
                                        : selection->findings.merged[cursor].all.group,
                  selection->is_history || !selection->findings.merged[cursor].first->next_alike);
    explorer_untrack_row(explorer);
    screen_set(explorer, &table_screen);
    explorer_reselect(explorer);
}

void findings_compare_around_current(Explorer *explorer) {
    size_t cursor = (size_t)state_of(explorer)->list.cursor;
    if (explorer->pane == PANE_FINDINGS && cursor < findings_count(explorer))
        series_compare_around(explorer, &explorer->selection.events.list.items[cursor]);
    else
        explorer_message(explorer,
                         "Press F and choose a change point first; o then compares around it.");
}

void findings_toggle_focus(Explorer *explorer) {
    if (explorer->selection.has_variants) {
        screen_open(explorer, &ranking_screen);
        return;
    }
    bool had_focus = explorer->pane == PANE_FINDINGS;
    findings_finish_search(explorer);
    screen_show(explorer, &table_screen);
    if (!findings_count(explorer))
        explorer_message(explorer, comparison_is_busy(explorer->comparison)
                                       ? "Findings wait until all rows are judged."
                                       : "This view has no findings.");
    else if (!had_focus)
        explorer->pane = PANE_FINDINGS;
}

static void restore_cursor(Explorer *explorer, const Bookmark *bookmark) {
    List *list = &state_of(explorer)->list;
    if (explorer->pane == PANE_FINDINGS)
        findings_finish_search(explorer);
    list->top = bookmark->lines.top;
    list->cursor = clamp_int(bookmark->lines.cursor, 0, list->count - 1);
}

static void drill_into_current(Explorer *explorer) {
    const Findings *findings = &explorer->selection.findings;
    List list = state_of(explorer)->list;
    if ((size_t)list.cursor >= findings_count(explorer))
        return;
    if (explorer->selection.is_history)
        events_drill_into(explorer, &explorer->selection.events.list.items[list.cursor],
                          (Bookmark){restore_cursor, .lines = list});
    else
        drill_down(explorer,
                   view_drill_into_finding(explorer->view, &findings->merged[list.cursor].all),
                   (Bookmark){restore_cursor, .lines = list});
}

static void enter(Explorer *explorer) {
    findings_finish_search(explorer);
    drill_into_current(explorer);
}

bool findings_click(Explorer *explorer, int x, int y) {
    List *list = &state_of(explorer)->list;
    int index = list_item_at(list, x, y);
    if (index < 0)
        return false;
    list->cursor = index;
    drill_into_current(explorer);
    return true;
}

static void move(Explorer *explorer, Motion motion) {
    list_move(&state_of(explorer)->list, motion);
}

static const char *hints(Explorer *explorer) {
    if (explorer->selection.is_history)
        return "Enter its rows  o compare before and after  Esc table  e export  q quit  ? help";
    return "Enter show its rows  H its heat map  C its curves  Esc table  e export  q quit  ? "
           "help";
}

static void release(void *state) {
    finder_free(((FindingsPane *)state)->finder);
}

const Screen findings_pane = {hints, draw, move, enter, sizeof(FindingsPane), .release = release};
