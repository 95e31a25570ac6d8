#include "core/load/sidecar.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLOAT_SIZE = 4 };

// The places where a sidecar is looked for, in order. There are several because results get moved
// and renamed, while the paths written in them stay as they were.
typedef enum {
    FROM_FOLDER,
    TAIL_IN_FOLDER,
    TAIL_RENAMED,
    AS_WRITTEN,
    FROM_PARENT,
    PLACE_COUNT,
} SidecarLocation;

// The path from its last "*-bin" folder on; or NULL.
static const char *bin_tail(const char *path) {
    const char *tail = NULL;
    for (const char *at = strstr(path, "-bin/"); at; at = strstr(at + 1, "-bin/"))
        tail = at;
    while (tail && tail > path && tail[-1] != '/')
        tail--;
    return tail;
}

// NVBench names the folders after the result.
static char *named_after(const char *result_path, const char *suffix) {
    size_t length = strlen(result_path) - (text_ends_with(result_path, ".gz") ? 3 : 0);
    return string_printf("%.*s%s", (int)length, result_path, suffix);
}

static char *renamed(const char *result_path, const char *tail) {
    const char *suffix = strstr(tail, "-freqs-bin/");
    return named_after(result_path, suffix ? suffix : strstr(tail, "-bin/"));
}

// NULL where the place makes no sense for this path.
static char *candidate(const char *result_path, const char *written, SidecarLocation place) {
    int folder = (int)(path_name(result_path) - result_path);
    const char *tail = bin_tail(written);
    if (place == AS_WRITTEN)
        return path_relative(written); // reports show it
    if (place == FROM_FOLDER || place == FROM_PARENT)
        return *written == '/' ? NULL
                               : string_printf("%.*s%s%s", folder, result_path,
                                               place == FROM_PARENT ? "../" : "", written);
    if (!tail)
        return NULL;
    return place == TAIL_RENAMED ? renamed(result_path, tail)
                                 : string_printf("%.*s%s", folder, result_path, tail);
}

static bool locate(Sidecar *sidecar, const char *result_path) {
    char *written = mem_string(sidecar->source->file);
    for (char *slash = strchr(written, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    bool found = false;
    for (SidecarLocation place = 0; place < PLACE_COUNT && !found; place++) {
        char *path = candidate(result_path, written, place);
        found = path && stat(path, &sidecar->file) == 0;
        if (found || !sidecar->path) {
            free(sidecar->path);
            sidecar->path = path;
        } else {
            free(path);
        }
    }
    free(written);
    return found;
}

static SampleState inspect(Sidecar *sidecar, const char *result_path, Error *problem) {
    bool found = locate(sidecar, result_path);
    int64_t count = sidecar->source->count, size = found ? sidecar->file.st_size : 0;
    const char *absence = !found                            ? "is missing"
                          : !S_ISREG(sidecar->file.st_mode) ? "is not a regular file"
                          : size == 0                       ? "is empty"
                          : count == 0                      ? "is declared to be empty"
                                                            : NULL;
    if (absence) {
        error_set(problem, "sidecar %s %s", sidecar->path, absence);
        return SAMPLES_ABSENT;
    }
    if (count > SAMPLE_LIMIT)
        error_set(problem, "sidecar %s declares %" PRId64 " samples, over the limit of 100 million",
                  sidecar->path, count);
    else if (size != count * FLOAT_SIZE)
        error_set(problem, "sidecar %s is too %s: it holds %.10g samples, not %" PRId64,
                  sidecar->path, size < count * FLOAT_SIZE ? "short" : "long",
                  (double)size / FLOAT_SIZE, count);
    else
        return SAMPLES_PRESENT;
    return SAMPLES_UNUSABLE;
}

void sidecar_find(Sidecar *sidecar, const char *result_path, const SampleSource *source,
                  Error *problem) {
    *sidecar = (Sidecar){.source = source};
    if (source)
        sidecar->state = source->file ? inspect(sidecar, result_path, problem) : SAMPLES_PRESENT;
}

// The floats are read into the front of the array, so they are widened from its back. Each block is
// copied out first, which lets the compiler convert several at once.
static void widen(double *values, size_t count) {
    enum { BLOCK = 256 };
    for (size_t size; count > 0; count -= size) {
        uint32_t words[BLOCK];
        float floats[BLOCK];
        size = count < BLOCK ? count : BLOCK;
        memcpy(words, (const char *)values + (count - size) * FLOAT_SIZE, size * FLOAT_SIZE);
        for (size_t i = 0; i < size && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__; i++)
            words[i] = __builtin_bswap32(words[i]);
        memcpy(floats, words, size * FLOAT_SIZE);
        for (size_t i = 0; i < size; i++)
            values[count - size + i] = floats[i];
    }
}

// Returns the cause of a failure, or NULL.
static const char *fill(const Sidecar *sidecar, double *values, size_t count) {
    if (!sidecar->path) {
        memcpy(values, sidecar->source->values, count * sizeof *values);
        return NULL;
    }
    // Without O_NONBLOCK, a FIFO put in the file's place would hang the open.
    int fd = open(sidecar->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : fd_read(fd, values, count * FLOAT_SIZE);
    const char *cause = got < 0 ? strerror(errno) : "it changed while being read";
    if (fd >= 0)
        close(fd);
    if (got != (ssize_t)(count * FLOAT_SIZE))
        return cause;
    widen(values, count);
    return NULL;
}

// Whether all values are positive and finite. It tests their bits without a branch, so that the
// compiler can vectorise the loop.
static bool all_are_good(const double *values, size_t count) {
    const uint64_t largest = 0x7fefffffffffffff;
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_of(values[i]);
        signs |= bits | (bits - 1) | (largest - bits);
    }
    return !(signs >> 63);
}

double *sidecar_read(Sidecar *sidecar, Error *problem) {
    size_t count = (size_t)sidecar->source->count;
    double *values = mem_prefer_large_pages(malloc(count * sizeof *values + 1),
                                            count * sizeof *values); // never of no size
    const char *cause = values ? fill(sidecar, values, count) : "there is not enough memory";
    if (!cause && !all_are_good(values, count))
        cause = "it holds a value that is not a positive number";
    if (!cause)
        return values;
    free(values);
    sidecar->state = SAMPLES_UNUSABLE;
    if (sidecar->path)
        error_set(problem, "sidecar %s is unusable: %s", sidecar->path, cause);
    else
        error_set(problem, "the list of samples is unusable: %s", cause);
    return NULL;
}

// While NVBench runs, its result file is empty and the sidecar folders fill. That must not count as
// a change, so the folders are ignored until the result has contents.
uint64_t stamp_with_sidecars(const char *result_path) {
    static const char *const suffixes[] = {"-bin", "-freqs-bin"};
    uint64_t stamp = file_stamp(result_path);
    struct stat info;
    if (stat(result_path, &info) != 0 || !info.st_size)
        return stamp;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *folder = named_after(result_path, suffixes[i]);
        stamp += file_stamp(folder);
        free(folder);
    }
    return stamp;
}

void sidecar_release(Sidecar *sidecar) {
    free(sidecar->path);
    sidecar->path = NULL;
}
