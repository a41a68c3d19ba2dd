#include "dice.h"

#include "geometry.h"

#include <string.h>

enum { PLACING_TRIES = 20 };

double dice_between(Plan *plan, double low, double high) {
    return rng_range(&plan->rng, low, high);
}

double dice_magnitude(Plan *plan, double low, double high) {
    return low * maths_pow(high / low, rng_unit(&plan->rng));
}

int dice_count(Plan *plan, int low, int high) {
    return (int)dice_magnitude(plan, low, high + 1);
}

bool dice_chance(Plan *plan, double probability) {
    return rng_unit(&plan->rng) < probability;
}

Vec2 dice_vector(Plan *plan, double length) {
    Vec2 direction = maths_direction(dice_between(plan, 0, MATHS_TAU));
    return vec2_scale(direction, length * sqrt(rng_unit(&plan->rng)));
}

// A velocity of v cos(w t) goes v / w each way.
Drive dice_shake(Plan *plan, double reach) {
    Drive drive = {0};
    drive.rate.x = dice_magnitude(plan, 1, 30);
    drive.rate.y = dice_magnitude(plan, 1, 30);
    Vec2 swing = dice_vector(plan, reach);
    drive.velocity = (Vec2){swing.x * drive.rate.x, swing.y * drive.rate.y};
    return drive;
}

BodyDef dice_body(Plan *plan) {
    BodyDef def = body_defaults();
    def.radius = plan->radius * dice_magnitude(plan, 1, plan->radius_spread);
    def.radius = fmin(def.radius, plan->size / 4);
    if (plan->density_spread > 1)
        def.mass = def.radius * def.radius * dice_magnitude(plan, 1, plan->density_spread);

    def.bounce =
        dice_chance(plan, 0.5) ? plan->most_bounce : dice_between(plan, 0, plan->most_bounce);
    def.friction = dice_chance(plan, 0.2) ? 0 : dice_between(plan, 0, 1);
    if (dice_chance(plan, 0.1)) def.flags |= BODY_UPRIGHT;
    if (dice_chance(plan, 0.1)) def.flags |= BODY_REPORTS;
    if (plan->settles) def.damping = def.spin_damping = 2;
    return def;
}

bool dice_is_free(const Plan *plan, const BodyDef *def) {
    if (vec2_length(def->position) > plan->size - def->radius) return false;
    for (const PlannedBody *body = plan->bodies; body < plan->bodies + plan->body_count; body++)
        if (vec2_distance(body->def.position, def->position) < body->def.radius + def->radius)
            return false;

    for (const PlannedWall *wall = plan->walls; wall < plan->walls + plan->wall_count; wall++)
        if (wall_distance(wall, &wall->def, def->position) < def->radius) return false;
    return true;
}

bool dice_place(Plan *plan, BodyDef *def) {
    for (int i = 0; i < PLACING_TRIES; i++) {
        def->position = dice_vector(plan, plan->size - def->radius);
        if (dice_is_free(plan, def)) return true;
    }
    return false;
}

PlannedBody *plan_add_body(Plan *plan, BodyDef def) {
    if (plan->body_count < PLAN_BODIES) plan->body_count++;
    PlannedBody *body = &plan->bodies[plan->body_count - 1];
    *body = (PlannedBody){.def = def};
    return body;
}

PlannedWall *plan_add_wall(Plan *plan, WallShape shape, const Vec2 *points, int count) {
    if (plan->wall_count < PLAN_WALLS) plan->wall_count++;
    PlannedWall *wall = &plan->walls[plan->wall_count - 1];
    *wall = (PlannedWall){.def = wall_defaults(), .shape = shape, .point_count = count};
    memcpy(wall->points, points, (size_t)count * sizeof *points);
    if (shape == WALL_BOUNDS) return wall;

    wall->def.friction = dice_between(plan, 0, 1);
    if (dice_chance(plan, 0.3)) wall->def.radius = dice_between(plan, 0, plan->radius);
    if (dice_chance(plan, 0.2)) wall->def.bounce = dice_between(plan, 0, plan->most_bounce);
    return wall;
}

PlannedJoint *plan_add_joint(Plan *plan, JointType type, int a, int b) {
    if (plan->joint_count < PLAN_JOINTS) plan->joint_count++;
    PlannedJoint *joint = &plan->joints[plan->joint_count - 1];
    *joint = (PlannedJoint){.def = joint_defaults(type), .a = a, .b = b};
    return joint;
}
