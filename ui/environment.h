// Finds the two things that the terminal needs from the host: a UTF-8 locale and a terminfo
// description. The static build falls back on copies of its own. Both functions change environment
// variables, so they must be called before any thread starts.
#pragma once

#include <stdbool.h>

// Sets LC_CTYPE to a UTF-8 locale if there is any, since wcwidth needs one even for a report.
// Returns whether the user's terminal takes UTF-8.
bool environment_set_locale(void);

// Returns the name of the description to use, or NULL for that of $TERM. `exists` looks one up.
const char *environment_find_terminal(bool (*exists)(const char *name));
