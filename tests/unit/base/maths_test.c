// The reference is the C library's long double functions, which carry at least 11 more bits.
#include "base/buffer.h"
#include "base/math/maths.h"
#include "base/math/rng.h"
#include "unit.h"

#include <float.h>

enum { SAMPLES = 20000 };

typedef struct Unary {
    const char *name;
    double (*ours)(double);
    long double (*reference)(long double);
    double low, high; // where it is mostly used
} Unary;

static const Unary UNARIES[] = {
    {"sin", maths_sin, sinl, -20, 20},    {"cos", maths_cos, cosl, -20, 20},
    {"tan", maths_tan, tanl, -20, 20},    {"asin", maths_asin, asinl, -1, 1},
    {"acos", maths_acos, acosl, -1, 1},   {"exp", maths_exp, expl, -746, 710},
    {"log", maths_log, logl, 0, 4},       {"log2", maths_log2, log2l, 0, 4},
    {"log10", maths_log10, log10l, 0, 4},
};

static const double SPECIALS[] = {
    0, DBL_TRUE_MIN, DBL_MIN, 0.5,   1 - 0x1p-53, 1,        1 + 0x1p-52, 2, 2.5,
    3, 0x1p53 - 1,   0x1p53,  1e300, DBL_MAX,     INFINITY, NAN};

static double special(size_t index) {
    return index % 2 ? -SPECIALS[index / 2] : SPECIALS[index / 2];
}

static double any_double(Rng *rng) {
    double magnitude = ldexp(rng_range(rng, 1, 2), (int)rng_integer(rng, -1074, 1023));
    return rng_next(rng) & 1 ? magnitude : -magnitude;
}

static double near_one(Rng *rng) {
    return 1 + ldexp(rng_range(rng, -1, 1), (int)rng_integer(rng, -52, -1));
}

static double ulps_from(double actual, long double exact) {
    double rounded = (double)exact;
    if (isnan(rounded)) return isnan(actual) ? 0 : INFINITY;
    if (!signbit(actual) != !signbit(rounded)) return INFINITY;
    if (isinf(rounded) || exact == 0) return actual == rounded ? 0 : INFINITY;
    return (double)(fabsl(actual - exact) / fmaxl(ldexpl(1, ilogbl(exact) - 52), DBL_TRUE_MIN));
}

static void check(const char *name, double x, double y, double actual, long double exact) {
    double error = ulps_from(actual, exact);
    if (!(error <= 1))
        fail_msg("%s(%a, %a) is %a: %g ulp from %La", name, x, y, actual, error, exact);
}

static void check_unary(const Unary *function, double x) {
    check(function->name, x, 0, function->ours(x), function->reference(x));
}
static void check_pow(double x, double y) {
    check("pow", x, y, maths_pow(x, y), powl(x, y));
}
static void check_atan2(double y, double x) {
    check("atan2", y, x, maths_atan2(y, x), atan2l(y, x));
}

static void unary_functions_are_within_an_ulp(void **state) {
    (void)state;
    Rng rng = rng_seeded(1);
    for (const Unary *function = UNARIES; function < UNARIES + COUNT_OF(UNARIES); function++) {
        for (int i = 0; i < SAMPLES; i++) {
            check_unary(function, rng_range(&rng, function->low, function->high));
            check_unary(function, any_double(&rng));
            check_unary(function, near_one(&rng));
        }
    }
}

static void angles_near_quarter_turns_keep_their_precision(void **state) {
    (void)state;
    Rng rng = rng_seeded(2);
    for (const Unary *function = UNARIES; function < UNARIES + 3; function++) {
        // The double closest to a multiple of pi/2 (Muller, Elementary Functions).
        check_unary(function, ldexp(6381956970095103, 797));
        for (int i = 0; i < SAMPLES; i++) {
            int64_t quarters = rng_integer(&rng, -(1 << 22), 1 << 22) / (1 << (i % 20));
            check_unary(function, (double)(quarters * acosl(0)));
        }
    }
}

static void direction_is_cos_and_sin(void **state) {
    (void)state;
    Rng rng = rng_seeded(3);
    for (int i = 0; i < SAMPLES; i++) {
        double angle = i % 2 ? any_double(&rng) : rng_range(&rng, -10, 10);
        Vec2 direction = maths_direction(angle);
        assert_true(direction.x == maths_cos(angle) && direction.y == maths_sin(angle));
    }
    assert_true(isnan(maths_direction(INFINITY).x));
}

static void binary_functions_are_within_an_ulp(void **state) {
    (void)state;
    Rng rng = rng_seeded(4);
    for (int i = 0; i < SAMPLES; i++) {
        double any = any_double(&rng);
        double small = rng_range(&rng, -10, 10);
        check_atan2(small, rng_range(&rng, -10, 10));
        check_atan2(any, any_double(&rng));
        check_atan2(any, any * small);
        check_pow(fabs(small), rng_range(&rng, -30, 30));
        check_pow(small, (double)rng_integer(&rng, -300, 300));
        check_pow(fabs(any), small / 8);
        double base = near_one(&rng);
        check_pow(base, rng_range(&rng, -750, 750) / log(base));
    }
}

static void special_values_follow_annex_f(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(SPECIALS); i++) {
        for (size_t j = 0; j < COUNT_OF(UNARIES); j++) check_unary(&UNARIES[j], special(i));
        for (size_t j = 0; j < 2 * COUNT_OF(SPECIALS); j++) {
            check_pow(special(i), special(j));
            check_atan2(special(i), special(j));
        }
    }
}

static void representable_results_are_exact(void **state) {
    (void)state;
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        assert_true(maths_pow(2, exponent) == ldexp(1, exponent));
        assert_true(maths_log2(ldexp(1, exponent)) == exponent);
    }
    double ten_power = 1;
    for (int exponent = 0; exponent <= 22; exponent++) {
        assert_true(maths_pow(10, exponent) == ten_power && maths_log10(ten_power) == exponent);
        ten_power *= 10;
    }
    for (int64_t base = 2; base < 1000; base++) {
        int64_t power = base;
        for (int exponent = 1; power < INT64_C(1) << 53; exponent++, power *= base) {
            assert_true(maths_pow((double)base, exponent) == (double)power);
            assert_true(maths_pow((double)(base * base), exponent / 2.0) == (double)power);
            assert_true(maths_pow((double)base / 1024, exponent) ==
                        ldexp((double)power, -10 * exponent));
        }
    }
    assert_true(maths_exp(0) == 1 && maths_cos(0) == 1 && maths_acos(-1) == MATHS_PI);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unary_functions_are_within_an_ulp),
        cmocka_unit_test(angles_near_quarter_turns_keep_their_precision),
        cmocka_unit_test(direction_is_cos_and_sin),
        cmocka_unit_test(binary_functions_are_within_an_ulp),
        cmocka_unit_test(special_values_follow_annex_f),
        cmocka_unit_test(representable_results_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
