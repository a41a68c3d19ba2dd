// Replaces the C library's fmin, fmax and round, which differ between platforms in the sign of a
// zero and next to a half. The build includes this in every file of the engine.
#pragma once

#include <math.h>

// Of two equal numbers, 0 wins over -0; of a number and a NaN, the number.
static inline double portable_tie(double a, double b) {
    return a != a || (a == b && signbit(a)) ? b : a;
}

static inline double portable_fmin(double a, double b) {
    return __builtin_islessgreater(a, b) ? (a < b ? a : b) : portable_tie(a, b);
}

static inline double portable_fmax(double a, double b) {
    return __builtin_islessgreater(a, b) ? (a > b ? a : b) : portable_tie(a, b);
}

// The subtraction is exact, where x + 0.5 is not.
static inline double portable_round(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

#define fmin portable_fmin
#define fmax portable_fmax
#define round(x) portable_round(x)
