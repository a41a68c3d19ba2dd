// What an event does to the two things that meet.
#include "physics/sweep/bounce.h"
#include "physics/sweep/sweeper.h"
#include "physics/world/faces.h"

static inline Path path_at(const Sweeper *sweeper, uint32_t index, double time) {
    Path path = step_path(sweeper->step, index);
    return path_after(&path, time);
}

static inline void decide_bounce(const Sweeper *sweeper, Impact *impact, double bounce,
                                 double pressure) {
    Vec2 acceleration = vec2_sub(impact->path_a.acceleration, impact->path_b.acceleration);
    pressure += positive_part(-vec2_dot(acceleration, impact->normal));
    double speed = -vec2_dot(impact->velocity, impact->normal);
    impact->bounce = rules_rebound_lives(bounce * speed, pressure, sweeper->step->dt) ? bounce : 0;
}

Impact impact_of_pair(const Sweeper *sweeper, uint32_t a, uint32_t b, double time, double load) {
    const World *world = sweeper->world;
    Impact impact = {a, b, time};
    uint32_t flags_a = world->bodies[a].flags, flags_b = world->bodies[b].flags;
    impact.path_a = path_at(sweeper, a, time);
    impact.path_b = path_at(sweeper, b, time);
    Vec2 offset = vec2_sub(impact.path_a.position, impact.path_b.position);
    impact.normal = direction_or_any(offset, vec2_length(offset), a + b);
    impact.velocity = vec2_sub(vec2_sub(impact.path_a.velocity, sweeper_track(sweeper, a)->drift),
                               vec2_sub(impact.path_b.velocity, sweeper_track(sweeper, b)->drift));
    if (flags_rest(flags_a) && flags_rest(flags_b))
        load += RESTING_PRESSURE * sweeper->step->gravity;
    double bounce = rules_bounce(world_detail(world, a)->bounce, world_detail(world, b)->bounce,
                                 flags_a | flags_b);
    decide_bounce(sweeper, &impact, rules_jammed(flags_a, flags_b) ? 0 : bounce, load);
    return impact;
}

Impact impact_of_wall(const Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                      double time) {
    const World *world = sweeper->world;
    uint32_t flags = world->bodies[index].flags;
    Path path = path_at(sweeper, index, time);
    Face face = piece_face(world, wall, piece, path.position, time);
    if (rules_wall_blocks(world, index, world_wall(world, wall)))
        faces_uncover(world, index, time, &face);
    const Wall *state = world_wall(world, face.wall);
    Impact impact = {index,
                     COLLIDER_WALL | face.wall,
                     time,
                     path,
                     {face.point, piece_velocity(state, face.point, time)},
                     face.normal};
    impact.velocity = vec2_sub(vec2_sub(path.velocity, sweeper_track(sweeper, index)->drift),
                               impact.path_b.velocity);
    // A turning wall presses again and again, and each time would leave the body a little deeper.
    double depth = world->bodies[index].radius - face.distance, dt = sweeper->step->dt;
    if (state->def.spin != 0 && depth > 0)
        impact.clearing = lesser(depth, world->bodies[index].radius / 4) * 4 / dt;
    // The solver has taken gravity out of the path of a body that rests on the wall.
    double pressure = 0;
    if (flags_rest(flags))
        pressure = vec2_dot(vec2_sub(path.acceleration, world->settings.gravity), face.normal);
    double bounce =
        rules_bounce(world_detail(world, index)->bounce, state->def.bounce, flags | BODY_FIXED);
    if (!(flags & BODY_PUSHES)) decide_bounce(sweeper, &impact, bounce, greater(pressure, 0));
    return impact;
}

static void report(Sweeper *sweeper, const Impact *impact, double impulse, double until) {
    double radius = sweeper->world->bodies[impact->a].radius, start = sweeper->step->start;
    *SCRATCH_PUSH(sweeper->queue.scratch, sweeper->contact_events) =
        (ContactEvent){impact->a,
                       impact->b,
                       start + impact->time,
                       start + until,
                       vec2_add_scaled(impact->path_a.position, impact->normal, -radius),
                       impact->normal,
                       greater(-vec2_dot(impact->velocity, impact->normal), 0),
                       impulse,
                       impact->bounce > 0};
}

// They part, if they do within the step, when a straight path would have crossed the other.
static void sense(Sweeper *sweeper, Impact *impact) {
    const Body *bodies = sweeper->world->bodies;
    double reach =
        bodies[impact->a].radius + (collider_is_wall(impact->b) ? 0 : bodies[impact->b].radius);
    double speed = -vec2_dot(impact->velocity, impact->normal),
           square = vec2_length2(impact->velocity);
    double crossing = speed > 0 && square > 0 ? 2 * reach * speed / square : 0;
    impact->bounce = 0;
    report(sweeper, impact, 0, lesser(impact->time + crossing, sweeper->step->dt));
}

// One of the two things, and what is to be added to its path.
typedef struct Side {
    Body *body;       // NULL for a wall
    double share;     // of an impulse
    double give;      // its share of a drift; none once it is halted
    double turn, rim; // the share of a tangential impulse that goes to the rim, and the rim's speed
    double friction;
    Vec2 velocity, drift, acceleration;
} Side;

// Those that wake with it hold still until they are struck, or the next step.
static void wake(const Sweeper *sweeper, uint32_t index) {
    uint32_t member = index;
    do {
        Body *body = &sweeper->world->bodies[member];
        sweeper->step->tracks[member] = (Track){0};
        body->flags |= BODY_TRACKED;
        member = body->next_asleep;
    } while (member != index);
    world_wake(sweeper->world, index);
}

// Its shares are inverse masses for now.
static inline Side side_of(const Sweeper *sweeper, uint32_t collider) {
    World *world = sweeper->world;
    if (collider_is_wall(collider))
        return (Side){.friction = world_wall(world, collider_wall_index(collider))->def.friction};
    Body *body = &world->bodies[collider];
    if (body->flags & BODY_ASLEEP) wake(sweeper, collider);
    double inverse_mass = step_inverse_mass(world, collider);
    return (Side){body,
                  inverse_mass,
                  body->flags & BODY_HALTED ? 0 : inverse_mass,
                  body->flags & BODY_UPRIGHT ? 0 : 2,
                  body->spin * body->radius,
                  world_detail(world, collider)->friction};
}

// Returns the normal impulse, as a change of relative velocity.
static inline double exchange_impulse(const Impact *impact, Side *a, Side *b) {
    double normal = (1 + impact->bounce) * greater(-vec2_dot(impact->velocity, impact->normal), 0);
    Vec2 impulse = vec2_scale(impact->normal, normal);
    if (a->friction > 0 && b->friction > 0) {
        double turn_a = a->turn * a->share, turn_b = b->turn * b->share;
        double slip = vec2_cross(impact->normal, impact->velocity) - a->rim - b->rim;
        double limit = rules_friction(a->friction, b->friction) * normal;
        double tangent = maths_clamp(-slip / (1 + turn_a + turn_b), -limit, limit);
        impulse = vec2_add_scaled(impulse, vec2_perpendicular(impact->normal), tangent);
        if (turn_a > 0)
            a->body->spin =
                saturate((a->rim - tangent * turn_a) / a->body->radius, PHYSICS_MAX_SPIN);
        if (turn_b > 0)
            b->body->spin =
                saturate((b->rim - tangent * turn_b) / b->body->radius, PHYSICS_MAX_SPIN);
    }
    a->velocity = vec2_scale(impulse, a->share);
    b->velocity = vec2_scale(impulse, -b->share);
    return normal;
}

// A halted body keeps what an impulse gives it for later, by drifting back as fast. Whatever
// approach is left in the paths is then taken out as drift, so that they do not meet again.
static void part_paths(const Impact *impact, Side *a, Side *b) {
    if (a->give == 0) a->drift = vec2_scale(a->velocity, -1);
    if (b->give == 0) b->drift = vec2_scale(b->velocity, -1);
    if (a->give + b->give == 0) return;
    double give_a = a->give / (a->give + b->give), give_b = b->give / (a->give + b->give);
    Vec2 velocity = vec2_sub(vec2_add(impact->path_a.velocity, vec2_add(a->velocity, a->drift)),
                             vec2_add(impact->path_b.velocity, vec2_add(b->velocity, b->drift)));
    double approach = greater(impact->clearing - vec2_dot(velocity, impact->normal), 0);
    a->drift = vec2_add_scaled(a->drift, impact->normal, approach * give_a);
    b->drift = vec2_add_scaled(b->drift, impact->normal, -approach * give_b);

    // What lands on something that cannot give way stops falling.
    if (impact->bounce > 0 || (a->share > 0 && b->share > 0)) return;
    Vec2 acceleration = vec2_sub(impact->path_a.acceleration, impact->path_b.acceleration);
    double pressure = greater(-vec2_dot(acceleration, impact->normal), 0);
    a->acceleration = vec2_scale(impact->normal, pressure * give_a);
    b->acceleration = vec2_scale(impact->normal, -pressure * give_b);
}

static inline void add_strain(Track *track, bool turned_much, double bounce) {
    track->strain += (float)turned_much;
    track->loss += (float)(turned_much * positive_part(1 - bounce));
}

static void halt(Sweeper *sweeper, Body *body, Track *track, Path *path, double time) {
    // One that was getting nowhere is jammed; one that was only very fast is left to bounce on.
    if (vec2_length(path->velocity) * (time - track->time) < PARTING_GAP * body->radius ||
        sweeper_is_over_budget(sweeper))
        body->flags |= BODY_JAMMED | BODY_NEAR;
    body->flags |= BODY_HALTED;
    track->drift = vec2_sub(track->drift, path->velocity);
    *path = (Path){path->position};
}

// False if the side's path stays as it is.
static inline bool turn_side(Sweeper *sweeper, const Impact *impact, const Side *side,
                             uint32_t index, Path path) {
    if (side->share == 0) return false;
    Body *body = side->body;
    Track *track = step_track(sweeper->step, index);
    track->drift = vec2_add(track->drift, side->drift);
    if (side->give == 0) return false;
    double time = impact->time;
    if (track->time > time) path = path_at(sweeper, index, time = track->time);
    path.velocity = vec2_add(path.velocity, vec2_add(side->velocity, side->drift));
    path.velocity = vec2_saturate(path.velocity, PHYSICS_MAX_SPEED);
    path.acceleration = vec2_add(path.acceleration, side->acceleration);
    add_strain(track, side->share > TURNS_MUCH, impact->bounce);
    if (track->loss > JAMMING_LOSS) body->flags |= BODY_JAMMED | BODY_NEAR;
    if (track->strain > MOST_STRAIN || track->loss > MOST_LOSS || sweeper_is_over_budget(sweeper))
        halt(sweeper, body, track, &path, time);

    path = path_after(&path, -time);
    track->shift[0] += (float)(path.position.x - body->position.x);
    track->shift[1] += (float)(path.position.y - body->position.y);
    track->acceleration = path.acceleration;
    track->time = time;
    track->impacts++;
    body->position = path.position;
    body->velocity = path.velocity;
    if (impact->bounce == 0 || !vec2_is_zero(side->drift)) body->flags |= BODY_NEAR;
    grid_update(&sweeper->finder, index, &path, body->radius, sweeper->step->dt,
                time * sweeper->step->inverse_dt);
    return true;
}

void impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]) {
    Impact impact;
    if (collider_is_wall(event->b)) {
        impact = impact_of_wall(sweeper, event->a, collider_wall_index(event->b), event->impacts_b,
                                event->time);
    } else {
        impact = impact_of_pair(sweeper, event->a, event->b, event->time, 0);
    }
    turned[0] = turned[1] = false;
    if (event->kind == EVENT_SENSE) {
        sense(sweeper, &impact);
        return;
    }
    if (event->kind == EVENT_PRESS) impact.bounce = 0;
    Side a = side_of(sweeper, impact.a), b = side_of(sweeper, impact.b);
    uint32_t either = a.body->flags | (b.body ? b.body->flags : 0);
    double mass = 1 / (a.share + b.share), impulse = 0;
    a.share *= mass;
    b.share *= mass;
    if (!(either & BODY_PUSHES)) impulse = mass * exchange_impulse(&impact, &a, &b);
    // Only what has been in the solver or has not bounced can have a drift.
    if (impact.bounce == 0 || (either & (BODY_DRIVEN | BODY_NEAR | BODY_HALTED)))
        part_paths(&impact, &a, &b);
    if (touch_is_reported(sweeper->world, impact.a, impact.b))
        report(sweeper, &impact, impulse, impact.time);
    turned[0] = turn_side(sweeper, &impact, &a, impact.a, impact.path_a);
    turned[1] = turn_side(sweeper, &impact, &b, impact.b, impact.path_b);
    sweeper->bounces += impact.bounce > 0;
    // What has halted a body is jammed with it, however heavy.
    if (turned[0] && turned[1] && b.body && ((a.body->flags | b.body->flags) & BODY_HALTED)) {
        uint32_t jammed = (a.body->flags | b.body->flags) & (BODY_JAMMED | BODY_NEAR);
        a.body->flags |= jammed;
        b.body->flags |= jammed;
    }
}
