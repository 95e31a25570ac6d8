// The document as GitHub-flavoured Markdown in which users' text stays text: no `|`, backtick, `<`,
// link, emoji code, `@name`, `#12`, `GH-12` or commit hash takes effect.
#pragma once

#include "core/report/document.h"

// Every block ends in a blank line.
void markdown_render_blocks(const Rendering *rendering, Buf *out);
// The same without the last of those.
void markdown_render(const Rendering *rendering, Buf *out);
