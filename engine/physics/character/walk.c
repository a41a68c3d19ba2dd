#include "physics/character/walk.h"

enum { SLIDE_ROUNDS = 12, OVERLAP_ROUNDS = 6 };
// A buried walker looks for room in this many steps. Each is half its thickness, or this share of
// the way so far if that is more.
enum { ESCAPE_STEPS = 56 };
#define ESCAPE_GROWTH 0.125
// However steep the ground may be, it is followed down no further than this times the stride.
#define STEEPEST_DESCENT 12.0

static double height_of(const Walker *walker, Vec2 v) {
    return vec2_dot(v, walker->up);
}

static Vec2 level_part(const Walker *walker, Vec2 v) {
    return vec2_add_scaled(v, walker->up, -height_of(walker, v));
}

// Without the part that goes into a surface faster than that retreats.
static Vec2 clipped(Vec2 v, Vec2 normal, Vec2 surface_velocity) {
    double excess = vec2_dot(v, normal) - lesser(vec2_dot(surface_velocity, normal), 0);
    return excess < 0 ? vec2_add_scaled(v, normal, -excess) : v;
}

static Obstacle advance(Walker *walker, Vec2 motion, unsigned sorts) {
    Obstacle obstacle = walker_cast(walker, motion, sorts);
    walker->position = vec2_add_scaled(walker->position, motion, obstacle.fraction);
    return obstacle;
}

void walk_report(const Walker *walker, const Obstacle *obstacle) {
    if (!obstacle_exists(obstacle)) return;

    Step *step = walker->step;
    Vec2 closing = vec2_sub(obstacle->velocity, walker->velocity);
    double speed = greater(vec2_dot(closing, obstacle->normal), 0);
    ContactEvent event = {.body = walker->index,
                          .other = obstacle->collider,
                          .time = step->dt,
                          .until = step->dt,
                          .point = obstacle->point,
                          .normal = obstacle->normal,
                          .speed = speed,
                          .impulse = speed * world_detail(step->world, walker->index)->mass};
    step_add_contact_event(step, event);
}

// Up, along and down again. False, with nothing changed, unless that ends on ground further on.
static bool step_up(Walker *walker, Walk *walk) {
    if (walker->step_height == 0) return false;

    Walker trial = *walker;
    Vec2 stride = level_part(walker, walk->motion);
    double rise =
        advance(&trial, vec2_scale(walker->up, walker->step_height), OBSTACLES_ALL).fraction *
        walker->step_height;
    double along = advance(&trial, stride, OBSTACLES_ALL).fraction;
    if (along * vec2_length(stride) <= 2 * walker->slop) return false;

    Vec2 down = vec2_scale(walker->up, -rise - 4 * walker->slop);
    Obstacle landing = advance(&trial, down, OBSTACLES_ALL);
    if (obstacle_exists(&landing) && !landing.is_ground) return false;

    // A round foot could otherwise perch on an edge that is higher than it was lifted.
    Vec2 extent = {walker->up.x > 0 ? walker->box.low.x : walker->box.high.x,
                   walker->up.y > 0 ? walker->box.low.y : walker->box.high.y};
    double foot = height_of(walker, vec2_add(walker->position, extent));
    if (obstacle_exists(&landing) &&
        height_of(walker, landing.point) - foot > walker->step_height + 2 * walker->slop)
        return false;

    walker->position = trial.position;
    walk->motion = vec2_scale(stride, 1 - along);
    return true;
}

// It keeps its level speed on a slope, so that `vx` means the same everywhere.
static void follow_ground(Walker *walker, Walk *walk, const Obstacle *ground) {
    Vec2 stride = level_part(walker, walk->motion);
    double climb = -vec2_dot(stride, ground->normal) / height_of(walker, ground->normal);
    walk->motion = vec2_add_scaled(stride, walker->up, climb);
    if (height_of(walker, walker->velocity) > 0) return;

    walker->velocity = level_part(walker, walker->velocity);
    walk->is_grounded = true;
}

static void stop_level_speed(Walker *walker, const Obstacle *obstacle) {
    Vec2 away = vec2_normalized(level_part(walker, obstacle->normal));
    walker->velocity = clipped(walker->velocity, away, obstacle->velocity);
}

// A slope that is too steep is a wall to run at, and does not slow a fall.
static void slip_down(Walker *walker, Walk *walk, const Obstacle *slope) {
    Vec2 level_normal = level_part(walker, slope->normal);
    double rise = height_of(walker, walk->motion);
    double outwards = -rise * height_of(walker, slope->normal) / vec2_length2(level_normal);
    walk->motion = vec2_add_scaled(vec2_scale(walker->up, rise), level_normal, outwards);
    stop_level_speed(walker, slope);
}

static void slide_along(Walker *walker, Walk *walk, const Obstacle *obstacle) {
    if (obstacle->is_ground) {
        follow_ground(walker, walk, obstacle);
    } else if (walk->is_grounded) {
        walk->motion = (Vec2){0, 0};
        stop_level_speed(walker, obstacle);
    } else if (height_of(walker, obstacle->normal) > 1e-9) {
        slip_down(walker, walk, obstacle);
    } else {
        walk->motion = clipped(walk->motion, obstacle->normal, (Vec2){0, 0});
        walker->velocity = clipped(walker->velocity, obstacle->normal, obstacle->velocity);
    }
}

// Ends the motion in the crease between two surfaces. One that it falls into is ground.
static void stop_in_crease(Walker *walker, Walk *walk, const Obstacle *obstacle,
                           Vec2 other_normal) {
    walk->motion = (Vec2){0, 0};
    bool is_wedged = height_of(walker, vec2_add(obstacle->normal, other_normal)) > 1e-9 &&
                     height_of(walker, walker->velocity) < 0;
    if (!is_wedged) {
        if (vec2_dot(walker->velocity, other_normal) < 0) walker->velocity = (Vec2){0, 0};
        return;
    }

    walker->velocity = level_part(walker, walker->velocity);
    walk->ground = *obstacle;
    walk->ground.normal = walker->up;
}

static void slide(Walker *walker, Walk *walk) {
    Vec2 last_normal = {0, 0};
    for (int round = 0; round < SLIDE_ROUNDS && !vec2_is_zero(walk->motion); round++) {
        Obstacle obstacle = advance(walker, walk->motion, OBSTACLES_ALL);
        if (!obstacle_exists(&obstacle)) return;

        if (obstacle.fraction * vec2_length(walk->motion) > 2 * walker->slop)
            last_normal = (Vec2){0, 0};
        walk->motion = vec2_scale(walk->motion, 1 - obstacle.fraction);
        if (walk->is_grounded && !obstacle.is_ground && step_up(walker, walk)) continue;

        bool is_loose = obstacle_sort(walker->step->world, obstacle.collider) == OBSTACLES_LOOSE;
        if (walk->is_rehearsal && is_loose && !(walk->is_grounded && obstacle.is_ground)) {
            walk->pushed = obstacle;
            walker->position = vec2_add(walker->position, walk->motion);
            return;
        }

        if (!walk->is_rehearsal) walk_report(walker, &obstacle);
        slide_along(walker, walk, &obstacle);
        bool turns_back = vec2_dot(walk->motion, last_normal) < -walker->slop &&
                          vec2_dot(obstacle.normal, last_normal) < 0.99;
        if (turns_back && !obstacle.is_ground) stop_in_crease(walker, walk, &obstacle, last_normal);
        last_normal = obstacle.normal;
    }
}

// Comes down to ground that is within `drop`, or else stays where it is.
static void settle(Walker *walker, Walk *walk, double drop) {
    drop += PARTING_GAP * walker->solid.thickness / 2 + 2 * walker->slop;
    Vec2 down = vec2_scale(walker->up, -drop);
    Obstacle below = walker_cast(walker, down, OBSTACLES_ALL);
    if (!below.is_ground) return;

    // A move that is no more than rounding would make it creep.
    if (below.fraction * drop > walker->slop / 16)
        walker->position = vec2_add_scaled(walker->position, down, below.fraction);
    if (!walk->is_rehearsal) walk_report(walker, &below);
    walker->velocity = level_part(walker, walker->velocity);
    walk->ground = below;
}

void walk_run(Walker *walker, Walk *walk) {
    walk->ground = walk->pushed = (Obstacle){.collider = NO_INDEX};
    if (walk->is_grounded) {
        walk->motion = level_part(walker, walk->motion);
        walker->velocity = level_part(walker, walker->velocity);
    }

    Vec2 start = walker->position;
    double stride = vec2_length(level_part(walker, walk->motion));
    slide(walker, walk);
    if (obstacle_exists(&walk->pushed) || height_of(walker, walker->velocity) > 1e-9) return;

    // The ground may fall away as steeply as it can be climbed, from the top of any rise.
    double drop = 0;
    if (walk->is_grounded) {
        double lean = walker->least_lean;
        double slope = lesser(sqrt(1 - lean * lean) / lean, STEEPEST_DESCENT);
        double risen = positive_part(height_of(walker, vec2_sub(walker->position, start)));
        drop = stride * slope + risen + walker->step_height;
    }
    settle(walker, walk, drop);
}

void walk_shove(Walker *walker, Vec2 motion, unsigned sorts) {
    Vec2 last_normal = {0, 0};
    for (int round = 0; round < SLIDE_ROUNDS && !vec2_is_zero(motion); round++) {
        Obstacle obstacle = advance(walker, motion, sorts);
        if (!obstacle_exists(&obstacle)) return;

        motion = clipped(vec2_scale(motion, 1 - obstacle.fraction), obstacle.normal, (Vec2){0, 0});
        if (vec2_dot(motion, last_normal) < -walker->slop) return;
        last_normal = obstacle.normal;
    }
}

// Out of the ground it goes straight up, so that it does not creep down a slope.
static Vec2 way_out(const Walker *walker, const Obstacle *overlap, double depth) {
    double lean = height_of(walker, overlap->normal);
    if (lean >= greater(walker->least_lean, 0.5)) return vec2_scale(walker->up, depth / lean);
    return vec2_scale(overlap->normal, depth);
}

static bool is_buried(const Walker *walker) {
    return walker_find_overlap(walker, OBSTACLES_STILL).depth >
           PARTING_GAP * walker->solid.thickness;
}

// Between two tiles, each pushes it into the other. So it looks around for the nearest room.
static void escape(Walker *walker) {
    static const Vec2 WAYS[] = {{0, -1},  {-1, 0}, {1, 0},  {0, 1},
                                {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    Walker trial = *walker;
    double distance = 0;
    for (int steps = 1; steps <= ESCAPE_STEPS; steps++) {
        distance += greater(walker->solid.thickness / 2, distance * ESCAPE_GROWTH);
        for (size_t way = 0; way < COUNT_OF(WAYS); way++) {
            trial.position = vec2_add_scaled(walker->position, WAYS[way], distance);
            if (walker_find_overlap(&trial, OBSTACLES_FIRM).collider != NO_INDEX) continue;

            advance(&trial, vec2_sub(walker->position, trial.position), OBSTACLES_FIRM);
            walker->position = trial.position;
            return;
        }
    }
}

void walk_out_of_walls(Walker *walker) {
    Vec2 start = walker->position;
    for (int round = 0; round < OVERLAP_ROUNDS; round++) {
        Obstacle overlap = walker_find_overlap(walker, OBSTACLES_FIRM);
        if (!obstacle_exists(&overlap)) return;
        walk_shove(walker, way_out(walker, &overlap, overlap.depth), OBSTACLES_STILL);
    }
    if (!is_buried(walker)) return;

    walker->position = start;
    escape(walker);
}

void walk_out_of_bodies(Walker *walker) {
    const World *world = walker->step->world;
    if (walker->neighbours.count == 0) return;
    Obstacle overlap = walker_find_overlap(walker, OBSTACLES_LOOSE | OBSTACLES_CHARACTERS);
    if (!obstacle_exists(&overlap)) return;

    // The solver moves a loose body its share of the way, and leaves a little overlap under load.
    double depth = overlap.depth;
    if (!overlap.is_ground && obstacle_sort(world, overlap.collider) == OBSTACLES_LOOSE) {
        double own = world_detail(world, walker->index)->mass;
        double other = world_detail(world, overlap.collider)->mass;
        depth =
            positive_part(depth - PARTING_GAP * walker->solid.thickness) * other / (own + other);
    }
    walk_shove(walker, way_out(walker, &overlap, depth), OBSTACLES_FIRM);
}
