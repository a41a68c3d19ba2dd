// Moves the walls through a step, and keeps their index up to date.
#include "physics/integrate/walls.h"

#include "physics/solver/wall_contacts.h"
#include "physics/world/faces.h"

// The most pairs of a body and a piece of wall within its reach: in all, and more for each body.
enum { MOST_PAIRS = 4 * 1000 * 1000, MOST_PAIRS_EACH = 64 };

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

    for (uint32_t index = wall_skip_settled(world, 0); index < world->walls.limit;
         index = wall_skip_settled(world, index + 1)) {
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

typedef struct PieceCount {
    const World *world;
    uint32_t body;
    uint64_t pairs;
} PieceCount;

static void count_piece(Probe *probe, uint32_t wall, uint32_t piece) {
    (void)piece;
    PieceCount *count = probe->context;
    count->pairs += rules_meets_wall(count->world, count->body, world_wall(count->world, wall));
}

// Whether there are over `most` pairs, to judge by one body in every `stride`.
static bool has_more_pairs(const Step *step, uint64_t most, uint64_t stride) {
    const World *world = step->world;
    PieceCount count = {.world = world};
    for (uint64_t index = 0; index < world->details.limit; index += stride) {
        const Body *body = &world->bodies[index];
        if ((body->flags & (BODY_SOLID | BODY_ASLEEP)) != BODY_SOLID) continue;

        count.body = (uint32_t)index;
        double travel = (vec2_taxicab(body->velocity) + step->gravity * step->dt) * step->dt;
        double range =
            NEIGHBOUR_MARGIN * body->radius + lesser(travel, WALL_LOOKAHEAD * body->radius);
        Probe probe = {.box = box_around(body->position, body->radius + range),
                       .visit = count_piece,
                       .context = &count};
        workspace_search_walls(world, &probe);
        if (count.pairs * stride > most) return true;
    }
    return false;
}

bool walls_check_depth(Step *step) {
    const World *world = step->world;
    uint64_t pieces = step->workspace->walls.leaves.count;
    uint64_t most = MOST_PAIRS + (uint64_t)MOST_PAIRS_EACH * world->details.count;
    if (pieces * world->details.count <= most) return true;

    // The bodies between two samples cannot pass the limit by themselves.
    if (!has_more_pairs(step, most / 2, most / pieces + 1) || !has_more_pairs(step, most, 1))
        return true;
    return failure_set(step->failure, "too many walls lie on top of each other for the physics to "
                                      "follow; is the same wall made again and again?");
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
    for (uint32_t index = wall_skip_settled(world, 0); index < world->walls.limit;
         index = wall_skip_settled(world, index + 1)) {
        Wall *wall = world_wall(world, index);
        wall->changed = false;
        if (slot_in_use(&wall->slot) && wall_is_moving(wall)) {
            move_wall(wall, step->dt);
            workspace_reindex_wall(world, index, 0);
        }
        if (step->last) record_pose(wall);
    }
    for (uint32_t i = 0; i < world->part_words; i++)
        world->part_bits[i].settled = world->part_bits[i].parts;

    workspace_index_walls(world);
}
