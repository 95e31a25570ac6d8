// Text that the charts share.
#pragma once

#include "core/chart/canvas.h"
#include "core/view/selection.h"

// Left-aligned, with its middle cut out if it is wider than `room`.
void caption_draw(Canvas *canvas, double x, double line, int room, Ink ink, const char *text);
// Two lines at the top: the title, and under it "REF a → CMP b", or the variants.
void caption_draw_title(Canvas *canvas, const Selection *selection, const char *title);
// "sort/keys.json: radix, [0] H100".
void caption_for_group(const Selection *selection, const Group *group, Buf *out);
