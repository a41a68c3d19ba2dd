// Wakes the islands that a change disturbs, and finds new ones with a union-find. Islands are not
// kept while awake: they are found only in a step in which some body has been still for long.
#include "physics/integrate/island.h"
#include "physics/solver/kernels.h"
#include "physics/step/union_find.h"
#include "physics/world/faces.h"

static bool has_changed(const World *world, uint32_t collider) {
    if (collider_is_wall(collider)) {
        const Wall *wall = world_wall(world, collider_wall_index(collider));
        return wall->changed || wall_is_moving(wall);
    }
    const Body *body = &world->bodies[collider];
    return !(body->flags & BODY_ALIVE) || (body->flags & BODY_CHANGED) ||
           ((body->flags & BODY_FIXED) && body_is_moving(body));
}

static void wake_if_changed(World *world, uint32_t index, uint32_t support) {
    if ((world->bodies[index].flags & BODY_ASLEEP) && has_changed(world, support))
        world_wake(world, index);
}

// Whether a joint is in use and has a body at each end, which it then writes.
static bool joined_bodies(const World *world, uint32_t index, Pair *bodies) {
    const Joint *joint = world_joint(world, index);
    BodyId a = joint->def.a.body;
    BodyId b = joint->def.b.body;
    *bodies = (Pair){a.index, b.index};
    return slot_in_use(&joint->slot) && a.generation && b.generation;
}

// A sleeping body's warm starts and joints tell what holds it up.
static void wake_the_supported(World *world) {
    for (uint32_t i = 0; i < world->wall_warm_starts.count; i++) {
        const WarmStart *contact = &world->wall_warm_starts.items[i];
        wake_if_changed(world, contact->body, contact->other);
    }

    for (uint32_t i = 0; i < world->wall_manifolds.count; i++)
        wake_if_changed(world, world->wall_manifolds.items[i].body,
                        world->wall_manifolds.items[i].other);

    // Any other body that holds it up is in its island, and wakes it by changing.
    if (!world->supports_changed && !(world->flags_in_use & BODY_FIXED)) return;

    for (uint32_t i = 0; i < world->pair_warm_starts.count; i++) {
        const WarmStart *contact = &world->pair_warm_starts.items[i];
        if (!warm_start_was_pushed(contact)) continue;
        wake_if_changed(world, contact->body, contact->other);
        wake_if_changed(world, contact->other, contact->body);
    }

    for (uint32_t i = 0; i < world->pair_manifolds.count; i++) {
        const ManifoldWarmStart *contact = &world->pair_manifolds.items[i];
        wake_if_changed(world, contact->body, contact->other);
        wake_if_changed(world, contact->other, contact->body);
    }

    for (uint32_t index = 0; index < world->joints.limit; index++) {
        Pair bodies;
        if (!joined_bodies(world, index, &bodies)) continue;
        wake_if_changed(world, bodies.a, bodies.b);
        wake_if_changed(world, bodies.b, bodies.a);
    }
}

typedef struct Disturbance {
    Step *step;
    uint32_t index;
} Disturbance;

static void disturb_if_near(Probe *probe, uint32_t wall, uint32_t piece) {
    const Disturbance *disturbance = probe->context;
    World *world = disturbance->step->world;
    uint32_t index = disturbance->index;
    const Body *body = &world->bodies[index];
    const Wall *state = world_wall(world, wall);

    bool is_at_rest = body->flags & (BODY_ASLEEP | BODY_FIXED);
    bool is_news = state->changed || (wall_is_moving(state) && is_at_rest);
    if (!is_news || !rules_meets_wall(world, index, state)) return;

    double range = body->radius * (1 + NEIGHBOUR_MARGIN);
    if (wall_is_moving(state)) range += disturbance->step->wall_travel;
    if (piece_face(world, wall, piece, body->position, 0).distance > range) return;

    world_wake(world, index);
    world_flag_body(world, index, BODY_CHANGED | BODY_NEAR);
    probe->limit = -NEVER;
}

// What is awake watches for moving walls by itself, but not for walls that appear.
static void disturb_near_walls(Step *step) {
    World *world = step->world;

    // One box around all the walls that have changed or move rules out most bodies.
    Box box = {{NEVER, NEVER}, {-NEVER, -NEVER}};
    uint32_t wanted = BODY_ASLEEP | BODY_FIXED;
    for (uint32_t index = wall_skip_settled(world, 0); index < world->walls.limit;
         index = wall_skip_settled(world, index + 1)) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot) || !has_changed(world, COLLIDER_WALL | index)) continue;
        if (wall->changed) wanted = BODY_SOLID;
        for (uint32_t piece = 0; piece < piece_count(wall); piece++)
            box = box_union(box, piece_box(wall, piece, step->dt));
    }
    if (!(world->flags_in_use & wanted)) return;

    for (uint32_t index = 0; index < world->details.limit; index++) {
        const Body *body = &world->bodies[index];
        Box around = box_around(body->position, body->radius * (1 + NEIGHBOUR_MARGIN));
        if (!(body->flags & wanted) || !box_overlaps(box, around)) continue;

        Disturbance disturbance = {.step = step, .index = index};
        Probe probe = {.box = around, .visit = disturb_if_near, .context = &disturbance};
        workspace_search_walls(world, &probe);
    }
}

void islands_wake_disturbed(Step *step) {
    World *world = step->world;
    if (world->flags_in_use & BODY_ASLEEP) wake_the_supported(world);
    if (world->supports_changed || step->walls_move) disturb_near_walls(step);
    world->supports_changed = false;
}

// What is fixed joins no island, but if it moves, it keeps the other body awake.
static void unite(World *world, uint32_t *parents, Pair pair) {
    Body *a = &world->bodies[pair.a];
    Body *b = &world->bodies[pair.b];
    if ((a->flags | b->flags) & BODY_ASLEEP) return;
    if ((a->flags | b->flags) & BODY_FIXED) {
        if (body_is_moving(a->flags & BODY_FIXED ? a : b)) a->still_time = b->still_time = 0;
        return;
    }
    union_find_unite(parents, pair);
}

static bool is_awake(const Body *body) {
    return (body->flags & (BODY_ALIVE | BODY_ASLEEP | BODY_FIXED)) == BODY_ALIVE;
}

// Returns each body's parent in the union-find.
static uint32_t *find_islands(const Step *step) {
    World *world = step->world;
    uint32_t *parents = SCRATCH_ARRAY(step->scratch, uint32_t, world->details.limit);
    for (uint32_t index = 0; index < world->details.limit; index++) parents[index] = index;

    for (size_t i = 0; i < step->contact_count; i++)
        unite(world, parents, (Pair){step->contacts[i].a, step->contacts[i].b});

    const ManifoldWarmStarts *manifolds = &world->pair_manifolds;
    for (uint32_t i = 0; i < manifolds->count; i++)
        unite(world, parents, (Pair){manifolds->items[i].body, manifolds->items[i].other});

    for (uint32_t index = 0; index < world->joints.limit; index++) {
        Pair bodies;
        if (joined_bodies(world, index, &bodies)) unite(world, parents, bodies);
    }
    return parents;
}

// The root falls asleep first, as a ring of one, and each other body joins the ring after it.
static void fall_asleep(World *world, uint32_t index, uint32_t root) {
    Body *body = &world->bodies[index];
    body->next_asleep = root == index ? index : world->bodies[root].next_asleep;
    world->bodies[root].next_asleep = index;

    body->velocity = (Vec2){0, 0};
    body->spin = 0;
    body->flags &= ~(BODY_NEAR | BODY_JAMMED);
    world_flag_body(world, index, BODY_ASLEEP);
}

void islands_sleep(Step *step) {
    World *world = step->world;
    if (!world->settings.sleep || (world->flags_in_use & BODY_ATTRACTS)) return;
    uint32_t limit = world->details.limit;
    uint32_t *parents = find_islands(step);

    bool *restless = SCRATCH_ZEROED(step->scratch, bool, limit); // by root
    for (uint32_t index = 0; index < limit; index++)
        if (is_awake(&world->bodies[index]) && world->bodies[index].still_time < SLEEP_DELAY)
            restless[union_find_root(parents, index)] = true;

    for (uint32_t index = 0; index < limit; index++) {
        uint32_t root = union_find_root(parents, index);
        if (is_awake(&world->bodies[index]) && !restless[root]) fall_asleep(world, index, root);
    }
}
