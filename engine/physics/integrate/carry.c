// The sweep tests every path against the walls, until it halts a body. From then on the body would
// stay where it is, so here it is swept against the walls alone, in a bounded number of straight
// legs. Each leg is the least move that leaves it clear of the faces around it at the end of the
// step, and stops where another face would get deep into it. Its velocity is left alone.
#include "physics/integrate/carry.h"

#include "physics/world/faces.h"

// After this many, the body rides on the last wall that met it.
enum { MAX_LEGS = 24 };
// A body that is already deep may lose this share of its distance to a wall in one leg.
#define FURTHER_SINKING 0.1

typedef struct Leg {
    const World *world;
    uint32_t index;
    Path path;
    double start, end; // times; a search brings `end` forward
    bool is_stopped;
    Face face; // that stops it
} Leg;

// Ties go to the lowest wall and piece, so that the order of the search does not matter.
static bool comes_first(const Leg *leg, double time, const Face *face) {
    if (!leg->is_stopped || time != leg->end) return time < leg->end;
    return face->wall != leg->face.wall ? face->wall < leg->face.wall
                                        : face->piece < leg->face.piece;
}

typedef struct LegSearch {
    Leg *leg;
    double step_end;
} LegSearch;

static void stop_leg(Probe *probe, uint32_t wall, uint32_t piece) {
    const LegSearch *search = probe->context;
    Leg *leg = search->leg;
    const World *world = leg->world;
    if (!rules_wall_blocks(world, leg->index, world_wall(world, wall))) return;

    double radius = world->bodies[leg->index].radius;
    Face face = piece_face(world, wall, piece, leg->path.position, leg->start);
    if (face.distance < radius && face_lets_through(world, &face, radius)) return;

    Approach approach = {
        .wall = wall,
        .piece = piece,
        .path = leg->path,
        .start = leg->start,
        .end = search->step_end,
        .distance = lesser(radius * (1 - DEEP_IN_A_WALL),
                           face.distance - FURTHER_SINKING * fabs(face.distance)),
    };
    double time = leg->start + piece_time_to_reach(world, &approach);
    if (!comes_first(leg, time, &face)) return;

    face = piece_face(world, wall, piece, path_after(&leg->path, time - leg->start).position, time);
    if (face.open || face_is_passed(world, &face, radius, leg->path.velocity)) return;
    leg->is_stopped = true;
    leg->end = time;
    leg->face = face;
}

// Takes the body along its path to the end of the step, or until a face stops it.
static void follow(Leg *leg, double dt) {
    leg->is_stopped = false;
    leg->end = dt;
    LegSearch search = {.leg = leg, .step_end = dt};
    Probe probe = {
        .box = path_box(&leg->path, dt - leg->start, leg->world->bodies[leg->index].radius),
        .visit = stop_leg,
        .context = &search,
    };
    workspace_search_walls(leg->world, &probe);

    leg->path = path_after(&leg->path, leg->end - leg->start);
    leg->start = leg->end;
}

// Chooses the next leg. False if the body is crushed, so that no move would do.
static bool steer(Leg *leg, double dt) {
    const World *world = leg->world;
    double radius = world->bodies[leg->index].radius;
    double left = dt - leg->start;
    Face faces[1 + MAX_FACES] = {leg->face};
    size_t count = 1 + faces_near(world, leg->index, leg->path.position, leg->start, 0, faces + 1);

    // These are speeds. Where there is no room to get clear, it is enough to get no deeper.
    double keeping_up[1 + MAX_FACES];
    double getting_clear[1 + MAX_FACES];
    for (size_t i = 0; i < count; i++) {
        Vec2 velocity =
            piece_velocity(world_wall(world, faces[i].wall), faces[i].point, leg->start);
        keeping_up[i] = vec2_dot(velocity, faces[i].normal);
        getting_clear[i] = keeping_up[i] + (radius - faces[i].distance) / left;
    }

    Vec2 *velocity = &leg->path.velocity;
    bool has_room = faces_least_move(faces, getting_clear, count, velocity) ||
                    faces_least_move(faces, keeping_up, count, velocity);
    *velocity = vec2_saturate(*velocity, PHYSICS_MAX_SPEED);
    return has_room;
}

// Where the body ends up if it keeps its place on the wall that stopped it.
static Vec2 ride(const Leg *leg, double dt) {
    const WallDef *def = &world_wall(leg->world, leg->face.wall)->def;
    Vec2 arm =
        vec2_sub(leg->path.position, vec2_add_scaled(def->position, def->velocity, leg->start));
    arm = vec2_rotate(arm, maths_direction(def->spin * (dt - leg->start)));
    return vec2_add(vec2_add_scaled(def->position, def->velocity, dt), arm);
}

static Vec2 carried_position(Leg *leg, double dt) {
    for (int i = 0; i < MAX_LEGS; i++) {
        follow(leg, dt);
        if (!leg->is_stopped || !steer(leg, dt)) return leg->path.position;
    }
    return ride(leg, dt);
}

void carry_halted_bodies(const Step *step) {
    if (!step->walls_move) return;

    World *world = step->world;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        Body *body = &world->bodies[index];
        if ((body->flags & (BODY_HALTED | BODY_SHAPED)) != BODY_HALTED) continue;

        Track *track = &step->tracks[index];
        Leg leg = {.world = world, .index = index, .path = {body->position}, .start = track->time};
        Vec2 end = carried_position(&leg, step->dt);
        if (vec2_equal(end, body->position)) continue;

        track->shift[0] += (float)(end.x - body->position.x);
        track->shift[1] += (float)(end.y - body->position.y);
        body->position = end;
        body->flags |= BODY_NEAR;
    }
}
