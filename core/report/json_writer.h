// Appends the pieces of a JSON text. Strings must be sanitised, so that only `"` and `\` need
// escaping. cJSON's printer would lose bits of a double, and needs the whole tree in memory.
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"

// NULL gives null.
void json_write_string(Buf *out, const char *text);
void json_write_strings(Buf *out, const Strings *strings, const char *space);
// Starts a member or an array item, with a comma unless it is the first. `out` must not be empty.
void json_separate(Buf *out, const char *space);
void json_write_key(Buf *out, const char *key);
void json_string_member(Buf *out, const char *key, const char *text);
// A number that is not finite gives null.
void json_number_member(Buf *out, const char *key, double value);
