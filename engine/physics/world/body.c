// Creates, reads, changes and removes bodies. A setter that would change nothing wakes nothing.
#include "physics/world/touch.h"
#include "physics/world/workspace.h"

#include <string.h>

// Keeps a sum of forces finite.
#define MAX_FORCE 1e100

static const BodyExtra NO_EXTRA = {.gravity_scale = 1};

static double disc_area(double radius) {
    return MATHS_PI * radius * radius;
}

static const BodyExtra *read_extra(const World *world, BodyId body) {
    const BodyExtra *extra = world_detail(world, body.index)->extra;
    return extra ? extra : &NO_EXTRA;
}

// Makes the BodyExtra if there is none. NULL if the heap refuses.
static BodyExtra *write_extra(World *world, BodyId body) {
    BodyDetail *detail = world_detail(world, body.index);
    if (detail->extra) return detail->extra;

    detail->extra = heap_alloc(world->heap, sizeof *detail->extra);
    if (!detail->extra) return NULL;
    *detail->extra = NO_EXTRA;
    world_flag_body(world, body.index, BODY_HAS_EXTRA);
    return detail->extra;
}

BodyDef body_defaults(void) {
    return (BodyDef){
        .radius = 10, .bounce = 0.5, .friction = 0.4, .gravity_scale = 1, .flags = BODY_SOLID};
}

static uint32_t take_index(World *world) {
    if (world->details.count >= PHYSICS_MAX_BODIES) return NO_INDEX;

    Body *bodies = pool_fit_array(world->heap, world->bodies, &world->body_capacity,
                                  world->details.limit + 1, sizeof *bodies);
    if (!bodies) return NO_INDEX;
    world->bodies = bodies;
    return pool_take(&world->details, world->heap, sizeof(BodyDetail));
}

static void fill_body(World *world, uint32_t index, const BodyDef *def, BodyExtra *extra) {
    BodyDetail *detail = world_detail(world, index);
    *detail = (BodyDetail){
        .slot = {.serial = ++world->last_serial, .generation = detail->slot.generation},
        .mass = def->mass > 0 ? def->mass : disc_area(def->radius),
        .bounce = def->bounce,
        .friction = def->friction,
        .angle = def->angle,
        .extra = extra,
        .first_joint = NO_INDEX,
        .own_mass = def->mass > 0,
    };

    world->bodies[index] = (Body){
        .position = def->position,
        .velocity = def->velocity,
        .radius = def->radius,
        .spin = def->flags & BODY_UPRIGHT ? 0 : def->spin,
        .flags = (uint32_t)def->layer << BODY_LAYER_SHIFT,
    };
}

BodyId body_create(World *world, const BodyDef *def) {
    assert(def->radius > 0 && def->layer >= 0 && def->layer < PHYSICS_LAYERS);
    uint32_t flags = (def->flags & BODY_PUBLIC_FLAGS) | BODY_ALIVE | BODY_NEW;
    if (def->damping != 0 || def->spin_damping != 0 || def->gravity_scale != 1)
        flags |= BODY_FORCED;

    // Take all the memory first, so that a refusal changes nothing.
    BodyExtra *extra = NULL;
    if ((flags & BODY_FORCED) || def->ignored_layers) {
        extra = heap_alloc(world->heap, sizeof *extra);
        if (!extra) return (BodyId){0};
        *extra = (BodyExtra){
            .damping = def->damping,
            .spin_damping = def->spin_damping,
            .gravity_scale = def->gravity_scale,
            .ignored_layers = def->ignored_layers,
        };
        flags |= BODY_HAS_EXTRA;
    }
    uint32_t index = take_index(world);
    if (index == NO_INDEX) {
        heap_free(world->heap, extra, sizeof *extra);
        return (BodyId){0};
    }

    fill_body(world, index, def, extra);
    world_flag_body(world, index, flags);
    world->most_bounce = greater(world->most_bounce, def->bounce);

    world_disturb(world, index);
    workspace_reindex_body(world, index);
    return (BodyId){index, world_detail(world, index)->slot.generation};
}

void body_remove(World *world, BodyId body) {
    if (!body_alive(world, body)) return;

    BodyDetail *detail = world_detail(world, body.index);
    while (detail->first_joint != NO_INDEX) joint_remove(world, joint_of_body(world, body));
    touch_end_all(world, body.index);
    world_disturb(world, body.index);

    BodyExtra *extra = detail->extra;
    if (extra) {
        heap_free(world->heap, extra->ignored, extra->ignored_count * sizeof *extra->ignored);
        heap_free(world->heap, extra, sizeof *extra);
    }

    world->bodies[body.index] = (Body){0};
    pool_release(&world->details, body.index, sizeof *detail);
    workspace_reindex_body(world, body.index);
}

bool body_alive(const World *world, BodyId body) {
    return body.generation && body.index < world->details.limit &&
           world_detail(world, body.index)->slot.generation == body.generation;
}

uint64_t body_serial(const World *world, BodyId body) {
    return world_serial(world, body.index);
}

BodyDef body_read(const World *world, BodyId body) {
    const Body *state = world_body(world, body);
    const BodyDetail *detail = world_detail(world, body.index);
    const BodyExtra *extra = read_extra(world, body);
    return (BodyDef){.position = state->position,
                     .velocity = state->velocity,
                     .angle = detail->angle,
                     .spin = state->spin,
                     .radius = state->radius,
                     .mass = detail->mass,
                     .bounce = detail->bounce,
                     .friction = detail->friction,
                     .damping = extra->damping,
                     .spin_damping = extra->spin_damping,
                     .gravity_scale = extra->gravity_scale,
                     .flags = state->flags & BODY_PUBLIC_FLAGS,
                     .layer = body_layer(world, body),
                     .ignored_layers = extra->ignored_layers};
}

double body_number(const World *world, BodyId body, BodyNumber field) {
    const Body *state = world_body(world, body);
    const BodyDetail *detail = world_detail(world, body.index);
    switch (field) {
    case BODY_X: return state->position.x;
    case BODY_Y: return state->position.y;
    case BODY_VX: return state->velocity.x;
    case BODY_VY: return state->velocity.y;
    case BODY_ANGLE: return detail->angle;
    case BODY_SPIN: return state->spin;
    case BODY_RADIUS: return state->radius;
    case BODY_MASS: return detail->mass;
    case BODY_BOUNCE: return detail->bounce;
    case BODY_FRICTION: return detail->friction;
    case BODY_DAMPING: return read_extra(world, body)->damping;
    case BODY_SPIN_DAMPING: return read_extra(world, body)->spin_damping;
    default: return read_extra(world, body)->gravity_scale;
    }
}

static void set_angle(World *world, uint32_t index, double angle) {
    BodyDetail *detail = world_detail(world, index);
    // The short way round, so that an angle from atan2 does not whirl where it wraps.
    detail->nudge_turn = (float)remainder(detail->nudge_turn + angle - detail->angle, MATHS_TAU);
    detail->angle = angle;
    world_flag_body(world, index, BODY_NUDGED);
}

static void set_radius(World *world, uint32_t index, double radius) {
    BodyDetail *detail = world_detail(world, index);
    world->bodies[index].radius = radius;
    if (!detail->own_mass) detail->mass = disc_area(radius);

    world_disturb(world, index);
    workspace_reindex_body(world, index);
}

static void set_mass(World *world, uint32_t index, double mass) {
    Body *state = &world->bodies[index];
    BodyDetail *detail = world_detail(world, index);
    detail->own_mass = mass > 0;
    if (mass != detail->mass) world_wake(world, index);
    detail->mass = mass > 0 ? mass : disc_area(state->radius);
}

static bool set_extra_number(World *world, BodyId body, BodyNumber field, double value) {
    BodyExtra *extra = write_extra(world, body);
    if (!extra) return false;

    if (field == BODY_DAMPING) extra->damping = value;
    if (field == BODY_SPIN_DAMPING) extra->spin_damping = value;
    if (field == BODY_GRAVITY_SCALE) extra->gravity_scale = value;

    world_flag_body(world, body.index, BODY_FORCED);
    world_wake(world, body.index);
    return true;
}

bool body_set_number(World *world, BodyId body, BodyNumber field, double value) {
    // Setting the mass that it has already still stops it from following the area.
    if (field != BODY_MASS && body_number(world, body, field) == value) return true;

    Body *state = world_body(world, body);
    BodyDetail *detail = world_detail(world, body.index);
    switch (field) {
    case BODY_X: body_set_position(world, body, (Vec2){value, state->position.y}); break;
    case BODY_Y: body_set_position(world, body, (Vec2){state->position.x, value}); break;
    case BODY_VX: body_set_velocity(world, body, (Vec2){value, state->velocity.y}); break;
    case BODY_VY: body_set_velocity(world, body, (Vec2){state->velocity.x, value}); break;
    case BODY_ANGLE: set_angle(world, body.index, value); break;
    case BODY_RADIUS: set_radius(world, body.index, value); break;
    case BODY_MASS: set_mass(world, body.index, value); break;
    case BODY_BOUNCE:
        detail->bounce = value;
        world->most_bounce = greater(world->most_bounce, value);
        break;
    case BODY_SPIN:
        if (state->flags & BODY_UPRIGHT) break;
        state->spin = value;
        world_wake(world, body.index);
        break;
    case BODY_FRICTION:
        detail->friction = value;
        world_disturb(world, body.index);
        break;
    default: return set_extra_number(world, body, field, value);
    }
    return true;
}

bool body_flag(const World *world, BodyId body, BodyFlag flag) {
    return world_body(world, body)->flags & flag;
}

void body_set_flag(World *world, BodyId body, BodyFlag flag, bool value) {
    if (body_flag(world, body, flag) == value) return;

    // Disturb it first, so that what rests on a fixed body wakes when it is set free.
    world_disturb(world, body.index);

    Body *state = world_body(world, body);
    state->flags ^= flag;
    world->flags_in_use |= state->flags;
    if (state->flags & BODY_UPRIGHT) state->spin = 0;
}

Vec2 body_position(const World *world, BodyId body) {
    return world_body(world, body)->position;
}

void body_set_position(World *world, BodyId body, Vec2 position) {
    Body *state = world_body(world, body);
    if (vec2_equal(state->position, position)) return;

    // Drawing shows the move over the next step, unless the body has never been drawn.
    if (!(state->flags & BODY_NEW)) {
        BodyDetail *detail = world_detail(world, body.index);
        detail->nudge[0] += (float)(position.x - state->position.x);
        detail->nudge[1] += (float)(position.y - state->position.y);
        world_flag_body(world, body.index, BODY_NUDGED);
    }

    state->position = position;
    world_disturb(world, body.index);
    workspace_reindex_body(world, body.index);
}

void body_teleport(World *world, BodyId body, Vec2 position) {
    body_set_position(world, body, position);
    Body *state = world_body(world, body);
    BodyDetail *detail = world_detail(world, body.index);
    state->motion[0] = state->motion[1] = detail->nudge[0] = detail->nudge[1] = 0;
}

Vec2 body_velocity(const World *world, BodyId body) {
    return world_body(world, body)->velocity;
}

void body_set_velocity(World *world, BodyId body, Vec2 velocity) {
    Body *state = world_body(world, body);
    if (vec2_equal(state->velocity, velocity)) return;
    state->velocity = velocity;
    world_wake(world, body.index);
}

int body_layer(const World *world, BodyId body) {
    return (int)(world_body(world, body)->flags >> BODY_LAYER_SHIFT);
}

void body_set_layer(World *world, BodyId body, int layer) {
    assert(layer >= 0 && layer < PHYSICS_LAYERS);
    if (body_layer(world, body) == layer) return;

    Body *state = world_body(world, body);
    uint32_t other_flags = state->flags & ((1U << BODY_LAYER_SHIFT) - 1);
    state->flags = other_flags | (uint32_t)layer << BODY_LAYER_SHIFT;
    world_disturb(world, body.index);
}

bool body_set_ignored(World *world, BodyId body, uint64_t layers, const BodyId *bodies,
                      size_t count) {
    const BodyExtra *old = read_extra(world, body);
    size_t size = count * sizeof *bodies;
    if (layers == old->ignored_layers && count == old->ignored_count &&
        (count == 0 || memcmp(bodies, old->ignored, size) == 0))
        return true;
    if (count > PHYSICS_MAX_IGNORED) return false;

    BodyExtra *extra = write_extra(world, body);
    if (!extra) return false;
    BodyId *copy = NULL;
    if (count > 0) {
        copy = heap_alloc(world->heap, size);
        if (!copy) return false;
        memcpy(copy, bodies, size);
    }

    heap_free(world->heap, extra->ignored, extra->ignored_count * sizeof *bodies);
    extra->ignored = copy;
    extra->ignored_count = (uint32_t)count;
    extra->ignored_layers = layers;
    world_disturb(world, body.index);
    return true;
}

bool body_asleep(const World *world, BodyId body) {
    return world_body(world, body)->flags & BODY_ASLEEP;
}

void body_apply_impulse(World *world, BodyId body, Vec2 impulse) {
    if (body_flag(world, body, BODY_FIXED)) return;
    double mass = world_detail(world, body.index)->mass;
    Vec2 velocity = vec2_add_scaled(body_velocity(world, body), impulse, 1 / mass);
    body_set_velocity(world, body, vec2_saturate(velocity, PHYSICS_MAX_SPEED));
}

bool body_apply_force(World *world, BodyId body, Vec2 force) {
    if (body_flag(world, body, BODY_FIXED) || vec2_is_zero(force)) return true;
    BodyExtra *extra = write_extra(world, body);
    if (!extra) return false;

    extra->force = vec2_saturate(vec2_add(extra->force, force), MAX_FORCE);
    world_flag_body(world, body.index, BODY_FORCED);
    world_wake(world, body.index);
    return true;
}

// The mass with which `source` accelerates `body`, if it attracts.
static double felt_mass(const World *world, BodyId source, BodyId body) {
    if (body_flag(world, body, BODY_FIXED)) return 0;
    return world_detail(world, source.index)->mass * read_extra(world, body)->gravity_scale;
}

// At the nearest point of an orbit, v^2 = G M (1 + e) / r. With softening, the pull is G M r / s^3
// for s^2 = r^2 + softening^2, so the rate of turn is the root of G M (1 + e) / s^3.
bool body_orbit_velocity(const World *world, BodyId body, BodyId centre, bool clockwise,
                         double eccentricity, Vec2 *velocity) {
    Vec2 offset = vec2_sub(body_position(world, body), body_position(world, centre));
    double distance = vec2_length(offset);

    // Their relative acceleration comes from both masses, if each pulls the other.
    double mass = world_detail(world, centre.index)->mass * read_extra(world, body)->gravity_scale;
    if (body_flag(world, body, BODY_ATTRACTS)) mass += felt_mass(world, body, centre);
    double strength = world->settings.gravitational_constant * mass * (1 + eccentricity);
    if (distance < 1e-100 || strength < 0) return false;

    double softening = world->settings.softening;
    double softened = sqrt(distance * distance + softening * softening);
    double turn_rate = sqrt(strength / softened) / softened;
    Vec2 orbit = vec2_scale(vec2_perpendicular(offset), clockwise ? turn_rate : -turn_rate);
    *velocity = vec2_saturate(vec2_add(body_velocity(world, centre), orbit), PHYSICS_MAX_SPEED);
    return true;
}

uint32_t body_count(const World *world) {
    return world->details.count;
}

uint32_t body_index_limit(const World *world) {
    return world->details.limit;
}

BodyId body_at_index(const World *world, uint32_t index) {
    uint32_t generation = pool_generation(&world->details, index, sizeof(BodyDetail));
    return (BodyId){generation ? index : 0, generation};
}

void body_read_poses(const World *world, uint32_t first, uint32_t count, BodyPose *poses) {
    assert(first + count <= world->details.limit);
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &world->bodies[first + i];
        const BodyDetail *detail = world_detail(world, first + i);
        Vec2 motion = {body->motion[0] + detail->nudge[0], body->motion[1] + detail->nudge[1]};
        double whole_turns = (double)(int64_t)(detail->angle / MATHS_TAU);
        double angle = detail->angle - MATHS_TAU * whole_turns;

        poses[i] = (BodyPose){.position = body->position,
                              .previous_position = vec2_sub(body->position, motion),
                              .angle = (float)angle,
                              .previous_angle = (float)angle - detail->turn - detail->nudge_turn,
                              .radius = (float)body->radius};
    }
}
