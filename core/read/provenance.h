// Reads what a result records of its own origin: the commit, the date and the GPU's driver.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"

// Takes whichever of them an object has under one of the usual names, unless the result has it
// already. The object may be NULL.
void provenance_read(Builder *builder, const cJSON *record);
// The same for one member, whose name need not be in the value.
void provenance_read_member(Builder *builder, const char *name, const cJSON *value);

// The length of the commit's hash at the start of the text, 7 to 64 hex digits; else 0.
size_t commit_hash_length(const char *text);

// Reads a field of at most `digits` digits, and steps over one of the separators after it.
int date_next_field(const char **text, int digits, const char *separators);
