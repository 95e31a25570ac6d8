// How two intervals relate. Every row is judged again at a key, and passing intervals to a call
// would be most of that work, so all of this is inline.
#pragma once

#include "core/base/number.h"
#include "core/judge/verdict.h"

#define NO_INTERVAL ((Interval){NAN, NAN, NAN})

static inline bool interval_is_valid(Interval interval) {
    return interval.low > 0 && interval.low <= interval.center &&
           interval.center <= interval.high && isfinite(interval.high);
}

// The interval if its three numbers are good and in order, else all NAN.
static inline Interval interval_checked(double low, double center, double high) {
    Interval interval = {low, center, high};
    return interval_is_valid(interval) ? interval : NO_INTERVAL;
}

static inline Interval interval_scaled(Interval interval, double factor) {
    return interval_checked(interval.low * factor, interval.center * factor,
                            interval.high * factor);
}

// (a - b) / min(a, b).
static inline double symmetric_diff(double a, double b) {
    return (a - b) / lesser(a, b);
}

// How far `upper` starts above the end of `lower`, relatively; not positive if they meet.
static inline double interval_gap(Interval lower, Interval upper) {
    return symmetric_diff(upper.low, lower.high);
}

// The side where CMP's interval lies: SLOW for above REF's, FAST for below it.
static inline Status gap_direction(Interval ref, Interval cmp) {
    return interval_gap(ref, cmp) >= interval_gap(cmp, ref) ? STATUS_SLOW : STATUS_FAST;
}

static inline double gap_towards(Status direction, Interval ref, Interval cmp) {
    return direction == STATUS_SLOW ? interval_gap(ref, cmp) : interval_gap(cmp, ref);
}

// The share of the narrower interval that the other covers.
static inline double interval_overlap(Interval a, Interval b) {
    if (!interval_is_valid(a) || !interval_is_valid(b))
        return NAN;
    double shared = lesser(a.high, b.high) - greater(a.low, b.low);
    double narrower = lesser(a.high - a.low, b.high - b.low);
    if (shared < 0)
        return 0;
    return narrower > 0 ? shared / narrower : 1;
}
