// Guesses, from its name and its first bytes, whether a file in a folder is worth reading.
#pragma once

#include <stdbool.h>

typedef enum { HOLDS_NOTHING, HOLDS_JSON, HOLDS_KERNELS } Contents;

// Gzipped or not.
bool is_named_json(const char *name);
bool is_named_csv(const char *name);

// The path must not be a pipe's, whose bytes this would take.
Contents contents_of(const char *path);
