#include "core/stats/student.h"

#include <math.h>

enum { MOST_TERMS = 300, MOST_STEPS = 60 };

// Beyond this the quantiles have settled to three digits, and tgamma would overflow.
static const double MOST_FREEDOM = 300;

// The continued fraction of the incomplete beta function, by Lentz's method.
static double beta_fraction(double a, double b, double x) {
    double c = 1, d = 1 / (1 - (a + b) * x / (a + 1)), value = d;
    for (int term = 2; term < MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                    : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 / (1 + numerator * d);
        c = 1 + numerator / c;
        value *= c * d;
        if (fabs(c * d - 1) < 1e-12)
            break;
    }
    return value;
}

// Newton's method on the logarithms of t and of its tail, which are nearly in line. It starts where
// the fraction converges fast, and suits an alpha of 0.1 or less.
double student_critical(double alpha, double freedom) {
    freedom = fmin(freedom, MOST_FREEDOM);
    double half = freedom / 2, beta = tgamma(half) / tgamma(half + 0.5) * sqrt(M_PI), t = 3;
    for (int i = 0; i < MOST_STEPS; i++) {
        double x = freedom / (freedom + t * t), fraction = beta_fraction(half, 0.5, x);
        double tail = pow(x, half) * sqrt(1 - x) / beta * fraction / half;
        double step = log(tail / alpha) * fraction / freedom;
        t *= exp(step);
        if (fabs(step) < 1e-10)
            break;
    }
    return t;
}
