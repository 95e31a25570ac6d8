// Problems: whatever the reader of a comparison must be told besides its rows. Readers, loaders and
// the conclusion all add to lists of this one type. Decisions go by the kind, and never by the
// words.
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"

#include <stdbool.h>
#include <stdint.h>

// The gravest first. The word is the one that labels a gate's reasons.
#define PROBLEM_KINDS(X)                                                                           \
    X(UNREADABLE, "unreadable")     /* an input, or it is out of date */                           \
    X(DAMAGED, "damaged")           /* the samples of a row */                                     \
    X(UNCOVERED, "not covered")     /* what the command line asked for was not judged */           \
    X(INCOMPARABLE, "incomparable") /* it was read, but says nothing of better or worse */         \
    X(SLOWER, "slower")                                                                            \
    X(FAILED, "failed")             /* or crashed, or vanished */                                  \
    X(OPEN, "open")                 /* a history's slowdown that is neither mended nor accepted */ \
    X(INCONCLUSIVE, "inconclusive") /* it looks worse, and only another run can tell */            \
    X(UNDECIDED, "undecided")       /* its interval reaches a slowdown */                          \
    X(ACCEPTED, "accepted")         /* by an entry of the config file */                           \
    X(TOLERATED, "tolerated")       /* it passes only by its benchmark's own tolerance */          \
    X(UNGATED, "not gated")         /* a metric that no gate covers is worse */                    \
    X(UNUSED, "unused entry")       /* of [[accept]], which can be deleted */                      \
    X(WARNING, "warning")

typedef enum {
#define X(name, word) PROBLEM_##name,
    PROBLEM_KINDS(X)
#undef X
        PROBLEM_KIND_COUNT
} ProblemKind;

// A set of kinds, with bit `1 << kind` for each.
typedef unsigned ProblemMask;

#define PROBLEM_BIT(name) (1U << PROBLEM_##name)

static inline bool problem_mask_has(ProblemMask mask, ProblemKind kind) {
    return mask >> kind & 1;
}

// The mask must not be empty.
static inline ProblemKind problem_mask_gravest(ProblemMask mask) {
    return (ProblemKind)__builtin_ctz(mask);
}

// It is about a file, a row, a finding, a shift of the whole suite, or none of those. It owns its
// strings, which are safe to show, and borrows the rest.
typedef struct {
    ProblemKind kind;
    uint32_t others; // how many more rows of the benchmark have the same problem
    char *path;
    const struct Row *row;
    const struct Finding *finding;
    const struct Shift *shift;
    const struct Slowdown *slowdown; // of the row, if it is open
    char *cause;                     // NULL where what it is about says it
} Problem;

typedef VEC(Problem) Problems;

// `path` may be NULL. The result is valid until the list next grows.
PRINTF_LIKE(4)
Problem *problems_add(Problems *problems, ProblemKind kind, const char *path, const char *format,
                      ...);
// The same for the message of an Error, which starts with the path that it is about. `effect`,
// which may be empty, follows it.
Problem *problems_add_error(Problems *problems, ProblemKind kind, const char *path,
                            const char *message, const char *effect);
Problem *problems_add_copy(Problems *problems, const Problem *problem);
void problems_add_all(Problems *problems, const Problems *more);
// Keeps the first of those that have the same path and cause. All must have a cause.
void problems_drop_repeats(Problems *problems);
void problems_release(Problems *problems);

ProblemMask problems_kinds(const Problems *problems);
size_t problems_count(const Problems *problems, ProblemMask kinds);
const char *problem_kind_word(ProblemKind kind);
