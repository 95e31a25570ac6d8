// The document as GitHub-flavoured Markdown.
#pragma once

#include "core/report/document.h"

// Every block ends in a blank line.
void markdown_render_blocks(const Rendering *rendering, Buf *out);
// The same without the last of those.
void markdown_render(const Rendering *rendering, Buf *out);
