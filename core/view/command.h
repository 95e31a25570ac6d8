// A view as the shell command that reproduces it.
#pragma once

#include "core/view/view.h"

// Equal views give equal text, however they were arrived at.
void command_for_view(const View *view, const char *const roots[SIDE_COUNT], Buf *out);
