// Which parts of a study are findings.
#pragma once

#include "core/findings/study.h"

// Adds them to the list, in no order, with what they point to in the findings' arena.
void judge_parts(Study *study, Findings *findings);
