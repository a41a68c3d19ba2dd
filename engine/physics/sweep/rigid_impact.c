// Resolves an impact at every point where the two touch, or where a body touches any wall, so that
// a box which lands flat bounces flat. As in impact.c there are three steps: impulses on the
// velocities that the bodies keep, whatever drift then keeps their paths apart, and the new paths.
//
// An impulse j along n at an arm r changes the speed there by j (1/m + (r x n)^2 / I) for each
// side.
#include "physics/sweep/rigid_impact.h"

#include "physics/step/floors.h"
#include "physics/sweep/impact.h"
#include "physics/sweep/rigid_time_of_impact.h"
#include "physics/sweep/sinking.h"
#include "physics/world/wall_manifolds.h"

enum { MAX_POINTS = 16, MAX_ITERATIONS = 40 };

// The iterations end when no speed changes by more than this share of the first change.
#define CONVERGED 1e-9
// A body sunk deeper than this share of the thickness is parted within a quarter of a step.
#define TOO_DEEP 0.2

typedef struct ImpactPoint {
    uint32_t other; // a collider id
    Vec2 point, normal;
    Vec2 wall_velocity;
    double depth, friction, bounce;
    double speed;  // of approach, without drift
    double target; // the speed of parting wanted
    double normal_impulse, tangent_impulse;
} ImpactPoint;

// One side's velocities while impulses are found. A wall's are zero, and its points have the rest.
typedef struct Impactor {
    RigidMotion motion;
    double inverse_mass, inverse_inertia;
} Impactor;

typedef struct RigidImpact {
    Sweeper *sweeper;
    uint32_t a, b;
    double time, thickness;
    Solid solids[2]; // on their paths; zero for a wall
    ImpactPoint points[MAX_POINTS];
    size_t count;
} RigidImpact;

static double touching_range(const RigidImpact *impact) {
    return 2 * TOUCH_GAP * impact->thickness;
}

// `common` has what its points share.
static void add_points(RigidImpact *impact, const Manifold *manifold, ImpactPoint common) {
    for (int i = 0; i < manifold->count && impact->count < MAX_POINTS; i++) {
        if (manifold->gaps[i] > greater(touching_range(impact), manifold->distance)) continue;

        ImpactPoint *point = &impact->points[impact->count++];
        *point = common;
        point->point = manifold->points[i];
        point->normal = manifold->normal;
        point->depth = -manifold->gaps[i];
        if (!collider_is_wall(common.other)) continue;
        const Wall *wall = world_wall(impact->sweeper->world, collider_wall_index(common.other));
        point->wall_velocity = piece_velocity(wall, point->point, impact->time);
    }
}

static void add_points_of_pieces(void *context, const PiecePair *pair) {
    RigidImpact *impact = context;
    Manifold manifold;
    if (!pieces_collide(pair, touching_range(impact), 0, &manifold) ||
        manifold_grazes(&manifold, &pair->a.local, &pair->b.local, impact->thickness) ||
        floors_hide(impact->sweeper->step, (Pair){impact->a, impact->b}, pair, &manifold,
                    impact->thickness))
        return;

    const World *world = impact->sweeper->world;
    const BodyDetail *a = world_detail(world, impact->a);
    const BodyDetail *b = world_detail(world, impact->b);
    uint32_t flags_a = world->bodies[impact->a].flags;
    uint32_t flags_b = world->bodies[impact->b].flags;
    double bounce = rules_bounce(a->bounce, b->bounce, flags_a | flags_b);
    ImpactPoint common = {.other = impact->b,
                          .friction = rules_friction(a->friction, b->friction),
                          .bounce = rules_jammed(flags_a, flags_b) ? 0 : bounce};
    add_points(impact, &manifold, common);
}

static void add_points_of_walls(RigidImpact *impact) {
    const World *world = impact->sweeper->world;
    const BodyDetail *detail = world_detail(world, impact->a);
    uint32_t flags = world->bodies[impact->a].flags;

    WallManifold found[MAX_WALL_MANIFOLDS];
    size_t count = wall_manifolds_near(world, impact->a, &impact->solids[0], impact->time,
                                       touching_range(impact), found);
    for (size_t i = 0; i < count; i++) {
        const WallDef *wall = &world_wall(world, found[i].wall)->def;
        ImpactPoint common = {.other = COLLIDER_WALL | found[i].wall,
                              .friction = rules_friction(detail->friction, wall->friction),
                              .bounce =
                                  rules_bounce(detail->bounce, wall->bounce, flags | BODY_FIXED)};
        add_points(impact, &found[i].manifold, common);
    }
}

// Of `a` against the other.
static Vec2 velocity_at(const Impactor sides[2], const ImpactPoint *point) {
    Vec2 other = vec2_add(motion_velocity_at(&sides[1].motion, point->point), point->wall_velocity);
    return vec2_sub(motion_velocity_at(&sides[0].motion, point->point), other);
}

static double moment_about(const Impactor *side, Vec2 point, Vec2 impulse) {
    return vec2_cross(vec2_sub(point, side->motion.path.position), impulse);
}

static void push_at(Impactor sides[2], Vec2 point, Vec2 impulse) {
    for (int i = 0; i < 2; i++) {
        RigidMotion *motion = &sides[i].motion;
        double sign = i == 0 ? 1 : -1;
        motion->path.velocity =
            vec2_add_scaled(motion->path.velocity, impulse, sign * sides[i].inverse_mass);
        motion->spin += sign * sides[i].inverse_inertia * moment_about(&sides[i], point, impulse);
    }
}

// Changes an impulse along a direction to bring the speed there to `target`, as far as its bounds
// allow. Returns by how much the speed has changed.
static double solve_row(Impactor sides[2], const ImpactPoint *point, Vec2 direction, double target,
                        double low, double high, double *impulse) {
    double response = 0;
    for (int i = 0; i < 2; i++) {
        double moment = moment_about(&sides[i], point->point, direction);
        response += sides[i].inverse_mass + sides[i].inverse_inertia * moment * moment;
    }

    double lacking = target - vec2_dot(velocity_at(sides, point), direction);
    double change = maths_clamp(*impulse + lacking / response, low, high) - *impulse;
    *impulse += change;
    push_at(sides, point->point, vec2_scale(direction, change));
    return fabs(change) * response;
}

// Projected Gauss-Seidel, towards each point's target.
static void solve_points(RigidImpact *impact, Impactor sides[2], bool has_friction) {
    for (size_t i = 0; i < impact->count; i++)
        impact->points[i].normal_impulse = impact->points[i].tangent_impulse = 0;

    double first_change = 0;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double change = 0;
        for (ImpactPoint *point = impact->points; point < impact->points + impact->count; point++) {
            change += solve_row(sides, point, point->normal, point->target, 0, NEVER,
                                &point->normal_impulse);
            if (!has_friction || point->friction == 0) continue;

            double limit = point->friction * point->normal_impulse;
            change += solve_row(sides, point, vec2_perpendicular(point->normal), 0, -limit, limit,
                                &point->tangent_impulse);
        }

        if (iteration == 0) first_change = change;
        if (change <= CONVERGED * first_change) break;
    }
}

static Vec2 whole_impulse(const ImpactPoint *point) {
    return vec2_rotate((Vec2){point->normal_impulse, point->tangent_impulse}, point->normal);
}

// Newton's law of restitution can create energy, with friction or at several points (Kane, 1984).
// Impulses scaled by s add s (p . v) + s^2 (p . dv) / 2, so this finds the s that adds none.
static void keep_energy(RigidImpact *impact, const Impactor before[2], Impactor after[2]) {
    double linear = 0;
    double quadratic = 0;
    for (const ImpactPoint *point = impact->points; point < impact->points + impact->count;
         point++) {
        if (point->bounce > 1) return;
        Vec2 first = velocity_at(before, point);
        linear += vec2_dot(whole_impulse(point), first);
        quadratic += vec2_dot(whole_impulse(point), vec2_sub(velocity_at(after, point), first));
    }
    if (linear + quadratic / 2 <= 0) return;

    double scale = quadratic > 0 ? greater(-2 * linear / quadratic, 0) : 0;
    memcpy(after, before, 2 * sizeof *after);
    for (ImpactPoint *point = impact->points; point < impact->points + impact->count; point++) {
        point->normal_impulse *= scale;
        point->tangent_impulse *= scale;
        push_at(after, point->point, whole_impulse(point));
    }
}

// The acceleration that presses a point together, as far as is known.
static double pressure_at(const RigidImpact *impact, const ImpactPoint *point) {
    const World *world = impact->sweeper->world;
    Vec2 fall = vec2_sub(impact->solids[1].motion.path.acceleration,
                         impact->solids[0].motion.path.acceleration);
    double pressure = positive_part(vec2_dot(fall, point->normal));
    bool both_rest = flags_rest(world->bodies[impact->a].flags) &&
                     (collider_is_wall(impact->b) || flags_rest(world->bodies[impact->b].flags));
    if (!both_rest) return pressure;

    // The solver has taken gravity out of the paths of bodies that rest.
    double weight = fabs(vec2_dot(world->settings.gravity, point->normal));
    return greater(pressure, weight) + RESTING_PRESSURE * impact->sweeper->step->gravity;
}

// Changes the velocities that the bodies keep. Returns the restitution of the hardest point.
static double exchange_impulses(RigidImpact *impact, Impactor kept[2], bool pushes) {
    double hardest = 0;
    double restitution = 0;
    for (ImpactPoint *point = impact->points; point < impact->points + impact->count; point++) {
        point->speed = -vec2_dot(velocity_at(kept, point), point->normal);
        double rebound = pushes ? 0 : point->bounce * point->speed;
        bool lives = rules_rebound_clears(rebound, pressure_at(impact, point),
                                          impact->sweeper->step->dt, point->depth);
        point->target = lives ? rebound : 0;
        if (point->speed <= hardest) continue;
        hardest = point->speed;
        restitution = lives ? point->bounce : 0;
    }
    if (pushes) return 0;

    Impactor before[2] = {kept[0], kept[1]};
    solve_points(impact, kept, true);
    keep_energy(impact, before, kept);
    return restitution;
}

// Reports one touch for each thing that is struck, at the centre of its impulses.
static void report(const RigidImpact *impact) {
    Sweeper *sweeper = impact->sweeper;
    const ImpactPoint *end = impact->points + impact->count;
    for (const ImpactPoint *first = impact->points; first < end; first++) {
        const ImpactPoint *earlier = impact->points;
        while (earlier->other != first->other) earlier++;
        if (earlier != first || !touch_is_reported(sweeper->world, impact->a, first->other))
            continue;

        double time = sweeper->step->start + impact->time;
        ContactEvent event = {.body = impact->a,
                              .other = first->other,
                              .time = time,
                              .until = time,
                              .point = first->point,
                              .normal = first->normal};
        for (const ImpactPoint *point = first; point < end; point++) {
            if (point->other != first->other) continue;
            event.impulse += point->normal_impulse;
            event.bounces |= point->target > 0;
            if (event.impulse > 0)
                event.point =
                    vec2_lerp(event.point, point->point, point->normal_impulse / event.impulse);
            if (point->speed <= event.speed) continue;
            event.speed = point->speed;
            event.normal = point->normal;
        }
        *SCRATCH_PUSH(sweeper->queue.scratch, sweeper->contact_events) = event;
    }
}

// In thicknesses. Each of a run of slight bounces comes a little deeper than the last.
static bool is_deeper_than(const RigidImpact *impact, double depth) {
    for (size_t i = 0; i < impact->count; i++)
        if (impact->points[i].depth > depth * impact->thickness) return true;
    return false;
}

// Takes out of the paths whatever approach is left in them.
static void part_paths(RigidImpact *impact, Impactor paths[2]) {
    if (paths[0].inverse_mass + paths[1].inverse_mass == 0) return;
    for (ImpactPoint *point = impact->points; point < impact->points + impact->count; point++) {
        double excess =
            maths_clamp(point->depth - TOO_DEEP * impact->thickness, 0, impact->thickness / 4);
        point->target = excess * 4 * impact->sweeper->step->inverse_dt;
    }
    solve_points(impact, paths, false);
}

// Gives a body the spin of its new path from now on, and the spin that it keeps.
static void turn_spin(const RigidImpact *impact, uint32_t index, double spin, double kept_spin) {
    World *world = impact->sweeper->world;
    Body *body = &world->bodies[index];
    if (!(body->flags & BODY_RIGID)) {
        body->spin = saturate(kept_spin, PHYSICS_MAX_SPIN);
        return;
    }

    // As with its path, its angle is traced back to the start of the step.
    BodyDetail *detail = world_detail(world, index);
    spin = body->flags & BODY_HALTED ? 0 : saturate(spin, PHYSICS_MAX_SPIN);
    double shift = (body->spin - spin) * impact->time;
    body->spin = spin;
    body->flags |= BODY_NUDGED;
    detail->angle += shift;
    detail->nudge_turn += (float)shift;
    detail->extra->spin_drift = spin - saturate(kept_spin, PHYSICS_MAX_SPIN);
    if (shift != 0) detail->extra->rotation = maths_direction(detail->angle);
}

// Whether the paths close at any point by more than the least allowance in a step. An event at a
// seam, or one that came early, does not, and must not count towards a jam.
static bool is_real(const RigidImpact *impact, const Impactor paths[2]) {
    double least = LEAST_ALLOWANCE * impact->thickness * impact->sweeper->step->inverse_dt;
    for (const ImpactPoint *point = impact->points; point < impact->points + impact->count; point++)
        if (-vec2_dot(velocity_at(paths, point), point->normal) > least) return true;
    return false;
}

// What lands on something that cannot give way stops falling.
static void stop_falling(const RigidImpact *impact, ImpactSide sides[2]) {
    if (impact->count == 0 || (sides[0].share > 0 && sides[1].share > 0)) return;
    int faller = sides[1].share > 0;
    Vec2 normal = vec2_scale(impact->points[0].normal, faller == 0 ? 1 : -1);
    double pressure = -vec2_dot(impact->solids[faller].motion.path.acceleration, normal);
    sides[faller].acceleration = vec2_scale(normal, positive_part(pressure));
}

static void resolve(RigidImpact *impact, ImpactSide sides[2], bool turned[2]) {
    Sweeper *sweeper = impact->sweeper;
    const World *world = sweeper->world;
    const uint32_t indices[2] = {impact->a, impact->b};
    Impactor kept[2] = {0};
    Impactor paths[2] = {0};
    uint32_t either = 0;
    for (int i = 0; i < 2 && sides[i].body; i++) {
        double turning = rigid_turning(world, indices[i]);
        paths[i] =
            (Impactor){impact->solids[i].motion, sides[i].mobility, sides[i].mobility * turning};
        kept[i] = (Impactor){sweeper_kept_motion(sweeper, indices[i], paths[i].motion),
                             sides[i].share, sides[i].share * turning};
        either |= sides[i].body->flags;
    }

    bool counts = is_real(impact, paths);
    const Impactor before[2] = {kept[0], kept[1]};
    double restitution = exchange_impulses(impact, kept, either & BODY_PUSHES);
    report(impact);
    sweeper->bounces += restitution > 0;

    // A halted body's path stays still, and it keeps what it is given for later.
    for (int i = 0; i < 2; i++) {
        sides[i].velocity = vec2_sub(kept[i].motion.path.velocity, before[i].motion.path.velocity);
        if (sides[i].mobility == 0) continue;
        paths[i].motion.path.velocity = vec2_add(paths[i].motion.path.velocity, sides[i].velocity);
        paths[i].motion.spin += kept[i].motion.spin - before[i].motion.spin;
    }
    const Impactor struck[2] = {paths[0], paths[1]};
    if (restitution == 0 || (either & (BODY_DRIVEN | BODY_NEAR | BODY_HALTED)) ||
        (collider_is_wall(impact->b) && is_deeper_than(impact, TOO_DEEP)))
        part_paths(impact, paths);
    if (restitution == 0 && counts) stop_falling(impact, sides);

    // The solver has to hold what rests, and to open an overlap.
    bool rests = (restitution == 0 && impact->count > 0) || is_deeper_than(impact, PARTING_GAP);
    double total = sides[0].share + sides[1].share;
    Impact summary = {.time = impact->time, .bounce = counts ? restitution : 1};
    for (int i = 0; i < 2 && sides[i].body; i++) {
        if (sides[i].share == 0) continue;
        if (rests) sides[i].body->flags |= BODY_NEAR;
        sides[i].share /= total;
        sides[i].drift = vec2_sub(paths[i].motion.path.velocity, struck[i].motion.path.velocity);
        if (sides[i].mobility == 0) sides[i].drift = vec2_scale(sides[i].velocity, -1);
        turned[i] = impact_turn_side(sweeper, &summary, &sides[i], indices[i],
                                     impact->solids[i].motion.path);
        turn_spin(impact, indices[i], paths[i].motion.spin, kept[i].motion.spin);
    }
    if (turned[0] && turned[1]) impact_share_jam(sides[0].body, sides[1].body);
}

// The overlap is taken to last for the step; the touch ends then if they have parted.
static void sense(const RigidImpact *impact, uint32_t piece) {
    Sweeper *sweeper = impact->sweeper;
    Manifold manifold;
    RigidMotion other = impact->solids[1].motion;
    if (collider_is_wall(impact->b)) {
        PieceStorage storage;
        const Wall *wall = world_wall(sweeper->world, collider_wall_index(impact->b));
        MovingConvex convex = piece_convex(wall, piece, impact->time, &storage);
        if (!solid_nearest(&impact->solids[0], &convex, impact->thickness, &manifold)) return;
        other = convex.motion;
    } else if (!solids_nearest(&impact->solids[0], &impact->solids[1], impact->thickness,
                               &manifold)) {
        return;
    }

    Vec2 point = manifold_point(&manifold, TOUCH_GAP * impact->thickness);
    Vec2 velocity = vec2_sub(motion_velocity_at(&other, point),
                             motion_velocity_at(&impact->solids[0].motion, point));
    *SCRATCH_PUSH(sweeper->queue.scratch, sweeper->contact_events) = (ContactEvent){
        .body = impact->a,
        .other = impact->b,
        .time = sweeper->step->start + impact->time,
        .until = sweeper->step->start + sweeper->step->dt,
        .point = point,
        .normal = manifold.normal,
        .speed = greater(vec2_dot(velocity, manifold.normal), 0),
    };
}

void rigid_impact_resolve(Sweeper *sweeper, const SweepEvent *event, bool turned[2]) {
    bool is_wall = collider_is_wall(event->b);
    RigidImpact impact = {.sweeper = sweeper, .a = event->a, .b = event->b, .time = event->time};
    impact.solids[0] = sweeper_solid_at(sweeper, event->a, event->time);
    impact.thickness = impact.solids[0].thickness;
    if (!is_wall) {
        impact.solids[1] = sweeper_solid_at(sweeper, event->b, event->time);
        impact.thickness = lesser(impact.thickness, impact.solids[1].thickness);
    }

    turned[0] = turned[1] = false;
    if (event->kind == EVENT_SENSE) {
        sense(&impact, event->impacts_b);
        return;
    }

    if (is_wall)
        add_points_of_walls(&impact);
    else
        solids_visit_near(&impact.solids[0], &impact.solids[1], touching_range(&impact),
                          add_points_of_pieces, &impact);

    ImpactSide sides[2] = {impact_side(sweeper, event->a), impact_side(sweeper, event->b)};
    resolve(&impact, sides, turned);
}
