// Copies text by whatever means there are.
#pragma once

#include "core/base/buf.h"

// Returns what was done, to follow "Copied ...". The terminal never says whether it obeyed.
const char *clipboard_copy(const Buf *text);
