// Text that the charts share.
#pragma once

#include "core/chart/canvas.h"
#include "core/view/selection.h"

// Left-aligned, with its middle cut out if it is wider than `room`.
void caption_draw(Canvas *canvas, double x, double line, int room, Ink ink, const char *text);
// The same across the whole canvas. It releases the text.
void caption_draw_line(Canvas *canvas, int line, Ink ink, Buf *text);
// Two lines at the top: the title, which it releases, and "REF a → CMP b", or the variants.
void caption_draw_title(Canvas *canvas, const Selection *selection, Buf *title);
// "sort/keys.json: radix, [0] H100".
void caption_for_group(const Selection *selection, const Group *group, Buf *out);
// The same, and then the row's axis values.
void caption_for_row(const Selection *selection, const Row *row, Buf *out);
