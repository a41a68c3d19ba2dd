// Decides which neighbours rest on each other, and so go to the solver, and which will bounce, and
// so are left to the sweep.
#include "physics/loads.h"
#include "physics/neighbours.h"

// Waking one group can bring it next to another. After this many searches, the sweep wakes the
// rest.
enum { WAKING_ROUNDS = 3 };

// Two bodies as they will meet.
typedef struct Nearing {
    uint32_t a, b;
    const Body *first, *second;
    double reach, smaller; // the sum of the radii, and the smaller

    Vec2 normal;
    double gap; // along the normal, now
} Nearing;

// The solver keeps one normal for the step. For a pair that is apart and moving fast, it is taken
// where they touch or pass nearest, so that a near miss is not felt. False if they stay apart.
static bool look_ahead(Nearing *pair, Vec2 offset, Vec2 motion) {
    Path path = {offset, motion};
    double time = path_time_to_reach(&path, pair->reach, 1), square = vec2_length2(motion);
    if (time > 1 && square > 0) time = maths_clamp(-vec2_dot(offset, motion) / square, 0, 1);
    Vec2 nearest = vec2_add_scaled(offset, motion, lesser(time, 1));
    double distance = vec2_length(nearest);
    if (distance > pair->reach + NEIGHBOUR_MARGIN * pair->smaller) return false;
    pair->normal = direction_or_any(nearest, distance, pair->a + pair->b);
    pair->gap = vec2_dot(offset, pair->normal) - pair->reach;
    return true;
}

static inline __attribute__((always_inline)) bool measure(const Step *step, Pair bodies,
                                                          Nearing *pair) {
    const Body *first = &step->world->bodies[bodies.a], *second = &step->world->bodies[bodies.b];
    Vec2 offset = vec2_sub(first->position, second->position);
    Vec2 motion = vec2_scale(vec2_sub(first->velocity, second->velocity), step->dt);
    if ((first->flags | second->flags) & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED)) {
        Vec2 acceleration =
            vec2_sub(step_acceleration(step, bodies.a), step_acceleration(step, bodies.b));
        motion = vec2_add_scaled(motion, acceleration, step->dt * step->dt / 2);
    }
    double distance = vec2_length(offset), reach = first->radius + second->radius;
    *pair = (Nearing){bodies.a,
                      bodies.b,
                      first,
                      second,
                      reach,
                      lesser(first->radius, second->radius),
                      direction_or_any(offset, distance, bodies.a + bodies.b),
                      distance - reach};
    double margin = NEIGHBOUR_MARGIN * pair->smaller;
    if (__builtin_expect(vec2_length2(motion) > margin * margin, 0) && pair->gap > 0) {
        Nearing ahead = *pair;
        bool meets = look_ahead(&ahead, offset, motion);
        *pair = ahead;
        return meets;
    }
    return pair->gap - positive_part(-vec2_dot(motion, pair->normal)) < margin;
}

static double approach_speed(const Body *first, const Body *second, Vec2 normal) {
    return vec2_dot(vec2_sub(second->velocity, first->velocity), normal);
}

static inline bool is_for_the_sweep(const Step *step, const Nearing *pair, double load) {
    uint32_t either = pair->first->flags | pair->second->flags;
    if (pair->gap > 2 * pair->smaller) return true;
    double speed = approach_speed(pair->first, pair->second, pair->normal);
    double pressure = load + RESTING_PRESSURE * step->gravity;
    if (!rules_rebound_lives(speed * step->world->most_bounce, pressure, step->dt)) return false;
    speed *= rules_bounce(world_detail(step->world, pair->a)->bounce,
                          world_detail(step->world, pair->b)->bounce, either);
    if (!rules_rebound_lives(speed, pressure, step->dt) || (either & BODY_JAMMED)) return false;
    pressure += greater(fabs(vec2_dot(step_acceleration(step, pair->a), pair->normal)),
                        fabs(vec2_dot(step_acceleration(step, pair->b), pair->normal)));
    return rules_rebound_lives(speed, pressure, step->dt);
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
        world_wake(world, pair.first->flags & BODY_ASLEEP ? bodies.a : bodies.b);
        woke = true;
    }
    return woke;
}

// Takes the flags that the last step left, and leaves those for this one.
static void enlist_near_bodies(Step *step) {
    World *world = step->world;
    for (uint32_t index = 0; index < world->details.limit; index++) {
        uint32_t *flags = &world->bodies[index].flags;
        if (!(*flags & BODY_NEAR) || (*flags & (BODY_FIXED | BODY_CROWDED))) continue;
        if (*flags & BODY_PUSHES)
            *SCRATCH_PUSH(step->scratch, step->overlaps) = (Overlap){index, index, true};
        if (!(*flags & (BODY_PUSHES | BODY_SENSOR))) *flags |= BODY_SOLVED | BODY_CALM;
        if (*flags & BODY_JOINTED) *flags |= BODY_SOLVED;
    }
    world->flags_in_use |= BODY_CALM;
}

static inline Load last_load(const World *world, const Nearing *pair, uint32_t *next) {
    const Loads *loads = &world->pair_loads;
    for (uint64_t wanted = load_order(pair->a, pair->b); *next < loads->count; ++*next) {
        const Load *load = &loads->items[*next];
        uint64_t order = load_order(load->body, load->other);
        if (order < wanted) continue;
        if (order > wanted || ((pair->first->flags | pair->second->flags) & BODY_NEW)) break;
        ++*next;
        return *load;
    }
    return (Load){0};
}

// An overlap that bears nothing is opened by moving the bodies, which can add no speed. Under a
// force, a slight one is about to bear something, and is left to the solver.
static inline bool is_idle_overlap(const Step *step, const Nearing *pair) {

    return pair->gap < -PARTING_GAP * pair->smaller ||
           (vec2_is_zero(step_acceleration(step, pair->a)) &&
            vec2_is_zero(step_acceleration(step, pair->b)));
}

static void choose_pairs(Solver *solver, const Pairs *pairs) {
    Step *step = solver->step;
    Body *bodies = step->world->bodies;
    SCRATCH_RESERVE(step->scratch, solver->pairs, pairs->count + 1);
    uint32_t next_load = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        Nearing pair;
        if (!measure(step, pairs->items[i], &pair)) continue;
        uint32_t either = pair.first->flags | pair.second->flags;
        Load load = last_load(step->world, &pair, &next_load);
        bool pushes = either & BODY_PUSHES;
        if (pushes || (((load.normal == 0) & (pair.gap < 0)) && is_idle_overlap(step, &pair))) {
            *SCRATCH_PUSH(step->scratch, step->overlaps) = (Overlap){pair.a, pair.b, pushes};
            pair.gap = 0;
        }
        if (pushes || (either & BODY_ASLEEP) || is_for_the_sweep(step, &pair, load.normal)) {
            bodies[pair.a].flags &= ~BODY_CALM;
            bodies[pair.b].flags &= ~BODY_CALM;
            continue;
        }
        if (!(pair.first->flags & pair.second->flags & BODY_SOLVED)) {
            bodies[pair.a].flags |= BODY_SOLVED;
            bodies[pair.b].flags |= BODY_SOLVED;
        }
        solver->pairs.items[solver->pairs.count++] =
            (PairContact){pair.a,          pair.b,      (float)pair.normal.x, (float)pair.normal.y,
                          (float)pair.gap, load.normal, load.tangent};
    }
}

static void list_members(Solver *solver) {
    Step *step = solver->step;
    World *world = step->world;
    uint32_t limit = world->details.limit, next_load = 0;
    solver->members = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    solver->node_of = SCRATCH_ARRAY(step->scratch, uint32_t, limit);
    for (uint32_t index = 0; index < limit; index++) {
        Body *body = &world->bodies[index];
        solver->node_of[index] = UINT32_MAX;
        if ((body->flags & (BODY_SOLVED | BODY_FIXED)) == BODY_SOLVED) {
            solver->node_of[index] = solver->member_count;
            solver->members[solver->member_count++] = index;
            if (!(body->flags & BODY_PUSHES) && !walls_gather(solver, index, &next_load))
                body->flags &= ~BODY_CALM;
        }
        body->flags &= ~(BODY_NEAR | BODY_JAMMED);
    }
    for (uint32_t index = 0; index < limit; index++)
        if (solver->node_of[index] == UINT32_MAX) solver->node_of[index] = solver->member_count;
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
        step_meet(step, (Meeting){pair->a, pair->b, time, time,
                                  vec2_add_scaled(centre, normal, -first->radius), normal,
                                  greater(speed, 0), pair->total * mass});
    }
}

static void report_walls(Solver *solver) {
    const World *world = solver->step->world;
    for (size_t i = 0; i < solver->walls.count; i++) {
        const WallContact *wall = &solver->walls.items[i];
        if (wall->total == 0 && wall->first_gap > TOUCH_GAP * world->bodies[wall->body].radius)
            continue;
        double time = time_of_touch(solver->step, wall->first_gap, wall->speed);
        step_meet(solver->step,
                  (Meeting){wall->body, PARTY_WALL | wall->face.wall, time, time, wall->face.point,
                            wall->face.normal, greater(wall->speed, 0),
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

bool contacts_solve(Step *step) {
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
    return loads_store(&solver) || step_refuse_memory(step);
}
