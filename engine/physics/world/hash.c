// Hashes of a world's state, for tests and for checking replays. Their values are released, so
// what goes into them, and in what order, must not change.
#include "physics/world/world.h"

#include <string.h>

static void hash_numbers(Hasher *hasher, const double *numbers, size_t count) {
    hash_bytes(hasher, numbers, count * sizeof *numbers);
}

static void hash_settings(const WorldSettings *settings, Hasher *hasher) {
    double numbers[] = {settings->gravity.x, settings->gravity.y, settings->gravitational_constant,
                        settings->softening, settings->substeps,  settings->sleep};
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
}

static void hash_character(const BodyExtra *extra, Hasher *hasher) {
    const CharacterStatus *status = &extra->character;
    double numbers[] = {extra->max_slope, extra->step_height, status->air_time, status->wall_side,
                        extra->is_dropping};
    hash_numbers(hasher, numbers, COUNT_OF(numbers));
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
    if (extra && extra->shape) hash_bytes(hasher, extra->shape, shape_size(extra->shape));
    if (extra && extra->rolling != 0) hash_number(hasher, extra->rolling);
    if (extra && (flags & BODY_SLIDES)) hash_character(extra, hasher);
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

    // What release 1.0 did not have counts only where it is used.
    if (isfinite(def.strength)) hash_number(hasher, def.strength);
    if (joint_holds_a_distance(def.type)) return;
    double drive[] = {def.axis.x,      def.axis.y,     def.has_limits,
                      def.low,         def.high,       def.has_motor,
                      def.motor_speed, def.motor_most, joint_angle(world, joint)};
    hash_numbers(hasher, drive, COUNT_OF(drive));
}

void physics_hash(const World *world, Hasher *hasher) {
    hash_settings(&world->settings, hasher);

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

uint64_t physics_check(const World *world) {
    uint64_t check = 0;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if (!(body->flags & BODY_ALIVE)) continue;

        uint64_t bits[4];
        memcpy(bits, &body->position, sizeof body->position);
        memcpy(bits + 2, &body->velocity, sizeof body->velocity);

        // Rotating and adding folds the four into one, so a body costs one multiplication.
        uint64_t folded = 0;
        for (int i = 0; i < 4; i++) folded = (folded << 13 | folded >> 51) + bits[i];
        check = (check + folded) * 0x9E3779B97F4A7C15U;
        check ^= check >> 32;
    }
    return check;
}
