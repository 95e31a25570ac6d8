#include "core/read/action_units.h"

#include "core/base/text.h"
#include "core/model/direction.h"

#include <strings.h>

typedef struct {
    const char *name;
    double scale; // to seconds or to bytes
} NamedScale;

static const NamedScale times[] = {{"ps", 1e-12},
                                   {"ns", 1e-9},
                                   {"nsec", 1e-9},
                                   {"nanoseconds", 1e-9},
                                   {"us", 1e-6},
                                   {"µs", 1e-6},
                                   {"μs", 1e-6},
                                   {"usec", 1e-6},
                                   {"ms", 1e-3},
                                   {"microseconds", 1e-6},
                                   {"milliseconds", 1e-3},
                                   {"msec", 1e-3},
                                   {"s", 1},
                                   {"sec", 1},
                                   {"second", 1},
                                   {"seconds", 1},
                                   {"min", 60},
                                   {"minute", 60},
                                   {"minutes", 60},
                                   {"hour", 3600},
                                   {0}};

static const NamedScale sizes[] = {{"B", 1},        {"bytes", 1},    {"Bytes", 1},    {"kB", 1e3},
                                   {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},
                                   {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {0}};

// 0 if the name is not in the table.
static double scale_of(const NamedScale *table, int compare(const char *, const char *),
                       const char *name) {
    for (const NamedScale *entry = table; name && entry->name; entry++)
        if (compare(entry->name, name) == 0)
            return entry->scale;
    return 0;
}

// The directions are those of biggerIsBetter in the action's src/write.ts.
const ActionTool *action_tool_find(const char *name) {
    static const ActionTool tools[] = {
        {"benchmarkdotnet", .direction = LESS_IS_BETTER},
        {"benchmarkjs", .direction = MORE_IS_BETTER},
        {"benchmarkluau", .direction = LESS_IS_BETTER},
        {"cargo", .direction = LESS_IS_BETTER},
        {"catch2", .direction = LESS_IS_BETTER},
        {"customBiggerIsBetter", MORE_IS_BETTER, .repeats = true},
        {"customSmallerIsBetter", LESS_IS_BETTER, .repeats = true},
        {"go", LESS_IS_BETTER, "Procs", "times\n", true}, // "4 procs" follows
        {"googlecpp", LESS_IS_BETTER, .repeats = true},
        {"jmh", LESS_IS_BETTER, "Threads", .lead = "threads:"},
        {"julia", .direction = LESS_IS_BETTER},
        {"pytest", .direction = MORE_IS_BETTER},
    };
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (text_equal(name, tools[i].name))
            return &tools[i];
    return NULL;
}

// A unit such as "ns/iter" or "ops/sec". Each scale is 0 where the unit has no such part.
typedef struct {
    Label text;
    double time, size, prefix, per_time;
    bool is_count; // it is named like a count or a loss, as "allocs/op" and "errors/s" are
    bool is_rate;  // it is known to be work in a time, as "MB/s", "ops/ms" and "GFLOPS" are
} UnitParts;

static bool is_listed(const char *const *list, const char *word) {
    while (*list && !text_is_keyword(word, *list))
        list++;
    return *list;
}

// The unit without those leading words that leave its meaning alone, as in "output tokens/s".
static const char *without_qualifiers(const char *unit) {
    static const char *const neutral[] = {"input", "output", "total", "bf16", "fp8", "fp16",
                                          "fp32",  "fp64",   "int8",  "tf32", NULL};
    size_t length = strcspn(unit, " ");
    bool is_neutral =
        unit[length] && is_listed(neutral, label_printf("%.*s", (int)length, unit).text);
    return is_neutral ? without_qualifiers(unit + length + 1) : unit;
}

// Whether more is better of a unit with this numerator. "FLOPS" is a rate, but "MFLOP" and "FLOPs"
// are amounts. If the user chose the suite's direction, only a plain rate overrules it: "reads/s"
// may be a cost, and a further word may turn the meaning, as in "slow queries/s".
static bool is_named_as_rate(const char *above, bool is_per_time, bool is_chosen) {
    static const char *const likely_work[] = {
        "batches", "calls",   "cells", "docs",   "edges", "events",  "hashes",
        "lines",   "packets", "pix",   "points", "reads", "records", "transactions",
        "tx",      "txn",     "txns",  "writes", NULL};
    if (strpbrk(above, is_chosen ? " -_" : " ") ||
        (!is_per_time && strcasestr(above, "flop") && !strstr(above, "FLOPS")))
        return false;
    if (is_per_time && !is_chosen && is_listed(likely_work, above))
        return true;
    MetricInfo info =
        metric_of_column("", label_printf("%s%s", above, is_per_time ? "/s" : "").text, UNIT_NONE);
    return info.direction == MORE_IS_BETTER && !info.is_unsure;
}

// Steps over the prefix of a rate's numerator, as in "Gelem" or "M items", and returns its scale; 0
// if there is none. Some tools choose it anew for each value.
static double take_prefix(const char **above) {
    static const NamedScale prefixes[] = {
        {"thousand", 1e3}, {"million", 1e6}, {"billion", 1e9}, {"k", 1e3},  {"K", 1e3},
        {"M", 1e6},        {"G", 1e9},       {"T", 1e12},      {"P", 1e15}, {0}};
    for (const NamedScale *prefix = prefixes; prefix->name; prefix++) {
        if (!text_starts_with(*above, prefix->name))
            continue;
        const char *rest = *above + strlen(prefix->name);
        if (!*rest || *rest == ' ' ||
            (!strpbrk(rest, "-_") && is_named_as_rate(rest, true, false))) {
            *above = rest + (*rest == ' ');
            return prefix->scale;
        }
    }
    return 0;
}

static UnitParts parse_unit(const char *unit, const ActionTool *tool) {
    // Go may append other metrics.
    UnitParts parts = {.text = label_printf("%.*s", (int)strcspn(unit, "\t"), unit)};
    Label copy = parts.text;
    char *below = copy.text, *above = text_trim(strsep(&below, "/"));
    parts.time = scale_of(times, strcasecmp, above);
    parts.size = scale_of(sizes, strcmp, above); // case tells a byte from a bit
    parts.per_time = scale_of(times, strcasecmp, below ? text_trim(below) : NULL);
    if (parts.time != 0 || parts.size != 0) {
        parts.is_rate = parts.size != 0 && parts.per_time != 0;
        return parts;
    }
    parts.is_count = metric_of_column("", above, UNIT_NONE).is_tally;
    if (below && parts.per_time == 0)
        return parts;
    char *per = below ? NULL : strstr(above, " per ");
    bool has_per = per && scale_of(times, strcasecmp, per + strlen(" per ")) != 0;
    *(has_per ? per : above + strcspn(above, "(")) = '\0'; // as in "TFLOPS (fp16)"
    const char *work = without_qualifiers(text_trim(above));
    if (below || has_per)
        parts.prefix = take_prefix(&work);
    parts.is_rate =
        is_named_as_rate(work, below || has_per, !tool || text_starts_with(tool->name, "custom"));
    return parts;
}

// A result has one record for each name, so metrics that differ share only their short name.
static MetricInfo name_metric(const UnitParts *unit) {
    bool is_rate = unit->is_rate;
    if (unit->time != 0 && unit->per_time == 0)
        return (MetricInfo){"time", "time", .unit = UNIT_SECONDS};
    if (unit->size != 0 && unit->per_time != 0)
        return (MetricInfo){"bandwidth", "bandwidth", .unit = UNIT_BYTES_PER_SECOND};
    if (unit->size != 0)
        return (MetricInfo){"size", "size", .unit = UNIT_BYTES};
    if (unit->time == 0 && unit->per_time != 0)
        return (MetricInfo){is_rate ? "throughput" : "frequency", "throughput",
                            .unit = UNIT_ITEMS_PER_SECOND};
    if (unit->is_count && !is_rate)
        return (MetricInfo){"count", "value", .unit = UNIT_COUNT};
    return (MetricInfo){is_rate ? "rate" : "value", "value", .unit = UNIT_NONE};
}

Direction action_tool_direction(const ActionTool *tool) {
    return tool ? tool->direction : LESS_IS_BETTER;
}

// The action declares that less is better even for Go's MB/s and JMH's ops/s, so a known rate
// overrules the suite.
Conversion action_conversion(const char *text, const ActionTool *tool) {
    UnitParts unit = parse_unit(text, tool);
    MetricInfo info = name_metric(&unit);
    bool is_converted = info.unit != UNIT_NONE && info.unit != UNIT_COUNT;
    info.preference = 1;
    info.direction = action_tool_direction(tool);
    if (unit.is_rate)
        info.direction = MORE_IS_BETTER;
    else if (!tool && !is_converted)
        info.basis = BASIS_NOTHING;
    if (!is_converted)
        return (Conversion){info, 1, unit.text};
    double above = unit.time + unit.size + unit.prefix;
    return (Conversion){info, .scale = (above != 0 ? above : 1) /
                                       (unit.per_time != 0 ? unit.per_time : 1)};
}
