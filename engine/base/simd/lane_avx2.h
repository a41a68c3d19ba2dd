// The AVX2 back end of lane.h. Include that instead.
#pragma once

#include <immintrin.h>

LANE_INLINE Lane lane_min(Lane a, Lane b) {
    return _mm256_min_ps(a, b);
}

LANE_INLINE Lane lane_max(Lane a, Lane b) {
    return _mm256_max_ps(a, b);
}

LANE_INLINE Lane lane_sqrt(Lane a) {
    return _mm256_sqrt_ps(a);
}

LANE_INLINE uint32_t lane_bits(LaneMask mask) {
    return (uint32_t)_mm256_movemask_ps((Lane)mask);
}

LANE_INLINE LaneCount lane_min_count(LaneCount counts, uint32_t most) {
    return (LaneCount)_mm256_min_epu32((__m256i)counts, _mm256_set1_epi32((int)most));
}

LANE_INLINE Wide wide_sqrt(Wide a) {
    return _mm256_sqrt_pd(a);
}

LANE_INLINE Wide wide_min(Wide a, Wide b) {
    return _mm256_min_pd(a, b);
}

LANE_INLINE Wide wide_max(Wide a, Wide b) {
    return _mm256_max_pd(a, b);
}

// AVX shuffles stay within each half of a register, so lanes n and n + 2 are loaded together.
LANE_INLINE WidePair wide_gather(const void *const from[WIDE_WIDTH]) {
    Wide even = _mm256_loadu2_m128d(from[2], from[0]);
    Wide odd = _mm256_loadu2_m128d(from[3], from[1]);
    return (WidePair){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
}

LANE_INLINE void wide_scatter(void *const to[WIDE_WIDTH], WidePair pair) {
    _mm256_storeu2_m128d(to[2], to[0], _mm256_unpacklo_pd(pair.x, pair.y));
    _mm256_storeu2_m128d(to[3], to[1], _mm256_unpackhi_pd(pair.x, pair.y));
}

LANE_INLINE uint32_t wide_bits(WideMask mask) {
    return (uint32_t)_mm256_movemask_pd((Wide)mask);
}

LANE_INLINE Wide wide_widen(Narrow narrow) {
    return _mm256_cvtps_pd(narrow);
}

LANE_INLINE Quad quad_narrow(const double *doubles) {
    return _mm_cvtpd_ps(_mm_loadu_pd(doubles));
}

LANE_INLINE Lane lane_narrow(Wide low, Wide high) {
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

#define WIDE_EACH(before, array, member)                                                           \
    before(array)[0]->member, before(array)[1]->member, before(array)[2]->member,                  \
        before(array)[3]->member

// Two 4x4 transposes: of the low halves, and of the high halves.
LANE_INLINE LaneQuad lane_transpose(LaneQuad q) {
    Lane low_ab = _mm256_unpacklo_ps(q.a, q.b);  // a0 b0 a1 b1
    Lane high_ab = _mm256_unpackhi_ps(q.a, q.b); // a2 b2 a3 b3
    Lane low_cd = _mm256_unpacklo_ps(q.c, q.d);
    Lane high_cd = _mm256_unpackhi_ps(q.c, q.d);

    return (LaneQuad){
        .a = _mm256_shuffle_ps(low_ab, low_cd, _MM_SHUFFLE(1, 0, 1, 0)),
        .b = _mm256_shuffle_ps(low_ab, low_cd, _MM_SHUFFLE(3, 2, 3, 2)),
        .c = _mm256_shuffle_ps(high_ab, high_cd, _MM_SHUFFLE(1, 0, 1, 0)),
        .d = _mm256_shuffle_ps(high_ab, high_cd, _MM_SHUFFLE(3, 2, 3, 2)),
    };
}

LANE_INLINE LaneQuad lane_gather(const float *base, const uint32_t *offsets) {
    LaneQuad rows = {
        .a = _mm256_loadu2_m128(base + offsets[4], base + offsets[0]),
        .b = _mm256_loadu2_m128(base + offsets[5], base + offsets[1]),
        .c = _mm256_loadu2_m128(base + offsets[6], base + offsets[2]),
        .d = _mm256_loadu2_m128(base + offsets[7], base + offsets[3]),
    };
    return lane_transpose(rows);
}

LANE_INLINE void lane_scatter(float *base, const uint32_t *offsets, LaneQuad quad) {
    LaneQuad rows = lane_transpose(quad);
    _mm_storeu_ps(base + offsets[0], _mm256_castps256_ps128(rows.a));
    _mm_storeu_ps(base + offsets[1], _mm256_castps256_ps128(rows.b));
    _mm_storeu_ps(base + offsets[2], _mm256_castps256_ps128(rows.c));
    _mm_storeu_ps(base + offsets[3], _mm256_castps256_ps128(rows.d));
    _mm_storeu_ps(base + offsets[4], _mm256_extractf128_ps(rows.a, 1));
    _mm_storeu_ps(base + offsets[5], _mm256_extractf128_ps(rows.b, 1));
    _mm_storeu_ps(base + offsets[6], _mm256_extractf128_ps(rows.c, 1));
    _mm_storeu_ps(base + offsets[7], _mm256_extractf128_ps(rows.d, 1));
}

LANE_INLINE __m128 lane_load_twos(const void *low, const void *high) {
    return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(low)), (const __m64 *)high);
}

LANE_INLINE void lane_store_twos(float *low, float *high, __m128 twos) {
    _mm_storeu_si64(low, _mm_castps_si128(twos));
    _mm_storeh_pi((__m64 *)high, twos);
}

LANE_INLINE LaneQuad lane_gather_two(const void *base, const uint32_t *offsets, size_t unit) {
    const char *at[LANE_WIDTH];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANE_WIDTH; lane++)
        at[lane] = (const char *)base + offsets[lane] * unit;

    Lane low = _mm256_set_m128(lane_load_twos(at[4], at[5]), lane_load_twos(at[0], at[1]));
    Lane high = _mm256_set_m128(lane_load_twos(at[6], at[7]), lane_load_twos(at[2], at[3]));
    return (LaneQuad){
        .a = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)),
        .b = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)),
    };
}

LANE_INLINE void lane_scatter_two(float *base, const uint32_t *offsets, LaneQuad quad) {
    Lane low = _mm256_unpacklo_ps(quad.a, quad.b);
    Lane high = _mm256_unpackhi_ps(quad.a, quad.b);

    lane_store_twos(base + offsets[0], base + offsets[1], _mm256_castps256_ps128(low));
    lane_store_twos(base + offsets[2], base + offsets[3], _mm256_castps256_ps128(high));
    lane_store_twos(base + offsets[4], base + offsets[5], _mm256_extractf128_ps(low, 1));
    lane_store_twos(base + offsets[6], base + offsets[7], _mm256_extractf128_ps(high, 1));
}
