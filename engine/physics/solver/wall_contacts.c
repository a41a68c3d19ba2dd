// Contacts with walls. They are rigid, and solved last, so no weight presses a body through one.
#include "physics/solver/solver.h"
#include "physics/world/faces.h"

// The share of an overlap that a substep opens, and the ContactSystem.leak that stops a body
// squeezed between two walls from bearing ever more.
#define WALL_RECOVERY 0.2F
#define WALL_LEAK 0.002F

enum { DIRECTION_STEPS = 15, DIRECTION_BITS = 5, DIRECTION_MASK = 31 };

uint32_t walls_warm_start_key(const WallContact *contact) {
    uint32_t x = (uint32_t)((contact->nx + 1) * DIRECTION_STEPS + 0.5F) & DIRECTION_MASK;
    uint32_t y = (uint32_t)((contact->ny + 1) * DIRECTION_STEPS + 0.5F) & DIRECTION_MASK;
    return COLLIDER_WALL | (x << DIRECTION_BITS | y) << COLLIDER_WALL_BITS | contact->face.wall;
}

static Vec2 load_direction(const WarmStart *load) {
    uint32_t bits = load->other >> COLLIDER_WALL_BITS;
    return (Vec2){(double)(bits >> DIRECTION_BITS & DIRECTION_MASK) / DIRECTION_STEPS - 1,
                  (double)(bits & DIRECTION_MASK) / DIRECTION_STEPS - 1};
}

// The load that pushed most nearly the same way. Each is handed out once.
static WarmStart take_load(const WarmStart *loads, uint32_t count, Vec2 normal, uint32_t *taken) {
    uint32_t best = count;
    double least = 0.1;
    for (uint32_t i = 0; i < count; i++) {
        double difference = vec2_length2(vec2_sub(load_direction(&loads[i]), normal));
        if (difference < least && !(*taken >> i & 1)) {
            least = difference;
            best = i;
        }
    }
    if (best == count) return (WarmStart){0};
    *taken |= 1U << best;
    return loads[best];
}

static void aim(WallContact *contact, const Wall *wall, const Face *face, double time) {
    Vec2 velocity = piece_velocity(wall, face->point, time);
    contact->nx = (float)face->normal.x;
    contact->ny = (float)face->normal.y;
    contact->wall_normal = (float)vec2_dot(face->normal, velocity);
    contact->wall_tangent = (float)vec2_cross(face->normal, velocity);
}

// The solver takes a face as an endless plane, which must not stop a body that would pass it by.
static bool is_like_a_plane(const Step *step, const Face *face, const Path *path, double radius) {
    if (face->distance < radius * (1 + PARTING_GAP)) return true;
    Vec2 end = path_after(path, step->dt).position;
    Face later = piece_face(step->world, face->wall, face->piece, end, step->dt);
    return vec2_dot(later.normal, face->normal) > (face->corner || later.corner ? 0.97 : -2);
}

static bool bounces_off(const Step *step, const WallContact *contact, const Path *path) {
    const World *world = step->world;
    uint32_t flags = world->bodies[contact->body].flags;
    double bounce =
        rules_bounce(world_detail(world, contact->body)->bounce,
                     world_wall(world, contact->face.wall)->def.bounce, flags | BODY_FIXED);
    if ((flags & BODY_JAMMED) || contact->speed <= 0) return false;
    double pressure = -vec2_dot(contact->face.normal, path->acceleration);
    double square = contact->speed * contact->speed + 2 * pressure * greater(contact->gap, 0);
    pressure = greater(pressure, 0) + contact->normal + RESTING_PRESSURE * step->gravity;
    return rules_rebound_lives(bounce * sqrt(greater(square, 0)), pressure, step->dt);
}

bool walls_gather(Solver *solver, uint32_t index, uint32_t *next_load) {
    Step *step = solver->step;
    const World *world = step->world;
    const Body *body = &world->bodies[index];
    double radius = body->radius;

    Path path = step_path(step, index);
    double travel = vec2_taxicab(path_displacement(&path, step->dt)) + step->wall_travel;
    double range = radius * NEIGHBOUR_MARGIN + lesser(travel, WALL_LOOKAHEAD * radius);

    Face faces[MAX_FACES];
    size_t count = faces_near(world, index, body->position, 0, range, faces);

    const WarmStarts *loads = &world->wall_warm_starts;
    while (*next_load < loads->count && loads->items[*next_load].body < index) ++*next_load;
    uint32_t first = *next_load, taken = body->flags & BODY_NEW ? UINT32_MAX : 0;
    while (*next_load < loads->count && loads->items[*next_load].body == index) ++*next_load;

    bool complete = true;
    for (const Face *face = faces; face < faces + count; face++) {
        const Wall *wall = world_wall(world, face->wall);
        WallContact contact = {index, solver->node_of[index], *face};
        aim(&contact, wall, face, 0);
        contact.first_gap = contact.gap = (float)(face->distance - radius);
        contact.speed = contact.wall_normal - (float)vec2_dot(face->normal, body->velocity);
        if (*next_load > first && contact.gap < NEIGHBOUR_MARGIN * radius) {
            WarmStart load =
                take_load(loads->items + first, *next_load - first, face->normal, &taken);
            contact.normal = load.normal;
            contact.tangent = load.tangent;
        }
        if (!is_like_a_plane(step, face, &path, radius) || bounces_off(step, &contact, &path)) {
            complete = false;
            continue;
        }
        contact.friction =
            (float)rules_friction(world_detail(world, index)->friction, wall->def.friction);
        contact.turn = body->flags & BODY_UPRIGHT ? 0 : 2;
        contact.push_speed = (float)(2 * PUSH_RATE * radius);
        *SCRATCH_PUSH(step->scratch, solver->walls) = contact;
    }
    return complete;
}

static void apply(WallContact *contact, SolverBody *node, float normal, float tangent) {
    Applied change = {normal * contact->nx - tangent * contact->ny,
                      normal * contact->ny + tangent * contact->nx, -tangent * contact->turn};
    node->vx += change.x;
    node->vy += change.y;
    node->rim += change.rim;
    contact->applied.x += change.x;
    contact->applied.y += change.y;
    contact->applied.rim += change.rim;
}

void walls_prepare(Solver *solver) {
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        contact->normal *= solver->h;
        contact->tangent *= solver->h;
        apply(contact, &solver->nodes[contact->node], contact->normal, contact->tangent);
    }
}

static const Wall *turning_wall(const Solver *solver, const WallContact *contact) {
    if (!solver->step->walls_move) return NULL;
    const Wall *wall = world_wall(solver->step->world, contact->face.wall);
    return wall->def.spin != 0 ? wall : NULL;
}

// The warm start repeats the last substep's impulses, so those of a turning wall must be turned.
void walls_warm(Solver *solver) {
    for (size_t i = 0; i < solver->walls.count && solver->step->walls_move; i++) {
        WallContact *contact = &solver->walls.items[i];
        if (!turning_wall(solver, contact)) continue;
        SolverBody *node = &solver->nodes[contact->node];
        node->vx -= contact->applied.x;
        node->vy -= contact->applied.y;
        node->rim -= contact->applied.rim;
        contact->applied = (Applied){0};
        apply(contact, node, contact->normal, contact->tangent);
    }
}

static void solve(WallContact *contact, SolverBody *node, float target) {
    float speed = node->vx * contact->nx + node->vy * contact->ny - contact->wall_normal;
    float slip =
        node->vy * contact->nx - node->vx * contact->ny - node->rim - contact->wall_tangent;
    float normal = (float)positive_part(contact->normal + (target - speed));
    float limit = contact->friction * normal;
    float tangent =
        (float)maths_clamp(contact->tangent - slip / (1 + contact->turn), -limit, limit);
    apply(contact, node, normal - contact->normal, tangent - contact->tangent);
    contact->normal = normal;
    contact->tangent = tangent;
}

void walls_push(Solver *solver) {
    float inverse_h = 1 / solver->h;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        float target = -contact->gap * inverse_h;
        if (target > 0)
            target = (float)maths_clamp(target * WALL_RECOVERY - contact->normal * WALL_LEAK, 0,
                                        contact->push_speed);
        SolverBody *node = &solver->nodes[contact->node];
        // A turning face rises into what slides along it.
        const Wall *wall = turning_wall(solver, contact);
        float slide = node->vy * contact->nx - node->vx * contact->ny - contact->wall_tangent;
        if (wall) target -= (float)maths_clamp(wall->def.spin * solver->h, -1, 1) * slide;
        solve(contact, node, target);
    }
}

void walls_relax(Solver *solver, double time) {
    const World *world = solver->step->world;
    float inverse_h = 1 / solver->h;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        SolverBody *node = &solver->nodes[contact->node];
        Displacement moved = solver->motions[contact->node];
        const Wall *wall = turning_wall(solver, contact);
        if (wall) {
            const Body *body = &world->bodies[contact->body];
            Vec2 motion = vec2_saturate((Vec2){moved.dx, moved.dy}, PHYSICS_MAX_COORDINATE);
            Face face = piece_face(world, contact->face.wall, contact->face.piece,
                                   vec2_add(body->position, motion), time);
            aim(contact, wall, &face, time);
            contact->gap = (float)(face.distance - body->radius);
        } else {
            contact->gap = contact->first_gap + (moved.dx * contact->nx + moved.dy * contact->ny -
                                                 contact->wall_normal * (float)time);
        }
        solve(contact, node, contact->gap > 0 ? -contact->gap * inverse_h : 0);
        contact->total += contact->normal;
    }
}
