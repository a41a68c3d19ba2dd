// What the camera and the particles carry from tick to tick. Zero is at rest.
#pragma once

#include "base/math/vec2.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct CameraMotion {
    double follow_lag;
    double shake;
    Vec2 last_pos, step; // where it was when the last tick ended, and how far that tick moved it
} CameraMotion;

typedef struct Particles {
    uint64_t puffs_made;
    uint32_t puffs, count; // in SLOT_PARTICLES, and the particles that they began with
    uint32_t streams;      // calls of particles.emit in this tick
    bool warned;           // of the limit
} Particles;
