#include "physics/drag.h"
#include "physics/faces.h"
#include "physics/rules.h"
#include "physics/touch.h"
#include "physics/workspace.h"

typedef struct Step {
    World *world;
    double time, dt;
    uint32_t index;
    ARRAY(Meeting) meetings;
} Step;

static double inverse_mass(const World *world, uint32_t index) {
    return world->bodies[index].flags & BODY_FIXED ? 0 : 1 / world_detail(world, index)->mass;
}

static void kick(World *world, double dt) {
    const WorldSettings *settings = &world->settings;
    for (uint32_t i = 0; i < world->details.limit; i++) {
        Body *body = &world->bodies[i];
        if ((body->flags & (BODY_ALIVE | BODY_FIXED | BODY_DRAGGED)) != BODY_ALIVE) continue;
        Vec2 pull = settings->gravity;
        for (uint32_t j = 0; (world->flags_in_use & BODY_ATTRACTS) && j < world->details.limit;
             j++) {
            if (j == i || !(world->bodies[j].flags & BODY_ATTRACTS)) continue;
            Vec2 offset = vec2_sub(world->bodies[j].position, body->position);
            double square = vec2_length2(offset) + settings->softening * settings->softening + 1e-9;
            double strength = settings->gravitational_constant * world_detail(world, j)->mass;
            pull = vec2_add_scaled(pull, offset, strength / (square * sqrt(square)));
        }
        const BodyExtra *extra = world_detail(world, i)->extra;
        if (extra) {
            pull = vec2_add_scaled(vec2_scale(pull, extra->gravity_scale), extra->force,
                                   inverse_mass(world, i));
            body->velocity = vec2_scale(body->velocity, maths_exp(-extra->damping * dt));
            body->spin *= maths_exp(-extra->spin_damping * dt);
        }
        body->velocity =
            vec2_saturate(vec2_add_scaled(body->velocity, pull, dt), PHYSICS_MAX_SPEED);
    }
}

static void meet(Step *step, uint32_t other, Vec2 normal, double depth, Vec2 velocity) {
    World *world = step->world;
    Body *a = &world->bodies[step->index], *b = party_is_wall(other) ? NULL : &world->bodies[other];
    const WallDef *wall = b ? NULL : &world_wall(world, party_wall_index(other))->def;
    double speed = greater(vec2_dot(vec2_sub(velocity, a->velocity), normal), 0), impulse = 0;
    double share_a = inverse_mass(world, step->index), share_b = b ? inverse_mass(world, other) : 0;
    uint32_t either = a->flags | (b ? b->flags : wall->sensor * BODY_SENSOR);
    if (!(either & BODY_SENSOR)) {
        double bounce = greater(world_detail(world, step->index)->bounce,
                                b ? world_detail(world, other)->bounce : wall->bounce);
        double mass = 1 / (share_a + share_b);
        if (!(either & BODY_PUSHES)) impulse = speed * (1 + bounce) * mass;
        a->position = vec2_add_scaled(a->position, normal, depth * mass * share_a);
        a->velocity = vec2_add_scaled(a->velocity, normal, impulse * share_a);
        if (b) b->position = vec2_add_scaled(b->position, normal, -depth * mass * share_b);
        if (b) b->velocity = vec2_add_scaled(b->velocity, normal, -impulse * share_b);
    }
    if (touch_is_reported(world, step->index, other))
        *SCRATCH_PUSH(&world->workspace->scratch, step->meetings) =
            (Meeting){step->index,
                      other,
                      step->time,
                      step->time,
                      vec2_add_scaled(a->position, normal, -a->radius),
                      normal,
                      speed,
                      impulse};
}

static void visit_wall(Probe *probe, uint32_t index, uint32_t piece) {
    Step *step = probe->context;
    const Body *body = &step->world->bodies[step->index];
    const Wall *wall = world_wall(step->world, index);
    Face face = piece_face(step->world, index, piece, body->position, 0);
    if (face.distance < body->radius && rules_meets_wall(step->world, step->index, wall) &&
        !face_lets_through(step->world, &face, body->radius))
        meet(step, PARTY_WALL | index, face.normal, body->radius - face.distance,
             piece_velocity(wall, face.point, 0));
}

static void collide(Step *step) {
    World *world = step->world;
    for (uint32_t i = 0; i < world->details.limit; i++) {
        const Body *a = &world->bodies[i];
        if (!(a->flags & BODY_SOLID)) continue;
        step->index = i;
        size_t count;
        const BodyId *near = query_within(world, a->position, a->radius, NULL, &count);
        for (size_t n = 0; n < count; n++) {
            uint32_t j = near[n].index;
            const Body *b = &world->bodies[j];
            Vec2 offset = vec2_sub(a->position, b->position);
            double distance = vec2_length(offset), depth = a->radius + b->radius - distance;
            if (j > i && depth > 0 && rules_bodies_meet(world, i, j, a->flags, b->flags))
                meet(step, j, direction_or_any(offset, distance, i + j), depth, b->velocity);
        }
        workspace_search_walls(world, &(Probe){.box = box_around(a->position, a->radius),
                                               .visit = visit_wall,
                                               .context = step});
    }
}

static void drift(World *world, double dt) {
    for (uint32_t i = 0; i < world->details.limit; i++) {
        Body *body = &world->bodies[i];
        body->position = vec2_saturate(vec2_add_scaled(body->position, body->velocity, dt),
                                       PHYSICS_MAX_COORDINATE);
        world_detail(world, i)->angle += body->spin * dt;
    }
    for (uint32_t i = 0; i < world->walls.limit; i++) {
        Wall *wall = world_wall(world, i);
        if (!slot_in_use(&wall->slot) || !wall_is_moving(wall)) continue;
        wall->def.position = vec2_add_scaled(wall->def.position, wall->def.velocity, dt);
        wall->def.angle += wall->def.spin * dt;
        wall->rotation = maths_direction(wall->def.angle);
        workspace_reindex_wall(world, i, 0);
    }
    workspace_forget_bodies(world->workspace);
    workspace_index_walls(world);
}

bool physics_step(World *world, double dt, Failure *failure) {
    if (dt == 0) return true;
    Workspace *workspace = workspace_for_change(world);
    scratch_reset(&workspace->scratch);
    workspace_index_walls(world);
    drag_steer(world, dt);
    Vec2 *starts = SCRATCH_ARRAY(&workspace->scratch, Vec2, world->details.limit);
    for (uint32_t i = 0; i < world->details.limit; i++) starts[i] = world->bodies[i].position;
    for (Step step = {world, 0, dt / 2};;) {
        kick(world, step.dt / 2);
        drift(world, step.dt);
        kick(world, step.dt / 2);
        collide(&step);
        step.time += step.dt;
        if (step.time < dt) continue;
        if (touch_update(world, step.meetings.items, step.meetings.count)) break;
        return failure_set(failure, "not enough memory");
    }
    for (uint32_t i = 0; i < world->details.limit; i++) {
        Body *body = &world->bodies[i];
        BodyDetail *detail = world_detail(world, i);
        body->motion[0] = (float)(body->position.x - starts[i].x) + detail->nudge[0];
        body->motion[1] = (float)(body->position.y - starts[i].y) + detail->nudge[1];
        detail->nudge[0] = detail->nudge[1] = detail->nudge_turn = 0;
        body->flags &= ~(uint32_t)BODY_NEW;
        if (body->flags & BODY_HAS_EXTRA) detail->extra->force = (Vec2){0, 0};
    }
    for (uint32_t i = 0; i < world->walls.limit; i++) {
        Wall *wall = world_wall(world, i);
        wall->previous_position = wall->stepped_position;
        wall->previous_angle = wall->stepped_angle;
        wall->stepped_position = wall->def.position;
        wall->stepped_angle = wall->def.angle;
    }
    workspace_forget_bodies(workspace);
    return true;
}
