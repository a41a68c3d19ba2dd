// What holds in every generated world. docs/physics.md states the same limits.
#include "geometry.h"
#include "physics/world/world.h"
#include "trial.h"

#include <stdlib.h>

#define ENERGY_TOLERANCE 0.01 // of the most that the world has held
#define MOMENTUM_TOLERANCE 1e-4
#define SQUEEZED 0.05 // in radii
#define RESTING_SPEED 5.0
#define MOST_STRETCH 0.02
#define OPPOSITE (-0.5) // the cosine between two normals
#define WORK_RATIO 30
#define UNNOTICED_WORK 4e7 // about 4 ms

static double parts_of_a_step(const Trial *trial) {
    return ceil(trial->dt * 45);
}

static bool is_loose(const BodyDef *body) {
    return !(body->flags & (BODY_FIXED | BODY_SENSOR));
}

static bool is_in_the_container(const Trial *trial, const BodyDef *body) {
    return wall_side(&trial->plan->walls[0], &trial->before.walls[0], body->position);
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

        double reach = (1 + SQUEEZED) * before->radius;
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

// A shape that is made across a wall is on neither side, and has half a second to take one.
static bool may_be_astride(const Trial *trial, int index) {
    const PlannedBody *body = &trial->plan->bodies[index];
    return body->is_misplaced && body->shape.form != FORM_DISC &&
           trial->tick < body->born + trial->plan->tick_rate / 2;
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
            if (!is_loose(def) || may_be_astride(trial, body) || !has_crossed(trial, body, wall))
                continue;
            if (planned->divides && !is_in_the_container(trial, def)) continue;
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

static double kinetic_energy(const Trial *trial, int index, const BodyDef *body, Vec2 frame) {
    double inertia = body_inertia(trial->lab.world, trial->bodies[index]);
    double speed2 = vec2_length2(vec2_sub(body->velocity, frame));
    return (body->mass * speed2 + inertia * body->spin * body->spin) / 2;
}

static double energy_gain(const Trial *trial, int index, Vec2 frame) {
    const BodyDef *before = &trial->before.bodies[index];
    const BodyDef *after = &trial->after.bodies[index];
    Vec2 moved = vec2_add_scaled(vec2_sub(after->position, before->position), frame, -trial->dt);
    return kinetic_energy(trial, index, after, frame) -
           kinetic_energy(trial, index, before, frame) -
           before->mass * vec2_dot(trial->plan->settings.gravity, moved);
}

// A contact is a spring. docs/physics.md gives its stiffness, which is this at 600 substeps a
// second.
static double stiffness(const Trial *trial) {
    double substeps = trial->plan->settings.substeps * parts_of_a_step(trial) / trial->dt;
    return 562500 * (substeps / 600) * (substeps / 600);
}

// What the contacts hold now, and may give back. Each of two bodies counts half of their spring.
static double stored_energy(const Trial *trial) {
    const World *world = trial->lab.world;
    double sum = 0;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->after.bodies[i];
        size_t count = 0;
        const Contact *contacts =
            is_loose(body) ? query_contacts(world, trial->bodies[i], &count) : NULL;
        for (size_t n = 0; n < count; n++) {
            BodyId other = contacts[n].other.body;
            double mass = body->mass;
            if (other.generation && !body_flag(world, other, BODY_FIXED))
                mass = 0.5 / (1 / mass + 1 / body_number(world, other, BODY_MASS));
            sum += mass * contacts[n].depth * contacts[n].depth / 2;
        }
    }
    return sum * stiffness(trial);
}

// A rod or rope in a linkage is a stiff spring too, which holds half its tension times its stretch.
static double energy_in_rods(const Trial *trial) {
    const World *world = trial->lab.world;
    double sum = 0;
    FOR_EACH_LIVE(i, trial->joints, trial->plan->joint_count) {
        const Joint *joint = world_joint(world, trial->joints[i].index);
        if (!joint->needs_linkage) continue;

        const BodyDef *a = &trial->after.bodies[trial->plan->joints[i].a];
        const BodyDef *b = &trial->after.bodies[trial->plan->joints[i].b];
        double tension = -joint->warm_starts[0] / (1 / a->mass + 1 / b->mass);
        double stretch = vec2_distance(a->position, b->position) - joint->def.length;
        sum += fmax(tension * stretch / 2, 0);
    }
    return sum;
}

// So is the pin of a hinge or a weld, which holds half its force times its gap.
static double energy_in_pins(const Trial *trial) {
    const World *world = trial->lab.world;
    double sum = 0;
    FOR_EACH_LIVE(i, trial->joints, trial->plan->joint_count) {
        JointDef def = joint_read(world, trial->joints[i]);
        if (joint_holds_a_distance(def.type)) continue;

        const float *pull = world_joint(world, trial->joints[i].index)->warm_starts;
        const BodyDef *a = &trial->after.bodies[trial->plan->joints[i].a];
        const BodyDef *b = &trial->after.bodies[trial->plan->joints[i].b];
        Vec2 force = vec2_scale((Vec2){pull[0], pull[1]}, 1 / (1 / a->mass + 1 / b->mass));
        sum += fmax(vec2_dot(force, vec2_sub(def.a.point, def.b.point)) / 2, 0);
    }
    return sum;
}

// It is put on top once it is nearly through.
static bool is_within_a_one_way_wall(const Trial *trial, const BodyDef *body) {
    FOR_EACH_TRIAL_WALL(i, trial) {
        const WallDef *pose = &trial->before.walls[i];
        if (!pose->one_way) continue;
        double distance = wall_distance(&trial->plan->walls[i], pose, body->position);
        if (distance < (1 - SQUEEZED) * body->radius) return true;
    }
    return false;
}

static bool makes_overlaps(const Trial *trial) {
    FOR_EACH_TRIAL_BODY(i, trial) {
        const PlannedBody *body = &trial->plan->bodies[i];
        if (body->growth > 0 && trial->tick < trial->plan->busy_ticks) return true;
        if (body->is_misplaced && trial->tick == body->born) return true;
        if (is_within_a_one_way_wall(trial, &trial->before.bodies[i])) return true;
    }
    return false;
}

// In the frame of the walls they do no work, so the energy there can rise only by what contacts and
// joints had stored. The count starts afresh twice a second, and after any work that is not known.
static bool energy_rises_only_by_work(Trial *trial) {
    EnergyCount *count = &trial->energy;
    Vec2 frame;
    if (!find_frame(trial, &frame) || makes_overlaps(trial)) {
        count->ticks_left = 0;
        return true;
    }

    double held = 0;
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->before.bodies[i];
        if (!is_loose(body)) continue;

        double weight = body->mass * trial->plan->settings.gravity.y;
        held += kinetic_energy(trial, i, body, frame) + weight * trial->plan->size;
        count->rise += energy_gain(trial, i, frame);
    }
    count->scale = fmax(count->scale, held);

    if (count->ticks_left > 0 && count->rise > ENERGY_TOLERANCE * count->scale)
        return trial_fail(trial, "the energy rose by %.3g%%", 100 * count->rise / count->scale);
    if (--count->ticks_left > 0) return true;

    count->ticks_left = trial->plan->tick_rate / 2;
    count->rise = -stored_energy(trial) - energy_in_rods(trial) - energy_in_pins(trial);
    return true;
}

// With gravity, only across it: a body that is halted misses the rest of that step's fall.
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

    if (fall.y != 0) gain.y = 0;
    if (vec2_length(gain) <= MOMENTUM_TOLERANCE * scale) return true;
    return trial_fail(trial, "the momentum changed by %.3g%%", 100 * vec2_length(gain) / scale);
}

// A body that pushes keeps its velocity against whatever stops it, and so goes on pushing.
static bool should_settle(const Trial *trial) {
    FOR_EACH_TRIAL_BODY(i, trial) if (trial->after.bodies[i].flags & BODY_PUSHES) return false;
    return trial->plan->settles && trial->plan->enclosed;
}

static bool any_is_left_crushed(const Trial *trial) {
    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->after.bodies[i];
        if (!is_loose(body)) continue;

        size_t count = 0;
        const Contact *contacts = query_contacts(trial->lab.world, trial->bodies[i], &count);
        for (size_t n = 0; n < count; n++)
            if (contacts[n].other.wall.generation && contacts[n].depth > SQUEEZED * body->radius)
                return true;
    }
    return false;
}

// Looks at the last second. A ball may still be on its way down a slope, but then the energy that
// the world loses pays for what damping takes from it, which is damping m v^2 a second.
static bool what_is_left_alone_comes_to_rest(Trial *trial) {
    const Plan *plan = trial->plan;
    int left = plan->busy_ticks + SETTLING_SECONDS * plan->tick_rate - 1 - trial->tick;
    if (left >= plan->tick_rate || !should_settle(trial)) return true;

    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->after.bodies[i];
        if (!is_loose(body) || !is_in_the_container(trial, body)) continue;
        trial->last_energy_loss -= energy_gain(trial, i, (Vec2){0, 0});

        // A body may also be moved without being given speed.
        double moved = vec2_distance(body->position, trial->before.bodies[i].position);
        double speed = fmax(vec2_length(body->velocity), moved / trial->dt);
        trial->mean_square_speeds[i] += speed * speed * trial->dt;
    }
    if (left > 0 || any_is_left_crushed(trial)) return true;

    FOR_EACH_TRIAL_BODY(i, trial) {
        const BodyDef *body = &trial->after.bodies[i];
        double speed = sqrt(trial->mean_square_speeds[i]);
        double damped = body->damping * body->mass * speed * speed;
        if (speed > RESTING_SPEED && damped > 2 * trial->last_energy_loss)
            return trial_fail(trial, "body %d, of friction %.2g, goes on at %.3g px/s", i,
                              body->friction, speed);
    }
    return true;
}

// As a share of a link's length, or for a hinge or a weld of the distance between its bodies.
static double stretch_of(const Trial *trial, int index) {
    const PlannedJoint *planned = &trial->plan->joints[index];
    JointDef def = joint_read(trial->lab.world, trial->joints[index]);
    double distance = vec2_distance(def.a.point, def.b.point);
    if (joint_holds_a_distance(def.type)) return distance / def.length - 1;

    const PlannedBody *bodies = trial->plan->bodies;
    return distance /
           vec2_distance(bodies[planned->a].def.position, bodies[planned->b].def.position);
}

// Marks a body, and all that are joined to it however distantly.
static void mark_assembly(const Trial *trial, int body, bool marks[PLAN_BODIES]) {
    if (body < 0 || marks[body]) return;
    marks[body] = true;
    FOR_EACH_LIVE(i, trial->joints, trial->plan->joint_count) {
        const PlannedJoint *joint = &trial->plan->joints[i];
        if (joint->a == body) mark_assembly(trial, joint->b, marks);
        if (joint->b == body) mark_assembly(trial, joint->a, marks);
    }
}

// Adds the normal of each face of a wall that a body touches, and returns the new count.
static int list_wall_normals(const Trial *trial, int index, Vec2 normals[PLAN_BODIES], int count) {
    size_t touches = 0;
    const Contact *contacts = query_contacts(trial->lab.world, trial->bodies[index], &touches);
    for (size_t n = 0; n < touches && count < PLAN_BODIES; n++)
        if (contacts[n].other.wall.generation) normals[count++] = contacts[n].normal;
    return count;
}

// Friction can hold a body between two walls against any pull. And walls give way to no joint, so
// joints cannot close while walls push what they join opposite ways: from the two sides of one
// wall, or in a press.
static bool is_held_open_by_walls(const Trial *trial, const PlannedJoint *joint) {
    bool marks[PLAN_BODIES] = {0};
    mark_assembly(trial, joint->a, marks);

    Vec2 normals[PLAN_BODIES];
    int count = 0;
    FOR_EACH_TRIAL_BODY(i, trial) {
        int before = count;
        if (marks[i]) count = list_wall_normals(trial, i, normals, count);
        if ((i == joint->a || i == joint->b) && count - before >= 2) return true;
    }

    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++)
            if (vec2_dot(normals[a], normals[b]) < OPPOSITE) return true;
    return false;
}

// As after a crush, which may leave each body on either side.
static bool is_parted_by_a_wall(const Trial *trial, const PlannedJoint *joint) {
    const Moment *now = &trial->after;
    FOR_EACH_TRIAL_WALL(i, trial) {
        const PlannedWall *wall = &trial->plan->walls[i];
        if (wall->def.one_way || !(wall->divides || wall->shape == WALL_LOOP)) continue;
        if (wall_side(wall, &now->walls[i], now->bodies[joint->a].position) !=
            wall_side(wall, &now->walls[i], now->bodies[joint->b].position))
            return true;
    }
    return false;
}

// A blow may stretch a joint for a moment. Walls that move apart, or bodies that grow, can tear
// any.
static bool joints_keep_their_length(Trial *trial) {
    Vec2 frame;
    bool is_free = find_frame(trial, &frame) && !makes_overlaps(trial);
    FOR_EACH_LIVE(i, trial->joints, trial->plan->joint_count) {
        double stretch = stretch_of(trial, i);
        int *ticks = &trial->ticks_stretched[i];
        *ticks = is_free && stretch > MOST_STRETCH ? *ticks + 1 : 0;
        if (*ticks <= trial->plan->tick_rate / 2 || any_is_left_crushed(trial)) continue;

        const PlannedJoint *joint = &trial->plan->joints[i];
        if (!is_parted_by_a_wall(trial, joint) && !is_held_open_by_walls(trial, joint))
            return trial_fail(trial, "joint %d stays stretched by %.3g%%", i, 100 * stretch);
    }
    return true;
}

static int compare_work(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool the_worst_step_is_near_the_median(Trial *trial) {
    trial->work[trial->tick] = physics_stats(trial->lab.workspace).work;
    if (trial->tick != trial->plan->busy_ticks - 1) return true;

    size_t count = (size_t)trial->plan->busy_ticks;
    qsort(trial->work, count, sizeof *trial->work, compare_work);
    size_t middle = count / 2;
    double median = (double)trial->work[middle];
    double worst = (double)trial->work[count - 1];
    if (worst <= WORK_RATIO * median + UNNOTICED_WORK * parts_of_a_step(trial)) return true;
    return trial_fail(trial, "a step took %.3g, and the median %.3g", worst, median);
}

const Invariant INVARIANTS[] = {
    {"walls", nothing_crosses_a_wall},
    {"energy", energy_rises_only_by_work},
    {"momentum", momentum_is_kept},
    {"rest", what_is_left_alone_comes_to_rest},
    {"joints", joints_keep_their_length},
    {"work", the_worst_step_is_near_the_median},
    {NULL, NULL},
};
