// Transcendental functions that give the same bits on every CPU and on the web.
//
// The C library picks its versions by the CPU's features, and they round differently. These
// use only + - * / and sqrt, which IEEE 754 fixes. Special values follow C's Annex F.
#pragma once

#include "base/math/vec2.h"

#define MATHS_PI 3.14159265358979323846
#define MATHS_TAU (2 * MATHS_PI)

double maths_sin(double x);
double maths_cos(double x);
double maths_tan(double x);
// (cos, sin) of an angle.
Vec2 maths_direction(double angle);
double maths_asin(double x);
double maths_acos(double x);
double maths_atan2(double y, double x);
double maths_exp(double x);
double maths_log(double x);
// These three are exact wherever the true result is a double: 10^2 is 100, and log10(1000) is 3.
double maths_log2(double x);
double maths_log10(double x);
double maths_pow(double x, double y);

// The result of an operation on `a` and `b`, with the NaN that x86-64 gives if it is one.
static inline double maths_portable_nan(double result, double a, double b) {
    if (__builtin_expect(result == result, 1)) return result;
    return a != a ? a : b != b ? b : -NAN;
}

static inline double maths_clamp(double x, double low, double high) {
    return x < low ? low : (x > high ? high : x);
}
