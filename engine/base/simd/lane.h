// SIMD vectors, so that a kernel is written once. A Lane is a row of floats that one instruction
// works on: eight in a *_avx2.c file, and four elsewhere. A Wide holds half as many doubles.
//
// Write + - * / as for scalars. Every operation rounds as IEEE 754 says, lane by lane, so a kernel
// that never adds across lanes gives the same bits at either width. A comparison gives a mask, with
// all bits set (-1) in the lanes where it holds. Loads and stores need no alignment.
//
// Each back end also defines:
//
//     lane_min(a, b), lane_max(a, b)   b where either is NaN; likewise wide_min and wide_max
//     lane_sqrt(a), wide_sqrt(a)
//     lane_min_count(counts, most)
//     lane_bits(mask), wide_bits(mask) bit n is set where lane n of the mask is
//
//     lane_narrow(low, high)           two Wides, rounded to floats
//     quad_narrow(doubles)             two doubles, rounded to floats, and then two zeros
//     wide_widen(narrow)               floats to doubles
//
//     lane_gather(base, offsets)       four floats from base + offsets[n], into lane n of a quad
//     lane_scatter(base, offsets, q)   the reverse; where offsets repeat, the last lane wins
//     lane_gather_two(base, offsets, unit), lane_scatter_two(base, offsets, q)
//                                      the same for two floats; `unit` is an offset's, in bytes
//     wide_gather(pointers)            two doubles from each, into that lane of a pair
//     wide_scatter(pointers, pair)     the reverse
//     WIDE_EACH(before, array, member) a list of that member of each of the structs pointed to
#pragma once

#include "base/simd/dispatch.h"

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
enum { LANE_WIDTH = 8 };
#else
enum { LANE_WIDTH = 4 };
#endif

typedef float Lane __attribute__((vector_size(LANE_WIDTH * sizeof(float))));
typedef int32_t LaneMask __attribute__((vector_size(LANE_WIDTH * sizeof(float))));
typedef uint32_t LaneCount __attribute__((vector_size(sizeof(Lane))));

enum { WIDE_WIDTH = LANE_WIDTH / 2 };
typedef double Wide __attribute__((vector_size(sizeof(Lane))));
typedef int64_t WideMask __attribute__((vector_size(sizeof(Lane))));

typedef float Narrow __attribute__((vector_size(sizeof(Lane) / 2))); // a Wide of floats

// Four floats at either width.
typedef float Quad __attribute__((vector_size(4 * sizeof(float)), may_alias));

// A Wide of 2D vectors.
typedef struct WidePair {
    Wide x, y;
} WidePair;

// A lane of structs of four floats, with a Lane for each member.
typedef struct LaneQuad {
    Lane a, b, c, d;
} LaneQuad;

#define LANE_INLINE static inline __attribute__((always_inline))

// A condition that the compiler is to lay out as the unusual path.
#define RARELY(condition) __builtin_expect((condition) != 0, 0)

// The number of the lowest bit that is set, of which there must be one. A kernel visits each bit of
// a mask with this, and `bits &= bits - 1`, which clears that bit.
LANE_INLINE uint32_t lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

// The value in every lane. Subtracting zero keeps the sign of a zero, as adding would not.
LANE_INLINE Lane lane_of(float value) {
    return value - (Lane){0};
}

LANE_INLINE Lane lane_load(const float *from) {
    Lane lane;
    memcpy(&lane, from, sizeof lane);
    return lane;
}

LANE_INLINE void lane_store(float *to, Lane lane) {
    memcpy(to, &lane, sizeof lane);
}

LANE_INLINE LaneCount lane_count_of(uint32_t value) {
    return value + (LaneCount){0};
}

LANE_INLINE LaneCount lane_load_counts(const uint32_t *from) {
    LaneCount counts;
    memcpy(&counts, from, sizeof counts);
    return counts;
}

LANE_INLINE void lane_store_counts(uint32_t *to, LaneCount counts) {
    memcpy(to, &counts, sizeof counts);
}

// 0, 1, 2 and so on.
LANE_INLINE LaneCount lane_places(void) {
    return lane_load_counts((const uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7});
}

// The bits of the first `count` lanes.
LANE_INLINE uint32_t lane_bits_below(uint32_t count) {
    return (1U << (count < LANE_WIDTH ? count : LANE_WIDTH)) - 1;
}

LANE_INLINE Lane lane_select(LaneMask mask, Lane if_true, Lane if_false) {
    return (Lane)((mask & (LaneMask)if_true) | (~mask & (LaneMask)if_false));
}

LANE_INLINE LaneCount lane_select_counts(LaneMask mask, LaneCount if_true, LaneCount if_false) {
    return (LaneCount)lane_select(mask, (Lane)if_true, (Lane)if_false);
}

// The counts where the mask is set, and zero elsewhere.
LANE_INLINE LaneCount lane_keep_counts(LaneMask mask, LaneCount counts) {
    return (LaneCount)mask & counts;
}

// Clears the sign bits.
LANE_INLINE Lane lane_abs(Lane a) {
    return (Lane)((LaneMask)a & INT32_MAX);
}

LANE_INLINE Wide wide_load(const double *from) {
    Wide wide;
    memcpy(&wide, from, sizeof wide);
    return wide;
}

LANE_INLINE void wide_store(double *to, Wide wide) {
    memcpy(to, &wide, sizeof wide);
}

// The value where the mask is set, and zero elsewhere.
LANE_INLINE Wide wide_keep(WideMask mask, Wide value) {
    return (Wide)(mask & (WideMask)value);
}

LANE_INLINE Wide wide_select(WideMask mask, Wide if_true, Wide if_false) {
    return (Wide)((mask & (WideMask)if_true) | (~mask & (WideMask)if_false));
}

LANE_INLINE Wide wide_abs(Wide a) {
    return (Wide)((WideMask)a & INT64_MAX);
}

// A loop over the lanes of a Wide.
#define FOR_WIDE(lane) _Pragma("GCC unroll 4") for (size_t lane = 0; (lane) < WIDE_WIDTH; (lane)++)

#ifdef __AVX2__
#include "base/simd/lane_avx2.h"
#else
#include "base/simd/lane_portable.h"
#endif

LANE_INLINE Lane lane_clamp(Lane a, Lane low, Lane high) {
    return lane_min(lane_max(a, low), high);
}

// 1 / a, or 0 where `a` is not above zero by enough for that to be finite.
LANE_INLINE Lane lane_inverse_or_zero(Lane a) {
    return lane_select(a > 1e-30F, 1 / a, lane_of(0));
}

// A member of each of the first structs pointed to. The last two take the double after it as well.
#define WIDE_OF(array, member) ((Wide){WIDE_EACH(, array, member)})
#define NARROW_OF(array, member) ((Narrow){WIDE_EACH(, array, member)})
#define WIDE_GATHER(array, member) wide_gather((const void *const[]){WIDE_EACH(&, array, member)})
#define WIDE_SCATTER(array, member, pair)                                                          \
    wide_scatter((void *const[]){WIDE_EACH(&, array, member)}, pair)

LANE_INLINE WidePair wide_add(WidePair a, WidePair b) {
    return (WidePair){a.x + b.x, a.y + b.y};
}

LANE_INLINE WidePair wide_sub(WidePair a, WidePair b) {
    return (WidePair){a.x - b.x, a.y - b.y};
}

LANE_INLINE WidePair wide_scale(WidePair a, Wide factor) {
    return (WidePair){a.x * factor, a.y * factor};
}

LANE_INLINE Wide wide_dot(WidePair a, WidePair b) {
    return a.x * b.x + a.y * b.y;
}

LANE_INLINE Wide wide_of(double value) {
    return value - (Wide){0};
}

LANE_INLINE Wide wide_positive_part(Wide a) {
    return (a + wide_abs(a)) / 2;
}
