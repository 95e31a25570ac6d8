#include "core/stats/student.h"
#include "tests/support/support.h"

#include <math.h>

// One and two degrees of freedom have closed forms; the rest are from printed tables.
Test(student, matches_known_quantiles) {
    cr_expect_float_eq(student_critical(0.01, 1), tan(M_PI * 0.495), 1e-6);
    cr_expect_float_eq(student_critical(0.01, 2), 0.99 * sqrt(2 / (1 - 0.99 * 0.99)), 1e-6);
    cr_expect_float_eq(student_critical(0.01, 6), 3.707, 1e-3);
    cr_expect_float_eq(student_critical(0.05, 30), 2.042, 1e-3);
    cr_expect_float_eq(student_critical(0.01, 1e6), 2.576, 0.02);
}

Test(student, falls_as_the_freedom_grows) {
    for (int tenths = 10; tenths < 400; tenths++)
        cr_expect_gt(student_critical(0.01, tenths / 10.0),
                     student_critical(0.01, (tenths + 1) / 10.0));
}
