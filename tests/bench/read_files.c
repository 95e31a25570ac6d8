// Reads every file named on standard input, on all cores, and does nothing with the bytes. That is
// the least time in which any program could do a job that needs those files.
#include "core/base/file.h"
#include "core/base/pool.h"
#include "core/base/vec.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 1 << 17 };

static VEC(const char *) paths;
static atomic_size_t next_path;
static atomic_bool has_failed;

_Noreturn void on_out_of_memory(void) {
    abort();
}

static void *read_some(void *unused) {
    char chunk[CHUNK];
    for (size_t at; (at = next_path++) < paths.count;) {
        int fd = open(paths.items[at], O_RDONLY | O_CLOEXEC);
        if (fd < 0) {
            perror(paths.items[at]);
            has_failed = true;
            continue;
        }
        while (read(fd, chunk, CHUNK) == CHUNK)
            continue;
        close(fd);
    }
    return unused;
}

int main(void) {
    Bytes list;
    Error error;
    if (!file_read("-", &list, &error))
        return 2;
    for (char *rest = list.data; rest && *rest;)
        vec_push(&paths, strsep(&rest, "\n"));
    size_t count = (size_t)pool_default_workers();
    pthread_t *threads = mem_zeroed(count, sizeof(pthread_t));
    for (size_t i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, read_some, NULL);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    vec_release(&paths);
    free(list.data);
    return has_failed;
}
