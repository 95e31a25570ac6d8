// A history's events, drawn in the findings pane: a line for each change point, spike or change of
// machine.
#include "core/base/text.h"
#include "core/words/finding_text.h"
#include "core/words/history_text.h"
#include "ui/screens/history.h"

enum { GAP = 2, LEAST_NAME = 12 };

typedef enum { WHEN, CHANGE, KIND, BENCHMARK, REGION, ROWS, FIELD_COUNT } EventField;

typedef struct {
    const HistoryEvent *event;
    Buf fields[FIELD_COUNT];
} EventLine;

static EventLine line_of(const Selection *selection, const HistoryEvent *event, int width) {
    EventLine line = {.event = event};
    event_describe_when(selection->comparison, event, &line.fields[WHEN]);
    if (event->kind == EVENT_MACHINE)
        return line;
    Arena arena = {0};
    Finding region = event_region(event, &arena);
    buf_printf(&line.fields[CHANGE], "%s %s", event->status == STATUS_SLOW ? "▲" : "▼",
               event_describe_change(event).text);
    buf_add(&line.fields[KIND], event_kind_name(event));
    benchmark_label_with_device(selection, region.group, width / 3, &line.fields[BENCHMARK]);
    if (region.restriction_count)
        finding_describe_region(&region, &line.fields[REGION]);
    buf_add(&line.fields[ROWS], event_describe_rows(event, &region).text);
    arena_release(&arena);
    return line;
}

static int excess(const int widths[FIELD_COUNT], int width) {
    for (EventField field = 0; field < FIELD_COUNT; field++)
        width -= widths[field] ? widths[field] + GAP : 0;
    return -width - GAP;
}

static void shrink(int widths[FIELD_COUNT], EventField field, int least, int width) {
    widths[field] = clamp_int(widths[field] - excess(widths, width), min_int(widths[field], least),
                              widths[field]);
}

// The number of rows is dropped first, and then the names and the region are shortened in turn.
static void measure(const EventLine *lines, int count, int width, int widths[FIELD_COUNT]) {
    for (int i = 0; i < count; i++)
        for (EventField field = 0; field < FIELD_COUNT; field++)
            widths[field] = max_int(widths[field], text_width(buf_text(&lines[i].fields[field])));
    shrink(widths, WHEN, width / 4, width);
    if (excess(widths, width) > 0)
        widths[ROWS] = 0;
    shrink(widths, BENCHMARK, width / 4, width);
    shrink(widths, REGION, width / 4, width);
    shrink(widths, BENCHMARK, LEAST_NAME, width);
    shrink(widths, REGION, 0, width);
}

static void draw_line(const EventLine *event_line, const int widths[FIELD_COUNT], Area line) {
    const HistoryEvent *event = event_line->event;
    const Style styles[FIELD_COUNT] = {INK_PLAIN,
                                       status_ink(event->status) | BOLD,
                                       event->machine ? INK_WARN : INK_DIM,
                                       INK_PLAIN,
                                       BOLD,
                                       INK_DIM};
    for (EventField field = 0; field < FIELD_COUNT; field++) {
        if (field == CHANGE && event->kind == EVENT_MACHINE) {
            put_text(&line, INK_WARN | BOLD, event->machine);
            return;
        }
        put_name(area_cut_left(&line, widths[field]), styles[field],
                 widths[field] ? buf_text(&event_line->fields[field]) : "");
        area_cut_left(&line, widths[field] ? GAP : 0);
    }
}

static void draw_lines(const Selection *selection, const List *list, int width) {
    int count = max_int(list_end(list) - list->top, 0), widths[FIELD_COUNT] = {0};
    EventLine *lines = mem_zeroed((size_t)count + 1, sizeof *lines);
    for (int i = 0; i < count; i++)
        lines[i] = line_of(selection, &selection->events.list.items[list->top + i], width);
    measure(lines, count, width, widths);
    for (int i = 0; i < count; i++) {
        draw_line(&lines[i], widths, area_inset(list_line(list, list->top + i)));
        for (EventField field = 0; field < FIELD_COUNT; field++)
            buf_release(&lines[i].fields[field]);
    }
    free(lines);
}

void events_draw(Explorer *explorer, List *list, Area area) {
    const Selection *selection = &explorer->selection;
    bool is_busy = comparison_is_busy(explorer->comparison);
    Buf title = {0};
    buf_printf(&title, "%s: %s", history_describe_runs(explorer->comparison).text,
               is_busy ? "reading…" : history_describe_events(&selection->events).text);
    put_heading(&area, buf_text(&title));
    buf_release(&title);
    list_place(list, area, (int)selection->events.list.count);
    draw_lines(selection, list, area.width - 2);
    Area first = area_inset(area);
    if (!list->count && !is_busy)
        put_text(&first, INK_DIM, "No row in view has a lasting change.");
}

void events_drill_into(Explorer *explorer, const HistoryEvent *event, Bookmark bookmark) {
    if (event->kind == EVENT_MACHINE) {
        explorer_message(explorer, "%s", event->machine);
        return;
    }
    Arena arena = {0};
    Finding region = event_region(event, &arena);
    const Row *largest = event->largest;
    series_prefer_run(explorer, event->run);
    drill_down(explorer, view_drill_into_finding(explorer->view, &region), bookmark);
    explorer_go_to(explorer, largest);
    arena_release(&arena);
}
