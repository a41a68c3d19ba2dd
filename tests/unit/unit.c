#include "unit.h"

#include <math.h>

void unit_assert_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.17g, not within %g of %.17g\n", what, actual, tolerance, expected);
    _fail(file, line);
}
