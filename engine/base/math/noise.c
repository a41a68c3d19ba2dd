#include "base/math/noise.h"

#include "base/math/maths.h"

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// Its first two derivatives are zero at 0 and at 1.
static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// The gradient is one of the twelve that lead from the centre of a cube to its edges.
static double slope(uint64_t hash, const double offset[3]) {
    uint64_t axis = (hash >> 2) % 3;
    double first = offset[axis];
    double second = offset[(axis + 1) % 3];
    return (hash & 1 ? first : -first) + (hash & 2 ? second : -second);
}

double noise_at(uint64_t seed, double x, double y, double z) {
    // Gradient noise is zero on its lattice, so that is moved off the whole numbers.
    double point[3] = {x + 0.37, y + 0.41, z + 0.43};
    double cell[3] = {floor(point[0]), floor(point[1]), floor(point[2])};
    double weights[3] = {fade(point[0] - cell[0]), fade(point[1] - cell[1]),
                         fade(point[2] - cell[2])};

    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint64_t hash = scramble(seed);
        double offset[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> axis & 1;
            hash = scramble(hash + 0x9E3779B97F4A7C15U * (uint64_t)((int64_t)cell[axis] + side));
            offset[axis] = point[axis] - cell[axis] - side;
            weight *= side ? weights[axis] : 1 - weights[axis];
        }
        sum += weight * slope(hash, offset);
    }
    return maths_clamp(sum, -1, 1);
}
