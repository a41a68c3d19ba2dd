// The back end of lane.h for any CPU, which compilers turn into SSE2, NEON or WebAssembly
// SIMD. Include lane.h instead.
#pragma once

#include <math.h>

LANE_INLINE Lane lane_min(Lane a, Lane b) {
    return lane_select(a < b, a, b);
}

LANE_INLINE Lane lane_max(Lane a, Lane b) {
    return lane_select(a > b, a, b);
}

LANE_INLINE Lane lane_sqrt(Lane a) {
    return (Lane){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

LANE_INLINE uint32_t lane_bits(LaneMask mask) {
    LaneMask bits = mask & (LaneMask){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

LANE_INLINE LaneCount lane_min_count(LaneCount counts, uint32_t most) {
    LaneCount less = (LaneCount)(counts < most);
    return (counts & less) | (most & ~less);
}

LANE_INLINE Wide wide_sqrt(Wide a) {
    return (Wide){sqrt(a[0]), sqrt(a[1])};
}

LANE_INLINE Wide wide_min(Wide a, Wide b) {
    return wide_select((WideMask)(a < b), a, b);
}

LANE_INLINE Wide wide_max(Wide a, Wide b) {
    return wide_select((WideMask)(a > b), a, b);
}

LANE_INLINE WidePair wide_gather(const void *const from[WIDE_WIDTH]) {
    Wide first, second;
    memcpy(&first, from[0], sizeof first);
    memcpy(&second, from[1], sizeof second);
    return (WidePair){{first[0], second[0]}, {first[1], second[1]}};
}

LANE_INLINE void wide_scatter(void *const to[WIDE_WIDTH], WidePair pair) {
    FOR_WIDE(lane) {
        Wide both = {pair.x[lane], pair.y[lane]};
        memcpy(to[lane], &both, sizeof both);
    }
}

LANE_INLINE uint32_t wide_bits(WideMask mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2));
}

LANE_INLINE Wide wide_widen(Narrow narrow) {
    return (Wide){narrow[0], narrow[1]};
}

LANE_INLINE Quad quad_narrow(const double *doubles) {
    return (Quad){(float)doubles[0], (float)doubles[1]};
}

LANE_INLINE Lane lane_narrow(Wide low, Wide high) {
    return (Lane){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
}

#define WIDE_EACH(before, array, member) before(array)[0]->member, before(array)[1]->member

LANE_INLINE LaneQuad lane_transpose(LaneQuad q) {
    return (LaneQuad){{q.a[0], q.b[0], q.c[0], q.d[0]},
                      {q.a[1], q.b[1], q.c[1], q.d[1]},
                      {q.a[2], q.b[2], q.c[2], q.d[2]},
                      {q.a[3], q.b[3], q.c[3], q.d[3]}};
}

LANE_INLINE LaneQuad lane_gather(const float *base, const uint32_t *offsets) {
    return lane_transpose((LaneQuad){lane_load(base + offsets[0]), lane_load(base + offsets[1]),
                                     lane_load(base + offsets[2]), lane_load(base + offsets[3])});
}

LANE_INLINE void lane_scatter(float *base, const uint32_t *offsets, LaneQuad quad) {
    LaneQuad rows = lane_transpose(quad);
    lane_store(base + offsets[0], rows.a);
    lane_store(base + offsets[1], rows.b);
    lane_store(base + offsets[2], rows.c);
    lane_store(base + offsets[3], rows.d);
}

LANE_INLINE LaneQuad lane_gather_two(const void *base, const uint32_t *offsets, size_t unit) {
    float twos[LANE_WIDTH][2];
#pragma GCC unroll 4
    for (int lane = 0; lane < LANE_WIDTH; lane++)
        memcpy(twos[lane], (const char *)base + offsets[lane] * unit, sizeof *twos);
    return (LaneQuad){{twos[0][0], twos[1][0], twos[2][0], twos[3][0]},
                      {twos[0][1], twos[1][1], twos[2][1], twos[3][1]}};
}

LANE_INLINE void lane_scatter_two(float *base, const uint32_t *offsets, LaneQuad quad) {
#pragma GCC unroll 4
    for (int lane = 0; lane < LANE_WIDTH; lane++) {
        base[offsets[lane]] = quad.a[lane];
        base[offsets[lane] + 1] = quad.b[lane];
    }
}
