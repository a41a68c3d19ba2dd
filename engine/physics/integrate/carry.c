// The sweep tests every path against the walls, until it halts a body. From then on the body would
// stay where it is, so here it is swept against the walls alone, in a bounded number of straight
// legs. Each leg is the least move that leaves it clear of the walls around it at the end of the
// step, and stops where another would get deep into it. Its velocity is left alone.
#include "physics/integrate/carry.h"

#include "physics/world/wall_manifolds.h"

// After this many, the body rides on the last wall that met it.
enum { MAX_LEGS = 24 };
// In thicknesses: how much deeper a wall may get, in one leg, into a body that it is deep in.
#define FURTHER_SINKING 0.01

typedef struct Carriage {
    const World *world;
    uint32_t index;
    Solid solid;     // at `now`
    double now, end; // times

    // The first wall that the leg meets.
    uint32_t wall;   // or NO_INDEX
    double duration; // of the leg
    uint32_t visited;
} Carriage;

static void stop_at_piece(void *context, const PiecePair *pair) {
    Carriage *carriage = context;
    const Wall *wall = world_wall(carriage->world, carriage->visited);
    double thickness = carriage->solid.thickness;
    Manifold manifold;
    pieces_collide(pair, NEVER, 0, &manifold);
    if (manifold.distance < 0 && wall_lets_through(wall, &carriage->solid, pair, &manifold)) return;

    // A disc whose centre is almost on the wall sinks at most half of the rest of the way.
    double sinking = FURTHER_SINKING * thickness;
    double to_center = manifold.distance + thickness + wall->def.radius;
    if (!carriage->solid.shape && to_center > 0) sinking = lesser(sinking, to_center / 2);
    double distance = lesser(-DEEP_IN_A_WALL * thickness, manifold.distance - sinking);

    // Ties go to the lowest wall, so that the order of the search does not matter.
    double time = convex_time_of_impact(&pair->a, &pair->b, distance, 1e-3 * thickness,
                                        carriage->end - carriage->now);
    if (time > carriage->duration) return;
    if (time == carriage->duration && carriage->visited > carriage->wall) return;

    PiecePair then = pieces_after(pair, time);
    pieces_collide(&then, NEVER, 0, &manifold);
    if (wall_lets_through(wall, &carriage->solid, &then, &manifold)) return;
    carriage->duration = time;
    carriage->wall = carriage->visited;
}

static void stop_at_wall(Probe *probe, uint32_t wall_index, uint32_t piece) {
    Carriage *carriage = probe->context;
    const Wall *wall = world_wall(carriage->world, wall_index);
    if (!rules_wall_blocks(carriage->world, carriage->index, wall)) return;

    PieceStorage storage;
    MovingConvex convex = piece_convex(wall, piece, carriage->now, &storage);
    carriage->visited = wall_index;
    solid_visit_near(&carriage->solid, &convex, piece, NEVER, stop_at_piece, carriage);
}

// Takes the body along its leg. True if it gets to the end of the step.
static bool follow_leg(Carriage *carriage) {
    Path *path = &carriage->solid.motion.path;
    double left = carriage->end - carriage->now;
    carriage->wall = NO_INDEX;
    carriage->duration = left;
    Probe probe = {.box = path_box(path, left, carriage->solid.reach),
                   .visit = stop_at_wall,
                   .context = carriage};
    workspace_search_walls(carriage->world, &probe);

    *path = path_after(path, carriage->duration);
    carriage->now += carriage->duration;
    return carriage->duration == left || carriage->now >= carriage->end;
}

// Gives the body the least velocity that keeps up with the walls, and opens their overlaps at
// `rate` times their depth a second. False if there is none.
static bool steer(Carriage *carriage, const WallManifold *found, size_t count, double rate) {
    HalfPlane allowed[2 * MAX_WALL_MANIFOLDS];
    for (size_t i = 0; i < 2 * count; i++) {
        const Manifold *manifold = &found[i / 2].manifold;
        const Wall *wall = world_wall(carriage->world, found[i / 2].wall);
        Vec2 velocity = piece_velocity(wall, manifold->points[i % 2], carriage->now);
        double gap = manifold->gaps[i % 2];
        double closing = gap > 0 ? gap / (carriage->end - carriage->now) : gap * rate;
        allowed[i] = (HalfPlane){manifold->normal, vec2_dot(velocity, manifold->normal) - closing};
    }

    Vec2 velocity;
    if (!half_planes_nearest(allowed, 2 * count, &velocity)) return false;
    carriage->solid.motion.path.velocity = vec2_saturate(velocity, PHYSICS_MAX_SPEED);
    return true;
}

// Keeps the body's place on the wall that it has met, and returns the angle that this turns it by.
static double ride(Carriage *carriage) {
    const WallDef *def = &world_wall(carriage->world, carriage->wall)->def;
    Vec2 *center = &carriage->solid.motion.path.position;
    double turn = def->spin * (carriage->end - carriage->now);

    Vec2 arm = vec2_sub(*center, vec2_add_scaled(def->position, def->velocity, carriage->now));
    Vec2 pivot = vec2_add_scaled(def->position, def->velocity, carriage->end);
    *center = vec2_add(pivot, vec2_rotate(arm, maths_direction(turn)));
    return turn;
}

static bool are_of_one_wall(const WallManifold *found, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (found[i].wall != found[0].wall) return false;
    return true;
}

// Moves the solid to where it is at the end of the step, and returns the angle to turn it by.
static double carry(Carriage *carriage) {
    for (int leg = 0; leg < MAX_LEGS; leg++) {
        if (follow_leg(carriage)) return 0;

        // Where there is no room to get clear, it is enough to get no deeper.
        WallManifold found[MAX_WALL_MANIFOLDS];
        size_t count = wall_manifolds_near(carriage->world, carriage->index, &carriage->solid,
                                           carriage->now, 0, found);
        double rate = 1 / (carriage->end - carriage->now);
        if (steer(carriage, found, count, rate) || steer(carriage, found, count, 0)) continue;

        // What two walls crush stays where it is.
        if (are_of_one_wall(found, count)) break;
        return 0;
    }
    return ride(carriage);
}

// As an impact does, this changes where the path starts.
static void shift_path(const Step *step, uint32_t index, Vec2 center, double turn) {
    Body *body = &step->world->bodies[index];
    Track *track = &step->tracks[index];
    track->shift[0] += (float)(center.x - body->position.x);
    track->shift[1] += (float)(center.y - body->position.y);
    body->position = center;
    body->flags |= BODY_NEAR;
    if (turn == 0 || (body->flags & (BODY_SHAPED | BODY_UPRIGHT)) != BODY_SHAPED) return;

    BodyDetail *detail = world_detail(step->world, index);
    detail->angle += turn;
    detail->nudge_turn += (float)turn;
    detail->extra->rotation = maths_direction(detail->angle);
    body->flags |= BODY_NUDGED;
}

static void carry_body(const Step *step, uint32_t index) {
    const World *world = step->world;
    Carriage carriage = {.world = world,
                         .index = index,
                         .solid = rigid_solid(world, index),
                         .now = step->tracks[index].time,
                         .end = step->dt};
    double turn = carry(&carriage);
    Vec2 center = carriage.solid.motion.path.position;
    if (!vec2_equal(center, world->bodies[index].position)) shift_path(step, index, center, turn);
}

// Each impact with a wall comes a little deeper than the last, and halting undoes the solver's push
// out. So a body that is halted in every step would work its way through. separate.c lifts it.
static void lift_if_deep(Step *step, uint32_t index) {
    Solid solid = rigid_solid(step->world, index);
    WallManifold found[MAX_WALL_MANIFOLDS];
    double range = -DEEP_IN_A_WALL * solid.thickness;
    if (wall_manifolds_near(step->world, index, &solid, step->dt, range, found))
        *SCRATCH_PUSH(step->scratch, step->overlaps) = (Overlap){index, index, .pushes = true};
}

void carry_halted_bodies(Step *step) {
    for (uint32_t index = 0; step->some_halted && index < step->world->details.limit; index++) {
        if (!(step->world->bodies[index].flags & BODY_HALTED)) continue;
        if (step->walls_move) carry_body(step, index);
        lift_if_deep(step, index);
    }
}
