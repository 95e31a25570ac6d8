#include "core/chart/caption.h"

#include "core/base/text.h"
#include "core/words/variant_text.h"

void caption_draw(Canvas *canvas, double x, double line, int room, Ink ink, const char *text) {
    Buf shown = {0};
    text_shorten(&shown, text, room);
    canvas->text(canvas, x, line, ALIGN_LEFT, ink, buf_text(&shown));
    buf_release(&shown);
}

void caption_draw_line(Canvas *canvas, int line, Ink ink, Buf *text) {
    caption_draw(canvas, 0, line, canvas->width, ink, buf_text(text));
    buf_release(text);
}

static void add_side(const Selection *selection, Side side, const char *lead, int room, Buf *out) {
    buf_add(out, lead);
    text_shorten(out, comparison_side(selection->comparison, side)->name, room);
}

void caption_draw_title(Canvas *canvas, const Selection *selection, Buf *title) {
    Buf sides = {0};
    if (selection->has_variants) {
        variants_describe(selection, &sides);
    } else if (selection->is_browsing) {
        add_side(selection, CMP, "", canvas->width, &sides);
    } else {
        add_side(selection, REF, "REF ", canvas->width / 2 - 6, &sides);
        add_side(selection, CMP, " → CMP ", canvas->width / 2 - 6, &sides);
    }
    caption_draw_line(canvas, 0, INK_PLAIN, title);
    caption_draw_line(canvas, 1, INK_DIM, &sides);
}

void caption_for_group(const Selection *selection, const Group *group, Buf *out) {
    selection_name_benchmark(selection, group, out);
    group_append_devices(group, ", ", out);
}

void caption_for_row(const Selection *selection, const Row *row, Buf *out) {
    caption_for_group(selection, row->group, out);
    buf_add(out, row->group->axis_count ? ", " : "");
    row_describe(row, out);
}
