// The options of `nvtui against`, beside those of a comparison. The strings point into argv.
#pragma once

#include <stddef.h>

typedef struct {
    const char *revisions[2];
    size_t revision_count;
} AgainstOptions;
