#include "core/config/criteria.h"

#include "core/base/text.h"
#include "core/kernels/totals.h"

const Rule rule_interval = {RULE_INTERVAL, "interval", .character = "the others are NVBench's"};
const Rule rule_robust = {RULE_ROBUST, "robust", "needs strong evidence", (1U << LIMIT_FINDING) - 1,
                          .uses_samples = true};
const Rule rule_gap = {RULE_GAP, "gap", "needs a gap; never SAME", .limits = 1U << LIMIT_GAP};
const Rule rule_noise = {RULE_NOISE, "noise", .character = "stdev; many false alarms"};
const Rule rule_single = {RULE_SINGLE, "single", .limits = 1U << LIMIT_GAP_WITHOUT_CLOCK};
const Rule rule_exact = {RULE_EXACT, "exact", .limits = 1U << LIMIT_GAP};
const Rule rule_runs = {RULE_RUNS, "runs", .limits = 1U << LIMIT_GAP | 1U << LIMIT_NOISE};

static const Rule *const rules[RULE_COUNT] = {&rule_interval, &rule_robust, &rule_gap, &rule_noise};

const Rule *rule_at(int index) {
    return rules[index];
}

const Rule *rule_find(const char *name, Error *error) {
    for (int i = 0; i < RULE_COUNT; i++)
        if (text_is_keyword(name, rules[i]->name))
            return rules[i];
    error_set(error, "unknown rule '%s'; use interval, robust, gap or noise", name);
    return NULL;
}

static bool parse_range(char *text, RunRange *range) {
    int64_t first, last;
    if (!text || !parse_integer(strsep(&text, "-"), &first))
        return false;
    last = first;
    if ((text && !parse_integer(text, &last)) || first < 1 || last < first)
        return false;
    *range = (RunRange){(size_t)first - 1, (size_t)last};
    return true;
}

bool run_ranges_parse(RunRange ranges[SIDE_COUNT], const char *text, Error *error) {
    char *copy = mem_string(text), *rest = copy;
    bool valid = parse_range(strsep(&rest, ","), &ranges[REF]) && parse_range(rest, &ranges[CMP]);
    free(copy);
    if (!valid)
        return fail(error, "expected two runs or ranges, such as 1-16,17-32, not '%s'", text);
    return ranges[REF].end <= ranges[CMP].first || ranges[CMP].end <= ranges[REF].first ||
           fail(error, "the ranges of '%s' overlap", text);
}

Label run_range_describe(RunRange range) {
    return range.end == range.first + 1 ? label_printf("%zu", range.end)
                                        : label_printf("%zu-%zu", range.first + 1, range.end);
}

// Another metric that is gated beside a total needs a row for each shape of launch.
bool criteria_want_whole_kernels(const Criteria *criteria) {
    bool are_all_totals = true;
    for (size_t i = 0; i < criteria->named.count; i++)
        are_all_totals &= metric_is_kernel_total(criteria->named.items[i]);
    return metric_is_kernel_total(criteria->metric) &&
           (are_all_totals || !names_include(&criteria->named, criteria->metric));
}
