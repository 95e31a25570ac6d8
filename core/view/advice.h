// What would settle an AMBG row.
#pragma once

#include "core/judge/rule.h"
#include "core/judge/symptoms.h"

// Adds a sentence; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out);
