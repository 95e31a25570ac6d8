// Under the table: the current row's two distributions, and its verdict in words.
#include "core/base/text.h"
#include "core/view/remarks.h"
#include "ui/cell_canvas.h"
#include "ui/screens/screens.h"

enum { LEAST_NAME_ROOM = 18, WIDEST_TEXT = 56, CHART_FROM_WIDTH = 50 };

void row_title(const Explorer *explorer, const Row *row, int room, Buf *out) {
    Buf values = {0}, devices = {0};
    buf_add(&values, row->group->axis_count || row->occurrence ? " · " : "");
    row_describe_within(row, room - LEAST_NAME_ROOM, &values);
    buf_add(&devices, " · ");
    group_describe_devices(row->group, &devices);
    room -= text_width(buf_text(&values));
    benchmark_label(&explorer->selection, row->group, room, out);
    room -= text_width(buf_text(out));
    buf_add(out, buf_text(&values));
    if (text_width(buf_text(&devices)) <= room)
        buf_add(out, buf_text(&devices));
    else if (group_device_id(row->group, CMP) != NO_DEVICE)
        buf_printf(out, " · [%d]", group_device_id(row->group, CMP));
    buf_release(&values);
    buf_release(&devices);
}

// The sentence, then the notes.
static Strings verdict_paragraphs(const Inspection *inspection) {
    Strings paragraphs = {0};
    Buf sentence = {0};
    remark_verdict(&inspection->row, &inspection->checks, &sentence);
    vec_push(&paragraphs, buf_take(&sentence));
    if (inspection->is_at_odds)
        vec_push(&paragraphs,
                 mem_string("the sidecars have changed since the table was made; r reloads"));
    remark_notes(&inspection->row, &paragraphs);
    for (size_t i = 1; i < paragraphs.count; i++) {
        char *note = paragraphs.items[i];
        paragraphs.items[i] = string_printf("! %s", note);
        free(note);
    }
    return paragraphs;
}

int verdict_height(const Inspection *inspection, int width) {
    Strings paragraphs = verdict_paragraphs(inspection);
    int height = 0;
    for (size_t i = 0; i < paragraphs.count; i++)
        height += paragraph_height(paragraphs.items[i], width);
    strings_release(&paragraphs);
    return height;
}

void put_verdict(Area *area, const Inspection *inspection) {
    Strings paragraphs = verdict_paragraphs(inspection);
    Status status = inspection->row.verdict.status;
    Area first_line = area_line(*area, 0);
    for (size_t i = 0; i < paragraphs.count; i++)
        put_paragraph(area, i ? INK_WARN : INK_PLAIN, paragraphs.items[i]);
    put_text(&first_line, status_ink(status) | BOLD, status_word(status));
    strings_release(&paragraphs);
}

void preview_draw(Explorer *explorer, Area area) {
    const Inspection *inspection = explorer_inspect(explorer, GATHER_NEEDED);
    Buf title = {0};
    row_title(explorer, &inspection->row, area.width - 4, &title);
    put_heading(&area, buf_text(&title));
    buf_release(&title);
    area = area_part(area, 1, 0, area.width - 2, area.height);
    if (area.width >= CHART_FROM_WIDTH &&
        (inspection->row.metrics[REF] || inspection->row.metrics[CMP])) {
        Area chart = area_cut_left(&area, area.width - min_int(area.width / 2, WIDEST_TEXT));
        area_cut_right(&chart, 2);
        CellCanvas cells = cell_canvas(chart);
        Histogram histogram = inspection_histogram(inspection, (HistogramStyle){0});
        histogram_draw_compact(&histogram, &cells.canvas);
    }
    put_verdict(&area, inspection);
}
