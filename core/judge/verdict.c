#include "core/judge/verdict.h"

static const struct {
    const char *word, *key;
} statuses[] = {
#define X(name, word, key) {word, key},
    STATUSES(X)
#undef X
};

static const ReasonInfo reasons[REASON_COUNT] = {
#define X(name, ...) [REASON_##name] = {__VA_ARGS__},
    REASONS(X)
#undef X
};

const char *status_word(Status status) {
    return statuses[status].word;
}

const char *status_key(Status status) {
    return statuses[status].key;
}

Reason centers_problem(const Estimate sides[SIDE_COUNT]) {
    double ref = sides[REF].interval.center, cmp = sides[CMP].interval.center;
    if (!sides[REF].has_center || !sides[CMP].has_center)
        return REASON_CENTER_MISSING;
    if (!isfinite(ref) || !isfinite(cmp))
        return REASON_CENTER_NONFINITE;
    return ref <= 0 || cmp <= 0 ? REASON_CENTER_NONPOSITIVE : REASON_NONE;
}

const ReasonInfo *reason_info(Reason reason) {
    return &reasons[reason];
}
