// Creates, reads, changes and removes bodies. A setter that would change nothing wakes nothing.
#include "physics/world/rigid.h"
#include "physics/world/touch.h"
#include "physics/world/workspace.h"

#include <string.h>

BodyDef body_defaults(void) {
    return (BodyDef){.radius = 10,
                     .bounce = 0.5,
                     .friction = 0.4,
                     .gravity_scale = 1,
                     .max_slope = BODY_DEFAULT_MAX_SLOPE,
                     .flags = BODY_SOLID};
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
        .mass = def->mass,
        .bounce = def->bounce,
        .friction = def->friction,
        .angle = def->angle,
        .extra = extra,
        .first_joint = NO_INDEX,
        .own_mass = def->mass > 0,
        .layer = (uint8_t)def->layer,
    };

    world->bodies[index] = (Body){
        .position = def->position,
        .velocity = def->velocity,
        .radius = def->radius,
        .spin = def->flags & (BODY_UPRIGHT | BODY_SLIDES) ? 0 : def->spin,
    };
}

static void free_extra(World *world, BodyExtra *extra) {
    if (!extra) return;
    rigid_free_shape(world, extra->shape);
    heap_free(world->heap, extra->ignored, extra->ignored_count * sizeof *extra->ignored);
    heap_free(world->heap, extra, sizeof *extra);
}

// NULL if the heap refuses.
static BodyExtra *make_extra(World *world, const BodyDef *def) {
    BodyExtra *extra = heap_alloc(world->heap, sizeof *extra);
    if (!extra) return NULL;
    *extra = (BodyExtra){
        .damping = def->damping,
        .spin_damping = def->spin_damping,
        .gravity_scale = def->gravity_scale,
        .ignored_layers = def->ignored_layers,
        .rolling = def->rolling,
        .max_slope = def->max_slope,
        .step_height = def->step_height,
    };
    if (!def->shape) return extra;

    extra->shape = rigid_copy_shape(world, def->shape);
    if (extra->shape) return extra;
    free_extra(world, extra);
    return NULL;
}

BodyId body_create(World *world, const BodyDef *def) {
    if (def->shape && shape_is_disc(def->shape)) {
        BodyDef disc = *def;
        disc.shape = NULL;
        disc.radius = shape_radius(def->shape);
        return body_create(world, &disc);
    }

    assert((def->shape || def->radius > 0) && def->layer >= 0 && def->layer < PHYSICS_LAYERS);
    uint32_t flags = (def->flags & BODY_PUBLIC_FLAGS) | BODY_ALIVE | BODY_NEW;
    if (def->damping != 0 || def->spin_damping != 0 || def->gravity_scale != 1)
        flags |= BODY_FORCED;
    if (def->ignored_layers) flags |= BODY_IGNORES;

    // Take all the memory first, so that a refusal changes nothing.
    BodyExtra *extra = NULL;
    bool has_own_gait = def->max_slope != BODY_DEFAULT_MAX_SLOPE || def->step_height != 0;
    if ((flags & (BODY_FORCED | BODY_SLIDES)) || def->ignored_layers || def->shape ||
        def->rolling != 0 || has_own_gait) {
        extra = make_extra(world, def);
        if (!extra) return (BodyId){0};
        flags |= BODY_HAS_EXTRA;
    }
    uint32_t index = take_index(world);
    if (index == NO_INDEX) {
        free_extra(world, extra);
        return (BodyId){0};
    }

    fill_body(world, index, def, extra);
    world_flag_body(world, index, flags);
    world->most_bounce = greater(world->most_bounce, def->bounce);
    rigid_fit(world, index, def->position);
    return (BodyId){index, world_detail(world, index)->slot.generation};
}

void body_remove(World *world, BodyId body) {
    if (!body_alive(world, body)) return;

    BodyDetail *detail = world_detail(world, body.index);
    while (detail->first_joint != NO_INDEX) joint_remove(world, joint_of_body(world, body));
    touch_end_all(world, body.index);
    world_disturb(world, body.index);

    free_extra(world, detail->extra);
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
    const BodyExtra *extra = world_extra(world, body.index);
    return (BodyDef){.position = rigid_origin(world, body.index),
                     .velocity = state->velocity,
                     .angle = detail->angle,
                     .spin = state->spin,
                     .shape = extra->shape,
                     .radius = rigid_radius(world, body.index),
                     .mass = detail->mass,
                     .bounce = detail->bounce,
                     .friction = detail->friction,
                     .rolling = extra->rolling,
                     .damping = extra->damping,
                     .spin_damping = extra->spin_damping,
                     .gravity_scale = extra->gravity_scale,
                     .max_slope = extra->max_slope,
                     .step_height = extra->step_height,
                     .flags = state->flags & BODY_PUBLIC_FLAGS,
                     .layer = body_layer(world, body),
                     .ignored_layers = extra->ignored_layers};
}

double body_number(const World *world, BodyId body, BodyNumber field) {
    const Body *state = world_body(world, body);
    const BodyDetail *detail = world_detail(world, body.index);
    switch (field) {
    case BODY_X: return rigid_origin(world, body.index).x;
    case BODY_Y: return rigid_origin(world, body.index).y;
    case BODY_VX: return state->velocity.x;
    case BODY_VY: return state->velocity.y;
    case BODY_ANGLE: return detail->angle;
    case BODY_SPIN: return state->spin;
    case BODY_RADIUS: return rigid_radius(world, body.index);
    case BODY_MASS: return detail->mass;
    case BODY_BOUNCE: return detail->bounce;
    case BODY_FRICTION: return detail->friction;
    case BODY_DAMPING: return world_extra(world, body.index)->damping;
    case BODY_SPIN_DAMPING: return world_extra(world, body.index)->spin_damping;
    default: return world_extra(world, body.index)->gravity_scale;
    }
}

static void set_angle(World *world, uint32_t index, double angle) {
    BodyDetail *detail = world_detail(world, index);
    Vec2 origin = rigid_origin(world, index);
    if (world->is_gliding) glide_note(world, (Collider){.body = body_at_index(world, index)});

    // The short way round, so that an angle from atan2 does not whirl where it wraps.
    detail->nudge_turn = (float)remainder(detail->nudge_turn + angle - detail->angle, MATHS_TAU);
    detail->angle = angle;
    world_flag_body(world, index, BODY_NUDGED);
    if (world->bodies[index].flags & BODY_RIGID) rigid_fit(world, index, origin);
}

static void set_radius(World *world, uint32_t index, double radius) {
    Vec2 origin = rigid_origin(world, index);
    if (world->bodies[index].flags & BODY_SHAPED)
        shape_set_radius(world_detail(world, index)->extra->shape, radius);
    else
        world->bodies[index].radius = radius;
    rigid_fit(world, index, origin);
}

static void set_mass(World *world, uint32_t index, double mass) {
    BodyDetail *detail = world_detail(world, index);
    detail->own_mass = mass > 0;
    if (mass != detail->mass) world_wake(world, index);
    detail->mass = mass > 0 ? mass : rigid_area(world, index);
}

static bool set_extra_number(World *world, BodyId body, BodyNumber field, double value) {
    BodyExtra *extra = world_make_extra(world, body.index);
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
    Vec2 origin = rigid_origin(world, body.index);
    switch (field) {
    case BODY_X: body_set_position(world, body, (Vec2){value, origin.y}); break;
    case BODY_Y: body_set_position(world, body, (Vec2){origin.x, value}); break;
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
        if (state->flags & (BODY_UPRIGHT | BODY_SLIDES)) break;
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
    if (state->flags & (BODY_UPRIGHT | BODY_SLIDES)) state->spin = 0;
}

bool body_set_response(World *world, BodyId body, unsigned response) {
    bool slides = response == BODY_SLIDES;
    if (slides != body_flag(world, body, BODY_SLIDES)) {
        BodyExtra *extra = world_make_extra(world, body.index);
        if (!extra) return false;

        extra->character = (CharacterStatus){0};
        extra->is_dropping = false;
        body_set_flag(world, body, BODY_SLIDES, slides);
        rigid_update_flags(world, body.index);
    }
    body_set_flag(world, body, BODY_PUSHES, response == BODY_PUSHES);
    return true;
}

Vec2 body_position(const World *world, BodyId body) {
    const Body *state = world_body(world, body);
    return state->flags & BODY_SHAPED ? rigid_origin(world, body.index) : state->position;
}

void body_set_position(World *world, BodyId body, Vec2 position) {
    if (vec2_equal(body_position(world, body), position)) return;
    if (world->is_gliding) glide_note(world, (Collider){.body = body});
    world_move_body(world, body.index, rigid_center_for(world, body.index, position));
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
    return world_detail(world, body.index)->layer;
}

void body_set_layer(World *world, BodyId body, int layer) {
    assert(layer >= 0 && layer < PHYSICS_LAYERS);
    if (body_layer(world, body) == layer) return;

    world_detail(world, body.index)->layer = (uint8_t)layer;
    world_disturb(world, body.index);
    workspace_reindex_body(world, body.index);
}

void body_set_tag(World *world, BodyId body, int tag) {
    assert(body_alive(world, body) && tag >= 0 && tag < QUERY_TAGS);
    world_detail(world, body.index)->tag = (uint8_t)tag;
    workspace_reindex_body(world, body.index);
}

bool body_set_ignored(World *world, BodyId body, uint64_t layers, const BodyId *bodies,
                      size_t count) {
    const BodyExtra *old = world_extra(world, body.index);
    size_t size = count * sizeof *bodies;
    if (layers == old->ignored_layers && count == old->ignored_count &&
        (count == 0 || memcmp(bodies, old->ignored, size) == 0))
        return true;
    if (count > PHYSICS_MAX_IGNORED) return false;

    BodyExtra *extra = world_make_extra(world, body.index);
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
    world_flag_body(world, body.index, BODY_IGNORES);
    world_disturb(world, body.index);
    return true;
}

bool body_asleep(const World *world, BodyId body) {
    return world_body(world, body)->flags & BODY_ASLEEP;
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

// Returns 1 if it differed.
static inline unsigned update_bits(uint64_t *seen, double number) {
    uint64_t old = *seen;
    memcpy(seen, &number, sizeof number);
    return old != *seen;
}

void body_update_motions(const World *world, uint32_t first, uint32_t count, BodyMotion *motions,
                         uint8_t *changes) {
    assert(first + count <= world->details.limit);
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &world->bodies[first + i];
        const BodyDetail *detail = world_detail(world, first + i);
        if (!(body->flags & BODY_ALIVE)) {
            motions[i].serial = changes[i] = 0;
            continue;
        }

        Vec2 origin = body->flags & BODY_SHAPED ? rigid_origin(world, first + i) : body->position;
        uint64_t *seen = motions[i].numbers;
        unsigned changed = motions[i].serial != detail->slot.serial ? BODY_MOTION_OTHER_BODY : 0;
        motions[i].serial = detail->slot.serial;

        changed |= update_bits(&seen[BODY_X], origin.x) << BODY_X;
        changed |= update_bits(&seen[BODY_Y], origin.y) << BODY_Y;
        changed |= update_bits(&seen[BODY_VX], body->velocity.x) << BODY_VX;
        changed |= update_bits(&seen[BODY_VY], body->velocity.y) << BODY_VY;
        changed |= update_bits(&seen[BODY_ANGLE], detail->angle) << BODY_ANGLE;
        changed |= update_bits(&seen[BODY_SPIN], body->spin) << BODY_SPIN;
        changes[i] = (uint8_t)changed;
    }
}

// Moves a pose from the centre of mass to the shape's origin.
static void pose_shape(const BodyDetail *detail, BodyPose *pose) {
    const Shape *shape = detail->extra->shape;
    pose->radius = (float)shape->radius;
    pose->has_shape = true;
    if (vec2_is_zero(shape->center)) return;

    Vec2 previous_rotation = maths_direction(pose->previous_angle);
    pose->position = vec2_sub(pose->position, vec2_rotate(shape->center, detail->extra->rotation));
    pose->previous_position =
        vec2_sub(pose->previous_position, vec2_rotate(shape->center, previous_rotation));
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
        if (body->flags & BODY_SHAPED) pose_shape(detail, &poses[i]);
    }
}
