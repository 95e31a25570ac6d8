// The options of `nvtui profile`. It owns the lists; the strings point into argv.
#pragma once

#include "core/base/vec.h"

typedef struct {
    VEC(const char *) executables, arguments;
} ProfileOptions;
