#include "core/report/html_svg.h"

#include "core/base/text.h"
#include "core/view/selection.h"

// No chart on a page has more series than there can be variants shown.
enum { INK_COUNT = INK_SERIES + MOST_SHOWN };

void html_escape(Buf *out, const char *text) {
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (;;) {
        size_t length = strcspn(text, special);
        buf_add_bytes(out, text, length);
        if (!text[length])
            return;
        buf_add(out, entities[strchr(special, text[length]) - special]);
        text += length + 1;
    }
}

// A picture's tiles are pale on either background. On a dark page they would glare, so there the
// least change is the darkest.
void html_svg_declare_inks(bool dark, Buf *out) {
    static const int dark_tiles[] = {0x0f7a5c, 0x175745, 0x1b382f, 0x26282b,
                                     0x45301f, 0x733d14, 0xa84c08};
    for (Ink ink = 0; ink < (Ink)INK_COUNT; ink++) {
        Color color = picture_color(ink, dark);
        long code = lround(color.red * 255) << 16 | lround(color.green * 255) << 8 |
                    lround(color.blue * 255);
        buf_printf(out, "--i%u:#%06lx;", ink,
                   dark && ink_is_heat(ink) ? dark_tiles[ink - INK_HEAT] : code);
    }
}

// The length holds the text to its cells, whichever monospace font the reader has.
static void add_text(Buf *out, Point at, Ink ink, const char *text) {
    if (!*text)
        return;
    buf_printf(out, "<text x=\"%.0f\" y=\"%.0f\" textLength=\"%d\"", at.x, at.y,
               text_width(text) * CELL_WIDTH);
    if (ink != INK_PLAIN && !ink_is_heat(ink))
        buf_printf(out, " style=--c:var(--i%u)", ink);
    buf_add_char(out, '>');
    html_escape(out, text);
    buf_add(out, "</text>");
}

// The length of what cairo spells out here although it is SVG's default, or makes no difference to
// a single segment; or 0. Up to version 1.16 it writes styles, and later attributes.
static size_t needless_length(const char *at) {
    static const char *const needless[] = {
        "stroke-linecap:butt;",       "stroke-linejoin:miter;",    "stroke-miterlimit:10;",
        "stroke-opacity:1;",          "stroke-width:1;",           " stroke:none;",
        "fill-rule:nonzero;",         "fill-opacity:1;",           " stroke-linecap=\"butt\"",
        " stroke-linejoin=\"miter\"", " stroke-miterlimit=\"10\"", " stroke-opacity=\"1\"",
        " fill-rule=\"nonzero\"",     " fill-opacity=\"1\"",
    };
    for (size_t i = 0; i < COUNT_OF(needless); i++)
        if (*at == *needless[i] && text_starts_with(at, needless[i]))
            return strlen(needless[i]);
    return 0;
}

// Copies cairo's markup, with variables for its colours and fewer decimals in its numbers.
static void add_compactly(Buf *out, const char *at, const char *end, size_t decimals) {
    while (at < end) {
        size_t needless = needless_length(at);
        if (needless) {
            at += needless;
        } else if (*at == 'r' && text_starts_with(at, "rgb(")) {
            buf_printf(out, "var(--i%ld", lround(strtod(at + strlen("rgb("), NULL) * 255 / 100));
            at += strcspn(at, ")");
        } else if (*at == '.') {
            size_t length = 1 + strspn(at + 1, DIGITS);
            buf_add_bytes(out, at, length <= decimals ? length : decimals + 1);
            at += length;
        } else {
            buf_add_char(out, *at++);
        }
    }
}

// Paths that follow each other in one style become one, since the style is most of their bytes.
// Nothing after a path's outline matters: the drawing is neither scaled nor moved.
static void add_paths(Buf *out, const char *svg) {
    const char *style = "";
    for (const char *path = svg, *outline;
         (path = strstr(path, "<path ")) && (outline = strstr(path, " d=\"")); path = outline) {
        outline += strlen(" d=\"");
        if (strncmp(path, style, (size_t)(outline - path)) != 0) {
            buf_add(out, *style ? "\"/>" : "");
            add_compactly(out, path, outline, 2);
            style = path;
        }
        add_compactly(out, outline, outline + strcspn(outline, "\"Z"), 1); // a fill closes itself
    }
    buf_add(out, *style ? "\"/>" : "");
}

// A picture shrinks with the page only as far as it stays legible, and then it scrolls.
bool html_svg(const Figure *figure, const char *name, Buf *out, Error *error) {
    enum { LEAST_PERCENT = 58 };
    Buf shapes = {0}, texts = {0};
    bool is_drawn = picture_trace(figure, &(Tracing){add_text, &texts}, &shapes, error);
    if (is_drawn) {
        int width = figure->width * CELL_WIDTH + 2 * MARGIN_X;
        buf_printf(
            out, "<svg viewBox=\"0 0 %d %d\" width=%d style=min-width:%dpx role=img aria-label=\"",
            width, figure->height * CELL_HEIGHT + 2 * MARGIN_Y, width, width * LEAST_PERCENT / 100);
        html_escape(out, name);
        buf_add(out, "\">");
        add_paths(out, buf_text(&shapes));
        buf_printf(out, "%s</svg>", buf_text(&texts));
    }
    buf_release(&shapes);
    buf_release(&texts);
    return is_drawn;
}
