// What the camera and the particles carry from tick to tick. Zero is at rest.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct CameraMotion {
    double follow_lag;
    double shake;
} CameraMotion;

typedef struct Particles {
    uint64_t puffs_made;
    uint32_t puffs, count; // in SLOT_PARTICLES, and the particles that they began with
    uint32_t streams;      // calls of particles.emit in this tick
    bool warned;           // of the limit
} Particles;
