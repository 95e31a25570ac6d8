// The findings pane, above the table: a pair's findings or a history's events, and the incremental
// search for the findings.
#include "core/base/text.h"
#include "core/words/highlight.h"
#include "ui/screens/highlight_table.h"
#include "ui/screens/screen.h"

typedef struct {
    List list;
    Finder *finder; // owned; NULL until the first search
    bool is_stale;  // the selection still has the previous findings, or none
    int height;     // the lines that the last complete findings needed
} FindingsPane;

static FindingsPane *state_of(Explorer *explorer) {
    return screen_state(explorer, &findings_pane);
}

size_t findings_count(const Explorer *explorer) {
    return explorer->mode->count_findings ? explorer->mode->count_findings(&explorer->selection)
                                          : 0;
}

// Only those that are asked for are made, since there can be thousands. The caller releases them.
static Highlights highlights_between(const Selection *selection, int first, int end) {
    Highlights highlights = {selection, .done = (size_t)first};
    while ((int)highlights.done < end && mode_of(selection)->add_highlights(&highlights))
        continue;
    return highlights;
}

Highlights findings_current(Explorer *explorer) {
    int cursor = state_of(explorer)->list.cursor;
    return highlights_between(&explorer->selection, cursor,
                              min_int(cursor + 1, (int)findings_count(explorer)));
}

// Describes a shift that most rows share, if there is one, and returns the number of lines that
// this needs. Given an area of no height, it only measures.
static int put_shift(const Explorer *explorer, Area *area) {
    const Shift *shift = &explorer->selection.findings.shift;
    Buf sentence = {0};
    if (shift->alike && explorer->mode->lists_search)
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
    if (!pane->is_stale || !explorer->mode->lists_search)
        pane->height = put_shift(explorer, &(Area){.width = width}) + (int)findings_count(explorer);
    return max_int(pane->height, explorer->mode->no_findings != NULL);
}

void findings_describe(Explorer *explorer, Buf *out) {
    Label rest = findings_describe_rest(&explorer->selection);
    if (state_of(explorer)->is_stale)
        buf_add(out, "Findings…");
    else
        buf_printf(out, "Findings%s%s", *rest.text ? " · " : "", rest.text);
}

static void draw_lines(const Explorer *explorer, const List *list) {
    Highlights shown = highlights_between(&explorer->selection, list->top, list_end(list));
    TableView view = highlight_table_view(&shown, 0, (int)shown.list.count, list->area.width);
    for (int i = list->top; i < list_end(list); i++)
        table_draw_line(&view, i - list->top, list_line(list, i),
                        explorer->pane == PANE_FINDINGS && i == list->cursor);
    table_view_release(&view);
    highlights_release(&shown);
}

static void draw(Explorer *explorer, Area area) {
    List *list = &state_of(explorer)->list;
    Area rule = area_cut_top(&area, 1), heading = area_inset(rule);
    area_fill(rule, U'─', INK_DIM);
    put_shift(explorer, &area);
    list_place(list, area, (int)findings_count(explorer));
    draw_lines(explorer, list);
    area = area_inset(area);
    if (explorer->pane == PANE_FINDINGS)
        put_right(&heading, INK_PLAIN, label_printf(" %d/%d ", list->cursor + 1, list->count).text);
    else if (list->count > area.height)
        put_right(&heading, INK_DIM, label_printf(" %d more (F) ", list->count - area.height).text);
    else if (list->count)
        put_right(&heading, INK_DIM, " F ");
    else if (explorer->mode->no_findings && !comparison_is_busy(explorer->comparison))
        put_text(&area, INK_DIM, explorer->mode->no_findings);
    Buf title = {0}; // last, so that it is cut to the room that the count leaves
    if (heading.height)
        explorer->mode->describe_findings(explorer, &title);
    put_format(&heading, BOLD, " %s ", buf_text(&title));
    buf_release(&title);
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
    Highlights current = findings_current(explorer);
    const Highlight *highlight = current.list.items;
    view_focus_on(explorer->view,
                  highlight->event ? highlight->event->largest->group : highlight->region.group,
                  finding_is_of_one_device(&highlight->region));
    highlights_release(&current);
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

static void drill_into_current(Explorer *explorer) {
    Highlights current = findings_current(explorer);
    if (current.list.count)
        highlight_drill_into(explorer, current.list.items, &state_of(explorer)->list);
    highlights_release(&current);
}

static void enter(Explorer *explorer) {
    findings_finish_search(explorer);
    drill_into_current(explorer);
}

bool findings_click(Explorer *explorer, int x, int y) {
    bool is_on_finding = list_point(&state_of(explorer)->list, x, y);
    if (is_on_finding)
        drill_into_current(explorer);
    return is_on_finding;
}

static void move(Explorer *explorer, Motion motion) {
    list_move(&state_of(explorer)->list, motion);
}

static const char *hints(Explorer *explorer) {
    return explorer->mode->findings_hints;
}

static void release(void *state) {
    finder_free(((FindingsPane *)state)->finder);
}

const Screen findings_pane = {
    NULL, draw, move, enter, sizeof(FindingsPane), .release = release, .current_hints = hints};
