#include "core/view/script.h"

#include "core/base/text.h"

#define ONLY(status) (1U << STATUS_##status)

static const Script scripts[] = {
    {
        &rule_robust,
        "nvbench-compare-robust",
        "intervals",
        .shows_unusable = true,
        .refuses_no_files = true,
        .refuses_unpaired = true,
        .scopes_axes = true,
        .totals = {{"Unchanged", "shown to be the same", ONLY(SAME)},
                   {"Improvement", "faster, with a clear gap", ONLY(FAST)},
                   {"Regression", "slower, with a clear gap", ONLY(SLOW)},
                   {"Ambiguous", "not enough evidence", ONLY(AMBG)},
                   {"Unknown", "no usable data", ONLY(UNKNOWN)}},
    },
    {
        &rule_gap,
        "nvbench_compare.py",
        "classic",
        .ambiguous = "UNDECIDED",
        .threshold_is_fraction = true,
        .refuses_unpaired = true,
        .scopes_axes = true,
        .totals = {{"Pass", "this rule never says SAME", ONLY(SAME)},
                   {"Improvement", "faster, with a clear gap", ONLY(FAST)},
                   {"Regression", "slower, with a clear gap", ONLY(SLOW)},
                   {"Undecided", "no clear gap in both time and cycles", ONLY(AMBG)},
                   {"Unknown", "no usable data", ONLY(UNKNOWN)}},
    },
    {
        &rule_noise,
        "nvbench-compare-legacy",
        "classic",
        .threshold_is_fraction = true,
        .failures = ONLY(FAST) | ONLY(SLOW),
        .totals = {{"Pass", "within the smaller noise", ONLY(SAME)},
                   {"Unknown", "no usable noise", ONLY(UNKNOWN)},
                   {"Failure", "beyond the smaller noise, either way", ONLY(FAST) | ONLY(SLOW)}},
    },
};

const Script *script_find(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (text_equal(name, scripts[i].rule->name))
            return &scripts[i];
    error_set(error, "unknown script '%s'; use gap, robust or noise", name);
    return NULL;
}

const Script *script_for_program(const char *program) {
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (text_equal(program, scripts[i].program))
            return &scripts[i];
    return NULL;
}

bool script_counts(const Script *script, const Row *row) {
    if (!row->group->benchmarks[REF] || !row->group->benchmarks[CMP])
        return false;
    if (!row->states[REF] || !row->states[CMP])
        return script->refuses_unpaired;
    return script->shows_unusable || row->verdict.status != STATUS_UNKNOWN || !row->verdict.reason;
}
