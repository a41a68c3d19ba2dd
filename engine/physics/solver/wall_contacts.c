// Finds the contacts between bodies and walls, and solves them one at a time.
#include "physics/solver/wall_contacts.h"

#include "physics/world/faces.h"

// The share of an overlap that a substep opens.
#define WALL_RECOVERY 0.2F
// As ConstraintSystem.softness. It stops a body squeezed between two walls from bearing ever more.
#define WALL_SOFTNESS 0.002F
// The greatest squared difference between two normals that may share a warm start.
#define SAME_DIRECTION 0.1
// Round a corner, the least cosine between a face's normals at the two ends of the step.
#define LEAST_FLATNESS 0.97

// In radii, from a centre to a wall.
#define BRINK 0.2

// Two faces make a wedge if the cosine between their normals is below this: under 60 degrees.
#define WEDGE (-0.5)
// And a slot below this: under 8 degrees.
#define SLOT (-0.99)

// A warm start's key holds each component of the normal in DIRECTION_BITS.
enum { DIRECTION_STEPS = 15, DIRECTION_BITS = 5, DIRECTION_MASK = 31 };

static uint32_t pack_component(float component) {
    return (uint32_t)((component + 1) * DIRECTION_STEPS + 0.5F) & DIRECTION_MASK;
}

static double unpack_component(uint32_t bits) {
    return (double)(bits & DIRECTION_MASK) / DIRECTION_STEPS - 1;
}

WarmStart wall_contact_warm_start(const WallContact *contact) {
    uint32_t direction =
        pack_component(contact->nx) << DIRECTION_BITS | pack_component(contact->ny);
    return (WarmStart){
        .body = contact->body,
        .other = COLLIDER_WALL | direction << COLLIDER_WALL_BITS | contact->face.wall,
        .normal = contact->normal,
        .tangent = contact->tangent,
    };
}

static Vec2 warm_start_direction(const WarmStart *warm_start) {
    uint32_t direction = warm_start->other >> COLLIDER_WALL_BITS;
    return (Vec2){unpack_component(direction >> DIRECTION_BITS), unpack_component(direction)};
}

// One body's warm starts against walls.
typedef struct WallWarmStarts {
    const WarmStarts *list;
    uint32_t first, count;
    uint32_t taken; // a bit for each that has been handed out
} WallWarmStarts;

static WallWarmStarts find_warm_starts(const World *world, uint32_t index, uint32_t *cursor) {
    const WarmStarts *list = &world->wall_warm_starts;
    uint32_t first = *cursor;
    while (first < list->count && list->items[first].body < index) first++;
    uint32_t end = first;
    while (end < list->count && list->items[end].body == index) end++;
    *cursor = end;

    // A new body may have taken the index of the one that these were for.
    bool is_new = world->bodies[index].flags & BODY_NEW;
    return (WallWarmStarts){.list = list, .first = first, .count = is_new ? 0 : end - first};
}

// The warm start that pushed most nearly along `normal`, or one of zero. Each is handed out once.
static WarmStart take_warm_start(WallWarmStarts *own, Vec2 normal) {
    uint32_t best = own->count;
    double least = SAME_DIRECTION;
    for (uint32_t i = 0; i < own->count; i++) {
        Vec2 direction = warm_start_direction(&own->list->items[own->first + i]);
        double difference = vec2_length2(vec2_sub(direction, normal));
        if (difference < least && !(own->taken >> i & 1)) {
            least = difference;
            best = i;
        }
    }
    if (best == own->count) return (WarmStart){0};

    own->taken |= 1U << best;
    return own->list->items[own->first + best];
}

// Takes the normal from a face, and the wall's velocity there.
static void set_face(WallContact *contact, const Wall *wall, const Face *face, double time) {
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
    if (!face->corner && !later.corner) return true;
    return vec2_dot(later.normal, face->normal) > LEAST_FLATNESS;
}

static bool bounces_off(const Step *step, const WallContact *contact, const Path *path) {
    const World *world = step->world;
    uint32_t flags = world->bodies[contact->body].flags;
    if ((flags & BODY_JAMMED) || contact->speed <= 0) return false;

    // The speed once the gap has closed: v^2 = u^2 + 2 a s.
    double acceleration = -vec2_dot(contact->face.normal, path->acceleration);
    double speed2 = contact->speed * contact->speed + 2 * acceleration * greater(contact->gap, 0);
    double speed = sqrt(greater(speed2, 0));

    const Wall *wall = world_wall(world, contact->face.wall);
    double own_bounce = world_detail(world, contact->body)->bounce;
    double bounce = rules_bounce(own_bounce, wall->def.bounce, flags | BODY_FIXED);
    double pressure = greater(acceleration, 0) + contact->normal + RESTING_PRESSURE * step->gravity;

    // Only the solver opens an overlap, so slight bounces must not keep a sunk disc from it.
    // One that the scene has just changed may bounce however deep it is, but only if the sweep will
    // really make that bounce.
    double slight = PARTING_GAP * world->bodies[contact->body].radius;
    bool is_sure =
        (flags & BODY_NEW) || rules_rebound_lives(bounce * speed, step->gravity, step->dt);
    double depth = (flags & BODY_CHANGED) && is_sure ? 0 : -contact->gap - slight;
    return rules_rebound_clears(bounce * speed, pressure, step->dt, depth);
}

static WallContact make_contact(const Solver *solver, uint32_t index, const Face *face) {
    const World *world = solver->step->world;
    const Body *body = &world->bodies[index];
    const Wall *wall = world_wall(world, face->wall);
    float gap = (float)(face->distance - body->radius);

    WallContact contact = {
        .body = index,
        .solver_index = solver->solver_index[index],
        .face = *face,
        .gap = gap,
        .first_gap = gap,
        .friction = (float)rules_friction(world_detail(world, index)->friction, wall->def.friction),
        .turn = body->flags & BODY_UPRIGHT ? 0 : 2,
        .push_speed = (float)(2 * PUSH_RATE * body->radius),
    };
    set_face(&contact, wall, face, 0);
    contact.speed = contact.wall_normal - (float)vec2_dot(face->normal, body->velocity);
    return contact;
}

bool wall_contacts_gather(Solver *solver, uint32_t index, uint32_t *cursor) {
    Step *step = solver->step;
    const Body *body = &step->world->bodies[index];
    double radius = body->radius;

    Path path = step_path(step, index);
    double travel = vec2_taxicab(path_displacement(&path, step->dt)) + step->wall_travel;
    double range = radius * NEIGHBOUR_MARGIN + lesser(travel, WALL_LOOKAHEAD * radius);
    Face faces[MAX_FACES];
    size_t count = faces_near(step->world, index, body->position, 0, range, faces);

    WallWarmStarts warm_starts = find_warm_starts(step->world, index, cursor);
    bool has_all = true;
    for (const Face *face = faces; face < faces + count; face++) {
        WallContact contact = make_contact(solver, index, face);
        if (contact.gap < NEIGHBOUR_MARGIN * radius) {
            WarmStart warm_start = take_warm_start(&warm_starts, face->normal);
            contact.normal = warm_start.normal;
            contact.tangent = warm_start.tangent;
        }

        if (is_like_a_plane(step, face, &path, radius) && !bounces_off(step, &contact, &path))
            *SCRATCH_PUSH(step->scratch, solver->walls) = contact;
        else
            has_all = false;
    }

    // Rods can outweigh a contact, and then only the sweep keeps a centre on its side of a wall.
    bool is_on_the_brink = count > 0 && faces[0].distance < BRINK * radius;
    return has_all && !(is_on_the_brink && (body->flags & BODY_JOINTED));
}

static void apply_impulse(WallContact *contact, SolverBody *body, float normal, float tangent) {
    VelocityChange change = {
        .x = normal * contact->nx - tangent * contact->ny,
        .y = normal * contact->ny + tangent * contact->nx,
        .rim = -tangent * contact->turn,
    };

    body->vx += change.x;
    body->vy += change.y;
    body->rim += change.rim;

    contact->applied.x += change.x;
    contact->applied.y += change.y;
    contact->applied.rim += change.rim;
}

static float alignment(const WallContact *a, const WallContact *b) {
    return a->nx * b->nx + a->ny * b->ny;
}

static void find_wedges(Solver *solver) {
    const WallContact *contacts = solver->walls.items;
    for (uint32_t b = 1; b < solver->walls.count; b++)
        for (uint32_t a = b; a-- > 0 && contacts[a].body == contacts[b].body;)
            if (alignment(&contacts[a], &contacts[b]) < WEDGE)
                *SCRATCH_PUSH(solver->step->scratch, solver->wedges) = (Pair){a, b};
}

void wall_contacts_prepare(Solver *solver) {
    find_wedges(solver);
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        SolverBody *body = &solver->bodies[contact->solver_index];
        contact->normal *= solver->h;
        contact->tangent *= solver->h;
        apply_impulse(contact, body, contact->normal, contact->tangent);
    }
}

// The contact's wall if that turns, or else NULL.
static const Wall *turning_wall(const Solver *solver, const WallContact *contact) {
    if (!solver->step->walls_move) return NULL;
    const Wall *wall = world_wall(solver->step->world, contact->face.wall);
    return wall->def.spin != 0 ? wall : NULL;
}

void wall_contacts_warm_start(Solver *solver) {
    if (!solver->step->walls_move) return;

    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        if (!turning_wall(solver, contact)) continue;

        SolverBody *body = &solver->bodies[contact->solver_index];
        body->vx -= contact->applied.x;
        body->vy -= contact->applied.y;
        body->rim -= contact->applied.rim;
        contact->applied = (VelocityChange){0};
        apply_impulse(contact, body, contact->normal, contact->tangent);
    }
}

// Of the body's centre.
static float tangent_speed(const WallContact *contact, const SolverBody *body) {
    return body->vy * contact->nx - body->vx * contact->ny;
}

static float parting_speed(const WallContact *contact, const SolverBody *body) {
    return body->vx * contact->nx + body->vy * contact->ny - contact->wall_normal;
}

// Brings the speed of parting up to `target`, and the slip to zero as far as friction allows. It
// clamps the accumulated impulses, not their changes.
static void solve_contact(WallContact *contact, SolverBody *body, float target) {
    float normal = (float)positive_part(contact->normal + (target - parting_speed(contact, body)));

    float slip = tangent_speed(contact, body) - body->rim - contact->wall_tangent;
    float limit = contact->friction * normal;
    float sticking = contact->tangent - slip / (1 + contact->turn);
    float tangent = (float)maths_clamp(sticking, -limit, limit);

    apply_impulse(contact, body, normal - contact->normal, tangent - contact->tangent);
    contact->normal = normal;
    contact->tangent = tangent;
}

void wall_contacts_solve(Solver *solver) {
    float inverse_h = 1 / solver->h;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        SolverBody *body = &solver->bodies[contact->solver_index];

        // A gap may close within the substep, as a speculative contact. An overlap opens gently.
        float target = -contact->gap * inverse_h;
        if (target > 0) {
            float bias = target * WALL_RECOVERY - contact->normal * WALL_SOFTNESS;
            target = (float)maths_clamp(bias, 0, contact->push_speed);
        }

        // A turning face rises into what slides along it.
        const Wall *wall = turning_wall(solver, contact);
        if (wall) {
            float slide = tangent_speed(contact, body) - contact->wall_tangent;
            target -= (float)maths_clamp(wall->def.spin * solver->h, -1, 1) * slide;
        }

        solve_contact(contact, body, target);
    }
}

// Measures the gap at `time`. A face that does not turn is a plane, which needs no new geometry.
static void update_gap(const Solver *solver, WallContact *contact, double time) {
    Displacement moved = solver->displacements[contact->solver_index];
    const Wall *wall = turning_wall(solver, contact);
    if (!wall) {
        float rise = moved.dx * contact->nx + moved.dy * contact->ny;
        contact->gap = contact->first_gap + (rise - contact->wall_normal * (float)time);
        return;
    }

    const World *world = solver->step->world;
    const Body *body = &world->bodies[contact->body];
    Vec2 motion = vec2_saturate((Vec2){moved.dx, moved.dy}, PHYSICS_MAX_COORDINATE);
    Vec2 center = vec2_add(body->position, motion);
    Face face = piece_face(world, contact->face.wall, contact->face.piece, center, time);
    set_face(contact, wall, &face, time);
    contact->gap = (float)(face.distance - body->radius);
}

// The speed of parting at which a gap just closes within a substep.
static float relaxed_target(const WallContact *contact, float inverse_h) {
    return contact->gap > 0 ? -contact->gap * inverse_h : 0;
}

// Two parallel walls that have squeezed a body would go on pushing against each other once it has
// room, and throw it from one to the other.
static void release_from_slot(const Solver *solver, WallContact *a, WallContact *b) {
    double room = PARTING_GAP * solver->step->world->bodies[a->body].radius;
    if (alignment(a, b) > SLOT || a->gap + b->gap < room) return;

    float squeeze = fminf(a->normal, b->normal);
    apply_impulse(a, &solver->bodies[a->solver_index], -squeeze, 0);
    apply_impulse(b, &solver->bodies[a->solver_index], -squeeze, 0);
    a->normal -= squeeze;
    b->normal -= squeeze;
}

// Taken in turn, the two sides of a wedge mostly undo each other, so they go on pushing a body that
// is already leaving, and shoot it out. This solves them as a block, and takes back the excess.
static void relax_wedge(const Solver *solver, WallContact *a, WallContact *b) {
    SolverBody *body = &solver->bodies[a->solver_index];
    double excess_a = parting_speed(a, body) - relaxed_target(a, 1 / solver->h);
    double excess_b = parting_speed(b, body) - relaxed_target(b, 1 / solver->h);
    double cosine = alignment(a, b);
    double determinant = greater(1 - cosine * cosine, 1e-6);
    double back_a = (excess_a - cosine * excess_b) / determinant;
    double back_b = (excess_b - cosine * excess_a) / determinant;
    if (!(back_a > 0 && back_b > 0)) return;

    // Neither may pull. What would not outlast a step as a rebound is no harm.
    double share = lesser(1, lesser(a->normal / back_a, b->normal / back_b));
    Vec2 change = {back_a * a->nx + back_b * b->nx, back_a * a->ny + back_b * b->ny};
    double pressure = RESTING_PRESSURE * solver->step->gravity;
    if (!rules_rebound_lives(share * vec2_length(change), pressure, solver->step->dt)) return;

    float impulse_a = (float)lesser(share * back_a, a->normal);
    float impulse_b = (float)lesser(share * back_b, b->normal);
    apply_impulse(a, body, -impulse_a, 0);
    apply_impulse(b, body, -impulse_b, 0);
    a->normal -= impulse_a;
    b->normal -= impulse_b;
}

void wall_contacts_relax(Solver *solver) {
    double time = solver->step->dt * (solver->substep + 1) / solver->substeps;
    for (size_t i = 0; i < solver->wedges.count; i++) {
        WallContact *a = &solver->walls.items[solver->wedges.items[i].a];
        WallContact *b = &solver->walls.items[solver->wedges.items[i].b];
        update_gap(solver, a, time);
        update_gap(solver, b, time);
        release_from_slot(solver, a, b);
        relax_wedge(solver, a, b);
    }

    float inverse_h = 1 / solver->h;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];
        update_gap(solver, contact, time);

        float target = relaxed_target(contact, inverse_h);
        solve_contact(contact, &solver->bodies[contact->solver_index], target);
        contact->total += contact->normal;
    }
}

void wall_contacts_finish(Solver *solver) {
    float inverse_h = 1 / solver->h;
    for (size_t i = 0; i < solver->walls.count; i++) {
        WallContact *contact = &solver->walls.items[i];

        // An impulse beyond the speed limit, or NaN, is not kept.
        bool is_sound = contact->normal < (float)PHYSICS_MAX_SPEED;
        contact->normal = is_sound ? contact->normal * inverse_h : 0;
        contact->tangent = is_sound ? contact->tangent * inverse_h : 0;

        if (contact->total > 0 || contact->first_gap < 0)
            solver->bodies[contact->solver_index].pushed++;
    }
}
