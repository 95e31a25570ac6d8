// The warnings that stay with the results. Each round keeps its own, so they go wherever it goes
// and end with it. A side's folder has those of all its rounds, where a comparison finds them.
#pragma once

#include "core/run/round_store.h"

// Adds lines to those of one round.
bool remarks_add(const char *results, const Strings *lines, Error *error);
// Those of all the rounds in the folder, each once. The caller releases them.
Strings remarks_of(const Rounds *rounds);
// Rewrites the side's file, with `notes` first, which may be NULL.
bool remarks_publish(const Rounds *rounds, const Strings *notes, Error *error);
