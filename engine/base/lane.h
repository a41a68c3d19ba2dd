// A row of floats that one instruction works on: eight in a *_avx2.c file, and four elsewhere.
//
// Write + - * / as for scalars. Every operation rounds as IEEE 754 says, lane by lane, so a kernel
// that never adds across lanes gives the same bits at either width. Loads and stores need no
// alignment. Each back end also defines:
//
//     lane_min(a, b), lane_max(a, b)   b where either is NaN
//     lane_sqrt(a)
//     wide_sqrt(a), wide_min(a, b), wide_bits(mask)   the same for a Wide, which holds doubles
//     WIDE_OF(array, member)           that member of each of the first structs pointed to
//     lane_bits(mask)                  bit n is set where lane n of a comparison is true
//     lane_gather(base, offsets)       four floats from base + offsets[n], into lane n of a quad
//     lane_scatter(base, offsets, q)   the reverse; where offsets repeat, the last lane wins
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
enum { LANE_WIDTH = 8 };
#else
enum { LANE_WIDTH = 4 };
#endif

typedef float Lane __attribute__((vector_size(LANE_WIDTH * sizeof(float))));
typedef int32_t LaneMask __attribute__((vector_size(LANE_WIDTH * sizeof(float))));

enum { WIDE_WIDTH = LANE_WIDTH / 2 };
typedef double Wide __attribute__((vector_size(sizeof(Lane))));
typedef int64_t WideMask __attribute__((vector_size(sizeof(Lane))));

typedef struct LaneQuad {
    Lane a, b, c, d;
} LaneQuad;

#define LANE_INLINE static inline __attribute__((always_inline))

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

LANE_INLINE Lane lane_select(LaneMask mask, Lane if_true, Lane if_false) {
    return (Lane)((mask & (LaneMask)if_true) | (~mask & (LaneMask)if_false));
}

LANE_INLINE Lane lane_abs(Lane a) {
    return (Lane)((LaneMask)a & INT32_MAX);
}

#ifdef __AVX2__
#include "base/lane_avx2.h"
#else
#include "base/lane_portable.h"
#endif
