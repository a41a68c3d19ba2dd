// Creates a world, keeps its settings, and wakes and moves its bodies.
#include "physics/world/workspace.h"

World *physics_create(Heap *heap, Workspace *workspace) {
    World *world = heap_alloc(heap, sizeof *world);
    if (!world) return NULL;

    *world = (World){.heap = heap,
                     .workspace = workspace,
                     .revision = ++workspace->last_revision,
                     .settings = physics_default_settings(),
                     .bounds = NO_INDEX};
    return world;
}

WorldSettings physics_default_settings(void) {
    return (WorldSettings){.gravitational_constant = 1, .substeps = 10, .sleep = true};
}

WorldSettings physics_settings(const World *world) {
    return world->settings;
}

static bool same_settings(const WorldSettings *a, const WorldSettings *b) {
    return vec2_equal(a->gravity, b->gravity) &&
           a->gravitational_constant == b->gravitational_constant && a->softening == b->softening &&
           a->tick == b->tick && a->substeps == b->substeps && a->sleep == b->sleep;
}

void physics_set_settings(World *world, const WorldSettings *settings) {
    assert(settings->substeps >= 1 && settings->substeps <= PHYSICS_MAX_SUBSTEPS);
    if (same_settings(&world->settings, settings)) return;

    world->settings = *settings;
    for (uint32_t index = 0; index < world->details.limit; index++) world_wake(world, index);
}

void world_wake(World *world, uint32_t index) {
    // The walk round the island's ring ends back at the first body, which is awake by then.
    Body *body = &world->bodies[index];
    while (body->flags & BODY_ASLEEP) {
        Body *next = &world->bodies[body->next_asleep];
        body->flags = (body->flags & ~(uint32_t)BODY_ASLEEP) | BODY_NEAR;
        body->still_time = 0;
        world->flags_in_use |= BODY_NEAR;
        body = next;
    }
    body->still_time = 0;
}

void world_disturb(World *world, uint32_t index) {
    world_wake(world, index);
    world_flag_body(world, index, BODY_CHANGED | BODY_NEAR);
    if (world->bodies[index].flags & BODY_FIXED) world->supports_changed = true;
    if (world->bodies[index].flags & BODY_JOINTED) world->joints_changed = true;
}

void world_move_body(World *world, uint32_t index, Vec2 center) {
    // Drawing shows the move over the next step, unless the body has never been drawn.
    Body *body = &world->bodies[index];
    if (!(body->flags & BODY_NEW) && !vec2_equal(center, body->position)) {
        BodyDetail *detail = world_detail(world, index);
        detail->nudge[0] += (float)(center.x - body->position.x);
        detail->nudge[1] += (float)(center.y - body->position.y);
        world_flag_body(world, index, BODY_NUDGED);
    }

    body->position = center;
    world_disturb(world, index);
    workspace_reindex_body(world, index);
}

BodyExtra *world_make_extra(World *world, uint32_t index) {
    BodyDetail *detail = world_detail(world, index);
    if (detail->extra) return detail->extra;

    BodyExtra *extra = heap_alloc(world->heap, sizeof *extra);
    if (!extra) return NULL;
    *extra = *world_extra(world, index);
    detail->extra = extra;
    world_flag_body(world, index, BODY_HAS_EXTRA);
    return extra;
}

Collider world_collider(const World *world, uint32_t collider) {
    collider = world_whole(world, collider);
    if (collider_is_wall(collider))
        return (Collider){.wall = wall_at_index(world, collider_wall_index(collider))};
    return (Collider){.body = body_at_index(world, collider)};
}

uint64_t world_serial(const World *world, uint32_t collider) {
    if (collider_is_wall(collider))
        return world_wall(world, collider_wall_index(collider))->slot.serial;
    return world_detail(world, collider)->slot.serial;
}
