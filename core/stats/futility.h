// Whether more runs are likely to decide a change: Spiegelhalter's predictive power, which a
// sequential trial uses to stop for futility.
#pragma once

#include "core/stats/noise.h"

// The probability that, with `added` more runs a side, the change will be either within the
// allowance or clearly beyond the tolerance; both are fractions. `change` is what the model made of
// the contrast.
double predictive_power(const NoiseModel *model, const Contrast *contrast, const Change *change,
                        double tolerance, double allowance, double added);
