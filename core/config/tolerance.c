#include "core/config/tolerance.h"

#include "core/base/number.h"
#include "core/base/text.h"

static const double GPU_ALLOWANCE = 1e-6;

Tolerance tolerance_default(const Tolerances *tolerances) {
    return (Tolerance){tolerances->fraction, tolerances->gpu_time,
                       tolerances->has_gpu_time ? tolerances->gpu_time : GPU_ALLOWANCE, NULL};
}

// A pattern that is too costly to match does not count, so it cannot widen a tolerance.
Tolerance tolerance_for(const Tolerances *tolerances, const char *file, const char *benchmark) {
    Tolerance tolerance = tolerance_default(tolerances);
    for (size_t i = 0; i < tolerances->benchmark_count && !tolerance.pattern; i++) {
        if (name_filter_match(tolerances->benchmarks[i].filter, file, benchmark) == NAME_SHOWN) {
            tolerance.pattern = &tolerances->benchmarks[i];
            tolerance.fraction = tolerance.pattern->fraction;
        }
    }
    return tolerance;
}

// One flaky benchmark may well be allowed to double, but a whole suite seldom is.
Tolerance tolerance_as_meant(const Tolerances *tolerances, Tolerance tolerance) {
    ToleranceSource source = tolerance.pattern ? tolerance.pattern->source : tolerances->source;
    if (source.is_bare && tolerance.fraction >= (tolerance.pattern ? 2 : 1))
        tolerance.fraction /= 100;
    if (tolerance.gpu_time >= 0.1)
        tolerance.gpu_time = tolerance.gpu_allowance = tolerance.gpu_time * 1e-6;
    return tolerance;
}

bool tolerance_equal(const Tolerance *a, const Tolerance *b) {
    return a->fraction == b->fraction && a->gpu_time == b->gpu_time &&
           a->gpu_allowance == b->gpu_allowance;
}

bool tolerances_are_default(const Tolerances *tolerances) {
    return tolerances->fraction == DEFAULT_TOLERANCES.fraction && !tolerances->has_gpu_time &&
           !tolerances->benchmark_count;
}

bool is_tolerance_key(const char *key) {
    return text_equal(key, TOLERANCE_TABLE) || text_starts_with(key, TOLERANCE_TABLE ".");
}

static BenchmarkTolerance *find_pattern(const ToleranceSettings *settings, const char *pattern) {
    for (size_t i = 0; i < settings->benchmarks.count; i++)
        if (text_equal(name_filter_pattern(settings->benchmarks.items[i].filter), pattern))
            return &settings->benchmarks.items[i];
    return NULL;
}

static bool set_for_pattern(ToleranceSettings *settings, const char *pattern, double fraction,
                            ToleranceSource source, Error *error) {
    BenchmarkTolerance *earlier = find_pattern(settings, pattern);
    if (earlier) {
        *earlier = (BenchmarkTolerance){earlier->filter, fraction, source};
        return true;
    }
    NameFilter *filter = name_filter_new(pattern, error);
    if (!filter)
        return fail(error, "bad regex '%s': %s", pattern, error->text);
    vec_push(&settings->benchmarks, (BenchmarkTolerance){filter, fraction, source});
    return true;
}

bool tolerance_settings_set(ToleranceSettings *settings, const char *key, double value,
                            ToleranceSource source, Error *error) {
    static const char prefix[] = TOLERANCE_BENCHMARKS_TABLE ".";
    bool is_pattern = text_starts_with(key, prefix);
    bool is_fraction = text_equal(key, TOLERANCE_DEFAULT_KEY);
    if (!is_pattern && !is_fraction && !text_equal(key, TOLERANCE_GPU_TIME_KEY))
        return fail(error,
                    "unknown key %s; [" TOLERANCE_TABLE "] has default and gpu_time, and patterns "
                    "go in [" TOLERANCE_BENCHMARKS_TABLE "]",
                    key);
    if (!(value >= 0) || (isinf(value) && !is_pattern))
        return fail(error, "%s must be %s0 or more, not %g", key, is_pattern ? "" : "finite, and ",
                    value);
    settings->is_given = true;
    value = fabs(value); // no negative zero
    if (is_pattern)
        return set_for_pattern(settings, key + strlen(prefix), value, source, error);
    if (is_fraction) {
        settings->fraction = value;
        settings->source = source;
        return settings->has_fraction = true;
    }
    settings->gpu_time = value;
    return settings->has_gpu_time = true;
}

void tolerance_settings_inherit(ToleranceSettings *settings, ToleranceSettings *lower) {
    if (!settings->has_fraction) {
        settings->fraction = lower->fraction;
        settings->source = lower->source;
    }
    if (!settings->has_gpu_time)
        settings->gpu_time = lower->gpu_time;
    settings->has_fraction |= lower->has_fraction;
    settings->has_gpu_time |= lower->has_gpu_time;
    settings->is_given |= lower->is_given;
    for (size_t i = 0; i < lower->benchmarks.count; i++) {
        BenchmarkTolerance *inherited = &lower->benchmarks.items[i];
        if (!find_pattern(settings, name_filter_pattern(inherited->filter))) {
            vec_push(&settings->benchmarks, *inherited);
            inherited->filter = NULL;
        }
    }
    tolerance_settings_release(lower);
}

Tolerances tolerances_from(const ToleranceSettings *settings, Arena *arena) {
    size_t count = settings->benchmarks.count;
    return (Tolerances){
        settings->has_fraction ? settings->fraction : DEFAULT_TOLERANCES.fraction,
        settings->source,
        settings->has_gpu_time ? settings->gpu_time : DEFAULT_TOLERANCES.gpu_time,
        settings->has_gpu_time,
        arena_copy(arena, settings->benchmarks.items, count, sizeof(BenchmarkTolerance)),
        count};
}

void tolerance_settings_release(ToleranceSettings *settings) {
    for (size_t i = 0; i < settings->benchmarks.count; i++)
        name_filter_free(settings->benchmarks.items[i].filter);
    vec_release(&settings->benchmarks);
    *settings = (ToleranceSettings){0};
}
