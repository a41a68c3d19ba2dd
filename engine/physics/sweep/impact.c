// Resolves an impact in three steps: an impulse with friction, then whatever drift keeps the two
// paths from meeting again, and then the new paths.
#include "physics/sweep/impact.h"

#include "physics/sweep/bounce.h"
#include "physics/sweep/linked_bounce.h"
#include "physics/world/faces.h"

static inline Path path_at(const Sweeper *sweeper, uint32_t index, double time) {
    Path path = step_path(sweeper->step, index);
    return path_after(&path, time);
}

static inline Vec2 without_drift(const Sweeper *sweeper, uint32_t index, Vec2 velocity) {
    return vec2_sub(velocity, sweeper_track(sweeper, index)->drift);
}

// Negative if they are parting.
static inline double approach_speed(const Impact *impact) {
    return -vec2_dot(impact->velocity, impact->normal);
}

static inline double approach_acceleration(const Impact *impact) {
    Vec2 acceleration = vec2_sub(impact->path_a.acceleration, impact->path_b.acceleration);
    return -vec2_dot(acceleration, impact->normal);
}

static inline void decide_bounce(const Sweeper *sweeper, Impact *impact, double bounce,
                                 double pressure) {
    pressure += positive_part(approach_acceleration(impact));
    bool lives = rules_rebound_lives(bounce * approach_speed(impact), pressure, sweeper->step->dt);
    impact->bounce = lives ? bounce : 0;
}

Impact impact_of_pair(const Sweeper *sweeper, uint32_t a, uint32_t b, double time,
                      double pressure) {
    const World *world = sweeper->world;
    Impact impact = {.a = a, .b = b, .time = time};
    impact.path_a = path_at(sweeper, a, time);
    impact.path_b = path_at(sweeper, b, time);

    Vec2 offset = vec2_sub(impact.path_a.position, impact.path_b.position);
    impact.normal = direction_or_any(offset, vec2_length(offset), a + b);
    impact.velocity = vec2_sub(without_drift(sweeper, a, impact.path_a.velocity),
                               without_drift(sweeper, b, impact.path_b.velocity));

    uint32_t flags_a = world->bodies[a].flags;
    uint32_t flags_b = world->bodies[b].flags;
    if (flags_rest(flags_a) && flags_rest(flags_b))
        pressure += RESTING_PRESSURE * sweeper->step->gravity;
    double bounce = rules_bounce(world_detail(world, a)->bounce, world_detail(world, b)->bounce,
                                 flags_a | flags_b);
    decide_bounce(sweeper, &impact, rules_jammed(flags_a, flags_b) ? 0 : bounce, pressure);
    return impact;
}

Impact impact_of_wall(const Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                      double time) {
    const World *world = sweeper->world;
    const Body *body = &world->bodies[index];
    Path path = path_at(sweeper, index, time);

    // At a seam, the face that shows may be another wall's.
    Face face = piece_face(world, wall, piece, path.position, time);
    if (rules_wall_blocks(world, index, world_wall(world, wall)))
        faces_uncover(world, index, time, &face);
    const Wall *struck = world_wall(world, face.wall);

    Vec2 wall_velocity = piece_velocity(struck, face.point, time);
    Impact impact = {
        .a = index,
        .b = COLLIDER_WALL | face.wall,
        .time = time,
        .path_a = path,
        .path_b = {.position = face.point, .velocity = wall_velocity},
        .normal = face.normal,
        .velocity = vec2_sub(without_drift(sweeper, index, path.velocity), wall_velocity),
    };

    // A turning wall presses again and again, and each time would leave the body a little deeper.
    double depth = body->radius - face.distance;
    if (struck->def.spin != 0 && depth > 0)
        impact.parting_speed = lesser(depth, body->radius / 4) * 4 / sweeper->step->dt;
    if (body->flags & BODY_PUSHES) return impact;

    // The solver has taken gravity out of the path of a body that rests on the wall.
    double pressure = 0;
    if (flags_rest(body->flags))
        pressure = vec2_dot(vec2_sub(path.acceleration, world->settings.gravity), face.normal);
    double bounce = rules_bounce(world_detail(world, index)->bounce, struck->def.bounce,
                                 body->flags | BODY_FIXED);
    decide_bounce(sweeper, &impact, bounce, greater(pressure, 0));
    return impact;
}

static ContactEvent *report(Sweeper *sweeper, const Impact *impact, double impulse, double until) {
    double radius = sweeper->world->bodies[impact->a].radius;
    double start = sweeper->step->start;
    ContactEvent *event = SCRATCH_PUSH(sweeper->queue.scratch, sweeper->contact_events);
    *event = (ContactEvent){
        .body = impact->a,
        .other = impact->b,
        .time = start + impact->time,
        .until = start + until,
        .point = vec2_add_scaled(impact->path_a.position, impact->normal, -radius),
        .normal = impact->normal,
        .speed = greater(approach_speed(impact), 0),
        .impulse = impulse,
        .bounces = impact->bounce > 0,
    };
    return event;
}

// A touch with a sensor has only just begun if it has had this share of its time.
#define JUST_BEGUN 1e-6

// They part, if they do within the step, when a straight path would have crossed the other. That
// chord is 2 reach cos(angle) long.
static void sense(Sweeper *sweeper, Impact *impact) {
    const Body *bodies = sweeper->world->bodies;
    double reach = bodies[impact->a].radius;
    if (!collider_is_wall(impact->b)) reach += bodies[impact->b].radius;

    double speed = approach_speed(impact);
    double square = vec2_length2(impact->velocity);
    double crossing = speed > 0 && square > 0 ? 2 * reach * speed / square : 0;

    const Step *step = sweeper->step;
    impact->bounce = 0;
    ContactEvent *event = report(sweeper, impact, 0, lesser(impact->time + crossing, step->dt));
    event->lasts = step->last && crossing > 0 && step->dt - impact->time < JUST_BEGUN * crossing;
}

// Those that wake with it hold still until they are struck, or the next step.
static void wake_island(const Sweeper *sweeper, uint32_t index) {
    uint32_t member = index;
    do {
        Body *body = &sweeper->world->bodies[member];
        sweeper->step->tracks[member] = (Track){0};
        body->flags |= BODY_TRACKED;
        member = body->next_asleep;
    } while (member != index);

    world_wake(sweeper->world, index);
}

ImpactSide impact_side(const Sweeper *sweeper, uint32_t collider) {
    World *world = sweeper->world;
    if (collider_is_wall(collider)) {
        const Wall *wall = world_wall(world, collider_wall_index(collider));
        return (ImpactSide){.friction = wall->def.friction};
    }

    Body *body = &world->bodies[collider];
    if (body->flags & BODY_ASLEEP) wake_island(sweeper, collider);

    double inverse_mass = step_inverse_mass(world, collider);
    double held = body->flags & BODY_JOINTED ? linkage_hold(sweeper, collider) : 0;
    return (ImpactSide){
        .body = body,
        .share = inverse_mass,
        .mobility = body->flags & BODY_HALTED ? 0 : inverse_mass * (1 - held),
        .held = held,
        .spin_factor = body->flags & BODY_UPRIGHT ? 0 : 2,
        .rim_speed = body->spin * body->radius,
        .friction = world_detail(world, collider)->friction,
    };
}

static inline void change_spin(const ImpactSide *side, double rim_share, double tangent) {
    if (!(rim_share > 0)) return;
    double rim_speed = side->rim_speed - tangent * rim_share;
    side->body->spin = saturate(rim_speed / side->body->radius, PHYSICS_MAX_SPIN);
}

// Coulomb friction: changes the spins, and returns the tangential impulse. That is what stops the
// slip, up to the friction times the normal impulse.
static inline double apply_friction(const Impact *impact, const ImpactSide *a, const ImpactSide *b,
                                    double normal) {
    double rim_share_a = a->spin_factor * a->share;
    double rim_share_b = b->spin_factor * b->share;
    double slip = vec2_cross(impact->normal, impact->velocity) - a->rim_speed - b->rim_speed;
    double limit = rules_friction(a->friction, b->friction) * normal;
    double tangent = maths_clamp(-slip / (1 + rim_share_a + rim_share_b), -limit, limit);

    change_spin(a, rim_share_a, tangent);
    change_spin(b, rim_share_b, tangent);
    return tangent;
}

// Returns the normal impulse. Impulses here are changes in relative velocity.
static inline double exchange_impulse(const Impact *impact, ImpactSide *a, ImpactSide *b) {
    double normal = (1 + impact->bounce) * greater(approach_speed(impact), 0);
    Vec2 impulse = vec2_scale(impact->normal, normal);
    if (a->friction > 0 && b->friction > 0) {
        double tangent = apply_friction(impact, a, b, normal);
        impulse = vec2_add_scaled(impulse, vec2_perpendicular(impact->normal), tangent);
    }

    a->velocity = vec2_scale(impulse, a->share);
    b->velocity = vec2_scale(impulse, -b->share);
    return normal;
}

// As exchange_impulse, where joints take part. Friction then acts on the two bodies alone.
static double exchange_linked_impulse(const Impact *impact, ImpactSide *a, ImpactSide *b,
                                      const LinkedBounce *bounce, double reduced_mass) {
    a->held = b->held = 0;
    Impact after = *impact;
    after.velocity = vec2_add(impact->velocity, vec2_sub(bounce->kick_a, bounce->kick_b));
    double normal = bounce->impulse / reduced_mass;
    double tangent = apply_friction(&after, a, b, normal);

    Vec2 friction = vec2_scale(vec2_perpendicular(impact->normal), tangent);
    a->velocity = vec2_add_scaled(bounce->kick_a, friction, a->share);
    b->velocity = vec2_add_scaled(bounce->kick_b, friction, -b->share);
    return normal;
}

static void part_paths(const Impact *impact, ImpactSide *a, ImpactSide *b) {
    // A halted body keeps what an impulse gives it for later, by drifting back as fast.
    if (a->held > 0) a->drift = vec2_scale(a->velocity, -a->held);
    if (b->held > 0) b->drift = vec2_scale(b->velocity, -b->held);
    if (a->mobility == 0) a->drift = vec2_scale(a->velocity, -1);
    if (b->mobility == 0) b->drift = vec2_scale(b->velocity, -1);
    double mobility = a->mobility + b->mobility;
    if (mobility == 0) return;

    // Whatever approach is left in the paths is taken out as drift, so that they do not meet again.
    double share_a = a->mobility / mobility;
    double share_b = b->mobility / mobility;
    Vec2 velocity_a = vec2_add(impact->path_a.velocity, vec2_add(a->velocity, a->drift));
    Vec2 velocity_b = vec2_add(impact->path_b.velocity, vec2_add(b->velocity, b->drift));
    double parting = vec2_dot(vec2_sub(velocity_a, velocity_b), impact->normal);
    double shortfall = greater(impact->parting_speed - parting, 0);
    a->drift = vec2_add_scaled(a->drift, impact->normal, shortfall * share_a);
    b->drift = vec2_add_scaled(b->drift, impact->normal, -shortfall * share_b);

    // What lands on something that cannot give way stops falling.
    if (impact->bounce > 0 || (a->share > 0 && b->share > 0)) return;
    double pressure = greater(approach_acceleration(impact), 0);
    a->acceleration = vec2_scale(impact->normal, pressure * share_a);
    b->acceleration = vec2_scale(impact->normal, -pressure * share_b);
}

// Stops a path for the rest of the step. The body keeps its velocity, by drifting back as fast.
static void halt(Sweeper *sweeper, Body *body, Track *track, Path *path, double time) {
    // One that was getting nowhere is jammed; one that was only very fast is left to bounce on.
    double travel = vec2_length(path->velocity) * (time - track->time);
    if (travel < PARTING_GAP * body->radius || sweeper_is_over_budget(sweeper))
        body->flags |= BODY_JAMMED | BODY_NEAR;

    // The solver's impulses are partly in the acceleration of a path. Among plain discs and walls,
    // which take momentum anyway, that part is lost as it was in 1.0.
    const World *world = sweeper->world;
    if ((body->flags & BODY_DRIVEN) &&
        ((world->flags_in_use & BODY_RIGID) || world->walls.count == 0))
        track->drift = vec2_add_scaled(track->drift, path->acceleration, time - sweeper->step->dt);

    sweeper->has_halted = true;
    body->flags |= BODY_HALTED;
    track->drift = vec2_sub(track->drift, path->velocity);
    *path = (Path){.position = path->position};
}

// Makes a path that starts at `time` the body's own, traced back to the start of the step.
static inline void replace_path(Sweeper *sweeper, uint32_t index, const Path *from_now,
                                double time) {
    const Step *step = sweeper->step;
    Body *body = &sweeper->world->bodies[index];
    Track *track = &step->tracks[index];
    Path path = path_after(from_now, -time);

    track->shift[0] += (float)(path.position.x - body->position.x);
    track->shift[1] += (float)(path.position.y - body->position.y);
    track->acceleration = path.acceleration;
    track->time = time;
    track->impacts++;

    body->position = path.position;
    body->velocity = path.velocity;
    if (!(body->flags & BODY_SOLID)) return; // a joint has moved it
    grid_update(&sweeper->finder, index, &path, body->radius, step->dt, time * step->inverse_dt);
}

bool impact_turn_side(Sweeper *sweeper, const Impact *impact, const ImpactSide *side,
                      uint32_t index, Path path) {
    if (side->share == 0) return false;
    Body *body = side->body;
    Track *track = step_track(sweeper->step, index);
    track->drift = vec2_add(track->drift, side->drift);
    if (side->mobility == 0) return false;

    // A band may have taken the body past this event, and its path cannot change before then.
    double time = impact->time;
    if (track->time > time) {
        time = track->time;
        path = path_at(sweeper, index, time);
    }
    path.velocity = vec2_add(path.velocity, vec2_add(side->velocity, side->drift));
    path.velocity = vec2_saturate(path.velocity, PHYSICS_MAX_SPEED);
    path.acceleration = vec2_add(path.acceleration, side->acceleration);

    // The guard against endless impacts; see bounce.h.
    if (side->share > TURNS_MUCH) {
        track->strain += 1;
        track->loss += (float)positive_part(1 - impact->bounce);
    }
    if (track->loss > JAMMING_LOSS) body->flags |= BODY_JAMMED | BODY_NEAR;
    float most_loss = sweeper->world->is_crushed ? JAMMING_LOSS : MOST_LOSS;
    if (track->strain > MOST_STRAIN || track->loss > most_loss || sweeper_is_over_budget(sweeper))
        halt(sweeper, body, track, &path, time);

    if (impact->bounce == 0 || !vec2_is_zero(side->drift)) body->flags |= BODY_NEAR;
    replace_path(sweeper, index, &path, time);
    return true;
}

// A kick adds nothing to a body's strain, which the two that met bear for all.
static void pass_on_kicks(Sweeper *sweeper, const Impact *impact) {
    for (size_t i = 0; i < sweeper->kicks.count; i++) {
        Kick kick = sweeper->kicks.items[i];
        ImpactSide side = impact_side(sweeper, kick.index);
        side.share = TURNS_MUCH;
        side.velocity = kick.velocity;
        impact_turn_side(sweeper, impact, &side, kick.index,
                         path_at(sweeper, kick.index, impact->time));
    }
}

// What has halted a body is jammed with it, however heavy.
void impact_share_jam(Body *a, Body *b) {
    uint32_t either = a->flags | b->flags;
    if (!(either & BODY_HALTED)) return;

    a->flags |= either & (BODY_JAMMED | BODY_NEAR);
    b->flags |= either & (BODY_JAMMED | BODY_NEAR);
}

static inline Impact impact_of_event(const Sweeper *sweeper, const SweepEvent *event) {
    if (!collider_is_wall(event->b))
        return impact_of_pair(sweeper, event->a, event->b, event->time, 0);

    uint32_t piece = event->impacts_b;
    return impact_of_wall(sweeper, event->a, collider_wall_index(event->b), piece, event->time);
}

void impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]) {
    Impact impact = impact_of_event(sweeper, event);
    turned[0] = turned[1] = false;
    if (event->kind == EVENT_SENSE) {
        sense(sweeper, &impact);
        return;
    }
    if (event->kind == EVENT_PRESS) impact.bounce = 0;

    ImpactSide a = impact_side(sweeper, impact.a);
    ImpactSide b = impact_side(sweeper, impact.b);
    uint32_t either = a.body->flags | (b.body ? b.body->flags : 0);
    double reduced_mass = 1 / (a.share + b.share);
    a.share *= reduced_mass;
    b.share *= reduced_mass;

    double impulse = 0;
    LinkedBounce linked;
    bool may_be_linked = (either & (BODY_JOINTED | BODY_PUSHES)) == BODY_JOINTED;
    if (may_be_linked && linked_bounce_work_out(sweeper, &impact, &linked))
        impulse = reduced_mass * exchange_linked_impulse(&impact, &a, &b, &linked, reduced_mass);
    else if (!(either & BODY_PUSHES))
        impulse = reduced_mass * exchange_impulse(&impact, &a, &b);

    // Only what has been in the solver or has not bounced can have a drift.
    if (impact.bounce == 0 || (either & (BODY_DRIVEN | BODY_NEAR | BODY_HALTED)))
        part_paths(&impact, &a, &b);

    if (touch_is_reported(sweeper->world, impact.a, impact.b))
        report(sweeper, &impact, impulse, impact.time);
    sweeper->bounces += impact.bounce > 0;

    turned[0] = impact_turn_side(sweeper, &impact, &a, impact.a, impact.path_a);
    turned[1] = impact_turn_side(sweeper, &impact, &b, impact.b, impact.path_b);
    if (turned[0] && turned[1] && b.body) impact_share_jam(a.body, b.body);
    pass_on_kicks(sweeper, &impact);
}
