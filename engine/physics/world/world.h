// What a World holds in the heap. Private to the physics.
#pragma once

#include "physics/core/geometry.h"
#include "physics/core/pool.h"
#include "physics/physics.h"

#include <assert.h>

// The rest of Body.flags, above BodyFlag.
enum {
    BODY_PUBLIC_FLAGS = (1 << 7) - 1,
    BODY_ALIVE = 1 << 7,
    BODY_ASLEEP = 1 << 8,
    BODY_FORCED = 1 << 9, // its BodyExtra may change how it moves
    BODY_HAS_EXTRA = 1 << 10,
    BODY_JOINTED = 1 << 11,
    BODY_DRAGGED = 1 << 12,
    BODY_TURNED = 1 << 13, // BodyDetail.turn is not zero

    // Left for the next step.
    BODY_NEW = 1 << 14,
    BODY_CHANGED = 1 << 15, // in place, size or what it meets
    BODY_NUDGED = 1 << 16,  // BodyDetail.nudge or nudge_turn is not zero
    BODY_PENDING_FLAGS = BODY_NEW | BODY_CHANGED | BODY_NUDGED, // last until a whole step ends
    BODY_NEAR = 1 << 17,   // it may be resting on something, so the solver looks at it
    BODY_JAMMED = 1 << 18, // bouncing would get it nowhere; see rules_jammed

    // Within a step.
    BODY_TRACKED = 1 << 19,  // it has a Track
    BODY_SOLVED = 1 << 20,   // it takes part in the solver
    BODY_DRIVEN = 1 << 21,   // the solver has changed its motion
    BODY_CALM = 1 << 22,     // the solver has seen to every body that it may touch
    BODY_CROWDED = 1 << 23,  // it overlaps too many others to solve, and is spread out instead
    BODY_HALTED = 1 << 24,   // it met too many impacts, and stays put for the rest of the step
    BODY_DEFERRED = 1 << 25, // its band has left it to the last round of the sweep
    BODY_PASSING_FLAGS = (1 << 26) - BODY_TRACKED,

    BODY_LAYER_SHIFT = 26,
};

// What every step reads, in one cache line.
typedef struct Body {
    Vec2 position, velocity;
    double radius, spin;
    float motion[2]; // since the end of the step before the last, not counting the nudge
    uint32_t flags;
    union {
        float still_time;     // while awake
        uint32_t next_asleep; // the bodies that fell asleep together form a ring
    };
} Body;

// What few bodies have.
typedef struct BodyExtra {
    double damping, spin_damping, gravity_scale;
    Vec2 force;
    uint64_t ignored_layers;
    BodyId *ignored;
    uint32_t ignored_count;
} BodyExtra;

typedef struct BodyDetail {
    PoolSlot slot;
    double mass, bounce, friction, angle;
    BodyExtra *extra;
    float nudge[2], nudge_turn; // made by hand since the last step
    float turn;                 // as Body.motion
    uint32_t first_joint;       // a link
    bool own_mass;              // or else it follows the area
} BodyDetail;

typedef struct Wall {
    PoolSlot slot;
    WallDef def;
    Vec2 rotation;
    Vec2 *points; // in its own frame
    uint32_t point_count;
    WallShape shape;
    Vec2 previous_position, stepped_position; // at the ends of the last two steps
    double previous_angle, stepped_angle;
    bool changed; // since the last step
} Wall;

// A link is twice a joint's index plus an end, or NO_INDEX. Each body's links form a list.
typedef struct Joint {
    PoolSlot slot;
    JointDef def;
    uint32_t next[2], previous[2];
    float load; // the acceleration that it gave its ends in the last step
} Joint;

// A "party" names a body by its index, or a wall by its index plus COLLIDER_WALL.
enum { COLLIDER_WALL = 1 << 30, COLLIDER_WALL_BITS = 20 };

// What a resting contact bore in the last step, as relative accelerations. A wall's collider also
// holds the direction of the normal, above the index, so that a load passes from piece to piece.
typedef struct WarmStart {
    uint32_t body, other;
    float normal, tangent;
} WarmStart;

// A pair that was not pushed has a load too, with a normal of minus zero, so that the list changes
// little from step to step.
static inline bool warm_start_was_pushed(const WarmStart *load) {
    return !signbit(load->normal);
}

// Sorted by body. Of a pair of bodies, `body` has the lower index, and `other` is sorted too.
typedef struct WarmStarts {
    WarmStart *items;
    uint32_t count, capacity;
} WarmStarts;

typedef struct Pair {
    uint32_t a, b;
} Pair;

static inline Pair pair_in_order(Pair pair) {
    return (Pair){pair.a < pair.b ? pair.a : pair.b, pair.a < pair.b ? pair.b : pair.a};
}

static inline uint64_t pair_order(Pair pair) {
    return (uint64_t)pair.a << 32 | pair.b;
}

// Where a body was when its neighbours were last looked for.
typedef struct ReferencePosition {
    Vec2 position;
    float radius; // 0 if it meets nothing, and negative if it was too fast to stay there
    int group;
} ReferencePosition;

// See pair_cache.c. The pairs are sorted.
typedef struct PairCache {
    ReferencePosition *references; // by index
    Pair *pairs;
    uint32_t reference_count, reference_capacity, count, capacity;
    uint32_t pruned_count;
    bool valid; // or else only the references are kept up
} PairCache;

// A touch that has had its hit and not its leave. Each is listed from both sides.
typedef struct OpenTouch {
    uint32_t collider;
    uint32_t other : 31;
    uint32_t ended : 1; // by a removal since the last step
} OpenTouch;

typedef struct Drag {
    BodyId body;
    Vec2 target;
    Vec2 release_velocity;
    Vec2 velocity; // that it was last given
    double top_speed;
} Drag;

struct World {
    Heap *heap;
    Workspace *workspace;
    uint64_t revision; // see workspace.h
    uint64_t last_serial;
    WorldSettings settings;

    Pool details, walls, joints;
    Body *bodies; // parallel to `details`
    uint32_t body_capacity;
    uint32_t flags_in_use; // has at least every flag that some body has
    double most_bounce;    // at least every body's
    uint32_t bounds;       // a wall's index, or NO_INDEX
    Box bounds_box;        // the room inside them
    bool supports_changed; // something that a sleeper may rest on has changed or gone
    Drag drag;

    WarmStarts pair_warm_starts, wall_warm_starts;
    PairCache pair_cache;
    OpenTouch *touches; // sorted
    uint32_t touch_count, touch_capacity;
};

static inline BodyDetail *world_detail(const World *world, uint32_t index) {
    return (BodyDetail *)world->details.items + index;
}
static inline Wall *world_wall(const World *world, uint32_t index) {
    return (Wall *)world->walls.items + index;
}
static inline Joint *world_joint(const World *world, uint32_t index) {
    return (Joint *)world->joints.items + index;
}
static inline Body *world_body(const World *world, BodyId body) {
    assert(body.index < world->details.limit && (world->bodies[body.index].flags & BODY_ALIVE));
    return &world->bodies[body.index];
}
static inline void world_flag_body(World *world, uint32_t index, uint32_t flags) {
    world->bodies[index].flags |= flags;
    world->flags_in_use |= flags;
}

static inline bool collider_is_wall(uint32_t collider) {
    return collider & COLLIDER_WALL;
}
static inline uint32_t collider_wall_index(uint32_t collider) {
    return collider & ((1U << COLLIDER_WALL_BITS) - 1);
}
Collider world_collider(const World *world, uint32_t collider);
uint64_t world_serial(const World *world, uint32_t collider);

static inline bool body_is_moving(const Body *body) {
    return !vec2_is_zero(body->velocity) || body->spin != 0;
}
static inline bool wall_is_moving(const Wall *wall) {
    return wall->shape != WALL_BOUNDS && (!vec2_is_zero(wall->def.velocity) || wall->def.spin != 0);
}

// Wakes a body, with all that fell asleep with it, and restarts its wait for sleep.
void world_wake(World *world, uint32_t index);
// Call after a change to where a body is, its size or what it meets.
void world_disturb(World *world, uint32_t index);
