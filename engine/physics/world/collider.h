// Collider ids and pairs of them. A collider id is a body's index, or a wall's index plus
// COLLIDER_WALL, so every body sorts before every wall.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A wall's index takes the low COLLIDER_WALL_BITS. The bits between those and COLLIDER_WALL are
// free for a key's own use, as in WarmStart.
enum { COLLIDER_WALL = 1 << 30, COLLIDER_WALL_BITS = 20 };

static inline bool collider_is_wall(uint32_t collider) {
    return collider & COLLIDER_WALL;
}

static inline uint32_t collider_wall_index(uint32_t collider) {
    return collider & ((1U << COLLIDER_WALL_BITS) - 1);
}

typedef struct Pair {
    uint32_t a, b;
} Pair;

// With the lower id first.
static inline Pair pair_in_order(Pair pair) {
    return (Pair){pair.a < pair.b ? pair.a : pair.b, pair.a < pair.b ? pair.b : pair.a};
}

// A key that sorts pairs by `a`, then by `b`.
static inline uint64_t pair_order(Pair pair) {
    return (uint64_t)pair.a << 32 | pair.b;
}

static inline Pair pair_from_order(uint64_t key) {
    return (Pair){(uint32_t)(key >> 32), (uint32_t)key};
}
