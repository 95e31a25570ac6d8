// The nvtui command that reproduces a view, for the user to copy.
#pragma once

#include "core/view/view.h"

// Appends it to the caller's buffer. Equal views give equal text.
void command_for_view(const View *view, const char *const *roots, size_t count, Buf *out);
