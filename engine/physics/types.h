// The handles and limits that the physics headers share.
#pragma once

#include "base/math/vec2.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct World World;
typedef struct Workspace Workspace;

// Zero is null, and a live handle's generation is never zero. The index is dense and stays the
// same for the object's life, so it can key parallel arrays; a later object may reuse it.
typedef struct BodyId {
    uint32_t index, generation;
} BodyId;
typedef struct WallId {
    uint32_t index, generation;
} WallId;
typedef struct JointId {
    uint32_t index, generation;
} JointId;

// A body or a wall, or with neither set, nothing.
typedef struct Collider {
    BodyId body;
    WallId wall;
} Collider;

enum {
    PHYSICS_MAX_BODIES = 4000000,
    PHYSICS_MAX_WALLS = 1000000,
    PHYSICS_MAX_WALL_POINTS = 1000000, // in one wall
    PHYSICS_MAX_JOINTS = 1000000,
    PHYSICS_MAX_IGNORED = 1024, // particular bodies that one body ignores
    PHYSICS_MAX_SUBSTEPS = 64,
    PHYSICS_LAYERS = 64, // numbered from 0, the default
};

// Limits on magnitudes, for each component of a vector. Displacement stays within them too: a body
// that reaches the coordinate limit stops there along that axis, and speeds and spins saturate.
#define PHYSICS_MAX_COORDINATE 1e9
#define PHYSICS_MAX_SPEED 1e9
#define PHYSICS_MAX_SPIN 1e6
#define PHYSICS_MIN_RADIUS 1e-3 // of a body; a wall's or a query's may be 0
#define PHYSICS_MAX_RADIUS 1e7
#define PHYSICS_MIN_MASS 1e-9
#define PHYSICS_MAX_MASS 1e18
#define PHYSICS_MAX_BOUNCE 100.0
#define PHYSICS_MAX_STEP 10.0
// For the rest: friction, damping, gravity and its scale, G, softening, angles, hertz and lengths.
#define PHYSICS_MAX_NUMBER 1e9
// Impulses and forces may be any finite size.
