#include "core/chart/caption.h"

#include "core/base/text.h"
#include "core/words/variant_text.h"

void caption_draw(Canvas *canvas, double x, double line, int room, Ink ink, const char *text) {
    Buf shown = {0};
    text_shorten(&shown, text, room);
    canvas->text(canvas, x, line, ALIGN_LEFT, ink, buf_text(&shown));
    buf_release(&shown);
}

void caption_draw_title(Canvas *canvas, const Selection *selection, const char *title) {
    Buf sides = {0};
    bool is_alone = selection->is_browsing;
    if (selection->has_variants)
        variants_describe(selection, &sides);
    for (Side side = is_alone ? CMP : REF; side < SIDE_COUNT && !selection->has_variants; side++) {
        Buf root = {0};
        comparison_name_side(selection->comparison, side, &root);
        buf_add(&sides, is_alone ? "" : side == REF ? "REF " : " → CMP ");
        text_shorten(&sides, buf_text(&root), is_alone ? canvas->width : canvas->width / 2 - 6);
        buf_release(&root);
    }
    caption_draw(canvas, 0, 0, canvas->width, INK_PLAIN, title);
    caption_draw(canvas, 0, 1, canvas->width, INK_DIM, buf_text(&sides));
    buf_release(&sides);
}

void caption_for_group(const Selection *selection, const Group *group, Buf *out) {
    selection_name_benchmark(selection, group, out);
    group_append_devices(group, ", ", out);
}
