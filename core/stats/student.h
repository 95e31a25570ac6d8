// Student's t distribution.
#pragma once

// The t that |T| exceeds with probability `alpha`. The degrees of freedom need not be whole.
double student_critical(double alpha, double freedom);
