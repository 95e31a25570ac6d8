#include "core/model/problem.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <string.h>

Problem *problems_add(Problems *problems, ProblemKind kind, const char *path, const char *format,
                      ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(problems, (Problem){kind, .path = path ? text_printf_clean("%s", path) : NULL,
                                 .cause = text_vprintf_clean(format, arguments)});
    va_end(arguments);
    return vec_last(problems);
}

Problem *problems_add_error(Problems *problems, ProblemKind kind, const char *path,
                            const char *message, const char *effect) {
    char *lead = text_printf_clean("%s: ", path);
    size_t length = text_starts_with(message, lead) ? strlen(lead) : 0;
    free(lead);
    return problems_add(problems, kind, path, "%s%s", message + length, effect);
}

Problem *problems_add_copy(Problems *problems, const Problem *problem) {
    Problem copy = *problem;
    copy.path = copy.path ? mem_string(copy.path) : NULL;
    copy.cause = copy.cause ? mem_string(copy.cause) : NULL;
    vec_push(problems, copy);
    return vec_last(problems);
}

void problems_add_all(Problems *problems, const Problems *more) {
    for (size_t i = 0; i < more->count; i++)
        problems_add_copy(problems, &more->items[i]);
}

void problems_drop_repeats(Problems *problems) {
    Map seen = {0};
    Buf key = {0};
    size_t kept = 0;
    for (Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        buf_truncate(&key, 0);
        buf_add(&key, problem->path ? problem->path : "");
        buf_add(&key, problem->cause);
        if (map_claim(&seen, buf_text(&key))) {
            problems->items[kept++] = *problem;
        } else {
            free(problem->path);
            free(problem->cause);
        }
    }
    problems->count = kept;
    buf_release(&key);
    map_release(&seen);
}

void problems_release(Problems *problems) {
    for (size_t i = 0; i < problems->count; i++) {
        free(problems->items[i].path);
        free(problems->items[i].cause);
    }
    vec_release(problems);
}

ProblemMask problems_kinds(const Problems *problems) {
    ProblemMask kinds = 0;
    for (size_t i = 0; i < problems->count; i++)
        kinds |= 1U << problems->items[i].kind;
    return kinds;
}

size_t problems_count(const Problems *problems, ProblemMask kinds) {
    size_t count = 0;
    for (size_t i = 0; i < problems->count; i++)
        count += problem_mask_has(kinds, problems->items[i].kind);
    return count;
}

const char *problem_kind_word(ProblemKind kind) {
    static const char *const words[] = {
#define X(name, word) word,
        PROBLEM_KINDS(X)
#undef X
    };
    return words[kind];
}
