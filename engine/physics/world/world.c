#include "physics/world/workspace.h"

#include <string.h>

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
           a->substeps == b->substeps && a->sleep == b->sleep;
}

void physics_set_settings(World *world, const WorldSettings *settings) {
    assert(settings->substeps >= 1 && settings->substeps <= PHYSICS_MAX_SUBSTEPS);
    if (same_settings(&world->settings, settings)) return;
    world->settings = *settings;
    for (uint32_t index = 0; index < world->details.limit; index++) world_wake(world, index);
}

void world_wake(World *world, uint32_t index) {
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
}

Collider world_collider(const World *world, uint32_t collider) {
    if (collider_is_wall(collider))
        return (Collider){.wall = wall_at_index(world, collider_wall_index(collider))};
    return (Collider){.body = body_at_index(world, collider)};
}

uint64_t world_serial(const World *world, uint32_t collider) {
    if (collider_is_wall(collider))
        return world_wall(world, collider_wall_index(collider))->slot.serial;
    return world_detail(world, collider)->slot.serial;
}

static void hash_numbers(Hasher *hasher, const double *numbers, size_t count) {
    hash_bytes(hasher, numbers, count * sizeof *numbers);
}

static void hash_body(const World *world, BodyId body, Hasher *hasher) {
    double numbers[BODY_NUMBER_COUNT];
    for (int field = 0; field < BODY_NUMBER_COUNT; field++)
        numbers[field] = body_number(world, body, (BodyNumber)field);
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
    const BodyDetail *detail = world_detail(world, body.index);
    uint32_t flags = world_body(world, body)->flags & (BODY_PUBLIC_FLAGS | BODY_ASLEEP);
    hash_integer(hasher, detail->slot.serial);
    hash_integer(hasher, (uint64_t)body_layer(world, body) << 32 | flags);
    const BodyExtra *extra = detail->extra;
    hash_integer(hasher, extra ? extra->ignored_layers : 0);
    if (extra && extra->ignored)
        hash_bytes(hasher, extra->ignored, extra->ignored_count * sizeof *extra->ignored);
}

static void hash_wall(const Wall *wall, Hasher *hasher) {
    const WallDef *def = &wall->def;
    double numbers[] = {def->position.x, def->position.y, def->angle,  def->velocity.x,
                        def->velocity.y, def->spin,       def->radius, def->bounce,
                        def->friction,   def->layer,      def->sensor, def->one_way};
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
    hash_integer(hasher, wall->slot.serial << 2 | wall->shape);
    hash_bytes(hasher, wall->points, wall->point_count * sizeof *wall->points);
}

static void hash_joint(const World *world, JointId joint, Hasher *hasher) {
    JointDef def = joint_read(world, joint);
    double numbers[] = {def.type,   def.a.point.x, def.a.point.y, def.b.point.x, def.b.point.y,
                        def.length, def.hertz,     def.damping,   def.collide};
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
    hash_integer(hasher, joint_serial(world, joint));
}

uint64_t physics_check(const World *world) {
    uint64_t check = 0;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if (!(body->flags & BODY_ALIVE)) continue;
        uint64_t bits[4];
        memcpy(bits, &body->position, sizeof body->position);
        memcpy(bits + 2, &body->velocity, sizeof body->velocity);
        uint64_t mixed = 0;
        for (int i = 0; i < 4; i++) mixed = (mixed << 13 | mixed >> 51) + bits[i];
        check = (check + mixed) * 0x9E3779B97F4A7C15U;
        check ^= check >> 32;
    }
    return check;
}

void physics_hash(const World *world, Hasher *hasher) {
    const WorldSettings *settings = &world->settings;
    double numbers[] = {settings->gravity.x, settings->gravity.y, settings->gravitational_constant,
                        settings->softening, settings->substeps,  settings->sleep};
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
    for (uint32_t index = 0; index < world->details.limit; index++) {
        BodyId body = body_at_index(world, index);
        if (body.generation) hash_body(world, body, hasher);
    }
    for (uint32_t index = 0; index < world->walls.limit; index++)
        if (wall_at_index(world, index).generation) hash_wall(world_wall(world, index), hasher);
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        JointId joint = joint_at_index(world, index);
        if (joint.generation) hash_joint(world, joint, hasher);
    }
}
