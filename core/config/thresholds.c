#include "core/config/thresholds.h"

#include "core/base/suggest.h"
#include "core/base/text.h"

#include <float.h>
#include <stdlib.h>

static const LimitInfo limits[LIMIT_COUNT] = {
    {"clear_gap.relative", {0.005, 0.01, 0.0025}, DBL_MAX, "min gap for FAST or SLOW"},
    {"clear_gap.without_clock", {0.05, 0.1, 0.02}, INFINITY, "min gap without clock data"},
    {"same.center_relative", {0.005, 0.0025, 0.01}, DBL_MAX, "max median shift for SAME"},
    {"same.overlap_fraction", {0.5, 0.75, 0.25}, 1, "min overlap for SAME"},
    {"same.relative_dispersion_ceiling", {0.02, 0.01, 0.05}, DBL_MAX, "max noise if no samples"},
    {"bulk.sample_coverage", {0.97, 0.995, 0.9}, 1, "min % of samples matched"},
    {"bulk.support_coverage", {0.8, 0.9, 0.6}, 1, "min % of values matched"},
    {"bulk.rare_support.sample_fraction", {0.001, 0.001, 0.001}, 1, "rarer values are ignored"},
    {"bulk.rare_support.max_removed_sample_fraction",
     {0.01, 0.005, 0.02},
     1,
     "max % ignored as rare"},
    {"findings.min_change", {0.01, 0.01, 0.01}, DBL_MAX, "min change for a finding"},
};

static const char *const preset_names[PRESET_COUNT] = {"default", "strict", "permissive"};

const LimitInfo *limit_info(Limit limit) {
    return &limits[limit];
}

const char *preset_name(Preset preset) {
    return preset_names[preset];
}

double threshold(const Thresholds *thresholds, Limit limit) {
    return thresholds->is_set[limit] ? thresholds->values[limit]
                                     : limits[limit].presets[thresholds->preset];
}

Label threshold_in_percent(const Thresholds *thresholds, Limit limit) {
    double value = threshold(thresholds, limit);
    return label_printf(isinf(value) ? "%g" : "%g%%", value * 100);
}

bool threshold_is_suspect(const Thresholds *thresholds, Limit limit) {
    double value = threshold(thresholds, limit);
    return limit_info(limit)->most > 1 && value >= 1 && isfinite(value);
}

bool threshold_is_changed(const Thresholds *thresholds, Limit limit) {
    return threshold(thresholds, limit) != limits[limit].presets[thresholds->preset];
}

bool thresholds_set_preset(Thresholds *thresholds, const char *name, Error *error) {
    for (Preset preset = 0; preset < PRESET_COUNT; preset++) {
        if (text_is_keyword(name, preset_names[preset])) {
            thresholds->preset = preset;
            return true;
        }
    }
    return fail(error, "unknown preset '%s'; use default, strict or permissive", name);
}

bool thresholds_set(Thresholds *thresholds, Limit limit, double value, Error *error) {
    const LimitInfo *info = &limits[limit];
    if (!(value >= 0 && value <= info->most))
        return fail(error, "%s must be %s, not %g", info->key,
                    info->most == 1     ? "between 0 and 1"
                    : isinf(info->most) ? "0 or more"
                                        : "finite, and 0 or more",
                    value);
    thresholds->values[limit] = fabs(value); // no negative zero
    thresholds->is_set[limit] = true;
    return true;
}

bool limit_find(const char *key, Limit *limit, Error *error) {
    Suggestions nearest = {.word = key};
    for (*limit = 0; *limit < LIMIT_COUNT; ++*limit) {
        if (text_equal(key, limits[*limit].key))
            return true;
        suggestions_offer(&nearest, limits[*limit].key);
    }
    return fail(error, "unknown threshold '%s'; nearest: %s", key, nearest.candidates[0]);
}

bool thresholds_assign(Thresholds *thresholds, const char *assignment, Error *error) {
    if (!strchr(assignment, '='))
        return fail(error, "expected KEY=VALUE, not '%s'", assignment);
    char *value = mem_string(assignment), *key = strsep(&value, "=");
    Limit limit;
    double number;
    value = text_trim(value);
    bool done = limit_find(text_trim(key), &limit, error) &&
                (parse_fraction(value, &number) ||
                 fail(error, "%s needs a number such as 0.01 or 1%%, not '%s'", limits[limit].key,
                      value)) &&
                thresholds_set(thresholds, limit, number, error);
    free(key);
    return done;
}
