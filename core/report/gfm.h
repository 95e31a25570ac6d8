// GitHub-flavoured Markdown in which text from a result stays text: no `|`, backtick, `<`, link,
// emoji code, `@name`, `#12`, `GH-12` or commit hash takes effect. The text must already be
// sanitised.
#pragma once

#include "core/base/buf.h"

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
