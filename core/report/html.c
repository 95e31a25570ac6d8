#include "core/report/html.h"

static void render(const Rendering *rendering, Buf *out) {
    (void)rendering;
    buf_add(out, "<!doctype html>\n");
}

void html_write(Rendering rendering, Buf *out) {
    document_render(rendering, render, out);
}
