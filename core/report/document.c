#include "core/report/document.h"

#include "core/base/text.h"

void document_init(Document *document, const Selection *selection) {
    *document = (Document){selection, .root = {BLOCK_SECTION, .document = document}, .fallback = "",
                           .highlights = {selection}};
}

static void release_tables(Block *block) {
    table_release(&block->table);
    for (Block *child = block->children; child; child = child->next)
        release_tables(child);
}

void document_release(Document *document) {
    release_tables(&document->root);
    free(document->ranked);
    highlights_release(&document->highlights);
    vec_release(&document->priorities);
    arena_release(&document->arena);
}

static void raise_to(Block *block, Priority priority) {
    vec_push(&block->document->priorities, priority);
    for (; block && block->priority > priority; block = block->parent)
        block->priority = priority;
}

Block *block_add(Block *parent, BlockKind kind, Priority priority) {
    Block *block = arena_alloc(&parent->document->arena, sizeof *block);
    *block = (Block){kind, TIER_NEVER, .parent = parent, .document = parent->document,
                     .status = STATUS_COUNT};
    *(parent->children ? &parent->last_child->next : &parent->children) = block;
    parent->last_child = block;
    if (priority < TIER_NEVER)
        raise_to(block, priority);
    return block;
}

Block *block_add_section(Block *parent, const char *heading) {
    Block *section = block_add(parent, BLOCK_SECTION, TIER_NEVER);
    block_text(section, TEXT_OWN, heading);
    return section;
}

void block_add_table(Block *parent, Table table, const Priority *priorities) {
    Block *block = block_add(parent, BLOCK_TABLE, TIER_NEVER);
    block->table = table;
    block->line_priorities =
        arena_copy(&block->document->arena, priorities, table.count, sizeof *priorities);
    for (size_t line = 0; line < table.count; line++)
        raise_to(block, priorities[line]);
}

TextSpan *block_text(Block *block, TextKind kind, const char *text) {
    Arena *arena = &block->document->arena;
    TextSpan *span = arena_alloc(arena, sizeof *span);
    *span = (TextSpan){arena_string(arena, text), kind, .status = STATUS_COUNT};
    *(block->spans ? &block->last_span->next : &block->spans) = span;
    return block->last_span = span;
}

TextSpan *block_take(Block *block, TextKind kind, Buf *text) {
    TextSpan *span = block_text(block, kind, buf_text(text));
    buf_release(text);
    return span;
}

TextSpan *block_printf(Block *block, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    return block_take(block, TEXT_OWN, &text);
}

Priority pace_at(Pace pace, size_t index) {
    enum { SUMMARY_END = 120, CONTEXT_END = 300, LAST_RANK = TIER_SUMMARY - 1 };
    size_t rank = pace.first + index * pace.step;
    rank = rank < LAST_RANK ? rank : LAST_RANK;
    if (rank < SUMMARY_END)
        return TIER_SUMMARY + (Priority)rank;
    return (rank < CONTEXT_END || pace.outranks_rows ? TIER_CONTEXT : TIER_DETAIL) + (Priority)rank;
}

const char *list_describe_rest(const Rendering *rendering, const Block *list) {
    size_t shown = 0, all = list->unlisted + list->table.count, left[STATUS_COUNT + 1] = {0};
    for (size_t line = 0; line < list->table.count; line++)
        shown += line_is_shown(rendering, list, line);
    for (const Block *item = list->children; item; item = item->next, all++) {
        shown += block_is_shown(rendering, item);
        left[item->status] += !block_is_shown(rendering, item);
    }
    if (shown == all)
        return "";
    Buf text = {0};
    if (list->describe_rest)
        list->describe_rest(list->document->selection, shown, &text);
    else
        buf_printf(&text, shown ? "and %zu more" : "%zu not listed", all - shown);
    static const char *const words[] = {
        [STATUS_SLOW] = "slower", [STATUS_FAST] = "faster", [STATUS_SAME] = "minor"};
    size_t parts = 0;
    for (size_t status = 0; status < COUNT_OF(words); status++)
        if (left[status])
            buf_printf(&text, "%s%zu %s", parts++ ? ", " : " (", left[status], words[status]);
    buf_add(&text, parts ? ")" : "");
    return arena_take(&list->document->arena, buf_take(&text));
}

void write_children(const Rendering *rendering, const Block *parent,
                    void (*write)(const Rendering *, const Block *, Buf *), Buf *out) {
    for (const Block *child = parent->children; child && out->length <= rendering->most_bytes;
         child = child->next)
        if (block_is_shown(rendering, child))
            write(rendering, child, out);
}

char *commands_text(const Rendering *rendering, const Block *commands) {
    Buf text = {0};
    for (const Block *item = commands->children; item; item = item->next)
        if (block_is_shown(rendering, item))
            buf_printf(&text, "%s%s", text.length ? "\n" : "", item->spans->text);
    const char *rest = list_describe_rest(rendering, commands);
    if (*rest)
        buf_printf(&text, "\n# %s", rest);
    return buf_take(&text);
}

typedef struct {
    size_t lines, changed_lines;
    bool has_pictures, has_details;
    Buf sections;
} LeftOut;

static void count_left_out(const Rendering *rendering, const Block *block, LeftOut *left) {
    for (size_t line = 0; line < block->table.count; line++) {
        bool is_left =
            !line_is_shown(rendering, block, line) && block->line_priorities[line] >= TIER_CHANGED;
        left->lines += is_left;
        left->changed_lines += is_left && block->line_priorities[line] < TIER_DETAIL;
    }
    bool is_left = !block_is_shown(rendering, block) && block->priority < TIER_NEVER;
    left->has_pictures |= is_left && block->kind == BLOCK_PICTURE;
    left->has_details |= is_left && (block->kind == BLOCK_LIST || block->kind == BLOCK_COMMANDS) &&
                         block->parent->kind == BLOCK_SECTION &&
                         block_is_shown(rendering, block->parent);
    if (is_left && block->kind == BLOCK_SECTION) {
        buf_separate(&left->sections, "; ");
        for (const TextSpan *span = block->spans; span; span = span->next)
            buf_add(&left->sections, span->text);
    }
    for (const Block *child = block->children; child; child = child->next)
        count_left_out(rendering, child, left);
}

// Lists say for themselves what they lack.
static void describe_left_out(const Rendering *rendering, Buf *out) {
    LeftOut left = {0};
    count_left_out(rendering, &rendering->document->root, &left);
    const Selection *selection = rendering->document->selection;
    Buf parts = {0};
    if (left.lines) // a line of a grouped view stands for many rows
        buf_printf(&parts, "%zu %s%s", left.lines, selection->view->grouping.kind ? "line" : "row",
                   plural(left.lines));
    if (left.changed_lines)
        buf_printf(&parts, ", of which %zu changed or could not be judged", left.changed_lines);
    else if (left.lines && !selection->is_browsing)
        buf_add(&parts, " with no clear change");
    if (left.has_pictures) {
        buf_separate(&parts, "; ");
        buf_add(&parts, "some pictures");
    }
    if (left.sections.length) {
        buf_separate(&parts, "; ");
        buf_add(&parts, buf_text(&left.sections));
    }
    if (left.has_details) {
        buf_separate(&parts, "; ");
        buf_add(&parts, "other details");
    }
    if (parts.length)
        buf_printf(out, "Left out to fit %zu bytes: %s.", rendering->most_bytes, buf_text(&parts));
    buf_release(&parts);
    buf_release(&left.sections);
}

static size_t count_lines(const Buf *text) {
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++)
        count += text->data[i] == '\n';
    return count;
}

// The short form is known to lack the tables, so it owns up only once a list has to go.
static bool fits(Rendering rendering, Renderer *render, Buf *text) {
    enum { BRIEF_LINES = 27 };
    bool is_above_floor = rendering.cutoff > TIER_SUMMARY + LAST_FIRST;
    Buf note = {0};
    if (rendering.cutoff < TIER_SUMMARY)
        buf_printf(&note, "To fit %zu bytes, the rest is left out.", rendering.most_bytes);
    else if (!rendering.is_brief || rendering.cutoff < TIER_SUMMARY + LAST_FIRST)
        describe_left_out(&rendering, &note);
    Block *paragraph = rendering.document->left_out;
    paragraph->spans = NULL;
    paragraph->priority = note.length ? TIER_ESSENTIAL : TIER_NEVER;
    block_take(paragraph, TEXT_PROSE, &note);
    buf_truncate(text, 0);
    render(&rendering, text);
    return text->length <= rendering.most_bytes &&
           !(rendering.is_brief && is_above_floor &&
             count_lines(text) > BRIEF_LINES + rendering.markup_lines);
}

static int compare_priorities(const void *a, const void *b) {
    return (*(const Priority *)a > *(const Priority *)b) -
           (*(const Priority *)a < *(const Priority *)b);
}

// A binary search for the highest cutoff that fits. `text` is left empty if none does.
static void render_to_fit(Rendering rendering, Renderer *render, Buf *text) {
    Document *document = rendering.document;
    vec_push(&document->priorities, TIER_SUMMARY + LAST_FIRST);
    vec_sort(&document->priorities, compare_priorities);
    Priority ceiling = rendering.cutoff;
    Buf attempt = {0};
    buf_truncate(text, 0);
    for (size_t low = 0, high = document->priorities.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        rendering.cutoff = document->priorities.items[middle];
        if (rendering.cutoff <= ceiling && fits(rendering, render, &attempt)) {
            buf_release(text);
            *text = attempt;
            attempt = (Buf){0};
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    buf_release(&attempt);
}

void document_render(Rendering rendering, Renderer *render, Buf *out) {
    rendering.cutoff = (rendering.is_brief ? TIER_CONTEXT : TIER_NEVER) - 1;
    rendering.most_bytes = rendering.most_bytes ? rendering.most_bytes : SIZE_MAX;
    Buf text = {0};
    if (!fits(rendering, render, &text)) {
        rendering.is_tight = !rendering.is_brief;
        render_to_fit(rendering, render, &text);
    }
    buf_add(out, text.length ? buf_text(&text) : rendering.document->fallback);
    buf_release(&text);
}
