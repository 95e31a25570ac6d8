// The thresholds of the rules: a preset, and the values that override it. Plain values.
#pragma once

#include "core/base/error.h"
#include "core/base/number.h"

typedef enum {
    LIMIT_GAP,
    LIMIT_GAP_WITHOUT_CLOCK,
    LIMIT_CENTERS,
    LIMIT_OVERLAP,
    LIMIT_NOISE,
    LIMIT_SAMPLE_COVERAGE,
    LIMIT_SUPPORT_COVERAGE,
    LIMIT_RARE_SHARE,
    LIMIT_RARE_TOTAL,
    LIMIT_FINDING,
    LIMIT_COUNT,
} Limit;

typedef enum { PRESET_DEFAULT, PRESET_STRICT, PRESET_PERMISSIVE, PRESET_COUNT } Preset;

typedef struct {
    const char *key;
    double presets[PRESET_COUNT];
    double most; // the range starts at 0
    const char *meaning;
} LimitInfo;

// All zeros is the default preset.
typedef struct {
    Preset preset;
    bool is_set[LIMIT_COUNT];
    double values[LIMIT_COUNT];
} Thresholds;

const LimitInfo *limit_info(Limit limit);
const char *preset_name(Preset preset);

double threshold(const Thresholds *thresholds, Limit limit);
// "0.5%", or "inf".
Label threshold_in_percent(const Thresholds *thresholds, Limit limit);
// Whether it differs from the preset's value.
bool threshold_is_changed(const Thresholds *thresholds, Limit limit);
// Whether it is 100% or more, and so was probably meant as a percentage.
bool threshold_is_suspect(const Thresholds *thresholds, Limit limit);

// Each leaves the thresholds as they were if it fails.
bool thresholds_set_preset(Thresholds *thresholds, const char *name, Error *error);
bool thresholds_set(Thresholds *thresholds, Limit limit, double value, Error *error);
// "KEY=VALUE", where the value is a fraction or a percentage: "0.01" or "1%".
bool thresholds_assign(Thresholds *thresholds, const char *assignment, Error *error);
bool limit_find(const char *key, Limit *limit, Error *error);
