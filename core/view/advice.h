// What would settle an AMBG row.
#pragma once

#include "core/compare/rule.h"
#include "core/compare/symptoms.h"

// Adds a sentence; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out);
