#include "core/report/html.h"

#include "core/base/text.h"
#include "core/report/html_picture.h"
#include "core/report/html_svg.h"

#include <limits.h>

#define DOCTYPE "<!doctype html>\n"

enum { DEFAULT_BYTES = 2000000 - 1 };
// No one picture may take more of the budget than its share, or it would crowd out the rows.
enum { PICTURE_SHARE = 4 };
// The head and the end of a page.
enum { MARKUP_LINES = 14 };

// SLOW and FAST have a sign as well as a colour. The pictures' text is mixed with the page's, since
// an ink that suits a bar can be too faint to read.
static const char style[] =
    "body{max-width:64rem;margin:0 auto;padding:1rem 1rem 3rem;background:var(--page);"
    "color:var(--i0);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}"
    "h1{font-size:1.5rem;line-height:1.25}"
    "h2{font-size:1.2rem;margin-top:2rem;padding-bottom:.2rem;border-bottom:1px solid var(--rule)}"
    "code,pre{font:.87em/1.5 ui-monospace,monospace;background:var(--tint);border-radius:4px}"
    "code{display:inline-block;padding:0 .3em}"
    "pre{padding:.7em 1em;white-space:pre-wrap}"
    "ul{padding-left:1.3rem}li{margin:.25rem 0}"
    "details{margin:.5rem 0;padding:0 .8rem;border:1px solid var(--rule);border-radius:6px}"
    "summary{padding:.45rem 0;cursor:pointer}"
    "figure,.wide{margin:.7rem 0;overflow-x:auto}"
    "figure{width:fit-content;max-width:100%;margin-bottom:1.4rem;"
    "border:1px solid var(--rule);border-radius:6px}"
    "figcaption{contain:inline-size;padding:0 1rem .7rem;font-size:.87em}"
    "svg{display:block;max-width:100%;--c:var(--i0);fill:var(--c);font:13.3px monospace}"
    "text{white-space:pre;fill:color-mix(in srgb,var(--c) 72%,var(--i0))}"
    "table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums}"
    "th,td{padding:.2em .7em;text-align:right;white-space:nowrap}"
    "th{border-bottom:1px solid var(--i1)}tbody tr:nth-child(even){background:var(--tint)}"
    ".w,.long{text-align:left}.long{min-width:22em;white-space:normal}"
    "figcaption,.rest,.AMBG,.SKIP{color:var(--i1)}"
    ".SLOW{color:var(--slow)}.FAST{color:var(--fast)}.UNKNOWN{color:var(--warn)}"
    ".SAME,.ADDED,.REMOVED{color:var(--i2)}"
    ".SLOW:before{content:'▲\\a0'}.FAST:before{content:'▼\\a0'}";

// Text needs more contrast than the pictures' lines and bars have.
static const char light_colors[] = "--page:#fff;--tint:#f4f5f7;--rule:#d8dbe0;"
                                   "--slow:#b84400;--fast:#007554;--warn:#9c4178";
static const char dark_colors[] = "--page:#141517;--tint:#202226;--rule:#383b41;"
                                  "--slow:#ff9152;--fast:#3cc79f;--warn:#e39cc4";

// A picture's markup. Two blocks share one if they come to the same, as two findings in one
// benchmark often do, and the page shows it once.
typedef struct {
    const char *markup;
    size_t shown_in; // the last attempt that showed it
} Drawn;

// What lasts from one attempt to the next.
typedef struct {
    Map by_block, by_markup; // of Drawn
    size_t attempt;
} Gallery;

static void write_text(const char *text, Status status, bool is_strong, Buf *out) {
    static const char *const opening[STATUS_COUNT + 1] = {
        [STATUS_SLOW] = "<span class=SLOW>",       [STATUS_FAST] = "<span class=FAST>",
        [STATUS_SAME] = "<span class=SAME>",       [STATUS_AMBG] = "<span class=AMBG>",
        [STATUS_UNKNOWN] = "<span class=UNKNOWN>", [STATUS_SKIP] = "<span class=SKIP>",
        [STATUS_ADDED] = "<span class=ADDED>",     [STATUS_REMOVED] = "<span class=REMOVED>",
    };
    if (opening[status])
        buf_add(out, opening[status]);
    if (is_strong)
        buf_add(out, "<b>");
    html_escape(out, text);
    if (is_strong)
        buf_add(out, "</b>");
    if (opening[status])
        buf_add(out, "</span>");
}

static void write_spans(const Block *block, Buf *out) {
    for (const TextSpan *span = block->spans; span; span = span->next) {
        buf_add(out, span->kind == TEXT_CODE ? "<code>" : "");
        write_text(span->text, span->status, span->is_strong, out);
        buf_add(out, span->kind == TEXT_CODE ? "</code>" : "");
    }
}

static void write_element(const char *tag, const Block *block, Buf *out) {
    buf_printf(out, "<%s>", tag);
    write_spans(block, out);
    buf_printf(out, "</%s>\n", tag);
}

// Cells have no end tags, which HTML does not need and which would be a third of a table.
static void open_cell(const char *tag, const Column *column, const char *text, Buf *out) {
    enum { LONGEST_ON_ONE_LINE = 48 };
    buf_add(out, tag);
    if (strlen(text) > LONGEST_ON_ONE_LINE)
        buf_add(out, " class=long");
    else if (column->kind != COLUMN_OF_FIGURES)
        buf_add(out, " class=w");
    buf_add_char(out, '>');
}

static void write_line(const Table *table, size_t line, Cell *cell, Buf *out) {
    buf_add(out, "<tr>");
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *text = table_cell(table, line, i, INT_MAX, cell);
        open_cell("<td", &table->columns.items[i], text, out);
        if (*text)
            write_text(text, cell->status, cell->weight == WEIGHT_STRONG, out);
        if (cell->note) {
            buf_add_char(out, ' ');
            html_escape(out, cell->note);
        }
    }
    buf_add_char(out, '\n');
}

static void write_table(const Rendering *rendering, const Block *block, Buf *out) {
    const Table *table = &block->table;
    buf_add(out, "<div class=wide><table>\n<thead><tr>");
    for (const Column *column = table->columns.items; column < vec_end(&table->columns); column++) {
        open_cell("<th", column, column->header, out);
        html_escape(out, column->header);
    }
    buf_add(out, "\n<tbody>");
    Cell cell = {0};
    for (size_t line = 0; line < table->count && out->length <= rendering->most_bytes; line++)
        if (line_is_shown(rendering, block, line))
            write_line(table, line, &cell, out);
    buf_release(&cell.text);
    buf_add(out, "</table></div>\n");
    const char *rest = list_describe_rest(rendering, block);
    if (*rest) {
        buf_add(out, "<p class=rest>");
        html_escape(out, rest);
        buf_add(out, "</p>\n");
    }
}

// Where cairo is missing, every block comes to the same note, which is therefore shown once.
static Drawn *draw(const Rendering *rendering, const Block *block) {
    Gallery *gallery = rendering->state;
    Buf markup = {0};
    Error error;
    if (!html_picture(rendering->document->selection, block, &markup, &error)) {
        buf_add(&markup, "<p class=rest>This page has no pictures: ");
        html_escape(&markup, error.text);
        buf_add(&markup, ".</p>\n");
    } else if (markup.length > rendering->most_bytes / PICTURE_SHARE) {
        buf_truncate(&markup, 0);
        buf_add(&markup,
                "<p class=rest>Pictures that are too large for this page are left out.</p>\n");
    }
    Drawn *drawn = map_object(&gallery->by_markup, buf_text(&markup), sizeof *drawn);
    drawn->markup = map_intern(&gallery->by_markup, buf_text(&markup));
    buf_release(&markup);
    return drawn;
}

static void write_picture(const Rendering *rendering, const Block *block, Buf *out) {
    Gallery *gallery = rendering->state;
    void **slot = map_slot(&gallery->by_block, label_printf("%p", (const void *)block).text);
    if (!*slot)
        *slot = draw(rendering, block);
    Drawn *drawn = *slot;
    if (drawn->shown_in != gallery->attempt)
        buf_add(out, drawn->markup);
    drawn->shown_in = gallery->attempt;
}

static void write_block(const Rendering *rendering, const Block *block, Buf *out);

static void write_list(const Rendering *rendering, const Block *list, Buf *out) {
    buf_add(out, "<ul>\n");
    write_children(rendering, list, write_block, out);
    const char *rest = list_describe_rest(rendering, list);
    if (*rest) {
        buf_add(out, "<li class=rest>");
        write_spans(list, out);
        html_escape(out, rest);
        buf_add(out, "</li>\n");
    }
    buf_add(out, "</ul>\n");
}

// A section of nothing but pictures may turn out to have none.
static void write_section(const Rendering *rendering, const Block *section, Buf *out) {
    size_t start = out->length;
    write_element("h2", section, out);
    size_t end_of_heading = out->length;
    write_children(rendering, section, write_block, out);
    if (out->length == end_of_heading && out->length <= rendering->most_bytes)
        buf_truncate(out, start);
}

static void write_block(const Rendering *rendering, const Block *block, Buf *out) {
    switch (block->kind) {
    case BLOCK_TITLE:
        write_element("h1", block, out);
        break;
    case BLOCK_PARAGRAPH:
        write_element("p", block, out);
        break;
    case BLOCK_COMMANDS: {
        char *text = commands_text(rendering, block);
        buf_add(out, "<pre>");
        html_escape(out, text);
        buf_add(out, "</pre>\n");
        free(text);
        break;
    }
    case BLOCK_CODE:
        buf_add(out, "<pre>");
        html_escape(out, block->spans->text);
        buf_add(out, "</pre>\n");
        break;
    case BLOCK_SECTION:
        write_section(rendering, block, out);
        break;
    case BLOCK_FOLD:
        buf_add(out, block->is_open ? "<details open>" : "<details>");
        write_element("summary", block, out);
        write_children(rendering, block, write_block, out);
        buf_add(out, "</details>\n");
        break;
    case BLOCK_LIST:
        write_list(rendering, block, out);
        break;
    case BLOCK_ITEM:
        buf_add(out, "<li>");
        write_spans(block->parent, out);
        write_spans(block, out);
        write_children(rendering, block, write_block, out);
        buf_add(out, "</li>\n");
        break;
    case BLOCK_TABLE:
        write_table(rendering, block, out);
        break;
    case BLOCK_PICTURE:
        write_picture(rendering, block, out);
        break;
    }
}

static void write_title(const Document *document, Buf *out) {
    const Block *title = document->root.children;
    while (title && title->kind != BLOCK_TITLE)
        title = title->next;
    buf_add(out, title ? "<title>" : "<title>nvtui");
    for (const TextSpan *span = title ? title->spans : NULL; span; span = span->next)
        html_escape(out, span->text);
    buf_add(out, "</title>\n");
}

// The policy has the browser refuse to load or run anything, whatever the page came to hold.
static void render(const Rendering *rendering, Buf *out) {
    ((Gallery *)rendering->state)->attempt++;
    buf_add(out, DOCTYPE "<html lang=en>\n<meta charset=utf-8>\n"
                         "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                         "<meta http-equiv=Content-Security-Policy "
                         "content=\"default-src 'none';style-src 'unsafe-inline'\">\n");
    write_title(rendering->document, out);
    buf_add(out, "<style>\n:root{color-scheme:light dark;");
    html_svg_declare_inks(false, out);
    buf_printf(out, "%s}\n@media screen and (prefers-color-scheme:dark){:root{", light_colors);
    html_svg_declare_inks(true, out);
    buf_printf(out, "%s}}\n%s\n</style>\n<body>\n", dark_colors, style);
    write_children(rendering, &rendering->document->root, write_block, out);
    buf_add(out, "</body>\n</html>\n");
}

void html_write(Rendering rendering, Buf *out) {
    Gallery gallery = {0};
    rendering.state = &gallery;
    rendering.markup_lines = MARKUP_LINES;
    if (!rendering.most_bytes)
        rendering.most_bytes = DEFAULT_BYTES;
    Document *document = rendering.document;
    char *bare = string_printf(DOCTYPE "%s", document->fallback);
    if (strlen(bare) <= rendering.most_bytes)
        document->fallback = arena_string(&document->arena, bare);
    free(bare);
    document_render(rendering, render, out);
    map_release(&gallery.by_block);
    map_release(&gallery.by_markup);
}
