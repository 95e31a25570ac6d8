// Time that only moves forward, for deadlines.
#pragma once

#include <math.h>
#include <time.h>

// In seconds.
static inline double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// The timeout for poll() that ends at the deadline, which may be infinite.
static inline int clock_timeout(double deadline) {
    return isinf(deadline) ? -1 : (int)ceil(fmax(0, deadline - clock_now()) * 1e3);
}
