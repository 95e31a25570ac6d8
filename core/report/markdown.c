#include "core/report/markdown.h"

#include "core/base/text.h"
#include "core/report/gfm.h"

#include <limits.h>

#define END_COLOR "\033[39m"

// A status is an emoji before the text, or a terminal's colour around it.
static void open_style(const Rendering *rendering, Status status, bool is_strong, Buf *out) {
    static const struct {
        const char *emoji, *color;
    } marks[STATUS_COUNT] = {
        [STATUS_SLOW] = {"🔴 ", "\033[31m"},       [STATUS_FAST] = {"🟢 ", "\033[32m"},
        [STATUS_SAME] = {"🔵 ", "\033[34m"},       [STATUS_AMBG] = {"🤷 ", "\033[33m"},
        [STATUS_UNKNOWN] = {"🟡 ", "\033[33m"}, [STATUS_SKIP] = {"⚪ ", "\033[39m"},
        [STATUS_ADDED] = {"➕ ", "\033[36m"},      [STATUS_REMOVED] = {"➖ ", "\033[35m"},
    };
    if (status != STATUS_COUNT)
        buf_add(out, rendering->ansi ? marks[status].color : marks[status].emoji);
    if (is_strong)
        buf_add(out, "**");
}

static void close_style(const Rendering *rendering, Status status, bool is_strong, Buf *out) {
    if (is_strong)
        buf_add(out, "**");
    if (status != STATUS_COUNT && rendering->ansi)
        buf_add(out, END_COLOR);
}

static void write_spans(const Rendering *rendering, const Block *block, Buf *out) {
    static void (*const writers[])(Buf *, const char *) = {[TEXT_OWN] = buf_add,
                                                           [TEXT_PROSE] = gfm_prose,
                                                           [TEXT_NAME] = gfm_name,
                                                           [TEXT_CODE] = gfm_code_span};
    for (const TextSpan *span = block->spans; span; span = span->next) {
        open_style(rendering, span->status, span->is_strong, out);
        if (block->kind == BLOCK_FOLD && span->kind != TEXT_OWN)
            gfm_html_name(out, span->text);
        else
            writers[span->kind](out, span->text);
        close_style(rendering, span->status, span->is_strong, out);
    }
}

// A table's cells as Markdown, until the widths of its columns are known.
typedef struct {
    const Rendering *rendering;
    size_t column_count;
    Buf cells; // each ends in a NUL
    VEC(int) widths;
} CellTexts;

static void add_name(CellTexts *texts, const char *name) {
    bool is_bare = texts->rendering->document->selection->view->compat.unescaped_cells;
    (is_bare ? gfm_bare_cell : gfm_cell)(&texts->cells, name);
}

static void end_cell(CellTexts *texts, size_t start) {
    const char *text = buf_text(&texts->cells) + start;
    int color_codes = *text == '\033' ? 2 * (int)strlen(END_COLOR) : 0;
    vec_push(&texts->widths, texts->rendering->is_tight ? 0 : text_width(text) - color_codes);
    buf_add_char(&texts->cells, '\0');
}

static void add_line(CellTexts *texts, const Table *table, size_t line, Cell *cell) {
    for (size_t column = 0; column < table->columns.count; column++) {
        const char *text = table_cell(table, line, column, INT_MAX, cell);
        bool is_strong = cell->weight == WEIGHT_STRONG && *text;
        size_t start = texts->cells.length;
        open_style(texts->rendering, cell->status, is_strong, &texts->cells);
        if (table->columns.items[column].kind == COLUMN_OF_NAMES)
            add_name(texts, text);
        else
            buf_add(&texts->cells, text);
        close_style(texts->rendering, cell->status, is_strong, &texts->cells);
        if (cell->note)
            buf_printf(&texts->cells, " %s", cell->note);
        end_cell(texts, start);
    }
}

// One long name should not pad every other row out to its length.
static int *column_widths(const CellTexts *texts) {
    enum { WIDEST_PADDING = 60 };
    int *widths = mem_zeroed(texts->column_count, sizeof *widths);
    for (size_t i = 0; i < texts->widths.count; i++) {
        int *widest = &widths[i % texts->column_count];
        *widest = clamp_int(texts->widths.items[i], max_int(*widest, 1), WIDEST_PADDING);
    }
    return widths;
}

static void write_rule(const Table *table, const int *widths, Buf *out) {
    for (size_t i = 0; i < table->columns.count; i++) {
        buf_add_char(out, '|');
        buf_add_repeated(out, '-', (size_t)widths[i] + 1);
        buf_add_char(out, table->columns.items[i].kind == COLUMN_OF_FIGURES ? ':' : '-');
    }
    buf_add(out, "|\n");
}

static void write_cells(const Table *table, const CellTexts *texts, Buf *out) {
    int *widths = column_widths(texts);
    const char *cell = buf_text(&texts->cells);
    for (size_t i = 0; i < texts->widths.count; i++, cell += strlen(cell) + 1) {
        size_t column = i % texts->column_count;
        size_t padding = texts->rendering->is_tight
                             ? 0
                             : (size_t)max_int(0, widths[column] - texts->widths.items[i]);
        bool is_right = table->columns.items[column].kind == COLUMN_OF_FIGURES;
        buf_add(out, "| ");
        buf_add_repeated(out, ' ', is_right ? padding : 0);
        buf_add(out, cell);
        buf_add_repeated(out, ' ', is_right ? 1 : padding + 1);
        if (column + 1 == texts->column_count)
            buf_add(out, "|\n");
        if (i + 1 == texts->column_count)
            write_rule(table, widths, out);
    }
    free(widths);
}

static void write_table(const Rendering *rendering, const Block *block, Buf *out) {
    const Table *table = &block->table;
    CellTexts texts = {rendering, .column_count = table->columns.count};
    for (size_t i = 0; i < table->columns.count; i++) {
        size_t start = texts.cells.length;
        add_name(&texts, table->columns.items[i].header);
        end_cell(&texts, start);
    }
    Cell cell = {0};
    for (size_t line = 0; line < table->count && texts.cells.length <= rendering->most_bytes;
         line++)
        if (line_is_shown(rendering, block, line))
            add_line(&texts, table, line, &cell);
    write_cells(table, &texts, out);
    Label rest = list_describe_rest(rendering, block);
    buf_printf(out, *rest.text ? "\n%s\n\n" : "\n%s", rest.text);
    buf_release(&cell.text);
    buf_release(&texts.cells);
    vec_release(&texts.widths);
}

static bool is_followed_by_list(const Rendering *rendering, const Block *block) {
    const Block *next = block->next;
    while (next && !block_is_shown(rendering, next))
        next = next->next;
    return next && next->kind == BLOCK_LIST;
}

// In the short form, a list with a label counts the rest on its last line.
static void write_list(const Rendering *rendering, const Block *list, Buf *out) {
    size_t start = out->length;
    for (const Block *item = list->children; item; item = item->next) {
        if (!block_is_shown(rendering, item))
            continue;
        buf_add(out, "- ");
        write_spans(rendering, list, out);
        write_spans(rendering, item, out);
        buf_add(out, "\n");
    }
    Label rest = list_describe_rest(rendering, list);
    if (*rest.text && rendering->is_brief && list->spans && out->length > start) {
        buf_truncate(out, out->length - 1);
        buf_printf(out, " (%s)\n", rest.text);
    } else if (*rest.text) {
        buf_add(out, "- ");
        write_spans(rendering, list, out);
        buf_printf(out, "%s\n", rest.text);
    }
    if (!is_followed_by_list(rendering, list))
        buf_add(out, "\n");
}

static void write_line(const Rendering *rendering, const char *before, const Block *block,
                       const char *after, Buf *out) {
    buf_add(out, before);
    write_spans(rendering, block, out);
    buf_add(out, after);
}

static void write_block(const Rendering *rendering, const Block *block, Buf *out);

static void write_children(const Rendering *rendering, const Block *block, Buf *out) {
    for (const Block *child = block->children; child && out->length <= rendering->most_bytes;
         child = child->next)
        if (block_is_shown(rendering, child))
            write_block(rendering, child, out);
}

static void write_block(const Rendering *rendering, const Block *block, Buf *out) {
    bool is_brief = rendering->is_brief;
    switch (block->kind) {
    case BLOCK_TITLE:
        write_line(rendering, "# ", block, "\n\n", out);
        break;
    case BLOCK_PARAGRAPH:
        write_line(rendering, "", block,
                   is_brief && is_followed_by_list(rendering, block) ? "\n" : "\n\n", out);
        break;
    case BLOCK_COMMANDS:
        gfm_code_block(out, block->spans->text);
        buf_add(out, "\n");
        break;
    case BLOCK_SECTION:
        write_line(rendering, is_brief ? "### " : "## ", block, is_brief ? "\n" : "\n\n", out);
        write_children(rendering, block, out);
        break;
    case BLOCK_FOLD:
        write_line(rendering, block->is_open ? "<details open>\n<summary>" : "<details>\n<summary>",
                   block, "</summary>\n\n", out);
        write_children(rendering, block, out);
        buf_add(out, "</details>\n\n");
        break;
    case BLOCK_LIST:
        write_list(rendering, block, out);
        break;
    case BLOCK_TABLE:
        write_table(rendering, block, out);
        break;
    case BLOCK_ITEM:
    case BLOCK_PICTURE:
        break;
    }
}

void markdown_render_blocks(const Rendering *rendering, Buf *out) {
    write_children(rendering, &rendering->document->root, out);
}

void markdown_render(const Rendering *rendering, Buf *out) {
    markdown_render_blocks(rendering, out);
    if (out->length <= rendering->most_bytes)
        buf_truncate(out, out->length - 1);
}
