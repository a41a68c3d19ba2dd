// Numbers of about 106 bits, held as the sum of two doubles (Dekker, 1971). The maths functions
// work in these where it matters and round once at the end. Private to maths_*.c.
#pragma once

#include "base/buffer.h"

typedef struct DoubleDouble {
    double high, low;
} DoubleDouble;

// Fast2Sum: a + b exactly, if |a| >= |b| or a is zero.
static inline DoubleDouble dd_ordered_sum(double a, double b) {
    double sum = a + b;
    return (DoubleDouble){sum, b - (sum - a)};
}

// Knuth's 2Sum: a + b exactly.
static inline DoubleDouble dd_sum(double a, double b) {
    double sum = a + b;
    double b_share = sum - a;
    return (DoubleDouble){sum, (a - (sum - b_share)) + (b - b_share)};
}

// Veltkamp's split: two halves of 26 bits, whose products are exact. |x| is under 2^996.
static inline DoubleDouble dd_split(double x) {
    double spread = x * (0x1p27 + 1);
    double high = spread - (spread - x);
    return (DoubleDouble){high, x - high};
}

// a * b exactly, short of underflow.
static inline DoubleDouble dd_product(double a, double b) {
    DoubleDouble x = dd_split(a);
    DoubleDouble y = dd_split(b);
    double product = a * b;
    double error = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return (DoubleDouble){product, error};
}

static inline DoubleDouble dd_negate(DoubleDouble a) {
    return (DoubleDouble){-a.high, -a.low};
}

static inline DoubleDouble dd_add(DoubleDouble a, DoubleDouble b) {
    DoubleDouble sum = dd_sum(a.high, b.high);
    return dd_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline DoubleDouble dd_scale(DoubleDouble a, double b) {
    DoubleDouble product = dd_product(a.high, b);
    return (DoubleDouble){product.high, product.low + a.low * b};
}

static inline DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b) {
    DoubleDouble product = dd_scale(a, b.high);
    return (DoubleDouble){product.high, product.low + a.high * b.low};
}

static inline DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b) {
    double quotient = a.high / b.high;
    DoubleDouble back = dd_scale(b, quotient);
    return (DoubleDouble){quotient, (a.high - back.high - back.low + a.low) / b.high};
}

static inline double dd_round(DoubleDouble a) {
    return a.high + a.low;
}

// The nearest whole number, for |x| under 2^51. The sum lies where doubles are 1 apart, so the
// addition does the rounding.
static inline double nearest_whole(double x) {
    return x + 0x1.8p52 - 0x1.8p52;
}

// terms[0] + terms[1] x + terms[2] x^2 + ... for an even count. Odd and even powers are summed
// apart, which halves the chain of dependent operations.
static inline double polynomial(const double *terms, size_t count, double x) {
    double square = x * x;
    double even = terms[count - 2];
    double odd = terms[count - 1];
#pragma GCC unroll 4
    for (size_t i = count - 2; i > 0; i -= 2) {
        even = even * square + terms[i - 2];
        odd = odd * square + terms[i - 1];
    }
    return even + odd * x;
}
