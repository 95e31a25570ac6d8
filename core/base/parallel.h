// Short work that the caller waits for. Work that it does not wait for goes to a Pool.
#pragma once

#include <stddef.h>

// Calls `work` for each index below `count`, on this thread and on up to `jobs` - 1 others.
void parallel_for(size_t count, int jobs, void (*work)(void *context, size_t index), void *context);
