// Finds an executable, and tells which benchmark framework it uses without running it.
#pragma once

#include "core/base/error.h"

typedef enum { KIND_OTHER, KIND_GOOGLE_BENCHMARK, KIND_NVBENCH } ExecutableKind;

bool executable_is_runnable(const char *path);
// The first on PATH that `fits`; or NULL. The caller frees it.
char *executable_on_path(const char *name, bool (*fits)(const char *path));
// A name with no slash is looked for here, and then on PATH. The caller frees the path, which has a
// slash and does not start with a dash. NULL with an error.
char *executable_find(const char *name, Error *error);

// KIND_OTHER for a script, and for a file that cannot be read.
ExecutableKind executable_kind(const char *path);
