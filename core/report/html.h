// The document as one self-contained page of HTML.
#pragma once

#include "core/report/document.h"

// Chooses nothing but the budget, if `most_bytes` is 0, and then calls document_render.
void html_write(Rendering rendering, Buf *out);
