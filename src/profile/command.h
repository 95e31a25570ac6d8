// The command line that profiles one executable. `stem` is the path that its files get, less their
// suffixes.
#pragma once

#include "core/base/buf.h"
#include "src/profile/target.h"

#include <stdint.h>

// Ends with NULL. The caller releases it.
Strings command_words(const ProfileOptions *options, const char *ncu, const Target *target,
                      const char *stem);
// Adds the same as a line for a shell.
void command_describe(const ProfileOptions *options, const char *ncu, const Target *target,
                      Buf *out);
// Stands for all that decides what a report holds: the counters and both lists of arguments.
uint32_t command_digest(const ProfileOptions *options, const Target *target);
