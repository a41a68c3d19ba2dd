// Bodies that touch or are joined fall asleep together, and wake together.
#include "physics/integrate/island.h"
#include "physics/solver/kernels.h"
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

static void wake_the_supported(World *world) {
    for (uint32_t i = 0; i < world->wall_warm_starts.count; i++)
        wake_if_changed(world, world->wall_warm_starts.items[i].body,
                        world->wall_warm_starts.items[i].other);
    if (!world->supports_changed && !(world->flags_in_use & BODY_FIXED)) return;
    for (uint32_t i = 0; i < world->pair_warm_starts.count; i++) {
        const WarmStart *load = &world->pair_warm_starts.items[i];
        if (!warm_start_was_pushed(load)) continue;
        wake_if_changed(world, load->body, load->other);
        wake_if_changed(world, load->other, load->body);
    }
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        BodyId a = joint->def.a.body, b = joint->def.b.body;
        if (!slot_in_use(&joint->slot) || !a.generation || !b.generation) continue;
        wake_if_changed(world, a.index, b.index);
        wake_if_changed(world, b.index, a.index);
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
    bool watchful = !(body->flags & (BODY_ASLEEP | BODY_FIXED));
    if (!(state->changed || (wall_is_moving(state) && !watchful)) ||
        !rules_meets_wall(world, index, state))
        return;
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
    Box box = {{NEVER, NEVER}, {-NEVER, -NEVER}};
    uint32_t wanted = BODY_ASLEEP | BODY_FIXED;
    for (uint32_t index = 0; index < world->walls.limit; index++) {
        const Wall *wall = world_wall(world, index);
        if (!slot_in_use(&wall->slot) || !has_changed(world, COLLIDER_WALL | index)) continue;
        if (wall->changed) wanted = BODY_SOLID;
        for (uint32_t piece = 0; piece < piece_count(wall); piece++)
            box = box_union(box, piece_box(wall, piece, step->dt));
    }
    for (uint32_t index = 0; (world->flags_in_use & wanted) && index < world->details.limit;
         index++) {
        const Body *body = &world->bodies[index];
        Box around = box_around(body->position, body->radius * (1 + NEIGHBOUR_MARGIN));
        if (!(body->flags & wanted) || !box_overlaps(box, around)) continue;
        workspace_search_walls(world, &(Probe){.box = around,
                                               .visit = disturb_if_near,
                                               .context = &(Disturbance){step, index}});
    }
}

void islands_wake_disturbed(Step *step) {
    World *world = step->world;
    if (world->flags_in_use & BODY_ASLEEP) wake_the_supported(world);
    if (world->supports_changed || step->walls_move) disturb_near_walls(step);
    world->supports_changed = false;
}

static uint32_t find_root(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
}

// A group's root is its lowest index. What is fixed joins nothing, but if it moves it disturbs.
static void unite(World *world, uint32_t *parents, uint32_t a, uint32_t b) {
    Body *first = &world->bodies[a], *second = &world->bodies[b];
    if ((first->flags | second->flags) & BODY_ASLEEP) return;
    if ((first->flags | second->flags) & BODY_FIXED) {
        if (body_is_moving(first->flags & BODY_FIXED ? first : second))
            first->still_time = second->still_time = 0;
        return;
    }
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static bool is_awake(const Body *body) {
    return (body->flags & (BODY_ALIVE | BODY_ASLEEP | BODY_FIXED)) == BODY_ALIVE;
}

void islands_sleep(Step *step) {
    World *world = step->world;
    if (!world->settings.sleep || (world->flags_in_use & BODY_ATTRACTS)) return;
    uint32_t limit = world->details.limit;
    uint32_t *parents = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    bool *restless = SCRATCH_ZEROED(step->scratch, bool, limit);
    for (uint32_t index = 0; index < limit; index++) parents[index] = index;
    for (size_t i = 0; i < step->contact_count; i++)
        unite(world, parents, step->contacts[i].a, step->contacts[i].b);
    for (uint32_t index = 0; index < world->joints.limit; index++) {
        const Joint *joint = world_joint(world, index);
        BodyId a = joint->def.a.body, b = joint->def.b.body;
        if (slot_in_use(&joint->slot) && a.generation && b.generation)
            unite(world, parents, a.index, b.index);
    }
    for (uint32_t index = 0; index < limit; index++)
        if (is_awake(&world->bodies[index]) && world->bodies[index].still_time < SLEEP_DELAY)
            restless[find_root(parents, index)] = true;
    for (uint32_t index = 0; index < limit; index++) {
        Body *body = &world->bodies[index];
        uint32_t root = find_root(parents, index);
        if (!is_awake(body) || restless[root]) continue;
        body->next_asleep = root == index ? index : world->bodies[root].next_asleep;
        world->bodies[root].next_asleep = index;
        body->flags = (body->flags & ~(BODY_NEAR | BODY_JAMMED)) | BODY_ASLEEP;
        body->velocity = (Vec2){0, 0};
        body->spin = 0;
        world->flags_in_use |= BODY_ASLEEP;
    }
}
