// What holds in every generated world. docs/physics.md states the same limits.
#include "geometry.h"
#include "trial.h"

#include <stdlib.h>

#define ENERGY_TOLERANCE 0.01 // of the most that the world has held
#define MOMENTUM_TOLERANCE 1e-4
#define RESTING_SPEED 5.0
#define WORK_RATIO 30

static bool is_loose(const BodyDef *body) {
    return !(body->flags & (BODY_FIXED | BODY_SENSOR));
}

static bool move_alike(const WallDef *a, const WallDef *b) {
    return a->spin == 0 && b->spin == 0 && vec2_distance(a->velocity, b->velocity) == 0;
}

// Whether another wall was closing on a body that has crossed `crossed`, or already pressed on it.
static bool is_crushed(const Trial *trial, int index, int crossed) {
    const BodyDef *before = &trial->before.bodies[index];
    const BodyDef *after = &trial->after.bodies[index];
    const PlannedWall *walls = trial->plan->walls;
    const WallDef *poses = trial->before.walls;

    FOR_EACH_TRIAL_WALL(i, trial) {
        if (i == crossed || poses[i].sensor) continue;

        double reach = before->radius;
        if (!move_alike(&poses[i], &poses[crossed]))
            reach +=
                before->radius + trial->dt * (wall_top_speed(&walls[i], &poses[i]) +
                                              wall_top_speed(&walls[crossed], &poses[crossed]));
        if (wall_distance(&walls[i], &poses[i], before->position) < reach ||
            wall_distance(&walls[i], &trial->after.walls[i], after->position) < reach)
            return true;
    }
    return false;
}

static bool has_crossed(const Trial *trial, int index, int wall_index) {
    const PlannedWall *wall = &trial->plan->walls[wall_index];
    const WallDef *pose = &trial->before.walls[wall_index];
    const BodyDef *body = &trial->before.bodies[index];
    bool was = wall_side(wall, pose, body->position);
    bool is = wall_side(wall, &trial->after.walls[wall_index], trial->after.bodies[index].position);
    if (was == is) return false;

    // A one-way wall holds what is on top of it, and a body made inside a solid leaves it.
    if (pose->one_way) return was && wall_distance(wall, pose, body->position) > 0.9 * body->radius;
    if (wall->shape == WALL_BOX) return is;
    if (wall->shape == WALL_BOUNDS) return was;
    return true;
}

// A body can go round the end of a short wall within a step, so only those that part the plane
// into two sides are looked at.
static bool nothing_crosses_a_wall(Trial *trial) {
    FOR_EACH_TRIAL_WALL(wall, trial) {
        const PlannedWall *planned = &trial->plan->walls[wall];
        bool is_open = planned->shape == WALL_CHAIN || planned->def.one_way;
        if (planned->def.sensor || (is_open && !planned->divides)) continue;

        FOR_EACH_TRIAL_BODY(body, trial) {
            const BodyDef *def = &trial->before.bodies[body];
            bool is_outside =
                !wall_side(&trial->plan->walls[0], &trial->before.walls[0], def->position);
            if (!is_loose(def) || (planned->divides && is_outside)) continue;
            if (!has_crossed(trial, body, wall)) continue;
            if (planned->shape == WALL_BOUNDS || !is_crushed(trial, body, wall))
                return trial_fail(trial, "body %d crossed wall %d", body, wall);
        }
    }
    return true;
}

// The one velocity of all that can do work on the bodies. False if there is none, and then the
// work is not known. A body that pushes moves others without an impulse.
static bool find_frame(const Trial *trial, Vec2 *velocity) {
    WallDef frame = trial->plan->enclosed ? trial->before.walls[0] : (WallDef){0};
    *velocity = frame.velocity;
    FOR_EACH_TRIAL_WALL(i, trial) {
        const WallDef *wall = &trial->before.walls[i];
        if (!wall->sensor && !move_alike(wall, &frame)) return false;
    }
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->before.bodies[i];
        if (body->flags & BODY_PUSHES) return false;
        if ((body->flags & BODY_FIXED) && vec2_distance(body->velocity, *velocity) > 0)
            return false;
    }
    return !trial->plan->settles || vec2_length(*velocity) == 0;
}

static double kinetic_energy(const BodyDef *body, Vec2 frame) {
    double rim = body->spin * body->radius;
    return body->mass * (vec2_length2(vec2_sub(body->velocity, frame)) / 2 + rim * rim / 4);
}

// Opening an overlap lifts bodies, and under a load it pushes them.
static bool may_open_overlaps(const Trial *trial) {
    int grace = trial->plan->tick_rate;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const PlannedBody *body = &trial->plan->bodies[i];
        if (body->growth > 0 && trial->tick < trial->plan->busy_ticks + grace) return true;
        if (body->born > 0 && trial->tick < body->born + grace) return true;
    }
    return false;
}

// In the frame of the walls they do no work, so over half a second the energy there cannot rise.
static bool energy_rises_only_by_work(Trial *trial) {
    double *sums = trial->unexplained_energy + trial->tick;
    sums[1] = sums[0];
    Vec2 frame;
    if (!find_frame(trial, &frame) || may_open_overlaps(trial)) return true;

    Vec2 gravity = trial->plan->settings.gravity;
    double held = 0;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *before = &trial->before.bodies[i];
        const BodyDef *after = &trial->after.bodies[i];
        if (!is_loose(before)) continue;

        Vec2 moved =
            vec2_add_scaled(vec2_sub(after->position, before->position), frame, -trial->dt);
        sums[1] += kinetic_energy(after, frame) - kinetic_energy(before, frame) -
                   before->mass * vec2_dot(gravity, moved);
        held += kinetic_energy(before, frame) + before->mass * gravity.y * trial->plan->size;
    }
    trial->energy_scale = fmax(trial->energy_scale, held);

    int span = trial->plan->tick_rate / 2;
    double rise = sums[1] - (trial->tick < span ? 0 : sums[1 - span]);
    if (rise <= ENERGY_TOLERANCE * trial->energy_scale) return true;
    return trial_fail(trial, "the energy rose by %.3g%%", 100 * rise / trial->energy_scale);
}

static bool momentum_is_kept(Trial *trial) {
    if (trial->plan->wall_count > 0 || trial->plan->settles) return true;
    for (int i = 0; i < trial->plan->joint_count; i++)
        if (trial->plan->joints[i].a < 0 || trial->plan->joints[i].b < 0) return true;

    Vec2 fall = vec2_scale(trial->plan->settings.gravity, trial->dt);
    Vec2 gain = {0, 0};
    double scale = 0;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *before = &trial->before.bodies[i];
        if (before->flags & BODY_FIXED) return true;

        Vec2 change = vec2_sub(trial->after.bodies[i].velocity, vec2_add(before->velocity, fall));
        gain = vec2_add_scaled(gain, change, before->mass);
        scale += before->mass * (vec2_length(before->velocity) + vec2_length(change) + 1);
    }

    if (vec2_length(gain) <= MOMENTUM_TOLERANCE * scale) return true;
    return trial_fail(trial, "the momentum changed by %.3g%%", 100 * vec2_length(gain) / scale);
}

// A ball may still be rolling down a gentle slope, at the speed that its damping allows. So what
// must stop is the rest: bodies that move and get nowhere.
static bool what_is_left_alone_comes_to_rest(Trial *trial) {
    const Plan *plan = trial->plan;
    if (!plan->settles || !plan->enclosed ||
        trial->tick != plan->busy_ticks + 8 * plan->tick_rate - 1)
        return true;
    FOR_EACH_TRIAL_BODY(i, trial) if (trial->after.bodies[i].flags & BODY_PUSHES) return true;

    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->after.bodies[i];
        if (!is_loose(body)) continue;
        if (!wall_side(&plan->walls[0], &trial->after.walls[0], body->position)) continue;

        double speed = vec2_length(body->velocity);
        if (speed > RESTING_SPEED) return trial_fail(trial, "body %d moves at %.3g px/s", i, speed);
    }
    return true;
}

const Invariant INVARIANTS[] = {
    {"walls", nothing_crosses_a_wall},
    {"energy", energy_rises_only_by_work},
    {"momentum", momentum_is_kept},
    {"rest", what_is_left_alone_comes_to_rest},
    {NULL, NULL},
};
