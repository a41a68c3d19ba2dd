// The kernel that sums attraction. Only kernels_table.h includes this.
#pragma once

#include "base/simd/lane.h"
#include "physics/integrate/kernels.h"

static void attract(const Pulled *pulled, const PointMass *sources, size_t count, float softening) {
    for (uint32_t first = 0; first < pulled->count; first += LANE_WIDTH) {
        Lane x = lane_load(pulled->x + first);
        Lane y = lane_load(pulled->y + first);
        Lane ax = lane_of(0);
        Lane ay = lane_of(0);

        for (const PointMass *source = sources; source < sources + count; source++) {
            Lane dx = source->x - x;
            Lane dy = source->y - y;
            Lane square = dx * dx + dy * dy + softening;
            Lane strength = source->mass / (square * lane_sqrt(square));
            ax += dx * strength;
            ay += dy * strength;
        }

        lane_store(pulled->ax + first, ax);
        lane_store(pulled->ay + first, ay);
    }
}
