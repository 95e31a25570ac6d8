// Thresholds as a TOML file, in the form that nvbench-compare-robust reads too.
#pragma once

#include "core/base/buf.h"
#include "core/judge/thresholds.h"

// Errors name the file, the line and the key.
bool config_read(const char *path, Thresholds *thresholds, Error *error);
// The text must have a NUL after it.
bool config_parse(const char *text, size_t length, Thresholds *thresholds, Error *error);

// Every value in force. `for_script` leaves out the keys that the script does not know.
void config_write(const Thresholds *thresholds, bool for_script, Buf *out);
