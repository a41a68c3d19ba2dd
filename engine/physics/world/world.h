// What a World holds in the heap, and how its parts are reached by index.
#pragma once

#include "physics/physics.h"
#include "physics/world/audit_state.h"
#include "physics/world/body_state.h"
#include "physics/world/collider.h"
#include "physics/world/joint_state.h"
#include "physics/world/pair_cache_state.h"
#include "physics/world/touch_state.h"
#include "physics/world/wall_state.h"
#include "physics/world/warm_start_state.h"

#include <assert.h>

// The body that is being dragged; see query/drag.c.
typedef struct Drag {
    BodyId body;
    Vec2 target;
    Vec2 release_velocity;
    Vec2 velocity; // that it was last given
    double top_speed;
    Vec2 grip;        // the point held, in the body's frame
    Vec2 grip_offset; // from its position to that point, when it was picked up
} Drag;

// What the errors of the Barnes-Hut tree have done to the centre of mass of all that attracts; see
// integrate/attraction.c.
typedef struct PullError {
    Vec2 velocity, displacement;
    bool is_corrected;
} PullError;

typedef struct PartBits {
    uint64_t parts;   // the walls that are parts of compounds
    uint64_t settled; // those of them whose `changed` is clear
} PartBits;

// Whatever it points to, however deeply, needs a line in copy.c.
struct World {
    Heap *heap;
    Workspace *workspace;
    uint64_t revision; // see workspace.h
    uint64_t steps;    // taken so far; each part of a long step counts
    uint64_t last_serial;
    uint64_t hidden_serial; // queries pass over all up to this one
    WorldSettings settings;

    Pool details, walls, joints;
    Body *bodies; // parallel to `details`
    uint32_t body_capacity;
    uint32_t flags_in_use; // has at least every flag that some body has
    double most_bounce;    // at least every body's
    uint32_t bounds;       // a wall's index, or NO_INDEX
    Box bounds_box;        // the room inside the bounds
    PartBits *part_bits;   // by wall index, 64 in each
    uint32_t part_words;
    bool supports_changed; // something that a sleeping body may rest on has changed or gone
    bool has_strengths;    // some joint has been given one
    bool joints_changed;   // the scene has moved a body on a joint, or written a joint
    bool is_gliding;       // see physics_set_gliding
    bool is_crushed;       // see sweep/sweep.c
    Drag drag;
    PullError pull_error;

    WarmStarts pair_warm_starts, wall_warm_starts;
    ManifoldWarmStarts pair_manifolds, wall_manifolds;
    PairCache pair_cache;
    OpenTouches touches;
    Suspects suspects;
};

static inline Body *world_body(const World *world, BodyId body) {
    assert(body.index < world->details.limit && (world->bodies[body.index].flags & BODY_ALIVE));
    return &world->bodies[body.index];
}

static inline BodyDetail *world_detail(const World *world, uint32_t index) {
    return (BodyDetail *)world->details.items + index;
}

PREFETCH_INLINE void world_prefetch_body(const World *world, uint32_t index) {
    __builtin_prefetch(&world->bodies[index]);
    __builtin_prefetch(&world_detail(world, index)->mass);
    __builtin_prefetch(&world_detail(world, index)->extra);
}

static inline Wall *world_wall(const World *world, uint32_t index) {
    return (Wall *)world->walls.items + index;
}

// The collider that touches and queries name: for a part of a compound wall, the compound.
static inline uint32_t world_whole(const World *world, uint32_t collider) {
    if (!collider_is_wall(collider)) return collider;
    return COLLIDER_WALL | world_wall(world, collider_wall_index(collider))->whole;
}

static inline Joint *world_joint(const World *world, uint32_t index) {
    return (Joint *)world->joints.items + index;
}

// The next joint edge at the same body, or NO_INDEX.
static inline uint32_t world_next_edge(const World *world, uint32_t edge) {
    return world_joint(world, edge_joint(edge))->next[edge_side(edge)];
}

static inline void world_flag_body(World *world, uint32_t index, uint32_t flags) {
    world->bodies[index].flags |= flags;
    world->flags_in_use |= flags;
}

// A body's BodyExtra, or one with the defaults.
static inline const BodyExtra *world_extra(const World *world, uint32_t index) {
    static const BodyExtra NONE = {.gravity_scale = 1, .max_slope = BODY_DEFAULT_MAX_SLOPE};
    const BodyExtra *extra = world_detail(world, index)->extra;
    return extra ? extra : &NONE;
}
// Makes the BodyExtra if there is none. NULL if the heap refuses.
BodyExtra *world_make_extra(World *world, uint32_t index);

// The handle and the serial of a collider id.
Collider world_collider(const World *world, uint32_t collider);
uint64_t world_serial(const World *world, uint32_t collider);

// Wakes a body with its whole island, and restarts its wait for sleep.
void world_wake(World *world, uint32_t index);
// Call after a change to where a body is, its size or what it collides with.
void world_disturb(World *world, uint32_t index);
// Puts a body's centre of mass somewhere, between steps, and disturbs it.
void world_move_body(World *world, uint32_t index, Vec2 center);

static inline bool world_hides(const World *world, uint32_t collider) {
    if (!world->hidden_serial) return false;

    collider = world_whole(world, collider);
    bool is_shown =
        collider_is_wall(collider) &&
        world_wall(world, collider_wall_index(collider))->shown_despite == world->hidden_serial;
    return !is_shown && world_serial(world, collider) <= world->hidden_serial;
}
