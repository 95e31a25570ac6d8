// Shortens a name so that it can still be told apart from the names shown with it.
#pragma once

#include "core/base/buf.h"

// Adds the name in at most `width` columns. It loses whole words, first those that most of the
// others share, with an ellipsis for each gap: "…tuple<float…". The others may include the name
// itself, and NULLs. With no other name to go by, it loses its middle.
void abbreviate(Buf *out, const char *name, const char *const *others, size_t other_count,
                int width);
