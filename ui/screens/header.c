// The top two lines: what is compared, how far loading has got, and the totals.
#include "core/base/text.h"
#include "ui/cell_canvas.h"
#include "ui/screens/parts.h"

enum { GAUGE_WIDTH = 12 };

static void put_progress(Area *line, const Explorer *explorer) {
    const Comparison *comparison = explorer->reloading ? explorer->reloading : explorer->comparison;
    bool is_reading = comparison->unread_count;
    size_t all = is_reading ? comparison->file_count : comparison->files.count;
    size_t done = all - (is_reading ? comparison->unread_count : comparison->building_count);
    put_right(line, INK_PLAIN, label_printf(" %zu/%zu", done, all).text);
    Area gauge = area_cut_right(line, GAUGE_WIDTH);
    area_fill(gauge, U'─', INK_DIM);
    put_gauge(gauge, (double)done / (double)all, INK_ACCENT | BOLD);
    put_right(line, INK_ACCENT,
              explorer->reloading ? "  reloading "
              : is_reading        ? "  loading "
                                  : "  judging ");
}

static void put_warning_count(Area *line, const Warnings *warnings) {
    size_t count = warnings->messages.count;
    if (warnings->unreadable)
        put_right(line, INK_SLOW | BOLD,
                  label_printf("  ! %zu unreadable (w)", warnings->unreadable).text);
    else if (count)
        put_right(line, INK_WARN, label_printf("  ! %zu warning%s (w)", count, plural(count)).text);
}

// The end of a path says more than its start; a title starts with the commit.
static void put_side(Area *line, const Buf *name, bool is_path, int room, Style style) {
    const char *shown = buf_text(name);
    int width = text_width(shown);
    Area cells = area_cut_left(line, min_int(width, room));
    if (is_path && width > room)
        put_text(&cells, style, "…");
    while (is_path && *shown && width > cells.width)
        width -= char_width(utf8_next(&shown));
    put_text(&cells, style, shown);
}

static void put_sides(Area line, const Comparison *comparison) {
    Buf names[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        comparison_name_side(comparison, side, &names[side]);
    int room = line.width - 3;
    if (!comparison_is_browsing(comparison)) {
        put_side(&line, &names[REF], !comparison->titles[REF],
                 max_int(room / 2, room - text_width(buf_text(&names[CMP]))), INK_REF | BOLD);
        put_text(&line, INK_DIM, " → ");
    }
    put_side(&line, &names[CMP], !comparison->titles[CMP], line.width, INK_CMP | BOLD);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&names[side]);
}

void title_draw(const Explorer *explorer, Area line) {
    area_cut_right(&line, 1);
    if (explorer_is_busy(explorer))
        put_progress(&line, explorer);
    else if (explorer->inspector.is_busy)
        put_right(&line, INK_ACCENT, "  reading samples…");
    put_right(&line, INK_SLOW | BOLD, explorer->is_outdated ? "  ! not reloaded" : "");
    put_warning_count(&line, &explorer->warnings);
    put_text(&line, REVERSE | BOLD, " nvtui ");
    put_text(&line, INK_PLAIN, " ");
    put_sides(line, explorer->comparison);
}

static Label count_label(const Totals *totals, Status status, const char *gap) {
    size_t count = totals->counts[status];
    if (!count && status > STATUS_AMBG)
        return (Label){""};
    const char *arrow = status == STATUS_SLOW ? "▲ " : status == STATUS_FAST ? "▼ " : "";
    return label_printf("%s%s%zu %s", gap, arrow, count, status_key(status));
}

static int counts_width(const Totals *totals, const char *gap) {
    int width = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        width += text_width(count_label(totals, status, gap).text);
    return width;
}

void totals_draw(const Explorer *explorer, Area line) {
    const Totals *totals = &explorer->selection.totals;
    size_t rows = totals_rows(totals);
    Label change = selection_change(&explorer->selection, totals_geomean(totals) - 1);
    area_cut_right(&line, 1);
    put_format(&line, BOLD, " %zu row%s", rows, plural(rows));
    if (comparison_is_busy(explorer->comparison))
        put_text(&line, INK_ACCENT, " (partial)");
    if (comparison_is_browsing(explorer->comparison)) {
        for (Status status = STATUS_UNKNOWN; status < STATUS_COUNT; status++)
            put_text(&line, status_ink(status), count_label(totals, status, "  ").text);
        return;
    }
    Label geomean = label_printf("  geomean %s", change.text);
    bool is_roomy = counts_width(totals, "  ") + text_width(geomean.text) <= line.width;
    const char *gap = is_roomy ? "  " : " ";
    // On a narrow screen the geometric mean stays, and the rarest counts give way.
    Area counts = area_cut_left(
        &line, min_int(counts_width(totals, gap),
                       max_int(line.width / 2, line.width - text_width(geomean.text) + 1)));
    for (Status status = 0; status < STATUS_COUNT; status++) {
        Style style = totals->counts[status] ? status_ink(status) : INK_DIM;
        put_text(&counts, status_is_change(status) && totals->counts[status] ? style | BOLD : style,
                 count_label(totals, status, gap).text);
    }
    put_format(&line, INK_PLAIN, "%sgeomean ", gap);
    put_text(&line, BOLD, change.text);
}
