// Opens overlaps in rounds. In each, every pair is moved apart by the inverse of its masses, and
// then the walls limit where the bodies have got to.
#include "physics/integrate/separate.h"
#include "physics/integrate/overlap_order.h"
#include "physics/world/faces.h"
#include "physics/world/wall_manifolds.h"

// However many others it overlaps, a body that is opened gradually moves at most this many times
// as fast as one overlap opens.
#define CROWD_SPEED 3.0

// In thicknesses: how far a body that is being pushed sinks into a loose one before it pushes that
// too. It is more than most loads explain, or a push would shake a whole heap.
#define PASSING_DEPTH 0.5
#define SHAPE_PASSING_DEPTH 0.2
// And how far it may go in one round, beside a fixed body.
#define STRIDE 0.5

typedef struct Mover {
    uint32_t index;
    Vec2 from; // the last place that the walls allowed
    bool has_woken;
    bool pushes;    // it is moved all at once
    bool is_pushed; // by one that pushes, however distantly
} Mover;

typedef struct Parting {
    Step *step;
    uint32_t *mover_of; // by index; one more than its place, or 0
    ARRAY(Mover) movers;
    OverlapLevels levels;
    const Overlap **nearby; // those of one level whose circles overlap

    // Neighbours that a push may be passed on to: two loose bodies, and a loose and a fixed one.
    ARRAY(Pair) bystanders, stops;
} Parting;

// NULL if the body has not been enlisted. Valid until the next is.
static Mover *find_mover(const Parting *parting, uint32_t index) {
    uint32_t place = parting->mover_of[index];
    return place ? &parting->movers.items[place - 1] : NULL;
}

static inline void enlist(Parting *parting, uint32_t index, bool pushes) {
    World *world = parting->step->world;
    if (world->bodies[index].flags & BODY_FIXED) return;

    if (!parting->mover_of[index]) {
        *SCRATCH_PUSH(parting->step->scratch, parting->movers) =
            (Mover){.index = index, .from = world->bodies[index].position};
        parting->mover_of[index] = (uint32_t)parting->movers.count;
    }
    Mover *mover = find_mover(parting, index);
    mover->pushes |= pushes;
    mover->is_pushed |= pushes;
}

// That takes no heed of their joints, which close_joints.c then has to close.
static void note_prising(Step *step, const Overlap *overlap) {
    uint32_t either = step->world->bodies[overlap->a].flags | step->world->bodies[overlap->b].flags;
    if (!(either & BODY_RIGID) || !(either & BODY_JOINTED) || (either & BODY_PUSHES)) return;

    if (!step->was_prised)
        step->was_prised = SCRATCH_ZEROED(step->scratch, bool, step->world->details.limit);
    step->was_prised[overlap->a] = step->was_prised[overlap->b] = true;
}

static void report_pair(Step *step, const Overlap *overlap) {
    const Body *a = &step->world->bodies[overlap->a];
    const Body *b = &step->world->bodies[overlap->b];
    if (!((a->flags | b->flags) & BODY_REPORTS)) return;
    if ((a->flags | b->flags) & BODY_SHAPED) {
        Manifold manifold;
        if (rigid_nearest(step->world, overlap->a, overlap->b, TOUCH_GAP, &manifold))
            step_report_manifold(step, overlap->a, overlap->b, &manifold, step->dt);
        return;
    }

    Vec2 offset = vec2_sub(a->position, b->position);
    double distance = vec2_length(offset);
    if (distance > a->radius + b->radius + TOUCH_GAP * lesser(a->radius, b->radius)) return;

    Vec2 normal = direction_or_any(offset, distance, overlap->a + overlap->b);
    ContactEvent event = {
        .body = overlap->a,
        .other = overlap->b,
        .time = step->dt,
        .until = step->dt,
        .point = vec2_add_scaled(a->position, normal, -a->radius),
        .normal = normal,
        .speed = greater(vec2_dot(vec2_sub(b->velocity, a->velocity), normal), 0),
    };
    step_add_contact_event(step, event);
}

static void report_walls_of_shape(Step *step, uint32_t index) {
    WallManifold found[MAX_WALL_MANIFOLDS];
    Solid solid = rigid_solid(step->world, index);
    size_t count =
        wall_manifolds_near(step->world, index, &solid, 0, TOUCH_GAP * solid.thickness, found);
    for (size_t i = 0; i < count; i++)
        step_report_manifold(step, index, COLLIDER_WALL | found[i].wall, &found[i].manifold,
                             step->dt);
}

// Whether no wall reaches into a box near a body, as far as is quickly told.
static bool is_clear(const Step *step, uint32_t index, Box box) {
    return clear_room_contains(&step->clear, box) ||
           workspace_shortlist_walls(step->world, index, box);
}

static void report_walls(Step *step, uint32_t index) {
    const Body *body = &step->world->bodies[index];
    if (is_clear(step, index, box_around(body->position, body->radius * (1 + PARTING_GAP)))) return;
    if (body->flags & BODY_SHAPED) {
        report_walls_of_shape(step, index);
        return;
    }

    Face faces[MAX_FACES];
    double range = TOUCH_GAP * body->radius;
    size_t count = faces_near(step->world, index, body->position, 0, range, faces);
    for (const Face *face = faces; face < faces + count; face++) {
        ContactEvent event = {
            .body = index,
            .other = COLLIDER_WALL | face->wall,
            .time = step->dt,
            .until = step->dt,
            .point = face->point,
            .normal = face->normal,
            .speed = greater(-vec2_dot(body->velocity, face->normal), 0),
        };
        step_add_contact_event(step, event);
    }
}

// Leaves `slack` thicknesses of it. True if there was more.
static inline __attribute__((always_inline)) bool
open_overlap(const Step *step, const Overlap *overlap, double slack) {
    const World *world = step->world;
    Body *a = &world->bodies[overlap->a];
    Body *b = &world->bodies[overlap->b];
    Vec2 offset = vec2_sub(a->position, b->position);
    double reach = a->radius + b->radius;
    double distance2 = vec2_length2(offset);
    if (distance2 >= reach * reach) return false;

    double distance = sqrt(distance2);
    double depth = reach - distance;
    double size = lesser(a->radius, b->radius);
    Vec2 normal = direction_or_any(offset, distance, overlap->a + overlap->b);
    if ((a->flags | b->flags) & BODY_SHAPED) {
        Manifold manifold;
        if (!rigid_nearest(world, overlap->a, overlap->b, 0, &manifold)) return false;
        depth = -manifold.distance;
        normal = manifold.normal;
        size = lesser(rigid_thickness(world, overlap->a), rigid_thickness(world, overlap->b));
    }

    depth -= slack * size;
    if (slack > 0 && depth <= 0) return false;
    double h = step->dt / world->settings.substeps;
    if (!overlap->pushes) depth = lesser(depth, PUSH_RATE * size * h);

    double inverse_a = step_inverse_mass(world, overlap->a);
    double inverse_b = step_inverse_mass(world, overlap->b);
    double total = inverse_a + inverse_b;
    a->position = vec2_add_scaled(a->position, normal, depth * inverse_a / total);
    b->position = vec2_add_scaled(b->position, normal, -depth * inverse_b / total);
    return depth > 1e-6 * reach;
}

// Takes a body from where the last round left it to where this one has put it, as walls allow.
static void settle(const Step *step, Mover *mover, bool first_round) {
    World *world = step->world;
    Body *body = &world->bodies[mover->index];
    Vec2 motion = vec2_sub(body->position, mover->from);
    if (vec2_is_zero(motion) && !(mover->pushes && first_round)) return;

    double most = CROWD_SPEED * PUSH_RATE * body->radius * step->dt;
    if (!mover->pushes && vec2_length2(motion) > most * most)
        motion = vec2_scale(vec2_normalized(motion), most);

    Vec2 goal = vec2_add(mover->from, motion);
    Box way = box_union(box_around(mover->from, body->radius), box_around(goal, body->radius));
    bool clear = is_clear(step, mover->index, way);
    step->workspace->stats.slides += !clear;
    body->position = clear ? vec2_saturate(goal, PHYSICS_MAX_COORDINATE)
                           : faces_slide(world, mover->index, mover->from, goal);

    motion = vec2_sub(body->position, mover->from);
    body->motion[0] += (float)motion.x;
    body->motion[1] += (float)motion.y;
    mover->from = body->position;

    if (mover->has_woken || vec2_length(motion) < NOISE_SPEED * step->dt) return;
    mover->has_woken = true;
    world_wake(world, mover->index);
    world_flag_body(world, mover->index, BODY_NEAR);
}

static void list_bystanders(Parting *parting) {
    const Step *step = parting->step;
    const Body *bodies = step->world->bodies;
    for (size_t list = 0; list < COUNT_OF(step->neighbours); list++) {
        for (size_t i = 0; i < step->neighbours[list].count; i++) {
            Pair pair = step->neighbours[list].items[i];
            uint32_t either = bodies[pair.a].flags | bodies[pair.b].flags;
            if (either & (BODY_PUSHES | BODY_SENSOR)) continue;
            if (either & BODY_FIXED)
                *SCRATCH_PUSH(step->scratch, parting->stops) = pair;
            else
                *SCRATCH_PUSH(step->scratch, parting->bystanders) = pair;
        }
    }
}

static bool is_pushed(const Parting *parting, uint32_t index) {
    const Mover *mover = find_mover(parting, index);
    return mover && mover->is_pushed;
}

// An overlap that is opened gradually carries a push too.
static void share_push(Parting *parting, const Overlap *overlap) {
    Mover *a = find_mover(parting, overlap->a);
    Mover *b = find_mover(parting, overlap->b);
    if (a && b && (a->is_pushed || b->is_pushed)) a->is_pushed = b->is_pushed = true;
}

// A push outpaces the solver, which would let it drive one body through the next. True if it has
// passed the push on.
static bool pass_on_push(Parting *parting, Pair pair) {
    if (!is_pushed(parting, pair.a) && !is_pushed(parting, pair.b)) return false;
    enlist(parting, pair.a, false);
    enlist(parting, pair.b, false);

    World *world = parting->step->world;
    uint32_t either = world->bodies[pair.a].flags | world->bodies[pair.b].flags;
    Overlap overlap = {.a = pair.a, .b = pair.b, .pushes = true};
    double slack = either & BODY_SHAPED ? SHAPE_PASSING_DEPTH : PASSING_DEPTH;
    if (either & BODY_FIXED) slack = PARTING_GAP;
    if (!open_overlap(parting->step, &overlap, slack)) return false;

    // They must be neighbours again in the next step, even if they end where they began.
    for (int side = 0; side < 2; side++) {
        uint32_t index = side ? pair.b : pair.a;
        if (world->bodies[index].flags & BODY_FIXED) continue;
        enlist(parting, index, true);
        world_wake(world, index);
        world_flag_body(world, index, BODY_NEAR);
    }
    return true;
}

// Keeps the loose one of a pair from being pushed past the middle of the fixed one.
static void limit_stride(const Parting *parting, Pair pair) {
    const World *world = parting->step->world;
    uint32_t index = world->bodies[pair.a].flags & BODY_FIXED ? pair.b : pair.a;
    if (!is_pushed(parting, index)) return;

    Body *body = &world->bodies[index];
    Vec2 from = find_mover(parting, index)->from;
    double most = STRIDE * rigid_thickness(world, index);
    double distance = vec2_distance(body->position, from);
    if (distance > most) body->position = vec2_lerp(from, body->position, most / distance);
}

// Which pairs overlap is hard to predict, so they are first listed without a branch. True if any
// did.
static bool open_level(Parting *parting, uint32_t level) {
    const OverlapLevels *levels = &parting->levels;
    const Body *bodies = parting->step->world->bodies;
    size_t count = 0;
    for (size_t i = levels->starts[level], end = levels->starts[level + 1]; i < end; i++) {
        const Body *a = &bodies[levels->items[i].a];
        const Body *b = &bodies[levels->items[i].b];
        double reach = a->radius + b->radius;
        parting->nearby[count] = &levels->items[i];
        count += vec2_length2(vec2_sub(a->position, b->position)) < reach * reach;
    }

    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const Overlap *overlap = parting->nearby[i];
        bool overlapped = open_overlap(parting->step, overlap, 0);
        any |= overlapped;
        if (!overlap->pushes && overlapped) share_push(parting, overlap);
    }
    return any;
}

// Moves every pair apart once. True if any overlapped.
static bool open_overlaps(Parting *parting) {
    bool any = false;
    for (uint32_t level = 0; level < parting->levels.count; level++)
        any |= open_level(parting, level);
    for (size_t i = 0; i < parting->bystanders.count; i++)
        any |= pass_on_push(parting, parting->bystanders.items[i]);

    // Fixed bodies go last, so that nothing is left inside one.
    for (size_t i = 0; i < parting->stops.count; i++) {
        limit_stride(parting, parting->stops.items[i]);
        any |= pass_on_push(parting, parting->stops.items[i]);
    }
    return any;
}

void separate_overlaps(Step *step) {
    if (step->overlaps.count == 0) return;
    OverlapLevels levels = overlap_order(step);
    const Overlap *overlaps = step->overlaps.items;
    const Overlap *end = overlaps + step->overlaps.count;

    Parting parting = {
        .step = step,
        .mover_of = SCRATCH_ZEROED(step->scratch, uint32_t, step->world->details.limit),
        .levels = levels,
        .nearby = SCRATCH_ARRAY(step->scratch, const Overlap *, step->overlaps.count),
    };
    bool some_push = false;
    for (const Overlap *overlap = overlaps; overlap < end; overlap++) {
        some_push |= overlap->pushes && overlap->a != overlap->b;
        enlist(&parting, overlap->a, overlap->pushes);
        enlist(&parting, overlap->b, overlap->pushes);
        note_prising(step, overlap);
        if (overlap->pushes && overlap->a != overlap->b) report_pair(step, overlap);
    }

    if (some_push) list_bystanders(&parting);

    // A body that pushes meets the walls after every round, and any other only after the last.
    bool is_last = false;
    for (int round = 0; !is_last; round++) {
        is_last = !open_overlaps(&parting) || round == step->world->settings.substeps - 1;
        for (size_t i = 0; i < parting.movers.count; i++) {
            Mover *mover = &parting.movers.items[i];
            if (is_last || mover->pushes) settle(step, mover, round == 0);
        }
    }

    for (const Overlap *overlap = overlaps; overlap < end; overlap++)
        if (overlap->a == overlap->b) report_walls(step, overlap->a);
}
