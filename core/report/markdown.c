#include "core/report/markdown.h"

#include "core/base/text.h"
#include "core/report/html_svg.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

#define END_COLOR "\033[39m"

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

// GitHub makes a link of "GH-12", and of a commit hash of 7 to 40 digits. A word with no letter is
// taken for a number unless it is too long for one.
static bool is_reference(const char *word, size_t length) {
    enum { SHORTEST_HASH = 7, LONGEST_HASH = 40, LONGEST_NUMBER = 20 };
    if (length > 3 && strncasecmp(word, "GH-", 3) == 0 && isdigit((unsigned char)word[3]))
        return true;
    size_t digits = 0;
    bool has_letter = false;
    for (; digits < length && isxdigit((unsigned char)word[digits]); digits++)
        has_letter |= !isdigit((unsigned char)word[digits]);
    return digits >= SHORTEST_HASH && digits <= LONGEST_HASH &&
           (has_letter || digits > LONGEST_NUMBER) &&
           (digits == length || !isalnum((unsigned char)word[digits]));
}

static bool is_markup_at(const char *text, size_t at, size_t length) {
    char c = text[at], before = *(at ? text + at - 1 : " "),
         after = *(at + 1 < length ? text + at + 1 : " ");
    if (c == '_') // inside a word it makes no emphasis
        return !is_word_byte(before) || !is_word_byte(after);
    if (c == ':') // an emoji code or a link
        return after != ' ';
    if (c == ']')
        return strchr("([:", after) != NULL;
    if (c == '[')
        return !isdigit((unsigned char)after);
    if (c == ' ')
        return !at || at + 1 == length || before == ' ';
    if (!isalnum((unsigned char)before) && is_reference(text + at, length - at))
        return true;
    return strchr("\\`*<>&~#@$|", c) != NULL || text_starts_with(text + at, "www.");
}

static bool has_markup(const char *text, size_t length) {
    for (size_t at = 0; at < length; at++)
        if (is_markup_at(text, at, length))
            return true;
    return false;
}

static size_t longest_backtick_run(const char *text, size_t length) {
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < length; at++) {
        run = text[at] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_raw(Buf *out, const char *text, size_t length, bool in_table) {
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '|' && in_table)
            buf_add_char(out, '\\');
        buf_add_char(out, text[at]);
    }
}

static void add_span(Buf *out, const char *text, size_t length, bool in_table) {
    size_t fence = longest_backtick_run(text, length) + 1;
    // A parser takes one space off each end, if both have one.
    bool padded =
        fence > 1 || (text[0] == ' ' && text[length - 1] == ' ' && strspn(text, " ") < length);
    buf_add_repeated(out, '`', fence);
    buf_add_repeated(out, ' ', padded);
    add_raw(out, text, length, in_table);
    buf_add_repeated(out, ' ', padded);
    buf_add_repeated(out, '`', fence);
}

// As a code span if any of it could be read as markup.
static void add_name(Buf *out, const char *text, size_t length, bool in_table) {
    if (has_markup(text, length))
        add_span(out, text, length, in_table);
    else
        buf_add_bytes(out, text, length);
}

// Inside a tag, where Markdown is not read.
static void add_html_name(Buf *out, const char *text) {
    bool as_code = has_markup(text, strlen(text));
    buf_add(out, as_code ? "<code>" : "");
    html_escape(out, text);
    buf_add(out, as_code ? "</code>" : "");
}

// A first word such as "-" or "1." would open a list.
static bool opens_block(const char *word, size_t length) {
    return length && strspn(word, "-+=.)0123456789") == length &&
           !isdigit((unsigned char)word[length - 1]);
}

// How many more braces and parentheses the text opens than it closes.
static int open_brackets(const char *text, size_t length) {
    int open = 0;
    for (size_t at = 0; at < length; at++)
        open += (text[at] == '{' || text[at] == '(') - (text[at] == '}' || text[at] == ')');
    return open;
}

// The sentence's own punctuation stays outside a code span, as do the brackets of a longer phrase.
static void add_word(Buf *out, const char *word, size_t length) {
    size_t end =
        length - (length > 1 && strchr(",;.", word[length - 1]) && word[length - 2] != '.');
    if (!has_markup(word, end)) {
        buf_add_bytes(out, word, length);
        return;
    }
    int open = open_brackets(word, end);
    end -= end > 1 && word[end - 1] == ':';
    end -= end > 1 && open < 0 && strchr("})", word[end - 1]);
    size_t start = end > 1 && open > 0 && strchr("{(", *word);
    buf_add_bytes(out, word, start);
    add_span(out, word + start, end - start, false);
    buf_add_bytes(out, word + end, length - end);
}

// "Pair<int, float>" is one word.
static size_t word_length(const char *word) {
    enum { LONGEST_TEMPLATE = 1024 };
    size_t at = 0;
    int depth = 0;
    for (; word[at] && (depth || word[at] != ' ') && at < LONGEST_TEMPLATE; at++)
        depth += (word[at] == '<' && at && is_word_byte(word[at - 1])) - (word[at] == '>' && depth);
    return depth ? strcspn(word, " ") : at + strcspn(word + at, " ");
}

// Only the words that need it become code spans. But "[1]" is one as a whole, since before the next
// span's colon it would define a link, which hides its line.
static void add_prose(Buf *out, const char *text) {
    if (*text == '[' && text[strlen(text) - 1] == ']') {
        add_span(out, text, strlen(text), false);
        return;
    }
    for (const char *word = text + strspn(text, " "), *first = word; *word;) {
        size_t length = word_length(word), spaces = strspn(word + length, " ");
        bool is_comparison = word != first && length == 2 && strchr("<>", *word) && word[1] == '=';
        if (word == first && opens_block(word, length))
            add_span(out, word, length, false);
        else if (is_comparison)
            buf_add_bytes(out, word, length);
        else
            add_word(out, word, length);
        buf_add_repeated(out, ' ', spaces);
        word += length + spaces;
    }
}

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
    for (const TextSpan *span = block->spans; span; span = span->next) {
        open_style(rendering, span->status, span->is_strong, out);
        if (block->kind == BLOCK_FOLD && span->kind != TEXT_OWN)
            add_html_name(out, span->text);
        else if (span->kind == TEXT_PROSE)
            add_prose(out, span->text);
        else if (span->kind == TEXT_NAME)
            add_name(out, span->text, strlen(span->text), false);
        else if (span->kind == TEXT_CODE)
            add_span(out, span->text, strlen(span->text), false);
        else
            buf_add(out, span->text);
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

static void add_cell_name(CellTexts *texts, const char *name) {
    bool is_bare = texts->rendering->document->selection->view->compat.unescaped_cells;
    (is_bare ? add_raw : add_name)(&texts->cells, name, strlen(name), true);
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
            add_cell_name(texts, text);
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
        add_cell_name(&texts, table->columns.items[i].header);
        end_cell(&texts, start);
    }
    Cell cell = {0};
    for (size_t line = 0; line < table->count && texts.cells.length <= rendering->most_bytes;
         line++)
        if (line_is_shown(rendering, block, line))
            add_line(&texts, table, line, &cell);
    write_cells(table, &texts, out);
    const char *rest = list_describe_rest(rendering, block);
    buf_printf(out, *rest ? "\n%s\n\n" : "\n%s", rest);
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

static void write_fenced(const char *text, const char *language, const char *indent, Buf *out) {
    size_t run = longest_backtick_run(text, strlen(text)), fence = run < 3 ? 3 : run + 1;
    buf_add(out, indent);
    buf_add_repeated(out, '`', fence);
    buf_printf(out, "%s\n%s", language, indent);
    for (; *text; text++)
        buf_printf(out, "%c%s", *text, *text == '\n' ? indent : "");
    buf_printf(out, "\n%s", indent);
    buf_add_repeated(out, '`', fence);
    buf_add(out, "\n");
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
        if (item->children && item->children->kind == BLOCK_CODE)
            write_fenced(item->children->spans->text, "cpp", "  ", out);
    }
    const char *rest = list_describe_rest(rendering, list);
    if (*rest && rendering->is_brief && list->spans && out->length > start) {
        buf_truncate(out, out->length - 1);
        buf_printf(out, " (%s)\n", rest);
    } else if (*rest) {
        buf_add(out, "- ");
        write_spans(rendering, list, out);
        buf_printf(out, "%s\n", rest);
    }
    if (!is_followed_by_list(rendering, list))
        buf_add(out, "\n");
}

static void write_commands(const Rendering *rendering, const Block *block, Buf *out) {
    char *text = commands_text(rendering, block);
    write_fenced(text, "sh", "", out);
    buf_add(out, "\n");
    free(text);
}

static void write_line(const Rendering *rendering, const char *before, const Block *block,
                       const char *after, Buf *out) {
    buf_add(out, before);
    write_spans(rendering, block, out);
    buf_add(out, after);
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
        write_commands(rendering, block, out);
        break;
    case BLOCK_SECTION:
        write_line(rendering, is_brief ? "### " : "## ", block, is_brief ? "\n" : "\n\n", out);
        write_children(rendering, block, write_block, out);
        break;
    case BLOCK_FOLD:
        write_line(rendering, block->is_open ? "<details open>\n<summary>" : "<details>\n<summary>",
                   block, "</summary>\n\n", out);
        write_children(rendering, block, write_block, out);
        buf_add(out, "</details>\n\n");
        break;
    case BLOCK_LIST:
        write_list(rendering, block, out);
        break;
    case BLOCK_TABLE:
        write_table(rendering, block, out);
        break;
    case BLOCK_ITEM:
    case BLOCK_CODE:
    case BLOCK_PICTURE:
        break;
    }
}

void markdown_render_blocks(const Rendering *rendering, Buf *out) {
    write_children(rendering, &rendering->document->root, write_block, out);
}

void markdown_render(const Rendering *rendering, Buf *out) {
    markdown_render_blocks(rendering, out);
    if (out->length <= rendering->most_bytes)
        buf_truncate(out, out->length - 1);
}
