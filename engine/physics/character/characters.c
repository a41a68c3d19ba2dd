#include "physics/character/characters.h"

#include "physics/character/walk.h"
#include "physics/integrate/forces.h"

#include <stdlib.h>

// A wall is at a character's side where the normal is within 45 degrees of level.
#define SIDE_LEAN 0.7

struct CharacterPlan {
    uint32_t index;
    double height; // the lowest moves first, so that it can carry another
    Vec2 start, up;
    Vec2 velocity, acceleration; // at the start
    Vec2 motion;                 // of its own

    Obstacle support; // its ground at the start
    Vec2 anchor;      // where that touches it, in the frame of the support
    Obstacle striker;
    Vec2 proxy_velocity;

    // What the proxy overwrites.
    double friction;
    bool was_upright;
};

static Transform frame_of(const World *world, uint32_t collider) {
    if (!collider_is_wall(collider))
        return (Transform){.position = world->bodies[collider].position,
                           .rotation = maths_direction(world_detail(world, collider)->angle)};

    const Wall *wall = world_wall(world, collider_wall_index(collider));
    return (Transform){.position = wall->def.position, .rotation = wall->rotation};
}

// A `gravity_scale` of 0, as in a dash or on a ladder, leaves up as it is.
static Vec2 find_up(const Step *step, uint32_t index) {
    const World *world = step->world;
    const BodyDetail *detail = world_detail(world, index);
    double scale = detail->extra->gravity_scale;
    Vec2 weight = vec2_scale(world->settings.gravity, scale < 0 ? -1 : 1);
    if ((world->flags_in_use & BODY_ATTRACTS) && scale != 0)
        weight = vec2_add_scaled(step_acceleration(step, index), detail->extra->force,
                                 -1 / detail->mass);
    return vec2_normalized(vec2_scale(weight, -1));
}

static Walk plan_walk(const CharacterPlan *plan, Walker *walker, double dt) {
    walker->velocity = vec2_add_scaled(plan->velocity, plan->acceleration, dt);
    Walk walk = {.motion = plan->motion,
                 .is_grounded =
                     obstacle_exists(&plan->support) && vec2_dot(plan->motion, plan->up) <= 0};

    // What it is pushed ahead by counts towards its own way.
    const Obstacle *striker = &plan->striker;
    double ahead = maths_clamp(vec2_dot(walk.motion, striker->normal), 0, striker->depth);
    walk.motion = vec2_add_scaled(walk.motion, striker->normal, -ahead);
    return walk;
}

static void find_support(CharacterPlan *plan, Walker *walker) {
    const World *world = walker->step->world;
    BodyExtra *extra = world_detail(world, plan->index)->extra;
    if (extra->is_dropping) extra->is_dropping = walker->is_dropping = walker_is_on_one_way(walker);

    // One that is on its way up brushes past a ledge.
    plan->support = (Obstacle){.collider = NO_INDEX};
    if (extra->character.air_time > 0 && vec2_dot(plan->velocity, plan->up) > 0) return;
    Obstacle below = walker_feel(walker, vec2_scale(plan->up, -1));
    if (!below.is_ground) return;

    Transform frame = frame_of(world, below.collider);
    plan->support = below;
    plan->anchor = vec2_unrotate(vec2_sub(below.point, frame.position), frame.rotation);
}

static CharacterPlan rehearse(Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    Path path = step_path(step, index);
    CharacterPlan plan = {
        .index = index,
        .start = body->position,
        .up = find_up(step, index),
        .velocity = body->velocity,
        .acceleration = path.acceleration,
        .motion = path_displacement(&path, step->dt),
        .friction = world_detail(step->world, index)->friction,
        .was_upright = body->flags & BODY_UPRIGHT,
    };
    plan.height = vec2_dot(plan.start, plan.up);

    size_t mark = step->scratch->used;
    Walker walker = walker_begin(step, index, plan.up, vec2_length(plan.motion));
    find_support(&plan, &walker);
    plan.striker = (Obstacle){.collider = NO_INDEX};
    if (step->walls_move || walker.neighbours.count > 0)
        plan.striker = walker_find_striker(&walker, plan.support.collider);

    Walk walk = plan_walk(&plan, &walker, step->dt);
    walk.is_rehearsal = true;
    walk_run(&walker, &walk);
    scratch_rewind(step->scratch, mark);

    Vec2 way = vec2_add_scaled(vec2_sub(walker.position, plan.start), plan.striker.normal,
                               plan.striker.depth);
    plan.proxy_velocity = vec2_add_scaled(plan.support.velocity, way, step->inverse_dt);

    // What it walks into or stands on does not bounce off it, and what flies at it does.
    bool pushes =
        obstacle_exists(&walk.pushed) &&
        vec2_dot(walk.pushed.velocity, walk.pushed.normal) <= step->gravity * step->dt + 1;
    bool is_borne = obstacle_exists(&plan.support) &&
                    obstacle_sort(step->world, plan.support.collider) == OBSTACLES_LOOSE;
    if (pushes || is_borne) world_flag_body(step->world, index, BODY_LEANS);
    return plan;
}

// On the ground a proxy has its weight, and elsewhere its fall is in its velocity.
static void become_proxy(Step *step, const CharacterPlan *plan) {
    World *world = step->world;
    Body *body = &world->bodies[plan->index];
    bool is_jointed = body->flags & BODY_JOINTED;
    bool has_weight = obstacle_exists(&plan->support) && !is_jointed;

    body->velocity = vec2_saturate(plan->proxy_velocity, PHYSICS_MAX_SPEED);
    world_flag_body(world, plan->index, BODY_UPRIGHT | BODY_NEAR);
    step_track(step, plan->index)->acceleration = has_weight ? plan->acceleration : (Vec2){0, 0};
    if (is_jointed || (body->flags & BODY_LEANS)) world_detail(world, plan->index)->friction = 0;
}

static void cease_proxy(World *world, const CharacterPlan *plan) {
    Body *body = &world->bodies[plan->index];
    body->flags &= ~(uint32_t)(BODY_LEANS | (plan->was_upright ? 0 : BODY_UPRIGHT));
    body->velocity = plan->velocity;
    world_detail(world, plan->index)->friction = plan->friction;
}

static int compare_plans(const void *first, const void *second) {
    const CharacterPlan *a = first;
    const CharacterPlan *b = second;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

Characters characters_rehearse(Step *step) {
    World *world = step->world;
    Characters characters = {.first_event = step->workspace->contact_events.count};
    if (!(world->flags_in_use & BODY_SLIDES)) return characters;

    workspace_forget_bodies(step->workspace);
    for (uint32_t index = 0; index < world->details.limit; index++) {
        uint32_t flags = world->bodies[index].flags;
        if (!(flags & BODY_SLIDES)) continue;

        if (rules_is_character(flags)) {
            world_wake(world, index);
            CharacterPlan plan = rehearse(step, index);
            *SCRATCH_PUSH(step->scratch, characters.plans) = plan;
        } else {
            CharacterStatus *status = &world_detail(world, index)->extra->character;
            *status = (CharacterStatus){.air_time = status->air_time + step->dt};
        }
    }
    workspace_forget_bodies(step->workspace);

    if (characters.plans.count > 1)
        qsort(characters.plans.items, characters.plans.count, sizeof(CharacterPlan), compare_plans);
    for (size_t i = 0; i < characters.plans.count; i++)
        become_proxy(step, &characters.plans.items[i]);
    return characters;
}

void characters_abandon(const Step *step, const Characters *characters) {
    for (size_t i = 0; i < characters->plans.count; i++)
        cease_proxy(step->world, &characters->plans.items[i]);
}

// Whether the event is of a proxy and something that the character's own move runs into.
static bool is_walkers_to_report(const World *world, uint32_t body, uint32_t other) {
    if (collider_is_wall(body) || !rules_is_character(world->bodies[body].flags)) return false;
    if (collider_is_wall(other)) return !world_wall(world, collider_wall_index(other))->def.sensor;
    return !(world->bodies[other].flags & BODY_SENSOR) &&
           obstacle_sort(world, other) != OBSTACLES_LOOSE;
}

static void drop_proxy_events(const Step *step, size_t first) {
    Workspace *workspace = step->workspace;
    size_t kept = first;
    for (size_t i = first; i < workspace->contact_events.count; i++) {
        ContactEvent event = workspace->contact_events.items[i];
        if (!is_walkers_to_report(step->world, event.body, event.other) &&
            !is_walkers_to_report(step->world, event.other, event.body))
            workspace->contact_events.items[kept++] = event;
    }
    workspace->contact_events.count = kept;
}

// Takes a character back to its start. It keeps what its joints did to the proxy.
static void put_back(const Step *step, CharacterPlan *plan) {
    Body *body = &step->world->bodies[plan->index];
    if (body->flags & BODY_JOINTED) {
        Vec2 unhindered = vec2_add_scaled(plan->start, plan->proxy_velocity, step->dt);
        plan->motion = vec2_add(plan->motion, vec2_sub(body->position, unhindered));
        plan->velocity = vec2_add(plan->velocity, vec2_sub(body->velocity, plan->proxy_velocity));
    }

    cease_proxy(step->world, plan);
    step_place_body(body, plan->start);
    world_detail(step->world, plan->index)->extra->awaits_move = true;
}

// How far its support has taken the point that it stood on.
static Vec2 find_carry(const World *world, const CharacterPlan *plan) {
    uint32_t support = plan->support.collider;
    if (support == NO_INDEX || obstacle_sort(world, support) == OBSTACLES_STILL)
        return (Vec2){0, 0};
    return vec2_sub(transform_point(frame_of(world, support), plan->anchor), plan->support.point);
}

// It leaves moving ground with the ground's velocity, but a lift that goes down spoils no jump.
static void inherit_velocity(Walker *walker, Vec2 ground_velocity) {
    if (vec2_dot(walker->velocity, walker->up) > 0)
        ground_velocity = vec2_add_scaled(ground_velocity, walker->up,
                                          positive_part(-vec2_dot(ground_velocity, walker->up)));
    walker->velocity = vec2_add(walker->velocity, ground_velocity);
}

static bool has_wall(const Walker *walker, Vec2 direction) {
    Obstacle obstacle = walker_feel(walker, direction);
    walk_report(walker, &obstacle);
    return !obstacle.is_ground && vec2_dot(obstacle.normal, direction) < -SIDE_LEAN;
}

static void update_status(const Walker *walker, const Obstacle *ground, CharacterStatus *status) {
    // Right stays right when gravity is reversed.
    Vec2 right = vec2_is_zero(walker->up) ? (Vec2){1, 0} : vec2_perpendicular(walker->up);
    if (right.x < 0) right = vec2_scale(right, -1);
    bool on_right = has_wall(walker, right);
    bool on_left = has_wall(walker, vec2_scale(right, -1));
    if (!on_right || !on_left || status->wall_side == 0)
        status->wall_side = on_right ? 1 : -(int)on_left;

    status->air_time = obstacle_exists(ground) ? 0 : status->air_time + walker->step->dt;
    status->ground = (Contact){0};
    if (obstacle_exists(ground))
        status->ground = (Contact){.other = world_collider(walker->step->world, ground->collider),
                                   .point = ground->point,
                                   .normal = ground->normal};
}

static void move(Step *step, const CharacterPlan *plan, Damper *damper) {
    World *world = step->world;
    Body *body = &world->bodies[plan->index];
    BodyExtra *extra = world_detail(world, plan->index)->extra;
    Vec2 carry =
        vec2_add_scaled(find_carry(world, plan), plan->striker.normal, plan->striker.depth);

    size_t mark = step->scratch->used;
    Walker walker =
        walker_begin(step, plan->index, plan->up, vec2_length(carry) + vec2_length(plan->motion));
    walk_shove(&walker, carry, OBSTACLES_STILL);
    walk_out_of_walls(&walker);

    Walk walk = plan_walk(plan, &walker, step->dt);
    walk_report(&walker, &plan->striker);
    walk_run(&walker, &walk);
    walk_out_of_bodies(&walker);
    if (!obstacle_exists(&walk.ground)) inherit_velocity(&walker, plan->support.velocity);
    update_status(&walker, &walk.ground, &extra->character);
    scratch_rewind(step->scratch, mark);

    step_place_body(body, vec2_saturate(walker.position, PHYSICS_MAX_COORDINATE));
    body->velocity = vec2_saturate(walker.velocity, PHYSICS_MAX_SPEED);
    damper_apply(damper, body, extra);
    extra->awaits_move = false;
    extra->is_dropping &= !obstacle_exists(&walk.ground);

    // It is not where its proxy ended, and it never sleeps.
    world_disturb(world, plan->index);
    if (!vec2_equal(body->position, plan->start)) workspace_reindex_body(world, plan->index);
}

void characters_move(Step *step, const Characters *characters) {
    if (characters->plans.count == 0) return;

    drop_proxy_events(step, characters->first_event);
    for (size_t i = 0; i < characters->plans.count; i++)
        put_back(step, &characters->plans.items[i]);

    workspace_forget_bodies(step->workspace);
    Damper damper = {.dt = step->dt};
    for (size_t i = 0; i < characters->plans.count; i++)
        move(step, &characters->plans.items[i], &damper);
    workspace_forget_bodies(step->workspace);
}
