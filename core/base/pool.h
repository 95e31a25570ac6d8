// Threads. A Pool runs tasks in the background and hands them back to the one thread that owns it;
// it owns a task from pool_submit until pool_take returns it. parallel_for is for short work that
// the caller waits for.
#pragma once

#include "core/base/error.h"

// Embed this as the first member of the task's own struct.
typedef struct Task {
    void (*run)(struct Task *task);
    void (*discard)(struct Task *task); // frees a task that is never taken
    struct Task *next;
} Task;

typedef struct Pool Pool;

// The cores that this process may use.
int pool_default_workers(void);

Pool *pool_new(int workers, Error *error);
// Waits for the tasks that are running, and discards all.
void pool_free(Pool *pool);

// Urgent tasks run before the others; each kind runs in the order given.
void pool_submit(Pool *pool, Task *task, bool urgent);
// A finished task, or NULL. Never blocks.
Task *pool_take(Pool *pool);
// Readable while there are tasks to take.
int pool_fd(const Pool *pool);

// Calls `work` for each index below `count`, on this thread and on up to `jobs` - 1 others.
void parallel_for(size_t count, int jobs, void (*work)(void *context, size_t index), void *context);

// Part of a long loop: the indices from `first` up to `end`. `number` is below slice_count.
typedef struct {
    size_t first, end, number;
} Slice;

size_t slice_count(size_t count);
// The same for work that is too little for a call each. A short loop stays on this thread.
void parallel_slices(size_t count, int jobs, void (*work)(void *context, Slice slice),
                     void *context);
