// What would settle an AMBG row.
#pragma once

#include "core/compare/rule.h"

// Adds a sentence; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, Buf *out);
