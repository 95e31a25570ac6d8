#include "ui/screens/highlight_table.h"

#include "core/base/text.h"
#include "core/words/variant_text.h"
#include "ui/screens/screen.h"

static const Highlight *highlight_of(const Cell *cell) {
    return cell->item;
}

static void subject_cell(Cell *cell) {
    const Highlight *highlight = highlight_of(cell);
    if (highlight->dispatch)
        variant_title_within(cell->selection, highlight->variant, cell->room, &cell->text);
    else
        buf_add(&cell->text, highlight->subject);
}

static void change_cell(Cell *cell) {
    const Highlight *highlight = highlight_of(cell);
    if (!highlight->region.group) { // a change of machine
        buf_add(&cell->text, highlight->nature);
        cell->weight = WEIGHT_WARNING;
        cell->details.spans = true;
    } else if (*highlight->change) {
        buf_printf(&cell->text, "%s %s", highlight->status == STATUS_SLOW ? "▲" : "▼",
                   highlight->change);
        cell->status = highlight->is_minor ? STATUS_COUNT : highlight_look(highlight);
        cell->weight = highlight->is_minor ? WEIGHT_FAINT : WEIGHT_STRONG;
    }
}

static void kind_cell(Cell *cell) {
    const HistoryEvent *event = highlight_of(cell)->event;
    if (!event)
        return;
    buf_add(&cell->text, event_kind_name(event));
    cell->weight = event->machine ? WEIGHT_WARNING : WEIGHT_FAINT;
}

static void resolution_cell(Cell *cell) {
    Resolution resolution = highlight_of(cell)->resolution;
    buf_add(&cell->text, resolution.is_open ? "open" : resolution.accepted ? "accepted" : "");
    cell->status = highlight_look(highlight_of(cell));
}

void highlight_name(const Selection *selection, const Highlight *highlight, int room, Buf *out) {
    const char *devices = highlight->devices;
    if (highlight->region.group)
        benchmark_label(selection, highlight->region.group,
                        room - (*devices ? text_width(devices) + 3 : 0), out);
    if (*devices)
        buf_printf(out, " [%s]", devices);
}

static void benchmark_cell(Cell *cell) {
    highlight_name(cell->selection, highlight_of(cell), cell->room, &cell->text);
}

// An event's region can have rows that did not move, so it is not said to be all of them.
static void region_cell(Cell *cell) {
    const Highlight *highlight = highlight_of(cell);
    if (!highlight->event || highlight->region.restriction_count)
        buf_add(&cell->text, highlight->where);
    cell->weight = WEIGHT_STRONG;
}

static void rows_cell(Cell *cell) {
    buf_add(&cell->text, highlight_of(cell)->rows);
}

// An event has its kind instead.
static void nature_cell(Cell *cell) {
    buf_add(&cell->text, highlight_of(cell)->event ? "" : highlight_of(cell)->nature);
}

// The region matters most, so the other names are shortened before it.
TableView highlight_table_view(const Highlights *highlights, int first, int end, int width) {
    const RowsRef *rows = highlights->selection->comparison->rows;
    bool is_one_benchmark =
        rows->groups.count && rows->groups.count == rows->groups.items[0]->pair_count;
    const Column columns[] = {
        {"", COLUMN_OF_NAMES, subject_cell, .name_width = width / 5},
        {"", COLUMN_OF_WORDS, .fill = change_cell},
        {"", COLUMN_OF_WORDS, .fill = kind_cell},
        {"", COLUMN_OF_WORDS, .fill = resolution_cell},
        {"", COLUMN_OF_NAMES, benchmark_cell, .keep = is_one_benchmark ? KEEP_EXTRA : KEEP_ALWAYS,
         .name_width = width / 5},
        {"", COLUMN_OF_NAMES, region_cell, .name_width = width},
        {"", COLUMN_OF_WORDS, rows_cell, .keep = KEEP_USEFUL},
        {"", COLUMN_OF_WORDS, nature_cell, .keep = KEEP_SPARE},
    };
    Table table = {highlights->selection, highlights->list.items, sizeof(Highlight),
                   .count = highlights->list.count};
    table_add_columns(&table, columns, COUNT_OF(columns));
    TableView view = table_view(table, first, end);
    view.keeps_gaps = true;
    table_view_fit(&view, width - 2);
    return view;
}

void highlight_drill_into(Explorer *explorer, const Highlight *highlight, List *list) {
    if (!highlight->region.group) {
        explorer_message(explorer, "%s", highlight->nature);
        return;
    }
    const Row *largest = highlight->event ? highlight->event->largest : NULL;
    if (largest)
        series_prefer_run(explorer, highlight->event->run);
    drill_down(explorer, view_drill_into_finding(explorer->view, &highlight->region), list, NULL);
    if (largest)
        explorer_go_to(explorer, largest);
}
