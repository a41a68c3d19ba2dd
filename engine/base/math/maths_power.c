// Exponentials, logarithms and powers. Each is worked out to well under half a unit in the last
// place and then rounded once, which is why a result that a double can hold comes out exactly.
#include "base/math/double_double.h"
#include "base/math/maths.h"

#include <string.h>

// The high part has 36 bits, so its product with any exponent in sixteenths is exact.
static const DoubleDouble LN_2 = {0x1.62e42fefap-1, 0x1.cf79abc9e3b3ap-40};
static const DoubleDouble INVERSE_LN_2 = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const DoubleDouble INVERSE_LN_10 = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

// Beyond this, either way, e^x is outside the range of a double.
static const double EXP_RANGE = 750;

enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };

// For the exponent of a normal double.
static inline double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// e^x = 2^(n/16) * e^rest, with |rest| <= ln 2 / 32.
static inline double exp_wide(DoubleDouble x) {
    static const DoubleDouble TWO_TO_SIXTEENTHS[] = {
        {0x1p+0, 0},
        {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
        {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
        {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
        {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
        {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
        {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
        {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
        {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
        {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
        {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
        {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
        {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
        {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
        {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
        {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    };
    static const double TERMS[] = {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040};

    double steps = nearest_whole(x.high * (16 * INVERSE_LN_2.high));
    double rest = (x.high - steps * (LN_2.high / 16)) + (x.low - steps * (LN_2.low / 16));
    double growth = rest + rest * rest * polynomial(TERMS, COUNT_OF(TERMS), rest);

    int sixteenths = (int)((unsigned)(int)steps % 16);
    int exponent = ((int)steps - sixteenths) / 16;
    DoubleDouble base = TWO_TO_SIXTEENTHS[sixteenths];
    double mantissa = base.high + (base.low + base.high * growth);

    // In two steps, so that only the last can overflow or underflow.
    return mantissa * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

double maths_exp(double x) {
    if (isnan(x)) return NAN;
    if (fabs(x) > EXP_RANGE) return x > 0 ? INFINITY : 0;
    return exp_wide((DoubleDouble){x, 0});
}

// Like frexp for a finite x above zero, but the mantissa lies around 1: in [45/64, 90/64).
static inline double split_around_one(double x, int *exponent) {
    static const uint64_t LOWEST_MANTISSA = 0x3FE6800000000000;
    bool subnormal = x < 0x1p-1022;
    if (subnormal) x *= 0x1p54;

    // Subtracting the lowest mantissa's bits borrows from the exponent field just when x has a
    // smaller one.
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    int64_t shift = (int64_t)(bits - LOWEST_MANTISSA) >> MANTISSA_BITS;
    bits -= (uint64_t)shift << MANTISSA_BITS;
    memcpy(&x, &bits, sizeof x);

    *exponent = (int)shift - (subnormal ? 54 : 0);
    return x;
}

// ln(2^e m) = e ln 2 + ln c + 2 atanh((m - c) / (m + c)), where c is the multiple of 1/32 nearest
// to m. Good to about 66 bits, since pow magnifies the error by up to 750.
static DoubleDouble log_wide(double x) {
    enum { FIRST = 23 };
    static const DoubleDouble LOG_OF_32NDS[] = {
        {-0x1.522ae0738a3d8p-2, 0x1.8f7e9b38a6979p-57},
        {-0x1.269621134db92p-2, -0x1.e0efadd9db02bp-56},
        {-0x1.f991c6cb3b379p-3, -0x1.f665066f980a2p-57},
        {-0x1.a93ed3c8ad9e3p-3, -0x1.bcafa9de97203p-57},
        {-0x1.5bf406b543db2p-3, 0x1.1f5b44c0df7e7p-61},
        {-0x1.1178e8227e47cp-3, 0x1.0e63a5f01c691p-58},
        {-0x1.9335e5d594989p-4, 0x1.478a85704ccb7p-58},
        {-0x1.08598b59e3a07p-4, 0x1.dd7009902bf32p-58},
        {-0x1.0415d89e74444p-5, -0x1.c05cf1d753622p-59},
        {0, 0},
        {0x1.f829b0e7833p-6, 0x1.33e3f04f1ef23p-60},
        {0x1.f0a30c01162a6p-5, 0x1.85f325c5bbacdp-59},
        {0x1.6f0d28ae56b4cp-4, -0x1.906d99184b992p-58},
        {0x1.e27076e2af2e6p-4, -0x1.61578001e0162p-60},
        {0x1.29552f81ff523p-3, 0x1.301771c407dbfp-57},
        {0x1.5ff3070a793d4p-3, -0x1.bc60efafc6f6ep-58},
        {0x1.9525a9cf456b4p-3, 0x1.d904c1d4e2e26p-57},
        {0x1.c8ff7c79a9a22p-3, -0x1.4f689f8434012p-57},
        {0x1.fb9186d5e3e2bp-3, -0x1.caaae64f21acbp-57},
        {0x1.1675cababa60ep-2, 0x1.ce63eab883717p-61},
        {0x1.2e8e2bae11d31p-2, -0x1.8f4cdb95ebdf9p-56},
        {0x1.4618bc21c5ec2p-2, 0x1.f42decdeccf1dp-56},
        {0x1.5d1bdbf5809cap-2, 0x1.4236383dc7fe1p-56},
    };
    static const double TERMS[] = {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9};

    int exponent = 0;
    double mantissa = split_around_one(x, &exponent);
    int index = (int)(mantissa * 64 + 1) / 2;
    double c = index / 32.0;

    // The series of 2 atanh r, after its first term 2 r.
    DoubleDouble ratio = dd_divide((DoubleDouble){mantissa - c, 0}, dd_sum(mantissa, c));
    double square = ratio.high * ratio.high;
    double tail = ratio.high * square * polynomial(TERMS, COUNT_OF(TERMS), square);

    DoubleDouble whole = {exponent * LN_2.high, exponent * LN_2.low};
    return dd_add(dd_add(whole, LOG_OF_32NDS[index - FIRST]),
                  (DoubleDouble){2 * ratio.high, 2 * ratio.low * (1 + square) + tail});
}

static bool has_finite_log(double x) {
    return x > 0 && x < INFINITY;
}

static double special_log(double x) {
    if (x == 0) return -INFINITY;
    return x > 0 ? INFINITY : NAN;
}

double maths_log(double x) {
    return has_finite_log(x) ? log_wide(x).high : special_log(x);
}

double maths_log2(double x) {
    return has_finite_log(x) ? dd_round(dd_multiply(log_wide(x), INVERSE_LN_2)) : special_log(x);
}

double maths_log10(double x) {
    return has_finite_log(x) ? dd_round(dd_multiply(log_wide(x), INVERSE_LN_10)) : special_log(x);
}

// x^y for x >= 0, and a y that is neither zero nor NaN.
static double pow_unsigned(double x, double y) {
    if (x == 1) return 1;
    double extreme = (x > 1) == (y > 0) ? INFINITY : 0;
    if (!has_finite_log(x)) return extreme;
    if (y == 0.5) return sqrt(x);

    DoubleDouble logarithm = log_wide(x);
    if (fabs(logarithm.high * y) > EXP_RANGE) return extreme;
    return exp_wide(dd_scale(logarithm, y));
}

double maths_pow(double x, double y) {
    if (y == 0 || x == 1) return 1;
    if (isnan(x) || isnan(y)) return NAN;
    if (y == 2) return x * x;
    if (!signbit(x)) return pow_unsigned(x, y);

    // A negative base has only whole powers, of which the odd ones are negative.
    bool whole = floor(y) == y;
    if (!whole && has_finite_log(-x)) return NAN;
    bool odd = whole && floor(y / 2) != y / 2;
    return odd ? -pow_unsigned(-x, y) : pow_unsigned(-x, y);
}
