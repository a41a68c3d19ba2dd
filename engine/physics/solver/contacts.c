// Decides which neighbours rest on each other, and so go to the solver, and which will bounce, and
// so are left to the sweep.

#include "physics/broadphase/neighbours.h"
#include "physics/solver/warm_start.h"

// Waking one group can bring it next to another. After this many searches, the sweep wakes the
// rest.
enum { WAKING_ROUNDS = 3 };
// In radii. A pair that closes a wider gap within a step is fast enough to need the sweep.
#define FURTHEST_GAP 2

// Two bodies as they will meet.
typedef struct Nearing {
    uint32_t a, b;
    Vec2 normal;
    double gap;            // along the normal, now
    double speed;          // of approach
    double smaller;        // radius
    uint32_t either, both; // of their flags
} Nearing;

// The solver keeps one normal for the step. For a pair that is apart and moving fast, it is taken
// where they touch or pass nearest, so that a near miss is not felt. False if they stay apart.
static bool look_ahead(const World *world, Nearing *pair, Vec2 motion) {
    const Body *first = &world->bodies[pair->a], *second = &world->bodies[pair->b];
    Path path = {vec2_sub(first->position, second->position), motion};
    double reach = first->radius + second->radius, time = path_time_to_reach(&path, reach, 1);
    if (time > 1) time = maths_clamp(-vec2_dot(path.position, motion) / vec2_length2(motion), 0, 1);
    Vec2 nearest = vec2_add_scaled(path.position, motion, time);
    double distance = vec2_length(nearest);
    pair->normal = direction_or_any(nearest, distance, pair->a + pair->b);
    pair->gap = vec2_dot(path.position, pair->normal) - reach;
    pair->speed = vec2_dot(vec2_sub(second->velocity, first->velocity), pair->normal);
    return distance <= reach + NEIGHBOUR_MARGIN * pair->smaller;
}

// False if they stay further apart than the margin.
static bool measure(const Step *step, Pair bodies, Nearing *pair) {
    const Body *first = &step->world->bodies[bodies.a], *second = &step->world->bodies[bodies.b];
    Duo offset = duo_load(&first->position) - duo_load(&second->position);
    Duo velocity = duo_load(&first->velocity) - duo_load(&second->velocity),
        motion = velocity * step->dt;
    uint32_t either = first->flags | second->flags;
    if (either & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED))
        motion += (duo_of(step_acceleration(step, bodies.a)) -
                   duo_of(step_acceleration(step, bodies.b))) *
                  (step->dt * step->dt / 2);
    double distance = sqrt(duo_dot(offset, offset));
    Duo normal = offset / distance;
    if (__builtin_expect(distance < 1e-100, 0))
        normal = duo_of(direction_or_any((Vec2){0, 0}, 0, bodies.a + bodies.b));
    double gap = distance - (first->radius + second->radius),
           smaller = lesser(first->radius, second->radius);
    double margin = NEIGHBOUR_MARGIN * smaller;
    *pair =
        (Nearing){bodies.a, bodies.b, {normal[0], normal[1]},      gap, -duo_dot(velocity, normal),
                  smaller,  either,   first->flags & second->flags};
    if (__builtin_expect(duo_dot(motion, motion) > margin * margin, 0) && gap > 0)
        return look_ahead(step->world, pair, (Vec2){motion[0], motion[1]});
    return gap - positive_part(-duo_dot(motion, normal)) < margin;
}

static bool is_for_the_sweep(const Step *step, const Nearing *pair, double pressure) {
    if (pair->gap > FURTHEST_GAP * pair->smaller) return true;
    double bounce = rules_bounce(world_detail(step->world, pair->a)->bounce,
                                 world_detail(step->world, pair->b)->bounce, pair->either);
    pressure += greater(fabs(vec2_dot(step_acceleration(step, pair->a), pair->normal)),
                        fabs(vec2_dot(step_acceleration(step, pair->b), pair->normal)));
    return !rules_jammed(pair->either, pair->both) &&
           rules_rebound_lives(bounce * pair->speed, pressure, step->dt);
}

// True if it woke any.
static bool wake_neighbours(Step *step, const Pairs *pairs) {
    World *world = step->world;
    bool woke = false;
    for (size_t i = 0; i < pairs->count; i++) {
        Pair bodies = pairs->items[i];
        Nearing pair;
        if (!((world->bodies[bodies.a].flags | world->bodies[bodies.b].flags) & BODY_ASLEEP) ||
            !measure(step, bodies, &pair))
            continue;
        world_wake(world, world->bodies[bodies.a].flags & BODY_ASLEEP ? bodies.a : bodies.b);
        woke = true;
    }
    return woke;
}

// Takes the flags that the last step left, and leaves those for this one.
static void enlist_near_bodies(Step *step) {
    World *world = step->world;
    Body *bodies = world->bodies;
    for (uint32_t index = 0, limit = world->details.limit; index < limit; index++) {
        uint32_t flags = bodies[index].flags;
        if ((flags & (BODY_NEAR | BODY_FIXED | BODY_CROWDED)) != BODY_NEAR) continue;
        if (!(flags & (BODY_PUSHES | BODY_SENSOR))) {
            bodies[index].flags |= BODY_SOLVED | BODY_CALM;
            continue;
        }
        if (flags & BODY_PUSHES)
            *SCRATCH_PUSH(step->scratch, step->overlaps) = (Overlap){index, index, true};
        if (flags & BODY_JOINTED) bodies[index].flags |= BODY_SOLVED;
    }
    world->flags_in_use |= BODY_CALM;
}

// The loads that have not been asked for yet. Pairs are asked for in order.
typedef struct WarmStartCursor {
    const WarmStart *next, *end;
} WarmStartCursor;

static inline const WarmStart *last_load(WarmStartCursor *cursor, Pair pair) {
    static const WarmStart NONE;
    for (uint64_t wanted = pair_order(pair); cursor->next != cursor->end; cursor->next++) {
        uint64_t order = warm_start_order(cursor->next);
        if (__builtin_expect(order < wanted, 0)) continue;
        const WarmStart *choices[2] = {&NONE, cursor->next};
        cursor->next += order == wanted;
        return choices[order == wanted];
    }
    return &NONE;
}

// An overlap that bears nothing is opened by moving the bodies, which can add no speed. Under a
// force, a slight one is about to bear something, and is left to the solver.
static bool is_idle_overlap(const Step *step, const Nearing *pair) {
    return pair->gap < -PARTING_GAP * pair->smaller ||
           (vec2_is_zero(step_acceleration(step, pair->a)) &&
            vec2_is_zero(step_acceleration(step, pair->b)));
}

// Deals with a pair that may be more than a plain contact. False if it is not for the solver.
static bool admit(Step *step, Nearing *pair, double load, double pressure) {
    Body *bodies = step->world->bodies;
    bool pushes = pair->either & BODY_PUSHES;
    if (pushes || (load == 0 && pair->gap < 0 && is_idle_overlap(step, pair))) {
        *SCRATCH_PUSH(step->scratch, step->overlaps) = (Overlap){pair->a, pair->b, pushes};
        pair->gap = 0;
    }
    if (pushes || (pair->either & BODY_ASLEEP) || is_for_the_sweep(step, pair, pressure)) {
        bodies[pair->a].flags &= ~BODY_CALM;
        bodies[pair->b].flags &= ~BODY_CALM;
        return false;
    }
    bodies[pair->a].flags |= BODY_SOLVED;
    bodies[pair->b].flags |= BODY_SOLVED;
    return true;
}

// Measures it again. False if it is not for the solver.
static bool choose_odd_pair(Step *step, Pair bodies, WarmStart load, PairContact *chosen) {
    Nearing pair;
    if (!measure(step, bodies, &pair)) return false;
    if (pair.either & BODY_NEW) load = (WarmStart){0};
    if (!admit(step, &pair, load.normal, load.normal + RESTING_PRESSURE * step->gravity))
        return false;
    *chosen =
        (PairContact){pair.a,          pair.b,      (float)pair.normal.x, (float)pair.normal.y,
                      (float)pair.gap, load.normal, load.tangent};
    return true;
}

// The kernel's numbers do for a plain contact.
static inline void choose_plain_pair(const NarrowPhaseRun *run, size_t i, const Pair *pair,
                                     const WarmStart *load, PairContact *chosen) {
    memcpy(&chosen->a, pair, sizeof *pair);
    chosen->nx = run->nx[i];
    chosen->ny = run->ny[i];
    chosen->gap = run->gap[i];
    memcpy(&chosen->normal, &load->normal, 2 * sizeof(float));
}

// The quick way for a run, while every pair is a plain contact, as it was in the last step. Returns
// the bits of the rest.
static uint64_t choose_plain_pairs(const NarrowPhaseRun *run, const Pair *items,
                                   WarmStartCursor *cursor, PairContact **end) {
    if (cursor->next == cursor->end || cursor->end - cursor->next < NARROW_PHASE_PAIRS)
        return run->near;
    const WarmStart *next = cursor->next;
    PairContact *chosen = *end;
    uint64_t bits = run->near, doubtful = run->odd | run->quick, overlapping = ~run->apart;
    for (; bits; bits &= bits - 1) {
        size_t i = (size_t)__builtin_ctzll(bits);
        if (memcmp(&items[i], &next->body, sizeof(Pair)) != 0 ||
            ((doubtful | (overlapping & ((uint64_t)(next->normal > 0) - 1))) >> i & 1))
            break;
        choose_plain_pair(run, i, &items[i], next++, chosen++);
    }
    cursor->next = next;
    *end = chosen;
    return bits;
}

static void choose_pairs(Solver *solver, const Pairs *pairs) {
    Step *step = solver->step;
    SCRATCH_RESERVE(step->scratch, solver->pairs, pairs->count + 1);
    PairContact *chosen = solver->pairs.items;
    const WarmStarts *loads = &step->world->pair_warm_starts;
    WarmStartCursor cursor = {loads->items,
                              loads->count ? loads->items + loads->count : loads->items};
    double resting = RESTING_PRESSURE * step->gravity, most_bounce = step->world->most_bounce;
    for (size_t first = 0; first < pairs->count; first += NARROW_PHASE_PAIRS) {
        const Pair *items = pairs->items + first;
        size_t left = pairs->count - first;
        NarrowPhaseRun run;
        solver_kernels(step->workspace->wide_lanes)
            ->narrow_phase(step, items,
                           left < NARROW_PHASE_PAIRS ? (uint32_t)left : NARROW_PHASE_PAIRS, &run);
        for (; (run.near = choose_plain_pairs(&run, items, &cursor, &chosen));
             run.near &= run.near - 1) {
            size_t i = (size_t)__builtin_ctzll(run.near);
            const WarmStart *load = last_load(&cursor, items[i]);
            if ((run.odd >> i & 1) || !(load->normal > 0 || (run.apart >> i & 1)) ||
                most_bounce * run.speed[i] > (load->normal + resting) * step->dt)
                chosen += choose_odd_pair(step, items[i], *load, chosen);
            else
                choose_plain_pair(&run, i, &items[i], load, chosen++);
        }
    }
    solver->pairs.count = (size_t)(chosen - solver->pairs.items);
}

static void list_members(Solver *solver) {
    Step *step = solver->step;
    Body *bodies = step->world->bodies;
    uint32_t limit = step->world->details.limit, count = 0, calm = 0, next_load = 0;
    uint32_t *members = solver->members = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    uint32_t *node_of = solver->node_of = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    const Box clear = step->clear;
    double dt = step->dt, further = step->gravity * dt * dt + step->wall_travel;
    for (uint32_t index = 0; index < limit; index++) {
        Body *body = &bodies[index];
        if ((body->flags & (BODY_SOLVED | BODY_FIXED)) != BODY_SOLVED) {
            node_of[index] = UINT32_MAX;
            body->flags &= ~(BODY_NEAR | BODY_JAMMED);
            continue;
        }
        node_of[index] = count;
        members[count++] = index;
        // At least as far as walls_gather looks.
        double travel = vec2_taxicab(body->velocity) * dt + further;
        if (body->flags & BODY_TRACKED) travel = NEVER;
        double reach = (1.01 + NEIGHBOUR_MARGIN) * body->radius +
                       lesser(travel, WALL_LOOKAHEAD * body->radius);
        if (!box_contains(clear, box_around(body->position, reach)) &&
            !(body->flags & BODY_PUSHES) && !walls_gather(solver, index, &next_load))
            body->flags &= ~BODY_CALM;
        body->flags &= ~BODY_NEAR;
        calm += (body->flags & (BODY_CALM | BODY_SOLID | BODY_SENSOR)) == (BODY_CALM | BODY_SOLID);
    }
    solver->member_count = count;
    step->all_calm = calm == step->grid->count;
    for (uint32_t index = 0; count < limit && index < limit; index++)
        if (node_of[index] == UINT32_MAX) node_of[index] = count;
}

static double time_of_touch(const Step *step, double gap, double speed) {
    return gap <= 0 ? 0 : (gap < speed * step->dt ? gap / speed : step->dt);
}

// `velocities` are those from before the solver.
static void report_pairs(Solver *solver, const Vec2 *velocities) {
    Step *step = solver->step;
    const World *world = step->world;
    for (size_t i = 0; i < solver->pairs.count; i++) {
        const PairContact *pair = &solver->pairs.items[i];
        const Body *first = &world->bodies[pair->a], *second = &world->bodies[pair->b];
        if (!((first->flags | second->flags) & BODY_REPORTS) ||
            (!pair_was_pushed(pair) &&
             pair->gap > TOUCH_GAP * lesser(first->radius, second->radius)))
            continue;
        Vec2 normal = {pair->nx, pair->ny};
        double speed = vec2_dot(vec2_sub(velocities[pair->b], velocities[pair->a]), normal);
        double time = time_of_touch(step, pair->gap, speed);
        Vec2 centre = vec2_add_scaled(first->position, velocities[pair->a], time);
        double mass = 1 / (step_inverse_mass(world, pair->a) + step_inverse_mass(world, pair->b));
        step_add_contact_event(step, (ContactEvent){pair->a, pair->b, time, time,
                                                    vec2_add_scaled(centre, normal, -first->radius),
                                                    normal, greater(speed, 0), pair->total * mass});
    }
}

static void report_walls(Solver *solver) {
    const World *world = solver->step->world;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *wall = &solver->walls.items[i];
        if (wall->total == 0 && wall->first_gap > TOUCH_GAP * world->bodies[wall->body].radius)
            continue;
        double time = time_of_touch(solver->step, wall->first_gap, wall->speed);
        step_add_contact_event(solver->step,
                               (ContactEvent){wall->body, COLLIDER_WALL | wall->face.wall, time,
                                              time, wall->face.point, wall->face.normal,
                                              greater(wall->speed, 0),
                                              wall->total * world_detail(world, wall->body)->mass});
    }
}

// What rests on something that moves must not fall asleep.
static void keep_riders_awake(const Solver *solver) {
    World *world = solver->step->world;
    for (size_t i = 0; solver->step->walls_move && i < solver->walls.count; i++)
        if (wall_is_moving(world_wall(world, solver->walls.items[i].face.wall)))
            world->bodies[solver->walls.items[i].body].still_time = 0;
}

static void solve(Solver *solver) {
    Step *step = solver->step;
    World *world = step->world;
    Vec2 *velocities = NULL;
    if (world->flags_in_use & BODY_REPORTS) {
        velocities = SCRATCH_ARRAY(step->scratch, Vec2, world->details.limit);
        for (uint32_t i = 0; i < world->details.limit; i++)
            velocities[i] = world->bodies[i].velocity;
    }
    solver_run(solver);
    if (velocities) report_pairs(solver, velocities);
    report_walls(solver);
    keep_riders_awake(solver);
    step->contacts = solver->pairs.items;
    step->contact_count = solver->pairs.count;
    step->workspace->stats.contacts = (uint32_t)(solver->pairs.count + solver->walls.count);
}

bool solver_step(Step *step) {
    World *world = step->world;
    int substeps = world->settings.substeps;
    Solver solver = {step, (float)(step->dt / substeps), substeps};
    if (world->flags_in_use & BODY_NEAR) {
        Pairs pairs = {0};
        for (int round = 1;; round++) {
            if (!neighbours_find(step, &pairs)) return false;
            if (round == WAKING_ROUNDS || !(world->flags_in_use & BODY_ASLEEP) ||
                !wake_neighbours(step, &pairs))
                break;
        }
        enlist_near_bodies(step);
        choose_pairs(&solver, &pairs);
        list_members(&solver);
        step_time_phase(step, PHASE_CONTACTS);
        solve(&solver);
    }
    return warm_starts_store(&solver) || step_refuse_memory(step);
}
