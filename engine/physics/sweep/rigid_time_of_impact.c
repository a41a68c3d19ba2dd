#include "physics/sweep/rigid_time_of_impact.h"

#include "physics/sweep/sinking.h"
#include "physics/world/wall_manifolds.h"

// Of a time of impact, as a share of the thickness.
#define PRECISION 1e-5
// As PAIR_DEPTH. A plank's thickness is all of its width, so this must stay well under a half.
#define SHAPE_DEPTH 0.3

enum { WORK_OF_TWO_PIECES = 600 };
enum { EXACT_IMPACTS = 4 }; // of a body in a step

typedef struct Forecast {
    Sweeper *sweeper;
    const Wall *wall;   // or NULL
    const Solid *solid; // that meets the wall
    RigidMotion kept_a, kept_b;
    double thickness, travel;
    double bounce;
    bool is_pressed; // by gravity
    bool rests;      // the solver will have the pair in the next step
    double allowance;
    bool is_exact; // see stops_exactly
    bool senses;

    double earliest; // from the start of the motions; at first, the time left
    bool is_found, overlaps;
} Forecast;

// Whether a body that touches something and closes on it is stopped at once. With an allowance in
// every step, one that is slow or is steered would creep through. Its later events have one, so
// that they cannot repeat at one time. The solver has every contact of a body on a joint.
static bool stops_exactly(const Sweeper *sweeper, uint32_t index) {
    return sweeper_track(sweeper, index)->impacts < EXACT_IMPACTS &&
           !(sweeper->world->bodies[index].flags & BODY_JOINTED);
}

// The fastest that any point closes whose gap is at most `range`, or 0.
static double closing_speed(const Forecast *forecast, const Manifold *manifold, double range) {
    double fastest = 0;
    for (int i = 0; i < manifold->count; i++) {
        if (manifold->gaps[i] > range) continue;
        Vec2 velocity = vec2_sub(motion_velocity_at(&forecast->kept_b, manifold->points[i]),
                                 motion_velocity_at(&forecast->kept_a, manifold->points[i]));
        fastest = greater(fastest, vec2_dot(velocity, manifold->normal));
    }
    return fastest;
}

static bool looks_like_bouncing(const Forecast *forecast, const Manifold *manifold) {
    if (forecast->bounce == 0) return false;

    // The pressure is never above the narrow phase's, so what that leaves to bounce does so here.
    const Step *step = forecast->sweeper->step;
    double weight = fabs(vec2_dot(step->world->settings.gravity, manifold->normal));
    double pressure = forecast->is_pressed ? weight + RESTING_PRESSURE * step->gravity : 0;
    double rebound = forecast->bounce * closing_speed(forecast, manifold, NEVER);
    return rules_rebound_lives(rebound, pressure, step->dt);
}

static double stopping_distance(const Forecast *forecast, const Manifold *manifold) {
    double thickness = forecast->thickness;
    if (forecast->senses) return -TOUCH_GAP * thickness;

    // Only the solver opens an overlap, so what it does not have may not sink any further.
    bool may_sink = forecast->rests || manifold->distance > -TOUCH_GAP * thickness;
    if (may_sink && !looks_like_bouncing(forecast, manifold))
        return sunk_distance(0, manifold->distance, thickness, forecast->allowance, SHAPE_DEPTH);
    if (manifold->distance > TOUCH_GAP * thickness) return 0;

    if (forecast->is_exact &&
        closing_speed(forecast, manifold, TOUCH_GAP * thickness) > NOISE_SPEED)
        return lesser(manifold->distance, 0);
    return manifold->distance - LEAST_ALLOWANCE * thickness;
}

static void forecast_pieces(void *context, const PiecePair *pair) {
    Forecast *forecast = context;
    double thickness = forecast->thickness;
    forecast->sweeper->finder.work += WORK_OF_TWO_PIECES;

    Manifold manifold;
    if (!pieces_collide(pair, forecast->travel, 0, &manifold)) return;
    if (forecast->senses && manifold.distance < 0) {
        forecast->overlaps = true;
        return;
    }
    if (!forecast->senses && forecast->wall && manifold.distance < TOUCH_GAP * thickness &&
        wall_lets_through(forecast->wall, forecast->solid, pair, &manifold))
        return;

    double distance = stopping_distance(forecast, &manifold);
    if (manifold.distance - distance > forecast->travel) return;
    double time = convex_time_of_impact(&pair->a, &pair->b, distance, PRECISION * thickness,
                                        forecast->earliest);
    if (time >= forecast->earliest) return;
    forecast->earliest = time;
    forecast->is_found = true;
}

// An overlap that has had no hit begins at once.
static double time_found(const Forecast *forecast, uint32_t body, uint32_t other, double start) {
    if (forecast->overlaps)
        return touch_is_open(forecast->sweeper->world, body, other) ? NEVER : start;
    return forecast->is_found ? start + forecast->earliest : NEVER;
}

double rigid_time_of_pair(Sweeper *sweeper, Pair pair, double start) {
    const World *world = sweeper->world;
    uint32_t flags_a = world->bodies[pair.a].flags;
    uint32_t flags_b = world->bodies[pair.b].flags;
    uint32_t either = flags_a | flags_b;
    if ((either & BODY_SENSOR) && !(either & BODY_REPORTS)) return NEVER;

    Solid a = sweeper_solid_at(sweeper, pair.a, start);
    Solid b = sweeper_solid_at(sweeper, pair.b, start);
    double left = sweeper->step->dt - start;
    bool both_rest = flags_rest(flags_a) && flags_rest(flags_b);
    double bounce = rules_bounce(world_detail(world, pair.a)->bounce,
                                 world_detail(world, pair.b)->bounce, either);
    Forecast forecast = {
        .sweeper = sweeper,
        .wall = NULL,
        .solid = NULL,
        .kept_a = sweeper_kept_motion(sweeper, pair.a, a.motion),
        .kept_b = sweeper_kept_motion(sweeper, pair.b, b.motion),
        .thickness = lesser(a.thickness, b.thickness),
        .travel = solids_travel(&a, &b, left),
        .bounce = rules_jammed(flags_a, flags_b) || (either & BODY_PUSHES) ? 0 : bounce,
        .is_pressed = both_rest,
        .rests = flags_rest(either & ~(BODY_FIXED | BODY_ASLEEP)),
        .allowance = both_rest ? PAIR_ALLOWANCE : WALL_ALLOWANCE,
        .is_exact = stops_exactly(sweeper, pair.a) && stops_exactly(sweeper, pair.b),
        .senses = either & BODY_SENSOR,
        .earliest = left,
        .is_found = false,
        .overlaps = false,
    };

    // Pushing is done after the step, and the sweep only keeps a fast pair from passing through.
    if ((either & BODY_PUSHES) && !forecast.senses && forecast.travel < forecast.thickness / 2)
        return NEVER;

    solids_visit_near(&a, &b, forecast.travel, forecast_pieces, &forecast);
    return time_found(&forecast, pair.a, pair.b, start);
}

double rigid_time_of_wall(Sweeper *sweeper, uint32_t index, uint32_t wall, uint32_t piece,
                          bool senses) {
    const World *world = sweeper->world;
    if (senses && !touch_is_reported(world, index, COLLIDER_WALL | wall)) return NEVER;

    const Step *step = sweeper->step;
    const Track *track = sweeper_track(sweeper, index);
    const Wall *state = world_wall(world, wall);
    PieceStorage storage;
    MovingConvex convex = piece_convex(state, piece, track->time, &storage);
    Solid solid = sweeper_solid_at(sweeper, index, track->time);

    // The solver's paths are chords of the way that it went, and may cut a corner.
    uint32_t flags = world->bodies[index].flags;
    bool is_solved = (flags & BODY_DRIVEN) && track->impacts == 0;
    double left = step->dt - track->time;
    double bounce =
        rules_bounce(world_detail(world, index)->bounce, state->def.bounce, flags | BODY_FIXED);
    Forecast forecast = {
        .sweeper = sweeper,
        .wall = state,
        .solid = &solid,
        .kept_a = sweeper_kept_motion(sweeper, index, solid.motion),
        .kept_b = convex.motion,
        .thickness = solid.thickness,
        .travel = solid_travel(&solid, &(Path){.position = {0, 0}}, left) +
                  (wall_is_moving(state) ? step->wall_travel : 0),
        .bounce = flags & BODY_PUSHES ? 0 : bounce,
        .is_pressed = true,
        .rests = flags_rest(flags),
        .allowance = is_solved ? PAIR_ALLOWANCE : WALL_ALLOWANCE,
        .is_exact = stops_exactly(sweeper, index),
        .senses = senses,
        .earliest = left,
        .is_found = false,
        .overlaps = false,
    };

    solid_visit_near(&solid, &convex, piece, forecast.travel, forecast_pieces, &forecast);
    return time_found(&forecast, index, COLLIDER_WALL | wall, track->time);
}
