// A report as a tree of blocks, which Markdown and HTML both render. Each block has a priority. A
// budget is met by leaving out all that is less important than some cutoff, so a report is never
// cut off in the middle, and says what it lacks.
#pragma once

#include "core/table/table.h"
#include "core/words/highlight.h"

// The lower, the more important. A tier plus a rank within it is a Priority too.
typedef enum {
    TIER_ESSENTIAL = 0,       // the conclusion, and the kinds of problem
    TIER_SUMMARY = 1 << 26,   // the top of each list; --brief has nothing below this tier
    TIER_CONTEXT = 2 << 26,   // the setup, and more of the lists
    TIER_CHANGED = 3 << 26,   // the rows that changed, look worse, or lack data
    TIER_DETAIL = 4 << 26,    // the rest of the lists
    TIER_UNCHANGED = 5 << 26, // the other rows
    TIER_NEVER = 6 << 26,
} Tier;

typedef uint32_t Priority;

typedef enum {
    TEXT_OWN,   // the program's own words, which hold no markup
    TEXT_PROSE, // a sentence that may quote users' text
    TEXT_NAME,  // users' text as a whole
    TEXT_CODE,
} TextKind;

// A run of text. All of it is safe to show, and none of it is escaped.
typedef struct TextSpan {
    const char *text;
    TextKind kind;
    bool is_strong;
    Status status; // whose colour or mark it has; STATUS_COUNT for none
    struct TextSpan *next;
} TextSpan;

typedef enum {
    BLOCK_TITLE,
    BLOCK_PARAGRAPH,
    BLOCK_COMMANDS, // its items are lines for a shell
    BLOCK_SECTION,  // the spans are its heading
    BLOCK_FOLD,     // the spans are what shows while it is closed
    BLOCK_LIST,     // of items; the spans, if any, lead each of its lines
    BLOCK_ITEM,     // its only children are code and pictures
    BLOCK_CODE,     // its one span is lines of C++
    BLOCK_TABLE,
    BLOCK_PICTURE, // of a highlight or of a row; only HTML has them
} BlockKind;

typedef struct Block {
    BlockKind kind;
    // That of a section, a fold, a list or a table is the least of its parts', or less.
    Priority priority;
    TextSpan *spans;
    struct Block *children, *next;
    // For adding to those two lists, and for passing a priority up.
    TextSpan *last_span;
    struct Block *last_child, *parent;
    struct Document *document;

    bool is_open;    // a fold
    size_t unlisted; // how many more items a list has than children
    Status status;   // an item's, by which a list counts those that it leaves out; or STATUS_COUNT
    // Words for all but the first `shown` of a list's items, in place of their count; or NULL.
    void (*describe_rest)(const Selection *selection, size_t shown, Buf *out);
    Table table;
    const Priority *line_priorities; // the table's
    const Highlight *highlight;      // that a picture shows; or NULL
    const Row *row;                  // likewise; with neither, it shows the selection's pivot
} Block;

// It borrows the selection, and owns all of its blocks.
typedef struct Document {
    const Selection *selection;
    Block *left_out;      // the paragraph that says what a budget left out
    Block root;           // a section without a heading
    const char *fallback; // one short line, for a budget that not even the essentials fit
    VisibleRow *ranked;   // from selection_rank; NULL where every row is kept
    Highlights highlights;
    VEC(Priority) priorities; // all that its blocks and its tables' lines have
    Arena arena;
} Document;

// The document may not be moved afterwards.
void document_init(Document *document, const Selection *selection);
void document_release(Document *document);

// Adds a last child. One that holds others and has TIER_NEVER is shown just when one of them is.
Block *block_add(Block *parent, BlockKind kind, Priority priority);
// One that is shown just when one of its parts is. Spans may be added to the heading.
Block *block_add_section(Block *parent, const char *heading);
// Takes over the table. The priorities are those of its lines, and are copied.
void block_add_table(Block *parent, Table table, const Priority *priorities);
// Each adds a copy of its text as a plain span, which the caller may then change.
TextSpan *block_text(Block *block, TextKind kind, const char *text);
PRINTF_LIKE(2) TextSpan *block_printf(Block *block, const char *format, ...); // as TEXT_OWN
// The same, and releases the buffer.
TextSpan *block_take(Block *block, TextKind kind, Buf *text);

// How fast the items of a list lose importance. --brief keeps the first of every list, whatever
// its length comes to, and then takes from each in proportion.
typedef struct {
    Priority first, step;
    bool outranks_rows; // however long the list is
} Pace;

enum { LAST_FIRST = 9 }; // no pace starts later
Priority pace_at(Pace pace, size_t index);

// What a renderer is asked to write.
typedef struct {
    Document *document;
    Priority cutoff;     // the blocks and lines above it are left out
    size_t most_bytes;   // once the text is longer, it will be discarded, and the renderer may stop
    bool is_brief;       // small headings, and few blank lines
    size_t markup_lines; // how many lines hold only markup, which the short form does not count
    bool is_tight;       // no padding
    bool ansi;           // statuses in a terminal's colours
    void *state;         // the renderer's own, which lasts from one attempt to the next
} Rendering;

typedef void Renderer(const Rendering *rendering, Buf *out);

static inline bool block_is_shown(const Rendering *rendering, const Block *block) {
    return block->priority <= rendering->cutoff;
}

static inline bool line_is_shown(const Rendering *rendering, const Block *table, size_t line) {
    return table->line_priorities[line] <= rendering->cutoff;
}

// Writes the children that are shown, until the text is over the budget.
void write_children(const Rendering *rendering, const Block *parent,
                    void (*write)(const Rendering *, const Block *, Buf *), Buf *out);
// The lines of a BLOCK_COMMANDS, which the caller frees.
char *commands_text(const Rendering *rendering, const Block *commands);

// The line after a list or a table, such as "and 7 more (5 slower, 2 faster)"; empty if that leaves
// nothing out. The document owns it.
const char *list_describe_rest(const Rendering *rendering, const Block *list);

// Renders as much of the document as fits `most_bytes`, which is 0 for no limit, and --brief. Where
// it leaves out rows, pictures or whole sections, it adds a paragraph that says so.
void document_render(Rendering rendering, Renderer *render, Buf *out);
