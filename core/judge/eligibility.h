// Which variants may win a state. One that failed may be fast because it did.
#pragma once

#include "core/judge/entry.h"

// Sets the `failure` of each of a state's entries, which have their pairs. Returns whether all that
// have a value lack it in some run.
bool entries_find_failures(Entry *entries, size_t count);
