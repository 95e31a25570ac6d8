#include "core/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

// Starting more would take longer than the few milliseconds of work that they share.
enum { MOST_HELPERS = 7 };

typedef struct {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} Shared;

static void *take_turns(void *argument) {
    Shared *shared = argument;
    for (size_t index; (index = shared->next++) < shared->count;)
        shared->work(shared->context, index);
    return NULL;
}

void parallel_for(size_t count, int jobs, void (*work)(void *context, size_t index),
                  void *context) {
    Shared shared = {work, context, count, 0};
    pthread_t helpers[MOST_HELPERS];
    int started = 0;
    while (started < MOST_HELPERS && started + 1 < jobs && (size_t)started + 1 < count &&
           pthread_create(&helpers[started], NULL, take_turns, &shared) == 0)
        started++;
    take_turns(&shared);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
