// GitHub-flavoured Markdown in which text from a result stays text: no `|`, backtick, `<`, link,
// emoji code, `@name`, `#12`, `GH-12` or commit hash takes effect. The text must already be
// sanitised.
#pragma once

#include "core/base/buf.h"
#include "core/judge/verdict.h"

// A name, as a code span if any of it could be read as markup.
void gfm_name(Buf *out, const char *text);
// The same, for a table's cell.
void gfm_cell(Buf *out, const char *text);
// With just its `|` escaped.
void gfm_bare_cell(Buf *out, const char *text);
// A name inside an HTML tag, where Markdown is not read.
void gfm_html_name(Buf *out, const char *text);
// A sentence, with only the words that need it in code spans.
void gfm_prose(Buf *out, const char *text);
void gfm_code_span(Buf *out, const char *text);
void gfm_code_block(Buf *out, const char *text);
// With an emoji, or in a terminal's colour.
void gfm_status(Buf *out, Status status, const char *word, bool ansi);

// All zeros is an empty table.
typedef struct {
    bool is_padded; // so that the columns line up in the source too
    Buf cells;      // each ends in a NUL
    size_t cell_start, cell_count;
    VEC(int) widths;
    VEC(bool) is_right;
} GfmTable;

// First the columns, with their headers. Then, for each cell, write to `cells` and end it.
void gfm_table_add_column(GfmTable *table, const char *header, bool is_right);
void gfm_table_end_cell(GfmTable *table);
// A whole header or cell that holds a name.
void gfm_table_add_name(GfmTable *table, const char *name, bool is_header, bool is_right);
// Writes the table, and releases it.
void gfm_table_finish(GfmTable *table, Buf *out);
