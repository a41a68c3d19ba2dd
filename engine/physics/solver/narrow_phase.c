// Chooses the contacts between bodies. A kernel measures the pairs in runs, and its numbers do for
// a plain contact; a pair that is fast, new or special in any way is measured again here.
#include "physics/solver/narrow_phase.h"

#include "physics/broadphase/neighbours.h"
#include "physics/solver/rigid/rigid_contacts.h"

#include <string.h>

// Waking one island can bring it next to another. After this many searches, the sweep wakes the
// rest.
enum { WAKING_ROUNDS = 3 };

// Two bodies as they will meet.
typedef struct MeasuredPair {
    uint32_t a, b;
    Vec2 normal;           // towards `a`
    double gap;            // along the normal, now
    double speed;          // of approach
    double smaller;        // radius
    uint32_t either, both; // of their flags
} MeasuredPair;

// The solver keeps one normal for the step. For a pair that is apart and moving fast, it is taken
// where they touch or pass nearest, so that a near miss is not felt. False if they stay apart.
static bool look_ahead(const World *world, MeasuredPair *pair, Vec2 motion) {
    const Body *a = &world->bodies[pair->a];
    const Body *b = &world->bodies[pair->b];
    Vec2 offset = vec2_sub(a->position, b->position);
    double reach = a->radius + b->radius;

    // As a share of the step.
    double time = line_time_to_reach(offset, motion, reach);
    if (time > 1) time = maths_clamp(-vec2_dot(offset, motion) / vec2_length2(motion), 0, 1);
    Vec2 nearest = vec2_add_scaled(offset, motion, time);
    double distance = vec2_length(nearest);

    pair->normal = direction_or_any(nearest, distance, pair->a + pair->b);
    pair->gap = vec2_dot(offset, pair->normal) - reach;
    pair->speed = vec2_dot(vec2_sub(b->velocity, a->velocity), pair->normal);
    return distance <= reach + NEIGHBOUR_MARGIN * pair->smaller;
}

// False if they stay further apart than the margin.
static bool measure(const Step *step, Pair bodies, MeasuredPair *pair) {
    const Body *a = &step->world->bodies[bodies.a];
    const Body *b = &step->world->bodies[bodies.b];
    uint32_t either = a->flags | b->flags;

    // The motion of `a` as `b` sees it. Two bodies in free fall share their acceleration.
    Duo offset = duo_load(&a->position) - duo_load(&b->position);
    Duo velocity = duo_load(&a->velocity) - duo_load(&b->velocity);
    Duo motion = velocity * step->dt;
    if (either & (BODY_FIXED | BODY_ASLEEP | BODY_TRACKED)) {
        Duo acceleration =
            duo_of(step_acceleration(step, bodies.a)) - duo_of(step_acceleration(step, bodies.b));
        motion += acceleration * (step->dt * step->dt / 2);
    }

    double distance = sqrt(duo_dot(offset, offset));
    Duo normal = offset / distance;
    if (__builtin_expect(distance < 1e-100, 0))
        normal = duo_of(direction_or_any((Vec2){0, 0}, 0, bodies.a + bodies.b));
    *pair = (MeasuredPair){
        .a = bodies.a,
        .b = bodies.b,
        .normal = {normal[0], normal[1]},
        .gap = distance - (a->radius + b->radius),
        .speed = -duo_dot(velocity, normal),
        .smaller = lesser(a->radius, b->radius),
        .either = either,
        .both = a->flags & b->flags,
    };

    double margin = NEIGHBOUR_MARGIN * pair->smaller;
    bool is_fast = duo_dot(motion, motion) > margin * margin;
    if (__builtin_expect(is_fast, 0) && pair->gap > 0)
        return look_ahead(step->world, pair, (Vec2){motion[0], motion[1]});
    return pair->gap - positive_part(-duo_dot(motion, normal)) < margin;
}

static inline bool is_rigid_pair(const World *world, Pair pair) {
    return (world->bodies[pair.a].flags | world->bodies[pair.b].flags) & BODY_RIGID;
}

static bool may_touch(Step *step, Pair bodies) {
    if (is_rigid_pair(step->world, bodies)) return rigid_contacts_may_touch(step, bodies);
    MeasuredPair pair;
    return measure(step, bodies, &pair);
}

// Wakes each sleeping body that an awake one will touch. True if it woke any.
static bool wake_neighbours(Step *step, const Pairs *pairs) {
    World *world = step->world;
    bool woke = false;
    for (size_t i = 0; i < pairs->count; i++) {
        Pair bodies = pairs->items[i];
        bool a_sleeps = world->bodies[bodies.a].flags & BODY_ASLEEP;
        bool b_sleeps = world->bodies[bodies.b].flags & BODY_ASLEEP;
        if ((a_sleeps || b_sleeps) && may_touch(step, bodies)) {
            world_wake(world, a_sleeps ? bodies.a : bodies.b);
            woke = true;
        }
    }
    return woke;
}

// Asks the broad phase again for as long as its pairs wake more islands.
static bool find_pairs(Step *step, Pairs *pairs) {
    for (int round = 1;; round++) {
        if (!neighbours_find(step, pairs)) return false;

        bool may_wake = round < WAKING_ROUNDS && (step->world->flags_in_use & BODY_ASLEEP);
        if (!may_wake || !wake_neighbours(step, pairs)) return true;
    }
}

// A body that the last step left with BODY_NEAR takes part in the solver, and is calm until one of
// its pairs goes to the sweep. Sensors and pushing bodies take part only for their joints.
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
            *SCRATCH_PUSH(step->scratch, step->overlaps) =
                (Overlap){.a = index, .b = index, .pushes = true};
        if (flags & BODY_JOINTED) bodies[index].flags |= BODY_SOLVED;
    }
    world->flags_in_use |= BODY_CALM;
}

// `pressure` is the acceleration with which the pair is pressed together, apart from its own.
static bool is_for_the_sweep(const Step *step, const MeasuredPair *pair, double pressure) {
    if (pair->gap > FURTHEST_GAP * pair->smaller) return true;
    if (rules_jammed(pair->either, pair->both)) return false;

    double bounce = rules_bounce(world_detail(step->world, pair->a)->bounce,
                                 world_detail(step->world, pair->b)->bounce, pair->either);
    double along_a = fabs(vec2_dot(step_acceleration(step, pair->a), pair->normal));
    double along_b = fabs(vec2_dot(step_acceleration(step, pair->b), pair->normal));
    pressure += greater(along_a, along_b);
    return rules_rebound_lives(bounce * pair->speed, pressure, step->dt);
}

// An overlap that bears nothing is opened by moving the bodies, which can add no speed. Under a
// force, a slight one is about to bear something, and is left to the solver.
static bool is_idle_overlap(const Step *step, const MeasuredPair *pair, double last_impulse) {
    if (last_impulse != 0 || !(pair->gap < 0)) return false;
    if (pair->gap < -PARTING_GAP * pair->smaller) return true;
    return vec2_is_zero(step_acceleration(step, pair->a)) &&
           vec2_is_zero(step_acceleration(step, pair->b));
}

// Decides on a pair that may be more than a plain contact. True if it has written a contact.
static bool choose_unusual_pair(Step *step, Pair indices, WarmStart warm_start,
                                PairContact *contact) {
    MeasuredPair pair;
    if (!measure(step, indices, &pair)) return false;
    // A new body may have taken the index of one that had a contact here.
    if (pair.either & BODY_NEW) warm_start = (WarmStart){0};

    bool pushes = pair.either & BODY_PUSHES;
    if (pushes || is_idle_overlap(step, &pair, warm_start.normal)) {
        *SCRATCH_PUSH(step->scratch, step->overlaps) =
            (Overlap){.a = pair.a, .b = pair.b, .pushes = pushes};
        pair.gap = 0;
    }

    Body *bodies = step->world->bodies;
    double pressure = warm_start.normal + RESTING_PRESSURE * step->gravity;
    if (pushes || (pair.either & BODY_ASLEEP) || is_for_the_sweep(step, &pair, pressure)) {
        bodies[pair.a].flags &= ~BODY_CALM;
        bodies[pair.b].flags &= ~BODY_CALM;
        return false;
    }

    bodies[pair.a].flags |= BODY_SOLVED;
    bodies[pair.b].flags |= BODY_SOLVED;
    *contact = (PairContact){
        .a = pair.a,
        .b = pair.b,
        .nx = (float)pair.normal.x,
        .ny = (float)pair.normal.y,
        .gap = (float)pair.gap,
        .normal = warm_start.normal,
        .tangent = warm_start.tangent,
    };
    return true;
}

// The warm starts that have not been asked for yet. Both they and the pairs are sorted.
typedef struct WarmStartCursor {
    const WarmStart *next, *end;
} WarmStartCursor;

// A pair's warm start, or one of zero.
static inline const WarmStart *take_warm_start(WarmStartCursor *cursor, Pair pair) {
    static const WarmStart NONE;
    for (uint64_t wanted = pair_order(pair); cursor->next != cursor->end; cursor->next++) {
        uint64_t order = warm_start_order(cursor->next);
        if (__builtin_expect(order < wanted, 0)) continue;

        // Whether it is found is hard to predict, so the answer indexes a table.
        bool found = order == wanted;
        const WarmStart *choices[2] = {&NONE, cursor->next};
        cursor->next += found;
        return choices[found];
    }
    return &NONE;
}

// Writes the contact for the pair at `i` in a run. Each memcpy moves two fields at once.
static inline void write_plain_contact(const NarrowPhaseRun *run, size_t i, const Pair *pair,
                                       const WarmStart *warm_start, PairContact *contact) {
    memcpy(&contact->a, pair, sizeof *pair);
    contact->nx = run->nx[i];
    contact->ny = run->ny[i];
    contact->gap = run->gap[i];
    memcpy(&contact->normal, &warm_start->normal, 2 * sizeof(float));
}

// The fast path for a pile at rest: takes the run's near pairs for as long as each is a plain
// contact whose warm start comes next. Returns the bits of the rest.
static uint64_t take_persisting_pairs(const NarrowPhaseRun *run, const Pair *pairs,
                                      WarmStartCursor *cursor, PairContact **contacts_end) {
    // With a whole run of warm starts left, the loop need not look for their end.
    if (cursor->next == cursor->end || cursor->end - cursor->next < NARROW_PHASE_PAIRS)
        return run->near;

    const WarmStart *next = cursor->next;
    PairContact *contact = *contacts_end;
    uint64_t doubtful = run->unusual | run->quick;
    uint64_t overlapping = ~run->apart;
    uint64_t left = run->near;
    for (; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctzll(left);
        if (memcmp(&pairs[i], &next->body, sizeof(Pair)) != 0) break;

        // All ones if it bore nothing, and then an overlap may be an idle one.
        uint64_t unloaded = (uint64_t)(next->normal > 0) - 1;
        if ((doubtful | (overlapping & unloaded)) >> i & 1) break;
        write_plain_contact(run, i, &pairs[i], next++, contact++);
    }

    cursor->next = next;
    *contacts_end = contact;
    return left;
}

// Writes the contacts of a measured run from `contact` on, and returns their end.
static inline PairContact *choose_from_run(Step *step, NarrowPhaseRun *run, const Pair *pairs,
                                           WarmStartCursor *cursor, PairContact *contact) {
    for (;; run->near &= run->near - 1) {
        run->near = take_persisting_pairs(run, pairs, cursor, &contact);
        if (!run->near) return contact;

        size_t i = (size_t)__builtin_ctzll(run->near);
        const WarmStart *warm_start = take_warm_start(cursor, pairs[i]);
        double pressure = warm_start->normal + RESTING_PRESSURE * step->gravity;
        bool may_bounce = step->world->most_bounce * run->speed[i] > pressure * step->dt;
        bool may_be_idle = !(warm_start->normal > 0 || (run->apart >> i & 1));

        if ((run->unusual >> i & 1) || may_be_idle || may_bounce)
            contact += choose_unusual_pair(step, pairs[i], *warm_start, contact);
        else
            write_plain_contact(run, i, &pairs[i], warm_start, contact++);
    }
}

static void choose_contacts(Solver *solver, const Pairs *pairs) {
    Step *step = solver->step;
    const SolverKernels *kernels = solver_kernels_of(solver);
    SCRATCH_RESERVE(step->scratch, solver->pairs, pairs->count + 1);

    const WarmStarts *warm_starts = &step->world->pair_warm_starts;
    WarmStartCursor cursor = {.next = warm_starts->items, .end = warm_starts->items};
    if (warm_starts->count > 0) cursor.end += warm_starts->count;

    PairContact *end = solver->pairs.items;
    for (size_t first = 0; first < pairs->count; first += NARROW_PHASE_PAIRS) {
        size_t left = pairs->count - first;
        uint32_t count = left < NARROW_PHASE_PAIRS ? (uint32_t)left : NARROW_PHASE_PAIRS;
        NarrowPhaseRun run;
        kernels->narrow_phase(step, pairs->items + first, count, &run);
        end = choose_from_run(step, &run, pairs->items + first, &cursor, end);
    }
    solver->pairs.count = (size_t)(end - solver->pairs.items);
}

// Takes the pairs with a rigid body off the list.
static void choose_manifolds(Solver *solver, Pairs *pairs) {
    const World *world = solver->step->world;
    Pair *rigid = SCRATCH_ARRAY(solver->step->scratch, Pair, pairs->count);
    size_t rigid_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        Pair pair = pairs->items[i];
        if (is_rigid_pair(world, pair))
            rigid[rigid_count++] = pair;
        else
            pairs->items[kept++] = pair;
    }

    pairs->count = kept;
    solver->step->neighbours[1] = (PairList){.items = rigid, .count = rigid_count};
    rigid_contacts_choose(solver, rigid, rigid_count);
}

bool narrow_phase_run(Solver *solver) {
    Pairs pairs = {0};
    if (!find_pairs(solver->step, &pairs)) return false;

    enlist_near_bodies(solver->step);
    if (solver->step->world->flags_in_use & BODY_RIGID) choose_manifolds(solver, &pairs);
    solver->step->neighbours[0] = (PairList){.items = pairs.items, .count = pairs.count};
    choose_contacts(solver, &pairs);
    return true;
}
