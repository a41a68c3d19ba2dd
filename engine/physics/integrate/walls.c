// Moves the walls through a step, and keeps their index up to date.
#include "physics/integrate/walls.h"

#include "physics/world/faces.h"

// At least the speed of every point of a wall.
static double top_speed(const Wall *wall) {
    double speed = vec2_length(wall->def.velocity);
    if (wall->def.spin == 0) return speed;

    double longest_arm2 = 0;
    for (uint32_t i = 0; i < wall->point_count; i++)
        longest_arm2 = greater(longest_arm2, vec2_length2(wall->points[i]));
    return speed + fabs(wall->def.spin) * sqrt(longest_arm2);
}

void walls_begin_step(Step *step) {
    World *world = step->world;
    workspace_index_walls(world);

    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot)) continue;
        step->walls_changed |= wall->changed;
        step->walls_sense |= wall->def.sensor;
        if (!wall_is_moving(wall)) continue;

        step->walls_move = true;
        step->wall_travel = greater(step->wall_travel, top_speed(wall) * step->dt);
        workspace_reindex_wall(world, index, step->dt);
    }

    workspace_index_walls(world);
}

void walls_confine_changed_bodies(World *world) {
    if (world->bounds == NO_INDEX || !(world->flags_in_use & BODY_CHANGED)) return;

    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        if ((body->flags & (BODY_CHANGED | BODY_FIXED)) != BODY_CHANGED) continue;

        Vec2 inside = faces_confine(world, index, body->position);
        inside = vec2_saturate(inside, PHYSICS_MAX_COORDINATE);
        if (!vec2_equal(inside, body->position)) world_move_body(world, index, inside);
    }
}

static void move_wall(Wall *wall, double dt) {
    WallDef *def = &wall->def;
    Vec2 position = vec2_add_scaled(def->position, def->velocity, dt);
    def->position = vec2_saturate(position, PHYSICS_MAX_COORDINATE);

    def->angle += def->spin * dt;
    if (fabs(def->angle) > PHYSICS_MAX_NUMBER) def->angle = remainder(def->angle, MATHS_TAU);
    wall->rotation = maths_direction(def->angle);
}

// Drawing interpolates between the poses at the ends of the last two steps.
static void record_pose(Wall *wall) {
    wall->previous_position = wall->stepped_position;
    wall->previous_angle = wall->stepped_angle;
    wall->stepped_position = wall->def.position;
    wall->stepped_angle = wall->def.angle;
}

void walls_advance(const Step *step) {
    World *world = step->world;
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        Wall *wall = world_wall(world, index);
        wall->changed = false;
        if (slot_in_use(&wall->slot) && wall_is_moving(wall)) {
            move_wall(wall, step->dt);
            workspace_reindex_wall(world, index, 0);
        }
        if (step->last) record_pose(wall);
    }

    workspace_index_walls(world);
}
