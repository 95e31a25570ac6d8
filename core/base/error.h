// Why something failed, as one line that is safe to show. It owns no memory.
#pragma once

#include "core/base/memory.h"

#include <stdbool.h>

typedef struct {
    char text[1024];
} Error;

// An argument may be the error's own text, to put context around it.
PRINTF_LIKE(2) void error_set(Error *error, const char *format, ...);

// For `return fail(error, ...)`.
#define fail(...) (error_set(__VA_ARGS__), false)
