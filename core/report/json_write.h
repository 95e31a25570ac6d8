// Writes JSON directly: cJSON's printer loses bits of a double, and would need the whole tree in
// memory. The text must already be sanitised, and `out` must not be empty.
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"

// NULL is null.
void json_write_string(Buf *out, const char *text);
// Starts a member or an item, with a comma unless it is the first.
void json_separate(Buf *out, const char *space);
void json_write_key(Buf *out, const char *key);
void json_string_member(Buf *out, const char *key, const char *text);
// What is not finite is null.
void json_number_member(Buf *out, const char *key, double value);
void json_write_strings(Buf *out, const Strings *strings, const char *space);
