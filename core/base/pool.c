#include "core/base/pool.h"

#include "core/base/wake_pipe.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Task *first, *last;
} Queue;

struct Pool {
    pthread_mutex_t lock; // guards the queues and `closing`
    pthread_cond_t has_work;
    Queue urgent, waiting, finished;
    bool closing;
    WakePipe wake;
    int worker_count;
    pthread_t workers[];
};

static void enqueue(Queue *queue, Task *task) {
    task->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

static Task *dequeue(Queue *queue) {
    Task *task = queue->first;
    if (task)
        queue->first = task->next;
    return task;
}

static void *worker_main(void *argument) {
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        Task *task = dequeue(pool->urgent.first ? &pool->urgent : &pool->waiting);
        if (!task) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        task->run(task);
        pthread_mutex_lock(&pool->lock);
        enqueue(&pool->finished, task);
        wake_pipe_signal(&pool->wake);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

int pool_default_workers(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

// Starts up to `wanted` threads, and returns pthread_create's error if it stopped short. Workers
// block all signals but those of their own faults, so that the main thread receives the rest.
static int start_workers(Pool *pool, int wanted) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int problem = 0;
    while (pool->worker_count < wanted && !problem) {
        problem = pthread_create(&pool->workers[pool->worker_count], NULL, worker_main, pool);
        pool->worker_count += !problem;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return problem;
}

Pool *pool_new(int workers, Error *error) {
    Pool *pool = mem_zeroed(1, sizeof *pool + (size_t)workers * sizeof(pthread_t));
    if (!wake_pipe_init(&pool->wake, error)) {
        free(pool);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    int problem = start_workers(pool, workers);
    if (pool->worker_count > 0)
        return pool;
    error_set(error, "cannot start a thread: %s", strerror(problem));
    pool_free(pool);
    return NULL;
}

static void discard_all(Queue *queue) {
    for (Task *task; (task = dequeue(queue));)
        task->discard(task);
}

void pool_free(Pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    discard_all(&pool->urgent);
    discard_all(&pool->waiting);
    discard_all(&pool->finished);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    wake_pipe_release(&pool->wake);
    free(pool);
}

void pool_submit(Pool *pool, Task *task, bool urgent) {
    pthread_mutex_lock(&pool->lock);
    enqueue(urgent ? &pool->urgent : &pool->waiting, task);
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
}

Task *pool_take(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    Task *task = dequeue(&pool->finished);
    if (!pool->finished.first)
        wake_pipe_drain(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    return task;
}

int pool_fd(const Pool *pool) {
    return pool->wake.read_fd;
}

// parallel_for's work takes a few milliseconds, so more threads would cost more to start than they
// save.
enum { MAX_EXTRA_THREADS = 7 };

typedef struct {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} ParallelLoop;

static void *run_iterations(void *argument) {
    ParallelLoop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

void parallel_for(size_t count, int jobs, void (*work)(void *context, size_t index),
                  void *context) {
    ParallelLoop loop = {work, context, count, 0};
    pthread_t threads[MAX_EXTRA_THREADS];
    int started = 0;
    while (started < MAX_EXTRA_THREADS && started + 1 < jobs && (size_t)started + 1 < count &&
           pthread_create(&threads[started], NULL, run_iterations, &loop) == 0)
        started++;
    run_iterations(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

enum { SLICE_LENGTH = 4096 };

size_t slice_count(size_t count) {
    return (count + SLICE_LENGTH - 1) / SLICE_LENGTH;
}

typedef struct {
    void (*work)(void *context, Slice slice);
    void *context;
    size_t count;
} SlicedLoop;

static void run_slice(void *context, size_t number) {
    const SlicedLoop *loop = context;
    size_t first = number * SLICE_LENGTH, end = first + SLICE_LENGTH;
    loop->work(loop->context, (Slice){first, end < loop->count ? end : loop->count, number});
}

void parallel_slices(size_t count, int jobs, void (*work)(void *context, Slice slice),
                     void *context) {
    parallel_for(slice_count(count), jobs, run_slice, &(SlicedLoop){work, context, count});
}
