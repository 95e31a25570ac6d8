#include "core/run/executable.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Returns an errno value.
static int problem_with(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return errno;
    if (!S_ISREG(info.st_mode))
        return S_ISDIR(info.st_mode) ? EISDIR : EACCES;
    return access(path, X_OK) == 0 ? 0 : errno;
}

bool executable_is_runnable(const char *path) {
    return !problem_with(path);
}

char *executable_on_path(const char *name, bool (*fits)(const char *path)) {
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
        int length = (int)strcspn(at, ":");
        char *path = string_printf("%.*s/%s", length, at, name);
        if (length && fits(path))
            return path;
        free(path);
        at += length;
    }
    return NULL;
}

char *executable_find(const char *name, Error *error) {
    bool is_bare = !strchr(name, '/');
    int problem = problem_with(name);
    if (!problem)
        return string_printf("%s%s", is_bare || *name == '-' ? "./" : "", name);
    char *found = is_bare ? executable_on_path(name, executable_is_runnable) : NULL;
    if (!found)
        error_set(error, "%s: %s", name, problem == EACCES ? "not executable" : strerror(problem));
    return found;
}

// Stripping leaves all of these: the symbols that a shared framework is called by, its library's
// name, and the texts of a framework that is linked in.
static const struct {
    const char *text;
    ExecutableKind kind;
} marks[] = {
    {"_ZN7nvbench", KIND_NVBENCH},
    {"libnvbench.so", KIND_NVBENCH},
    {"nv/cold/time/gpu/mean", KIND_NVBENCH},
    {"_ZN9benchmark22RunSpecifiedBenchmarks", KIND_GOOGLE_BENCHMARK},
    {"_ZN9benchmark8internal25RegisterBenchmarkInternal", KIND_GOOGLE_BENCHMARK},
    {"libbenchmark_main.so", KIND_GOOGLE_BENCHMARK},
    {"[--benchmark_out_format=<", KIND_GOOGLE_BENCHMARK},
};

// A bit for each kind that has a mark in the bytes.
static unsigned kinds_marked(const char *bytes, size_t length) {
    unsigned kinds = 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(bytes, length, marks[i].text, strlen(marks[i].text)))
            kinds |= 1U << marks[i].kind;
    return kinds;
}

static unsigned scan(int fd) {
    enum { STEP = 1 << 20, OVERLAP = 64 };
    char *bytes = mem_zeroed(OVERLAP + STEP, 1);
    ssize_t count = fd_read(fd, bytes + OVERLAP, STEP);
    bool is_binary = text_starts_with(bytes + OVERLAP, "\177ELF");
    unsigned kinds = 0;
    for (; is_binary && count > 0; count = fd_read(fd, bytes + OVERLAP, STEP)) {
        kinds |= kinds_marked(bytes, OVERLAP + (size_t)count);
        memmove(bytes, bytes + count, OVERLAP);
    }
    free(bytes);
    return kinds;
}

// A program with the marks of both, as this one has, might reject the arguments of either.
ExecutableKind executable_kind(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return KIND_OTHER;
    unsigned kinds = scan(fd);
    close(fd);
    if (kinds == 1U << KIND_NVBENCH)
        return KIND_NVBENCH;
    return kinds == 1U << KIND_GOOGLE_BENCHMARK ? KIND_GOOGLE_BENCHMARK : KIND_OTHER;
}
