// The warnings that are stored with rounds. Each round has its own in its folder, so that they are
// copied and deleted with it. Each side has all of them in one file, which a comparison shows.
#pragma once

#include "core/run/job_folder.h"

// `results` is the folder of one round.
bool add_round_warnings(const char *results, const Strings *lines, Error *error);
// The distinct warnings of all the rounds. The caller releases them.
Strings collect_warnings(const Rounds *rounds);
// Rewrites the side's file: first `job_warnings`, which may be NULL, and then the warnings of all
// its rounds. The result of an earlier bisection is removed, since it is of an earlier job too.
bool write_side_warnings(const Rounds *rounds, const Strings *job_warnings, Error *error);

// The index of the first reusable round that a timeout lower than this one ended; or SIZE_MAX.
size_t first_round_cut_short(const Rounds *rounds, double timeout);
