// A union-find over bodies, with path halving. Each starts as its own parent, and the root of an
// island is its lowest index.
#pragma once

#include "physics/world/collider.h"

static inline uint32_t union_find_root(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

static inline void union_find_unite(uint32_t *parents, Pair pair) {
    uint32_t root_a = union_find_root(parents, pair.a);
    uint32_t root_b = union_find_root(parents, pair.b);
    Pair roots = pair_in_order((Pair){root_a, root_b});
    parents[roots.b] = roots.a;
}
