// The circular functions and their inverses: reduce the argument exactly, then a Taylor series.
#include "base/math/double_double.h"
#include "base/math/maths.h"

static const DoubleDouble HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// Below this, sin x and tan x round to x.
static const double TINY_ANGLE = 0x1p-27;

// angle = quarters * pi/2 + rest, modulo a whole turn, with |rest| at most about pi/4.
typedef struct Reduced {
    unsigned quarters;
    DoubleDouble rest;
} Reduced;

// Cody and Waite's method, for |x| under 2^20: the leading parts of pi/2 have 33 bits each, so
// their products with the count of quarter turns are exact.
static inline Reduced reduce_moderate(double x) {
    static const double PARTS[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};

    double quarters = nearest_whole(x * (2 / MATHS_PI));
    DoubleDouble first = dd_sum(x - quarters * PARTS[0], -quarters * PARTS[1]);
    DoubleDouble second = dd_sum(first.high, -quarters * PARTS[2]);
    double low = first.low + second.low - quarters * PARTS[3];
    return (Reduced){.quarters = (unsigned)(int)quarters, .rest = {second.high, low}};
}

// 32 bits of 2/pi, from the one of weight 2^-first downwards; first > -64.
static uint32_t two_over_pi_bits(int first) {
    static const uint32_t WORDS[] = {
        0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
        0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
        0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
        0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
        0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
        0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};

    int position = first + 63;
    uint64_t pair = (uint64_t)WORDS[position / 32] << 32 | WORDS[position / 32 + 1];
    return (uint32_t)(pair >> (32 - position % 32));
}

// Payne and Hanek's method: multiply by only those bits of 2/pi that do not give whole turns. No
// double is within 2^-62 of a multiple of pi/2, so 192 bits leave over 70 after any cancellation.
static Reduced reduce_huge(double x) {
    enum { LIMBS = 6 };
    int exponent = 0;
    uint64_t mantissa = (uint64_t)(frexp(fabs(x), &exponent) * 0x1p53);

    uint32_t limbs[LIMBS] = {0}; // least significant first; the top two bits count quarter turns
    for (int half = 0; half < 2; half++) {
        uint64_t factor = (uint32_t)(mantissa >> (32 * half));
        uint64_t carry = 0;
        for (int i = 0; i + half < LIMBS; i++) {
            carry += factor * two_over_pi_bits(exponent - 54 + 32 * (LIMBS - 1 - i));
            carry += limbs[i + half];
            limbs[i + half] = (uint32_t)carry;
            carry >>= 32;
        }
    }

    // Round to the nearest quarter turn. What is left over is the fraction of one.
    uint32_t top = limbs[LIMBS - 1];
    unsigned quarters = ((top >> 29) + 1) >> 1;
    DoubleDouble fraction = {top * 0x1p-30 - quarters, 0};
    for (int i = LIMBS - 2; i >= 0; i--)
        fraction = dd_add(fraction, (DoubleDouble){ldexp(limbs[i], 32 * i - 190), 0});

    DoubleDouble rest = dd_multiply(fraction, HALF_PI);
    if (x < 0) return (Reduced){.quarters = 0U - quarters, .rest = dd_negate(rest)};
    return (Reduced){.quarters = quarters, .rest = rest};
}

static inline Reduced reduce(double x) {
    if (fabs(x) <= MATHS_PI / 4) return (Reduced){.rest = {x, 0}};
    return fabs(x) < 0x1p20 ? reduce_moderate(x) : reduce_huge(x);
}

static inline DoubleDouble sin_series(DoubleDouble x) {
    static const double TERMS[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    double tail = x.high * square * polynomial(TERMS, COUNT_OF(TERMS), square);
    return dd_ordered_sum(x.high, tail + x.low * (1 - square / 2));
}

static inline DoubleDouble cos_series(DoubleDouble x) {
    static const double TERMS[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    double square = x.high * x.high;
    DoubleDouble head = dd_ordered_sum(1, -square / 2);
    double tail = square * square * polynomial(TERMS, COUNT_OF(TERMS), square);
    return dd_ordered_sum(head.high, head.low + (tail - x.high * x.low));
}

// Each quarter turn moves one step along sin, cos, -sin, -cos.
static inline double sin_reduced(unsigned quarters, DoubleDouble rest) {
    double value = quarters & 1 ? cos_series(rest).high : sin_series(rest).high;
    return quarters & 2 ? -value : value;
}

double maths_sin(double x) {
    if (!isfinite(x)) return NAN;
    if (fabs(x) < TINY_ANGLE) return x;
    Reduced angle = reduce(x);
    return sin_reduced(angle.quarters, angle.rest);
}

double maths_cos(double x) {
    if (!isfinite(x)) return NAN;
    Reduced angle = reduce(x);
    return sin_reduced(angle.quarters + 1, angle.rest);
}

Vec2 maths_direction(double angle) {
    if (!isfinite(angle)) return (Vec2){NAN, NAN};
    if (fabs(angle) < TINY_ANGLE) return (Vec2){1, angle};

    Reduced reduced = reduce(angle);
    Vec2 direction = {cos_series(reduced.rest).high, sin_series(reduced.rest).high};
    if (reduced.quarters & 1) direction = vec2_perpendicular(direction);
    return reduced.quarters & 2 ? vec2_scale(direction, -1) : direction;
}

double maths_tan(double x) {
    if (!isfinite(x)) return NAN;
    if (fabs(x) < TINY_ANGLE) return x;

    Reduced angle = reduce(x);
    DoubleDouble sine = sin_series(angle.rest);
    DoubleDouble cosine = cos_series(angle.rest);
    return angle.quarters & 1 ? -dd_round(dd_divide(cosine, sine))
                              : dd_round(dd_divide(sine, cosine));
}

// atan(y / x) for 0 <= y <= x, as atan c + atan((y - c x) / (x + c y)) for the nearest sixteenth c.
static DoubleDouble atan_octant(DoubleDouble y, DoubleDouble x) {
    static const DoubleDouble ATAN_OF_SIXTEENTHS[] = {
        {0, 0},
        {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
        {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
        {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
        {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
        {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
        {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
        {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
        {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
        {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
        {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
        {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
        {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
        {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
        {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
        {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    static const double TERMS[] = {-1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13};

    double ratio = y.high / x.high;
    if (ratio < 0x1p-60) return (DoubleDouble){ratio, 0};

    // DoubleDouble products must neither overflow nor lose their low halves to underflow.
    if (x.high > 0x1p500 || x.high < 0x1p-500) {
        double scale = x.high > 1 ? 0x1p-600 : 0x1p600;
        x = (DoubleDouble){x.high * scale, x.low * scale};
        y = (DoubleDouble){y.high * scale, y.low * scale};
    }

    int index = (int)nearest_whole(ratio * 16);
    double c = index / 16.0;
    DoubleDouble rest = dd_divide(dd_add(y, dd_scale(x, -c)), dd_add(x, dd_scale(y, c)));
    double square = rest.high * rest.high;
    rest.low += rest.high * square * polynomial(TERMS, COUNT_OF(TERMS), square);
    return dd_add(ATAN_OF_SIXTEENTHS[index], rest);
}

// The angle of (x, y), or of (-x, y) if `leftward`. Neither is negative, and one is above zero.
static double atan_half_plane(DoubleDouble y, DoubleDouble x, bool leftward) {
    bool steep = y.high > x.high;
    DoubleDouble angle = atan_octant(steep ? x : y, steep ? y : x);
    if (steep) return dd_add(HALF_PI, leftward ? angle : dd_negate(angle)).high;
    if (leftward) return dd_add(dd_add(HALF_PI, HALF_PI), dd_negate(angle)).high;
    return angle.high;
}

double maths_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;

    double rise = fabs(y);
    double run = y == 0 ? 1 : fabs(x);
    if (isinf(rise) && isinf(run)) rise = run = 1;

    bool leftward = signbit(x) != 0;
    double angle = atan_half_plane((DoubleDouble){rise, 0}, (DoubleDouble){run, 0}, leftward);
    return copysign(angle, y);
}

// sqrt(1 - x^2), for |x| <= 1.
static DoubleDouble other_leg(double x) {
    DoubleDouble square = dd_add((DoubleDouble){1, 0}, dd_product(x, -x));
    double root = sqrt(square.high);
    if (root == 0) return (DoubleDouble){0, 0};

    // One step of Newton's method gives the low half.
    double residual = dd_add(square, dd_product(root, -root)).high;
    return (DoubleDouble){root, residual / (2 * root)};
}

double maths_asin(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return copysign(atan_half_plane((DoubleDouble){fabs(x), 0}, other_leg(x), false), x);
}

double maths_acos(double x) {
    if (!(fabs(x) <= 1)) return NAN;
    return atan_half_plane(other_leg(x), (DoubleDouble){fabs(x), 0}, x < 0);
}
