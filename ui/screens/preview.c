// Under the table: the current row's two distributions, and its verdict in words.
#include "core/base/text.h"
#include "ui/cell_canvas.h"
#include "ui/screens/parts.h"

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

void preview_draw(Explorer *explorer, Area area) {
    const Inspection *inspection = explorer_inspect(explorer);
    Buf title = {0};
    row_title(explorer, &inspection->row, area.width - 4, &title);
    put_heading(&area, buf_text(&title));
    buf_release(&title);
    area = area_inset(area);
    if (area.width >= CHART_FROM_WIDTH &&
        (inspection->row.metrics[REF] || inspection->row.metrics[CMP])) {
        Area chart = area_cut_left(&area, area.width - min_int(area.width / 2, WIDEST_TEXT));
        area_cut_right(&chart, 2);
        CellCanvas cells = cell_canvas(chart);
        Histogram histogram = inspection_histogram(inspection, (HistogramStyle){0});
        histogram_draw_compact(&histogram, &cells.canvas);
    }
    put_verdict(&area, inspection, WORDS_PREVIEW, area.height);
    Area last_line = area_cut_bottom(&area, 1);
    put_rules(&last_line, inspection);
}
